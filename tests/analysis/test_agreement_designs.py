"""`agree` on documents, lemmas, groups and candidates, and the properties of its intervals."""

import numpy as np
import pytest

import corpus_tools
from corpus_tools.analysis.agreement.f_distribution import compute_critical_values
from corpus_tools.analysis.agreement.intervals import compute_t_quantiles, estimate_groups
from corpus_tools.model import Document, SenseItem, SenseJudgement, Span
from support.cli import run_cli
from support.span_builders import write_corpus


def build_sense_document(document_id, votes_by_lemma, **metadata):
    """Return a document with one item for each string of votes, in which annotator A gave the first."""
    votes = [(lemma, senses) for lemma, rows in votes_by_lemma.items() for senses in rows]
    items = [
        SenseItem(
            f"w{index}",
            lemma=lemma,
            words=[Span(index, index + 1)],
            judgements=[
                SenseJudgement(name, senses=(f"{lemma}.{sense}",))
                for name, sense in zip("ABC", senses, strict=False)
            ],
        )
        for index, (lemma, senses) in enumerate(votes)
    ]
    return Document(id=document_id, text="x" * len(items), senses=items, metadata=metadata)


def write_labels(path, **labels_by_annotator):
    rows = (
        f"i{index},{name},{label}\n"
        for name, row in labels_by_annotator.items()
        for index, label in enumerate(row)
    )
    path.write_text("item,annotator,label\n" + "".join(rows))
    return path


@pytest.fixture
def mixed_corpus(tmp_path):
    """Two documents with perfect agreement, and two with chance agreement."""
    easy, hard = {"bank": ["11", "22"] * 20}, {"bank": ["11", "12", "21", "22"] * 10}
    documents = [
        build_sense_document(f"{genre}{index}", votes, genre=genre)
        for genre, votes in (("easy", easy), ("hard", hard))
        for index in range(2)
    ]
    return write_corpus(tmp_path, *documents)


def test_intervals_resample_documents(mixed_corpus):
    [result] = corpus_tools.agree(mixed_corpus).results
    assert result.resampled == "document"
    for key in ("alpha", "fleiss_kappa", "cohen_kappa", "ac1"):
        low, high = result.coefficients[key].ci
        assert (low < 0.05, high > 0.9) == (True, True)
    assert "resample documents; the raters are fixed" in " ".join(
        run_cli("agree", mixed_corpus).stdout.split()
    )
    [result] = corpus_tools.agree(mixed_corpus, resample="item").results
    assert (result.resampled, result.coefficients["alpha"].ci) == (
        "item",
        pytest.approx((0.36, 0.63), abs=0.02),
    )


def test_agree_lists_the_documents_with_least_agreement(mixed_corpus):
    [result] = corpus_tools.agree(mixed_corpus).results
    assert [(row.document, row.agreement) for row in result.disputed_documents] == [
        ("hard0", 0.5),
        ("hard1", 0.5),
    ]
    assert result.disputed_documents[0].alpha == pytest.approx(0, abs=0.01)


def test_agree_gives_one_result_for_each_group(mixed_corpus):
    output = run_cli("agree", mixed_corpus, "--by", "genre", "--json").json
    kappas = {
        name: group["results"][0]["coefficients"]["cohen_kappa"]["value"]
        for name, group in output["groups"].items()
    }
    assert (output["by"], kappas) == ("genre", pytest.approx({"easy": 1, "hard": 0}))
    assert "senses: sense: by genre" in run_cli("agree", mixed_corpus, "--by", "genre").stdout
    outcome = run_cli("agree", mixed_corpus, "--by", "gnere")
    assert (outcome.exit_code, "did you mean genre?" in outcome.stderr) == (2, True)


def test_chance_agreement_on_senses_is_within_each_lemma(tmp_path):
    independent = ["11", "12", "21", "22"] * 10
    document = build_sense_document("d", dict.fromkeys(("bank", "bass", "seal"), independent))
    [result] = corpus_tools.agree(write_corpus(tmp_path, document)).results
    values = [result.coefficients[key].value for key in ("cohen_kappa", "fleiss_kappa", "ac1", "alpha")]
    assert (result.chance_within, values) == ("lemma", pytest.approx([0, 0, 0, 1 / 80]))


def test_alpha_without_an_annotator_keeps_chance_within_lemmas(tmp_path):
    votes = {"bank": ["112", "221", "121", "11"], "bass": ["111", "212", "22"], "seal": ["12"]}
    path = write_corpus(tmp_path, build_sense_document("d", votes))
    for row in corpus_tools.agree(path).results[0].against_the_rest:
        [expected] = corpus_tools.agree(path, candidate=row.annotator).results
        assert row.alpha_without == pytest.approx(expected.coefficients["alpha"].value)


