"""brat standoff."""

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.tool_exports import TEXT, assert_corpus_counts, get_labels, read_items, write_brat, write_doccano


def test_read_parses_every_line_type():
    items = read_items(SAMPLES / "brat")
    assert [span.text for span in items["T6"].spans] == ["took", "over"]
    assert [(argument.role, argument.target) for argument in items["E2"].arguments][:2] == [
        ("trigger", "T6"),
        ("Agent", "T5"),
    ]
    assert get_labels(items["E2"]) == {"label": ("Acquire",), "Negated": ("true",)}
    assert get_labels(items["T4"])["Reference"] == ("Gazetteer:17",)
    assert get_labels(items["T7"])["AnnotatorNotes"] == ("The rival is not named.",)
    assert [argument.target for argument in items["*1"].arguments] == ["T3", "T5"]


@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n\n", " \n"])
def test_read_accepts_any_line_ending(newline, tmp_path):
    write_brat(tmp_path, "T1\tP 0 3\tAnn", "T2\tP 8 10\tBo", "R1\tKnows Arg2:T2 Arg1:T1", newline=newline)
    assert list_findings(tmp_path) == []
    assert [argument.target for argument in read_items(tmp_path)["R1"].arguments] == ["T1", "T2"]


@pytest.mark.parametrize("offsets", ["0 3", "1 4"])
def test_read_infers_from_offsets_whether_bom_is_counted(offsets, tmp_path):
    assert list_findings(write_brat(tmp_path, f"T1\tP {offsets}\tAnn", text="\ufeff" + TEXT)) == []


def test_validate_reports_one_finding_per_error(tmp_path):
    lines = [
        "T1\tP 0 x\tAnn",
        "A1\tSure T1",
        "R1\tK Arg1:T1 Arg2:T2",
        "T2\tP 1 4;12 14\tAnn Li",
        "A2\tSure T9",
        "oops",
    ]
    expected = [
        ("not-well-formed", 1),
        ("text-mismatch", 4),
        ("dangling-reference", 5),
        ("stray-line", 6),
    ]
    assert list_findings(write_brat(tmp_path, *lines)) == expected


def test_write_preserves_invalid_lines(tmp_path):
    lines = ["T2\tP 1 4;12 14\tAnn Li", "R1\tK Arg1:T7 Arg2:T2\t", "A2\tSure T9", "oops"]
    corpus_tools.convert(write_brat(tmp_path, *lines) / "x.ann", tmp_path / "out", to="brat")
    assert (tmp_path / "out/x.ann").read_text().splitlines() == lines


def test_validate_uses_config_as_scheme(tmp_path):
    config = "[entities]\n!Any\n\tP\nQ\n[relations]\nK\tArg1:P, Arg2:P\n"
    config += "[events]\nMeet\tWho+:P\n[attributes]\nS\tArg:P, Value:a|b"
    lines = [
        "T1\tP 0 3\tAnn",
        "T2\tQ 8 10\tBo",
        "T3\tAny 11 13\tLi",
        "T4\tMeet 14 17\tmet",
        "R1\tK Arg1:T1 Arg2:T2",
    ]
    lines += ["E1\tMeet:T4 Who:T1 Who2:T1", "E2\tMeet:T4", "A1\tS T1 c", "#1\tQuery T2\twhy?"]
    expected = [("unknown-label", 3), ("wrong-argument", 5), ("wrong-argument", 7), ("unknown-label", 8)]
    assert list_findings(write_brat(tmp_path, *lines, config=config)) == expected
    assert run_cli("stats", tmp_path).exit_code == 0


def test_validate_reports_malformed_config_line(tmp_path):
    assert list_findings(write_brat(tmp_path, config="[entities]\nP\nTwo words")) == [
        ("bad-configuration", 3)
    ]


def test_write_splits_span_at_line_break(tmp_path):
    file = write_doccano(tmp_path, {"id": 1, "text": "Bo\r\nLi", "label": [[0, 6, "P"]]})
    corpus_tools.convert(file, tmp_path / "out", to="brat")
    assert (tmp_path / "out/1.ann").read_text() == "T1\tP 0 2;4 6\tBo Li\n"


