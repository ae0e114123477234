"""Conversion between UTF-16 and code point offsets."""

from corpus_tools.converters.tools.common.utf16 import Utf16Offsets
from hypothesis import given
from hypothesis import strategies as st


@given(st.text("aé\r\uffff😀𐀀"))
def test_offsets_match_utf16_codec(text):
    offsets = Utf16Offsets(text)
    boundaries = [len(text[:point].encode("utf-16-le")) // 2 for point in range(len(text) + 1)]
    assert [offsets.to_code_units(point) for point in range(len(text) + 1)] == boundaries
    assert [offsets.to_code_points(unit) for unit in boundaries] == list(range(len(text) + 1))
    assert [
        unit for unit in range(offsets.length + 1) if not offsets.is_inside_surrogate_pair(unit)
    ] == boundaries
    assert offsets.has_surrogate_pairs == (boundaries[-1] != len(text))


def test_offset_past_end_keeps_its_distance():
    offsets = Utf16Offsets("a😀")
    assert (offsets.to_code_points(13), offsets.to_code_units(12)) == (12, 13)


def test_offset_inside_surrogate_pair_moves_to_its_start():
    assert Utf16Offsets("a😀b").to_code_points(2) == 1
