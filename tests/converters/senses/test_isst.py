"""The format isst."""

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.sense_corpora import ISST, copy_edited_sample, write_file


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('lemma="prendere" pos="V"', 'pos="S"', ("multiword-pos", 5)),
        ('"borgo.mw_8" lemma', '"borgo.mw_8 borgo.mw_46" lemma', ("multiword-crosses-sentence", 5)),
        ("</corpus>", '<answer head="x" senseid="U"/></corpus>', ("unknown-instance", 30)),
        ('"jargon"', '"jargo"', ("unknown-label", 22)),
        ('discussion="yes"', 'discussion="perhaps"', ("schema-violation", 19)),
    ],
)
def test_validate_reports_one_finding_per_defect(old, new, expected, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, ISST, old, new)) == [expected]


def test_stats_counts_every_category_of_the_sample():
    layer = run_cli("stats", SAMPLES / ISST, "--json").json["layers"]["senses"]
    assert len(layer["untagged"]) == 9
    assert all(
        layer["tagged"][category]
        for category in ("nouns", "verbs", "adjectives", "multiwords", "proper_nouns")
    )
    assert (layer["several_senses"], layer["compromises"], layer["for_discussion"]) == (1, 2, 1)
    assert (layer["multiwords"], layer["multiwords_with_gaps"]) == (2, 1)


@pytest.mark.parametrize(
    "wrapper",
    ["<doc>{}</doc>", '<corpus><text id="t">{}</text></corpus>', "<a><b><text><p>{}</p></text></b></a>"],
)
def test_read_accepts_any_wrapper_elements(wrapper, tmp_path):
    content = """Ha <head id="m.mw_2" sats="m.mw_4"> fatto</head>poi <sat id="m.mw_4">luce</sat> sul
        <head id="m.mw_6">caso</head> <head id="m.mw_7" reason="Foreign word">cold</head>
        <answer head="m.mw_2" senseid="fare luce.V.1"/><answer head="m.mw_6" senseid="caso.S.1|caso.S.2"/>"""
    [document] = corpus_tools.read(write_file(tmp_path, "c.xml", wrapper.format(content)))
    multiword, noun, foreign = document.senses
    assert document.origin == "isst"
    assert document.text.split() == ["Ha", "fatto", "poi", "luce", "sul", "caso", "cold"]
    assert (multiword.lemma, multiword.pos, document.quote(multiword.heads[0])) == ("fare luce", "V", "fatto")
    assert noun.judgements[0].senses == ("caso.S.1", "caso.S.2")
    assert foreign.judgements[0].reason == "foreign-word"


def test_read_gives_the_same_documents_when_streaming(tmp_path, monkeypatch):
    expected = list(corpus_tools.read(SAMPLES / ISST))
    for limit in ("all_words_reader.MAX_UNSTREAMED_BYTES", "spill_buffer.MAX_IN_MEMORY_BYTES"):
        monkeypatch.setattr(f"corpus_tools.converters.senses.common.{limit}", 0)
    assert list(corpus_tools.read(SAMPLES / ISST)) == expected


def test_validate_locates_answers_when_streaming(tmp_path, monkeypatch):
    monkeypatch.setattr("corpus_tools.converters.senses.common.all_words_reader.MAX_UNSTREAMED_BYTES", 0)
    monkeypatch.setattr("corpus_tools.reading.xml_parser._CHUNK_BYTES", 50)
    text = '<text id="d">\n' + "parola\n" * 80 + '<head id="h">casa</head></text>\n'
    answers = (
        '<answer head="h" senseid="casa.N.1"/>\n<answer/>\n<answer head="a&amp;b" senseid="casa.N.1"/>\n'
    )
    (path := tmp_path / "long.xml").write_text(f"<corpus>\n{text}{answers}</corpus>")
    findings = corpus_tools.validate(path).findings
    assert [(finding.code, finding.line) for finding in findings] == [
        ("unknown-instance", 85),
        ("unknown-instance", 86),
    ]
    assert findings[1].value == "a&b"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "template",
    [
        "{a}\n{b}\n{answers}",
        "{a}\n{answers}\n{b}",
        "{answers}{a}{b}",
        "{a}\n{b}",
        "{a}{answers}\n<group>\n{b}</group>",
    ],
)
def test_streaming_finds_answers_at_any_position(template, encoding, tmp_path, monkeypatch):
    texts = {name: f'<text id="{name}"><head id="{name}1">casa</head></text>' for name in "ab"}
    answers = '<answer head="b1" senseid="casa.S.2"/>\n<answer head="a1" senseid="casa.S.1"/>'
    path = write_file(
        tmp_path, "c.xml", f"<corpus>{template.format(answers=answers, **texts)}</corpus>", encoding
    )
    expected = list(corpus_tools.read(path))
    assert [len(document.senses[0].judgements) for document in expected] == [template.count("answers")] * 2
    for name, value in (("MAX_UNSTREAMED_BYTES", 0), ("_SEARCH_BYTES", 20)):
        monkeypatch.setattr(f"corpus_tools.converters.senses.common.all_words_reader.{name}", value)
    assert list(corpus_tools.read(path)) == expected
