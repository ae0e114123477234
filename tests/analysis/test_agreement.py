"""`agree` on published examples and on edge cases."""

import pytest

import corpus_tools
from corpus_tools.analysis.agreement import arrays
from support.cli import run_cli
from support.files import SAMPLES


def write_table(tmp_path, *rows):
    path = tmp_path / "ratings.csv"
    path.write_text("item,annotator,value\n" + "".join(row + "\n" for row in rows), encoding="utf-8")
    return path


def write_ratings(tmp_path, **raters):
    rows = (
        f"i{index},{name},{value}" for name, values in raters.items() for index, value in enumerate(values)
    )
    return write_table(tmp_path, *rows)


def run_agree(*arguments):
    [result] = run_cli("agree", *arguments, "--json").json["results"]
    return result


def get_coefficients(result):
    return {name: estimate["value"] for name, estimate in result["coefficients"].items()}


def approximate(value):
    return pytest.approx(value, abs=5e-7)


def test_agree_reproduces_the_sitent_alphas(data_directory):
    results = run_cli("agree", data_directory / "sitent/annotations_xml", "--json").json["results"]
    statistics = {
        result["field"]: (
            result["judgements"],
            result["items"] - result["excluded"]["single-judgement"],
            get_coefficients(result)["alpha"],
        )
        for result in results
    }
    assert statistics == {
        "situation_type": (119647, 39980, approximate(0.676120)),
        "genericity": (114362, 38044, approximate(0.668662)),
        "habituality": (114317, 38041, approximate(0.685730)),
        "aspect": (114350, 38048, approximate(0.695057)),
    }
    [genericity] = [result for result in results if result["field"] == "genericity"]
    assert genericity["resampled"] == "document"
    assert genericity["coefficients"]["alpha"]["ci"] == pytest.approx([0.623, 0.708], abs=0.01)
    assert all(item["text"] for result in results for item in result["disputed"])


def test_agree_reproduces_shrout_and_fleiss_1979(data_directory):
    result = run_agree(data_directory / "ratings/reference/shrout_fleiss_1979.csv")
    expected = {"icc1": 0.165742, "icck": 0.442797, "icc2": 0.289764, "icc2k": 0.620051}
    expected |= {"icc3": 0.714841, "icc3k": 0.909316, "alpha": 0.147308}
    assert {name: get_coefficients(result)[name] for name in expected} == approximate(expected)
    assert result["coefficients"]["icc1"]["ci"] == approximate([-0.132932, 0.722560])
    assert result["raters_needed"] == {"target": 0.8, "raters": 21, "at_worst": None}


@pytest.mark.parametrize(
    ("level", "alpha"),
    [("nominal", "0.743"), ("ordinal", "0.815"), ("interval", "0.849"), ("ratio", "0.797")],
)
def test_agree_leads_with_alpha_at_three_decimals(data_directory, level, alpha):
    stdout = run_cli(
        "agree", data_directory / "ratings/reference/krippendorff_4x12.csv", "--level", level
    ).stdout
    assert f"alpha, {level} {alpha} " in " ".join(stdout.splitlines()[3].split())
    assert "41 judgements of 12 items by 4 annotators" in stdout


def test_icck_uses_the_harmonic_mean_of_the_rating_counts(data_directory):
    result = run_agree(data_directory / "ratings/reference/krippendorff_4x12.csv")
    assert (result["k0"], result["k_harmonic"]) == approximate((3.392461, 2.88))
    assert (get_coefficients(result)["icc1"], get_coefficients(result)["icck"]) == approximate(
        (0.849680, 0.942127)
    )


def test_agree_reproduces_fleiss_1971(data_directory):
    coefficients = get_coefficients(run_agree(data_directory / "ratings/reference/fleiss_1971.csv"))
    assert (coefficients["alpha"], coefficients["fleiss_kappa"]) == (
        approximate(0.433410),
        approximate(0.430245),
    )


