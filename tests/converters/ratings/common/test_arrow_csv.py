"""The Arrow parser gives the cells and line numbers of the `csv` module, or declines the text."""

import csv
import io

import pytest
from corpus_tools.converters.ratings.common import arrow_csv
from corpus_tools.converters.ratings.common.arrow_csv import parse_columns
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_tools.reading.delimited import parse_rows_leniently

CELLS = st.text('ab ,"\né\ufeff', max_size=12)


def parse_numbered_rows(text, delimiter=",", header_line=1, column_count=2, *, use_threads=True):
    parsed = parse_columns(text.encode(), delimiter, header_line, column_count, use_threads=use_threads)
    rows = zip(*(parsed.load_column(index).to_numpy() for index in range(column_count)), strict=True)
    return list(zip(parsed.line_numbers.tolist(), map(list, rows), strict=True))


@settings(deadline=None)
@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=5), st.sampled_from([1, 200]))
def test_parse_columns_matches_csv_module(rows, repeat_count):
    rows = [["a", "b" * 99, "c"], *[["x" + first, *remaining] for first, *remaining in rows] * repeat_count]
    csv.writer(stream := io.StringIO()).writerows([["a", "b", "c"], *rows])
    line_numbers = [line for line, _ in parse_rows_leniently(stream.getvalue(), ",")][1:]
    assert parse_numbered_rows(stream.getvalue(), column_count=3) == list(
        zip(line_numbers, rows, strict=True)
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_parse_columns_numbers_physical_lines(line_end):
    text = 'title\n"a\nb",c\n\n1,"x\ny"\n \n,\n2,z'.replace("\n", line_end)
    assert parse_numbered_rows(text, header_line=2) == [(5, ["1", f"x{line_end}y"]), (9, ["2", "z"])]


@pytest.mark.parametrize("text", ["a,b", "a,b\n", "a,b\n\n", "a,b\n \n"])
def test_parse_columns_accepts_header_without_rows(text):
    assert parse_numbered_rows(text) == []


def test_parse_columns_keeps_cells_verbatim():
    assert parse_numbered_rows("a,b\n\ufeff007,NA\n") == [(2, ["\ufeff007", "NA"])]


def test_parse_columns_reads_unpaired_quote_in_tsv_as_text():
    assert parse_numbered_rows('a\tb\n"\t1\n \n"x"\t2\n', "\t") == [(2, ['"', "1"]), (4, ["x", "2"])]


@pytest.mark.parametrize("row", ['1,"2', '1,"2"x', "1,2,3", "1", "1,2\r3,4", "1,\0"])
def test_parse_columns_declines_irregular_row(row):
    assert parse_columns(f"a,b\n{row}\n".encode(), ",", 1, 2) is None


@pytest.mark.parametrize("use_threads", [False, True])
@pytest.mark.parametrize("blank_line", ["", ",", " "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_parse_columns_keeps_order_and_line_numbers_across_blocks(
    monkeypatch, line_end, blank_line, use_threads
):
    monkeypatch.setattr(arrow_csv, "_BLOCK_BYTES", 37)
    lines = ["a,b", *(f"{index % 101},{index}" if index % 50 else blank_line for index in range(2000))]
    expected = [(number, line.split(",")) for number, line in enumerate(lines, 1) if line != blank_line]
    assert parse_numbered_rows(line_end.join(lines), use_threads=use_threads) == expected[1:]
