"""The statistics of every layer: items, annotators, and the distribution of each field."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING

from ....model import Document, Item, Value, format_number, split_labels
from ....model.records import FieldValues
from ....options import ReadOptions
from ....results.table import Cell, Table, compute_proportion, format_label_set
from ....table.conventions import MAX_SCALE_POINTS
from ....table.corpus_context import CorpusContext, UnsetAttributes
from ....table.resolution import get_answers
from ....table.rows import get_judgement_values
from .base import MAX_DISPLAYED_ROWS, Metrics, Section, Tally

if TYPE_CHECKING:
    from ....table.judgement_table import JudgementTable


def _count_document(document: Document, options: ReadOptions) -> Tally:
    tally: Tally = Counter()
    for layer in document.layers:
        tally["kind", layer.name, layer.kind] += 1
    for layer_name, items in document.get_items_by_layer():
        tally["items", layer_name] += len(items)
        values_by_item = list(map(_get_values if layer_name == "senses" else get_judgement_values, items))
        for is_gold in (True, False):
            indices = {
                index
                for index, values in enumerate(values_by_item)
                for _, flag, _ in values
                if flag == is_gold
            }
            tally["judged items", layer_name, is_gold] += len(indices)
        # Identical judgements are frequent, so counting them first saves most of the work on their fields.
        for (annotator, is_gold, answers), count in Counter(chain.from_iterable(values_by_item)).items():
            tally["annotator", layer_name, is_gold, annotator] += count
            for field, value in answers:
                tally["value", layer_name, field, is_gold, value] += count
    return tally


def _count_table(table: "JudgementTable") -> Tally:
    from ....table.columns import mark_run_starts

    assert table.judgement is not None
    tally: Tally = Counter()
    for (layer_name,), count in table.count_rows(["layer"], distinct=["document", "item"]):
        tally["kind", layer_name, "row"] = 1
        tally["items", layer_name] = count
    for (layer_name, is_gold), count in table.count_rows(["layer", "gold"], distinct=["document", "item"]):
        tally["judged items", layer_name, is_gold] = count
    judgement_starts = mark_run_starts([table.document.codes, table.judgement])
    judgements = table if judgement_starts.all() else table.take(judgement_starts)
    for (layer_name, is_gold, annotator), count in judgements.count_rows(["layer", "gold", "annotator"]):
        tally["annotator", layer_name, is_gold, annotator or None] = count
    for (*key, label, number), count in table.count_rows(["layer", "field", "gold", "label", "number"]):
        tally["value", *key, label or number] += count
    return tally


def _get_values(item: Item) -> list[tuple[str | None, bool, FieldValues]]:
    return [
        (judgement.annotator, judgement.gold, get_answers(item, judgement)) for judgement in item.judgements
    ]


def count_unset_attributes(context: CorpusContext, attributes: Mapping[str, UnsetAttributes]) -> Tally:
    """Return the tally of the `attributes` that the annotators' answers in `context` leave unset."""
    tally: Tally = Counter()
    for layer_name, answer_counts in context.answer_counts.items():
        for answers, count in answer_counts.items():
            for field, value in attributes[layer_name].fill_answers(answers)[len(answers) :]:
                tally["value", layer_name, field, False, value] += count
    return tally


def _add_metrics(tally: Tally, layers: dict[str, Metrics], options: ReadOptions) -> None:
    value_counts: defaultdict[tuple[str, str], defaultdict[bool, Counter[Value]]]
    value_counts = defaultdict(lambda: defaultdict(Counter))
    for (category, name, *key), count in tally.items():
        layer = layers.setdefault(
            name,
            {
                "items": 0,
                "gold_items": 0,
                "annotator_items": 0,
                "annotators": {},
                "gold_judgements": 0,
                "fields": {},
            },
        )
        match category, key:
            case "kind", [layer_kind]:
                layer["kind"] = layer_kind
            case "items", _:
                layer["items"] = count
            case "judged items", [is_gold]:
                layer["gold_items" if is_gold else "annotator_items"] = count
            case "annotator", [True, _]:
                layer["gold_judgements"] += count
            case "annotator", [False, str(annotator)]:
                layer["annotators"][annotator] = count
            case "value", [field, is_gold, value]:
                value_counts[name, field][is_gold][value] += count
    for layer in layers.values():
        layer["annotators"] = dict(sorted(layer["annotators"].items()))
    for (name, field), counts_by_is_gold in value_counts.items():
        layers[name]["fields"][field] = _describe_field(counts_by_is_gold[False], counts_by_is_gold[True])


