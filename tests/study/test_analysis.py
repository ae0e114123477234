import csv

import numpy as np
import pytest
from scipy.stats import ranksums
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_validate

import corpus_tools
from corpus_tools import study
from corpus_tools.model import Document, GenericityItem, GenericityJudgement, Span
from support.cli import run_cli
from support.files import SAMPLES


def write_corpus(path, labels, **dimensions):
    """Write a corpus to `path`. Each of `dimensions` is a matrix of ratings, items by raters."""
    items = []
    for index, label in enumerate(labels):
        judgements = [GenericityJudgement(gold=True, genericity=(label,))] + [
            GenericityJudgement(f"{name}-{index // 40}-{rater}", **{name: float(rating)})
            for name, table in dimensions.items()
            for rater, rating in enumerate(table[index])
        ]
        items.append(
            GenericityItem(f"i{index}", noun=Span(0, 4), lemma=f"n{index % 3}", judgements=judgements)
        )
    corpus_tools.write(Document(id="simulated", text="Cats purr.", genericity=items), path)
    return path


def simulate_ratings(icc, effects, random):
    """Return 30 ratings per item, with the variance split between items and raters according to `icc`."""
    effects = (effects - effects.mean()) / effects.std()
    noise = random.normal(size=(len(effects), 30))
    return 0.5 + 0.1 * (icc**0.5 * effects[:, None] + (1 - icc) ** 0.5 * noise)


def test_analyze_recovers_iccs_of_simulated_ratings(tmp_path):
    random, is_generic = np.random.default_rng(0), np.arange(324) < 159
    tables = {
        "inclusiveness": simulate_ratings(0.52, 1.6 * is_generic + random.normal(size=324), random),
        "abstractness": simulate_ratings(0.34, is_generic + random.normal(size=324), random),
    }
    path = write_corpus(
        tmp_path / "c.jsonl", np.where(is_generic, "GENERIC", "NON-GENERIC").tolist(), **tables
    )
    progress_calls = []
    analysis = study.analyze(path, progress=lambda *arguments: progress_calls.append(arguments)).as_dict()
    for name, icc1, icck in (("inclusiveness", 0.52, 0.97), ("abstractness", 0.34, 0.94)):
        reliability, means = analysis["reliability"][name], tables[name].mean(axis=1)
        assert reliability["icc1"]["value"] == pytest.approx(icc1, abs=0.02)
        assert reliability["icck"]["value"] == pytest.approx(icck, abs=0.005)
        assert [item["means"][name] for item in analysis["items"]] == pytest.approx(means)
        test = analysis["rank_sum"][name]
        assert (test["z"], test["p"]) == pytest.approx(tuple(ranksums(means[is_generic], means[~is_generic])))
    accuracy = {name: model["accuracy"]["mean"] for name, model in analysis["regression"].items()}
    assert 0.6 < accuracy["abstractness"] < accuracy["inclusiveness"] < accuracy["both"] + 0.02
    worst_index = np.argmax(np.where(is_generic, -1, 1) * (tables["inclusiveness"].mean(axis=1) - 0.5))
    assert analysis["disagreements"][0]["item"] == f"i{worst_index}"
    assert progress_calls[-1] == (30, 30)


@pytest.mark.filterwarnings("ignore")
def test_analyze_regression_matches_grid_search(tmp_path):
    random, is_generic = np.random.default_rng(1), np.arange(70) < 30
    means = np.clip(random.normal(0.35 + 0.25 * is_generic, 0.2), 0, 1)[:, None]
    labels = np.where(is_generic, "GENERIC", "NON-GENERIC").tolist()
    model = study.analyze(write_corpus(tmp_path / "c.xml", labels, inclusiveness=means), seed=3).regression
    grid = {"solver": ["newton-cg", "lbfgs", "liblinear", "sag", "saga"], "C": [0.001, 0.01, 0.1, 1, 10]}
    inner, outer = (StratifiedKFold(count, shuffle=True, random_state=3) for count in (5, 10))
    search = GridSearchCV(LogisticRegression(random_state=3), grid, cv=inner)
    scores = cross_validate(
        search, means, is_generic, cv=outer, scoring=["accuracy", "precision", "recall", "f1"]
    )
    assert list(model) == ["inclusiveness"]
    for name, actual in {
        "accuracy": model["inclusiveness"].accuracy,
        **model["inclusiveness"].classes["GENERIC"],
    }.items():
        expected = scores[f"test_{name}"]
        assert (actual.mean, actual.sd) == pytest.approx((expected.mean(), expected.std(ddof=1)), abs=0.01)


