"""The format semeval-wsd."""

import pytest

from support.cli import list_findings
from support.sense_corpora import UNIFIED, copy_edited_sample, read_senses, write_file

RANGE_CORPUS = """<corpus lang="it"><text id="d1"><sentence id="d1.s1">
<wf id="d1.s1.t1" lemma="olio" pos="N">olio</wf><wf id="d1.s1.t2" pos="X">di</wf>
<wf id="d1.s1.t3" lemma="lino" pos="N">lino</wf></sentence>
<sentence id="d1.s2"><wf id="d1.s2.t1" pos="X">Sì</wf></sentence></text></corpus>"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('<wf lemma="then" pos="ADV">Then</wf>', "<instance>Then</instance>", ("schema-violation", 12)),
        ("</text>", "<wf>more</wf></text>", ("schema-violation", 17)),
        (">frost<", "> <", ("empty-word", 13)),
    ],
)
def test_validate_reports_one_finding_per_defect(old, new, expected, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, UNIFIED, old, new)) == [expected]


def test_read_creates_items_from_a_range_key(tmp_path):
    write_file(tmp_path, "c.xml", RANGE_CORPUS)
    ranges = [(1, 1), (1, 3), (3, 1), (1, 9)]
    lines = [f"d1.s1.t{first}\td1.s1.t{last}\tbn:00000001n\twiki:9/11\n" for first, last in ranges]
    write_file(tmp_path, "c.key", "".join(lines) + "d1.s1.t3\td1.s2.t1\tbn:00000002n\n")
    assert list(read_senses(tmp_path)) == ["d1.s1.t1", "d1.s1.t1..d1.s1.t3", "d1.s1.t3..d1.s2.t1"]
    assert read_senses(tmp_path)["d1.s1.t1"] == ("bn:00000001n", "wiki:9/11")
    assert list_findings(tmp_path) == [
        ("malformed-key-line", 3),
        ("unknown-instance", 4),
        ("multiword-crosses-sentence", 5),
    ]
