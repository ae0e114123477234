"""The format cupt."""

import pytest

import corpus_tools
from support.cli import list_findings
from support.files import SAMPLES
from support.sense_corpora import CUPT, copy_edited_sample, write_file


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1:LVC.full", "1", ("malformed-expression", 4)),
        ("No\t1\n", "No\t1:VID\n", ("malformed-expression", 7)),
        ("No\t1\n", "No\tVID\n", ("not-well-formed", 7)),
    ],
)
def test_validate_reports_one_finding_per_defect(old, new, expected, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, CUPT, old, new)) == [expected]


def test_read_preserves_the_written_form_of_contractions():
    [document] = corpus_tools.read(SAMPLES / CUPT)
    assert document.text == "Facciamo una bella gita.\nBisogna fidarsi della guida.\n"
    assert [token.text or document.quote(token) for token in document.tokens[6:10]] == [
        "fidar",
        "si",
        "di",
        "la",
    ]
    assert [(item.category, len(item.words)) for item in document.senses] == [
        ("LVC.full", 2),
        ("IRV", 2),
        ("IAV", 3),
    ]


def test_read_maps_conllu_plus_columns_by_name(tmp_path):
    content = "# global.columns = ID FORM NE PARSEME:MWE\n1\tNew\tB\t1:NID\n2\tYork\t_\t1\n"
    [document] = corpus_tools.read(write_file(tmp_path, "c.cupt", content))
    assert (document.tokens[0].extra, document.senses[0].category) == ({"misc": "NE=B"}, "NID")