def test_agree_keeps_repeats_in_the_leoka_export(data_directory):
    result = run_agree(
        data_directory / "ratings/label-studio-leoka", "--field", "category", "--repeats", "keep"
    )
    assert (result["judgements"], result["items"], result["annotators"]) == (330, 130, 3)
    assert get_coefficients(result)["alpha"] == approximate(0.071133)


def test_alpha_can_be_negative(tmp_path):
    coefficients = get_coefficients(run_agree(write_ratings(tmp_path, A="xy", B="yx")))
    assert coefficients == approximate(
        {"alpha": -0.5, "fleiss_kappa": -1, "cohen_kappa": -1, "ac1": -1, "agreement": 0}
    )


@pytest.mark.parametrize("constant_values", [["x", "x", "x"], [0.1, 0.1, 0.1]])
def test_coefficients_are_undefined_for_constant_values(tmp_path, constant_values):
    path = write_ratings(tmp_path, A=constant_values, B=constant_values, C=constant_values)
    coefficients = run_agree(path)["coefficients"]
    assert coefficients.pop("agreement")["value"] == 1
    assert {(estimate["value"], estimate["reason"]) for estimate in coefficients.values()} == {
        (None, "all judgements have the same value")
    }
    assert "undefined  all judgements have the same value" in run_cli("agree", path).stdout


def test_agree_fails_for_one_annotator(tmp_path):
    path = write_ratings(tmp_path, A=[1, 2, 3])
    [result] = corpus_tools.agree(path).results
    assert {estimate.reason for estimate in result.coefficients.values()} == {"no item has two judgements"}
    assert result.excluded["single-judgement"] == 3
    outcome = run_cli("agree", path)
    assert (outcome.exit_code, 'every judgement is by "A"' in outcome.stderr) == (1, True)


def test_agree_rejects_a_corpus_with_only_gold():
    result = run_cli("agree", SAMPLES / "senseval")
    assert result.exit_code == 1
    assert "gold never counts" in result.stderr


@pytest.mark.parametrize(
    ("repeats", "equivalent_row"), [("first", "a,A,1"), ("mean", "a,A,3"), ("keep", None)]
)
def test_agree_applies_the_repeat_policy(tmp_path, repeats, equivalent_row):
    other_rows = ["a,B,2", "b,A,4", "b,B,5", "c,A,1", "c,B,1"]
    result = run_agree(write_table(tmp_path, "a,A,1", *other_rows, "a,A,5"), "--repeats", repeats)
    expected = run_agree(
        write_table(tmp_path, *([equivalent_row] if equivalent_row else ["a,A,1", "a,C,5"]), *other_rows)
    )
    assert get_coefficients(result) == approximate(get_coefficients(expected))
    assert result["excluded"]["repeated"] == (0 if repeats == "keep" else 1)


@pytest.mark.parametrize(("factor", "shift"), [(1e300, 0), (1e-300, 0), (1, 1e12)])
def test_coefficients_are_invariant_under_linear_rescaling(tmp_path, factor, shift):
    raters = {"A": [1, 2, 4, 7, 3], "B": [2, 2, 5, 6, 1], "C": [1, 3, 3, 7, 2]}
    rescaled = {name: [value * factor + shift for value in scores] for name, scores in raters.items()}
    actual, expected = (
        get_coefficients(run_agree(write_ratings(tmp_path, **ratings), "--level", "interval"))
        for ratings in (rescaled, raters)
    )
    assert actual == approximate(expected)


