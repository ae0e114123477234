"""The format senseval-ls."""

import pytest

import corpus_tools
from support.cli import list_findings
from support.sense_corpora import (
    LEXICAL_SAMPLE,
    LEXICAL_SAMPLE_KEY,
    copy_edited_sample,
    read_senses,
    write_file,
)


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (LEXICAL_SAMPLE_KEY, " pesca_3", " 3", ("malformed-key-line", 2)),
        (LEXICAL_SAMPLE_KEY, "pesca_1", "pesca_2", ("key-mismatch", 1)),
        (LEXICAL_SAMPLE, 'instance="pesca.0001"', 'instance="pesca.0002"', ("misplaced-answer", 5)),
        (LEXICAL_SAMPLE, "acerba", "<head>acerba</head>", ("several-heads", 4)),
    ],
)
def test_validate_reports_one_finding_per_defect(name, old, new, expected, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, name, old, new)) == [expected]


def test_read_accepts_a_file_without_a_root(tmp_path):
    lexelt = """<lexelt item="{0}.v"><instance id="{0}.v.1" docsrc="BNC">
        <answer instance="{0}.v.1" senseid="7"/>
        <context>R&D may <head>{0}</head></context></instance></lexelt>\n"""
    path = write_file(tmp_path, "EnglishLS.train", lexelt.format("add") + lexelt.format("win"))
    assert [document.text for document in corpus_tools.read(path)] == ["R&D may add\n", "R&D may win\n"]
    assert read_senses(path) == {"add.v.1": ("7",), "win.v.1": ("7",)}


@pytest.mark.parametrize(
    ("markup", "expected"), [("gia&agrave; e&egrave;", "già è"), ("gi&agrave; ide&egrave;", "già ideè")]
)
def test_read_collapses_doubled_vowels(markup, expected, tmp_path):
    content = f"""<!DOCTYPE corpus [<!ENTITY agrave "à"><!ENTITY egrave "è">]><corpus lang="it">
        <lexelt item="ora"><instance id="1"><context>{markup} <head>ora</head></context>
        </instance></lexelt></corpus>"""
    [document] = corpus_tools.read(write_file(tmp_path, "c.xml", content))
    assert document.text == f"{expected} ora\n"
