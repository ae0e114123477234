"""The data of each chart, selected and ordered from the results of `stats` and `agree`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..analysis.agreement.field_agreement import FieldAgreement
from ..analysis.agreement.pairwise import PairAgreement
from ..analysis.statistics.sections.base import Metrics
from .excerpts import GoldLabels
from .labels import format_label_set

_MAX_BARS = 12
_MIN_BAR_PERCENT = 0.2
_MAX_HEATMAP_LABELS = 10
_MAX_MATRIX_ANNOTATORS = 20
_MAX_SOURCE_TYPES = 14
_MAX_SERIES = 3
_MAX_POINTS = 1500
_OTHER_SERIES = "other or no label"
_COEFFICIENT_LABELS = {
    "cohen_kappa": "Cohen's kappa",
    "weighted_kappa": "weighted kappa",
    "exact": "F1 of exact matches",
}


@dataclass
class Chart:
    """The base of all charts. `note` is empty unless the chart displays only part of the data."""

    title: str
    note: str


@dataclass
class BarChart(Chart):
    labels: list[str]
    series: dict[str, list[float]]
    unit: str


@dataclass
class Histogram(Chart):
    series: dict[str, list[float]]
    axis_label: str
    limits: tuple[float, float] | None


@dataclass
class ScatterPlot(Chart):
    series: dict[str, list[tuple[float, float]]]
    axis_labels: tuple[str, str]


@dataclass
class Heatmap(Chart):
    """A matrix, rendered as a shaded HTML table. Without `columns`, they are the rows, by number."""

    rows: list[str]
    columns: list[str]
    cells: Sequence[Sequence[float | None]]
    corner_label: str = ""

    @cached_property
    def shades(self) -> list[list[float]]:
        """The intensity of each cell, from 0 to 1."""
        maximum = max(1, *(cell or 0 for row in self.cells for cell in row))
        exponent = 0.5 if maximum > 1 else 1  # counts are skewed, and coefficients are not
        return [[(max(cell or 0, 0) / maximum) ** exponent for cell in row] for row in self.cells]


_MeansByItem = dict[tuple[str, str], tuple[str, float]]


def iter_layer_charts(layer_name: str, layer: Metrics, gold_labels: GoldLabels) -> Iterator[Chart]:
    if matrix := layer.get("type_matrix"):
        yield _build_type_heatmap(matrix)
    if lemmas := [lemma for lemma in layer.get("lemmas", ()) if lemma["senses"]]:
        ranked = sorted(lemmas, key=lambda lemma: -len(lemma["senses"]))[:_MAX_BARS]
        labels = [", ".join(filter(None, (lemma["lemma"], lemma["pos"]))) for lemma in ranked]
        note = _format_truncation_note(len(ranked), len(lemmas), "lemmas with the most senses")
        sense_counts: list[float] = [len(lemma["senses"]) for lemma in ranked]
        yield BarChart("Senses for each lemma", note, labels, {"": sense_counts}, "senses")
    for key, title in (("multiwords_by_category", "category"), ("multiwords_by_length", "number of words")):
        if counts := Counter({str(name): count for name, count in layer.get(key, {}).items()}):
            labels = [name for name, _ in counts.most_common(_MAX_BARS)]
            if all(map(str.isdecimal, labels)):
                labels.sort(key=int)
            note = _format_truncation_note(len(labels), len(counts), "most frequent")
            yield BarChart(
                f"Multiwords by {title}", note, labels, {"": [counts[name] for name in labels]}, "multiwords"
            )
    fields = layer["fields"]
    means = {field: _get_item_means(layer_name, fields[field], gold_labels) for field in fields}
    if means.get("inclusiveness") and means.get("abstractness"):
        yield from _iter_scatter_plots(means["inclusiveness"], means["abstractness"])
    for field, statistics in fields.items():
        if means[field]:
            series = defaultdict(list)
            for label, mean in means[field].values():
                series[label].append(mean)
            title = f"{field}: items' mean ratings" + (", by gold label" if any(series) else "")
            limits = (0, 1) if layer_name == "genericity" else None
            yield Histogram(title, "", dict(sorted(series.items())), f"mean {field}", limits)
        elif statistics["values"] or statistics["gold"]:
            yield _build_distribution_chart(field, statistics)


def iter_agreement_charts(result: FieldAgreement) -> Iterator[Chart]:
    if (confusion := result.confusion) and len(confusion.labels) > 1:
        labels = confusion.labels[:_MAX_HEATMAP_LABELS]
        cells = [row[: len(labels)] for row in confusion.pairs[: len(labels)]]
        label_count = max(len(result.labels), len(confusion.labels))
        note = _format_truncation_note(len(labels), label_count, "most frequent or lowest values")
        title = f"{result.field}: confusion between labels, in pairs of judgements"
        yield Heatmap(title, note, list(map(format_label_set, labels)), [], cells)
    yield from iter_pair_charts(result.field, result.pairs)


def iter_pair_charts(subject: str, pairs: Sequence[PairAgreement]) -> Iterator[Chart]:
    """Yield the matrix of the first coefficient of `pairs`, if there are more than two annotators."""
    if len(pairs) < 2:
        return
    coefficient = next(iter(pairs[0].coefficients))
    values = {frozenset(pair.annotators): pair.coefficients[coefficient].value for pair in pairs}
    item_counts: Counter[str] = Counter()
    for pair in pairs:
        item_counts.update(dict.fromkeys(pair.annotators, pair.items))
    names = sorted(name for name, _ in item_counts.most_common(_MAX_MATRIX_ANNOTATORS))
    cells = [[values.get(frozenset((row, column))) for column in names] for row in names]
    note = "A cell has only the items of its pair, so it can rank annotators otherwise than the table above. "
    note += _format_truncation_note(len(names), len(item_counts), "most active annotators")
    title = f"{subject}: {_COEFFICIENT_LABELS.get(coefficient, coefficient)} of each pair of annotators"
    yield Heatmap(title, note, names, [], cells)


def _build_distribution_chart(field: str, statistics: Metrics) -> BarChart:
    shares = {
        name: {label: 100 * count / total for label, count in statistics[key].items()}
        for name, key in (("gold", "gold"), ("annotators", "values"))
        if (total := sum(statistics[key].values()))
    }
    labels = list(statistics["gold"] | statistics["values"])
    max_shares = {label: max(percents.get(label, 0) for percents in shares.values()) for label in labels}
    labels.sort(key=lambda label: -max_shares[label])
    displayed = ([label for label in labels if max_shares[label] >= _MIN_BAR_PERCENT] or labels)[:_MAX_BARS]
    series = {name: [percents.get(label, 0) for label in displayed] for name, percents in shares.items()}
    note = _format_truncation_note(len(displayed), len(labels), "most frequent")
    return BarChart(f"Distribution of {field}", note, displayed, series, "% of judgements")


def _get_item_means(layer_name: str, statistics: Metrics, gold_labels: GoldLabels) -> _MeansByItem:
    """Return the series name and mean rating of each rated item, by document id and item id."""
    means = {(row["document"], row["item"]): row["mean"] for row in statistics.get("by_item", ())}
    labels = {key: gold_labels.get((layer_name, *key), "") for key in means}
    frequent_labels = {label for label, _ in Counter(filter(None, labels.values())).most_common(_MAX_SERIES)}
    return {
        key: (labels[key] if labels[key] in frequent_labels or not frequent_labels else _OTHER_SERIES, mean)
        for key, mean in means.items()
    }


def _iter_scatter_plots(x_means: _MeansByItem, y_means: _MeansByItem) -> Iterator[Chart]:
    shared_keys = [key for key in x_means if key in y_means]
    displayed = shared_keys[:: len(shared_keys) // _MAX_POINTS + 1]
    series = defaultdict(list)
    for key in displayed:
        series[x_means[key][0]].append((x_means[key][1], y_means[key][1]))
    if displayed:
        note = _format_truncation_note(len(displayed), len(shared_keys), "evenly spaced items")
        axis_labels = "mean inclusiveness", "mean abstractness"
        yield ScatterPlot(
            "Inclusiveness against abstractness", note, dict(sorted(series.items())), axis_labels
        )


def _build_type_heatmap(matrix: Mapping[str, Mapping[str, int]]) -> Heatmap:
    targets = sum(map(Counter, matrix.values()), Counter[str]())
    rows = sorted(sorted(matrix, key=lambda source: -sum(matrix[source].values()))[:_MAX_SOURCE_TYPES])
    columns = sorted(name for name, _ in targets.most_common(_MAX_HEATMAP_LABELS))
    displayed_count, total = len(rows) + len(columns), len(matrix) + len(targets)
    note = _format_truncation_note(displayed_count, total, "most frequent source and target types")
    cells = [[matrix[row].get(column, 0) for column in columns] for row in rows]
    return Heatmap(
        "CompLinks by source and target type", note, rows, columns, cells, "source\u00a0↓ target\u00a0→"
    )


def _format_truncation_note(displayed_count: int, total: int, description: str) -> str:
    return f"Shows the {displayed_count:,} {description}, of {total:,}." if displayed_count < total else ""
