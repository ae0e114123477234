"""`validate --consistency` and `--shared-texts`."""

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span


def write_sentences(path, *sentences):
    """Write a document for each `(text, {words: label})` of `sentences`."""
    documents = []
    for index, (text, labels) in enumerate(sentences):
        items = [
            OpenItem(
                words,
                spans=[Span(text.index(words), text.index(words) + len(words))],
                judgements=[OpenJudgement(gold=True, labels={"label": (label,)})],
            )
            for words, label in labels.items()
        ]
        documents.append(
            Document(id=f"{path.stem}{index}", text=text, layers=[OpenLayer("spans", "span", items)])
        )
    corpus_tools.write(documents, path)
    return path


def test_consistency_lists_minority_label_and_missing_span_by_support(tmp_path):
    path = write_sentences(
        tmp_path / "d.jsonl",
        *[("We flew to New York today.", {"New York": "PLACE"})] * 3,
        ("We flew to New York today.", {"New York": "TEAM"}),
        ("Ann likes New York.", {"Ann": "PERSON"}),
        ("Then New York scored.", {"New York": "TEAM"}),
    )
    assert corpus_tools.validate(path).findings == []
    findings = corpus_tools.validate(path, consistency=True).findings
    assert [(finding.code, finding.line) for finding in findings] == [
        ("inconsistent-label", 4),
        ("inconsistent-span", 5),
    ]
    assert "TEAM 1 time, and PLACE 3 times" in findings[0].message


def test_shared_texts_are_reported_only_between_splits(tmp_path):
    write_sentences(tmp_path / "test.jsonl", ("Coots dive.", {}), ("Coots dive.", {}))
    write_sentences(tmp_path / "train.jsonl", ("Teal fly.", {}), ("coots  dive.", {}))
    [finding] = corpus_tools.validate(tmp_path, shared_texts=True).findings
    assert (finding.code, finding.document, finding.line) == ("shared-text", "train1", 2)
