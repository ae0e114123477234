"""The summary table of `stats`, which has a row for each group and a total."""

from collections.abc import Mapping

from ...results.table import Cell, Table
from .sections.base import Metrics

_MAX_DISPLAYED_GROUPS = 60
_SIZE_COLUMNS = ("documents", "sentences", "tokens")


def has_separate_gold(layer: Metrics) -> bool:
    """Return whether `layer` has gold and annotators' judgements, and not both on every item."""
    counts = layer["gold_items"], layer["annotator_items"]
    return all(counts) and min(counts) < layer["items"]


def get_item_counts(name: str, layer: Metrics, *, is_split: bool) -> dict[str, int]:
    """Return the number of items in the layer `name`, by heading. With `is_split`, gold is counted apart."""
    if not is_split:
        return {f"{name} items": layer.get("items", 0)}
    counts = {
        f"{name} items, gold": layer.get("gold_items", 0),
        f"{name} items, annotators": layer.get("annotator_items", 0),
    }
    # The spans of gold and of each annotator are separate items, so their sum counts nothing.
    return counts if layer.get("kind", "row") != "row" else {f"{name} items": layer.get("items", 0)} | counts


def build_summary_table(key: str, groups: Mapping[str, Metrics], total: Metrics) -> Table:
    """Return the sizes of `groups` and of `total`, without the columns whose total is 0."""

    def get_cells(metrics: Metrics) -> dict[str, int]:
        cells = {name: metrics[name] for name in _SIZE_COLUMNS}
        for name, layer in total["layers"].items():
            group_layer = metrics["layers"].get(name, {"kind": layer.get("kind", "row")})
            cells |= get_item_counts(name, group_layer, is_split=has_separate_gold(layer))
        return cells | {"annotators": len(metrics["annotators"])}

    columns = [name for name, count in get_cells(total).items() if count]
    rows: list[list[Cell]] = [
        [name, *map(get_cells(metrics).get, columns)] for name, metrics in (*groups.items(), ("total", total))
    ]
    return Table("summary", [key, *columns], rows, max_rows=_MAX_DISPLAYED_GROUPS)