def test_validate_reports_duplicate_span_and_relation(tmp_path):
    lines = ["T1\tP 0 3\tAnn", "T2\tQ 0 3\tAnn", "T3\tP 0 3\tAnn", "#1\tAnnotatorNotes T3\tagain?"]
    lines += ["R1\tK Arg1:T1 Arg2:T2", "R2\tK Arg1:T2 Arg2:T1", "R3\tK Arg1:T1 Arg2:T2"]
    assert list_findings(write_brat(tmp_path, *lines)) == [("duplicate-span", 3), ("duplicate-relation", 7)]


def test_validate_reports_fragments_out_of_order(tmp_path):
    assert list_findings(write_brat(tmp_path, "T1\tP 11 13;0 3\tLi Ann")) == [("fragments-out-of-order", 1)]


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ("tutorial-news", (13, [119, 10, 23], ("Organization", 56), {})),
        ("bionlp2011-id", (10, [550, 8, 168], ("Protein", 199), {})),
        (
            "nerel",
            (
                8,
                [409, 247],
                ("ORGANIZATION", 58),
                {"dangling-reference": 1, "stray-line": 1, "fragments-out-of-order": 2, "duplicate-span": 1},
            ),
        ),
    ],
)
def test_read_counts_real_exports(corpus, expected, data_directory):
    assert_corpus_counts(data_directory / "tools/brat" / corpus, *expected)


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [
        ("nerel/test/149501_text.ann", "dangling-reference", 151),
        ("nerel/train/21013_text.ann", "stray-line", 52),
        ("nerel/train/100600_text.ann", "fragments-out-of-order", 38),
        ("nerel/train/12604_text.ann", "duplicate-span", 46),
    ],
)
def test_validate_reports_line_of_real_defect(file, code, line, data_directory):
    assert (code, line) in list_findings(data_directory / "tools/brat" / file)


@pytest.mark.parametrize(
    ("declaration", "label"), [("Place|Q17", "Place"), ("Café", "Caf_"), ("Café", "Café"), ("A.b|c", "A_b")]
)
def test_validate_accepts_aliased_and_stored_types(declaration, label, tmp_path):
    config = f"[entities]\n{declaration}\n[attributes]\nSure\tArg:<ENTITY>"
    assert list_findings(write_brat(tmp_path, f"T1\t{label} 0 3\tAnn", "A1\tSure T1", config=config)) == []


def test_validate_inherits_arguments_from_parent_type(tmp_path):
    config = "[entities]\nP\n[events]\n!Act\tWho:P\n\tMeet\t<INHERIT>"
    lines = ["T1\tP 0 3\tAnn", "T2\tMeet 14 17\tmet", "E1\tMeet:T2 Who:T1", "E2\tMeet:T2"]
    assert list_findings(write_brat(tmp_path, *lines, config=config)) == [("wrong-argument", 4)]


@pytest.mark.parametrize(("suffix", "is_symmetric"), [(", <REL-TYPE>:symmetric", True), ("", False)])
def test_round_trip_preserves_symmetry_of_relation(suffix, is_symmetric, tmp_path):
    lines = ["T1\tP 0 3\tAnn", "T2\tP 8 10\tBo", "R1\tNear Arg1:T1 Arg2:T2"]
    write_brat(tmp_path, *lines, config=f"[entities]\nP\n[relations]\nNear\tArg1:P, Arg2:P{suffix}")
    corpus_tools.convert(tmp_path / "x.ann", tmp_path / "out", to="brat")
    assert ("layout:symmetric" in read_items(tmp_path / "out")["R1"].extra) == is_symmetric


def test_write_gives_each_type_a_distinct_storage_form(tmp_path):
    labels = ["人名", "地名", "A.b", "A_b", "人名"]
    records = [{"id": index, "text": TEXT, "label": [[0, 3, label]]} for index, label in enumerate(labels)]
    result = corpus_tools.convert(
        write_doccano(tmp_path, *records), tmp_path / "out", to="brat", allow_loss=True
    )
    written = [(tmp_path / f"out/{index}.ann").read_text().split()[1] for index in range(5)]
    assert written == ["__", "___2", "A_b_2", "A_b", "__"]
    assert result.lost
    assert list_findings(tmp_path / "out") == []