def test_ordinal_alpha_requires_an_order_of_labels(tmp_path):
    ranks = {"A": [0, 1, 2, 2, 0], "B": [1, 1, 2, 0, 0]}
    expected = get_coefficients(run_agree(write_ratings(tmp_path, **ranks), "--level", "ordinal"))["alpha"]

    def write_labels(*labels):
        return write_ratings(
            tmp_path, **{name: [labels[rank] for rank in scores] for name, scores in ranks.items()}
        )

    assert get_coefficients(
        run_agree(write_labels("1 - bad", "2 - so-so", "10 - good"), "--level", "ordinal")
    )["alpha"] == approximate(expected)
    path = write_labels("low", "mid", "high")
    assert get_coefficients(run_agree(path, "--order", "Low, mid, high"))["alpha"] == approximate(expected)
    result = run_cli("agree", path, "--level", "ordinal")
    assert (result.exit_code, "--order" in result.stderr) == (2, True)
    scheme = tmp_path / "scheme.toml"
    scheme.write_text('[layers.ratings.fields.value]\nlabels = ["low", "mid", "high"]\n')
    assert get_coefficients(run_agree(path, "--level", "ordinal", "--scheme", scheme))[
        "alpha"
    ] == approximate(expected)


@pytest.mark.parametrize(
    ("ratings", "level", "reason"), [("xy", "interval", "labels"), ([-1, 2], "ratio", "negative")]
)
def test_alpha_is_undefined_if_the_level_does_not_fit_the_values(tmp_path, ratings, level, reason):
    alpha = run_agree(write_ratings(tmp_path, A=ratings, B=ratings), "--level", level)["coefficients"][
        "alpha"
    ]
    assert alpha["value"] is None
    assert reason in alpha["reason"]


def test_field_option_prefers_a_field_to_a_layer_of_the_same_name():
    assert run_agree(SAMPLES / "sitent", "--field", "genericity")["field"] == "genericity"
    assert run_agree(SAMPLES / "sitent", "--field", "Genericity.Aspect")["field"] == "aspect"


def test_array_alpha_ignores_missing_values():
    items, ratings = [0, 0, 5, 5, 7, 7], [1, 2, 2, 1, 3, float("nan")]
    assert arrays.alpha(items, ratings, "interval", seed=None).value == approximate(-0.5)
    low, high = arrays.alpha(items, ratings).ci
    assert low < -0.5 < high


def test_field_option_suggests_a_correction_for_a_typo():
    result = run_cli("agree", SAMPLES / "sitent", "--field", "habitualty")
    assert (result.exit_code, "did you mean habituality?" in result.stderr) == (2, True)


def test_diagnostics_locate_disagreement_on_labels(tmp_path):
    result = run_agree(write_ratings(tmp_path, A="xxyyz", B="xxyyz", C="xyxzz", D="xxyyy"))
    assert result["confusion"] == {"labels": ["x", "y", "z"], "pairs": [[9, 6, 0], [6, 6, 6], [0, 6, 3]]}
    assert [(pair["labels"], pair["share"]) for pair in result["confused"]] == [
        (["x", "y"], 0.5),
        (["y", "z"], 0.5),
    ]
    assert result["against_the_rest"][0]["annotator"] == "C"
    assert result["against_the_rest"][0]["agreement"] == approximate(1 / 3)
    assert result["disputed"][0]["values"] == {"x": 3, "y": 1}
    assert result["disputed"][0]["annotators"] == {"x": ["A", "B", "D"], "y": ["C"]}
    assert "i0" not in [item["item"] for item in result["disputed"]]
    binary_result = run_agree(write_ratings(tmp_path, A="xxooo", B="xxooo", C="xoxoo", D="xxooo"))
    assert result["labels"][0]["alpha"] == approximate(get_coefficients(binary_result)["alpha"])


def test_diagnostics_locate_disagreement_on_ratings(tmp_path):
    result = run_agree(
        write_ratings(tmp_path, A=[1, 2, 3, 4], B=[1, 2, 3, 4], C=[3, 4, 5, 6], D=[9, 3, 2, 1])
    )
    lowest = result["against_the_rest"][0]
    assert (lowest["annotator"], lowest["bias"]) == ("D", approximate(3.75 - 9.5 / 3))
    assert (result["disputed"][0]["item"], result["disputed"][0]["mean"]) == ("i0", approximate(3.5))


