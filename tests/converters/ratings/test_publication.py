"""`write` publishes the same about raters as `convert`."""

import pytest

import corpus_tools
from support.ratings import write_table

SURVEY = """StartDate,ResponseId,Q9,Q1,Q2,Q3
Start Date,Response ID,Nome e cognome,Sweet?,Sour?,Ce qui vous décrit
{"ImportId":"startDate"},{"ImportId":"_recordId"},{"ImportId":"QID9_TEXT"},QID1,QID2,QID3
2026-01-01,R_first1,Ada Rossi,70,20,vegan
2026-01-02,R_second2,Bo Lind,60,35,halal
"""
BATCH = """HITId,WorkerId,AssignmentId,Input.text,Answer.rating,Answer.comment
H1,W_first1,A1,Owls hunt.,1,I am Ada Rossi
H1,W_second2,A2,Owls hunt.,2,
"""


@pytest.mark.parametrize("suffix", [".xml", ".jsonl", ".csv"])
@pytest.mark.parametrize("text", [SURVEY, BATCH], ids=["qualtrics", "mturk"])
def test_write_omits_personal_columns_and_worker_ids(tmp_path, text, suffix):
    documents = list(corpus_tools.read(write_table(tmp_path, text)))
    corpus_tools.write(documents, output := tmp_path / f"published{suffix}")
    content = output.read_text()
    assert [value for value in ("Rossi", "first1", "vegan", "2026-01") if value in content] == []
    assert corpus_tools.judgements(output).annotator.nunique() == 2
    assert "Rossi" in repr(documents)


def test_write_publishes_column_that_read_keeps(tmp_path):
    documents = corpus_tools.read(write_table(tmp_path, SURVEY), keep_columns=["Q9", "Q3"])
    corpus_tools.write(documents, output := tmp_path / "published.xml")
    assert "Rossi" in output.read_text() and "vegan" in output.read_text()
