"""`adjudicate --method dawid-skene`."""

import numpy as np
import pandas as pd
import pytest

import corpus_tools
from support.cli import run_cli
from support.span_builders import BO, build_span_document, write_corpus

ACCURACIES = {"expert": 0.95, "good": 0.9, "weak1": 0.4, "weak2": 0.4, "weak3": 0.4}


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate_labels(label_count=3, item_count=400):
    """Return a wide table of simulated labels, and the true labels."""
    rng = np.random.default_rng(0)
    truth = rng.integers(label_count, size=item_count)
    columns = {
        name: (truth + (rng.random(item_count) > accuracy) * rng.integers(1, label_count, item_count))
        % label_count
        for name, accuracy in ACCURACIES.items()
    }
    return pd.DataFrame(columns), pd.Series(truth.astype(str), map(str, range(item_count)))


def write_labels(frame):
    frame.reset_index(names="item").melt("item", var_name="annotator", value_name="label").to_csv(
        "t.csv", index=False
    )
    return "t.csv"


def compute_accuracy(path, truth):
    gold = corpus_tools.judgements(path).query("gold").set_index("item").value
    return (gold.reindex(truth.index) == truth).mean()


@pytest.mark.parametrize("label_count", [3, 12])
def test_model_recovers_labels_and_accuracies(label_count):
    frame, truth = simulate_labels(label_count)
    result = corpus_tools.adjudicate(path := write_labels(frame), "model.jsonl", method="dawid-skene")
    corpus_tools.adjudicate(path, "majority.jsonl")
    assert compute_accuracy("model.jsonl", truth) > compute_accuracy("majority.jsonl", truth)
    assert {row.annotator: row.accuracy for row in result.annotators} == pytest.approx(ACCURACIES, abs=0.08)


def test_items_below_the_threshold_go_to_the_worksheet():
    path = write_labels(simulate_labels()[0])
    corpus_tools.adjudicate(path, "all.xml", method="dawid-skene")
    [document] = corpus_tools.read("all.xml")
    confidences = {
        item.id: float(item.judgements[-1].extra["confidence:label"]) for item in document.layers[0].items
    }
    result = corpus_tools.adjudicate(path, "gold.xml", method="dawid-skene", threshold=0.9)
    assert (
        [tie.item for tie in result.ties]
        == [item for item, value in confidences.items() if value < 0.9]
        != []
    )


def test_contradicted_gold_is_listed_and_kept():
    frame, truth = simulate_labels()
    frame["gold"] = truth.astype(int).to_numpy()
    frame.loc[7] = [0, 0, 0, 0, 0, 2]
    result = corpus_tools.adjudicate(write_labels(frame), "gold.xml", method="dawid-skene")
    assert ("7", "2", "0") in [(row.item, row.gold, row.estimate) for row in result.unlikely_gold]
    probabilities = [row.probability for row in result.unlikely_gold]
    assert probabilities == sorted(probabilities)
    assert len(probabilities) < len(frame) / 10
    assert result.layers["ratings"]["label"]["kept"] == len(frame)


def test_model_uses_the_pseudonyms_of_annotators(tmp_path):
    path = write_labels(
        simulate_labels()[0].replace({0: "help@example.com", 1: "x", 2: "y"}).add_suffix("@example.org")
    )
    result = run_cli("adjudicate", path, "-o", "gold.xml", "--method", "dawid-skene", "--json")
    [document] = corpus_tools.read("gold.xml")
    names = {
        judgement.annotator for judgement in document.layers[0].items[0].judgements if not judgement.gold
    }
    assert (
        {row["annotator"] for row in result.json["annotators"]}
        == set(result.json["annotator_names"])
        == names
    )


def test_model_is_refused_without_predefined_items_or_names(tmp_path):
    path = write_corpus(tmp_path, build_span_document(A=[(*BO, "PER")], B=[(*BO, "ORG")]))
    (tmp_path / "t.csv").write_text("item,annotator,label\na,anonymous-1,x\na,anonymous-2,y\n")
    for name, message in ((path, "predefined items"), ("t.csv", "do not name")):
        assert message in run_cli("adjudicate", name, "-o", "gold.xml", "--method", "dawid-skene").stderr
    assert run_cli("adjudicate", path, "-o", "gold.xml", "--threshold", "0.9").exit_code == 2


@pytest.mark.parametrize(("name", "reference"), [("rte", 0.928), ("dog", 0.843), ("web", 0.829)])
def test_accuracy_is_within_half_a_point_of_crowd_kit(data_directory, name, reference):
    directory = data_directory / "evaluation/crowd" / name
    corpus_tools.adjudicate(directory / "answers.csv", "gold.jsonl", method="dawid-skene")
    truth = pd.read_csv(directory / "truth.csv", dtype=str).set_index("item").truth
    assert compute_accuracy("gold.jsonl", truth) == pytest.approx(reference, abs=0.005)
