"""The `sitent` format."""

import shutil

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES, replace_in_file

SAMPLE = SAMPLES / "sitent"


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "sitent")


def read_files(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*.*")}


def test_validate_finds_only_five_contradictions_in_release(data_directory):
    result = corpus_tools.validate(data_directory / "sitent/annotations_xml")
    assert (result.files, result.errors, result.counts) == (287, 0, {"genericity-contradiction": 5})
    assert "letters_118CWL049.txt_33" in [finding.item for finding in result.findings]
    assert sum("GENERALIZING" in finding.message for finding in result.findings) == 1


def test_stats_matches_reference_values(data_directory):
    statistics = run_cli("stats", data_directory / "sitent/annotations_xml", "--by", "genre", "--json").json
    layer = statistics["layers"]["genericity"]
    assert (statistics["documents"], layer["items"], layer["verbs"], layer["nouns"]) == (
        287,
        46031,
        39718,
        36640,
    )
    assert layer["annotators"] == {"A": 33928, "B": 36986, "C": 33356, "D": 29246, "E": 4576}
    assert layer["gold_judgements"] == 46031
    gold = {"NON-GENERIC": 29276, "CANNOT_DECIDE": 8386, "GENERIC": 8226, "EXPLETIVE": 143}
    assert layer["fields"]["genericity"]["gold"] == gold
    labels = {"situation_type": 119647, "genericity": 114362, "habituality": 114317, "aspect": 114350}
    assert {name: field["judgements"] for name, field in layer["fields"].items()} == labels
    assert (len(statistics["groups"]), statistics["groups"]["wiki"]["documents"]) == (12, 102)


def test_round_trip_through_xml_and_jsonl_is_byte_identical(data_directory, tmp_path):
    corpus_tools.convert(data_directory / "sitent/annotations_xml", tmp_path / "a.xml")
    corpus_tools.convert(tmp_path / "a.xml", tmp_path / "a.jsonl")
    assert corpus_tools.convert(tmp_path / "a.jsonl", tmp_path / "round_trip", to="sitent").lost == []
    for directory in ("annotations_xml", "raw_text"):
        assert read_files(tmp_path / "round_trip" / directory) == read_files(
            data_directory / "sitent" / directory
        )
    for table in ("categories.csv", "train_test_split.csv"):
        written_rows = (tmp_path / "round_trip" / table).read_text(encoding="utf-8").splitlines()
        assert [row.split("\t")[:2] for row in written_rows[:3]] == [
            row.split("\t")[:2]
            for row in (data_directory / "sitent" / table).read_text(encoding="utf-8").splitlines()[:3]
        ]


def test_validate_reports_each_injected_error_once(data_directory, tmp_path):
    lines = (data_directory / "sitent/annotations_xml/wiki_cats.xml").read_text(encoding="utf-8").split("\n")
    first_id = lines[3].split('"')[1]
    edits = [
        (
            'annotator="A"',
            'mainReferentGenericity="GENERIC"',
            'mainReferentGenericity="GENRIC"',
            "unknown-label",
        ),
        ("<segment", 'instanceid="', f'instanceid="{first_id}" was="', "duplicate-id"),
        ("<mainVerb", 'begin="', 'begin="9999', "span-reversed"),
        ("<mainVerb", 'end="', 'end="9999', "span-out-of-range"),
        ("<mainReferent", '">', '">x', "text-mismatch"),
        ("<segment", 'begin="', 'begin="x', "schema-violation"),
        ("<annotation", 'annotator="B"', "", "schema-violation"),
        ('annotator="gold"', "/>", '/><annotation annotator="gold" seType="STATE"/>', "repeated-judgement"),
        ('"gold" seType="GENERIC_SENTENCE"', '="GENERIC"', '="NON-GENERIC"', "genericity-contradiction"),
        ('annotator="A"', 'habituality="STATIC"', 'habitualty="STATIC"', "unknown-markup"),
    ]
    expected, line_index = [], 0
    for marker, old, new, code in edits:
        line_index = next(
            index
            for index in range(line_index + 20, len(lines))
            if marker in lines[index] and old in lines[index]
        )
        lines[line_index] = lines[line_index].replace(old, new, 1)
        if code == "duplicate-id":
            lines[line_index] = (
                lines[line_index][: lines[line_index].index(" was=")]
                + lines[line_index][lines[line_index].index(" begin=") :]
            )
        expected.append((code, line_index + 1))
    (tmp_path / "wiki_cats.xml").write_text("\n".join(lines), encoding="utf-8")
    assert list_findings(tmp_path, "--text", data_directory / "sitent/raw_text") == expected


def test_read_without_raw_text_keeps_quotations_and_warns(sample, tmp_path):
    shutil.rmtree(sample / "raw_text")
    assert list_findings(sample) == [("offsets-unchecked", 3)] * 2
    document = next(corpus_tools.read(sample))
    assert (document.text, document.genericity[0].noun.text) == (None, "heron")
    corpus_tools.write(corpus_tools.read(sample), tmp_path / "round_trip", to="sitent")
    assert read_files(tmp_path / "round_trip") == read_files(sample)
    assert run_cli("validate", sample, "--strict").exit_code == 1
    assert run_cli("validate", sample, "--strict", "--ignore", "offsets-unchecked").exit_code == 0


def test_round_trip_preserves_unknown_markup_and_empty_attributes(sample, tmp_path):
    file = sample / "annotations_xml/wiki_herons.xml"
    replace_in_file(file, "<document>", '<document lang="en">')
    replace_in_file(file, ' habituality=""', "")
    replace_in_file(file, 'Genericity="CANNOT_DECIDE"', 'Genericity="CANNOT_DECIDE" habituality=""')
    replace_in_file(file, 'Class="STATIVE"/>', 'Class="STATIVE" sure="no"/>')
    replace_in_file(file, "  </segment>", '    <note by="A">a title</note>\n  </segment>')
    assert {code for code, _ in list_findings(sample)} == {"unknown-markup"}
    run_cli("convert", sample, "-o", tmp_path / "a.xml")
    assert (
        run_cli("convert", tmp_path / "a.xml", "-o", tmp_path / "round_trip", "--to", "sitent").exit_code == 0
    )
    assert read_files(tmp_path / "round_trip") == read_files(sample)


def test_validate_hints_at_crlf_in_raw_text(sample):
    replace_in_file(sample / "raw_text/wiki_herons.txt", "\n\n", "\r\n\r\n")
    hints = {finding.hint for finding in corpus_tools.validate(sample).findings}
    assert len(hints) == 1 and "CRLF" in hints.pop()


def test_validate_reports_text_outside_elements(sample):
    replace_in_file(sample / "annotations_xml/blog_pond.xml", "landed</mainVerb>", "landed</mainVerb> oops")
    assert list_findings(sample) == [("schema-violation", 6)]


def test_convert_counts_loss_and_requires_allow_loss(tmp_path):
    arguments = (
        "convert",
        SAMPLES / "xml/three-layers.xml",
        "-o",
        tmp_path / "out",
        "--to",
        "sitent",
        "--json",
    )
    result = run_cli(*arguments)
    lost = {loss["what"]: loss["count"] for loss in result.json["lost"]}
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert (lost["ratings"], lost["senses items"], lost["genericity items"]) == (4, 2, 1)
    assert run_cli(*arguments, "--allow-loss").json["lost"] == result.json["lost"]
    assert list_findings(tmp_path / "out") == []


def test_convert_writes_single_document_as_one_file(tmp_path):
    original = SAMPLE / "annotations_xml/blog_pond.xml"
    assert run_cli("convert", original, "-o", tmp_path / "b.xml", "--to", "sitent").exit_code == 0
    assert (tmp_path / "b.xml").read_bytes() == original.read_bytes()
    assert next(corpus_tools.read(tmp_path / "b.xml")).metadata == {"genre": "blog", "fold": "test"}
