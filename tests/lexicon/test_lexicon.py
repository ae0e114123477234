"""Tests of reading lexicons, and of what a sense inherits from them."""

import gzip
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.lexicon import italwordnet, read_lexicon
from support.cli import run_cli
from support.files import SAMPLES

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource><Lexicon id="x">
<LexicalEntry id="x-bike"><Lemma writtenForm="push bike" partOfSpeech="n"/>
  <Sense id="x-push_bike__1.06.00.." synset="x-00000001-n"/><Sense id="x-2" synset="x-00000002-n"/>
</LexicalEntry>
<LexicalEntry id="x-cycle"><Lemma writtenForm="cycle" partOfSpeech="n"/>
  <Sense id="x-3" synset="x-00000001-n" dc:identifier="cycle%1:06:00::" n="6"/></LexicalEntry>
<LexicalEntry id="x-wheel"><Lemma writtenForm="cat's wheel" partOfSpeech="n"/>
  <Sense id="x-cat-ap-s_wheel__1.06.00.." synset="x-00000003-n"/></LexicalEntry>
<Synset id="x-00000001-n" ili="i1"><Definition>two wheels &amp; a seat</Definition>
  <SynsetRelation relType="hypernym" target="x-00000002-n"/>
  <SynsetRelation relType="mero_part" target="x-00000003-n"/></Synset>
