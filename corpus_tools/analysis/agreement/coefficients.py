"""The agreement coefficients. Each registered function yields those that apply to a field, by JSON key."""

from collections.abc import Callable, Iterator

import numpy as np

from ...messages import format_count
from ...table.columns import Numbers, pack_codes
from . import icc
from .chance import compute_expected_disagreement, count_informative_items, linearize_by_stratum
from .distances import Distance, MasiDistance, NominalDistance
from .estimate import NO_PAIRS, NO_VARIATION, Estimate, normalize_range
from .intervals import COEFFICIENT_BOUNDS, PROPORTION_BOUNDS, Jackknife
from .pairwise import compare_pairs
from .reliability_data import NO_ANNOTATOR, ReliabilityData, count_keys

NamedEstimates = Iterator[tuple[str, Estimate]]
CoefficientFunction = Callable[[ReliabilityData], NamedEstimates]
COEFFICIENT_FUNCTIONS: list[CoefficientFunction] = []
COEFFICIENT_TITLES: dict[str, str] = {}

# MASI compares all sets that share a label, so with more distinct sets it is computed only on request.
_MAX_SETS_FOR_DEFAULT_MASI = 5000
# An expected disagreement below this share of that of all the data is rounding error.
_MIN_EXPECTED_SHARE = 1e-10


def coefficient(**titles: str) -> Callable[[CoefficientFunction], CoefficientFunction]:
    """Return a decorator that adds a function to `agree`. `titles` maps its JSON keys to table titles."""

    def register_function(function: CoefficientFunction) -> CoefficientFunction:
        COEFFICIENT_FUNCTIONS.append(function)
        COEFFICIENT_TITLES.update(titles)
        return function

    return register_function


@coefficient(
    alpha="Krippendorff's alpha",
    alpha_nominal="Krippendorff's alpha, nominal",
    alpha_masi="Krippendorff's alpha, MASI",
)
def estimate_alphas(data: ReliabilityData) -> NamedEstimates:
    yield "alpha", compute_alpha(data.pairable)
    if data.is_level_undecided:
        yield "alpha_nominal", compute_alpha(data.pairable, NominalDistance())
    if data.level == "nominal" and len(data.labels) <= _MAX_SETS_FOR_DEFAULT_MASI and has_label_sets(data):
        yield "alpha_masi", compute_alpha(data.pairable, MasiDistance(data.labels))


@coefficient(icc1="ICC(1)", icck="ICC(k)")
def estimate_one_way_iccs(data: ReliabilityData) -> NamedEstimates:
    if data.is_ordered and data.numbers is not None:
        result = icc.estimate_one_way(data)
        yield from {"icc1": result.icc1, "icck": result.icck}.items()


@coefficient(icc2="ICC(2,1)", icc2k="ICC(2,k)", icc3="ICC(3,1)", icc3k="ICC(3,k)")
def estimate_two_way_iccs(data: ReliabilityData) -> NamedEstimates:
    """Yield the two-way ICCs, which are defined if every annotator rated every item exactly once."""
    if not data.is_ordered or data.numbers is None:
        return
    if reason := _explain_incomplete_design(data):
        yield from dict.fromkeys(icc.TWO_WAY_KEYS, Estimate.from_reason(reason)).items()
    else:
        yield from icc.estimate_two_way(data).items()


@coefficient(fleiss_kappa="Fleiss's kappa")
def estimate_fleiss_kappa(data: ReliabilityData) -> NamedEstimates:
    """Yield Fleiss's kappa, in which each item has the same weight whatever its number of judgements."""
    if data.is_ordered:
        return
    data = data.pairable
    if reason := _explain_undefined(data):
        yield "fleiss_kappa", Estimate.from_reason(reason)
        return
    observed = data.jackknife.resample_sums(data.mismatch_rates)
    expected = compute_expected_disagreement(data, data.proportions, NominalDistance(), with_replacement=True)
    yield "fleiss_kappa", _correct_for_chance(observed, expected, data.jackknife, expected[0])


@coefficient(weighted_kappa="weighted kappa, quadratic", cohen_kappa="Cohen's kappa")
def estimate_cohen_kappas(data: ReliabilityData) -> NamedEstimates:
    """Yield Cohen's kappa, weighted for a scale, of two annotators. With more, each pair has its own."""
    key = "weighted_kappa" if data.is_ordered else "cohen_kappa"
    if len(data.annotators) == 2 and (not data.is_ordered or (data.is_scale and not data.repeat_count)):
        for pair in compare_pairs(data, keys=[key])[0]:
            yield key, pair.coefficients[key]


@coefficient(ac1="Gwet's AC1", ac2="Gwet's AC2, quadratic")
def estimate_gwet_coefficients(data: ReliabilityData) -> NamedEstimates:
    """Yield AC1 for categories and AC2 for a scale. Items with one judgement count in chance agreement."""
    reason = _explain_undefined(data) if len(data.pairable) else NO_PAIRS
    if not data.is_ordered or data.is_level_undecided:
        yield "ac1", Estimate.from_reason(reason) if reason else _compute_gwet_ac1(data)
    if data.is_scale:
        yield "ac2", Estimate.from_reason(reason) if reason else _compute_gwet_ac2(data)


