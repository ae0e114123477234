"""How often `score`, `adjudicate` and `report` read each input."""

from collections import Counter

import pytest

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer
from corpus_tools.pipeline.input_groups import InputGroup
from support.files import SAMPLES
from support.span_builders import ANN, build_span_document, write_corpus


@pytest.fixture
def read_counts(monkeypatch):
    """Return a counter of the times that each file is passed to its reader."""
    counts, create_source = Counter(), InputGroup.create_source

    def create_counted_source(group, options):
        counts.update(input_file.file.name for input_file in group.inputs)
        return create_source(group, options)

    monkeypatch.setattr(InputGroup, "create_source", create_counted_source)
    return counts


def build_row_document(document_id, field, *values):
    judgements = [
        OpenJudgement(f"r{index}", labels={field: (value,)})
        if isinstance(value, str)
        else OpenJudgement(f"r{index}", ratings={field: value})
        for index, value in enumerate(values)
    ]
    return Document(id=document_id, layers=[OpenLayer("rows", "row", [OpenItem("i", judgements=judgements)])])


def adjudicate_documents(tmp_path, *documents):
    """Return the gold values of `documents` by document id."""
    corpus_tools.adjudicate(write_corpus(tmp_path, *documents), tmp_path / "gold.jsonl")
    table = corpus_tools.judgements(tmp_path / "gold.jsonl").query("gold")
    return dict(zip(table.document, table.value, strict=True))


def test_adjudicate_reads_labels_and_ratings_once(tmp_path, read_counts):
    documents = build_row_document("a", "label", "x", "x", "y"), build_row_document("b", "rating", 1, 1, 4)
    assert adjudicate_documents(tmp_path, *documents) == {"a": "x", "b": 2}
    assert read_counts[str(tmp_path / "corpus.jsonl")] == 1


def test_adjudicate_votes_on_ratings_if_a_later_document_has_labels_in_their_field(tmp_path):
    documents = build_row_document("a", "rating", 1, 1, 4), build_row_document("b", "rating", "x", "x", "y")
    assert adjudicate_documents(tmp_path, *documents) == {"a": 1, "b": "x"}


def test_adjudicate_keeps_the_document_order_if_spans_follow_labels(tmp_path):
    spans = build_span_document("b", first=[(*ANN, "PER")], second=[(*ANN, "PER")])
    documents = build_row_document("a", "label", "x"), spans, build_row_document("c", "label", "y")
    assert list(adjudicate_documents(tmp_path, *documents).items()) == [("a", "x"), ("b", "PER"), ("c", "y")]


def test_report_reads_a_valid_corpus_once(tmp_path, read_counts):
    path = write_corpus(tmp_path, build_span_document(first=[(*ANN, "PER")], second=[(*ANN, "PER")]))
    corpus_tools.write_report(path, tmp_path / "report.html")
    assert "spans: what was marked" in (tmp_path / "report.html").read_text()
    assert read_counts == {str(path): 1}


def test_report_accepts_a_condition_that_only_a_file_without_findings_satisfies(tmp_path):
    for number in range(25):
        write_corpus(tmp_path, build_row_document(f"d{number}", "label", "x"), name=f"{number:02}.jsonl")
    assert corpus_tools.write_report(tmp_path, tmp_path / "report.html", where="document=d24").complete


def test_score_reads_gold_and_the_system_once(read_counts):
    gold, system = SAMPLES / "evaluation/truth.csv", SAMPLES / "evaluation/labels.csv"
    corpus_tools.score(gold, system, system_annotator="ada", by="topic", errors=True)
    assert read_counts == {str(gold): 1, str(system): 1}
