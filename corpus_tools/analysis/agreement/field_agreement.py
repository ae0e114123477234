"""Computes the coefficients and diagnostics of one field from its rows of the judgement table."""

import dataclasses
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...table.columns import Indices
from ...table.conventions import Level, Measurement
from ...table.judgement_table import JudgementTable
from . import diagnostics, icc
from .candidates import CandidateTest
from .coefficients import COEFFICIENT_FUNCTIONS
from .encoding import encode_field
from .estimate import Estimate
from .options import AgreementOptions, RepeatPolicy, ResamplingUnit
from .pairwise import PairAgreement, compare_pairs
from .reliability_data import ReliabilityData


@dataclass(slots=True)
class RatersNeeded:
    """The raters per item for a mean of reliability `target`. `at_worst` uses the lower bound of ICC(1)."""

    target: float
    raters: int | None
    at_worst: int | None


@dataclass
class FieldAgreement:
    """The agreement on one field.

    The counts include items with a single judgement, which only the one-way ICCs and Gwet's chance agreement
    use. `unpaired_annotators` is the number of least active annotators who are omitted from `pairs`.
    """

    layer: str
    field: str
    level: Level
    repeats: RepeatPolicy
    items: int
    annotators: int
    judgements: int
    excluded: dict[str, int]
    coefficients: dict[str, Estimate]
    annotator_names: list[str]
    level_reason: str
    resampled: ResamplingUnit
    chance_within: Literal["lemma"] | None = None
    identical_spans_only: bool = False
    """Whether annotators chose the spans, so that only those with identical offsets are compared."""
    k0: float | None = None
    k_harmonic: float | None = None
    raters_needed: RatersNeeded | None = None
    candidates: dict[str, CandidateTest] = dataclasses.field(default_factory=dict)
    labels: list[diagnostics.LabelAgreement] = dataclasses.field(default_factory=list)
    confusion: diagnostics.ConfusionMatrix | None = None
    confused: list[diagnostics.ConfusedLabels] = dataclasses.field(default_factory=list)
    pairs: list[PairAgreement] = dataclasses.field(default_factory=list)
    unpaired_annotators: int = 0
    against_the_rest: list[diagnostics.AnnotatorAgreement] = dataclasses.field(default_factory=list)
    disputed_documents: list[diagnostics.DocumentAgreement] = dataclasses.field(default_factory=list)
    disputed: list[diagnostics.DisputedItem] = dataclasses.field(default_factory=list)


def compute_field_agreement(
    table: JudgementTable, measurement: Measurement, settings: AgreementOptions
) -> FieldAgreement:
    """Return the agreement in `table`, which holds the annotators' judgements of one field of one layer."""
    data, first_rows, repeats, repeat_count = encode_field(table, measurement, settings)
    result = FieldAgreement(
        table.layer[0],
        table.field[0],
        data.level,
        repeats,
        len(data.item_sizes),
        len(data.annotators),
        len(data),
        {"single-judgement": int(np.count_nonzero(data.item_sizes == 1)), "repeated": repeat_count},
        {name: estimate for function in COEFFICIENT_FUNCTIONS for name, estimate in function(data)},
        annotator_names=list(data.annotators),
        level_reason=measurement.reason,
        resampled="item" if data.item_documents is None else "document",
        chance_within=None if data.item_strata is None else "lemma",
    )
    if (icc1 := result.coefficients.get("icc1")) and icc1.value is not None:
        result.k0 = icc.compute_k0(data.item_sizes)
        result.k_harmonic = icc.compute_harmonic_mean(data.item_sizes)
        values = icc1.value, icc1.ci[0] if icc1.ci else None
        rater_counts = (icc.count_raters_needed(value, settings.target) for value in values)
        result.raters_needed = RatersNeeded(settings.target, *rater_counts)
    if not settings.brief and len(data.pairable):
        _add_diagnostics(result, data.pairable, settings, table, first_rows[data.item_sizes > 1])
    return result


def _add_diagnostics(
    result: FieldAgreement,
    data: ReliabilityData,
    settings: AgreementOptions,
    table: JudgementTable,
    first_rows: Indices,
) -> None:
    def describe_item(item_code: int) -> tuple[str, str, str | None]:
        row = int(first_rows[item_code])
        return table.document[row], table.item[row], (table.text and table.text[row]) or None

    if data.numbers is None or not data.is_ordered or data.is_scale:
        result.labels = diagnostics.compute_label_agreement(data)
        result.confusion, result.confused = diagnostics.compute_confusion(data)
    result.pairs, result.unpaired_annotators = compare_pairs(data, all_pairs=settings.all_pairs)
    alpha, max_count = result.coefficients["alpha"].value, settings.max_disputed_items
    result.against_the_rest = diagnostics.compute_annotator_agreement(data, has_alpha=alpha is not None)
    if alpha is not None:
        result.disputed = diagnostics.find_disputed_items(data, max_count, describe_item)
        documents = table.document.take(first_rows)
        if 1 < np.count_nonzero(documents.count_categories()) < len(documents):
            result.disputed_documents = diagnostics.find_disputed_documents(data, max_count, documents, alpha)
