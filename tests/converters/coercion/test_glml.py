"""The format glml."""

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.complinks import read_links
from support.files import SAMPLES


def test_convert_to_semeval_asc_reports_lost_relations_and_qlinks(tmp_path):
    result = run_cli("convert", SAMPLES / "glml", "--to", "semeval-asc", "-o", tmp_path / "out.xml", "--json")
    lost = {loss["what"]: loss["count"] for loss in result.json["lost"]}
    assert (result.exit_code, lost["grammatical relations"], lost["qualia labels"]) == (1, 4, 2)


@pytest.mark.parametrize("sample", ["glml", "semeval-asc"])
@pytest.mark.parametrize("name", ["one.xml", "directory"])
def test_convert_to_glml_is_lossless(sample, name, tmp_path):
    assert corpus_tools.convert(SAMPLES / sample, tmp_path / name, to="glml").lost == []
    assert read_links(tmp_path / name) == read_links(SAMPLES / sample)
    assert list_findings(tmp_path / name) == []
