"""Behaviour that the coercion formats share."""

import pytest
from hypothesis import given
from lxml import etree

import corpus_tools
from support.cli import list_findings
from support.complinks import FENCE, write_markup
from support.strategies import any_documents


@pytest.mark.parametrize("to", ["semeval-asc", "glml", "semeval-metonymy"])
@given(document=any_documents)
def test_write_produces_well_formed_xml_for_any_document(to, document, tmp_path_factory):
    path = tmp_path_factory.mktemp("any") / "out.xml"
    corpus_tools.write(document, path, to=to, allow_loss=True)
    assert etree.parse(path).getroot() is not None


@pytest.mark.parametrize("template", [FENCE + "{}", "<sampletexts><sample>{}</sample></sampletexts>"])
def test_validate_rejects_deep_nesting(template, tmp_path):
    path = write_markup(tmp_path, template.format("<a>" * 1500 + "</a>" * 1500))
    assert list_findings(path) == [("limit-exceeded", 1)]
