"""Builds the tables that `agree` prints."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten

from ...messages import format_count, join_names
from ...results.rendering import format_cell
from ...results.table import Cell, Proportion, Table, format_label_set
from ..matching.overlap import MEASURE_TITLES
from .coefficients import COEFFICIENT_TITLES
from .diagnostics import DisputedItem
from .estimate import Estimate
from .field_agreement import FieldAgreement
from .icc import TWO_WAY_KEYS
from .pairwise import PairAgreement
from .result_notes import format_candidate_note, format_field_note, format_span_note
from .spans import SpanAgreement

_MAX_DISPLAYED_ROWS = 3
_MAX_DISPLAYED_LABELS = 6
_MAX_DISPLAYED_NAMES = 3
_TEXT_WIDTH = 120
_SPAN_TITLES = {key: f"F1, {title}" for key, title in MEASURE_TITLES.items()} | {
    "alpha_unitizing": "Krippendorff's alpha, unitizing"
}
_PAIR_TITLES = MEASURE_TITLES | {"cohen_kappa": "Cohen's kappa", "weighted_kappa": "weighted kappa"}


def build_field_tables(result: FieldAgreement) -> Iterator[Table]:
    """Yield the tables of one field: the coefficients first, and the disputed items last."""
    name = _get_subject(result)
    yield _build_coefficients_table(result)
    yield _build_candidates_table(name, result)
    yield Table(
        f"{name}: by label",
        ["label", "judgements", "agreement", "alpha"],
        [(format_label_set(row.label), row.judgements, row.agreement, row.alpha) for row in result.labels],
        max_rows=_MAX_DISPLAYED_LABELS,
    )
    yield Table(
        f"{name}: most often confused",
        ["label", "with", "pairs", "of disagreements"],
        [(*map(format_label_set, row.labels), row.pairs, Proportion(row.share)) for row in result.confused],
        max_rows=_MAX_DISPLAYED_ROWS,
    )
    yield _build_pairs_table(f"{name}: by pair", "items", result.pairs)
    is_categorical = any(row.bias is None for row in result.against_the_rest)
    columns = ["annotator", "items", *(["agreement"] if is_categorical else ["correlation", "bias"])]
    columns += ["alpha_without"] if result.annotators > 2 else []
    # The rows of two annotators' labels would only repeat the plain agreement.
    annotator_rows = [] if is_categorical and result.annotators == 2 else result.against_the_rest
    yield _build_attribute_table(f"{name}: each annotator against the rest", columns, annotator_rows)
    yield _build_documents_table(name, result, ["document", "items", "agreement", "alpha"])
    yield _build_disputed_table(name, result)


def build_span_tables(result: SpanAgreement) -> Iterator[Table]:
    """Yield the tables of one span layer: the pooled F1 first."""
    name, estimates = result.layer, result.f1 | {"alpha_unitizing": result.alpha_unitizing}
    yield _build_estimates_table(f"{name}: pairwise F1", estimates, _SPAN_TITLES, format_span_note(result))
    yield Table(
        f"{name}: F1 by label",
        ["label", "marks", "exact", "overlapping"],
        [
            (format_label_set(row.label or "(none)"), row.marks, row.exact, row.overlap)
            for row in result.labels
        ],
        max_rows=_MAX_DISPLAYED_LABELS,
    )
    yield _build_pairs_table(f"{name}: F1 by pair", "marks", result.pairs)
    columns = ["annotator", "passages", "missed", "bounded_differently"]
    yield _build_attribute_table(f"{name}: each annotator against the rest", columns, result.against_the_rest)
    yield _build_documents_table(name, result, ["document", "marks", "exact", "overlap"])
    for kind, title in (("missed", "missed by an annotator"), ("boundary", "bounded differently")):
        rows = [
            (
                passage.document,
                *map(_join_annotators, (mark.annotators, passage.missed_by)),
                mark.label and format_label_set(mark.label),
                shorten(mark.text, _TEXT_WIDTH, placeholder="…"),
            )
            for passage in result.disputed
            if passage.kind == kind
            for mark in passage.marks
        ]
        columns = ["document", "marked by", "missed by", "label", "text"]
        yield Table(f"{name}: {title}", columns, rows, max_rows=_MAX_DISPLAYED_LABELS)


def build_group_tables(
    key: str, results: Iterable[tuple[str, FieldAgreement | SpanAgreement]]
) -> Iterator[Table]:
    """Yield a table for each field and span layer, with a row for each group of `key` in `results`."""
    tables: defaultdict[tuple[str, ...], list[Sequence[Cell]]] = defaultdict(list)
    for group, result in results:
        if isinstance(result, SpanAgreement):
            heading = result.layer, "marks", "F1, exact", "F1, overlapping"
            count, first, second = result.marks, result.f1["exact"], result.f1["overlap"]
        else:
            heading = _get_subject(result), "items", "alpha", "plain agreement"
            count = result.items
            first, second = result.coefficients["alpha"], result.coefficients["agreement"]
        tables[heading].append(
            (group, count, result.annotators, first.value, _format_interval(first), second.value)
        )
    for (subject, count_column, first_title, second_title), rows in tables.items():
        columns = [key, count_column, "annotators", first_title, "95% interval", second_title]
        yield Table(f"{subject}: by {key}", columns, rows)


def _get_subject(result: FieldAgreement) -> str:
    return f"{result.layer}: {result.field}"


def _build_coefficients_table(result: FieldAgreement) -> Table:
    title, estimates = _get_subject(result), dict(result.coefficients)
    titles = COEFFICIENT_TITLES | {
        "alpha": f"{COEFFICIENT_TITLES['alpha']}, {result.level.replace('masi', 'MASI')}"
    }
    if result.identical_spans_only:
        matched_count = result.items - result.excluded["single-judgement"]
        title += f", only on the {format_count(matched_count, 'span')} marked with identical offsets"
    two_way = {estimates.get(key) for key in TWO_WAY_KEYS}
    if len(two_way) == 1 and (estimate := two_way.pop()) and estimate.value is None:
        estimates = {key: value for key, value in estimates.items() if key not in TWO_WAY_KEYS[1:]}
        titles[TWO_WAY_KEYS[0]] = "two-way ICCs"
    return _build_estimates_table(title, estimates, titles, format_field_note(result))


def _build_estimates_table(
    title: str, estimates: dict[str, Estimate], titles: dict[str, str], note: str
) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (titles[name], "undefined" if estimate.value is None else estimate.value, _format_interval(estimate))
        for name, estimate in estimates.items()
    ]
    return Table(title, ["coefficient", "value", "95% interval"], rows, note)


def _format_interval(estimate: Estimate) -> str:
    """Return the interval of `estimate`, or why it has none. A narrow one gets more decimals."""
    if estimate.ci is None:
        return ("" if estimate.value is None else "withheld: ") + (estimate.reason or "")
    low, high = map(format_cell, estimate.ci)
    return f"{low} to {high}" if low != high else "{:.6f} to {:.6f}".format(*estimate.ci)


def _build_attribute_table(title: str, attributes: Sequence[str], records: Sequence[object]) -> Table:
    rows = [[getattr(record, name) for name in attributes] for record in records]
    return Table(title, [name.replace("_", " ") for name in attributes], rows, max_rows=_MAX_DISPLAYED_ROWS)


def _build_documents_table(name: str, result: FieldAgreement | SpanAgreement, columns: list[str]) -> Table:
    title = f"{name}: documents with least agreement"
    return _build_attribute_table(title, columns, result.disputed_documents)


def _build_candidates_table(name: str, result: FieldAgreement) -> Table:
    rows = []
    for candidate, test in result.candidates.items():
        verdict = f"not tested: {test.reason}" if test.reason else "passed" if test.passed else "failed"
        rows.append((candidate, test.items, test.winning_rate, test.advantage_probability, verdict))
    columns = ["candidate", "items", "winning rate", "advantage probability", "verdict"]
    return Table(f"{name}: alternative annotator test", columns, rows, format_candidate_note(result))


def _build_pairs_table(title: str, count_column: str, pairs: Sequence[PairAgreement]) -> Table:
    """Return a table of the first two coefficients of `pairs`, with the interval of the first."""
    keys = list(pairs[0].coefficients) if pairs else [""]
    keys = [key for key in keys if key != "cohen_kappa" or "weighted_kappa" not in keys][:2]
    rows = []
    for pair in pairs:
        first, *remaining = (pair.coefficients[key] for key in keys)
        other_values = (other.value for other in remaining)
        rows.append((*pair.annotators, pair.items, first.value, _format_interval(first), *other_values))
    titles = [_PAIR_TITLES.get(key, key) for key in keys]
    columns = ["annotator", "with", count_column, titles[0], "95% interval", *titles[1:]]
    return Table(title, columns, rows, max_rows=_MAX_DISPLAYED_ROWS)


def _build_disputed_table(name: str, result: FieldAgreement) -> Table:
    has_several_documents = len({item.document for item in result.disputed}) > 1
    rows: list[list[Cell]] = []
    for item in result.disputed:
        prefix = f"{item.document}: " if has_several_documents and item.document not in item.item else ""
        statistics = [_format_votes(item)] if item.sd is None else [item.judgements, item.mean, item.sd]
        rows.append([prefix + item.item, *statistics, shorten(item.text or "", _TEXT_WIDTH, placeholder="…")])
    is_numeric = any(item.sd is not None for item in result.disputed)
    columns = ["item", *(["ratings", "mean", "sd"] if is_numeric else ["judgements"]), "text"]
    if not any(item.text for item in result.disputed):
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    return Table(f"{name}: most disputed", columns, rows)


def _format_votes(item: DisputedItem) -> str:
    """Return each value of `item` with those who gave it or, if they are many or unnamed, their number."""
    votes = []
    for value, count in item.values.items():
        label, names = format_label_set(value), item.annotators[value]
        is_named = len(names) == count <= _MAX_DISPLAYED_NAMES
        votes.append(f"{label} ({', '.join(names)})" if is_named else f"{label} ×{count}")
    return ", ".join(votes)


def _join_annotators(names: Sequence[str]) -> str:
    return join_names(names, max_items=_MAX_DISPLAYED_NAMES)
