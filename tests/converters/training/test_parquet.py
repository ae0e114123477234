"""`parquet` stores the judgement table, and reads any table that `csv` reads."""

import pandas as pd
import pytest

import corpus_tools
from support.cli import list_findings
from support.files import SAMPLES


@pytest.mark.parametrize("sample", ["sitent", "csv/simulated-long.csv", "xml", "semeval-asc"])
def test_judgements_are_read_back(sample, tmp_path):
    corpus_tools.convert(SAMPLES / sample, tmp_path / "out.parquet")
    expected = corpus_tools.judgements(SAMPLES / sample)
    pd.testing.assert_frame_equal(corpus_tools.judgements(tmp_path), expected)


def test_rows_have_offsets_text_and_sentence(tmp_path):
    corpus_tools.convert(SAMPLES / "bio", tmp_path / "out.parquet")
    row = pd.read_parquet(tmp_path / "out.parquet").iloc[2]
    assert list(row[["value", "gold", "text", "begin", "end"]]) == ["ORG", True, "Aire Mills", 57, 67]
    assert row["sentence"] == "She buys flour from Aire Mills ."


def test_ratings_are_stored_as_numbers(tmp_path):
    corpus_tools.convert(SAMPLES / "csv/simulated-long.csv", tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet")["value"].dtype == "float64"


def test_wide_table_from_pandas_is_read(tmp_path):
    frame = pd.DataFrame(
        {"item": ["007", "'=x"], "rater 1": [["B", "A"], ["A"]], "rater 2": ["A", None]}, index=[5, 3]
    )
    frame.to_parquet(tmp_path / "wide.parquet")
    table = corpus_tools.judgements(tmp_path / "wide.parquet")
    assert table[["item", "value"]].to_numpy().tolist() == [["007", "A|B"], ["007", "A"], ["'=x", "A"]]


def test_truncated_file_is_a_finding(tmp_path):
    (tmp_path / "cut.parquet").write_bytes((SAMPLES / "parquet/judgements.parquet").read_bytes()[:900])
    assert list_findings(tmp_path / "cut.parquet") == list_findings(tmp_path) == [("unreadable-file", 1)]
