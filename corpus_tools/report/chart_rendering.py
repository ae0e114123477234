"""Rendering of charts as SVG. Text is not converted to paths, so the browser handles its direction."""

import io
import re
import textwrap
import warnings
from collections.abc import Sequence
from functools import singledispatch
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..text import escape_unprintable
from .chart_data import BarChart, Chart, Histogram, ScatterPlot
from .labels import format_label_set

# From the palette of Okabe and Ito. Hatching and markers distinguish the series in greyscale too.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#777777")
_HATCHES = (None, "////", "\\\\\\\\", "....")
_MARKERS = "o^sx"
_RC_PARAMS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "corpus-tools",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "hatch.color": "black",
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
}
# In inches. Margins are estimated from the labels' length, since measuring them doubles the time.
_FIGURE_WIDTH, _CHARACTER_WIDTH, _MAX_LABEL_LENGTH = 4.6, 0.078, 22
_BOTTOM_MARGIN = 0.5


def render_svg(chart: Chart) -> str:
    buffer = io.StringIO()
    with matplotlib.rc_context(_RC_PARAMS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        _draw_chart(chart).savefig(buffer, format="svg", metadata=metadata)
    markup = buffer.getvalue()
    # Several SVG images share one page, so the ids of their groups would repeat.
    markup = re.sub(r'<g id="[^"]*"', "<g", markup[markup.index("<svg") :])
    font_pattern = r"font: ([\d.]+px) [^;\"]*|font-family: [^;\"]*"
    return re.sub(font_pattern, lambda match: f"font-size: {match[1]}" if match[1] else "", markup)


@singledispatch
def _draw_chart(chart: Chart) -> Figure:
    raise NotImplementedError


@_draw_chart.register
def _draw_bar_chart(chart: BarChart) -> Figure:
    series_count = len(chart.series)
    top = 0.35 if any(chart.series) else 0.1
    figure, axes = _create_row_figure(chart.labels, 0.24 + 0.08 * series_count, top=top)
    for index, (name, values) in enumerate(chart.series.items()):
        positions = np.arange(len(values)) + (index - (series_count - 1) / 2) * 0.8 / series_count
        axes.barh(positions, values, 0.8 / series_count, label=name, **_get_fill_style(index, 0.85))
    axes.set_xlabel(chart.unit)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    return _add_legend(figure, axes)


@_draw_chart.register
def _draw_histogram(chart: Histogram) -> Figure:
    figure, axes = _create_figure(2.2, 0.65, 0.5 if len(chart.series) > 2 else 0.35)
    edges = np.histogram_bin_edges(np.concatenate(list(chart.series.values())), 20, chart.limits)
    for index, (name, values) in enumerate(chart.series.items()):
        counts, style = np.histogram(values, edges)[0], _get_fill_style(index, 0.35)
        axes.stairs(counts, edges, fill=True, linewidth=1, label=_truncate_label(name), **style)
    axes.set(xlabel=_truncate_label(chart.axis_label, 50), ylabel="items")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return _add_legend(figure, axes)


@_draw_chart.register
def _draw_scatter_plot(chart: ScatterPlot) -> Figure:
    figure, axes = _create_figure(3, 0.65, 0.5 if len(chart.series) > 2 else 0.35)
    for index, (name, points) in enumerate(chart.series.items()):
        x, y = zip(*points, strict=True)
        label = _truncate_label(name)
        axes.plot(x, y, _MARKERS[index], color=_COLOURS[index], alpha=0.6, markersize=4, label=label)
    axes.set(xlabel=chart.axis_labels[0], ylabel=chart.axis_labels[1])
    if all(0 <= value <= 1 for points in chart.series.values() for point in points for value in point):
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    return _add_legend(figure, axes)


def _create_figure(height: float, left: float, top: float) -> tuple[Figure, Axes]:
    """Return a figure and its axes. `height` is that of the axes; it and the margins are in inches."""
    total_height = height + top + _BOTTOM_MARGIN
    figure = Figure(figsize=(_FIGURE_WIDTH, total_height))
    relative_width = (_FIGURE_WIDTH - left - 0.15) / _FIGURE_WIDTH
    bounds = left / _FIGURE_WIDTH, _BOTTOM_MARGIN / total_height, relative_width, height / total_height
    return figure, figure.add_axes(bounds)


def _create_row_figure(labels: Sequence[str], row_height: float, top: float) -> tuple[Figure, Axes]:
    """Return a figure and axes with one row for each of `labels`, from the top down."""
    wrapped = [_wrap_label(label) for label in labels]
    max_line_length = max(len(line) for label in wrapped for line in label.split("\n"))
    left = 0.25 + _CHARACTER_WIDTH * max_line_length
    figure, axes = _create_figure(row_height * max(len(labels), 2), left, top)
    axes.set_yticks(range(len(labels)), wrapped, size=8)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    return figure, axes


def _wrap_label(label: str) -> str:
    text = escape_unprintable(format_label_set(label)[:200])
    lines = textwrap.wrap(text, _MAX_LABEL_LENGTH + 3, max_lines=2, placeholder="…")
    return "\n".join(lines).replace("\uffff", "")


def _truncate_label(label: str, max_length: int = _MAX_LABEL_LENGTH) -> str:
    return escape_unprintable(label if len(label) <= max_length else label[: max_length - 1] + "…")


def _get_fill_style(index: int, opacity: float) -> dict[str, Any]:
    colour = _COLOURS[index]
    return {"facecolor": (colour, 0.35 if index else opacity), "edgecolor": colour, "hatch": _HATCHES[index]}


def _add_legend(figure: Figure, axes: Axes) -> Figure:
    handles, labels = axes.get_legend_handles_labels()
    if labels:
        figure.legend(handles, labels, loc="upper center", ncols=2, borderaxespad=0.1)
    return figure
