"""`fix` repairs mechanical faults, never guesses, and copies everything else unchanged."""

import json
import shutil
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span
from support.cli import list_findings, run_cli
from support.files import SAMPLES, replace_in_file

WORDS = ["the", "heron", "a", "pond", "città", "😀", "waits", "coot", "reed"]


def read_tree(path):
    files = [path] if path.is_file() else filter(lambda file: file.is_file(), path.rglob("*"))
    return {file.relative_to(path): file.read_bytes() for file in files}


def write_brat(directory, text, *lines):
    directory.mkdir()
    (directory / "d.txt").write_bytes(text.encode())
    (directory / "d.ann").write_text("".join(line + "\n" for line in lines), "utf-8")
    return directory


def get_offsets(path):
    [document] = corpus_tools.read(path)
    return [(span.begin, span.end) for item in document.layers[0].items for span in item.spans]


def test_fix_repairs_sample_and_lists_each_change(tmp_path):
    source, output = SAMPLES / "flawed-brat", tmp_path / "out"
    validation = corpus_tools.validate(source)
    result = corpus_tools.fix(source, output)
    assert list(map(str, result.changes)) == list(map(str, validation.findings))
    assert {change.code for change in result.changes} == {
        "text-mismatch",
        "edge-whitespace",
        "duplicate-span",
        "unknown-label",
    }
    assert (result.findings, validation.fixable) == ([], 7)
    before, after = read_tree(source), read_tree(output)
    assert before.keys() == after.keys()
    assert sum(before[path] != after[path] for path in before) == 4
    assert corpus_tools.fix(output, tmp_path / "again").changes == []
    assert read_tree(tmp_path / "again") == after


@pytest.mark.parametrize(
    "name",
    ["sitent", "brat", "mae", "uima", "inception", "isst", "cupt", "qualtrics", "xml/three-layers.xml"],
)
def test_fix_copies_valid_corpus_unchanged(name, tmp_path):
    output = tmp_path / name.rpartition("/")[2]
    assert corpus_tools.fix(SAMPLES / name, output).changes == []
    assert read_tree(output) == read_tree(SAMPLES / name)


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("a\r\nb\r\nthe the", "T1\tX 4 7\tthe", [(6, 9)]),
        ("😀😀😀😀 ab ab", "T1\tX 12 14\tab", [(8, 10)]),
        ("one heron", "T1\tX 4 8\theron", [(4, 9)]),
        ("one heron", "T1\tX 40 45\theron", [(4, 9)]),
        ("so pick it up", "T1\tX 1 5;9 11\tpick up", [(3, 7), (11, 13)]),
    ],
    ids=["CRLF", "UTF-16", "inclusive end", "past the end", "fragments"],
)
def test_fix_moves_span_to_its_quotation(text, line, expected, tmp_path):
    result = corpus_tools.fix(write_brat(tmp_path / "in", text, line), tmp_path / "out")
    assert (get_offsets(tmp_path / "out"), result.findings) == (expected, [])


def test_fix_leaves_ambiguous_quotation_as_finding(tmp_path):
    source = write_brat(tmp_path / "in", "cat and cat", "T1\tX 4 7\tcat")
    result = run_cli("fix", source, "-o", tmp_path / "out", "--json")
    assert (result.exit_code, result.json["changes"]) == (1, [])
    assert [(finding["code"], finding["fixable"]) for finding in result.json["findings"]] == [
        ("text-mismatch", False)
    ]


def test_fix_points_relation_at_the_remaining_duplicate(tmp_path):
    lines = ["T1\tX 0 3\tcat", "T2\tX 0 3\tcat", "T3\tX 8 11\tdog", "R1\tSees Arg1:T2 Arg2:T3"]
    corpus_tools.fix(write_brat(tmp_path / "in", "cat and dog", *lines), tmp_path / "out")
    assert (tmp_path / "out/d.ann").read_text().rstrip().splitlines() == [
        lines[0],
        lines[2],
        "R1\tSees Arg1:T1 Arg2:T3",
    ]


def test_fix_keeps_file_with_unreadable_line(tmp_path):
    source = write_brat(tmp_path / "in", "one heron", "T1\tX 3 8\theron", "T2\tX four\t?")
    assert not corpus_tools.fix(source, tmp_path / "out").valid
    assert read_tree(tmp_path / "out") == read_tree(source)


