"""The rules on sense tags, and the senses section of `stats`."""

import csv

import pytest

import corpus_tools
from corpus_tools.model import Document, SenseItem, SenseJudgement, Span
from support.cli import list_findings, run_cli

SENSE_INDEX_PATH = "lexicons/index.sense.excerpt"
LEXICON = """<EXPORT><WN>
<WORD_MEANING ID="n#1" PART_OF_SPEECH="n"><VARIANTS><LITERAL LEMMA="casa" SENSE="1"/></VARIANTS>
<RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#8" LEMMA="edificio"/></RELATION></WORD_MEANING>
<WORD_MEANING ID="n#2" PART_OF_SPEECH="n"><VARIANTS><LITERAL LEMMA="casa" SENSE="2"/></VARIANTS>
<RELATION TYPE="has_hyperonym"><TARGET_WM ID="n#9" LEMMA="gruppo"/></RELATION></WORD_MEANING>
</WN></EXPORT>"""


def make_item(*senses, lemma="casa", pos="N", judgements=None, **judgement_fields):
    judgements = judgements or [SenseJudgement(gold=True, senses=senses, **judgement_fields)]
    return SenseItem("w", lemma=lemma, pos=pos, heads=[Span(0, 4)], judgements=judgements)


@pytest.fixture
def write_corpus(tmp_path):
    def write_items(*items):
        for index, item in enumerate(items):
            item.id = f"w{index}"
        document = Document(id="d", text="case di un bel paese", senses=list(items))
        corpus_tools.write([document], tmp_path / "corpus.jsonl", force=True)
        return tmp_path / "corpus.jsonl"

    return write_items


@pytest.fixture
def lexicon(tmp_path):
    (tmp_path / "iwn.xml").write_text(LEXICON)
    return tmp_path / "iwn.xml"


@pytest.mark.parametrize(
    ("item", "code"),
    [
        (make_item("casa.N."), "malformed-sense"),
        (make_item("casa.N.uno"), "malformed-sense"),
        (make_item("casa%1:06"), "malformed-sense"),
        (make_item("casa.N.1", "casa.N.2", "casa1"), "malformed-sense"),
        (make_item("cosa.N.1"), "sense-lemma"),
        (make_item("cosa_1"), "sense-lemma"),
        (make_item("casa.V.1"), "sense-pos"),
        (make_item("cosa%2:14:00::"), "sense-doubtful"),
        (make_item("bn:00000001v"), "sense-doubtful"),
        (make_item("casa.N.1", reason="jargon"), "sense-and-reason"),
        (make_item("casa.N.1", weights=(0.5, 0.5)), "sense-weights"),
        (make_item("casa.N.1", weights=(-1,)), "sense-weights"),
    ],
)
def test_validate_reports_each_sense_error_once(write_corpus, item, code):
    assert list_findings(write_corpus(item)) == [(code, 1)]


@pytest.mark.parametrize(
    "item",
    [
        make_item("U", reason="jargon"),
        make_item("P"),
        make_item("tear%1:08:01::", "fill%2:30:01::", lemma="tear-filled"),
        make_item("casa_1", lemma="casa-n"),
        make_item("wn:casa%1:06:00::", "bn:00000001n", "wiki:casa"),
        make_item("bn:00000001v", pos="J"),
        make_item("HARD1", "38201"),
        make_item("Casa.SP.1"),
        make_item("case.N.1"),
        make_item("casa_editrice%1:14:00::"),
        make_item("citta'.N.1", lemma="città"),
        make_item("change_ringing%1:04:00::", lemma="Change-ringing", pos="NOUN"),
        make_item("dimora.n.01"),
        make_item("casa.N.1", lemma=None, pos="X"),
    ],
)
def test_validate_accepts_valid_sense_tags(write_corpus, item):
    assert list_findings(write_corpus(item)) == []


def test_unknown_sense_hint_lists_lexicon_senses(write_corpus, lexicon):
    path = write_corpus(
        make_item("casa.N.1"),
        make_item("casa.N.3"),
        make_item("cosa.N.1", lemma="cosa"),
        make_item("casa.N."),
        make_item("U"),
    )
    findings = corpus_tools.validate(path, lexicon=[lexicon], ignore="malformed-sense").findings
    assert [(finding.code, finding.item, finding.hint) for finding in findings] == [
        ("unknown-sense", "w1", "it has casa.N.1 and casa.N.2"),
        ("unknown-sense", "w2", 'it has no entry for "cosa"'),
    ]


def test_validate_reports_other_notations_as_unchecked(write_corpus, lexicon):
    assert list_findings(
        write_corpus(make_item("bn:00000001n"), make_item("casa%1:06:00::")), "--lexicon", lexicon
    ) == [("senses-unchecked", 1)]


def test_validate_reports_sensemap_errors(write_corpus, tmp_path):
    (tmp_path / "map").write_text("a 1 b\nb 1 c\nd 1 a\nc 1 a\ne 1 e\nf two a\nd 1 b\nd 1 a\nd\n")
    assert sorted(list_findings(write_corpus(make_item("a")), "--sensemap", tmp_path / "map")) == [
        ("malformed-sensemap", 6),
        ("sensemap-cycle", 4),
        ("sensemap-cycle", 5),
        ("sensemap-two-parents", 7),
    ]


