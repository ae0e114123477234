"""The format senseval."""

import pytest

import corpus_tools
from support.cli import list_findings
from support.sense_corpora import ALL_WORDS, copy_edited_sample, write_file


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (' sats="lighthouse.s00.t05"', "", ("orphan-satellite", 9)),
        ('sats="lighthouse.s00.t05', 'sats="gone lighthouse.s00.t05', ("missing-satellite", 6)),
        ('s00.t01">', 's00.t01" sats="lighthouse.s01.t00">', ("multiword-crosses-sentence", 5)),
        ("\nno\n", '\n<head id="lighthouse.s00.t01">no</head>\n', ("duplicate-id", 13)),
        ("</text>", '</text><answer head="lighthouse.s01.t06" senseid="U"/>', ("key-mismatch", 7)),
    ],
)
def test_validate_reports_one_finding_per_defect(old, new, expected, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, ALL_WORDS, old, new)) == [expected]


def test_validate_reports_duplicate_satellite_and_instance_ids(tmp_path):
    content = """<corpus><text id="a"><head id="h" sats="h">look</head>
        <sat id="h">up</sat></text>
        <text id="b"><head id="h">see</head></text></corpus>"""
    findings = list_findings(write_file(tmp_path, "c.xml", content))
    assert findings == [("duplicate-satellite-id", 2), ("duplicate-instance-id", 3)]


def test_convert_preserves_missing_and_orphan_satellites(tmp_path):
    source = copy_edited_sample(tmp_path / "in", ALL_WORDS, 'sats="lighthouse.s00.t05"', 'sats="gone"')
    for name in ("jsonl", "senseval", "isst"):
        corpus_tools.convert(source, tmp_path / name / "out", to=name)
        assert {code for code, _ in list_findings(tmp_path / name)} == {
            "missing-satellite",
            "orphan-satellite",
        }
