"""The choice of a layer's label field."""

import pytest

from corpus_tools.table.label_field import choose_label_field


@pytest.mark.parametrize(
    ("field_names", "expected"),
    [
        (["type", "type", "value", "value", "label"], "label"),
        (["type", "type", "value"], "value"),
        (["negated", "type", "type"], "type"),
        (["type", "negated"], "type"),
        ([], None),
    ],
)
def test_choose_label_field_prefers_conventional_names_to_frequency(field_names, expected):
    assert choose_label_field(field_names) == expected
