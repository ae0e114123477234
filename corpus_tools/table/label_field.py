"""Chooses the field that holds the labels of a layer's annotations."""

from collections import Counter
from collections.abc import Iterable


def choose_label_field(field_names: Iterable[str]) -> str | None:
    """Return `label` if it is in `field_names`, else `value`, else the most frequent name, else None.

    `field_names` has one entry for each use of a categorical field in the layer. The first name wins a tie.
    """
    counts = Counter(field_names)
    return max(counts, key=lambda name: (name == "label", name == "value", counts[name]), default=None)
