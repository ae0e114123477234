"""Label Studio's types of export and of result, and written files against `label-studio-sdk`."""

import csv
import json
import re
from collections import Counter

import pytest
from label_studio_sdk.converter import Converter
from label_studio_sdk.label_interface import LabelInterface

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.tool_exports import TEXT, assert_json_round_trip, read_items


def make_result(control, result_type, answer, region_id="r", **location):
    value = {**location, result_type: answer}
    return {"id": region_id, "from_name": control, "to_name": "text", "type": result_type, "value": value}


def make_task(task_id, *results_by_user, data=None):
    annotations = [
        {"id": task_id * 10 + user, "completed_by": user, "result": results}
        for user, results in enumerate(results_by_user, 1)
    ]
    return {"id": task_id, "data": data or {"text": TEXT}, "annotations": annotations}


def write_json(path, value):
    path.write_text(json.dumps(value))
    return path


def list_judgements(path, **options):
    table = corpus_tools.judgements(path, **options)
    return sorted(map(tuple, table[["document", "annotator", "field", "value"]].astype(str).values))


def assert_sdk_accepts(file):
    interface = LabelInterface(file.with_suffix(".config.xml").read_text("utf-8"))
    interface.validate()
    for task in json.loads(file.read_bytes()):
        assert interface.validate_task({"data": task["data"]})
        for annotation in task["annotations"]:
            assert interface.validate_prediction(annotation, return_errors=True) == []
            assert "completed_by" not in annotation
            assert annotation["ground_truth"] is False or "annotator" not in annotation


@pytest.mark.parametrize("sample", ["brat", "doccano", "inception", "label-studio", "mae", "sitent", "xml"])
def test_write_passes_sdk_validation(sample, tmp_path):
    corpus_tools.convert(SAMPLES / sample, tmp_path / "out.json", to="label-studio", allow_loss=True)
    assert_sdk_accepts(tmp_path / "out.json")


@pytest.mark.parametrize("export_type", ["JSON_MIN", "CSV", "TSV"])
def test_read_gives_same_judgements_for_flat_export_of_sdk(export_type, tmp_path):
    corpus_tools.convert(
        SAMPLES / "label-studio", full := tmp_path / "full.json", to="label-studio", keep_ids=True
    )
    converter = Converter(full.with_suffix(".config.xml").read_text(), str(tmp_path))
    converter.convert(str(full), str(tmp_path / "flat"), export_type, is_dir=False)
    # The annotators always agree on `tone`, so only the key order of JSON-MIN shows that it is an answer.
    options = {} if export_type == "JSON_MIN" else {"value": "tone"}
    assert list_judgements(tmp_path / "flat", **options) == list_judgements(full, where="layer!=relations")


def test_read_asks_for_answer_column_of_ambiguous_table(tmp_path):
    rows = ["annotation_id,annotator,id,lead_time,mood,text", "1,1,1,2.5,up,Sun", "2,1,2,3.5,up,Rain"]
    (file := tmp_path / "x.csv").write_text("\n".join(rows))
    assert re.search(r"--value (?!names)(\w+)", run_cli("stats", file).stderr)[1] == "mood"
    assert list_judgements(file, value="mood") == [("1", "1", "mood", "up"), ("2", "1", "mood", "up")]


def write_span_table(path, column, cells, *, annotators=(1, 2)):
    spans = json.dumps([{"start": 0, "end": 3, "text": "Sun", "labels": ["STAR"]}])
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["annotation_id", "annotator", "id", "label", "lead_time", column, "sentence"])
        for task_id, cell in enumerate(cells, 1):
            for user in annotators:
                writer.writerow([task_id * 10 + user, user, task_id, spans, 2.5, cell, f"Sun {task_id}"])
    return path


@pytest.mark.parametrize("annotators", [(1,), (1, 2)])
def test_read_asks_about_constant_column_beside_spans(annotators, tmp_path):
    file = write_span_table(tmp_path / "x.csv", "mood", ["up", "down", "up", "up"], annotators=annotators)
    result = run_cli("stats", file)
    assert result.exit_code != 0
    commands = re.findall(r"corpus-tools stats \S+ ((?:--value \w+ ?)+)", " ".join(result.stderr.split()))
    assert commands == ["--value label --value mood", "--value label"]
    fields = Counter(row[2] for row in list_judgements(file, value=["label", "mood"]))
    assert fields == {"label": 4 * len(annotators), "mood": 4 * len(annotators)}
    assert next(corpus_tools.read(file, value="label")).metadata == {"mood": "up"}


