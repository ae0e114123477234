"""A document that is encoded in chunks gives the same bytes as one that is encoded whole."""

import pickle

import pytest

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer
from corpus_tools.writing import chunks


@pytest.mark.parametrize("last_text", ["plain", "control \x01 character"])
@pytest.mark.parametrize("suffix", ["xml", "jsonl", "csv", "tsv"])
def test_chunk_size_does_not_change_the_output(tmp_path, monkeypatch, suffix, last_text):
    items = [
        OpenItem(f"i{index}", text, judgements=[OpenJudgement("A", ratings={"rating": index})])
        for index, text in enumerate(['a, "b"\nc', "back\\slash", "d", last_text])
    ]
    layers = [OpenLayer("first", "row", items), OpenLayer("empty", "row"), OpenLayer("last", "row", items)]
    document = Document(id="d", layers=layers)
    corpus_tools.write(document, tmp_path / f"whole.{suffix}")
    monkeypatch.setattr(chunks, "_MAX_BATCH_RECORDS", 3)
    monkeypatch.setattr(chunks, "_MAX_BUFFERED_BYTES", 0)
    monkeypatch.setattr("corpus_tools.converters.ratings.csv.writer._MAX_CHUNK_LENGTH", 0)
    corpus_tools.write(document, tmp_path / f"chunked.{suffix}")
    assert (tmp_path / f"chunked.{suffix}").read_bytes() == (tmp_path / f"whole.{suffix}").read_bytes()


def test_spooled_chunks_are_pickled_as_bytes():
    assert pickle.loads(pickle.dumps(chunks.SpooledChunks([b"ab", b"c"]))) == b"abc"
