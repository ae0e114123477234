"""The format semcor."""

import pytest

import corpus_tools
from support.cli import list_findings
from support.sense_corpora import SEMCOR, copy_edited_sample


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("the</wf>", "the", ("not-well-formed", 8)),
        ("</s>\n<s snum=2>", "<s snum=2>", ("not-well-formed", 11)),
        ("</p>\n</context>\n</contextfile>\n", "", ("not-well-formed", 16)),
    ],
)
def test_validate_reports_one_finding_per_defect(old, new, expected, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, SEMCOR, old, new)) == [expected]


def test_read_creates_an_item_for_a_word_without_a_sense(tmp_path):
    old = "cmd=done pos=NN lemma=ferry wnsn=1 lexsn=1:06:00::"
    [document] = corpus_tools.read(copy_edited_sample(tmp_path, SEMCOR, old, "cmd=tag pos=NN lemma=ferry"))
    assert (document.senses[2].lemma, document.senses[2].judgements) == ("ferry", [])


def test_read_accepts_several_senses_and_unescaped_ampersands(tmp_path):
    [document] = corpus_tools.read(copy_edited_sample(tmp_path, SEMCOR, "Ada_Marsh", "A&P_R&amp;D"))
    assert document.text.startswith("A&P_R&D had")
    assert document.senses[-1].judgements[0].senses == ("sit_down%2:38:00::", "sit_down%2:35:03::")