@pytest.mark.parametrize(
    ("column", "template"), [("post_id", "{}"), ("link", "https://example.org/{}"), ("title", "Part {}")]
)
def test_read_takes_evident_data_column_as_metadata(column, template, tmp_path):
    file = write_span_table(tmp_path / "x.csv", column, map(template.format, range(10)))
    assert {row[2] for row in list_judgements(file)} == {"label"}
    assert next(corpus_tools.read(file)).metadata == {column: template.format(0)}


def test_validate_locates_finding_after_megabytes_of_tasks(tmp_path):
    tasks = [make_task(number, [], data={"text": "é" * 50_000}) for number in range(50)]
    (file := tmp_path / "x.json").write_text("[\n" + ",\n".join(map(json.dumps, [*tasks, 7])) + "\n]")
    assert list_findings(file) == [("schema-violation", 52)]
    assert len(list(corpus_tools.read(file, skip_invalid=True))) == 50


def test_agree_counts_empty_choice_as_judgement(tmp_path):
    spam = [make_result("flags", "choices", ["spam"])]
    file = write_json(
        tmp_path / "x.json", [make_task(1, spam, spam), make_task(2, spam, []), make_task(3, [], [])]
    )
    assert "6 judgements of 3 items" in run_cli("agree", file).stdout
    assert run_cli("adjudicate", file, "-o", tmp_path / "gold.json", "--to", "label-studio").exit_code == 0


def test_read_takes_latest_version_of_annotation_in_storage(tmp_path):
    task = make_task(1, [make_result("mood", "choices", ["up"])], [make_result("mood", "choices", ["up"])])
    annotations = task.pop("annotations")
    annotations[0] |= {"created_at": "2020-01-01", "updated_at": "2020-01-01"}
    edited = annotations[0] | {
        "updated_at": "2020-01-02",
        "result": [make_result("mood", "choices", ["down"])],
    }
    for index, annotation in enumerate([edited, *annotations]):
        write_json(tmp_path / str(index), {**annotation, "task": task})
    assert [row[1:] for row in list_judgements(tmp_path)] == [("1", "mood", "down"), ("2", "mood", "up")]
    assert corpus_tools.stats(tmp_path).read_summary.set_aside == {"copies of annotations whose ids recur": 1}


def test_read_keeps_annotations_of_separate_servers_apart(tmp_path):
    for mood in ("up", "down"):
        write_json(tmp_path / f"{mood}.json", [make_task(1, [make_result("mood", "choices", [mood])])])
    assert [row[3] for row in list_judgements(tmp_path)] == ["down", "up"]


@pytest.mark.parametrize(
    "location",
    [
        {"start": "/p[2]/text()[1]", "startOffset": 6, "end": "/p[2]/text()[1]", "endOffset": 8},
        {"start": "", "startOffset": 0, "end": "", "endOffset": 0, "globalOffsets": {"start": 8, "end": 10}},
    ],
)
def test_read_locates_span_in_html(location, tmp_path):
    result = make_result("who", "hypertextlabels", ["P"], text="Bo", **location)
    data = {"text": "<p>Bo</p><p>Ann &amp; Bo</p>"}
    file = write_json(tmp_path / "x.json", [make_task(1, [result], data=data)])
    assert [(span.begin, span.end) for span in read_items(file)["1/r"].spans] == [(22, 24)]
    assert_json_round_trip(file, "label-studio")


def test_read_locates_span_in_paragraphs(tmp_path):
    result = make_result(
        "who", "paragraphlabels", ["P"], text="Bo", start="1", end="1", startOffset=3, endOffset=5
    )
    data = {"talk": [{"author": "a", "text": "Hello"}, {"author": "b", "text": "Hi Bo"}]}
    file = write_json(tmp_path / "x.json", [make_task(1, [result], data=data), make_task(2, [], data=data)])
    document, _ = corpus_tools.read(file)
    assert (document.text, document.layers[0].items[0].spans[0].begin) == ("Hello\nHi Bo", 9)
    assert_json_round_trip(file, "label-studio")
    corpus_tools.convert(file, tmp_path / "out.json", to="label-studio")
    assert_sdk_accepts(tmp_path / "out.json")


def test_read_matches_answers_by_item_index(tmp_path):
    cat, dog = (
        make_result("pet", "choices", [pet]) | {"item_index": index} for index, pet in enumerate("cd")
    )
    file = write_json(
        tmp_path / "x.json", [make_task(1, [cat, dog], [dog], data={"text": ["a.png", "b.png"]})]
    )
    assert {name: len(item.judgements) for name, item in read_items(file).items()} == {"item0": 1, "item1": 2}
    assert_json_round_trip(file, "label-studio")


