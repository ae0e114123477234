"""Tests of the native XML format."""

import pytest

from support.cli import list_findings, run_cli
from support.files import SAMPLES

SAMPLE = SAMPLES / "xml/three-layers.xml"


def test_convert_reproduces_the_xml_sample_exactly():
    assert run_cli("convert", SAMPLE, "-o", "-", "--to", "xml").stdout == SAMPLE.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ('genericity="GENERIC" inclusiveness="0.9"', 'genericity="GENRIC"', "unknown-label", 14),
        ('inclusiveness="0.8"', 'inclusiveness="8"', "rating-out-of-range", 15),
        ('inclusiveness="0.8"', 'inclusiveness="NaN"', "schema-violation", 15),
        ('inclusiveness="0.8"', 'inclusivness="0.8"', "schema-violation", 15),
        ('<verb begin="5"', "<verb", "schema-violation", 11),
        ("<verb ", "<verbb ", "schema-violation", 11),
        ('<noun begin="60"', '<noun begin="-60"', "schema-violation", 18),
        ('<judgement gold="true" reason', '<judgement gold="yes" reason', "schema-violation", 32),
        ('<selector id="s1" lemma="finish"', '<selector id="s1" lemma=""', "schema-violation", 36),
        ("<coercion>", "<coercion>stray", "schema-violation", 35),
        ('<meta name="genre" value="example"/>', '<meta name="genre"/>', "schema-violation", 4),
        ('<meta name="genre" value="example"/>', '<meta name="a" value=""/>' * 2, "schema-violation", 4),
        ('text="hunt"/>', 'text="hunt"/>\n<verb begin="5" end="9"/>', "schema-violation", 12),
        (' format="corpus-tools/1"', "", "schema-violation", 2),
        ("corpus-tools/1", "corpus-tools/2", "unknown-format", 2),
        ("</senses>", "</sense>", "not-well-formed", 34),
        ('id="g2"', 'id="g1"', "duplicate-id", 17),
        ('selector="s1"', 'selector="s2"', "dangling-reference", 42),
        ('begin="5" end="9"', 'begin="9" end="5"', "span-reversed", 11),
        ('begin="5" end="9"', 'begin="5" end="1000000000000"', "span-out-of-range", 11),
        ('begin="5" end="9"', 'begin="5" end="5"', "span-empty", 11),
        ('text="hunt"', 'text="hint"', "text-mismatch", 11),
        ('<noun begin="60" end="64" text="book"/>', "", "no-span", 17),
        ('annotator="B"', 'annotator="A"', "repeated-judgement", 15),
        ("<satellite", "<head", "several-heads", 23),
        ('<head begin="24" end="30" text="looked"/>', "", "no-head", 23),
        ("COERCION", "SELECTION", "selection-types-differ", 43),
        ("DOCUMENT", "event", "coercion-types-equal", 43),
        (
            'gold="true" genericity="GENERIC"',
            'gold="true" genericity="NON-GENERIC"',
            "genericity-contradiction",
            13,
        ),
    ],
)
def test_validate_reports_each_error_once_at_its_line(tmp_path, old, new, code, line):
    path = tmp_path / "a.xml"
    path.write_text(SAMPLE.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert list_findings(path) == [(code, line)]


def test_validate_reports_line_numbers_above_65535(tmp_path):
    path = tmp_path / "long.xml"
    invalid_xml = (
        SAMPLE.read_text(encoding="utf-8")
        .replace('annotator="B"', 'annotator="A"')
        .replace("<satellite", "<satellite/><x")
    )
    path.write_text(invalid_xml.replace("  <document", "\n" * 70_000 + "  <document"), encoding="utf-8")
    assert {line for _, line in list_findings(path)} == {70_015, 70_025}


def test_validate_reports_element_order_across_chunks(tmp_path):
    items = [f'<item id="g{index}"><noun begin="0" end="1"/></item>\n' for index in range(2500)]
    for index in (5, 999, 1000, 2499):
        items[index] = items[index].replace("</item>", '<clause begin="0" end="1"/></item>')
    content = f'<document id="d"><text>a</text><genericity>\n{"".join(items)}</genericity></document>'
    (tmp_path / "a.xml").write_text(f'<corpus format="corpus-tools/1">{content}</corpus>')
    assert list_findings(tmp_path) == [("schema-violation", line) for line in (7, 1001, 1002, 2501)]
