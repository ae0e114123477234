"""BIO and doccano files give the same documents, lines and findings in slices as in one piece."""

import json

import pytest

from corpus_tools.model.traversal import iter_records
from corpus_tools.pipeline import sliced_reading
from corpus_tools.pipeline.corpus import Corpus
from corpus_tools.pipeline.input_groups import process_group

BIO_SECTION = "-DOCSTART- -X- O O\n\nMira B-PER\nHolt I-PER\nleft O\n\n"
DOCCANO_RECORD = json.dumps({"text": "Mira left", "label": [[0, 4, "PER"]]}) + "\n"
USER_RECORD = json.dumps({"doc_id": 1, "text": "Mira", "entities": [], "username": "ana"}) + "\n"


def describe_results(results):
    return [
        (
            [(document, [record.line for record in iter_records(document)]) for document in result.results],
            result.findings,
            result.excluded_counts,
        )
        for result in results
    ]


@pytest.mark.parametrize("index", [0, 7, 20])
@pytest.mark.parametrize(
    ("name", "record", "insertion", "is_sliced"),
    [
        ("a.bio", BIO_SECTION, "", True),
        ("a.bio", BIO_SECTION, "-DOCSTART-\n\nMira PERSON\n", True),
        ("a.bio", BIO_SECTION, " -DOCSTART-\n", False),
        ("a.bio", BIO_SECTION, "-DOCSTART-\nLeeds S-LOC\n", False),
        ("a.bio", BIO_SECTION, "-DOCSTART-\nLeeds I-LOC\n", False),
        ("a.jsonl", DOCCANO_RECORD, "\n", True),
        ("a.jsonl", DOCCANO_RECORD, '{"text": "a", "label": [null]}\n', True),
        ("a.jsonl", DOCCANO_RECORD, " " + DOCCANO_RECORD, False),
        ("a.jsonl", DOCCANO_RECORD, '{"text":\n', False),
        ("a.jsonl", DOCCANO_RECORD, USER_RECORD, False),
    ],
)
def test_slices_match_whole_file(name, record, insertion, is_sliced, index, tmp_path, monkeypatch):
    monkeypatch.setattr("corpus_tools.reading.slices.MIN_SLICE_BYTES", 100)
    (path := tmp_path / name).write_text(record * index + insertion + record * (20 - index))
    corpus = Corpus.from_keywords(path, {})
    [group], options = corpus.input_groups, corpus.options
    results = [
        sliced_reading.process_slice(group, file_slice, options, lambda document: document)
        for file_slice in sliced_reading.iter_slices(group, options)
    ]
    assert len(results) > 3
    assert all(results) == is_sliced
    merged = sliced_reading.merge_slices(results, group, options, lambda document: document)
    assert describe_results(merged) == describe_results(
        process_group(group, options, lambda document: document)
    )
