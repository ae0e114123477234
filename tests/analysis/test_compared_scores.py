"""`compare`."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score

import corpus_tools
from support.cli import run_cli
from support.files import SAMPLES

GOLD, SYSTEMS = SAMPLES / "evaluation/truth.csv", SAMPLES / "evaluation/systems"


def make_frame(values, column="label"):
    return pd.DataFrame({"item": [f"i{index}" for index in range(len(values))], column: values})


def test_compare_ranks_a_directory_with_the_figures_of_score():
    result = run_cli("compare", "--gold", GOLD, SYSTEMS, "--measure", "macro-F1", "--json").json
    assert [(system["name"], system["group"]) for system in result["systems"]] == [
        ("large", "a"),
        ("small", "a"),
        ("keywords", "b"),
    ]
    for system in result["systems"]:
        expected = corpus_tools.score(GOLD, SYSTEMS / f"{system['name']}.csv").intervals[
            "labels.label.macro.f1"
        ]
        assert [system["score"], *system["ci"]] == pytest.approx([expected.value, *expected.ci])
    first, second = result["systems"][:2]
    assert result["pairs"][0]["difference"] == pytest.approx(first["score"] - second["score"])
    assert (
        [pair["ci"][0] > 0 for pair in result["pairs"]]
        == [pair["p"] < 0.05 for pair in result["pairs"]]
        == [False, True, True]
    )


def test_compare_is_seeded_and_applies_holms_correction():
    first, second, other = (corpus_tools.compare(GOLD, SYSTEMS, seed=seed).pairs for seed in (1, 1, 2))
    assert first == second != other
    ordered = sorted(first, key=lambda pair: pair.p_unadjusted)
    expected = np.maximum.accumulate(
        [pair.p_unadjusted * factor for pair, factor in zip(ordered, (3, 2, 1), strict=True)]
    )
    assert [pair.p for pair in ordered] == pytest.approx(expected)


def test_accuracy_test_agrees_with_mcnemars_exact_test():
    gold = ["a", "b"] * 50
    left, right = ["b", "a"] * 4 + gold[8:], gold[:82] + ["b", "a"] * 9
    [pair] = corpus_tools.compare(
        make_frame(gold), {"left": make_frame(left), "right": make_frame(right)}
    ).pairs
    assert (pair.better, pair.difference) == ("left", pytest.approx(0.1))
    assert pair.p == pytest.approx(stats.binomtest(8, 26).pvalue, abs=0.01)


def test_macro_f1_test_agrees_with_scipys_exact_permutation_test():
    gold, *systems = ([*labels] for labels in ("aabbccab", "aabbccax", "abycaabb"))

    def compute_difference(left, right):
        return np.subtract(*(f1_score([*map(ord, gold)], codes, average="macro") for codes in (left, right)))

    expected = stats.permutation_test(
        [[*map(ord, labels)] for labels in systems], compute_difference, permutation_type="samples"
    )
    result = corpus_tools.compare(make_frame(gold), list(map(make_frame, systems)), measure="macro.f1")
    assert (result.pairs[0].p, result.permutations) == (pytest.approx(expected.pvalue), 256)


def test_compare_ranks_the_lowest_error_first():
    gold = np.linspace(0, 1, 40)
    systems = {
        "shifted": make_frame(gold + 0.5, "rating"),
        "noisy": make_frame(gold + np.resize([0.1, -0.2], 40), "rating"),
    }
    assert corpus_tools.compare(make_frame(gold, "rating"), systems).systems[0].name == "shifted"
    [pair] = corpus_tools.compare(make_frame(gold, "rating"), systems, measure="mae").pairs
    assert (pair.better, pair.difference, pair.significant) == ("noisy", pytest.approx(0.35), True)


def test_each_annotator_of_a_table_is_a_system():
    result = corpus_tools.compare(
        GOLD, SAMPLES / "evaluation/labels.csv", where=["annotator!=ada", "annotator!=ben"]
    )
    assert {system.name for system in result.systems} == {"cleo", "large", "small", "keywords"}


def test_identical_systems_cannot_be_told_apart():
    [pair] = corpus_tools.compare(GOLD, dict.fromkeys("ab", SYSTEMS / "large.csv")).pairs
    assert (pair.difference, pair.p) == (0, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([SYSTEMS / "large.csv"], "at least two systems"),
        ([SYSTEMS, "--measure", "pearson"], "labels.label.accuracy"),
        ([SYSTEMS, "--measure", "f1"], "several measures"),
    ],
)
def test_compare_explains_bad_arguments(arguments, message):
    result = run_cli("compare", "--gold", GOLD, *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize(("wrong_counts", "is_significant"), [((50, 52, 48), True), ((90, 0, 0), False)])
def test_few_documents_differ_only_if_each_shows_it(tmp_path, wrong_counts, is_significant):
    for name, counts in (("gold", (0, 0, 0)), ("perfect", (0, 0, 0)), ("worse", wrong_counts)):
        lines = (
            f"d{number} d{number}.{index} {'b' if index < count else 'a'}\n"
            for number, count in enumerate(counts)
            for index in range(100)
        )
        (tmp_path / name).write_text("".join(lines))
    result = corpus_tools.compare(tmp_path / "gold", tmp_path)
    assert (result.test, result.resampled, result.pairs[0].significant) == ("t", "document", is_significant)
    assert result.pairs[0].p == pytest.approx(stats.ttest_1samp(wrong_counts, 0).pvalue)