@pytest.mark.parametrize(
    ("left", "right"), [("x" + "o" * 19,) * 2, ("x" + "o" * 19, "o" * 20), ("xo" * 10,) * 2]
)
def test_no_interval_has_zero_width(tmp_path, left, right):
    [result] = corpus_tools.agree(write_labels(tmp_path / "labels.csv", A=left, B=right)).results
    for estimate in result.coefficients.values():
        assert estimate.ci[1] - estimate.ci[0] > 0.1 if estimate.ci else estimate.reason
    if left == right:
        assert result.coefficients["agreement"].ci == pytest.approx((0.839, 1), abs=5e-4)


@pytest.mark.parametrize(
    ("unit_count", "unit_size", "shape"), [(5, 40, (4, 1)), (50, 1, (95, 5)), (30, 1, (7, 3))]
)
def test_intervals_of_proportions_cover(unit_count, unit_size, shape):
    rng, sizes = np.random.default_rng(0), np.full(2000 * unit_count, float(unit_size))
    sums = np.c_[rng.binomial(unit_size, rng.beta(*shape, len(sizes))), sizes]
    runs = np.arange(2000).repeat(unit_count)
    estimates = estimate_groups(runs, sums, lambda totals: totals[:, 0] / totals[:, 1], (0, 1), sizes)
    assert 0.92 < np.mean([row.ci[0] <= shape[0] / sum(shape) <= row.ci[1] for row in estimates]) < 0.98


def test_quantiles_match_scipy():
    from scipy import stats

    dfs = np.geomspace(1, 5000, 200)
    assert compute_t_quantiles(dfs) == pytest.approx(stats.t.ppf(0.975, dfs), rel=0.005)
    for df1, df2 in ((1000, 1000), (1000, 10**7), (30_000, 1000), (33_333, 966_686)):
        assert compute_critical_values(df1, df2) == pytest.approx(
            stats.f.ppf([0.975, 0.025], df1, df2), rel=1e-6
        )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "wax",
            {"gemini_flash": (0.375, 0.692312), "gemini_pro": (0.5, 0.737148), "llama-31": (0, 0.573028)},
        ),
        (
            "cebab_stars",
            {"gemini_flash": (0.6, 0.821466), "gpt-4o": (0.9, 0.898588), "mistral-v03": (0.5, 0.829068)},
        ),
    ],
)
def test_candidate_test_reproduces_its_authors_figures(data_directory, name, expected):
    directory = data_directory / "evaluation/llm-judges" / name
    models = ["gemini_flash", "gemini_pro", "gpt-4o", "llama-31", "gpt-4o-mini", "mistral-v03"]
    [result] = corpus_tools.agree(
        [directory / "humans.csv", directory / "models.csv"], candidate=models
    ).results
    for model, figures in expected.items():
        test = result.candidates[model]
        assert (test.winning_rate, test.advantage_probability) == pytest.approx(figures, abs=1e-6)
        assert test.passed == (figures[0] >= 0.5)
    assert result.coefficients == corpus_tools.agree(directory / "humans.csv").results[0].coefficients


def test_candidate_test_gives_a_verdict_or_a_reason(tmp_path):
    people = dict.fromkeys("ABC", "xy" * 20)
    path = write_labels(tmp_path / "labels.csv", **people, good="xy" * 20, bad="yx" * 20, short="xy")
    arguments = ["--candidate", "good", "--candidate", "bad", "--candidate", "short"]
    [result] = run_cli("agree", path, *arguments, "--json").json["results"]
    assert [test["passed"] for test in result["candidates"].values()] == [True, False, None]
    assert (result["annotator_names"], result["coefficients"]["alpha"]["value"]) == (["A", "B", "C"], 1)
    printed_words = run_cli("agree", path, *arguments).stdout.split()  # the terminal width wraps the cell
    assert "not tested: no annotator has 30 items" in " ".join(printed_words)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--candidate", "modle"], "did you mean model?"),
        (["--epsilon", "0.2"], "--epsilon needs --candidate"),
        (["--candidate", "model", "--epsilon", "2"], "from 0 to below 1"),
    ],
)
def test_agree_rejects_invalid_candidate_options(tmp_path, arguments, message):
    outcome = run_cli("agree", write_labels(tmp_path / "labels.csv", A="xy", model="xy"), *arguments)
    assert (outcome.exit_code, message in outcome.stderr) == (2, True)
