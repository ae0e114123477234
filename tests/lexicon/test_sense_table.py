"""A plain table as a lexicon, and the lexical gaps of OMW."""

import pytest

import corpus_tools
from corpus_tools.lexicon import read_lexicon
from support.cli import list_findings
from support.files import SAMPLES
from support.sense_corpora import copy_edited_sample, write_file


@pytest.mark.parametrize(
    "content",
    [
        'lemma\tupos\tsense_id\tdefinition\nvela\tNOUN\tv@1\t"telo" teso\n',
        'vela\tNOUN\tv@1\t"""telo"" teso"\n',
        '\ufeffInventory\r\n\r\nSense ID;Gloss;Lemma;POS\r\n;;;\r\nv@1;"""telo"" teso";vela;n\r\n',
    ],
)
def test_read_lexicon_accepts_a_table(content, tmp_path):
    lexicon = read_lexicon(write_file(tmp_path, "senses.txt", content))
    assert [sense.id for sense in lexicon.get_senses("vela", "NOUN")] == ["v@1"]
    assert lexicon.find_synset("v@1").gloss == '"telo" teso'


def test_sense_numbers_belong_to_their_lemma(tmp_path):
    lexicon = read_lexicon(write_file(tmp_path, "s.csv", "lemma,pos,sense\nvela,N,1\nremo,N,2\n"))
    assert [lexicon.get_coverage(sense) for sense in ("vela.N.1", "vela.N.2")] == ["found", "missing"]


def test_read_lexicon_locates_a_row_without_a_sense(tmp_path):
    with pytest.raises(corpus_tools.DataError, match=r"s\.csv:3"):
        read_lexicon(write_file(tmp_path, "s.csv", "lemma,pos,sense\nvela,N,1\nremo,N,\n"))


def test_validate_checks_senses_against_a_table(tmp_path):
    corpus = copy_edited_sample(tmp_path, "conllu/lago.conllu", "sense3", "sense7")
    assert list_findings(corpus, "--lexicon", SAMPLES / "senses/inventory.tsv") == [("unknown-sense", 10)]


def test_omw_gap_is_no_lemma(tmp_path):
    content = "00000007-n\tita:lemma\tGAP!\n00000008-n\tita:lemma\tvela\n00000008-n\tita:lemma\tPSEUDOGAP!\n"
    lexicon = read_lexicon(write_file(tmp_path, "wn.tab", content))
    assert [synset.lemmas for synset in lexicon.synsets.values()] == [(), ("vela",)]
