"""Concatenating judgement tables, and the two paths from files to a table."""

from dataclasses import replace

import pytest
from pandas.testing import assert_frame_equal

import corpus_tools
from corpus_tools.pipeline.corpus import Corpus
from corpus_tools.table.columns import CategoricalColumn
from corpus_tools.table.judgement_table import JudgementTable
from support.files import SAMPLES

LABEL_ROWS = [
    ("d1", "spans", "i1", "label", "A", False, "x"),
    ("d1", "spans", "i1", "label", None, True, "y"),
]
RATING_ROWS = [
    ("d2", "ratings", "i2", "value", "B", False, 1.5),
    ("d2", "ratings", "i1", "value", "A", False, 2.0),
]
TABULAR_INPUTS = [
    ["csv/simulated-long.csv"],
    ["csv/simulated-wide.csv"],
    ["gorilla"],
    ["jspsych"],
    ["mturk"],
    ["qualtrics"],
    ["csv/simulated-long.csv", "mturk", "qualtrics"],
]


def compute_agreement_json(paths):
    """Return the JSON of `agree` with whitespace in item texts collapsed, as only the document path does."""
    agreement = corpus_tools.agree(paths)
    for result in agreement.results:
        for item in result.disputed:
            item.text = item.text and " ".join(item.text.split())
    return agreement.as_dict()


def test_concat_equals_the_table_of_all_rows():
    table = JudgementTable.concat(
        [
            JudgementTable.from_rows(LABEL_ROWS),
            JudgementTable.from_rows([]),
            JudgementTable.from_rows(RATING_ROWS),
        ]
    )
    assert_frame_equal(table.to_pandas(), JudgementTable.from_rows(LABEL_ROWS + RATING_ROWS).to_pandas())
    assert table.to_pandas()["value"].tolist() == ["x", "y", 1.5, 2.0]
    assert list(table.item.categories) == ["i1", "i2"]


def test_concat_of_no_tables_is_empty():
    assert len(JudgementTable.concat([])) == 0


def test_concat_keeps_text_only_if_every_table_has_it():
    left = replace(JudgementTable.from_rows(LABEL_ROWS), text=CategoricalColumn.from_values("aa"))
    right = replace(JudgementTable.from_rows(RATING_ROWS), text=CategoricalColumn.from_values("ba"))
    assert JudgementTable.concat([left, right]).text.to_numpy().tolist() == ["a", "a", "b", "a"]
    assert JudgementTable.concat([left, JudgementTable.from_rows(RATING_ROWS)]).text is None


@pytest.mark.parametrize("names", TABULAR_INPUTS, ids="+".join)
def test_direct_path_and_document_path_give_the_same_results(monkeypatch, names):
    paths = [SAMPLES / name for name in names]
    assert Corpus.from_keywords(paths, {}).read_table() is not None
    direct_table, direct_agreement = corpus_tools.judgements(paths), compute_agreement_json(paths)
    monkeypatch.setattr(Corpus, "read_table", lambda corpus: None)
    assert_frame_equal(corpus_tools.judgements(paths), direct_table)
    assert compute_agreement_json(paths) == direct_agreement


def test_direct_path_is_not_taken_if_any_input_is_not_tabular():
    corpus = Corpus.from_keywords([SAMPLES / "mturk", SAMPLES / "sitent"], {})
    assert corpus.read_table() is None


def test_direct_path_is_not_taken_with_a_scheme(tmp_path):
    scheme = tmp_path / "scheme.toml"
    scheme.write_text('[layers.ratings.fields.value]\nlabels = ["low", "high"]\n')
    corpus = Corpus.from_keywords(SAMPLES / "csv/simulated-long.csv", {"scheme": scheme})
    assert corpus.read_table() is None
