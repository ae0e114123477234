"""Discovery, parsing and matching of the key files of sense corpora."""

import shutil
import zipfile

import pytest

import corpus_tools
from corpus_tools.options import ReadOptions
from corpus_tools.reading.key_files import read_key
from corpus_tools.reading.source import Source
from support.cli import list_findings
from support.files import SAMPLES
from support.sense_corpora import (
    ALL_WORDS,
    ALL_WORDS_KEY,
    LEXICAL_SAMPLE_KEY,
    copy_edited_sample,
    read_senses,
    write_file,
)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("lighthouse lighthouse.s01.t06 P\n", "", ("missing-key-line", 17)),
        (" P\n", " P\nlighthouse lighthouse.s09.t09 U\n", ("unknown-instance", 8)),
        (" P\n", " P\nlighthouse lighthouse.s01.t06 U\n", ("repeated-key-line", 8)),
        (" P\n", "\n", ("malformed-key-line", 7)),
        (" P\n", " P\nlighthouse\n", ("malformed-key-line", 8)),
    ],
)
def test_validate_reports_one_finding_per_defect(old, new, expected, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, ALL_WORDS_KEY, old, new)) == [expected]


@pytest.mark.parametrize(
    ("name", "expected_count"),
    [("key", 7), ("set21.test.key", 7), ("lighthouse.gold.key.txt", 7), ("mine.key", 0), ("mfs.test.key", 0)],
)
def test_read_finds_gold_keys_by_name_and_ignores_system_output(name, expected_count, tmp_path):
    shutil.copy(SAMPLES / ALL_WORDS, tmp_path)
    shutil.copy(SAMPLES / ALL_WORDS_KEY, tmp_path / name)
    assert len(read_senses(tmp_path)) == expected_count
    assert len(read_senses(tmp_path, key=tmp_path / name)) == 7


def test_validate_reports_ambiguous_keys_and_ignores_unrelated_ones(tmp_path):
    shutil.copy(SAMPLES / ALL_WORDS, tmp_path)
    shutil.copy(SAMPLES / LEXICAL_SAMPLE_KEY, tmp_path / "key")
    assert list_findings(tmp_path) == []
    for name in ("a.test.key", "b.test.key"):
        shutil.copy(SAMPLES / ALL_WORDS_KEY, tmp_path / name)
    assert list_findings(tmp_path) == [("unclear-key", 1)]


def test_read_finds_a_key_in_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "release.zip", "w") as archive:
        archive.write(SAMPLES / ALL_WORDS, "test/corpus.xml")
        archive.write(SAMPLES / ALL_WORDS_KEY, "test/task.test.key")
    assert read_senses(tmp_path / "release.zip") == read_senses(SAMPLES / ALL_WORDS)


def test_read_decodes_a_key_with_the_corpus_encoding(tmp_path):
    content = """<?xml version="1.0" encoding="iso-8859-1"?><corpus lang="es"><lexelt item="corazón.n">
        <instance id="corazón.1"><context>el <head>corazón</head></context></instance></lexelt></corpus>"""
    write_file(tmp_path, "es.xml", content, "latin-1")
    write_file(tmp_path, "es.key", "corazón corazón.1 corazón.2\r\n", "latin-1")
    assert read_senses(tmp_path) == {"corazón.1": ("corazón.2",)}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "d0 d0.s0.t1 a%1:06:00::/50 b%1:06:00::/.5",
            ("d0", "d0.s0.t1", ("a%1:06:00::", "b%1:06:00::"), (50, 0.5), None),
        ),
        ("art art.1 art_1/2 art_2 !! unsure\r", ("art", "art.1", ("art_1", "art_2"), (), "unsure")),
        ("d0.s0.t1 24/7%4:02:00:: U", (None, "d0.s0.t1", ("24/7%4:02:00::", "U"), (), None)),
        (
            "cs cs.mw_2 U fare luce.V.1 dare_atto.V.2",
            ("cs", "cs.mw_2", ("U", "fare luce.V.1", "dare atto.V.2"), (), None),
        ),
        ("a a.1 a_1/0,75 a_2/0,25", ("a", "a.1", ("a_1", "a_2"), (0.75, 0.25), None)),
        ("d0 d0.s0.t1", ("d0", "d0.s0.t1", (), (), None)),
    ],
)
def test_read_key_parses_senses_weights_and_comments(line, expected, tmp_path):
    source = Source.from_path(write_file(tmp_path, "key", f"\n{line}\n"), ReadOptions())
    assert list(read_key(source)) == [(2, *expected)]


@pytest.mark.parametrize(
    "line", ["d0,d0.t1,a_1,", 'd0;d0.t1;"a_1";;', '"d0"\t"d0.t1"\t"a_1"', '"d0","d0.t1","a_1"']
)
def test_read_accepts_a_key_exported_by_a_spreadsheet(line, tmp_path):
    write_file(tmp_path, "c.xml", '<corpus><text id="d0"><head id="d0.t1">a</head></text></corpus>')
    write_file(tmp_path, "key", line + "\r\n")
    assert read_senses(tmp_path) == {"d0.t1": ("a_1",)}


def test_read_ignores_blank_key_lines(tmp_path):
    copy_edited_sample(tmp_path, ALL_WORDS_KEY, "lighthouse ", "\n \t\nlighthouse ")
    assert (list_findings(tmp_path), read_senses(tmp_path)) == ([], read_senses(SAMPLES / ALL_WORDS))


def test_read_matches_repeated_instance_ids_by_text(tmp_path):
    texts = "".join(f'<text id="{name}"><head id="t1">x</head></text>' for name in "ab")
    write_file(tmp_path, "c.xml", f"<corpus>{texts}</corpus>")
    write_file(tmp_path, "c.key", "b t1 second\na t1 first\n")
    assert [document.senses[0].judgements[0].senses for document in corpus_tools.read(tmp_path)] == [
        ("first",),
        ("second",),
    ]
