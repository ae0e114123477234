"""The entry point of `study analyze`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Unpack

from ...exceptions import DataError, UsageError
from ...messages import suggest_choice
from ...model.genericity import DIMENSIONS
from ...options import ExecutionOptions, OptionKeywords, Paths, StrPath
from ...pipeline.corpus import Corpus
from ...writing.csv import encode_csv
from ...writing.output import Output, open_atomic_output
from ..sentence_context import GENERIC, LABELS, NON_GENERIC
from ..word_lists import read_concreteness
from .rated_items import RatedItem, extract_rated_items, merge_rated_items
from .result import ITEM_COLUMNS, AnalysisResult, DimensionReliability, ItemMeans, RankSum

_PLOT_FORMATS = ("svg", "pdf", "png")
_MAX_DISAGREEMENTS = 10

_MIN_ITEMS_FOR_NORMAL_APPROXIMATION = 10


def analyze(
    paths: Paths,
    output: StrPath | None = None,
    *,
    seed: int = 0,
    plots: str = "svg",
    concreteness: StrPath | None = None,
    language: str = "en",
    force: bool = False,
    **options: Unpack[OptionKeywords],
) -> AnalysisResult:
    """Measure how reliable the ratings are, and how well they separate the gold labels.

    Args:
        paths: A corpus with ratings and gold genericity labels.
        output: A directory for the histograms and the item means. Nothing is written if it is None.
        seed: The random seed of the cross-validation.
        plots: The histograms' file format: `svg`, `pdf` or `png`.
        concreteness: A file of norms, by which the histograms are split.
        language: The language code for sentence splitting.
        force: Whether to overwrite an existing `output`.
        **options: Read and execution options.

    Returns:
        ICCs, rank-sum tests, regression scores and item means.

    Raises:
        UsageError: An argument is invalid, or `output` exists and `force` is false.
        DataError: A rating is outside 0 to 1, or a label has fewer than two rated items.
    """
    if plots not in _PLOT_FORMATS:
        raise UsageError(f"--plots does not accept '{plots}': {suggest_choice(plots, _PLOT_FORMATS)}")
    if not 0 <= seed < 2**32:
        raise UsageError(f"--seed must be from 0 to {2**32 - 1}, got {seed}")
    corpus = Corpus.from_keywords(paths, options)
    norms = read_concreteness(concreteness) if concreteness else None
    inputs = corpus.list_input_paths()
    staged = open_atomic_output(output, is_directory=True, force=force, inputs=inputs) if output else None
    with staged or nullcontext() as output_directory:
        excluded_counts: Counter[str] = Counter()
        extracted = chain.from_iterable(corpus.map(partial(extract_rated_items, language)))
        rated_items = merge_rated_items(extracted, excluded_counts)
        items = [_compute_item_means(item, norms) for item in rated_items]
        labelled_items = [item for item in items if item.label]
        label_counts = _count_labels(items)
        reason = f"from the comparison, items that are not {GENERIC} or {NON_GENERIC}"
        excluded_counts[reason] = len(items) - len(labelled_items)
        corpus.read_summary.set_aside |= +excluded_counts
        analysis = AnalysisResult(seed, label_counts, {}, items, read_summary=corpus.read_summary)
        for dimension in DIMENSIONS:
            _add_dimension_statistics(analysis, dimension, rated_items)
        _add_regression(analysis, labelled_items, corpus.execution)
        analysis.disagreements = _find_disagreements(labelled_items, list(analysis.rank_sum))
        if output_directory and output:
            file_names = _write_output_files(analysis, labelled_items, output_directory, plots)
            analysis.written = [str(Path(output, name)) for name in file_names]
    return analysis


def _compute_item_means(item: RatedItem, norms: Mapping[str, str] | None) -> ItemMeans:
    means: dict[str, float] = {
        name: mean for name in DIMENSIONS if (mean := item.compute_mean(name)) is not None
    }
    for dimension in means:
        values = (*item.get_values(dimension), means[dimension])
        if out_of_range := [value for value in values if not 0 <= value <= 1]:
            raise DataError(
                f"{item.item_id} has the {dimension} {out_of_range[0]:g}, but ratings run from 0 to 1: "
                "state their scale, as in --scale 0:100"
            )
    concreteness = item.concreteness if norms is None else norms.get((item.noun or "").lower())
    counts = {dimension: len(ratings) for dimension, ratings in item.ratings.items()}
    return ItemMeans(
        item.document_id, item.item_id, item.noun, item.label, concreteness, means, counts, item.sentence
    )


def _count_labels(items: Sequence[ItemMeans]) -> dict[str, int]:
    if not items:
        raise DataError("the corpus has no ratings of inclusiveness or abstractness; study collect adds them")
    counts = {label: sum(item.label == label for item in items) for label in LABELS}
    present_labels = [label for label in LABELS if counts[label]]
    if not present_labels:
        raise DataError(f"no rated item has the gold label {GENERIC} or {NON_GENERIC}; agree needs no labels")
    if len(present_labels) == 1:
        raise DataError(f"there is only one class to compare: every rated item is {present_labels[0]}")
    if min(counts.values()) < 2:
        raise DataError(f"there are too few items: {_format_too_few_items(counts, 2)}")
    return counts


def _format_too_few_items(counts: Mapping[str, int], minimum: int) -> str:
    actual = " and ".join(f"{counts[label]:,} {label}" for label in LABELS)
    return f"it takes {minimum} rated items of each label, and there are {actual}"


def _add_dimension_statistics(
    analysis: AnalysisResult, dimension: str, rated_items: Sequence[RatedItem]
) -> None:
    """Add the ICC and the rank-sum test of `dimension` to `analysis`, or the reasons for omitting them."""
    from scipy.stats import PermutationMethod, mannwhitneyu, ranksums

    from ...analysis.agreement.icc import one_way

    items = [item for item in analysis.items if dimension in item.means]
    if not items:
        analysis.not_done[f"figures for {dimension}"] = "nobody has rated it"
        return
    if groups := [item.ratings[dimension] for item in rated_items if dimension in item.ratings]:
        item_indices = [index for index, group in enumerate(groups) for _ in group]
        raters, values = zip(*chain.from_iterable(groups), strict=True)
        icc1, icck, k0 = one_way(item_indices, values)
        rater_count = len(set(raters) - {None})
        analysis.reliability[dimension] = DimensionReliability(
            len(groups), rater_count, len(values), k0, icc1, icck
        )
        if reason := icc1.reason or icck.reason:
            missing_part = "ICC" if icc1.value is None else "interval of the ICC"
            analysis.not_done[f"{missing_part} for {dimension}"] = reason
    else:
        analysis.not_done[f"ICC for {dimension}"] = "the corpus has only means, not each rater's ratings"
    means = {label: [item.means[dimension] for item in items if item.label == label] for label in LABELS}
    counts = {label: len(label_means) for label, label_means in means.items()}
    if min(counts.values()) < 2:
        analysis.not_done[f"test for {dimension}"] = _format_too_few_items(counts, 2)
    else:
        samples = means[GENERIC], means[NON_GENERIC]
        test = ranksums(*samples)
        p_value = test.pvalue
        if min(counts.values()) < _MIN_ITEMS_FOR_NORMAL_APPROXIMATION:
            # All permutations are enumerated if there are no more than `n_resamples`.
            method = PermutationMethod(n_resamples=20_000, batch=200, random_state=analysis.seed)
            p_value = mannwhitneyu(*samples, method=method).pvalue
        medians = {label: median(label_means) for label, label_means in means.items()}
        analysis.rank_sum[dimension] = RankSum(counts, medians, float(test.statistic), float(p_value))


def _add_regression(
    analysis: AnalysisResult, labelled_items: Sequence[ItemMeans], execution: ExecutionOptions
) -> None:
    """Add the cross-validated regression scores to `analysis`, or the reason for omitting them."""
    from .regression import OUTER_FOLDS, cross_validate

    dimensions = list(analysis.rank_sum)
    # The models are compared, so all of them see the same items.
    items = [item for item in labelled_items if all(name in item.means for name in dimensions)]
    counts = Counter(item.label or "" for item in items)
    if not dimensions or min(counts[label] for label in LABELS) < OUTER_FOLDS:
        reason = _format_too_few_items(counts, OUTER_FOLDS) if dimensions else "no dimension has both labels"
        analysis.not_done["regression"] = "too few items: " + reason
        return
    if excluded_count := len(labelled_items) - len(items):
        analysis.read_summary.set_aside["from the regression, items that lack a dimension"] = excluded_count
    predictors = {name: [[item.means[name]] for item in items] for name in dimensions}
    if len(dimensions) > 1:
        predictors["both"] = [[item.means[name] for name in dimensions] for item in items]
    is_generic = [item.label == GENERIC for item in items]
    analysis.regression = cross_validate(predictors, is_generic, analysis.seed, execution)


def _find_disagreements(labelled_items: Sequence[ItemMeans], dimensions: Sequence[str]) -> list[ItemMeans]:
    """Return the items whose mean on the first of `dimensions` is furthest into the other label's half."""
    distances = [
        (0.5 - item.means[dimension] if item.label == GENERIC else item.means[dimension] - 0.5, item)
        for dimension in dimensions[:1]
        for item in labelled_items
        if dimension in item.means
    ]
    ranked = sorted(distances, key=lambda entry: -entry[0])
    return [item for distance, item in ranked[:_MAX_DISAGREEMENTS] if distance > 0]


