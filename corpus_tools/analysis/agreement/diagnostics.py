"""Breaks disagreement down by label, annotator, document and item. Every function takes pairable data."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...table.columns import CategoricalColumn, factorize_keys
from .estimate import normalize_range
from .leave_one_out import compute_alphas_without_annotators
from .pairwise import compute_correlations, drop_repeated_judgements, list_row_pairs, select_most_frequent
from .reliability_data import NO_ANNOTATOR, ReliabilityData

_MAX_MATRIX_LABELS = 20
_MAX_CONFUSED_PAIRS = 20
_MAX_VALUES_PER_ITEM = 12


@dataclass(slots=True)
class LabelAgreement:
    """The agreement on one label.

    `agreement` is the probability that a second annotator chose the label too. `alpha` contrasts the label
    with all others combined.
    """

    label: str
    judgements: int
    agreement: float
    alpha: float | None


@dataclass(slots=True)
class ConfusionMatrix:
    """A symmetric matrix: `pairs[i][j]` counts the judgement pairs with `labels[i]` and `labels[j]`."""

    labels: list[str]
    pairs: list[list[int]]


@dataclass(slots=True)
class ConfusedLabels:
    """Two labels given to the same items. `share` is their proportion of all disagreeing judgement pairs."""

    labels: tuple[str, str]
    pairs: int
    share: float


@dataclass(slots=True)
class AnnotatorAgreement:
    """One annotator against the others: `agreement` for labels, `correlation` and `bias` for ratings.

    `alpha_without` is the field's alpha without this annotator's judgements.
    """

    annotator: str
    items: int
    agreement: float | None = None
    correlation: float | None = None
    bias: float | None = None
    alpha_without: float | None = None


@dataclass(slots=True)
class DocumentAgreement:
    """One document. Its `alpha` has the expected disagreement of the whole corpus."""

    document: str
    items: int
    agreement: float
    alpha: float


@dataclass(slots=True)
class DisputedItem:
    """A disputed item. Ratings add `mean` and `sd`.

    `values` counts its most frequent values, and `annotators` names who gave each of them.
    """

    document: str
    item: str
    text: str | None
    judgements: int
    values: dict[str, int]
    annotators: dict[str, list[str]]
    mean: float | None = None
    sd: float | None = None


def compute_label_agreement(data: ReliabilityData) -> list[LabelAgreement]:
    """Return the agreement on each label, most frequent first."""
    cells, marginals, total = data.cells, data.marginals, len(data)
    sizes = data.item_sizes[cells.groups]
    mismatches = np.bincount(cells.values, cells.counts * (sizes - cells.counts) / (sizes - 1))
    order = np.argsort(-marginals, kind="stable")[: np.count_nonzero(marginals)]
    results = []
    for code, count, mismatch in zip(
        order.tolist(), marginals[order].tolist(), mismatches[order].tolist(), strict=True
    ):
        alpha = 1 - (total - 1) * mismatch / (count * (total - count)) if count < total else None
        results.append(LabelAgreement(data.format_value(code), int(count), 1 - mismatch / count, alpha))
    return results


def compute_confusion(data: ReliabilityData) -> tuple[ConfusionMatrix, list[ConfusedLabels]]:
    """Return the confusion matrix of the most frequent labels, and the label pairs most often confused."""
    cells, marginals, value_count = data.cells, data.marginals, len(data.marginals)
    keep_mask = select_most_frequent(cells.groups, cells.values, value_count, value_count) & (marginals > 0)
    cell_mask = keep_mask[cells.values]
    groups, values, counts = cells.groups[cell_mask], cells.values[cell_mask], cells.counts[cell_mask]
    left, right = list_row_pairs(groups)
    keys, pair_codes = factorize_keys(values[left] * value_count + values[right])
    pair_counts = np.bincount(pair_codes, counts[left] * counts[right]).astype(int)
    rows, columns = np.divmod(keys, value_count)
    mismatch_count = float(data.mismatch_rates @ (data.item_sizes * (data.item_sizes - 1))) / 2
    confused = []
    for index in np.argsort(-pair_counts, kind="stable")[:_MAX_CONFUSED_PAIRS]:
        labels = data.format_value(rows[index]), data.format_value(columns[index])
        confused.append(ConfusedLabels(labels, int(pair_counts[index]), pair_counts[index] / mismatch_count))
    size = min(_MAX_MATRIX_LABELS, int(np.count_nonzero(keep_mask)))
    displayed = np.argsort(-marginals * keep_mask, kind="stable")[:size]
    displayed = np.sort(displayed) if data.is_ordered else displayed
    matrix_indices = np.full(value_count, size)  # The other labels go to an extra row and column.
    matrix_indices[displayed] = np.arange(size)
    matrix = np.zeros((size + 1, size + 1), int)
    matrix[matrix_indices[rows], matrix_indices[columns]] = pair_counts
    diagonal = np.bincount(values, counts * (counts - 1) / 2, value_count).astype(int)
    matrix = (matrix + matrix.T)[:-1, :-1] + np.diag(diagonal[displayed])
    return ConfusionMatrix([data.format_value(code) for code in displayed], matrix.tolist()), confused


def compute_annotator_agreement(data: ReliabilityData, *, has_alpha: bool) -> list[AnnotatorAgreement]:
    """Return each annotator's agreement with the others, lowest first."""
    data = drop_repeated_judgements(data).pairable
    if not len(data):
        return []
    annotator_codes, groups = factorize_keys(data.annotator_codes)
    item_counts, other_counts = np.bincount(groups), data.item_sizes[data.item_codes] - 1
    if data.is_ordered and data.numbers is not None:
        scores = normalize_range(data.scores)
        other_means = (np.bincount(data.item_codes, scores)[data.item_codes] - scores) / other_counts
        half_range = data.scores.max() / 2 - data.scores.min() / 2
        metrics = {
            "correlation": compute_correlations(groups, item_counts, scores, other_means),
            "bias": np.bincount(groups, scores - other_means) / item_counts * half_range,
        }
    else:
        match_rates = (data.cells.counts[data.cell_indices] - 1) / other_counts
        metrics = {"agreement": np.bincount(groups, match_rates) / item_counts}
    if has_alpha:
        metrics["alpha_without"] = compute_alphas_without_annotators(data)[annotator_codes]
    results = []
    for index in np.argsort(next(iter(metrics.values())), kind="stable"):
        values = {
            name: float(metric[index]) for name, metric in metrics.items() if not np.isnan(metric[index])
        }
        results.append(
            AnnotatorAgreement(data.annotators[annotator_codes[index]], int(item_counts[index]), **values)
        )
    return results


