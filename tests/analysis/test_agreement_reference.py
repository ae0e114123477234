"""Compares the coefficients with those of reference packages, on random designs with missing cells."""

import warnings
from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, reject
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import corpus_tools

SHAPES = st.tuples(st.integers(2, 9), st.integers(2, 5))
SCALE_VALUES = [0, 1, 2, 3, 4.5, 17, 1000]
COMPLETE_MATRICES = arrays(float, SHAPES, elements=st.sampled_from(SCALE_VALUES), fill=st.nothing())
SPARSE_MATRICES = arrays(
    float, SHAPES, elements=st.sampled_from([np.nan, np.nan, *SCALE_VALUES]), fill=st.nothing()
)


@pytest.fixture(scope="module")
def agree(tmp_path_factory):
    """A function that returns the agreement on a matrix of items by raters."""
    path = tmp_path_factory.mktemp("designs") / "design.csv"

    def compute_agreement(table, format_value=str, **options):
        cells = [(index, value) for index, value in np.ndenumerate(table) if not np.isnan(value)]
        if len(cells) < 2:
            reject()
        rows = (
            f"d,ratings,i{item},v,r{rater},false,{format_value(value)}\n" for (item, rater), value in cells
        )
        path.write_text("document,layer,item,field,annotator,gold,value\n" + "".join(rows))
        return corpus_tools.agree(path, **options).results[0]

    return compute_agreement


def has_variation(table):
    pairable = table[np.isfinite(table).sum(axis=1) > 1]
    return len(set(pairable[np.isfinite(pairable)])) > 1


def approximate(value):
    return pytest.approx(value, abs=1e-8)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
@given(table=SPARSE_MATRICES)
def test_alpha_matches_the_krippendorff_package(agree, level, table):
    expected = (
        approximate(krippendorff.alpha(table.T, level_of_measurement=level)) if has_variation(table) else None
    )
    assert agree(table, level=level).coefficients["alpha"].value == expected


@given(table=arrays(float, SHAPES, elements=st.sampled_from([np.nan, *range(1, 16)]), fill=st.nothing()))
def test_masi_alpha_matches_nltk(agree, table):
    from nltk.metrics import AnnotationTask, masi_distance

    def decode_labels(bits):
        return [label for bit, label in enumerate("abcd") if int(bits) >> bit & 1]

    assume(has_variation(table))
    cells = [(index, value) for index, value in np.ndenumerate(table) if not np.isnan(value)]
    task = AnnotationTask(
        [(rater, item, frozenset(decode_labels(value))) for (item, rater), value in cells], masi_distance
    )
    result = agree(table, lambda bits: "|".join(decode_labels(bits)), level="masi")
    assert result.coefficients["alpha"].value == approximate(task.alpha())


@given(table=COMPLETE_MATRICES)
def test_fleiss_kappa_matches_statsmodels(agree, table):
    from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    assume(has_variation(table))
    expected = fleiss_kappa(aggregate_raters(table)[0])
    assert agree(table, level="nominal").coefficients["fleiss_kappa"].value == approximate(expected)


@given(table=SPARSE_MATRICES)
def test_pairwise_coefficients_match_statsmodels_and_scipy(agree, table):
    from scipy.stats import pearsonr
    from statsmodels.stats.inter_rater import cohens_kappa

    nominal_pairs, interval_pairs = (
        {pair.annotators: pair for pair in agree(table, level=level).pairs} for level in ("nominal", None)
    )
    for left, right in combinations(range(table.shape[1]), 2):
        shared_items, names = table[:, [left, right]], (f"r{left}", f"r{right}")
        shared_items = shared_items[np.isfinite(shared_items).all(axis=1)]
        assert (nominal_pairs[names].items if names in nominal_pairs else 0) == len(shared_items)
        if len(shared_items) > 1 and has_variation(shared_items):
            with warnings.catch_warnings(action="ignore"):
                reference = cohens_kappa(
                    (shared_items[:, 0, None] == SCALE_VALUES).T.astype(float)
                    @ (shared_items[:, 1, None] == SCALE_VALUES)
                )
            kappa = nominal_pairs[names].coefficients["cohen_kappa"]
            assert kappa.value == approximate(reference.kappa)
        if len(shared_items) > 3 and np.ptp(shared_items, axis=0).all():
            reference, r = pearsonr(*shared_items.T), interval_pairs[names].coefficients["correlation"]
            assert r.value == approximate(reference.statistic)
            if abs(r.value) < 1 - 1e-9:
                assert r.ci == pytest.approx(tuple(reference.confidence_interval()), abs=1e-6)


