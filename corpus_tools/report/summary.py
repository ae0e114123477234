"""The first questions about each field: how good agreement is, what is confused, and who stands out."""

from dataclasses import dataclass
from statistics import median

from ..analysis.agreement.estimate import Estimate
from ..analysis.agreement.field_agreement import FieldAgreement
from ..analysis.agreement.spans import SpanAgreement
from ..results.rendering import format_cell
from .labels import format_label_set

_RELIABLE_ALPHA, _TENTATIVE_ALPHA = 0.8, 0.667
_MIN_OUTLIER_GAP = 0.05
_MIN_OUTLIER_ANNOTATORS = 3


@dataclass
class FieldSummary:
    """The headline of a field or span layer. An empty string means that the question does not apply."""

    coefficient: str
    estimate: Estimate
    assessment: str = ""
    confusion: str = ""
    outlier: str = ""


def _assess_alpha(alpha: float, interval: tuple[float, float] | None) -> str:
    if alpha < _TENTATIVE_ALPHA:
        return "low"
    if alpha < _RELIABLE_ALPHA:
        return "tentative"
    return "reliable" if interval and interval[0] >= _TENTATIVE_ALPHA else "too little data"


def summarize_field(result: FieldAgreement) -> FieldSummary:
    summary = FieldSummary(f"alpha, {result.level}", result.coefficients["alpha"])
    if (alpha := summary.estimate.value) is not None:
        summary.assessment = _assess_alpha(alpha, summary.estimate.ci)
    if result.confused:
        first, second = map(format_label_set, result.confused[0].labels)
        summary.confusion = f"{first} with {second} ({result.confused[0].share:.0%} of disagreements)"
    is_numeric = any(row.bias is not None for row in result.against_the_rest)
    scores = {
        row.annotator: row.correlation if is_numeric else row.agreement for row in result.against_the_rest
    }
    summary.outlier = _describe_outlier(
        scores, "correlation with the rest" if is_numeric else "agreement with the rest"
    )
    return summary


def summarize_spans(result: SpanAgreement) -> FieldSummary:
    scores: dict[str, float | None] = {
        row.annotator: (row.passages - row.bounded_differently) / (row.passages + row.missed)
        for row in result.against_the_rest
        if row.passages + row.missed
    }
    outlier = _describe_outlier(scores, "share of passages marked with the usual boundaries")
    return FieldSummary("F1, exact", result.f1["exact"], outlier=outlier)


def _describe_outlier(scores: dict[str, float | None], measure: str) -> str:
    """Name the annotator with the lowest of `scores`, if that is clearly below the median."""
    defined = {name: score for name, score in scores.items() if score is not None}
    if len(defined) < _MIN_OUTLIER_ANNOTATORS:
        return ""
    name, typical = min(defined, key=defined.__getitem__), median(defined.values())
    if typical - defined[name] < _MIN_OUTLIER_GAP:
        return f"nobody (lowest {measure}: {name}, {format_cell(defined[name])})"
    return f"{name} ({measure}: {format_cell(defined[name])}; median {format_cell(typical)})"
