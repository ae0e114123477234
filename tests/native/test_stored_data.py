"""Files that release 0.1.0 wrote must open, whole, in every later release. Never regenerate the fixtures."""

import json

import pytest

import corpus_tools
from support.cli import run_cli
from support.files import FIXTURES, SAMPLES

RELEASE_DIRECTORY = FIXTURES / "corpus-tools-1"
CORPUS_FILES = sorted((RELEASE_DIRECTORY / "corpora").iterdir())


def load_json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize("path", CORPUS_FILES, ids=lambda path: path.name)
def test_stored_corpus_is_read_whole(path, tmp_path):
    corpus_tools.convert(path, tmp_path / "current.jsonl", keep_ids=True)
    assert load_json_lines(tmp_path / "current.jsonl") == load_json_lines(path.with_suffix(".jsonl"))


@pytest.mark.parametrize("path", CORPUS_FILES, ids=lambda path: path.name)
def test_stored_corpus_has_no_errors(path):
    assert corpus_tools.validate(path).valid


def test_stored_study_plan_collects_stored_results(tmp_path):
    study = RELEASE_DIRECTORY / "study"
    arguments = [study / "sample.xml", study / "results", "--site", study / "site"]
    assert run_cli("study", "collect", *arguments, "-o", tmp_path / "rated.xml").exit_code == 0
    ratings = corpus_tools.judgements(tmp_path / "rated.xml").query("not gold")
    expected = corpus_tools.judgements(study / "rated.xml").query("not gold")
    assert len(ratings) > 0
    assert sorted(ratings.value) == sorted(expected.value)


@pytest.mark.parametrize(
    ("scheme", "corpus", "layer"),
    [("complinks.toml", "complinks", "coercion"), ("sliders.toml", "sliders", "genericity")],
)
def test_stored_scheme_maps_its_layer(scheme, corpus, layer):
    table = corpus_tools.judgements(
        SAMPLES / "schemes" / corpus, scheme=RELEASE_DIRECTORY / "schemes" / scheme
    )
    assert layer in set(table.layer)


def test_stored_worksheet_resolves_its_tie(tmp_path):
    worksheet = RELEASE_DIRECTORY / "adjudication" / "gold.worksheet.csv"
    arguments = [SAMPLES / "mae", "--annotator-from", r"_(a\d)", "--decisions", worksheet]
    assert run_cli("adjudicate", *arguments, "-o", tmp_path / "gold.xml").exit_code == 0
    gold = corpus_tools.judgements(tmp_path / "gold.xml").query("gold and field == 'number'")
    assert gold.query("document == 'orchard' and item == 'adjudicated/B0'").value.tolist() == ["several"]
