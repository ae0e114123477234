"""Histograms of items' mean ratings by gold label."""

import io
from collections.abc import Sequence
from typing import Any

from ...optional_dependencies import require_extra
from ..sentence_context import GENERIC, LABELS, NON_GENERIC
from .result import ItemMeans

with require_extra("study"):
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

# Orange and blue are distinguishable with colour blindness, and the hatching is in greyscale.
_STYLES = {GENERIC: ("#0072b2", None), NON_GENERIC: ("#d55e00", "///")}
_SCALE_END_LABELS = {"inclusiveness": ("one", "all"), "abstractness": ("concrete", "abstract")}
_BIN_COUNT = 20
_RC_PARAMS: dict[Any, Any] = {
    "svg.hashsalt": "corpus-tools",
    "pdf.fonttype": 42,  # publishers reject the default, Type 3
    "hatch.linewidth": 0.5,
    "figure.constrained_layout.hspace": 0.08,
    "figure.constrained_layout.wspace": 0.05,
}
# Without dates and random ids, the same data give the same file.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def render_histograms(
    rows: Sequence[tuple[str, Sequence[ItemMeans]]], dimensions: Sequence[str], plot_format: str
) -> bytes:
    """Return an image with a row for each `(title, items)` of `rows` and a column for each dimension."""
    with matplotlib.rc_context(_RC_PARAMS):
        figure = Figure(figsize=(0.4 + 4.2 * len(dimensions), 0.5 + 2.7 * len(rows)), layout="constrained")
        panels = figure.subplots(len(rows), len(dimensions), sharey="row", squeeze=False)
        for row, (title, items) in zip(panels, rows, strict=True):
            for panel, dimension in zip(row, dimensions, strict=True):
                _draw_panel(panel, title, items, dimension)
            row[0].set_ylabel("items")
        handles = panels[0][0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside upper center", ncols=len(LABELS), frameon=False)
        buffer = io.BytesIO()
        figure.savefig(buffer, format=plot_format, dpi=200, metadata=_METADATA[plot_format])
    return buffer.getvalue()


def _draw_panel(panel: Axes, title: str, items: Sequence[ItemMeans], dimension: str) -> None:
    item_count = 0
    for label, (colour, hatch) in _STYLES.items():
        means = [item.means[dimension] for item in items if item.label == label and dimension in item.means]
        style: dict[str, Any] = {"facecolor": (colour, 0.35), "edgecolor": colour, "hatch": hatch}
        panel.hist(means, _BIN_COUNT, range=(0, 1), histtype="stepfilled", label=label, **style)
        item_count += len(means)
    low, high = _SCALE_END_LABELS[dimension]
    panel.set(xlim=(0, 1), xlabel=f"mean {dimension} (0 = {low}, 1 = {high})")
    panel.set_title(f"{title} ({item_count:,} items)", fontsize="medium")
    panel.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    panel.spines[["top", "right"]].set_visible(False)