def find_disputed_items(
    data: ReliabilityData, max_items: int, describe_item: Callable[[int], tuple[str, str, str | None]]
) -> list[DisputedItem]:
    """Return the `max_items` items with the highest disagreement. More judgements win a tie.

    `describe_item` returns the document id, the item id and the text for an item code.
    """
    cells, disagreements = data.cells, data.disagreements.round(12)
    item_count = min(max_items, int(np.count_nonzero(disagreements)))
    if not item_count:
        return []
    candidates = np.flatnonzero(disagreements >= np.partition(disagreements, -item_count)[-item_count])
    ranking = np.lexsort((-data.item_sizes[candidates], -disagreements[candidates]))
    item_codes = candidates[ranking[:item_count]]
    names: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    named = data.take(np.isin(data.item_codes, item_codes) & (data.annotator_codes != NO_ANNOTATOR))
    for item_code, value, annotator in np.c_[
        named.item_codes, named.value_codes, named.annotator_codes
    ].tolist():
        names[item_code, value].append(data.annotators[annotator])
    results = []
    for item_code in item_codes.tolist():
        item_cells = slice(*np.searchsorted(cells.groups, [item_code, item_code + 1]))
        values, counts = cells.values[item_cells], cells.counts[item_cells].astype(int)
        displayed = np.argsort(-counts, kind="stable")[:_MAX_VALUES_PER_ITEM]
        displayed = np.sort(displayed) if data.is_ordered else displayed
        value_counts = {data.format_value(values[index]): int(counts[index]) for index in displayed}
        annotators = {
            data.format_value(code): sorted(names[item_code, code]) for code in values[displayed].tolist()
        }
        result = DisputedItem(*describe_item(item_code), int(counts.sum()), value_counts, annotators)
        if data.is_ordered and data.numbers is not None:
            scores = data.numbers[values].repeat(counts)
            scale = np.abs(scores).max()
            result.mean = float((scores / scale).mean() * scale)
            result.sd = float((scores / scale).std(ddof=1) * scale)
        results.append(result)
    return results


def find_disputed_documents(
    data: ReliabilityData, max_count: int, item_documents: CategoricalColumn, alpha: float
) -> list[DocumentAgreement]:
    """Return the `max_count` documents with the highest disagreement. `alpha` is that of all `data`."""
    document_codes, groups = factorize_keys(item_documents.codes)
    item_counts, item_terms = np.bincount(groups), data.disagreements * data.item_sizes
    disagreements = np.bincount(groups, item_terms) / np.bincount(groups, data.item_sizes)
    agreements = 1 - np.bincount(groups, data.mismatch_rates) / item_counts
    ranking = np.lexsort((-item_counts, -disagreements.round(12)))
    return [
        DocumentAgreement(
            item_documents.categories[document_codes[index]],
            int(item_counts[index]),
            float(agreements[index]),
            float(1 - (1 - alpha) * disagreements[index] * len(data) / item_terms.sum()),
        )
        for index in ranking[: min(max_count, np.count_nonzero(disagreements))]
    ]
