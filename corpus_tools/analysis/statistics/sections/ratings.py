"""The mean, standard deviation and count of the ratings of each item and of each rater."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from ....model import Document, Item
from ....options import ReadOptions
from ....results.table import Table
from ....table.rows import has_ratings
from .base import MAX_DISPLAYED_ROWS, Metrics, Section, Tally

if TYPE_CHECKING:
    from ....table.judgement_table import JudgementTable

_MAX_CACHED_SAMPLES = 1 << 14


class Moments(NamedTuple):
    """The mean, sample standard deviation and size of a sample. A source may provide only the mean."""

    mean: float
    sd: float | None
    size: int | None

    @classmethod
    def from_values(cls, values: Sequence[float]) -> "Moments":
        size = len(values)
        is_constant = values[0] == values[-1] and values.count(values[0]) == size
        mean = values[0] if is_constant else math.fsum([value / size for value in values])
        return cls(mean, math.dist(values, [mean] * size) / math.sqrt(size - 1) if size > 1 else None, size)

    @classmethod
    def from_subsamples(cls, subsamples: Sequence["Moments"]) -> "Moments":
        """Return the moments of the union of `subsamples`."""
        if len(subsamples) == 1:
            return subsamples[0]
        moments = [(mean, sd or 0, size or 1) for mean, sd, size in subsamples]
        total_size = sum(size for _, _, size in moments)
        grand_mean = math.fsum(mean * (size / total_size) for mean, _, size in moments)
        within = (sd * math.sqrt(size - 1) for _, sd, size in moments)
        between = ((mean - grand_mean) * math.sqrt(size) for mean, _, size in moments)
        return cls(grand_mean, math.hypot(*within, *between) / math.sqrt(total_size - 1), total_size)


def _count_document(document: Document, options: ReadOptions) -> Tally:
    tally: Tally = Counter()
    for layer_name, items in iter_rated_layers(document):
        by_rater: defaultdict[tuple[str, str | None], list[float]] = defaultdict(list)
        for item in items:
            by_field: defaultdict[str, list[float]] = defaultdict(list)
            for judgement in item.judgements:
                if judgement.gold:
                    continue
                for field, value in judgement.get_field_values():
                    if not isinstance(value, str):
                        by_field[field].append(value)
                        by_rater[field, judgement.annotator].append(value)
            field_moments = {
                summary.field: Moments(summary.mean, summary.sd, summary.count)
                for summary in item.get_summaries()
            }
            field_moments.update((field, Moments.from_values(values)) for field, values in by_field.items())
            for field, moments in field_moments.items():
                tally[layer_name, field, document.id, item.id, moments] += 1
        for (field, annotator), values in by_rater.items():
            if annotator:
                tally[layer_name, field, None, annotator, Moments.from_values(values)] += 1
    return tally


def _count_table(table: "JudgementTable") -> Tally:
    tally: Tally = Counter()
    compute_moments = lru_cache(_MAX_CACHED_SAMPLES)(Moments.from_values)  # a short scale has few samples
    items = table.group_ratings(["layer", "field", "document", "item"])
    tally.update((*key, compute_moments(tuple(values))) for key, values in items)
    for (layer_name, field, _, annotator), values in table.group_ratings(
        ["layer", "field", "document", "annotator"]
    ):
        if annotator:
            tally[layer_name, field, None, annotator, Moments.from_values(values)] += 1
    return tally


def iter_rated_layers(document: Document) -> Iterator[tuple[str, Sequence[Item]]]:
    """Yield the name and items of each layer with ratings. Most have none, and skipping them saves time."""
    if has_ratings(document.genericity):
        yield "genericity", document.genericity
    for layer in document.layers:
        if any(
            item.summaries or any(judgement.ratings for judgement in item.judgements) for item in layer.items
        ):
            yield layer.name, layer.items


def _add_metrics(tally: Tally, layers: dict[str, Metrics], options: ReadOptions) -> None:
    by_rater: defaultdict[tuple[str, str, str], list[Moments]] = defaultdict(list)
    by_field: defaultdict[tuple[str, str], list[Metrics]] = defaultdict(list)
    for (layer_name, field, document_id, name, moments), count in tally.items():
        if document_id is None:
            by_rater[layer_name, field, name] += [moments] * count
        else:
            mean, sd, size = moments
            row = {"document": document_id, "item": name, "mean": mean, "sd": sd, "count": size}
            by_field[layer_name, field] += [row] * count
    for (layer_name, field), rows in by_field.items():
        layers[layer_name]["fields"][field]["by_item"] = rows
    for (layer_name, field, name), subsamples in sorted(by_rater.items()):
        mean, sd, size = Moments.from_subsamples(subsamples)
        rows = layers[layer_name]["fields"][field].setdefault("by_annotator", [])
        rows.append({"annotator": name, "mean": mean, "sd": sd, "count": size})


def _iter_tables(layer_name: str, layer: Metrics) -> Iterator[Table]:
    for field, metrics in layer["fields"].items():
        for key in ("item", "annotator"):
            if entries := metrics.get(f"by_{key}"):
                columns = [key, "mean", "sd", "count"]
                if len({entry.get("document") for entry in entries}) > 1:
                    entries = [entry | {key: f"{entry['document']}/{entry[key]}"} for entry in entries]
                rows = list(map(itemgetter(*columns), entries))
                yield Table(
                    f"{layer_name}: {field} for each {key}", columns, rows, max_rows=MAX_DISPLAYED_ROWS
                )


SECTION = Section("ratings", _count_document, _add_metrics, _iter_tables, count_table=_count_table)
