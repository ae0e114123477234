"""The format naf."""

import pytest

import corpus_tools
from support.cli import list_findings
from support.files import SAMPLES
from support.sense_corpora import copy_edited_sample, read_senses

SAMPLE = "naf/heron.naf"


def test_read_takes_the_senses_of_one_inventory():
    assert read_senses(SAMPLES / SAMPLE) == {
        "d1.s1.t1": ("heron%1:05:00::",),
        "t3": ("take_off%2:38:00::",),
        "t4": ("rain%1:19:00::", "rain%1:27:00::"),
    }
    [document] = corpus_tools.read(SAMPLES / SAMPLE)
    assert [item.is_multiword for item in document.senses] == [False, True, False, False]
    assert document.senses[0].extra["sense_number WordNet-3.0"] == "2"


@pytest.mark.parametrize("raw_text", ["The heron took off. Rain fell.", "", "Another text."])
def test_read_finds_the_sentences_with_or_without_raw_text(raw_text, tmp_path):
    [document] = corpus_tools.read(
        copy_edited_sample(tmp_path, SAMPLE, "The heron took off. Rain fell.", raw_text)
    )
    assert list(map(document.quote, document.sentences)) == ["The heron took off.", "Rain fell."]


def test_read_takes_confidences_as_weights(tmp_path):
    [document] = corpus_tools.read(
        copy_edited_sample(tmp_path, SAMPLE, '"1:27:00::"', '"1:27:00::" confidence=".2"')
    )
    [judgement] = document.senses[2].judgements
    assert (judgement.gold, judgement.weights) == (False, (1, 0.2))


def test_validate_reports_an_unknown_word(tmp_path):
    path = copy_edited_sample(tmp_path, SAMPLE, '<target id="w1"', '<target id="w9"')
    assert list_findings(path) == [("dangling-reference", 16)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("semeval2013-it/d003.naf", (356, 356, 68)),
        ("semeval2013-it/d005.naf", (270, 270, 72)),
        ("senseval3/d001.naf", (1482, 1372, 667)),
    ],
)
def test_real_files_have_the_published_counts(name, expected, data_directory):
    [document] = corpus_tools.read(path := data_directory / "senses/naf" / name)
    term_count = sum(bool(token.lemma or token.pos) for token in document.tokens)
    assert (len(document.tokens), term_count, len(read_senses(path))) == expected
    assert list_findings(path) == []
