"""Tests that both native formats, their schemas and the model accept the same documents."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import jsonschema
import pytest
import xmlschema
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from pydantic import ValidationError

import corpus_tools
from corpus_tools import Document
from corpus_tools.model import GenericityItem, GenericityJudgement
from corpus_tools.model.type_adapters import get_type_adapter
from support.cli import run_cli
from support.files import ROOT, SAMPLES
from support.strategies import any_documents

SAMPLE = SAMPLES / "xml/three-layers.xml"
XSD = xmlschema.XMLSchema(run_cli("schema").stdout)
JSON_SCHEMA = jsonschema.Draft202012Validator(run_cli("schema", "--json").json)


@given(st.lists(any_documents, min_size=1, max_size=2, unique_by=lambda document: document.id))
def test_write_round_trips_and_matches_both_schemas(documents):
    with TemporaryDirectory() as directory:
        xml, jsonl = Path(directory, "a.xml"), Path(directory, "a.jsonl")
        for path in (xml, jsonl):
            corpus_tools.write(documents, path)
            assert list(corpus_tools.read(path)) == documents
        XSD.validate(xml)
        for line in jsonl.read_bytes().splitlines():
            JSON_SCHEMA.validate(json.loads(line))
        corpus_tools.convert(jsonl, Path(directory, "b.xml"))
        assert Path(directory, "b.xml").read_bytes() == xml.read_bytes()


# For each record type: the XML around its attributes, a function that nests it in JSON, and a valid record.
RECORD_TEMPLATES = {
    "span": ("<sentence {}/>", lambda record: {"sentences": [record]}, {"begin": 0, "end": 1}),
    "token": ("<token {}/>", lambda record: {"tokens": [record]}, {"begin": 0, "end": 1}),
    "item": ("<genericity><item {}/></genericity>", lambda record: {"genericity": [record]}, {"id": "a"}),
    "genericity": (
        '<genericity><item id="a"><judgement {}/></item></genericity>',
        lambda record: {"genericity": [{"id": "a", "judgements": [record]}]},
        {},
    ),
    "summary": (
        '<genericity><item id="a"><summary {}/></item></genericity>',
        lambda record: {"genericity": [{"id": "a", "summaries": [record]}]},
        {"field": "inclusiveness", "mean": 0.5},
    ),
    "word": ("<senses><item {}/></senses>", lambda record: {"senses": [record]}, {"id": "a"}),
    "sense": (
        '<senses><item id="a"><judgement {}/></item></senses>',
        lambda record: {"senses": [{"id": "a", "judgements": [record]}]},
        {},
    ),
    "selector": (
        "<coercion><selector {}/></coercion>",
        lambda record: {"coercion": {"selectors": [record]}},
        {"id": "s"},
    ),
    "link": (
        "<coercion><complink {}/></coercion>",
        lambda record: {"coercion": {"complinks": [record]}},
        {"id": "c", "selector": "s", "target": "t"},
    ),
    "types": (
        '<coercion><complink id="c" selector="s" target="t"><judgement {}/></complink></coercion>',
        lambda record: {
            "coercion": {"complinks": [{"id": "c", "selector": "s", "target": "t", "judgements": [record]}]}
        },
        {},
    ),
    "reading": (
        '<coercion><mention id="m"><judgement {}/></mention></coercion>',
        lambda record: {"coercion": {"mentions": [{"id": "m", "judgements": [record]}]}},
        {},
    ),
    "layer": ("<layer {}/>", lambda record: {"layers": [record]}, {"name": "n", "kind": "span"}),
}
_words = st.sampled_from(
    [
        "",
        " ",
        "x",
        "GENERIC",
        "STATE",
        "STATIC",
        "BOTH",
        "generic",
        "COERCION",
        "jargon",
        "mixed",
        "row",
        "abstractness",
    ]
)
_numbers = st.floats(-0.5, 1.5) | st.sampled_from([0, 1, float("nan"), float("inf"), "many"])
_counts = st.sampled_from([-1, 0, 7, 1.5, 2**63 - 1, 2**63, "many", ""])
VALUE_STRATEGIES = {
    **dict.fromkeys(["id", "lemma", "annotator", "selector", "sense", "comp_type", "source_type"], _words),
    **dict.fromkeys(["reason", "reading", "field", "kind", "name", "text", "colour"], _words),
    **dict.fromkeys(
        ["genericity", "situation_type", "habituality", "aspect"],
        st.lists(_words.filter(str.strip), max_size=2),
    ),
    **dict.fromkeys(["inclusiveness", "abstractness", "mean", "sd"], _numbers),
    **dict.fromkeys(["begin", "end", "count"], _counts),
    **dict.fromkeys(["gold", "multiword", "compromise"], st.booleans() | st.just("perhaps")),
    "weights": st.lists(_numbers, max_size=2),
}


def format_attribute(value):
    if isinstance(value, list):
        return " ".join(map(format_attribute, value))
    return value if isinstance(value, str) else json.dumps(value).replace("Infinity", "INF")


@pytest.mark.parametrize("record_type", RECORD_TEMPLATES)
@given(data=st.data())
def test_xsd_and_pydantic_accept_the_same_records(record_type, data):
    markup, nest_record, valid_record = RECORD_TEMPLATES[record_type]
    for name, values in VALUE_STRATEGIES.items():
        record = valid_record | {name: data.draw(values)}
        if name in valid_record and data.draw(st.booleans()):
            del record[name]
        attributes = " ".join(f'{key}="{format_attribute(value)}"' for key, value in record.items())
        content = markup.format(attributes)
        xml = f'<corpus format="corpus-tools/1"><document id="d">{content}</document></corpus>'
        try:
            is_accepted = bool(
                get_type_adapter(Document).validate_json(
                    json.dumps({"id": "d", **nest_record(record)}), strict=True
                )
            )
        except ValidationError:
            is_accepted = False
        assert XSD.is_valid(etree.fromstring(xml)) == is_accepted, xml


def test_shipped_xsd_files_accept_the_sample():
    assert xmlschema.XMLSchema(ROOT / "schemas/corpus.xsd").is_valid(SAMPLE)


def test_write_rejects_an_invalid_record(tmp_path):
    item = GenericityItem("a", judgements=[GenericityJudgement(inclusiveness=85)])
    with pytest.raises(corpus_tools.DataError, match="inclusiveness"):
        corpus_tools.write(Document(id="d", genericity=[item]), tmp_path / "a.xml")
    assert not list(tmp_path.iterdir())
