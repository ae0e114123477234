"""The format semeval-asc."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree

import corpus_tools
from support.cli import list_findings, run_cli
from support.complinks import FENCE, FENCE_LINK, NOISE, NOISE_LINK, format_link, read_links, write_markup
from support.files import SAMPLES

FENCE_WITH_PHRASE = FENCE.replace("the ", '<np n="1">the ').replace(".", "</np>.")

NOISE_WITH_REUSED_IDS = NOISE.replace('2"', '1"')

REUSED_IDS_LINK = format_link(1, "SELECTION", "SOUND", "SOUND")

LAYOUTS = {
    "no root": f"{FENCE}\n{FENCE_LINK}\n{NOISE}\n{NOISE_LINK}\n",
    "no root, one line": f"{FENCE} {FENCE_LINK} {NOISE} {NOISE_LINK}",
    "no root, BOM and CRLF": f'\ufeff<?xml version="1.0"?>\r\n{FENCE}\r\n{FENCE_LINK}\r\n\r\n'
    f"{NOISE}\r\n{NOISE_LINK}",
    "any root": f"<task7>\n{FENCE}\n{FENCE_LINK}\n{NOISE}\n{NOISE_LINK}\n</task7>",
    "a root that others use": f"<corpus><text><sentence>{FENCE}{FENCE_LINK}</sentence>"
    f"<sentence>{NOISE}{NOISE_LINK}"
    "</sentence></text></corpus>",
    "links after wrappers": f"<document><s>{FENCE}</s>{FENCE_LINK}<s>{NOISE}</s>{NOISE_LINK}</document>",
    "wrappers and no root": f"<item>{FENCE}{FENCE_LINK}</item>\n<item>{NOISE}{NOISE_LINK}</item>",
    "nested wrappers": f'<data><instance id="a"><text>{FENCE}</text>{FENCE_LINK}<note>sure</note></instance>'
    f'<instance id="b"><text>{NOISE}</text>{NOISE_LINK}</instance></data>',
    "links at the end": f"<r>\n{FENCE}\n{NOISE}\n<links>{FENCE_LINK}{NOISE_LINK}</links></r>",
    "links first": f"<r><item>{FENCE_LINK}<text>{FENCE}</text></item>"
    f"<item>{REUSED_IDS_LINK}<text>{NOISE_WITH_REUSED_IDS}</text></item></r>",
    "ids restart": f"{FENCE}\n{FENCE_LINK}\n{NOISE_WITH_REUSED_IDS}\n{REUSED_IDS_LINK}",
    "ids restart in wrappers": f"<r><s>{FENCE}{FENCE_LINK}</s>"
    f"<s>{NOISE_WITH_REUSED_IDS}{REUSED_IDS_LINK}</s></r>",
    "any case": f"{FENCE}\n{format_link(1, 'coercion', 'artifact', ' Event')}\n{NOISE}\n{NOISE_LINK}",
    "phrases": f"<r><s>{FENCE_WITH_PHRASE}{FENCE_LINK}</s><s>{NOISE}{NOISE_LINK}</s></r>",
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_reads_and_round_trips_the_same_links(content, tmp_path):
    path = write_markup(tmp_path, content)
    assert list_findings(path) == []
    assert read_links(path) == [
        ("finished", "fence", "COERCION", "ARTIFACT", "EVENT"),
        ("heard", "noise", "SELECTION", "SOUND", "SOUND"),
    ]
    [document] = corpus_tools.read(path)
    assert list(map(document.quote, document.sentences)) == ["We finished the fence.", "She heard a noise."]
    corpus_tools.convert(path, tmp_path / "native.jsonl")
    corpus_tools.convert(tmp_path / "native.jsonl", tmp_path / "back", to="semeval-asc")
    assert list(corpus_tools.read(tmp_path / "back")) == [document]


@pytest.mark.parametrize("second", [NOISE, NOISE_WITH_REUSED_IDS])
@pytest.mark.parametrize("template", ["{}\n{}", "{} {}", "<r><p>{}</p><p>{}</p></r>", "<r>{}\n\n{}</r>"])
def test_read_infers_the_links_of_a_test_file(template, second, tmp_path):
    path = write_markup(tmp_path, template.format(FENCE, second))
    assert list_findings(path) == []
    assert read_links(path) == [("finished", "fence"), ("heard", "noise")]
    assert "CompLink" not in run_cli("convert", path, "--to", "semeval-asc", "-o", "-").stdout


def test_read_decodes_a_file_without_a_root(tmp_path):
    content = f"{FENCE.replace('fence', 'café')}\n{FENCE_LINK}"
    declared = write_markup(
        tmp_path, ('<?xml version="1.0" encoding="ISO-8859-1"?>\n' + content).encode("latin-1")
    )
    assert read_links(declared)[0][1] == "café"
    undeclared = write_markup(tmp_path, content.encode("latin-1"), "undeclared.txt")
    assert list_findings(undeclared) == [("bad-encoding", 1)]
    assert list_findings(undeclared, "--encoding", "latin-1") == []


def test_round_trip_preserves_unknown_attributes_and_label_variants(tmp_path):
    unusual_link = format_link(1, "coercion", "Human group", extra_attributes=' sure="no"')
    content = f'<r v="2"><s genre="news">{FENCE}{unusual_link}</s></r>'
    output = run_cli("convert", write_markup(tmp_path, content), "--to", "semeval-asc", "-o", "-").stdout
    for part in ('<r v="2">', '<s genre="news">', 'compType="coercion"', '"Human group"', 'sure="no"'):
        assert part in output


def test_read_merges_the_annotators_of_one_pair(tmp_path):
    links = format_link(extra_attributes=' annotator="A"') + format_link(
        2, endpoints=("s1", "t1"), extra_attributes=' annotator="B"'
    )
    path = write_markup(tmp_path, FENCE + links)
    assert list_findings(path) == []
    layer = corpus_tools.stats(path).layers["coercion"]
    assert (layer["items"], layer["annotators"]) == (1, {"A": 1, "B": 1})
    assert 'cid="cid2"' in run_cli("convert", path, "--to", "semeval-asc", "-o", "-").stdout


def test_validate_skips_documentation_that_quotes_the_markup(tmp_path):
    write_markup(tmp_path, f"# Notes\n\n    {FENCE}\n", "notes.md")
    write_markup(tmp_path, FENCE)
    assert len(corpus_tools.validate(tmp_path).read_summary.passed_over) == 1


INVALID_MARKUP = {
    "dangling-reference": (FENCE, format_link(endpoints=("s1", "t9"))),
    "link-crosses-sentences": (f"{FENCE}{FENCE_LINK}{NOISE}", format_link(2, endpoints=("s2", "t1"))),
    "unlinked": (f"{FENCE}{FENCE_LINK}", 'It <SELECTOR sid="s2">rains</SELECTOR>.'),
    "duplicate-link": (f"{FENCE}{FENCE_LINK}", format_link(2, endpoints=("s1", "t1"))),
    "selection-types-differ": (FENCE, format_link(1, "SELECTION")),
    "coercion-types-equal": (FENCE, format_link(1, "COERCION", "time period", "TIME_PERIOD")),
    "incomplete-link": (FENCE, format_link(source="")),
    "unknown-label": (FENCE, format_link(1, "COERSION")),
    "unknown-markup": (FENCE, FENCE_LINK.replace("sourceType", "sourceTyp")),
    "schema-violation": (FENCE, FENCE_LINK.replace('selector_id="s1"', "")),
    "not-well-formed": (FENCE, "Smith & Sons"),
}


@pytest.mark.parametrize("code", INVALID_MARKUP)
def test_validate_reports_one_finding_per_defect(code, tmp_path):
    assert list_findings(write_markup(tmp_path, "\n".join(INVALID_MARKUP[code]))) == [(code, 2)]


def test_validate_reports_a_link_inside_another_sentence(tmp_path):
    content = f"<r><s>{FENCE}</s>\n<s>{NOISE}{NOISE_LINK}\n{FENCE_LINK}</s></r>"
    assert list_findings(write_markup(tmp_path, content)) == [("link-crosses-sentences", 3)]


def test_stats_gives_the_table_of_the_task_paper():
    files = sorted((SAMPLES / "semeval-asc").glob("english-*"))
    groups = run_cli("stats", *files, "--by", "split", "--json").json["groups"]
    train, test = (groups[name]["layers"]["coercion"] for name in ("train", "test"))
    assert (train["complinks"], train["coercions"], test["complinks"], test["coercions"]) == (22, 11, 12, 7)
    assert list(train["verbs"]) == ["arrive", "cancel", "deny", "finish", "hear"]
    assert train["verbs"]["finish"] == {"links": 6, "coercions": 4}
    row = {"verb": "hear", "source": "ARTIFACT", "target": "SOUND", "links": 2, "coercions": 2}
    assert row in train["type_pairs"]
    assert train["type_matrix"]["ARTIFACT"] == {"EVENT": 3, "SOUND": 2}


MARKUP_FRAGMENTS = [
    FENCE,
    NOISE,
    FENCE_LINK,
    NOISE_LINK,
    "<s>",
    "</s>",
    "<p a=''>",
    "</p>",
    "<hi/>",
    "<note>n</note>",
    "\n",
    "x",
]


def is_well_formed(content):
    parser = etree.XMLParser(recover=True)
    etree.fromstring(f"<root>{content}</root>", parser)
    return not parser.error_log


@given(pieces=st.lists(st.sampled_from(MARKUP_FRAGMENTS), max_size=8))
@example(pieces=["<p a=''>", "</p>", "<p a=''>", FENCE, "</p>"])
def test_any_fragment_sequence_is_read_completely_or_rejected(pieces, tmp_path_factory):
    path = write_markup(tmp_path_factory.mktemp("pieces"), "".join([FENCE, *pieces]))
    result = corpus_tools.validate(path)
    if is_well_formed(path.read_text()):
        [document] = corpus_tools.read(path)
        assert len(document.coercion.targets) == 1 + pieces.count(FENCE) + pieces.count(NOISE)
        assert {document.quote(target.spans[0]) for target in document.coercion.targets} <= {"fence", "noise"}
        assert corpus_tools.write(document, path.with_name("back.xml"), to="semeval-asc").lost == []
    else:
        assert [finding.code for finding in result.findings] == ["not-well-formed"]


def test_a_link_before_its_text_duplicates_no_inline_element(tmp_path):
    link = '<CompLink selector_id="s" relatedToTarget="t" compType="SELECTION"/>'
    text = 'We <i>really</i> <SELECTOR sid="s">read</SELECTOR> <TARGET id="t">it</TARGET>.<note>odd</note>'
    (path := tmp_path / "c.xml").write_text(f"<asc><item>{link}{text}</item></asc>")
    corpus_tools.convert(path, output := tmp_path / "out.xml", to="semeval-asc")
    assert [output.read_text().count(tag) for tag in ("<i>", "<note>")] == [1, 1]
