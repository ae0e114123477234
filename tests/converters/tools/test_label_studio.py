"""Label Studio's JSON export."""

import json
from xml.etree import ElementTree

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.tool_exports import (
    TEXT,
    assert_json_round_trip,
    get_labels,
    read_items,
)


def make_region(region_id, start, end, text, to_name="text", **answer):
    (result_type,) = answer = answer or {"labels": ["PER"]}
    value = {"start": start, "end": end, "text": text, **answer}
    return {
        "id": region_id,
        "from_name": f"my-{result_type}",
        "to_name": to_name,
        "type": result_type,
        "value": value,
    }


def write_label_studio(directory, *results, data=None, indent=None, annotations=None, **task_fields):
    annotations = annotations or [{"completed_by": 4, "result": list(results)}]
    task = {"id": 9, "data": data or {"text": TEXT}, "annotations": annotations, **task_fields}
    (directory / "x.json").write_text(json.dumps([task], indent=indent))
    return directory / "x.json"


def test_read_merges_results_of_one_region(tmp_path):
    link = {"from_id": "a", "to_id": "b", "type": "relation", "direction": "left", "labels": ["knows"]}
    results = [
        make_region("a", 0, 3, "Ann"),
        make_region("a", 0, 3, "Ann", number=0.5),
        make_region("b", 8, 10, "Bo"),
        link,
    ]
    results.append(make_region("b", 8, 10, "Bo", taxonomy=[["x", "y > z"], ["w"]]))
    items = read_items(file := write_label_studio(tmp_path, *results))
    assert items["4/a"].judgements[0].get_field_values() == (("label", "PER"), ("my-number", 0.5))
    assert get_labels(items["4/b"])["my-taxonomy"] == ("x > y \\> z", "w")
    assert [argument.target for argument in items["4/result4"].arguments] == ["4/b", "4/a"]
    assert_json_round_trip(file, "label-studio")


def test_read_infers_data_keys_from_quotations(tmp_path):
    data = {"note": "A long note without spans", "premise": "Ann sang", "claim": "So did Bo"}
    file = write_label_studio(
        tmp_path, make_region("a", 0, 3, "Ann", "t1"), make_region("b", 7, 9, "Bo", "t2"), data=data
    )
    (document,) = corpus_tools.read(file)
    assert (document.text, list(document.metadata)) == ("Ann sang\n\nSo did Bo", ["note"])
    assert list_findings(file) == []
    assert_json_round_trip(file, "label-studio")


@pytest.mark.parametrize("data", [{"text": "s3://bucket/a.txt"}, {"source": "a blog"}])
def test_validate_reports_unchecked_offsets_for_external_text(data, tmp_path):
    assert list_findings(write_label_studio(tmp_path, make_region("a", 0, 3, "Ann"), data=data)) == [
        ("offsets-unchecked", 1)
    ]


def test_read_counts_and_preserves_excluded_results(tmp_path):
    span = make_region("a", 0, 3, "Ann")
    box = {"id": "b", "type": "rectanglelabels", "value": {"x": 1.5, "rectanglelabels": ["Cat"]}}
    link = {"from_id": "a", "to_id": "b", "type": "relation"}
    annotations = [{"completed_by": 1, "was_cancelled": True, "result": [span]}]
    annotations.append({"completed_by": 2, "result": [span, box, link]})
    file = write_label_studio(
        tmp_path, annotations=annotations, drafts=[{"result": [span]}], predictions=[{"result": [span]}]
    )
    assert list(read_items(file)) == ["2/a"]
    assert sorted(corpus_tools.stats(file).read_summary.set_aside.values()) == [1, 1, 1, 2]
    assert_json_round_trip(file, "label-studio")