def _describe_field(annotator_counts: Counter[Value], gold_counts: Counter[Value]) -> Metrics:
    metrics: Metrics = {"judgements": annotator_counts.total()}
    metrics |= {"values": _serialize_counts(annotator_counts), "gold": _serialize_counts(gold_counts)}
    labels = [value for value in chain(annotator_counts, gold_counts) if isinstance(value, str)]
    for prefix, counts in (("", annotator_counts), ("gold_", gold_counts)):
        if not labels:
            metrics |= {prefix + name: value for name, value in describe_numbers(counts).items()}  # type: ignore[arg-type]
        elif any("|" in label for label in labels):
            member_counts: Counter[Value] = Counter()
            for label_set, count in _serialize_counts(counts).items():
                member_counts.update(dict.fromkeys(split_labels(label_set), count))
            metrics[prefix + "labels"] = _serialize_counts(member_counts)
    return metrics


def describe_numbers(frequencies: Mapping[float, int]) -> Metrics:
    """Return the mean, sample standard deviation and range of the numbers counted in `frequencies`."""
    size = sum(frequencies.values())
    if not size:
        return {}
    mean = math.fsum(number * (count / size) for number, count in frequencies.items())
    deviation_norm = math.hypot(
        *((number - mean) * math.sqrt(count) for number, count in frequencies.items())
    )
    sd = deviation_norm / math.sqrt(size - 1) if size > 1 else None
    return {"mean": mean, "sd": sd, "min": min(frequencies), "max": max(frequencies)}


def _serialize_counts(counts: Counter[Value]) -> dict[str, int]:
    """Return `counts` with string keys: numbers in ascending order, then labels by descending frequency."""
    serialized: Counter[str] = Counter()
    for number in sorted(value for value in counts if not isinstance(value, str)):
        serialized[format_number(number)] = counts[number]
    labels = [value for value in counts if isinstance(value, str)]
    for label in sorted(labels, key=lambda label: (-counts[label], label)):
        serialized[label] += counts[label]
    return dict(serialized)


def _iter_tables(layer_name: str, layer: Metrics) -> Iterator[Table]:
    if rows := list(layer["annotators"].items()):
        if layer["gold_judgements"]:
            rows.insert(0, ("gold", layer["gold_judgements"]))
        note = f"{sum(count for _, count in rows):,} judgements in all."
        yield Table(f"{layer_name}: annotators", ["annotator", "judgements"], rows, note, MAX_DISPLAYED_ROWS)
    for field, metrics in layer["fields"].items():
        if "mean" in metrics or "gold_mean" in metrics:
            yield _build_summary_table(f"{layer_name}: {field}", metrics)
            if len(metrics["values"] | metrics["gold"]) <= MAX_SCALE_POINTS:
                yield _build_frequency_table(f"{layer_name}: {field} by value", metrics)
        else:
            yield _build_frequency_table(f"{layer_name}: {field}", metrics)


def _build_summary_table(title: str, metrics: Metrics) -> Table:
    columns = ("mean", "sd", "min", "max")
    rows = [
        (source, sum(metrics[key].values()), *(metrics[prefix + column] for column in columns))
        for source, key, prefix in (("gold", "gold", "gold_"), ("annotators", "values", ""))
        if metrics[key]
    ]
    return Table(title, ["from", "ratings", *columns], rows)


def _build_frequency_table(title: str, metrics: Metrics) -> Table:
    values = metrics["gold"] | metrics["values"]
    rows: list[list[Cell]] = [[format_label_set(value)] for value in values]
    columns, totals = ["value"], []
    for source, counts in (("gold", metrics["gold"]), ("annotators", metrics["values"])):
        if counts:
            total = sum(counts.values())
            columns += source, "%"
            totals.append(f"{source} {total:,}")
            for value, row in zip(values, rows, strict=True):
                row += (count := counts.get(value, 0)), compute_proportion(count, total)
    return Table(title, columns, rows, f"In all: {', '.join(totals)}.", MAX_DISPLAYED_ROWS)


SECTION = Section("fields", _count_document, _add_metrics, _iter_tables, count_table=_count_table)
