"""A large file that is cut into slices gives the same documents, lines and findings as the whole file."""

import gzip
import json
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.pipeline import process_pool, scheduling, sliced_reading
from corpus_tools.pipeline.corpus import Corpus
from support.cli import run_cli

CONLL_MODULE = "corpus_tools.converters.senses.common.conll.document_boundaries"
DOCUMENT_COUNT = 24


def create_xml_lines():
    yield from ('<?xml version="1.0" encoding="UTF-8"?>', '<corpus format="corpus-tools/1">')
    for index in range(DOCUMENT_COUNT):
        yield from (f'<document id="d{index}">', "<text>Öl é", "b</text>", '<token begin="0" end="99"/>')
        yield "</document>"
    yield "</corpus>"


def create_jsonl_lines():
    for index in range(DOCUMENT_COUNT):
        tokens = [{"begin": 0, "end": 99}]
        yield json.dumps({"format": "corpus-tools/1", "id": f"d{index}", "text": "Öl", "tokens": tokens})


def create_conllu_lines():
    for index in range(DOCUMENT_COUNT):
        yield from {0: [f"# newdoc id = d{index}"], 1: ["# newdoc"]}.get(index % 8, [])
        yield from (f"# sent_id = s{index}", "# text = dal mare", "1-2\tdal" + "\t_" * 8)
        yield "1\tda\tda \tADP\t_\t_\t3\tcase\t_\t_"
        yield "2\til\til\tDET\t_\t_\t3\tdet\t_\t_"
        yield from ("3\tmare\tmare\tNOUNS\t_\t_\t0\troot\t_\t_", "")


LINES = {
    "xml": list(create_xml_lines()),
    "jsonl": list(create_jsonl_lines()),
    "conllu": list(create_conllu_lines()),
}
INSERTED_LINES = {
    "xml": [
        *("stray", "<other/>", "<!--", "-->", "</corpus>", "&name;", "<document>", '<document id="d1"/>'),
        *('<!--\n<document id="x"/>\n' + '<document id="y"/>\n' * 20 + "-->", "\udcff", ""),
    ],
    "jsonl": [
        "",
        "[]",
        "{",
        '{"id": "x"}',
        '{"format": "corpus-tools/9"}',
        "\ufeff{}",
        '{"id": 1}',
        "\udcff",
    ],
    "conllu": [
        *("", " ", "\xa0", "# note", "# newdoc", "# sent_id = s1", "x", "\ufeff# newdoc", "# a\rb", "\udcff"),
        *(word_id + "\tx" + "\t_" * 8 for word_id in ("1", "4", "_", "1.1", "7-8", "a")),
        "# global.columns = ID FORM",
        "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC",
    ],
}


class InlinePool:
    """Runs each task when it is submitted."""

    worker_count = 2

    def __init__(self, job):
        self.job = job

    def submit_task(self, task):
        future = Future()
        future.set_result(self.job(task))
        return future

    def wait_for_result(self, future):
        return future.result()


@pytest.fixture(autouse=True)
def use_small_slices(monkeypatch):
    monkeypatch.setattr("corpus_tools.reading.slices.MIN_SLICE_BYTES", 200)
    monkeypatch.setattr("corpus_tools.reading.slices._SEARCH_BYTES", 20)
    monkeypatch.setattr(f"{CONLL_MODULE}._MAX_SENTENCE_BYTES", 400)
    monkeypatch.setattr(scheduling, "MIN_SLICE_BYTES", 200)
    monkeypatch.setattr(scheduling, "_MIN_PARALLEL_BYTES", 400)
    monkeypatch.setattr(f"{CONLL_MODULE}.MAX_PART_TOKENS", 6)


@pytest.fixture
def use_inline_pool(monkeypatch):
    monkeypatch.setattr(process_pool, "create_process_pool", lambda job, _: nullcontext(InlinePool(job)))


def write_lines(path, lines, line_end="\n", encoding="utf-8"):
    path.write_bytes("".join(line + line_end for line in lines).encode(encoding, "surrogateescape"))
    return path


