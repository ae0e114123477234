"""Delimiter detection."""

import pytest

from corpus_tools.reading.delimited import detect_delimiter, make_header_scorer


@pytest.mark.parametrize("delimiter", "\t;,")
def test_detect_delimiter_finds_the_header_below_a_title(delimiter):
    text = f'Norms, 2014; sorted\n"a, b; c"{delimiter} Word \n1,5{delimiter}cat\n'
    assert detect_delimiter(text, make_header_scorer("word")) == delimiter


def test_detect_delimiter_returns_none_without_the_header():
    assert detect_delimiter("a,b\n1,2\n", make_header_scorer("word")) is None