<Synset id="x-00000002-n" ili="in"><SynsetRelation relType="hypernym" target="x-00000001-n"/></Synset>
</Lexicon><LexiconExtension id="y">
<ExternalLexicalEntry id="x-bike"><Sense id="y-1" synset="x-00000003-n"/></ExternalLexicalEntry>
</LexiconExtension></LexicalResource>
"""
OMW = "# Prova\tita\n00000001-n\tita:lemma\tbici\n00000001-n\tita:def\t0\tdue ruote\n"
SENSE_INDEX = "bike%1:06:00:: 00000001 2 0\nfast%5:00:00:quick:00 00000007 1 3\n"
ITALWORDNET = """<EXPORT><WN><WORD_MEANING ID="n#1" PART_OF_SPEECH="n"><CONCEPTS>object, place</CONCEPTS>
<VARIANTS><LITERAL LEMMA="città" SENSE="1"/><LITERAL LEMMA="centro_urbano" SENSE="2"/></VARIANTS>
<INTERNAL_LINKS><RELATION TYPE="has_mero_part"><TARGET_WM ID="n#2" LEMMA="via"/></RELATION>
<RELATION TYPE="has_mero_part"><FEATURES NEGATIVE="T"/><TARGET_WM ID="n#3" LEMMA="campo"/></RELATION>
</INTERNAL_LINKS><EQ_LINKS><RELATION TYPE="eq_near_synonym"><TARGET_WM ID="n#8"/></RELATION>
<RELATION TYPE="eq_synonym"><TARGET_WM ID="n#9"/></RELATION></EQ_LINKS></WORD_MEANING></WN></EXPORT>
"""


@pytest.fixture
def write_file(tmp_path):
    def write_text(text, name="lexicon", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write_text


@pytest.mark.parametrize(
    ("path", "synset_count", "sense_count"),
    [
        ("senseval2-it/italwordnet", 426, None),
        ("lexicons/mini-lmf-1.0.xml", 12, 16),
        ("lexicons/wn-data-ita.tab", 15563, 24135),
        ("lexicons/index.sense.excerpt", None, 15669),
    ],
)
def test_read_lexicon_loads_published_lexicons(data_directory, path, synset_count, sense_count):
    lexicon = read_lexicon(data_directory / "senses" / path)
    assert synset_count in (None, len(lexicon.synsets))
    assert sense_count in (None, sum(map(len, lexicon.entries.values())))


@pytest.mark.parametrize(
    "sense",
    [
        "Push_bike%1:06:00::",
        "push bike.N.1",
        "push_bike#n#1",
        "cycle.n.06",
        "00000001-n",
        "wn:00000001n",
        "x-3",
    ],
)
def test_find_synset_accepts_every_notation(write_file, sense):
    assert read_lexicon(write_file(LMF)).find_synset(sense).gloss == "two wheels & a seat"


def test_inherited_follows_lmf_relations(write_file):
    lexicon = read_lexicon(write_file(LMF))
    inherited = lexicon.inherited("cycle%1:06:00::")
    assert (inherited.synonyms, inherited.meronyms, inherited.ili) == (
        ("push bike",),
        ("cat's wheel",),
        ("i1",),
    )
    assert lexicon.hypernyms("cycle", "NOUN") == ["x-00000002-n", "x-00000001-n"]  # terminates on a cycle
    assert lexicon.inherited("x-2").ili == ()
    assert lexicon.find_synset("cat's_wheel%1:06:00::") is lexicon.find_synset("push bike.N.3") is not None


@pytest.mark.parametrize(
    ("declaration", "encoding"), [("", "utf-8-sig"), ('<?xml version="1.0" encoding="latin1"?>', "latin-1")]
)
def test_inherited_follows_italwordnet_relations(write_file, declaration, encoding):
    inherited = read_lexicon(write_file(declaration + ITALWORDNET, encoding=encoding)).inherited(
        "centro urbano.N.2"
    )
    assert inherited == (("n#1",), ("città",), (), (), ("via",), ("n#9",), ("object", "place"))


def test_read_lexicon_skips_only_undecodable_lemmas(write_file):
    path = write_file(ITALWORDNET, encoding="latin-1")
    assert read_lexicon(path).find_synset("centro urbano.N.2").lemmas == ("centro urbano",)
    first_finding = corpus_tools.validate(SAMPLES / "xml", lexicon=[path]).findings[0]
    assert (first_finding.code, first_finding.line) == ("lexicon-encoding", 2)


def test_read_lexicon_merges_files_by_synset(write_file):
    lexicon = read_lexicon(
        [write_file(SENSE_INDEX, "a"), write_file(OMW.replace("\n", "\r\n"), "b", "utf-8-sig")]
    )
    assert lexicon.inherited("bike%1:06:00::").synonyms == ("bici",)
    assert lexicon.find_synset("fast%5:00:00:quick(a):00").id == "00000007-a"


def test_coverage_checks_only_the_lemma_without_sense_numbers(write_file):
    lexicon = read_lexicon(write_file(OMW))
    senses = ["bici.N.7", "bici.V.1", "moto.N.1", "00000001-n", "00000002-n", "bn:00000001n"]
    assert list(map(lexicon.get_coverage, senses)) == [
        "unchecked",
        "missing",
        "missing",
        "found",
        "missing",
        "unchecked",
    ]


def test_read_lexicon_opens_nested_archives(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("LICENSE", "Free.")
        archive.writestr("dict/index.sense.gz", gzip.compress(SENSE_INDEX.encode()))
    assert read_lexicon(tmp_path / "all.zip").find_synset("bike.N.2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LMF[:400], "lexicon:7: error not-well-formed"),
        (
            LMF.replace(' synset="x-00000002-n"', ""),
            "lexicon:4: error not-well-formed: the attribute 'synset'",
        ),
        (ITALWORDNET[:-30], "lexicon:6: error not-well-formed"),
        (OMW + "bici\n", "lexicon:4: error not-well-formed"),
        (SENSE_INDEX + "bike\n", "lexicon:3: error not-well-formed"),
        ("Some words.\n", "is not a lexicon in a supported format"),
        ("", "is not a lexicon in a supported format"),
    ],
)
def test_stats_reports_a_malformed_lexicon(write_file, text, message):
    result = run_cli("stats", SAMPLES / "xml", "--lexicon", write_file(text))
    assert result.exit_code == 1
    assert message in result.stderr


@given(
    st.sampled_from([LMF, OMW, SENSE_INDEX, ITALWORDNET]),
    st.integers(0, 900),
    st.integers(0, 9),
    st.binary(max_size=5),
)
def test_read_lexicon_returns_or_raises_data_error_on_corrupt_input(
    tmp_path_factory, text, offset, length, noise
):
    data = text.encode()
    offset %= len(data)
    path = tmp_path_factory.mktemp("damaged") / "lexicon"
    path.write_bytes(data[:offset] + noise + data[offset + length :])
    try:
        assert read_lexicon(path).find_synset("nothing.N.1") is None
    except corpus_tools.DataError as error:
        assert str(path) in str(error)


def test_stats_loads_the_lexicon_once_per_run(write_file, monkeypatch):
    path, read_calls, original_read = write_file(ITALWORDNET), [], italwordnet.read_italwordnet
    monkeypatch.setattr(
        italwordnet, "read_italwordnet", lambda *arguments: read_calls.append(original_read(*arguments))
    )
    for run_count in (1, 2):
        corpus_tools.stats([SAMPLES / "xml", SAMPLES / "jsonl"], lexicon=[path], by="pos")
        assert len(read_calls) == run_count