@pytest.mark.parametrize(
    ("plot_format", "signature"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_analyze_writes_plots_but_skips_regression_for_few_items(tmp_path, plot_format, signature):
    ratings = [[0.9, 0.7], [0.8, 0.6], [0.1, 0.3], [0, 0.2], [0.5, 0.5]]
    labels = ["GENERIC", "GENERIC", "NON-GENERIC", "NON-GENERIC", "CANNOT_DECIDE"]
    path = write_corpus(tmp_path / "c.xml", labels, inclusiveness=ratings)
    (tmp_path / "norms.csv").write_text("Word,Conc.M\nn0,3.01\nn1,3\n")
    result = run_cli(
        "study",
        "analyze",
        path,
        "-o",
        tmp_path / "out",
        "--plots",
        plot_format,
        "--concreteness",
        tmp_path / "norms.csv",
    )
    assert "No regression: too few items: it takes 10 rated items of each label" in result.stderr
    for name in ("histograms", "histograms-by-concreteness"):
        assert (tmp_path / "out" / f"{name}.{plot_format}").read_bytes().startswith(signature)
    rows = list(csv.DictReader((tmp_path / "out" / "items.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [float(row["inclusiveness"]) for row in rows] == pytest.approx(np.mean(ratings, axis=1))
    assert [row["concreteness"] for row in rows] == ["concrete", "abstract", "", "concrete", "abstract"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["GENERIC"] * 4, "only one class"),
        (["GENERIC", "GENERIC", "NON-GENERIC"], "too few items"),
        (["CANNOT_DECIDE"] * 4, "no rated item has the gold label"),
    ],
)
def test_analyze_rejects_labels_that_cannot_be_compared(tmp_path, labels, message):
    path = write_corpus(tmp_path / "c.xml", labels, inclusiveness=[[0.5]] * 4)
    result = run_cli("study", "analyze", path, "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


def test_analyze_rejects_corpus_without_ratings():
    assert "no ratings" in run_cli("study", "analyze", SAMPLES / "study" / "corpus.jsonl").stderr


def test_analyze_uses_means_of_aggregated_table(tmp_path):
    rows = [
        "ID,filename,begin,end,text,target_token,target_lemma,inc_mean,inc_std,abs_mean,abs_std,SitEnt_label"
    ]
    for index, (mean, label) in enumerate(
        [(0.9, "GENERIC"), (0.3, "GENERIC"), (0.1, "NON-GENERIC"), (0.2, "NON-GENERIC")]
    ):
        rows.append(f"1_{index},a.txt,0,3,Cats purr {index} times.,Cats,cat,{mean},0.1,0.2,0.1,{label}")
    (tmp_path / "means.csv").write_text("\n".join(rows))
    analysis = run_cli("study", "analyze", tmp_path / "means.csv", "--json").json
    assert analysis["rank_sum"]["inclusiveness"]["medians"] == pytest.approx(
        {"GENERIC": 0.6, "NON-GENERIC": 0.15}
    )
    assert "only means" in analysis["not_done"]["ICC for inclusiveness"]
    assert [item["sentence"] for item in analysis["disagreements"]] == ["**Cats** purr 1 times."]


def test_analyze_gives_exact_rank_sum_p_for_few_items(tmp_path):
    ratings = np.array([[0.9], [0.8], [0.7], [0.3], [0.2], [0.1]]) + np.array([0, 0.01])
    path = write_corpus(tmp_path / "c.xml", ["GENERIC"] * 3 + ["NON-GENERIC"] * 3, inclusiveness=ratings)
    assert study.analyze(path).rank_sum["inclusiveness"].p == pytest.approx(0.1)
