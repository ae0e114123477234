"""The `wikigenerics` format."""

import csv
import shutil

import corpus_tools
from support.cli import list_findings
from support.files import SAMPLES, replace_in_file


def test_stats_matches_reference_values(data_directory):
    corpus_directory = data_directory / "sitent/wikigenerics"
    layer = corpus_tools.stats(corpus_directory).layers["genericity"]
    assert (layer["items"], layer["fields"]["genericity"]["gold"]) == (
        410,
        {"NON-GENERIC": 184, "GENERIC": 181},
    )
    assert list_findings(corpus_directory) == []


def test_read_accepts_spreadsheet_export(tmp_path):
    original = SAMPLES / "wikigenerics/otters.csv"
    rows = list(csv.reader(original.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    with (tmp_path / "otters.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["My table"], [], list(map(str.title, rows[0][:2])) + rows[0][2:], [""] * 14, *rows[1:]]
        )
    assert list(corpus_tools.read(tmp_path)) == list(corpus_tools.read(original))


def test_read_matches_annotator_columns_ignoring_case(tmp_path):
    replace_in_file(shutil.copy(SAMPLES / "wikigenerics/otters.csv", tmp_path / "otters.csv"), "A_NP", "a_np")
    assert corpus_tools.stats(tmp_path).annotators == ["A", "B"]


def test_validate_reports_unknown_label_at_its_row(tmp_path):
    path = shutil.copy(SAMPLES / "wikigenerics/otters.csv", tmp_path / "otters.csv")
    replace_in_file(path, "EPISODIC", "EPISODE")
    assert list_findings(path) == [("unknown-label", 5)]
