"""UIMA XMI and JSON CAS."""

import shutil
from collections import Counter

import cassis
import pytest

import corpus_tools
from support.cli import list_findings
from support.files import SAMPLES, replace_in_file
from support.open_layers import index_layers, list_items, summarize_annotations


@pytest.fixture
def cas(tmp_path):
    return shutil.copytree(SAMPLES / "uima", tmp_path / "uima") / "regatta.xmi"


def test_read_xmi_resolves_links_and_utf16_offsets(cas):
    [document] = corpus_tools.read(cas)
    items_by_layer = index_layers(document)
    teals, swifts = items_by_layer["Entity"]
    assert [document.quote(record.spans[0]) for record in (teals, swifts)] == ["Teals", "Swifts"]
    assert teals.judgements[0].get_field_values() == (("value", "CREW"), ("places", 8))
    assert [record.target for record in items_by_layer["Beats"][0].arguments] == [teals.id, swifts.id]
    assert [(record.role, record.target) for record in items_by_layer["Event"][0].arguments] == [
        ("winner", teals.id),
        ("loser", swifts.id),
    ]
    assert [record.target for record in items_by_layer["MentionChain"][0].arguments] == ["20", "21"]


def test_read_without_type_system_keeps_links(cas):
    [typed] = corpus_tools.read(cas)
    (cas.parent / "TypeSystem.xml").unlink()
    [untyped] = corpus_tools.read(cas)
    assert index_layers(untyped)["Entity"][0].judgements[0].labels.pop("places") == ("8",)
    assert all(
        index_layers(untyped)[name] == index_layers(typed)[name]
        for name in ("Beats", "Event", "MentionChain")
    )


def test_read_json_cas_resolves_relations():
    [document] = corpus_tools.read(SAMPLES / "uima/heat.json")
    assert [document.quote(record.spans[0]) for record in index_layers(document)["Entity"]] == [
        "Coots",
        "Swifts",
    ]
    assert [record.target for record in index_layers(document)["Beats"][0].arguments] == ["3", "2"]


def test_read_keeps_xml_1_1_control_character(cas, tmp_path):
    replace_in_file(cas, "&#10;They", "&#1;They")
    corpus_tools.convert(cas, tmp_path / "stored.xml")
    assert next(corpus_tools.read(tmp_path / "stored.xml")).text.endswith(".\x01They cheered.")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('Dependent="14"', 'Dependent="41"', [("dangling-reference", 17)]),
        (' Governor="13"', "", [("loose-relation", 17)]),
        ('begin="3" end="8" value', 'begin="1" end="8" value', [("split-character", 15)]),
        ('end="8" value', 'end="1000000000000" value', [("span-out-of-range", 15)]),
        ('end="8" value', 'end="eight" value', [("schema-violation", 15)]),
        (' value="CREW" places="4"', "", [("no-label", 16)]),
        ("</xmi:XMI>", "", [("not-well-formed", 27)]),
    ],
)
def test_validate_reports_code_and_line(cas, old, new, expected):
    replace_in_file(cas, old, new)
    assert list_findings(cas) == expected


def test_read_generates_missing_id(cas):
    replace_in_file(cas, 'xmi:id="14"', 'xmi:id=""')
    assert all(item.id for item in list_items(list(corpus_tools.read(cas)), "span"))


