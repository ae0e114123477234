"""doccano's JSONL export."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.tool_exports import (
    TEXT,
    assert_corpus_counts,
    assert_json_round_trip,
    get_labels,
    read_items,
    write_brat,
    write_doccano,
)


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "text": TEXT, "label": ["news", "short"], "Comments": ["why?"]},
        {"id": "a", "text": TEXT, "entities": [[0, 3, "PER"]], "cats": ["meeting"]},
        {"text": TEXT, "labels": [], "meta": {"page": 3, "site": "x", "none": None}},
        {
            "id": 2,
            "text": TEXT,
            "annotations": [{"label": 5, "user": 1, "prob": 0.5}, {"label": 6, "user": 1}],
        },
    ],
)
def test_round_trip_preserves_record_layout(record, tmp_path):
    assert_json_round_trip(write_doccano(tmp_path, record), "doccano")


def test_validate_reports_one_finding_per_error(tmp_path):
    span = {"id": 1, "label": "P", "start_offset": 0, "end_offset": 3}
    lines = [{"text": TEXT, "label": [[0, None, "P"], [0, 99, "P"]]}, "{oops", {"label": []}]
    lines.append({"text": TEXT, "entities": [span], "relations": [{"from_id": 1, "to_id": 2, "type": "k"}]})
    codes = [
        "schema-violation",
        "span-out-of-range",
        "not-well-formed",
        "schema-violation",
        "dangling-reference",
    ]
    assert list_findings(write_doccano(tmp_path, *lines)) == list(zip(codes, [1, 1, 2, 3, 4], strict=True))


@pytest.mark.parametrize("offsets", ["0.0, 3.0", '"0", "3"'])
def test_read_accepts_float_and_string_offsets(offsets, tmp_path):
    (span,) = read_items(write_doccano(tmp_path, f'[{{"text": "Ann", "label": [[{offsets}, "P"]]}}]'))[
        "span1"
    ].spans
    assert (span.begin, span.end) == (0, 3)


def test_read_merges_files_with_annotator_from(tmp_path):
    for name in ("ana", "ben"):
        shutil.copy(SAMPLES / "doccano/ferries.jsonl", tmp_path / f"{name}.jsonl")
    assert list_findings(tmp_path) == []
    documents = corpus_tools.read(tmp_path, annotator_from=r"(\w+)\.jsonl")
    assert Counter(document.annotators for document in documents) == {("ana", "ben"): 3}


def test_read_takes_annotators_from_file_names_in_zip(tmp_path):
    (directory := tmp_path / "export").mkdir()
    for name, label in (("ana", "P"), ("ben", "Q")):
        write_doccano(directory, {"id": 1, "text": TEXT, "label": [[0, 4, label]]}).rename(
            directory / f"{name}.jsonl"
        )
    archive = shutil.make_archive(directory, "zip", directory)
    assert {name: get_labels(item)["label"] for name, item in read_items(archive).items()} == {
        "ana/span1": ("P",),
        "ben/span1": ("Q",),
    }
    assert [Path(finding.file).name for finding in corpus_tools.validate(archive).findings] == [
        "ana.jsonl",
        "ben.jsonl",
    ]
    assert not corpus_tools.convert(archive, tmp_path / "one.jsonl", to="doccano").lost
    assert read_items(tmp_path / "one.jsonl").keys() == {"ana/span1", "ben/span1"}


def test_validate_reports_span_without_label(tmp_path):
    assert list_findings(write_doccano(tmp_path, {"text": TEXT, "label": [[0, 3, ""]]})) == [("no-label", 1)]


def test_validate_reports_edge_whitespace_with_hint(tmp_path):
    result = corpus_tools.validate(
        write_doccano(tmp_path, {"text": TEXT, "label": [[3, 8, "P"], [7, 8, "P"]]})
    )
    assert [finding.hint for finding in result.findings] == ["make it 4-7", "remove the span"]
    assert result.valid


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ("bsner-bw", (454, [444], ("PERSON", 178), {"edge-whitespace": 98})),
        ("cbdb-kinship", (36, [435], ("S", 126), {})),
        ("separations", (162, [1330], ("2", 447), {"edge-whitespace": 95})),
        ("doccano-examples", (1, [4, 3], ("PERSON", 2), {})),
    ],
)
def test_read_counts_real_exports(corpus, expected, data_directory):
    assert_corpus_counts(data_directory / "tools/doccano" / corpus, *expected)


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [("bsner-bw/admin.jsonl", "edge-whitespace", 1), ("separations/dataset.jsonl", "edge-whitespace", 7)],
)
def test_validate_reports_line_of_real_defect(file, code, line, data_directory):
    assert (code, line) in list_findings(data_directory / "tools/doccano" / file)


EMOJI_TEXT = "🐟🐟 Lena fed Marek today"


def list_quotations(path, **options):
    documents = corpus_tools.read(path, **options)
    return [document.quote(item.spans[0]) for document in documents for item in document.layers[0].items]


@pytest.mark.parametrize(("shift", "has_note"), [(2, False), (0, True)])
def test_read_infers_offset_unit_from_word_boundaries(shift, has_note, tmp_path):
    records = [
        {"text": EMOJI_TEXT, "label": [[3 + shift, 7 + shift, "P"], [12 + shift, 17 + shift, "P"]]},
        {"text": "🐟🐟 a b c", "label": [[3 + shift, 4 + shift, "P"]]},  # whole words in either unit
    ]
    file = write_doccano(tmp_path, *records)
    assert list_quotations(file) == ["Lena", "Marek", "a"]
    assert ("as code points" in run_cli("stats", file).stderr) == has_note


@pytest.mark.parametrize(("begin", "end"), [(3, 7), (10, 15)])  # shifted by 2, 10-15 would be "Marek"
def test_write_counts_utf16_units(begin, end, tmp_path):
    write_brat(tmp_path, f"T1\tP {begin} {end}\t{EMOJI_TEXT[begin:end]}", text=EMOJI_TEXT)
    corpus_tools.convert(tmp_path / "x.ann", output := tmp_path / "out.jsonl", to="doccano")
    (entity,) = json.loads(output.read_bytes())["entities"]
    assert (entity["start_offset"], entity["end_offset"]) == (begin + 2, end + 2)
    assert list_quotations(output) == [EMOJI_TEXT[begin:end]]


def test_read_merges_records_of_2018_shape(tmp_path):
    records = [{"doc_id": 4, "text": TEXT, "entities": [[0, 3, "P"]], "username": name} for name in "ab"]
    (document,) = corpus_tools.read(write_doccano(tmp_path, *records))
    assert (document.id, document.annotators) == ("4", ("a", "b"))


def test_read_keeps_username_of_imported_data(tmp_path):
    record = {"id": 1, "doc_id": 4, "text": TEXT, "label": [[0, 3, "P"]], "username": "author"}
    (document,) = corpus_tools.read(write_doccano(tmp_path, record))
    assert (document.annotators, document.extra["username"]) == ((), "author")


def test_read_pairs_annotators_by_text(tmp_path):
    for name, texts in (("ana", ["one", "two", "two"]), ("ben", ["new", "one", "two", "two"])):
        records = [{"id": index, "text": text, "label": [[0, 3, "P"]]} for index, text in enumerate(texts)]
        write_doccano(tmp_path, *records).rename(tmp_path / f"{name}.jsonl")
    documents = list(corpus_tools.read(tmp_path, annotator_from="(ana|ben)[.]"))
    assert [(document.text, len(document.annotators)) for document in documents] == [
        ("one", 2),
        ("two", 2),
        ("two", 2),
        ("new", 1),
    ]
    assert len({document.id for document in documents}) == 4


def test_validate_reports_texts_that_differ_in_whitespace(tmp_path):
    for name, text in (("ana", "a b"), ("ben", "a  b")):
        write_doccano(tmp_path, {"id": 1, "text": text, "label": []}).rename(tmp_path / f"{name}.jsonl")
    assert corpus_tools.validate(tmp_path, annotator_from="(ana|ben)[.]").counts == {"texts-differ": 1}


def test_write_gives_each_annotator_a_file(tmp_path):
    spans = [{"label": "P", "start_offset": 0, "end_offset": 3, "user": user} for user in (1, 2, 3)]
    file, directory = write_doccano(tmp_path, {"id": 1, "text": TEXT, "entities": spans}), tmp_path / "out"
    corpus_tools.convert(file, directory / "d.jsonl", to="doccano")
    assert [len(json.loads(path.read_text())["entities"]) for path in directory.iterdir()] == [1, 1, 1]
    for path in (directory, directory / "d.jsonl"):
        assert [document.annotators for document in corpus_tools.read(path)] == [("1", "2", "3")]


def test_convert_publishes_only_judgements_of_annotator(tmp_path):
    span = {"label": "P", "start_offset": 0, "end_offset": 3, "user": 1, "created_at": "2019-03-04"}
    file = write_doccano(tmp_path, {"text": TEXT, "annotations": [span], "annotation_approver": "Kim"})
    arguments = ("convert", file, "-o", "-", "--to", "jsonl")
    assert not re.search("2019|Kim", run_cli(*arguments).stdout)
    assert re.findall("2019|Kim", run_cli(*arguments, "--keep-column", "created_at").stdout) == ["2019"]
