"""`datasets.load_dataset` opens a `huggingface` directory offline."""

import json
import shutil

import pytest

import corpus_tools
from support.cli import run_cli
from support.files import SAMPLES


@pytest.fixture
def load_dataset(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    datasets = pytest.importorskip("datasets")
    return lambda directory: datasets.load_dataset(str(directory), cache_dir=str(tmp_path / "cache"))


def test_rows_are_flat_and_the_card_has_statistics_and_agreement(load_dataset, tmp_path):
    corpus_tools.convert(SAMPLES / "sitent", tmp_path / "out", to="huggingface")
    dataset = load_dataset(tmp_path / "out")
    assert dataset.num_rows == {"train": 7, "test": 6}  # from the metadata key fold
    row = dataset["test"][0]
    assert (row["text"], row["begin"], row["situation_type"]) == (
        "A heron landed by our pond today.",
        0,
        "EVENT",
    )
    assert len(json.loads(row["judgements"])) == 3
    assert all(isinstance(value, str | int | None) for value in row.values())
    card = (tmp_path / "out/README.md").read_text(encoding="utf-8")
    assert "| GENERIC | 5 |" in card
    assert "Krippendorff's alpha, nominal | 0.886" in card


def test_split_gives_the_same_dataset_directly_and_through_convert(load_dataset, tmp_path):
    source = SAMPLES / "csv/simulated-long.csv"
    corpus_tools.split(source, tmp_path / "splits", ratio="4:1:1")
    corpus_tools.convert(tmp_path / "splits", tmp_path / "converted", to="huggingface")
    corpus_tools.split(source, tmp_path / "direct", ratio="4:1:1", to="huggingface")
    direct, converted = load_dataset(tmp_path / "direct"), load_dataset(tmp_path / "converted")
    assert direct.num_rows == {"train": 4, "validation": 1, "test": 1}
    assert all(direct[name].to_list() == converted[name].to_list() for name in direct)
    table = corpus_tools.judgements(source)
    row = direct["test"][0]
    ratings = table[(table["item"] == row["item"]) & (table["field"] == table["field"][0])]["value"]
    assert row[table["field"][0]] == pytest.approx(ratings.mean())


def test_write_takes_documents(load_dataset, tmp_path):
    corpus_tools.write(corpus_tools.read(SAMPLES / "bio"), tmp_path / "out", to="huggingface")
    assert list(load_dataset(tmp_path / "out")["train"]["label"]) == ["PER", "LOC", "ORG", "LOC", "PER"]
    assert "## Statistics" in (tmp_path / "out/README.md").read_text(encoding="utf-8")


def test_blind_dataset_has_the_texts_and_no_statistics(load_dataset, tmp_path):
    corpus_tools.convert(SAMPLES / "bio", tmp_path / "out", to="huggingface", blind=True)
    assert load_dataset(tmp_path / "out")["train"].shape == (2, 2)
    assert "PER" not in (tmp_path / "out/README.md").read_text(encoding="utf-8")


def test_file_without_a_split_among_splits_is_refused(tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(SAMPLES / "bio/entities.bio", tmp_path / "in/train.bio")
    (tmp_path / "in/more.bio").write_text("Oslo B-LOC\n")
    result = run_cli("convert", tmp_path / "in", "--to", "huggingface", "-o", tmp_path / "out")
    assert result.exit_code == 2
    assert "more.bio has no split" in result.stderr


def test_card_of_gold_alone_has_the_agreement(load_dataset, tmp_path):
    corpus_tools.convert(SAMPLES / "sitent", tmp_path / "out", to="huggingface", where="gold=true")
    assert "judgements" not in load_dataset(tmp_path / "out")["train"].column_names
    assert "Krippendorff's alpha, nominal | 0.886" in (tmp_path / "out/README.md").read_text(encoding="utf-8")
