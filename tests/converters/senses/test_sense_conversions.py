"""Round trips of the sense and multiword formats, and conversions between them."""

import itertools
from collections import Counter

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import corpus_tools
from corpus_tools.model import Document, SenseItem, SenseJudgement, Span, Token
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.strategies import any_documents, texts

SAMPLE_FILES = {
    "isst": "borgo.xml",
    "senseval": "lighthouse.xml",
    "senseval-ls": "campione.xml",
    "semeval-wsd": "orchard.data.xml",
    "semcor": "ferry",
    "conllu": "mercato.conllu",
    "cupt": "gita.cupt",
}

# A treebank has no tagged word to make an instance of.
FORMAT_PAIRS = sorted(
    set(itertools.product([*SAMPLE_FILES, "isst-conll"], SAMPLE_FILES)) - {("conllu", "senseval-ls")}
)

REAL_FILE_FORMATS = {
    "senseval2-it/lexical_sample_it.xml": "senseval-ls",
    "senseval2-en/eng-all-words.test.xml": "senseval",
    "senseval3-en/english-all-words.xml": "senseval",
    "semeval2007-t07/eng-coarse-all-words.xml": "semeval-wsd",
    "semeval2015-it/semeval-2015-task-13-it.xml": "semeval-wsd",
    "unified-senseval2/senseval2.data.xml": "semeval-wsd",
    "semcor/br-a01": "semcor",
    "semcor/br-a01.xml": "semcor",
    "parseme-it/dev.cupt": "cupt",
    "conllu-it/it_isdt-ud-test.conllu": "conllu",
    "conllu-it/it_partut-ud-dev.conllu": "conllu",
}


def get_sample_path(name):
    return SAMPLES / name / SAMPLE_FILES.get(name, "treno.conll")


def convert_and_read(source, output, to):
    result = corpus_tools.convert(source, output, to=to, allow_loss=True)
    return list(corpus_tools.read(output)), {loss.what: loss.count for loss in result.lost}


def round_trip_through_native(source, name, directory):
    corpus_tools.convert(source, directory / "native.xml")
    corpus_tools.convert(directory / "native.xml", directory / "native.jsonl")
    corpus_tools.convert(directory / "native.jsonl", output := directory / "back" / source.name, to=name)
    return output


def count_senses(documents):
    items = (item for document in documents for item in document.senses)
    return Counter(judgement.senses for item in items for judgement in item.judgements if judgement.senses)


def quote_multiwords(document):
    items = (item for item in document.senses if item.is_multiword)
    return [" ".join(map(document.quote, item.get_spans())) for item in items]


@pytest.mark.parametrize("name", SAMPLE_FILES)
def test_round_trip_reproduces_sample_bytes(name, tmp_path):
    output = round_trip_through_native(get_sample_path(name), name, tmp_path)
    for file in output.parent.iterdir():
        assert file.read_bytes() == (SAMPLES / name / file.name).read_bytes()


@pytest.mark.parametrize("path", REAL_FILE_FORMATS)
def test_round_trip_preserves_real_files(path, data_directory, tmp_path):
    source = data_directory / "senses" / path
    output = round_trip_through_native(source, REAL_FILE_FORMATS[path], tmp_path)
    assert list(corpus_tools.read(output)) == list(corpus_tools.read(source))
    if REAL_FILE_FORMATS[path] in ("conllu", "cupt", "semcor"):
        assert output.read_text().split("\n") == source.read_text().split("\n")
    for key in output.parent.glob("*.key*"):
        [original] = (file for file in source.parent.glob("*key*") if not file.match("*[fF][sS]_*"))
        lines = (sorted(map(str.split, file.read_text().splitlines())) for file in (key, original))
        assert next(lines) == next(lines)


@pytest.mark.parametrize(("source", "target"), FORMAT_PAIRS)
def test_convert_writes_valid_output_for_every_format_pair(source, target, tmp_path):
    documents, lost = convert_and_read(get_sample_path(source), tmp_path / "out", target)
    assert corpus_tools.validate(tmp_path / "out", ignore="malformed-sense").errors == 0
    if "sense labels" not in lost:
        assert count_senses(documents) == count_senses(corpus_tools.read(get_sample_path(source)))


@pytest.mark.parametrize("target", ["senseval", "senseval-ls", "semeval-wsd"])
def test_convert_writes_isst_multiword_senses_to_the_key(target, tmp_path):
    documents, _ = convert_and_read(get_sample_path("isst"), tmp_path / "out.xml", target)
    assert count_senses(documents) == count_senses(corpus_tools.read(get_sample_path("isst")))
    assert "prendere_parte.V.1\n" in (tmp_path / "out.key").read_text()