def test_agree_gives_the_same_estimates_in_every_format(tmp_path):
    expected = [result.coefficients for result in corpus_tools.agree(SAMPLES / "sitent").results]
    for name in ("corpus.xml", "corpus.csv"):
        corpus_tools.convert(SAMPLES / "sitent", tmp_path / name)
        assert [result.coefficients for result in corpus_tools.agree(tmp_path / name).results] == expected


def test_agree_limits_pairs_to_the_most_active_annotators(tmp_path):
    rows = (f"i{item},r{rater},l{item}-{rater // 2}" for item in range(20) for rater in range(5000))
    path = write_table(tmp_path, *rows)
    result = run_agree(path)
    assert get_coefficients(result)["agreement"] == approximate(1 / 4999)
    assert (len(result["labels"]), len(result["against_the_rest"])) == (50000, 5000)
    assert (len(result["pairs"]), result["unpaired_annotators"]) == (4950, 4900)


def test_unexplained_integers_get_both_alphas(tmp_path):
    path = write_ratings(tmp_path, A=[0, 1, 2, 3, 3], B=[1, 1, 2, 2, 3])
    result = run_agree(path)
    assert result["annotator_names"] == ["A", "B"]
    for key, level in (("alpha", "interval"), ("alpha_nominal", "nominal")):
        coefficients = run_agree(path, "--level", level)["coefficients"]
        assert result["coefficients"][key] == coefficients["alpha"]
        assert "alpha_nominal" not in coefficients


def test_likert_wordings_are_ordinal(tmp_path):
    words = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    ranks = {"A": [0, 1, 2, 3, 4, 4], "B": [1, 1, 3, 2, 4, 3]}
    expected = get_coefficients(run_agree(write_ratings(tmp_path, **ranks), "--level", "ordinal"))
    path = write_ratings(tmp_path, **{name: [words[rank] for rank in row] for name, row in ranks.items()})
    actual = get_coefficients(run_agree(path))
    assert actual == approximate(
        {key: expected[key] for key in ("alpha", "weighted_kappa", "ac2", "agreement")}
    )
    assert "Cohen's kappa" not in run_cli("agree", path).stdout


def test_weighted_kappa_counts_unused_points_of_the_order(tmp_path):
    expected = get_coefficients(run_agree(write_ratings(tmp_path, A=[1, 2, 4, 4], B=[2, 2, 4, 1])))
    actual = get_coefficients(run_agree(write_ratings(tmp_path, A="abdd", B="bbda"), "--order", "a,b,c,d"))
    assert actual["weighted_kappa"] == approximate(expected["weighted_kappa"])


def test_two_way_iccs_name_the_missing_ratings(tmp_path):
    result = run_agree(write_ratings(tmp_path, A=[1, 2, 3], B=[3, 4, 5], C=[5, 6]))
    assert result["coefficients"]["icc3"]["value"] is None
    assert "1 rating missing" in result["coefficients"]["icc3"]["reason"]


def test_anonymous_raters_are_in_no_figure_by_annotator(tmp_path):
    result = run_agree(write_ratings(tmp_path, **{"anonymous-1": "xxy", "anonymous-2": "xyy"}))
    assert (result["pairs"], result["against_the_rest"], result["judgements"]) == ([], [], 6)
    assert "cohen_kappa" not in result["coefficients"]


def test_agree_says_why_no_judgement_is_left(tmp_path):
    outcome = run_cli("agree", write_ratings(tmp_path, A=["NA", "NA"], B=["NA", "NA"]))
    assert outcome.exit_code == 1
    assert "missing" in outcome.stderr
    assert "--annotator-from" not in outcome.stderr


@pytest.mark.parametrize("items", [[-1, 0, 0, 1], [-1, 0, 0, 1000]])
def test_alpha_rejects_negative_item_index(items):
    with pytest.raises(ValueError, match="cannot be negative, got -1"):
        arrays.alpha(items, [1, 2, 2, 1])