@pytest.mark.parametrize(
    ("path", "types"),
    [
        ("tools/xmi/mulms/poly_07.xmi", "TypeSystem.xml"),
        ("tools/xmi/grascco/Baastrup.txt_phi.xmi", "TypeSystem.xml"),
        ("tools/xmi/cassis/cas_with_smileys.xmi", "webanno_types.xml"),
    ],
)
def test_read_matches_cassis_offsets(data_directory, path, types):
    [document] = corpus_tools.read(data_directory / path)
    peer = cassis.load_cas_from_xmi(
        data_directory / path, cassis.load_typesystem((data_directory / path).with_name(types))
    )
    assert document.text == peer.sofa_string
    for layer in (entry for entry in document.layers if entry.kind == "span"):
        expected_offsets = sorted(
            (entry.begin, entry.end) for entry in peer.select(layer.extra["layout:type"])
        )
        assert sorted((item.spans[0].begin, item.spans[0].end) for item in layer.items) == expected_offsets


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ("xmi/mulms", (3, 817 + 540, 489, 5582)),
        ("xmi/grascco", (4, 59, 0, 1244)),
        ("jsoncas/grascco", (4, 59, 0, 1244)),
        ("xmi/cassis/cas_with_smileys.xmi", (1, 5, 0, 148)),
    ],
)
def test_read_counts_real_files(data_directory, path, counts):
    documents = list(corpus_tools.read(data_directory / "tools" / path))
    tokens = sum(len(document.tokens) for document in documents)
    assert (
        len(documents),
        len(list_items(documents, "span")),
        len(list_items(documents, "relation")),
        tokens,
    ) == counts


@pytest.mark.parametrize(
    ("path", "errors", "expected_items"),
    [
        (
            "xmi/mulms",
            {"duplicate-relation": 2, "duplicate-span": 13, "no-label": 12},
            {"33738", "33745", "240421", "240575"},
        ),
        ("xmi/grascco", {"no-label": 1}, {"9350"}),
        ("inception-project/inceptalytics-pos", {"no-label": 2}, {"ia-test2/1191"}),
        ("inception-project/airec-epistemic", {}, set()),
        ("inception-project/curated-test", {}, set()),
        ("xmi/cassis", {}, set()),
        ("jsoncas/uima-emoji", {}, set()),
    ],
)
def test_validate_finds_defects_of_real_files(data_directory, path, errors, expected_items):
    findings = [
        finding
        for finding in corpus_tools.validate(data_directory / "tools" / path).findings
        if finding.severity == "error"
    ]
    assert Counter(finding.code for finding in findings) == errors
    assert expected_items <= {name for finding in findings for name in (finding.item, finding.value)}


def test_read_json_equals_xmi(data_directory):
    xmi, as_json = (
        corpus_tools.read(data_directory / "tools" / document / "grascco") for document in ("xmi", "jsoncas")
    )
    assert [(document.text, summarize_annotations(document)) for document in xmi] == [
        (document.text, summarize_annotations(document)) for document in as_json
    ]


def test_read_sitent_xmi_equals_sitent_xml(data_directory):
    documents = list(corpus_tools.read(data_directory / "sitent/annotated_xmi"))
    assert sum(len(document.genericity) for document in documents) == 90
    for document in documents:
        [expected] = corpus_tools.read(
            data_directory / "sitent/annotations_xml" / document.id.replace(".txt", ".xml")
        )
        assert list(map(summarize_clause, document.genericity)) == list(
            map(summarize_clause, expected.genericity)
        )
        assert sum(bool(token.lemma and token.pos) for token in document.tokens) > 0.9 * len(document.tokens)


def summarize_clause(item):
    [gold] = (judgement for judgement in item.judgements if judgement.gold)
    verb = item.verb and (item.verb.begin, gold.habituality)  # in XMI, only a verb can carry this label
    return item.id, item.clause.begin, item.clause.end, verb


def test_convert_omits_user_name_in_document_metadata(tmp_path):
    (file := tmp_path / "x.xmi").write_text(
        '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore" '
        'xmlns:meta="http:///de/tudarmstadt/ukp/dkpro/core/api/metadata/type.ecore">'
        '<meta:DocumentMetaData xmi:id="2" sofa="1" begin="0" end="2" documentId="kim" documentTitle="note"/>'
        '<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="Hi"/>'
        '<cas:View sofa="1" members="2"/></xmi:XMI>'
    )
    corpus_tools.convert(file, tmp_path / "out.jsonl")
    (document,) = corpus_tools.read(tmp_path / "out.jsonl")
    assert {"kim", "note"} & set(document.extra.values()) == {"note"}