def read_results(path, jobs, **keywords):
    """Return all results, with the lines that documents do not compare, and without byte positions."""
    corpus = Corpus.from_keywords(path, {"jobs": jobs, **keywords}, validating=True)
    results = corpus.iter_results(lambda document: (document, [token.line for token in document.tokens]))
    return [replace(result, position=0) for result in results]


@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
@pytest.mark.parametrize("keywords", [{}, {"where": "document!=d8"}])
@pytest.mark.parametrize("name", LINES)
def test_regular_file_is_read_in_slices(
    tmp_path, monkeypatch, use_inline_pool, name, keywords, line_end, encoding
):
    path = write_lines(tmp_path / f"corpus.{name}", LINES[name], line_end, encoding)
    expected = read_results(path, 1, **keywords)
    monkeypatch.delattr(sliced_reading, "process_group")  # which would read the whole file
    monkeypatch.delattr(scheduling, "process_group")
    assert read_results(path, 2, **keywords) == expected and len(expected) > 10


@pytest.mark.parametrize("name", LINES)
@given(data=st.data())
@settings(max_examples=50, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_slices_of_damaged_file_equal_whole_file(tmp_path, use_inline_pool, name, data):
    lines = LINES[name].copy()
    for _ in range(data.draw(st.integers(1, 3))):
        index = data.draw(st.integers(0, len(lines)))
        replacement = data.draw(st.lists(st.sampled_from(INSERTED_LINES[name]), max_size=1))
        lines[index : index + data.draw(st.integers(0, 1))] = replacement
    path = write_lines(tmp_path / f"corpus.{name}", lines)
    assert read_results(path, 2, format=name) == read_results(path, 1, format=name)


def test_reading_resumes_after_the_documents_of_valid_slices(tmp_path, monkeypatch, use_inline_pool):
    monkeypatch.setattr(sliced_reading, "MAX_UNSTREAMED_BYTES", 1)
    path = write_lines(tmp_path / "corpus.jsonl", [*LINES["jsonl"][:20], "{", *LINES["jsonl"][20:]])
    assert read_results(path, 2) == read_results(path, 1)


def test_conllu_without_comments_is_reported_once(tmp_path, use_inline_pool):
    path = write_lines(tmp_path / "corpus.conllu", [line for line in LINES["conllu"] if "#" not in line])
    assert read_results(path, 2) == read_results(path, 1)


@pytest.mark.parametrize(
    ("prolog", "encoding"),
    [
        ('<?xml version="1.0" encoding="ISO-8859-1"?>', "utf-8"),
        ('<?xml version="1.0"?>', "utf-16"),
        ("<!DOCTYPE corpus [<!ATTLIST token pos NMTOKEN #IMPLIED>]>", "utf-8"),
    ],
)
def test_xml_prolog_applies_to_all_documents(tmp_path, use_inline_pool, prolog, encoding):
    lines = [prolog, *(line.replace("<token", '<token pos=" X "') for line in LINES["xml"][1:])]
    path = write_lines(tmp_path / "corpus.xml", lines, encoding=encoding)
    assert read_results(path, 2) == read_results(path, 1)


def test_compressed_file_is_read_whole(tmp_path, use_inline_pool):
    (path := tmp_path / "corpus.jsonl.gz").write_bytes(gzip.compress("\n".join(LINES["jsonl"]).encode(), 0))
    assert corpus_tools.validate(path, jobs=2).documents == DOCUMENT_COUNT


@pytest.mark.parametrize("arguments", [["validate", "--json"], ["convert", "-o", "-", "--to", "jsonl"]])
@pytest.mark.parametrize("name", LINES)
def test_worker_processes_match_single_process_output(tmp_path, name, arguments):
    path = write_lines(tmp_path / f"corpus.{name}", LINES[name])
    serial_result, parallel_result = (run_cli(*arguments, path, jobs) for jobs in ("-j1", "-j2"))
    assert parallel_result == serial_result and "d16" in serial_result.stdout
