"""Tests of the native JSONL format."""

from support.cli import list_findings
from support.files import SAMPLES


def test_validate_continues_after_an_invalid_line(tmp_path):
    valid_line = (SAMPLES / "jsonl/three-layers.jsonl").read_text(encoding="utf-8").strip()
    invalid_line = (
        valid_line.replace('"GENERIC_SENTENCE"', '"GENERIC_SENTENC"')
        .replace('"g2"', '"g1"')
        .replace("owls-as", "b")
    )
    lines = [
        valid_line,
        valid_line[:50],
        "",
        invalid_line,
        "[1]",
        '{"id":"c"}',
        "[" * 5000,
        '{"format":"corpus-tools/1","id":7}',
    ]
    path = tmp_path / "a.jsonl"
    path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    assert list_findings(path) == [
        ("not-well-formed", 2),
        ("unknown-label", 4),
        ("duplicate-id", 4),
        ("schema-violation", 5),
        ("schema-violation", 6),
        ("limit-exceeded", 7),
        ("schema-violation", 8),
    ]
