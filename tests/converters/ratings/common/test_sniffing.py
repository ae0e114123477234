"""Detection of a table's header row."""

import pytest
from corpus_tools.converters.ratings.common.sniffing import has_header, preview_text

import corpus_tools
from corpus_tools.options import ReadOptions
from support.ratings import EXPECTED_RATINGS, LONG_TABLE, read_ratings, write_table

HEADERLESS_TABLES = [
    "a,yes,yes,yes,yes\nb,no,yes,yes,no\nc,yes,no,no,yes\n",
    "a,3,5,2\nb,1,2,2\nc,4,4,5\n",
    "a,2,2,3\nb,1,4,2\nc,4,4,5\n",
    "a,0.5,0.25,0.75\nb,0.1,0.2,0.3\nc,0.9,0.8,0.7\n",
    "12_a,1,2,3\n12_b,1,2,2\n13_a,4,4,5\n",
]
TABLES_WITH_HEADER = [
    "Wort,1,2,3\na,1,2,3\nb,4,4,5\n",
    "item,3,1,2\na,1,2,3\nb,4,4,5\n",
    "Wort,205,101,317\na,1,2,3\nb,4,4,5\n",
    "Wort,3,1,2\na,yes,no,no\nb,no,no,no\n",
    "Satz,A,B\na,A,B\nb,B,B\n",
    "Wort,Urteil,Urteil\na,x,y\nWort,Urteil,Urteil\nb,x,x\n",
]


@pytest.mark.parametrize("text", HEADERLESS_TABLES + TABLES_WITH_HEADER)
def test_has_header_tells_names_from_values(text):
    options = ReadOptions()
    assert has_header(preview_text(text, options), options) == (text in TABLES_WITH_HEADER)


@pytest.mark.parametrize("text", HEADERLESS_TABLES)
def test_read_rejects_explicit_table_without_header(tmp_path, text):
    with pytest.raises(corpus_tools.DataError, match=r"(?s)ratings\.csv:1.*values, not column names"):
        read_ratings(write_table(tmp_path, text))


@pytest.mark.parametrize("text", HEADERLESS_TABLES)
def test_read_skips_table_without_header_in_directory(tmp_path, text):
    write_table(tmp_path, LONG_TABLE)
    write_table(tmp_path, text, "matrix.csv")
    assert read_ratings(tmp_path) == EXPECTED_RATINGS


def test_read_accepts_header_that_options_name(tmp_path):
    path = write_table(tmp_path, "Wort,2,1\na,1,2\n")
    assert read_ratings(path, item="Wort") == {("a", "2", 1), ("a", "1", 2)}