@given(table=SPARSE_MATRICES)
def test_unbalanced_icc_matches_one_way_anova(agree, table):
    from scipy.stats import f_oneway

    items = [row[np.isfinite(row)] for row in table if np.isfinite(row).any()]
    assume(len(items) > 1 and any(map(np.ptp, items)))
    f, sizes = f_oneway(*items).statistic, np.array([len(ratings) for ratings in items])
    assume(f > 1e-9)
    k0 = (sizes.sum() - sizes @ sizes / sizes.sum()) / (len(items) - 1)
    icc1, harmonic_mean = (f - 1) / (f + k0 - 1), len(items) / (1 / sizes).sum()
    coefficients = agree(table).coefficients
    assert coefficients["icc1"].value == approximate(icc1)
    if (denominator := 1 + (harmonic_mean - 1) * icc1) > 1e-3:
        assert coefficients["icck"].value == pytest.approx(harmonic_mean * icc1 / denominator, abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_balanced_iccs_match_pingouin(agree, seed):
    import pingouin

    rng = np.random.default_rng(seed)
    table = rng.normal(size=(8 + seed, 2 + seed)) + 3 * rng.normal(size=(8 + seed, 1))
    table += rng.normal(size=2 + seed)
    long_table = pd.DataFrame(table).stack().rename_axis(["item", "rater"]).reset_index(name="value")
    reference = pingouin.intraclass_corr(long_table, "item", "rater", "value")
    coefficients = agree(table).coefficients
    estimates = [coefficients[name] for name in ("icc1", "icc2", "icc3", "icck", "icc2k", "icc3k")]
    assert [estimate.value for estimate in estimates] == approximate(list(reference["ICC"]))
    intervals = reference[next(column for column in reference if column.startswith("CI"))]
    assert np.array([estimate.ci for estimate in estimates]) == pytest.approx(
        np.vstack(intervals), abs=0.0051
    )


@pytest.mark.parametrize(
    ("level", "items", "point_count"),
    [("nominal", 60, 4), ("ordinal", 60, 4), ("interval", 60, 7), ("ratio", 60, 7), ("ordinal", 2500, 3)],
)
def test_alpha_interval_matches_a_naive_bootstrap(agree, level, items, point_count):
    rng = np.random.default_rng(1)
    table = (
        (rng.normal(size=(items, 1)) + 0.6 * rng.normal(size=(items, 3)) + point_count / 2)
        .clip(1, point_count)
        .round()
    )
    counts = (table[:, :, None] == np.arange(1, point_count + 1)).sum(axis=1)
    resampled = [
        krippendorff.alpha(
            value_counts=counts[rng.integers(0, items, items)],
            value_domain=np.arange(1, point_count + 1),
            level_of_measurement=level,
        )
        for _ in range(1500)
    ]
    low, high = np.quantile(resampled, [0.025, 0.975])
    interval = agree(table, level=level).coefficients["alpha"].ci
    assert interval == pytest.approx((low, high), abs=0.15 * (high - low))


@pytest.mark.parametrize("seed", range(5))
def test_gwet_coefficients_match_irrcac(agree, seed):
    coefficients_class = pytest.importorskip("irrCAC.raw").CAC  # installed by CI: it pins old libraries
    rng = np.random.default_rng(seed)
    points = np.array([1.0, 2, 3, 5, 8])
    table = points[(rng.integers(0, 5, (40, 1)) + rng.integers(-1, 2, (40, 2 + seed))).clip(0, 4)]
    table[:, 1:][rng.random((40, 1 + seed)) < 0.3] = np.nan
    for key, level, weights in (("ac1", "nominal", "identity"), ("ac2", "interval", "quadratic")):
        reference = coefficients_class(
            pd.DataFrame(table), weights, categories=list(points), digits=12
        ).gwet()["est"]
        assert agree(table, level=level).coefficients[key].value == approximate(
            reference["coefficient_value"]
        )


@pytest.mark.parametrize("seed", range(5))
def test_weighted_kappa_matches_scikit_learn(agree, seed):
    from sklearn.metrics import cohen_kappa_score

    rng = np.random.default_rng(seed)
    table = (rng.integers(0, 5, (30, 1)) + rng.integers(-1, 3, (30, 2))).clip(0, 4)
    expected = cohen_kappa_score(*table.T, labels=range(5), weights="quadratic")
    result = agree(table, "abcde".__getitem__, order="a,b,c,d,e")
    assert result.coefficients["weighted_kappa"].value == approximate(expected)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
@given(table=SPARSE_MATRICES)
def test_alpha_without_each_annotator_matches_the_krippendorff_package(agree, level, table):
    assume(has_variation(table))
    for row in agree(table, level=level).against_the_rest:
        remaining = np.delete(table, int(row.annotator[1:]), axis=1)
        if has_variation(remaining):
            expected = krippendorff.alpha(remaining.T, level_of_measurement=level)
            assert row.alpha_without == pytest.approx(expected, abs=1e-6)
        else:
            assert row.alpha_without is None
