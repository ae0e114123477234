"""Validation of CompLinks against a type inventory."""

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.complinks import FENCE, FENCE_LINK, format_link, write_markup
from support.files import SAMPLES


@pytest.mark.parametrize(
    ("comp_type", "target", "expected"),
    [
        ("SELECTION", "physical object", []),
        ("SELECTION", "SOUND", [("selection-types-differ", 1)]),
        ("COERCION", "SOUND", []),
        ("COERCION", "EVENT", [("coercion-types-equal", 1)]),
    ],
)
def test_validate_treats_a_dot_type_member_as_the_same_type(comp_type, target, expected, tmp_path):
    path = write_markup(tmp_path, FENCE + format_link(1, comp_type, "[PHYS_OBJ, EVENT]", target))
    assert list_findings(path, "--inventory", "english") == expected


def test_validate_suggests_the_closest_type_and_inventory(tmp_path):
    path = write_markup(tmp_path, FENCE + format_link(1, "SELECTION", "EVNT", "EVENT"))
    [finding] = corpus_tools.validate(path, inventory="english").findings
    assert (finding.code, finding.hint) == ("unknown-type", "did you mean EVENT?")
    assert {code for code, _ in list_findings(SAMPLES / "semeval-asc", "--inventory", "italian")} == {
        "unknown-type"
    }
    result = run_cli("validate", path, "--inventory", "englsh")
    assert result.exit_code == 2
    assert "did you mean english?" in result.stderr


def test_validate_reports_coercions_that_the_inventory_excludes(tmp_path):
    lines = "include italian\narrivare: EVENT to LOCATION\nleggere, divorare: human -> document  # authors\n"
    inventory = write_markup(tmp_path, lines, "types.txt")
    [finding] = corpus_tools.validate(SAMPLES / "semeval-asc/italian-train.xml", inventory=inventory).findings
    assert (finding.code, finding.severity) == ("coercion-not-allowed", "warning")
    assert finding.message == "leggere does not coerce EVENT to DOCUMENT"


def test_validate_reports_inventory_errors_at_their_lines(tmp_path):
    inventory = write_markup(tmp_path, "EVENT, ARTIFACT\nhear: EVENT\nhear: EVNT to ARTIFACT\n", "types.txt")
    assert list_findings(write_markup(tmp_path, FENCE + FENCE_LINK), "--inventory", inventory) == [
        ("bad-inventory", 2),
        ("bad-inventory", 3),
    ]