@coefficient(agreement="plain agreement")
def estimate_observed_agreement(data: ReliabilityData) -> NamedEstimates:
    """Yield the proportion of an item's pairs of judgements that are equal, averaged over items."""
    data = data.pairable
    if not len(data):
        yield "agreement", Estimate.from_reason(NO_PAIRS)
        return
    item_counts = data.jackknife.item_counts
    agreements = 1 - _divide_sums(data.jackknife.resample_sums(data.mismatch_rates), item_counts)
    yield "agreement", data.jackknife.build_estimate(agreements, PROPORTION_BOUNDS, item_counts[0])


def compute_alpha(data: ReliabilityData, distance: Distance | None = None) -> Estimate:
    """Return Krippendorff's alpha of pairable `data`. The default `distance` is that of `data.level`."""
    if reason := _explain_undefined(data):
        return Estimate.from_reason(reason)
    if data.is_ordered and data.numbers is None and data.level != "ordinal":
        return Estimate.from_reason(f"{data.level} data are numbers, and these values are labels")
    if data.level == "ratio" and data.scores.min() < 0:
        return Estimate.from_reason("ratio data cannot be negative")
    disagreements = data.compute_disagreements(distance) if distance else data.disagreements
    observed = data.jackknife.resample_sums(disagreements * data.item_sizes)
    expected = compute_expected_disagreement(data, data.cells, distance or data.distance)
    return _correct_for_chance(observed, expected, data.jackknife, count_informative_items(data))


def has_label_sets(data: ReliabilityData) -> bool:
    """Return whether any value of `data` is several labels, joined by an unescaped `|`."""
    return any("|" in label.replace("\\\\", "").replace("\\|", "") for label in data.labels)


def _compute_gwet_ac1(data: ReliabilityData) -> Estimate:
    if data.item_strata is None:
        chance = _compute_label_diversity(data) / (np.count_nonzero(data.marginals) - 1)
    else:
        strata, value_count = data.item_strata, len(data.marginals)
        used_keys = count_keys(pack_codes(strata[data.cells.groups], data.cells.values, value_count))[0]
        label_counts = np.bincount(used_keys // value_count)[strata]
        diversities = linearize_by_stratum(strata, data.proportions, NominalDistance(), with_replacement=True)
        item_chances = np.where(label_counts > 1, diversities / np.maximum(label_counts - 1, 1), 1)
        chance = _divide_sums(data.jackknife.resample_sums(item_chances), data.jackknife.item_counts)
    return _build_gwet_estimate(data, data.pairable.mismatch_rates, chance)


def _compute_gwet_ac2(data: ReliabilityData) -> Estimate:
    # The points span [-1, 1], so a quadratic weight is 1 minus a quarter of the squared difference.
    points = normalize_range(data.positions)
    weight_sum = float((1 - np.subtract.outer(points, points) ** 2 / 4).sum())
    chance = _compute_label_diversity(data) * weight_sum / (len(points) * (len(points) - 1))
    variances = data.pairable.item_moments[1] / (data.pairable.item_sizes - 1)
    return _build_gwet_estimate(data, variances / 2, chance)


def _compute_label_diversity(data: ReliabilityData) -> Numbers:
    """Return, for each resample, the probability that two judgements of random items differ."""
    jackknife = data.jackknife
    return _divide_sums(NominalDistance().sum_expected(data.proportions, jackknife), jackknife.item_counts**2)


def _build_gwet_estimate(data: ReliabilityData, pairable_disagreements: Numbers, chance: Numbers) -> Estimate:
    is_pairable = data.item_sizes > 1
    disagreements = np.zeros(len(is_pairable))
    disagreements[is_pairable] = pairable_disagreements
    observed, item_counts = map(data.jackknife.resample_sums, (disagreements, is_pairable.astype(float)))
    # Weighted disagreements are mostly far below 1, so `item_counts` is not reduced by `chance`.
    return _correct_for_chance(observed, item_counts * (1 - chance), data.jackknife, item_counts[0])


def _explain_undefined(data: ReliabilityData) -> str | None:
    if not len(data):
        return NO_PAIRS
    return NO_VARIATION if np.count_nonzero(data.marginals) < 2 else None


def _explain_incomplete_design(data: ReliabilityData) -> str | None:
    """Return why `data` is not a complete matrix of items by annotators, or None if it is one."""
    if not len(data.pairable):
        return NO_PAIRS
    if data.annotator_codes.min() == NO_ANNOTATOR:
        return "they need to know who gave each rating"
    if data.repeat_count:
        return "they need one rating per rater and item, and repeats are kept"
    if missing_count := len(data.item_sizes) * len(data.annotators) - len(data):
        return f"they need every rater on every item: {format_count(missing_count, 'rating')} missing"
    return icc.ONE_ITEM if len(data.item_sizes) < 2 else None


def _divide_sums(numerators: Numbers, denominators: Numbers) -> Numbers:
    """Return the quotient in each resample, or NaN where `denominators` vanishes."""
    return numerators / np.where(denominators > _MIN_EXPECTED_SHARE * denominators[0], denominators, np.nan)


def _correct_for_chance(
    observed: Numbers, expected: Numbers, jackknife: Jackknife, trial_count: float
) -> Estimate:
    """Return the agreement beyond chance, from the `observed` and `expected` disagreement per resample."""
    if not expected[0] > 0:
        return Estimate.from_reason("each lemma has one sense in all its judgements")
    return jackknife.build_estimate(1 - _divide_sums(observed, expected), COEFFICIENT_BOUNDS, trial_count)
