"""`score` on labels, label sets and ratings, and on plain tables."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

import corpus_tools
from corpus_tools.model import Document, GenericityItem, GenericityJudgement, Span
from support.cli import run_cli
from support.files import SAMPLES

GOLD = "item,genre,text,truth\n1,blog,One.,a\n2,blog,Two.,a\n3,wiki,Three.,b\n4,wiki,Four.,b\n"
SYSTEM = "item,label\n4,b\n3,a\n2,a\n1,a\n"


@pytest.fixture
def run_score(tmp_path):
    def write_and_score(gold, system, *options):
        for name, text in (("g.csv", gold), ("s.csv", system)):
            (tmp_path / name).write_bytes(text.encode())
        return run_cli(
            "score", "--gold", tmp_path / "g.csv", "--system", tmp_path / "s.csv", "--json", *options
        )

    return write_and_score


def get_label_metrics(result):
    assert result.exit_code == 0, result.stderr
    [field_metrics] = result.json["scores"]["labels"].values()
    return field_metrics


def make_frame(column, values):
    return pd.DataFrame(
        [(f"i{index}", value) for index, value in enumerate(values) if value is not None],
        columns=["item", column],
    )


def get_prf(scores):
    return [scores[name] for name in ("precision", "recall", "f1")]


CODES = st.integers(0, 3)


@settings(max_examples=25)
@given(st.lists(st.tuples(CODES, st.none() | st.integers(0, 4)), max_size=30))
def test_label_scores_agree_with_scikit_learn(pairs):
    gold, system = zip((0, 0), *pairs, strict=True)
    scores = corpus_tools.score(make_frame("truth", gold), make_frame("label", system)[::-1]).scores[
        "labels"
    ]["label"]
    predicted = [-1 if label is None else label for label in system]
    classes = sorted({*gold, *predicted} - {-1})
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(gold, predicted))
    for average in ("micro", "macro"):
        expected = metrics.precision_recall_fscore_support(
            gold, predicted, labels=classes, average=average, zero_division=0
        )
        assert get_prf(scores[average]) == pytest.approx(expected[:3])
    f1 = metrics.f1_score(gold, predicted, labels=classes, average=None, zero_division=0)
    assert [scores["classes"][str(label)]["f1"] for label in classes] == pytest.approx(f1)
    assert scores["confusion"]["0"]["0"] == list(zip(gold, system, strict=True)).count((0, 0))


LABEL_SETS = st.sets(st.sampled_from(["STATE", "EVENT", "REPORT"]), min_size=1).map(tuple)


@settings(max_examples=25)
@given(st.lists(st.tuples(LABEL_SETS, LABEL_SETS), max_size=20))
def test_label_set_scores_agree_with_scikit_learn(pairs):
    sides = list(zip((("STATE", "EVENT"), ("STATE",)), *pairs, strict=True))
    gold, system = (
        [
            Document(
                id="d",
                text="x",
                genericity=[
                    GenericityItem(
                        f"c{index}",
                        Span(0, 1),
                        judgements=[GenericityJudgement(gold=True, situation_type=labels)],
                    )
                    for index, labels in enumerate(side)
                ],
            )
        ]
        for side in sides
    )
    scores = corpus_tools.score(gold, system).scores["labels"]["situation_type"]
    matrices = list(map(MultiLabelBinarizer().fit(sides[0] + sides[1]).transform, sides))
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(*matrices))
    for average in ("micro", "macro"):
        expected = metrics.precision_recall_fscore_support(*matrices, average=average, zero_division=0)
        assert get_prf(scores[average]) == pytest.approx(expected[:3])


def test_rating_scores_agree_with_scipy_on_the_item_means():
    generator = np.random.default_rng(0)
    ratings = generator.integers(1, 8, (60, 3))
    means = ratings.mean(axis=1)
    predicted = (means + generator.normal(size=60)).round(1)
    gold = pd.DataFrame(
        [(f"i{item}", f"r{rater}", value) for (item, rater), value in np.ndenumerate(ratings)],
        columns=["item", "rater", "rating"],
    )
    result = corpus_tools.score(gold, make_frame("score", [None, *predicted[1:]]))
    scores, pair = result.scores["ratings"]["rating"], (means[1:], predicted[1:])
    expected = stats.pearsonr(*pair)[0], stats.spearmanr(*pair)[0], metrics.mean_absolute_error(*pair)
    assert (scores["pearson"], scores["spearman"], scores["mae"]) == pytest.approx(expected)
    assert (scores["attempted"], scores["total"]) == (59, 60)
    assert all(entry.ci[0] < entry.value < entry.ci[1] for entry in result.intervals.values())


def test_correlation_with_a_constant_is_undefined(run_score):
    result = run_score("item,rating\n1,1.5\n2,2.5\n3,4\n", "item,rating\n1,2\n2,2\n3,2\n").json
    assert (
        result["scores"]["ratings"]["rating"]["pearson"],
        result["scores"]["ratings"]["rating"]["mae"],
    ) == (None, 1)


@pytest.mark.parametrize(
    "system",
    [
        SYSTEM,
        "\ufeff" + SYSTEM.replace(",", ";").replace("\n", "\r\n"),
        "Run 2,\n" + SYSTEM,
        "item,label,prediction\n1,a,a\n2,a,a\n3,b,a\n4,b,b\n",
        "item,truth,label\n1,a,a\n2,a,a\n3,b,a\n4,b,b\n",
    ],
)
def test_score_reads_plain_tables(run_score, system):
    assert get_label_metrics(run_score(GOLD, system))["accuracy"] == 0.75


def test_score_selects_columns_for_each_side(run_score):
    table = "id,human,model\n1,a,a\n2,a,b\n"
    assert (
        get_label_metrics(run_score(table, table, "--gold-value", "human", "--system-value", "model"))[
            "accuracy"
        ]
        == 0.5
    )
    result = run_score(
        "key,x,y\n1,a,b\n2,b,b\n",
        "uid,z\n1,a\n2,a\n",
        "--item",
        "key",
        "--item",
        "uid",
        "--value",
        "x",
        "--value",
        "z",
    )
    assert get_label_metrics(result)["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        ("id,text,label\n1,x,a\n2,y,b\n", "id,text,label\n8,p,a\n9,q,b\n", "none of the items"),
        (
            "id,text,label\n1,x,a\n2,y,b\n",
            "id,text,label\n1,p,a\n2,q,b\n",
            "different items under the same ids",
        ),
        ("item,label\n1,0\n2,1\n", "item,label\n1,False\n2,True\n", "share no label"),
        ("item,annotator,label\n1,A,a\n1,B,b\n", SYSTEM, "adjudicate"),
        (GOLD, "item,annotator,label\n1,A,a\n1,B,b\n", "compare"),
    ],
)
def test_score_stops_where_a_figure_would_mislead(run_score, gold, system, message):
    result = run_score(gold, system)
    assert (result.exit_code, message in result.stderr) == (1, True), result.stderr


def test_score_equates_class_codes_saved_as_floats(run_score):
    assert (
        get_label_metrics(run_score("item,label\n1,0\n2,1\n", "item,label\n1,0.0\n2,0.0\n"))["accuracy"]
        == 0.5
    )


def test_score_joins_parts_of_one_system_but_not_two_systems(run_score, tmp_path):
    (tmp_path / "part.csv").write_text("item,label\n3,b\n4,a\n")
    options = "--system", tmp_path / "part.csv"
    assert get_label_metrics(run_score(GOLD, "item,label\n1,a\n2,a\n", *options))["accuracy"] == 0.75
    assert "not one system" in run_score(GOLD, SYSTEM, *options).stderr


def test_score_splits_the_headline_measures_by_a_column(run_score):
    groups = run_score(GOLD, SYSTEM, "--by", "genre").json["groups"]
    assert {name: group["labels.label.accuracy"]["value"] for name, group in groups.items()} == {
        "blog": 1,
        "wiki": 0.5,
    }
    assert "did you mean genre" in run_score(GOLD, SYSTEM, "--by", "gnre").stderr


def test_where_applies_to_the_side_that_has_the_key(run_score):
    assert get_label_metrics(run_score(GOLD, SYSTEM, "--where", "genre=wiki"))["accuracy"] == 0.5
    models = "item,annotator,label\n1,A,a\n1,B,b\n2,A,a\n2,B,a\n"
    assert get_label_metrics(run_score(GOLD, models, "--where", "annotator=B"))["correct"] == 1
    assert run_score(GOLD, SYSTEM, "--where", "topic=x").exit_code == 2
    assert run_score(GOLD, SYSTEM, "--where", "annotator!=C").exit_code == 2


def test_where_on_a_label_keeps_the_wrong_answers(run_score):
    scores = get_label_metrics(
        run_score("item,label\n1,a\n2,a\n3,b\n", "item,label\n1,a\n2,b\n3,b\n", "--where", "label=a")
    )
    assert scores["confusion"] == {"a": {"a": 1, "b": 1}}


def test_score_lists_and_writes_the_wrong_items(run_score, tmp_path):
    result = run_score(GOLD, SYSTEM.replace("1,a\n", ""), "--errors", "-o", tmp_path / "wrong.csv")
    with (tmp_path / "wrong.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert rows == result.json["errors"]
    assert [(row["item"], row["gold"], row["system"], row["context"]) for row in rows] == [
        ("1", "a", "(no answer)", "One."),
        ("3", "b", "a", "Three."),
    ]
    assert run_score(GOLD, SYSTEM, "-o", tmp_path / "g.csv", "--force").exit_code == 2


def test_score_takes_predictions_for_a_blinded_sitent_corpus(tmp_path):
    corpus_tools.convert(SAMPLES / "sitent", tmp_path / "test.jsonl", blind=True)
    corpus_tools.baseline(SAMPLES / "sitent", tmp_path / "test.jsonl", tmp_path / "run.jsonl")
    result = corpus_tools.score(SAMPLES / "sitent", tmp_path / "run.jsonl", by="genre")
    table = corpus_tools.judgements(SAMPLES / "sitent").query("gold and field == 'genericity'")
    assert (
        result.scores["labels"]["genericity"]["accuracy"] == table["value"].value_counts(normalize=True).max()
    )
    assert result.intervals["labels.genericity.accuracy"].resampled == "document"
    assert list(result.groups) == ["blog", "wiki"]


def test_score_takes_a_table_of_predictions_for_a_corpus():
    system = pd.DataFrame({"item": ["blog_pond.txt_1"], "label": ["NON-GENERIC"]})
    assert (
        corpus_tools.score(SAMPLES / "sitent", system, field="genericity").scores["labels"]["genericity"][
            "correct"
        ]
        == 1
    )
    with pytest.raises(corpus_tools.DataError, match="`field`"):
        corpus_tools.score(SAMPLES / "sitent", system)


def test_score_takes_the_predictions_of_a_workbook_that_repeats_gold(tmp_path):
    pd.DataFrame({"id": [1, 2], "label": ["a", "b"], "prediction": ["a", "a"]}).to_excel(
        tmp_path / "run.xlsx", index=False
    )
    assert (
        corpus_tools.score(tmp_path / "run.xlsx", tmp_path / "run.xlsx").scores["labels"]["label"]["accuracy"]
        == 0.5
    )


def test_score_does_not_take_another_field_for_the_selected_one():
    system = pd.DataFrame({"item": ["blog_pond.txt_1"], "habituality": ["STATIC"]})
    with pytest.raises(corpus_tools.DataError, match="no answers for genericity"):
        corpus_tools.score(SAMPLES / "sitent", system, field="genericity")


def write_predictions(path, column, **options):
    frame = pd.DataFrame({"id": [1, 2, 3, 4], **options, "label": list("aabb"), column: list("aaab")})
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix == ".csv":
        frame.to_csv(path, index=False)
    else:
        frame.to_json(path, orient="records", lines=path.suffix == ".jsonl")
    gold_path = path.parent.parent / "gold.csv"
    frame[["id", "label"]].to_csv(gold_path, index=False)
    return gold_path


@pytest.mark.parametrize("texts", [{}, {"text": ["Owls hunt.", "It rains.", "Dogs bark.", "Go."]}])
@pytest.mark.parametrize("suffix", ["csv", "parquet", "json", "jsonl"])
def test_score_takes_the_predictions_beside_repeated_gold(tmp_path, suffix, texts):
    path = tmp_path / f"runs/run.{suffix}"
    gold_path = write_predictions(path, "prediction", **texts)
    for gold in (gold_path, path):
        assert corpus_tools.score(gold, path).scores["labels"]["label"]["accuracy"] == 0.75


@pytest.mark.parametrize("texts", [{}, {"text": ["Owls hunt.", "It rains.", "Dogs bark.", "Go."]}])
@pytest.mark.parametrize("suffix", ["csv", "parquet", "json", "jsonl"])
def test_score_stops_if_the_default_column_repeats_gold(tmp_path, suffix, texts):
    path = tmp_path / f"runs/run.{suffix}"
    result = run_cli("score", "--gold", write_predictions(path, "bert", **texts), "--system", path, "--json")
    assert result.exit_code == 2
    commands = [line.split()[1:] for line in result.stderr.splitlines()[-2:]]
    assert [run_cli(*command).json["scores"]["labels"]["label"]["accuracy"] for command in commands] == [
        0.75,
        1,
    ]


def test_score_accepts_a_perfect_system_with_other_columns(run_score):
    system = "id,label,confidence\n1,0,0.9\n2,1,0.8\n"
    assert get_label_metrics(run_score("id,label\n1,0\n2,1\n", system))["accuracy"] == 1


def test_score_does_not_take_repeated_gold_from_records_that_resemble_an_export(tmp_path):
    frame = pd.DataFrame({"id": [1, 2], "text": ["Owls hunt.", "It rains."], "label": [["a"], ["b"]]})
    gold, system = tmp_path / "gold.jsonl", tmp_path / "run.jsonl"
    frame.to_json(gold, orient="records", lines=True)
    frame.assign(bert="b").to_json(system, orient="records", lines=True)
    with pytest.raises(corpus_tools.UsageError, match="bert"):
        corpus_tools.score(gold, system)
    assert corpus_tools.score(gold, system, system_value="bert").scores["labels"]["label"]["accuracy"] == 0.5


def test_score_names_every_shared_field_if_there_are_several_types_of_annotation():
    with pytest.raises(corpus_tools.UsageError, match=r"comp_type, genericity, inclusiveness, sense"):
        corpus_tools.score(SAMPLES / "xml", SAMPLES / "jsonl")