@pytest.mark.parametrize(
    "user",
    [
        "kim@example.org",
        {"email": "kim@example.org"},
        {"id": 3, "email": "kim@example.org", "last_name": "Kim"},
    ],
)
def test_convert_removes_personal_data(user, tmp_path):
    annotations = [{"completed_by": user, "result": [make_region("a", 0, 3, "Ann")]}]
    task_fields = {
        "drafts": [{"created_username": "kim@example.org, 3"}],
        "comment_authors": ["kim@example.org"],
    }
    result = run_cli(
        "convert",
        write_label_studio(tmp_path, annotations=annotations, **task_fields),
        "-o",
        "-",
        "--to",
        "xml",
    )
    assert "kim" not in result.stdout.lower()
    assert "annotator=" in result.stdout
    assert "values of drafts" in result.stderr


def test_validate_names_task_and_result(tmp_path):
    result = run_cli("validate", write_label_studio(tmp_path, make_region("a", 1, 4, "Ann")))
    assert "[document 9," in result.stdout
    assert "4/a" in result.stdout


def test_validate_reports_line_of_result(tmp_path):
    file = write_label_studio(
        tmp_path, make_region("a", -1, 3, "Ann"), make_region("b", 8, 10, "Bo", labels=[]), indent=1
    )
    lines = [line.strip() for line in ["", *file.read_text().splitlines()]]
    expected = [("schema-violation", lines.index('"id": "a",')), ("no-label", lines.index('"id": "b",'))]
    assert list_findings(file) == expected


def test_read_separates_repeated_annotations_of_one_annotator(tmp_path):
    file = write_label_studio(
        tmp_path, annotations=[{"completed_by": 1, "result": [make_region("a", 0, 3, "Ann")]}] * 2
    )
    assert (list(read_items(file)), list_findings(file)) == (["1/a", "1~2/a"], [])
    assert_json_round_trip(file, "label-studio")


def test_read_prefers_annotator_from_path_to_user_id(tmp_path):
    for name in ("ana", "ben"):
        write_label_studio(tmp_path, make_region("a", 0, 3, "Ann")).rename(tmp_path / f"{name}.json")
    items = read_items(tmp_path, annotator_from=r"(\w+)\.json")
    assert [item.judgements[0].annotator for item in items.values()] == ["ana", "ben"]


def test_read_replaces_lone_surrogate(tmp_path):
    file = write_label_studio(tmp_path, data={"text": "a\ud83d"})
    assert list_findings(file) == [("half-character", 1)]
    assert "a\ufffd" in run_cli("convert", file, "-o", "-", "--to", "jsonl").stdout


def test_validate_keeps_complete_tasks_of_truncated_file(tmp_path):
    (tmp_path / "x.json").write_text((SAMPLES / "label-studio/reviews.json").read_text()[:-200])
    result = corpus_tools.validate(tmp_path)
    assert (result.documents, result.counts) == (2, {"not-well-formed": 1})


def test_write_declares_every_control_and_label_in_config(tmp_path):
    corpus_tools.convert(
        SAMPLES / "mae/estuary_a1.xml", tmp_path / "in.json", to="label-studio", allow_loss=True
    )
    view = ElementTree.parse(tmp_path / "in.config.xml").getroot()
    (task,) = json.loads((tmp_path / "in.json").read_text())
    used_controls = {
        (result["from_name"], result["to_name"])
        for result in task["annotations"][0]["result"]
        if "value" in result
    }
    assert used_controls == {
        (element.get("name"), element.get("toName")) for element in view if element.get("toName")
    }
    assert [element.get("value") for element in view.iter("Label")] == ["BIRD", "PLACE"]
    assert [element.get("value") for element in view.iter("Relation")] == ["SEEN_AT"]
    assert view.find("Choices").get("perRegion") == "true"
    assert view.find("Text").attrib == {"name": "text", "value": "$text"}


@pytest.mark.parametrize(
    ("directory", "field", "counts"),
    [
        ("mwe", "quality1", (347, 343, 5)),
        ("mwe", "quality2", (350, 346, 5)),
        ("leoka", "Category", (330, 130, 3)),
        ("leoka", "label", (2626, 130, 3)),
    ],
)
def test_judgements_counts_real_exports(directory, field, counts, data_directory):
    table = corpus_tools.judgements(data_directory / "ratings" / f"label-studio-{directory}")
    rows = table[table.field == field]
    assert (len(rows), rows.document.nunique(), rows.annotator.nunique()) == counts
