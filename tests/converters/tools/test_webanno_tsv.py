"""WebAnno TSV 3."""

import shutil

import pytest

import corpus_tools
from support.cli import list_findings
from support.files import SAMPLES, replace_in_file
from support.open_layers import list_items, summarize_annotations

SUITE = "tools/webanno-tsv/inception-suite"
PROJECTS = "tools/inception-project"
# INCEpTION moves the edges of these spans onto tokens when it writes TSV.
MOVED_BOUNDARY_CASES = {
    "testAnnotationWithLeadingWhitespace",
    "testAnnotationWithTrailingWhitespace",
    "testAnnotationWithTrailingWhitespaceAtEnd",
}


@pytest.fixture
def xmi_file(tmp_path):
    return shutil.copytree(SAMPLES / "uima", tmp_path / "uima") / "regatta.xmi"


@pytest.fixture
def tsv_file(tmp_path):
    return shutil.copytree(SAMPLES / "webanno-tsv", tmp_path / "tsv") / "regatta.tsv"


def test_read_equals_xmi_of_same_document(xmi_file, tsv_file):
    assert summarize_annotations(*corpus_tools.read(tsv_file)) == summarize_annotations(
        *corpus_tools.read(xmi_file)
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("narrow\t1-2", "narrow\t1-1", [("dangling-reference", 12)]),
        ("\tTeals\t", "\tSeals\t", [("text-mismatch", 10)]),
        ("cheered\t_\t", "cheered\t", [("not-well-formed", 17)]),
        ("winner;loser", "winner", [("not-well-formed", 11)]),
        ("Swifts\tCREW", "Swifts\t*", [("no-label", 12)]),
    ],
)
def test_validate_reports_code_and_line(tsv_file, old, new, expected):
    replace_in_file(tsv_file, old, new)
    assert list_findings(tsv_file) == expected


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\t\n", "\t \n"),
        str.rstrip,
    ],
    ids=["BOM", "CRLF", "CR", "a space after the last tab", "no last tab or newline"],
)
def test_read_ignores_bom_and_line_endings(tsv_file, transform):
    before = list(corpus_tools.read(tsv_file))
    tsv_file.write_bytes(transform(tsv_file.read_text(encoding="utf-8")).encode())
    assert list(corpus_tools.read(tsv_file)) == before


def test_write_keeps_links_of_cas(xmi_file, tsv_file, tmp_path):
    for old in (' places="8"', ' places="4"', ' language="en"'):
        replace_in_file(xmi_file, old, "")
    corpus_tools.convert(xmi_file, tmp_path / "out", to="webanno-tsv")
    assert summarize_annotations(*corpus_tools.read(tmp_path / "out")) == summarize_annotations(
        *corpus_tools.read(tsv_file)
    )


def test_read_counts_inception_suite(data_directory):
    documents = list(corpus_tools.read(data_directory / SUITE, format="webanno-tsv"))
    spans, links = list_items(documents, "span"), list_items(documents, "relation")
    chains = [item for item in links if "Chain" in item.id]
    assert (len(documents), len(spans), sum(len(document.tokens) for document in documents)) == (49, 144, 225)
    assert (len(links) - len(chains), sum(len(item.arguments) for item in spans), len(chains)) == (8, 16, 3)


def test_validate_finds_one_duplicate_in_inception_suite(data_directory):
    findings = corpus_tools.validate(data_directory / SUITE).findings
    cases = {
        (finding.code, finding.file.split("/")[-2]) for finding in findings if finding.severity == "error"
    }
    assert cases == {("duplicate-span", "testTokenBoundedStackedSpanWithFeatureValue")}


def test_read_equals_xmi_except_moved_boundaries(data_directory):
    def summarize_structure(path):
        [document] = corpus_tools.read(path)
        spans = list_items([document], "span")
        offsets = sorted((item.spans[0].begin, item.spans[0].end) for item in spans)
        return offsets, len(list_items([document], "relation")), sum(len(item.arguments) for item in spans)

    cases = [case.parent for case in (data_directory / SUITE).glob("*/reference.tsv")]
    differing = {
        case.name
        for case in cases
        if summarize_structure(case / "reference.tsv") != summarize_structure(case / "reference.xmi")
    }
    assert {
        name for name in differing if not name.startswith("testZeroWidthAnnotation")
    } == MOVED_BOUNDARY_CASES
    assert (len(cases), len(differing)) == (49, 5)


@pytest.mark.parametrize("path", [SUITE, f"{PROJECTS}/airec-epistemic/curation"])
def test_round_trip_through_native_xml(data_directory, path, tmp_path):
    corpus_tools.convert(data_directory / path, tmp_path / "stored.xml", format="webanno-tsv")
    corpus_tools.convert(tmp_path / "stored.xml", tmp_path / "out", to="webanno-tsv")
    before, after = (
        corpus_tools.read(directory, format="webanno-tsv")
        for directory in (data_directory / path, tmp_path / "out")
    )
    assert list(after) == list(before)


def test_validate_reports_overlapping_sentences(tmp_path):
    rows = [
        "#FORMAT=WebAnno TSV 3.3",
        "",
        "#Text=Coots dive",
        "1-1\t0-5\tCoots\t",
        "1-2\t6-10\tdive\t",
        "",
        "#Text=Teals",
        "2-1\t4-9\tTeals\t",
    ]
    (path := tmp_path / "overlap.tsv").write_text("\n".join(rows))
    assert list_findings(path) == [("sentences-overlap", 7)]
    assert next(corpus_tools.read(path)).text == "Coots dive\nTeals"


def test_validate_reports_rows_that_differ_for_one_annotation(tmp_path):
    rows = [
        "#FORMAT=WebAnno TSV 3.3",
        "#T_SP=webanno.custom.Bird|value",
        "",
        "#Text=Grey heron",
        "1-1\t0-4\tGrey\tWADER[1]\t",
        "1-2\t5-10\theron\tDUCK[1]\t",
    ]
    (path := tmp_path / "differ.tsv").write_text("\n".join(rows))
    assert list_findings(path) == [("rows-differ", 6)]


def test_read_takes_text_line_that_resembles_row_as_text(tmp_path):
    header = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Name|value\n\n\n"
    (path := tmp_path / "a.tsv").write_text(header + "#Text=a\t0-1\tb\t_\t\n1-1\t0-1\ta\t_\t\n")
    [document] = corpus_tools.read(path)
    assert (document.text, len(document.tokens)) == ("a\t0-1\tb\t_", 1)