def test_stats_counts_senses_and_lexicon_coverage(write_corpus, lexicon):
    discontinuous_item = make_item("casa paese.N.1", lemma="casa paese", compromise=True)
    discontinuous_item.satellites = [Span(15, 20)]
    items = [
        make_item("casa.N.1"),
        make_item("casa.N.1", "casa.N.3"),
        make_item("casa.N.2", lemma=None, pos=None),
        discontinuous_item,
    ]
    path = write_corpus(
        *items,
        make_item("U"),
        make_item(reason="missing-sense"),
        make_item("Roma.SP.1", lemma="Roma", pos="SP"),
    )
    layer = run_cli("stats", path, "--lexicon", lexicon, "--json").json["layers"]["senses"]
    assert {name: count for name, count in layer["tagged"].items() if count} == {
        "nouns": 3,
        "multiwords": 1,
        "proper_nouns": 1,
    }
    assert layer["untagged"] == {"U": 1, "missing-sense": 1}
    assert (layer["several_senses"], layer["compromises"], layer["multiwords"]) == (1, 1, 1)
    assert (layer["multiwords_by_length"], layer["multiwords_by_gap"]) == ({"2": 1}, {"3": 1})
    assert layer["lemmas"][0]["senses"] == {"casa.N.1": 2, "casa.N.2": 1, "casa.N.3": 1}
    assert layer["most_frequent_sense_share"] == 4 / 5
    assert layer["lexicon"]["coverage"] == 3 / 6
    assert {entry["sense"] for entry in layer["lexicon"]["missing"]} == {
        "casa.N.3",
        "casa paese.N.1",
        "Roma.SP.1",
        None,
    }


@pytest.mark.parametrize("key", ["hypernyms", "hypernym", "Ancestors"])
def test_stats_groups_by_inherited_relations(write_corpus, lexicon, key):
    path = write_corpus(make_item("casa.N.1"), make_item("casa.N.1", "casa.N.2"), make_item("U"))
    groups = run_cli("stats", path, "--lexicon", lexicon, "--by", key, "--json").json["groups"]
    assert {name: group["layers"]["senses"]["items"] for name, group in groups.items()} == {
        "edificio": 2,
        "gruppo": 1,
        "(none)": 1,
    }
    assert "--lexicon" in run_cli("stats", path, "--by", key).stderr


def test_convert_writes_hypernyms_per_csv_row(write_corpus, lexicon, tmp_path):
    judgements = [SenseJudgement("A", senses=("casa.N.1",)), SenseJudgement("B", senses=("casa.N.2",))]
    run_cli(
        "convert",
        write_corpus(make_item(judgements=judgements)),
        "-o",
        tmp_path / "out.csv",
        "--lexicon",
        lexicon,
    )
    rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["annotator"], row["hypernyms"]) for row in rows] == [("A", "edificio"), ("B", "gruppo")]


@pytest.mark.parametrize(
    ("path", "wordnet", "tag_count", "sense_count"),
    [
        ("senseval2-it/lexical_sample_it.xml", "senseval2-it/italwordnet", 81, 7),
        ("unified-senseval2", SENSE_INDEX_PATH, 0, 0),
        ("semcor/br-a01", SENSE_INDEX_PATH, 26, 21),
        ("semeval2007-t07", SENSE_INDEX_PATH, 64, 38),
        ("senseval2-en", SENSE_INDEX_PATH, 138, 66 - 6),  # six differ only by the adjective position marker
        ("senseval3-en", SENSE_INDEX_PATH, 60, 38 - 1),  # one differs only by a capital
    ],
)
def test_validate_and_stats_count_missing_senses_in_published_corpora(
    data_directory, path, wordnet, tag_count, sense_count
):
    path, options = data_directory / "senses" / path, {"lexicon": [data_directory / "senses" / wordnet]}
    counts = corpus_tools.validate(path, **options).counts
    assert counts["unknown-sense"] == tag_count
    assert not counts.keys() & {"malformed-sense", "sense-lemma", "sense-pos", "sense-doubtful"}
    lexicon_statistics = corpus_tools.stats(path, **options).layers["senses"]["lexicon"]
    assert (lexicon_statistics["tags"]["missing"], len(lexicon_statistics["missing"])) == (
        tag_count,
        sense_count,
    )


@pytest.mark.parametrize(
    ("path", "multiword_count", "multi_sense_count"),
    [
        ("senseval2-it/lexical_sample_it.xml", 0, 123),
        ("senseval2-en", 61, 108),
        ("senseval3-en", 113, 68),
        ("semeval2007-t07", 73, 1451),
        ("semeval2015-it", 78, 414),
        ("unified-senseval2", 66, 103),
        ("semcor/br-a01", 107, 0),
    ],
)
def test_stats_counts_multiwords_in_published_corpora(
    data_directory, path, multiword_count, multi_sense_count
):
    layer = corpus_tools.stats(data_directory / "senses" / path).layers["senses"]
    assert (layer["multiwords"], layer["several_senses"]) == (multiword_count, multi_sense_count)


def test_stats_groups_count_gaps_inside_contractions(data_directory):
    result = corpus_tools.stats(data_directory / "senses/parseme-it", by="category")
    group_total = sum(group.layers["senses"]["multiwords_with_gaps"] for group in result.groups.values())
    assert result.layers["senses"]["multiwords_with_gaps"] == group_total == 162
