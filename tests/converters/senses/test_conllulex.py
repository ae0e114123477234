"""The format conllulex."""

import re
from collections import Counter

import pytest

import corpus_tools
from support.cli import list_findings
from support.files import SAMPLES
from support.sense_corpora import copy_edited_sample

SAMPLE = "conllulex/bakery.conllulex"


def test_read_returns_multiwords_and_supersenses():
    [document] = corpus_tools.read(SAMPLES / SAMPLE)
    items = {" ".join(map(document.quote, item.get_spans())): item for item in document.senses}
    assert {words: [judgement.senses for judgement in item.judgements] for words, item in items.items()} == {
        "Nora": [("n.PERSON",)],
        "picked up": [("v.possession",)],
        "rolls": [("n.FOOD",)],
        "at": [("p.Time",)],
        "noon": [("n.TIME",)],
        "baked": [("v.creation",)],
        "freshly baked": [],
    }
    assert (items["picked up"].lemma, items["picked up"].category) == ("pick up", "V.VPC.full")
    assert (items["freshly baked"].category, items["at"].judgements[0].extra) == ("weak", {"ss2": "p.Time"})


@pytest.mark.parametrize(
    ("new", "code"), [("\t1:3\t_", "malformed-expression"), ("\tx\t_", "not-well-formed")]
)
def test_validate_reports_a_wrong_multiword_code(new, code, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, SAMPLE, "\t1:2\t_", new)) == [(code, 9)]


def test_blind_removes_supersenses(tmp_path):
    corpus_tools.convert(SAMPLES / SAMPLE, tmp_path / "test.jsonl", blind=True)
    assert not re.search(r"FOOD|p\.Time|VPC|# mwe", (tmp_path / "test.jsonl").read_text())


def test_streusle_has_the_published_counts(data_directory):
    path = data_directory / "senses/streusle/streusle.ud_dev.conllulex"
    counts = Counter()
    for document in corpus_tools.read(path):
        counts.update(documents=1, sentences=len(document.sentences), words=len(document.tokens))
        counts.update(
            "weak" if item.category == "weak" else "strong" for item in document.senses if item.is_multiword
        )
        counts.update(senses=sum(len(item.judgements) for item in document.senses))
    assert counts == {
        "documents": 192,
        "sentences": 554,
        "words": 5396,
        "strong": 287,
        "weak": 67,
        "senses": 2171,
    }
    assert list_findings(path) == []