def test_fix_corrects_case_of_typed_label(tmp_path):
    source = shutil.copytree(SAMPLES / "sitent", tmp_path / "in")
    replace_in_file(source / "annotations_xml/wiki_herons.xml", '"GENERIC"', '"generic"')
    [change] = corpus_tools.fix(source, tmp_path / "out").changes
    assert (change.value, change.replacement) == ("generic", "GENERIC")
    assert read_tree(tmp_path / "out") == read_tree(SAMPLES / "sitent")


def test_fix_edits_table_in_place(tmp_path):
    rows = ["item;rater;label;note", "1;a;Yes;x", "1;b;NO;y", "1;b;NO;y", "2;a;Yes;z"]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    (tmp_path / "s.toml").write_text('[layers.ratings.fields.label]\nlabels = ["Yes", "No"]')
    assert corpus_tools.fix(tmp_path / "t.csv", tmp_path / "out.csv", scheme=tmp_path / "s.toml").valid
    assert (tmp_path / "out.csv").read_text().splitlines() == [*rows[:2], "1;b;No;y", rows[4]]


def test_fix_repacks_zip_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("a.jsonl", json.dumps({"id": 1, "text": "one heron", "label": [[3, 9, "X"]]}))
        archive.writestr("notes.md", "kept")
    corpus_tools.fix(tmp_path / "in.zip", tmp_path / "out.zip")
    assert get_offsets(tmp_path / "out.zip") == [(4, 9)]
    assert zipfile.ZipFile(tmp_path / "out.zip").read("notes.md") == b"kept"


def test_fix_of_read_only_format_needs_another_format(tmp_path):
    source = shutil.copytree(SAMPLES / "uima", tmp_path / "in")
    replace_in_file(source / "regatta.xmi", 'begin="3" end="8" value', 'begin="3" end="9" value')
    assert "--to jsonl" in run_cli("fix", source, "-o", tmp_path / "out").stderr
    assert not (tmp_path / "out").exists()
    assert len(corpus_tools.fix(source, tmp_path / "out.jsonl").changes) == 1
    assert list_findings(tmp_path / "out.jsonl") == []


@given(st.lists(st.sampled_from(WORDS), min_size=3, max_size=30), st.integers(1, 900))
def test_fix_undoes_planted_shift_exactly(tmp_path_factory, words, shift):
    words = [f"{word}{index % 7}" for index, word in enumerate(words)]
    text, directory = " ".join(words), tmp_path_factory.mktemp("shift")
    begins = [len(" ".join([*words[:index], ""])) for index in range(len(words))]
    expected = [(begin, begin + len(word)) for begin, word in zip(begins, words, strict=True)]
    items = [
        OpenItem(
            f"T{begin}",
            spans=[Span(begin + shift, end + shift, text[begin:end])],
            judgements=[OpenJudgement(labels={"label": ("X",)})],
        )
        for begin, end in expected
    ]
    # A span whose quotation happens to recur at its shifted offsets has no finding.
    expected = [
        (begin + shift, end + shift) if text.startswith(text[begin:end], begin + shift) else (begin, end)
        for begin, end in expected
    ]
    corpus_tools.write(
        Document(id="d", text=text, layers=[OpenLayer("spans", "span", items)]), directory / "in.xml"
    )
    corpus_tools.fix(directory / "in.xml", directory / "out.xml", ignore="duplicate-span")
    assert get_offsets(directory / "out.xml") == expected
    assert (
        corpus_tools.fix(directory / "out.xml", directory / "again.xml", ignore="duplicate-span").changes
        == []
    )


def test_fix_repairs_byte_identical_files_of_two_annotators(tmp_path):
    (tmp_path / "in").mkdir()
    for annotator in ("a1", "a2"):
        write_brat(tmp_path / "in" / annotator, "one heron", "T1\tX 3 8\theron")
    assert len(corpus_tools.fix(tmp_path / "in", tmp_path / "out").changes) == 2
    assert get_offsets(tmp_path / "out/a1") == get_offsets(tmp_path / "out/a2") == [(4, 9)]


def test_fix_in_workers_gives_the_changes_and_files_of_one_process(tmp_path):
    serial, parallel = (
        corpus_tools.fix(SAMPLES / "flawed-brat", tmp_path / str(jobs), jobs=jobs) for jobs in (1, 2)
    )
    assert parallel.changes == serial.changes != []
    assert read_tree(tmp_path / "2") == read_tree(tmp_path / "1")
