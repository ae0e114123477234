"""How the report displays a label set."""

from ..model import split_labels


def format_label_set(value: str) -> str:
    """Return the labels in `value` joined by a plus sign, at which a line can break."""
    return " + ".join(split_labels(value))
