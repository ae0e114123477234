"""The format ace."""

import shutil

import pytest

import corpus_tools
from support.cli import list_findings
from support.files import SAMPLES, replace_in_file

EXPECTED_MENTIONS = [
    ("Sailors", "GEN", [("GENERIC",)]),
    ("pilot", "SPC", [("NON-GENERIC",)]),
    ("Pike &amp; Sons", "SPC", [("NON-GENERIC",)]),
    ("captain", "NEG", []),
    ("someone", "USP", []),
]


@pytest.fixture
def corpus(tmp_path):
    return shutil.copytree(SAMPLES / "ace", tmp_path / "ace")


def read_mentions(path, **options):
    [document] = corpus_tools.read(path, **options)
    return [
        (
            document.quote(item.noun),
            item.extra["class"],
            [judgement.genericity for judgement in item.judgements],
        )
        for item in document.genericity
    ]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_read_labels_each_mention(line_end, corpus):
    text_file = corpus / "HARBOUR_01.sgm"
    text_file.write_bytes(text_file.read_bytes().replace(b"\n", line_end))
    assert read_mentions(corpus) == EXPECTED_MENTIONS
    assert list_findings(corpus) == []


def test_read_takes_the_source_text_from_the_text_option(corpus):
    (corpus / "HARBOUR_01.sgm").unlink()
    assert [code for code, _ in list_findings(corpus)] == ["offsets-unchecked"]
    assert read_mentions(corpus, text=SAMPLES / "ace") == EXPECTED_MENTIONS


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('CLASS="GEN"', 'CLASS="GENERIC"', ("unknown-label", 4)),
        ("pilot</charseq></head>", "sailor</charseq></head>", ("text-mismatch", 13)),
        ('START="', 'START="x', ("schema-violation", 6)),
    ],
)
def test_validate_reports_one_finding_per_defect(old, new, expected, corpus):
    replace_in_file(corpus / "HARBOUR_01.apf.xml", old, new)
    assert list_findings(corpus) == [expected]
