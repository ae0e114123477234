"""Files that cannot be read, and calls that cannot be carried out."""

import gzip
import shutil
import zipfile

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES

VALID_XML = (SAMPLES / "sitent/annotations_xml/blog_pond.xml").read_bytes()
NATIVE_SAMPLE = SAMPLES / "xml/three-layers.xml"
MALFORMED_FILES = {
    "truncated": (VALID_XML[:700], "not-well-formed"),
    "truncated in first line": (VALID_XML[:20], "not-well-formed"),
    "empty": (b"", "unreadable-file"),
    "binary": (bytes(range(256)) * 4, "unreadable-file"),
    "latin-1": (VALID_XML.decode().encode("latin-1"), "bad-encoding"),
}


@pytest.fixture
def corpus(tmp_path):
    return shutil.copytree(SAMPLES / "sitent", tmp_path / "corpus")


@pytest.mark.parametrize("case_name", MALFORMED_FILES)
def test_malformed_file_is_reported_and_stops_other_commands(corpus, tmp_path, case_name):
    content, code = MALFORMED_FILES[case_name]
    (corpus / "annotations_xml/bad.xml").write_bytes(content)
    result = run_cli("validate", corpus, "--json")
    assert (result.exit_code, result.json["documents"], result.json["counts"]) == (1, 2, {code: 1})
    for command in (["stats"], ["convert", "-o", tmp_path / "out.xml"]):
        failed_result = run_cli(*command, corpus)
        assert (failed_result.exit_code, failed_result.stdout) == (1, "")
        assert "bad.xml:" in failed_result.stderr and "--skip-invalid" in failed_result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]
    statistics = run_cli("stats", corpus, "--skip-invalid", "--json").json
    assert (statistics["documents"], statistics["skipped"]) == (2, 1)


def test_encoding_finding_names_line_and_option(tmp_path):
    path = tmp_path / "a.xml"
    path.write_bytes(MALFORMED_FILES["latin-1"][0])
    [finding] = corpus_tools.validate(path).findings
    assert finding.line == VALID_XML[: VALID_XML.index("é".encode())].count(b"\n") + 1
    assert "--encoding" in finding.hint
    assert next(corpus_tools.read(path, encoding="latin-1")).genericity[-1].noun.text == "café"


def test_read_uses_declared_encoding(tmp_path):
    for encoding in ("UTF-16", "ISO-8859-1"):
        (tmp_path / "a.xml").write_bytes(VALID_XML.decode().replace("UTF-8", encoding).encode(encoding))
        assert next(corpus_tools.read(tmp_path)).genericity[-1].noun.text == "café"


def test_unknown_file_is_an_error_if_explicit_and_skipped_in_directory(corpus):
    notes = corpus / "notes.md"
    notes.write_text("Some notes.\n")
    assert list_findings(notes) == [("unknown-format", 1)]
    result = run_cli("validate", corpus)
    assert result.exit_code == 0 and "Passed over 1 file" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["validate", "nowhere"], "nowhere: no such file"),
        (["validate", NATIVE_SAMPLE, "--from", "sitnet"], "did you mean sitent?"),
        (["validate", NATIVE_SAMPLE, "--ignore", "span-emty"], "did you mean span-empty?"),
        (["validate", NATIVE_SAMPLE, "--encoding", "klingon"], "expects the name of a text encoding"),
        (["validate", NATIVE_SAMPLE, "--text", "nowhere"], "no such file"),
        (["stats", NATIVE_SAMPLE, "--by", "gnere"], "did you mean genre?"),
        (["convert", NATIVE_SAMPLE, "-o", "out.txt"], "--to"),
        (["convert", NATIVE_SAMPLE, "-o", "out", "--to", "wikigenerics"], "not written"),
        (["convert", NATIVE_SAMPLE, "-o", NATIVE_SAMPLE, "--force"], "never overwritten"),
        (["convert", NATIVE_SAMPLE, "-o", NATIVE_SAMPLE / "out.xml"], "cannot be written"),
        (["convert", NATIVE_SAMPLE, "-o", "/dev/full", "--to", "xml"], "No space left"),
        (["valdate"], "did you mean validate?"),
    ],
)
def test_usage_error_exits_with_2(arguments, message):
    result = run_cli(*arguments)
    assert result.exit_code == 2 and message in result.stderr


def test_convert_requires_force_for_existing_output(tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("old")
    assert (run_cli("convert", NATIVE_SAMPLE, "-o", output).exit_code, output.read_text()) == (2, "old")
    assert run_cli("convert", NATIVE_SAMPLE, "-o", output, "--force").exit_code == 0
    assert list(corpus_tools.read(output)) == list(corpus_tools.read(NATIVE_SAMPLE))


def test_force_keeps_other_files_and_never_replaces_an_input(corpus, tmp_path):
    output = tmp_path / "out"
    output.mkdir()
    (output / "mine.md").write_text("mine")
    assert run_cli("convert", corpus, "-o", output, "--to", "sitent").exit_code == 2
    assert run_cli("convert", corpus, "-o", output, "--to", "sitent", "--force").exit_code == 0
    assert (output / "mine.md").read_text() == "mine"
    assert "never overwritten" in run_cli("convert", corpus, "-o", corpus, "--to", "sitent", "--force").stderr


def test_read_accepts_archives_and_standard_input(tmp_path):
    expected = list(corpus_tools.read(SAMPLES / "sitent"))
    assert list(corpus_tools.read(shutil.make_archive(tmp_path / "a", "zip", SAMPLES, "sitent"))) == expected
    corpus_tools.convert(SAMPLES / "sitent", tmp_path / "a.jsonl.gz")
    assert list(corpus_tools.read(tmp_path / "a.jsonl.gz")) == expected
    result = run_cli("validate", "-", input=(SAMPLES / "broken/faults.xml").read_bytes())
    assert result.stdout.startswith("<stdin>:8: error unknown-label:")


def test_validate_reports_truncated_archives(tmp_path):
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(VALID_XML)[:200])
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("a.xml", VALID_XML)
    (tmp_path / "b.zip").write_bytes((tmp_path / "b.zip").read_bytes()[:300])
    assert list_findings(tmp_path) == [("unreadable-file", 1)] * 2


def test_read_distinguishes_same_file_name_in_different_directories(tmp_path):
    for directory in ("train", "test"):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "a.xml").write_bytes(VALID_XML + f"<!-- {directory} -->".encode())
    assert [document.id for document in corpus_tools.read([tmp_path, tmp_path / "test"])] == [
        "test/a",
        "train/a",
    ]


def test_validate_truncates_repeated_findings_and_escapes_control_characters(tmp_path):
    path = tmp_path / "a.jsonl"
    items = ",".join(['{"id":"\\u001b[2J","noun":{"begin":0,"end":1}}'] * 31)
    path.write_text(f'{{"format":"corpus-tools/1","id":"a","text":"x","genericity":[{items}]}}')
    stdout = run_cli("validate", path).stdout
    assert stdout.count('id "\\x1b[2J"') == 10 and "20 more duplicate-id" in stdout and "30 errors" in stdout
    assert run_cli("validate", path, "--all").stdout.count("error duplicate-id") == 30


def test_read_sees_an_archive_that_changed_since_the_last_call(tmp_path):
    for name in ("first", "second"):
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
            archive.writestr(f"{name}.xml", VALID_XML)
        assert [document.id for document in corpus_tools.read(tmp_path / "a.zip")] == [name]
