"""The sentences below the tables of `agree`, which say what was counted."""

from collections.abc import Sequence

from ...messages import format_count, join_names
from ...table.participation import MAX_LISTED_ANNOTATORS
from .candidates import MIN_SHARED_ITEMS
from .field_agreement import FieldAgreement
from .icc import F_METHOD
from .spans import SpanAgreement


def format_field_note(result: FieldAgreement) -> str:
    """Return what was counted, how the intervals were computed, and what was excluded."""
    counts = f"{format_count(result.judgements, 'judgement')} of {format_count(result.items, 'item')}"
    sentences = [f"{counts} by {_format_annotators(result.annotator_names)}."]
    if "alpha_nominal" in result.coefficients:
        sentences.append(
            "The integers may be ratings or class codes; --level interval or nominal says which."
        )
    if result.chance_within:
        sentences.append(f"Chance agreement is within each {result.chance_within}.")
    methods = {estimate.method for estimate in result.coefficients.values() if estimate.ci}
    if methods:
        exception = " Those of the ICCs use the F distribution." if F_METHOD in methods else ""
        sentences.append(_format_resampling(result.resampled) + exception)
    if repeat_count := result.excluded["repeated"]:
        action = "Averaged in" if result.repeats == "mean" else "Set aside"
        sentences.append(f"{action} {format_count(repeat_count, 'repeated judgement')}; see --repeats.")
    if (item_count := result.excluded["single-judgement"]) and result.identical_spans_only:
        sentences.append(f"Left out {format_count(item_count, 'span')} whose offsets no one else marked.")
    elif item_count:
        action = "All but the ICCs leave out" if result.k0 else "Left out"
        sentences.append(f"{action} {format_count(item_count, 'item')} with one judgement.")
    if result.k_harmonic:
        qualifier = "" if result.k_harmonic * result.items == result.judgements else ", the harmonic mean"
        sentences.append(f"ICC(k) has k = {round(result.k_harmonic, 2):g}{qualifier}.")
    if (needed := result.raters_needed) and needed.raters:
        worst_case = f", and at worst {needed.at_worst:,}" if (needed.at_worst or 0) > needed.raters else ""
        raters = format_count(needed.raters, "rater")
        sentences.append(f"A reliability of {needed.target:g} needs {raters} for each item{worst_case}.")
    return " ".join(sentences)


def format_span_note(result: SpanAgreement) -> str:
    """Return what was counted, how the intervals were computed, and what was excluded."""
    documents = format_count(result.documents, "shared document")
    marks = format_count(result.marks, "mark")
    sentences = [f"{marks} by {_format_annotators(result.annotator_names)} in {documents}."]
    if result.marks:
        sentences.append(_format_resampling("document" if result.resampled == "document" else "passage"))
    if result.overlap_sampled:
        sentences.append("Overlapping matches are estimated from a sample of the pairs of annotators.")
    if document_count := result.excluded["single-annotator-document"]:
        sentences.append(
            f"Left out {format_count(document_count, 'document')} that only one annotator opened."
        )
    if repeat_count := result.excluded["repeated"]:
        sentences.append(f"Set aside {format_count(repeat_count, 'repeated mark')}.")
    return " ".join(sentences)


def format_candidate_note(result: FieldAgreement) -> str | None:
    """Return how the candidates were tested, or None if there are none."""
    if not (tests := list(result.candidates.values())):
        return None
    score = "equal labels" if result.level in ("nominal", "masi") else "root mean squared difference"
    note = (
        f"A candidate passes if it could replace at least half of the annotators, scored by {score} with "
        f"epsilon {tests[0].epsilon:g}. Candidates are in no other figure."
    )
    if skipped_count := max(test.skipped_annotators for test in tests):
        annotators = format_count(skipped_count, "annotator")
        note += f" Skipped {annotators} with fewer than {MIN_SHARED_ITEMS} shared items."
    return note


def _format_annotators(names: Sequence[str]) -> str:
    if not names:
        return "unnamed annotators"
    return f"{format_count(len(names), 'annotator')} ({join_names(names, max_items=MAX_LISTED_ANNOTATORS)})"


def _format_resampling(unit: str) -> str:
    return f"Intervals resample {unit}s; the raters are fixed."
