"""The format semeval-metonymy."""

import pytest
from lxml import etree

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES

EXPECTED_STATISTICS = {
    "semeval2007/SemEval.train.xml": (
        (925, 195),
        {"literal": 737, "metonymic": 173, "mixed": 15},
        {"place-for-people": 161, "othermet": 9, "place-for-event": 3},
        0.797,
    ),
    "relocar/ReLocaR_Train.xml": ((1026, 364), {"literal": 509, "metonymic": 517}, None, 0.504),
}


def write_samples(tmp_path, *names):
    rows = (
        f'<sample id="s{index}"><par>In <annot>{name}</annot>.</par></sample>\n'
        for index, name in enumerate(names)
    )
    (tmp_path / "names.xml").write_text(f"<sampletexts>\n{''.join(rows)}</sampletexts>")
    return tmp_path / "names.xml"


def list_elements(path):
    """Return the tag, attributes and words of element element in the file at `path`."""
    return [
        (element.tag, dict(element.attrib), "".join(element.itertext()).split())
        for element in etree.parse(path).getroot().iterdescendants("{*}*")
    ]


@pytest.mark.parametrize("name", EXPECTED_STATISTICS)
def test_stats_and_baseline_match_published_results(name, data_directory, tmp_path):
    path = data_directory / "coercion" / name
    sizes, readings, types, majority = EXPECTED_STATISTICS[name]
    assert list_findings(path) == []
    layer = corpus_tools.stats(path).layers["coercion"]
    assert (layer["items"], layer["distinct_names"]) == sizes
    assert layer["fields"]["reading"]["gold"] == readings
    assert layer["fields"].get("metonymy_type", {}).get("gold") == types
    run_cli("baseline", "--train", path, "--test", path, "-o", tmp_path / "answers.xml")
    coarse = corpus_tools.score(path, tmp_path / "answers.xml").scores["coarse"]
    assert (round(coarse["accuracy"], 3), coarse["coverage"]) == (majority, 1)


@pytest.mark.parametrize("name", EXPECTED_STATISTICS)
@pytest.mark.parametrize("native_name", ["native.xml", "native.jsonl"])
def test_round_trip_preserves_real_corpora(name, native_name, data_directory, tmp_path):
    corpus_tools.convert(data_directory / "coercion" / name, tmp_path / native_name)
    corpus_tools.convert(tmp_path / native_name, tmp_path / "back.xml", to="semeval-metonymy")
    assert list_elements(tmp_path / "back.xml") == list_elements(data_directory / "coercion" / name)


def test_round_trip_writes_a_directory_of_samples(tmp_path):
    corpus_tools.convert(SAMPLES / "semeval-metonymy", tmp_path / "native.xml")
    corpus_tools.convert(tmp_path / "native.xml", tmp_path / "back", to="semeval-metonymy")
    for path in (SAMPLES / "semeval-metonymy").iterdir():
        assert list_elements(tmp_path / "back" / path.name) == list_elements(path)


def test_write_rejects_incompatible_documents_in_one_file(tmp_path):
    result = run_cli(
        "convert", SAMPLES / "semeval-metonymy", "--to", "semeval-metonymy", "-o", tmp_path / "a.xml"
    )
    assert result.exit_code == 2
    assert "pass a directory to -o" in result.stderr


def test_read_strips_whitespace_around_a_name(tmp_path):
    [document] = corpus_tools.read(write_samples(tmp_path, '<org reading="Mixed" notes="both"> Fiat </org>'))
    [mention] = document.coercion.mentions
    assert (document.quote(mention.spans[0]), mention.category) == ("Fiat", "org")
    assert (mention.judgements[0].reading, mention.judgements[0].extra) == ("mixed", {"notes": "both"})


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ('<location reading="literal" metotype="othermet">Peru</location>', "metonymy-type-on-literal"),
        ('<location reading="metonymic">Peru</location>', "metonymy-type-missing"),
        ('<location reading="litteral">Peru</location>', "unknown-label"),
        ('<location readng="literal">Peru</location>', "unknown-markup"),
        ('<locaton reading="literal">Peru</locaton>', "unknown-markup"),
        ('<location reading="literal"> </location>', "span-empty"),
    ],
)
def test_validate_reports_one_finding_per_defect(name, code, tmp_path):
    assert list_findings(write_samples(tmp_path, '<location reading="literal">Chad</location>', name)) == [
        (code, 3)
    ]


def test_validate_reports_a_sample_without_a_name(tmp_path):
    path = tmp_path / "names.xml"
    path.write_text(
        '<data><sample number="1"><loc reading="met">Peru</loc></sample>\n<sample>No.</sample></data>'
    )
    assert list_findings(path) == [("sample-without-name", 2)]


def test_convert_preserves_unknown_markup_unless_blinding(tmp_path):
    path = tmp_path / "names.xml"
    path.write_text(
        '<sampletexts xmlns:bnc="http://info.ox.ac.uk:80/bnc/"><sample id="a" understood="no">'
        '<bnc:title bnc:id="X1"> News </bnc:title>\n<par>In <hi rend="it">old</hi> <annot id="n">'
        '<person reading="homonym"> Peru </person></annot>.</par>\n<label>lit</label>\n</sample>'
        "</sampletexts>"
    )
    corpus_tools.convert(path, tmp_path / "back.xml", to="semeval-metonymy")
    assert list_elements(tmp_path / "back.xml") == list_elements(path)
    blinded = run_cli("convert", path, "--blind", "--to", "semeval-metonymy", "-o", "-").stdout
    assert [word for word in ("News", "lit", "homonym", "understood") if word in blinded] == ["News"]