def test_read_names_fields_after_stacked_label_controls(tmp_path):
    kind, role = (make_result(name, "labels", [name.upper()], start=0, end=3) for name in ("kind", "role"))
    file = write_json(tmp_path / "x.json", [make_task(1, [role]), make_task(2, [kind, role], [role, kind])])
    assert {row[2:] for row in list_judgements(file)} == {("kind", "KIND"), ("role", "ROLE")}
    assert not corpus_tools.convert(file, tmp_path / "out.json", to="label-studio").lost


def test_read_gives_text_to_task_without_spans(tmp_path):
    data, span = (
        {"sentence": TEXT, "topic": "x"},
        make_result("who", "labels", ["P"], start=0, end=3, text="Ann"),
    )
    file = write_json(tmp_path / "x.json", [make_task(1, [], data=data), make_task(2, [span], data=data)])
    assert [document.text for document in corpus_tools.read(file)] == [TEXT, TEXT]
    assert not corpus_tools.convert(file, tmp_path / "out.json", to="label-studio").lost


@pytest.mark.parametrize(
    ("text", "start", "quotation", "expected"),
    [
        ("Bo\nLi met", 0, "Bo\\nLi", "Bo\nLi"),
        ("🐟 Marek ate", 3, "Marek", "Marek"),
        ("🐟 Marek ate", 2, "Marek", "Marek"),
    ],
)
def test_read_interprets_quotation_as_editor_does(text, start, quotation, expected, tmp_path):
    result = make_result("who", "labels", ["P"], start=start, end=start + 5, text=quotation)
    file = write_json(tmp_path / "x.json", [make_task(1, [result], data={"text": text})])
    (document,) = corpus_tools.read(file)
    assert (document.quote(document.layers[0].items[0].spans[0]), list_findings(file)) == (expected, [])


def test_convert_publishes_only_named_details_of_annotator(tmp_path):
    task = make_task(1, [make_result("mood", "choices", ["up"])]) | {"updated_at": "secret1"}
    task["annotations"][0] |= {"lead_time": "secret2", "completed_by": {"id": 1, "nickname": "secret3"}}
    arguments = ("convert", write_json(tmp_path / "x.json", [task]), "-o", "-", "--to", "label-studio")
    assert "secret" not in run_cli(*arguments).stdout
    assert re.findall(r"secret\d", run_cli(*arguments, "--keep-column", "lead_time").stdout) == ["secret2"]


def test_write_displays_every_string_of_task_without_spans(tmp_path):
    task = make_task(
        1, [make_result("mood", "choices", ["up"])], data={"code": "Z1", "line": "The sun is out"}
    )
    corpus_tools.convert(write_json(tmp_path / "x.json", [task]), tmp_path / "out.json", to="label-studio")
    assert re.findall(r'"\$(\w+)"', (tmp_path / "out.config.xml").read_text()) == ["line", "code"]
    assert_sdk_accepts(tmp_path / "out.json")


def test_fix_keeps_users_of_export(tmp_path):
    result = make_result("who", "labels", ["P"], start=1, end=4, text="Ann")
    file = write_json(tmp_path / "x.json", [make_task(1, [result])])
    run_cli("fix", file, "-o", tmp_path / "fixed.json")
    (annotation,) = json.loads((tmp_path / "fixed.json").read_text())[0]["annotations"]
    assert (annotation["completed_by"], annotation["result"][0]["value"]["start"]) == (1, 0)


def test_validate_reports_damaged_cell_and_added_row(tmp_path):
    rows = [
        "ANNOTATION_ID;ANNOTATOR;ID;LEAD_TIME;text;who",
        '1;1;1;2;Bo;"[{""start"": 0, ""en"',
        "Total;1;1;2;;",
    ]
    (file := tmp_path / "x.csv").write_text("\n".join(rows))
    assert sorted(list_findings(file)) == [("schema-violation", 2), ("schema-violation", 3)]


def test_read_groups_scattered_rows_that_are_spooled_to_disk(tmp_path, monkeypatch):
    monkeypatch.setattr("corpus_tools.converters.tools.label_studio.tasks._MAX_UNSPOOLED_BYTES", 100)
    rows = [
        {
            "text": f"text {task}",
            "id": task,
            "mood": f"m{user}",
            "annotator": user,
            "annotation_id": task + user,
        }
        for user in (1, 2)
        for task in (30, 10, 20)
    ]
    (path := tmp_path / "export.json").write_text("[" + ",\n".join(map(json.dumps, rows)) + "]")
    documents = corpus_tools.read(path, format="label-studio")
    assert [(document.id, document.line, document.annotators) for document in documents] == [
        ("30", 1, ("1", "2")),
        ("10", 2, ("1", "2")),
        ("20", 3, ("1", "2")),
    ]