def _write_output_files(
    analysis: AnalysisResult, labelled_items: Sequence[ItemMeans], output_directory: Output, plot_format: str
) -> list[str]:
    """Write `items.csv` and the histograms to `output_directory`, and return the file names."""
    from .histograms import render_histograms

    files = {"items.csv": encode_csv([ITEM_COLUMNS, *(item.to_row() for item in analysis.items)])}
    dimensions = [name for name in DIMENSIONS if any(name in item.means for item in labelled_items)]
    render_plot = partial(render_histograms, dimensions=dimensions, plot_format=plot_format)
    files[f"histograms.{plot_format}"] = render_plot([("All nouns", labelled_items)])
    subsets = [
        (f"{name.title()} nouns", items)
        for name in ("concrete", "abstract")
        if (items := [item for item in labelled_items if item.concreteness == name])
    ]
    if subsets:
        files[f"histograms-by-concreteness.{plot_format}"] = render_plot(subsets)
        if unlisted_count := len(labelled_items) - sum(len(items) for _, items in subsets):
            reason = "from the split histograms, items whose noun is not in the norms"
            analysis.read_summary.set_aside[reason] = unlisted_count
    else:
        analysis.not_done["histograms by concreteness"] = "give --concreteness norms that have these nouns"
    for name, content in files.items():
        output_directory.write(name, content)
    return list(files)