def test_convert_isst_to_cupt_keeps_multiwords_and_reports_lost_senses(tmp_path):
    assert (
        run_cli("convert", get_sample_path("isst"), "-o", tmp_path / "out.cupt", "--to", "cupt").exit_code
        == 1
    )
    [document], lost = convert_and_read(get_sample_path("isst"), tmp_path / "out.cupt", "cupt")
    assert quote_multiwords(document) == ["preso parte", "tavola rotonda"]
    assert "multiwords" not in lost
    assert lost["sense labels"] == 19
    assert len(conllu.parse((tmp_path / "out.cupt").read_text())) == 4


def test_convert_senseval_to_semeval_writes_the_unified_layout(data_directory, tmp_path):
    source = data_directory / "senses/senseval2-en/eng-all-words.test.xml"
    documents, _ = convert_and_read(source, tmp_path / "out.data.xml", "semeval-wsd")
    root = etree.parse(tmp_path / "out.data.xml")
    assert all(word.get("lemma") and word.get("pos") for word in root.iter("wf", "instance"))
    instances = list(root.iter("instance"))
    assert len(instances) == 2473
    assert dict(instances[0].attrib) == {"id": "d00.s00.t01", "lemma": "art", "pos": "NOUN"}
    for sentence in root.iter("sentence"):
        assert len({instance.get("id").rpartition(".")[0] for instance in sentence.iter("instance")}) <= 1
    assert (tmp_path / "out.gold.key.txt").read_text().startswith("d00.s00.t01 art%1:09:00::\n")
    assert count_senses(documents) == count_senses(corpus_tools.read(source))


def test_convert_merges_files_with_the_same_ids(tmp_path):
    for directory in ("a", "b"):
        corpus_tools.convert(
            get_sample_path("semeval-wsd"), tmp_path / "in" / directory / "x.xml", to="semeval-wsd"
        )
    with (tmp_path / "in/b/x.xml").open("a") as file:  # a byte-identical file would be read once
        file.write("\n")
    assert list_findings(tmp_path / "in") == []
    documents, _ = convert_and_read(tmp_path / "in", tmp_path / "out.xml", "semeval-wsd")
    assert list_findings(tmp_path / "out.xml") == []
    assert count_senses(documents).total() == 10


@pytest.mark.parametrize("name", ["semeval-wsd", "cupt"])
def test_round_trip_splits_and_rejoins_a_long_text(name, tmp_path, monkeypatch):
    module = "semeval_wsd.reader" if name == "semeval-wsd" else "common.conll.document_boundaries"
    monkeypatch.setattr(f"corpus_tools.converters.senses.{module}.MAX_PART_TOKENS", 3)
    monkeypatch.setattr("corpus_tools.converters.senses.common.spill_buffer.MAX_IN_MEMORY_BYTES", 0)
    first, second = corpus_tools.read(get_sample_path(name))
    assert second.id == first.id + "#2"
    for file in round_trip_through_native(get_sample_path(name), name, tmp_path).parent.iterdir():
        assert file.read_bytes() == (SAMPLES / name / file.name).read_bytes()


@st.composite
def tagged_documents(draw):
    """Return a document whose spans are within its text, which is rare in `any_documents`."""
    text = " ".join(draw(st.lists(texts | st.just("."), min_size=2, max_size=6)))
    offsets = st.tuples(*[st.integers(0, len(text))] * 2).map(sorted)
    spans = st.lists(offsets.map(lambda pair: Span(*pair)), max_size=2)
    gold = st.lists(texts.filter(bool), max_size=2).map(
        lambda labels: [SenseJudgement(None, True, tuple(labels))]
    )
    item = st.builds(
        lambda **fields: SenseItem(**fields),
        id=texts.filter(bool),
        heads=spans,
        satellites=spans,
        words=spans,
        judgements=gold,
    )
    return Document(
        id=draw(texts.filter(bool)),
        text=text,
        sentences=draw(spans),
        tokens=[Token(*pair) for pair in draw(st.lists(offsets, max_size=3))],
        senses=draw(st.lists(item, max_size=3)),
    )


@pytest.mark.parametrize("name", SAMPLE_FILES)
@given(document=any_documents | tagged_documents(), round_trip=st.booleans())
def test_write_produces_a_well_formed_file_for_any_document(name, document, round_trip, tmp_path_factory):
    document.origin = name if round_trip else document.origin
    output = tmp_path_factory.mktemp("any") / "out.xml"
    corpus_tools.write(document, output, to=name, allow_loss=True)
    if name in ("conllu", "cupt"):
        rows = [line for line in output.read_bytes().split(b"\n") if line and not line.startswith(b"#")]
        assert {row.count(b"\t") for row in rows} <= {9 + (name == "cupt")}
    else:
        etree.parse(output)
    if output.stat().st_size:
        assert "not-well-formed" not in corpus_tools.validate(output, format=name).counts
