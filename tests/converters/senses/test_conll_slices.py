"""The slices of a CoNLL file have the documents and findings of the whole file."""

import pytest

from corpus_tools.formats import get_reader
from corpus_tools.options import ReadOptions
from corpus_tools.reading.source import Source

CUPT_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
SENTENCE_COUNT = 6


@pytest.fixture(autouse=True)
def cut_before_each_sentence(monkeypatch):
    monkeypatch.setattr("corpus_tools.reading.slices.MIN_SLICE_BYTES", 1)
    monkeypatch.setattr("corpus_tools.converters.senses.common.conll.document_boundaries.MAX_PART_TOKENS", 1)


def format_sentence(number, further_cells="", tag="NOUN", id_key="sent_id ="):
    return f"# {id_key} s{number}\n# text = a_b\n1\ta_b\ta\t{tag}\t_\t_\t0\troot\t_\t_{further_cells}\n\n"


def format_cupt(tags, cell="*", header=CUPT_HEADER):
    sentences = (
        format_sentence(number, f"\t{cell}", tag, "source_sent_id = . .") for number, tag in enumerate(tags)
    )
    return header + "".join(sentences)


def read_slices(directory, name, content):
    """Return the source and the documents of the whole file, and then those of each slice."""
    (path := directory / "corpus").write_text(content)
    reader, options = get_reader(name), ReadOptions(validating=True)
    results = []
    for file_slice in [None, *reader.split_file(Source.from_path(path, options))]:
        source = Source.from_path(path, options)
        source.file_slice = file_slice
        results.append((source, list(reader.read(source))))
    return results


@pytest.mark.parametrize(
    ("name", "content", "expected_codes"),
    [
        ("cupt", format_cupt(["NOUN"] * SENTENCE_COUNT, "1:VID"), []),
        ("cupt", format_cupt(["NOUN", "S"] * 3), ["unknown-upos"] * 3),
        ("cupt", format_cupt(["S", "NOUN"] * 3).replace("root", "ROOT"), []),
        (
            "conllulex",
            "".join(
                format_sentence(number, "\t_\tN\ta\tn.ACT" + "\t_" * 5) for number in range(SENTENCE_COUNT)
            ),
            [],
        ),
        ("isst-conll", "".join(format_sentence(number, tag="S") for number in range(SENTENCE_COUNT)), []),
    ],
    ids=["cupt", "cupt with universal tags first", "cupt with other tags first", "conllulex", "isst-conll"],
)
def test_slices_equal_the_whole_file(name, content, expected_codes, tmp_path):
    (whole_source, expected_documents), *results = read_slices(tmp_path, name, content)
    assert [documents for _, documents in results] == [[document] for document in expected_documents]
    assert len(results) == SENTENCE_COUNT
    assert [finding for source, _ in results for finding in source.findings] == whole_source.findings
    assert [finding.code for finding in whole_source.findings] == expected_codes


def test_cupt_without_header_is_one_slice(tmp_path):
    _, (source, documents) = read_slices(tmp_path, "cupt", format_cupt(["NOUN"] * 3, header=""))
    assert ([finding.code for finding in source.findings], len(documents)) == (["malformed-header"], 3)


def test_slices_that_report_the_same_category_share_a_unique_key(tmp_path):
    _, (first_source, _), (second_source, _) = read_slices(
        tmp_path, "cupt", format_cupt(["NOUN"] * 2, "1:ODD")
    )
    assert first_source.unique_keys & second_source.unique_keys == {"ODD"}
