"""Copies of files, recurring document ids, and variants of names."""

import json
import shutil
import unicodedata

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES

LABELS = "item,label\na,X\nb,Y\n"


@pytest.mark.parametrize("copy_name", ["ferries (1).jsonl", "second download.jsonl"])
def test_identical_file_is_read_once_and_counted(tmp_path, copy_name):
    for name in ("ferries.jsonl", copy_name):
        shutil.copy(SAMPLES / "doccano/ferries.jsonl", tmp_path / name)
    assert list(corpus_tools.read(tmp_path)) == list(corpus_tools.read(SAMPLES / "doccano/ferries.jsonl"))
    assert f"{copy_name}): 1." in run_cli("stats", tmp_path).stderr
    assert run_cli("convert", tmp_path, "-o", tmp_path / copy_name, "--force").exit_code == 2


def test_annotators_who_agree_are_not_copies(tmp_path):
    for name in ("eva", "eva (1)", "eva - Copy", "tom"):
        (tmp_path / f"{name}.csv").write_text(LABELS)
    table = corpus_tools.judgements(tmp_path, annotator_from=r"([^/]+)\.csv")
    assert sorted(table["annotator"]) == ["eva", "eva", "tom", "tom"]


def test_files_with_different_sidecars_are_not_copies(tmp_path):
    for directory in ("first", "second"):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "a.ann").write_text("T1\tPER 0 3\tEva\n")
        (tmp_path / directory / "a.txt").write_text(f"Eva is {directory}.")
    assert len(list(corpus_tools.read(tmp_path))) == 2


@pytest.mark.parametrize("command", ["stats", "agree"])
def test_earlier_output_among_the_inputs_stops_the_command(tmp_path, command):
    corpus_tools.convert(SAMPLES / "sitent", tmp_path / "all.jsonl")
    result = run_cli(command, SAMPLES / "sitent", tmp_path)
    assert result.exit_code == 1 and "all.jsonl:1: the document id" in result.stderr
    assert "duplicate-id" in dict(list_findings(SAMPLES / "sitent", tmp_path))
    assert run_cli(command, SAMPLES / "sitent", tmp_path, "--skip-invalid", "--json").json["skipped"] == 2


def write_span_export(path, annotations):
    spans = [
        {"label": label, "start_offset": 0, "end_offset": 4, "user": user} for user, label in annotations
    ]
    path.write_text(json.dumps({"id": 1, "text": "Rome", "annotations": spans}))
    return path


def test_annotators_that_differ_only_in_case_stop_the_command(tmp_path):
    (table := tmp_path / "t.csv").write_text("item,annotator,label\na,Eva,X\na,tom,X\nb,eva,Y\nb,tom,X\n")
    export = write_span_export(tmp_path / "e.jsonl", [("Eva", "X"), ("eva", "X")])
    for path in (table, export):
        result = run_cli("agree", path, "--skip-invalid")
        assert result.exit_code == 1 and '"eva" and "Eva"' in result.stderr
    assert list_findings(table) == [("annotator-spelling", 4)]
    assert run_cli("stats", export, "--where", "annotator!=eva").exit_code == 0


def test_names_that_differ_only_in_unicode_form_are_the_same(tmp_path):
    pairs = [[unicodedata.normalize(form, name) for name in ("Zoë", "Città")] for form in ("NFC", "NFD")]
    table = corpus_tools.judgements(write_span_export(tmp_path / "e.jsonl", pairs))
    assert set(zip(table["annotator"], table["value"], strict=True)) == {tuple(pairs[0])}
