"""The model of Dawid and Skene (1979), which weighs each annotator's labels by their estimated confusion."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model import Value
from ...table.columns import Indices, Numbers

_MAX_ITERATIONS = 100
_TOLERANCE = 1e-5
"""The largest change of a posterior probability at which the iteration stops."""
_PSEUDO_COUNT = 1e-10
"""Added to each cell of a confusion matrix, so that its logarithm is finite."""
_MAX_DENSE_LABELS = 10
"""With more labels, as with word senses, an item's candidates are only the labels that it was given."""


@dataclass(frozen=True)
class DawidSkeneModel:
    """The fitted model of one field.

    Attributes:
        log_priors: The log probability of each true label.
        log_confusion: By annotator and given label, the log probability of that label under each true label.
        accuracies: By annotator, the number of judgements and the expected share of correct ones.
    """

    log_priors: dict[Value, float]
    log_confusion: dict[tuple[str | None, Value], dict[Value, float]]
    accuracies: dict[str, tuple[int, float]]

    def compute_posterior(self, votes: Sequence[tuple[str | None, Value]]) -> dict[Value, float]:
        """Return the probability of each candidate label of an item with `votes`, most probable first."""
        is_dense = len(self.log_priors) <= _MAX_DENSE_LABELS
        scores = self.log_priors.copy() if is_dense else {label: self.log_priors[label] for _, label in votes}
        for vote in votes:
            log_probabilities = self.log_confusion[vote]
            for label in scores:
                scores[label] += log_probabilities[label]
        max_score = max(scores.values())
        weights = {label: math.exp(score - max_score) for label, score in scores.items()}
        total = sum(weights.values())
        return {label: weights[label] / total for label in sorted(weights, key=lambda label: -weights[label])}


def fit_dawid_skene(
    item_codes: Indices,
    annotator_codes: Indices,
    label_codes: Indices,
    annotators: Sequence[str],
    labels: Sequence[Value],
) -> DawidSkeneModel:
    """Fit the model by expectation maximization, starting from each item's vote shares.

    Args:
        item_codes: The item of each judgement. The codes are consecutive from 0.
        annotator_codes: The index into `annotators` of each judgement.
        label_codes: The index into `labels` of each judgement.
        annotators: The names of the annotators, each of whom has a judgement.
        labels: The labels, each of which was given.

    Returns:
        The priors, the confusion matrices and the annotators' estimated accuracy.
    """
    from scipy.sparse import csr_array

    label_count = len(labels)
    # A candidate is an item with a possible true label. A cell is an annotator's given and true label.
    vote_keys = item_codes.astype(np.int64) * label_count + label_codes
    if label_count <= _MAX_DENSE_LABELS:
        candidate_keys = np.arange((int(item_codes.max()) + 1) * label_count)
    else:
        candidate_keys = np.unique(vote_keys)
    candidate_items, candidate_labels = np.divmod(candidate_keys, label_count)
    voted_candidates = np.searchsorted(candidate_keys, vote_keys)
    candidate_counts = np.bincount(candidate_items)
    item_starts = candidate_counts.cumsum() - candidate_counts
    answer_keys, answer_codes = np.unique(
        annotator_codes.astype(np.int64) * label_count + label_codes, return_inverse=True
    )
    answers_by_item = csr_array((np.ones(len(item_codes)), (item_codes, answer_codes)))
    incidence = answers_by_item[candidate_items]
    cell_keys = incidence.indices.astype(np.int64) * label_count
    cell_keys += candidate_labels.repeat(np.diff(incidence.indptr))
    distinct_cells = np.unique(cell_keys)
    incidence = csr_array((incidence.data, np.searchsorted(distinct_cells, cell_keys), incidence.indptr))
    cell_answers, cell_labels = np.divmod(distinct_cells, label_count)
    cell_annotators, cell_given_labels = np.divmod(answer_keys[cell_answers], label_count)
    cell_rows = np.unique(cell_annotators * label_count + cell_labels, return_inverse=True)[1]

    def normalize_by_item(weights: Numbers) -> Numbers:
        return weights / np.bincount(candidate_items, weights)[candidate_items]

    posterior = normalize_by_item(np.bincount(voted_candidates, minlength=len(candidate_keys)).astype(float))
    transposed = incidence.T
    for _ in range(_MAX_ITERATIONS):
        label_totals = np.bincount(candidate_labels, posterior) + _PSEUDO_COUNT
        log_priors = np.log(label_totals / label_totals.sum())
        cell_counts = np.asarray(transposed @ posterior)
        row_totals = np.bincount(cell_rows, cell_counts) + _PSEUDO_COUNT * label_count
        log_confusion = np.log((cell_counts + _PSEUDO_COUNT) / row_totals[cell_rows])
        scores = incidence @ log_confusion + log_priors[candidate_labels]
        scores -= np.maximum.reduceat(scores, item_starts)[candidate_items]
        previous, posterior = posterior, normalize_by_item(np.exp(scores))
        if np.abs(posterior - previous).max() < _TOLERANCE:
            break
    confusion: defaultdict[tuple[str | None, Value], dict[Value, float]] = defaultdict(dict)
    cell_columns = (cell_annotators, cell_given_labels, cell_labels, log_confusion)
    for annotator, given, true, value in zip(*(column.tolist() for column in cell_columns), strict=True):
        confusion[annotators[annotator], labels[given]][labels[true]] = value
    judgement_counts = np.bincount(annotator_codes)
    accuracies = np.bincount(annotator_codes, posterior[voted_candidates]) / judgement_counts
    return DawidSkeneModel(
        dict(zip(labels, log_priors.tolist(), strict=True)),
        dict(confusion),
        dict(zip(annotators, zip(judgement_counts.tolist(), accuracies.tolist(), strict=True), strict=True)),
    )
