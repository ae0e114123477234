"""MAE XML."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.tool_exports import (
    assert_corpus_counts,
    get_labels,
    read_items,
    write_brat,
    write_mae,
)


def test_read_converts_utf16_offsets_of_discontinuous_span(tmp_path):
    write_mae(tmp_path, '<P id="P0" spans="3~6,10~12" text="Ann ... Li" label="x"/>', text="😀 Ann Bo Li")
    item = read_items(tmp_path)["P0"]
    assert [(span.begin, span.end) for span in item.spans] == [(2, 5), (9, 11)]
    assert get_labels(item) == {"label": ("P",), "label attribute": ("x",)}
    assert list_findings(tmp_path) == []


def test_validate_reports_one_finding_per_error(tmp_path):
    tags = ['<P id="P0" spans="0-3"/>', '<P spans="0~3"/>', '<P id="P1" spans="8~10" text="Bo"/>']
    tags += [
        '<L id="L0" fromID="P0" fromText="Ann" toID="P1" toText="Li"/>',
        '<L id="L1" fromID="P1" toID="P7"/>',
    ]
    expected = [
        ("schema-violation", 3),
        ("schema-violation", 4),
        ("text-mismatch", 6),
        ("dangling-reference", 7),
    ]
    assert list_findings(write_mae(tmp_path, *tags)) == expected


@pytest.mark.parametrize("zipped", [False, True])
def test_validate_uses_dtd_as_scheme(zipped, tmp_path):
    dtd = "<!ELEMENT P ( #PCDATA ) >\n<!ATTLIST P kind ( a b | c ) #REQUIRED >\n<!ATTLIST P of IDREF >"
    tags = ['<P id="P0" spans="0~3" kind="a b" of="NORTH"/>', '<P id="P1" spans="4~7" kind="d"/>']
    tags += ['<P id="P2" spans="8~10" kind="" of="P0, P9"/>', '<Q id="Q0" spans="0~3"/>']
    (directory := tmp_path / "task" / "texts").mkdir(parents=True)
    write_mae(directory, *tags, dtd=dtd).joinpath("task.dtd").rename(directory.parent / "task.dtd")
    path = shutil.make_archive(tmp_path / "archive", "zip", directory.parent) if zipped else directory
    expected = [
        ("dangling-reference", 5),
        ("incomplete-tag", 5),
        ("unknown-label", 4),
        ("unknown-label", 6),
    ]
    assert sorted(list_findings(path)) == expected


def test_validate_reports_line_of_malformed_dtd(tmp_path):
    (finding,) = corpus_tools.validate(write_mae(tmp_path, dtd="\n<!ATTLIST P kind CDATA >")).findings
    assert (Path(finding.file).name, finding.line) == ("task.dtd", 3)


def test_read_detects_file_with_long_text(tmp_path):
    assert list(read_items(write_mae(tmp_path, '<P id="P0" spans="0~3"/>', text="word " * 20_000))) == ["P0"]


def test_validate_accepts_identical_non_consuming_tags(tmp_path):
    assert (
        list_findings(write_mae(tmp_path, '<P id="P0" spans="-1~-1"/>', '<P id="P1" spans="-1~-1"/>')) == []
    )


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ("mae-samples", (2, [11, 4], ("NOUN", 5), {"incomplete-tag": 1})),
        ("mae-iaa", (19, [152, 57], ("NOUN", 57), {"text-mismatch": 3, "incomplete-tag": 16})),
        ("medtator-olea", (3, [34], ("Symptom", 31), {})),
        ("spaceeval", (7, [694, 430], ("PLACE", 339), {"text-mismatch": 3, "duplicate-relation": 1})),
    ],
)
def test_read_counts_real_exports(corpus, expected, data_directory):
    assert_corpus_counts(data_directory / "tools/mae" / corpus, *expected)


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [
        ("mae-iaa/doc1_a4.xml", "text-mismatch", 34),
        ("spaceeval/ANC/WhereToJapan/Ginza.xml", "text-mismatch", 166),
    ],
)
def test_validate_reports_line_of_real_defect(file, code, line, data_directory):
    assert (code, line) in list_findings(data_directory / "tools/mae" / file)


def assert_ids_match_prefixes(directory):
    """Assert MAE's rules: a prefix is declared only if it is free, and the rest of an id is a number."""
    prefixes = {}
    for line in next(directory.glob("*.dtd")).read_text().splitlines():
        if match := re.match(r"<!ELEMENT (\S+)", line):
            starts = (match[1][:end] for end in range(1, len(match[1]) + 1))
            prefixes[match[1]] = next(start for start in starts if start not in prefixes.values())
        elif match := re.match(r'<!ATTLIST (\S+) id ID prefix="(.+)"', line):
            assert match[2] not in prefixes.values()
            prefixes[match[1]] = match[2]
    tags = [tag for file in directory.glob("*.xml") for tag in ElementTree.parse(file).find("TAGS")]
    assert tags
    assert all(re.fullmatch(re.escape(prefixes[tag.tag]) + r"\d+", tag.get("id")) for tag in tags)


def test_write_declares_id_prefix_of_each_tag(tmp_path):
    lines = ["T1\tPer 0 3\tAnn", "T2\tPet 8 10\tBo", "T3\tP 11 13\tLi", "R1\tPets Arg1:T1 Arg2:T2"]
    corpus_tools.convert(write_brat(tmp_path, *lines) / "x.ann", tmp_path / "out", to="mae")
    assert_ids_match_prefixes(tmp_path / "out")


def test_write_keeps_ids_of_mae_files(tmp_path):
    tags = ['<Per id="WHO3" spans="0~3"/>', '<Pet id="P0" spans="8~10"/>', '<Pen id="P1" spans="11~13"/>']
    corpus_tools.convert(write_mae(tmp_path, *tags) / "x.xml", tmp_path / "out", to="mae")
    assert_ids_match_prefixes(tmp_path / "out")
    assert list(read_items(tmp_path / "out")) == ["WHO3", "P0", "Pen_1"]


def test_write_keeps_text_in_one_cdata_section(tmp_path):
    write_brat(tmp_path, "T1\tP 10 12\tBo", text="Ann ]]>\r\n\rBo")
    corpus_tools.convert(tmp_path / "x.ann", tmp_path / "out", to="mae", allow_loss=True)
    assert (tmp_path / "out/x.xml").read_text("utf-8").count("CDATA") == 1
    (document,) = corpus_tools.read(tmp_path / "out")
    assert document.quote(document.layers[0].items[0].spans[0]) == "Bo"


def test_validate_finds_dtd_in_parent_of_relative_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (directory := tmp_path / "task/a1").mkdir(parents=True)
    (directory.parent / "task.dtd").write_text('<!ENTITY name "Task">\n<!ELEMENT WHO ( #PCDATA ) >')
    (directory / "x.xml").write_text(
        '<Task><TEXT>Bo</TEXT><TAGS><WHAT id="W0" spans="0~2" text="Bo"/></TAGS></Task>'
    )
    result = run_cli("validate", "task")
    assert "unknown-label" in result.stdout
    assert "Passed over" not in result.stdout + result.stderr
