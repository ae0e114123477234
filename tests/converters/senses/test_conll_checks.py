"""`validate` on CoNLL-U and `.cupt`, with UD's validator as the oracle."""

import pytest
from udtools import Validator

from support.cli import list_findings
from support.files import SAMPLES
from support.sense_corpora import CONLLU, CUPT, copy_edited_sample, write_file

CONLLU_DEFECTS = [
    ("Marta\tMarta", "Marta\t", "malformed-cell", 4),
    ("\tSP\t", "\tS P\t", "malformed-cell", 4),
    ("nsubj\t_\t_", "nsubj\t_\t_\t", "malformed-cell", 4),
    ("al\t_", "al\tal", "malformed-cell", 6),
    ("V\t_\t_\t_\t2:conj", "V\t_\t2\t_\t2:conj", "malformed-cell", 19),
    ("andare", "andare\u0301", "unnormalized-text", 5),
    ("2\tva", "# note\n2\tva", "misplaced-line", 5),
    ("\n\n", "\n \n", "misplaced-line", 11),
    ("\n\n", "\n\n\n", "misplaced-line", 12),
    ("2\tva", "02\tva", "malformed-word-id", 5),
    ("5.1\tcompra", "5.2\tcompra", "malformed-word-id", 19),
    ("PROPN", "NP", "unknown-upos", 4),
    ("nsubj", "sogg", "unknown-relation", 4),
    ("Number=Sing|Person=3", "Person=3|Number=Sing", "malformed-features", 5),
    ("Number=Sing", "number=Sing", "malformed-features", 5),
    ("Number=Sing", "Number=Sing,Plur", "malformed-features", 5),
    ("Number=Sing", "Number=Plur|Number=Sing", "malformed-features", 5),
    ("case\t_\t_", "case\t_\tSpaceAfter=No", "malformed-misc", 7),
    ("nsubj\t_\t_", "nsubj\t_\tSpaceAfter=Yes", "malformed-misc", 4),
    ("2\tnsubj", "9\tnsubj", "unknown-head", 4),
    ("2\tnsubj", "1\tnsubj", "malformed-tree", 4),
    ("2\tobl", "4\tobl", "malformed-tree", 9),
    ("2\tobl", "0\troot", "malformed-tree", 9),
    ("2:obj", "9:obj", "malformed-deps", 16),
    ("2:obj", "5:obj|2:obj", "malformed-deps", 16),
    ("2:conj", "5:conj", "malformed-deps", 17),
    ("# sent_id = mercato-2\n", "", "malformed-comment", 12),
    ("mercato-2", "mercato-1", "malformed-comment", 12),
    ("mercato-2", "mercato 2", "malformed-comment", 12),
    ("Marta va", "Marta corre", "sentence-text-mismatch", 5),
    ("SpaceAfter=No", "_", "sentence-text-mismatch", 9),
]


@pytest.mark.parametrize(("old", "new", "code", "line"), CONLLU_DEFECTS)
def test_validate_reports_a_conllu_defect_once(old, new, code, line, tmp_path):
    path = copy_edited_sample(tmp_path, CONLLU, old, new) / "mercato.conllu"
    assert list_findings(path) == [(code, line)]
    assert not Validator(lang="ud", level=2, output=None).validate_files([str(path)]).passed()


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("# global.columns = ID", "# columns = ID", "malformed-header", 1),
        ("# global", "# note\n# global", "malformed-header", 2),
        (". . gita-1", "gita-1", "malformed-comment", 2),
        ("gita-2", "gita-1", "malformed-comment", 10),
        ("# text = Facciamo una bella gita.\n", "", "malformed-comment", 2),
        ("det\t_\t_\t*", "det\t_\t_\t_", "malformed-expression", 5),
        ("della" + "\t_" * 8 + "\t*", "della" + "\t_" * 8 + "\t2", "malformed-expression", 16),
        ("\t1;2\n", "\t1;2;2\n", "malformed-expression", 15),
        ("det\t_\t_\t*", "det\t_\t_\t9:VID", "malformed-expression", 5),
        ("LVC.full", "LVC.ful", "unknown-category", 4),
    ],
)
def test_validate_reports_a_cupt_defect_once(old, new, code, line, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, CUPT, old, new)) == [(code, line)]


@pytest.mark.parametrize("name", [CONLLU, CUPT, "conllu/lago.conllu"])
def test_validate_accepts_crlf(name, tmp_path):
    path = tmp_path / (SAMPLES / name).name
    path.write_bytes((SAMPLES / name).read_bytes().replace(b"\n", b"\r\n"))
    assert list_findings(path) == []


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("c.conllu", "", ["no-sentence"]),
        ("c.cupt", "# global.columns = ID FORM PARSEME:MWE\n", ["no-sentence"]),
        ("c.conllu", "# sent_id = 1\n", ["misplaced-line", "no-sentence"]),
        ("c.conllu", "1\tSo" + "\t_" * 8, ["no-comments", "unterminated-sentence"]),
    ],
)
def test_validate_reports_an_incomplete_file(name, content, expected, tmp_path):
    assert sorted(code for code, _ in list_findings(write_file(tmp_path, name, content))) == expected
