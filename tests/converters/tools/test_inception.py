"""INCEpTION project exports."""

import json
import shutil
from collections import Counter

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.files import SAMPLES, replace_in_file
from support.open_layers import index_layers, list_items

PROJECTS = "tools/inception-project"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(SAMPLES / "inception", tmp_path / "project")


@pytest.mark.parametrize("zipped", [False, True])
def test_read_maps_users_to_annotators_and_curation_to_gold(project, zipped):
    path = shutil.make_archive(project, "zip", project.parent, project.name) if zipped else project
    [document] = corpus_tools.read(path)
    annotators = Counter(
        (judgement.annotator, judgement.gold)
        for item in index_layers(document)["Sense"]
        for judgement in item.judgements
    )
    assert (document.annotators, annotators) == (
        ("a1", "a2"),
        {("a1", False): 4, ("a2", False): 4, (None, True): 4},
    )


def test_validate_checks_tag_sets_inside_zip(project):
    replace_in_file(project / "annotation/river.txt/a2.tsv", "loan\tN\t", "loan\tNN\t")
    archive = shutil.make_archive(project, "zip", project)
    [finding] = corpus_tools.validate(archive).findings
    assert (finding.code, finding.line, finding.hint) == ("unknown-label", 11, "did you mean N?")
    assert finding.file == f"{archive}/annotation/river.txt/a2.tsv"


def test_agree_excludes_user_who_never_opened_document(project):
    spans = run_cli("agree", project, "--json").json["spans"]
    assert {tuple(pair["annotators"]) for layer in spans for pair in layer["pairs"]} == {("a1", "a2")}


def test_stats_refuses_project_without_annotation_directory(project):
    (project / "data").mkdir()
    for name in ("annotation", "curation"):
        shutil.move(project / name, project / "data")
    result = run_cli("stats", project)
    assert result.exit_code != 0
    assert "no annotation directory" in result.stderr


def test_validate_reports_user_with_only_ser_file(project):
    (project / "annotation/river.txt/a2.tsv").unlink()
    (directory := project / "annotation_ser/river.txt").mkdir(parents=True)
    (directory / "a2.ser").write_bytes(b"\xac\xed\x00\x05")
    assert list_findings(project) == [("work-unreadable", 1)]
    assert next(corpus_tools.read(project)).annotators == ("a1",)


@pytest.mark.parametrize(
    ("name", "spans", "slots"),
    [
        ("inceptalytics-pos", {"ia-test1": 100, "ia-test2": 128, "ia-test3": 127, "gold": 16}, {}),
        ("curated-test", {"gold": 1}, {}),
        ("airec-epistemic", {"ep": 1313, "gold": 1307}, {"ep": 195, "gold": 189}),
    ],
)
def test_read_counts_real_projects(data_directory, name, spans, slots):
    span_items = list_items(corpus_tools.read(data_directory / PROJECTS / name), "span")
    annotators = [item.judgements[0].annotator or "gold" for item in span_items]
    assert Counter(annotators) == spans
    assert (
        Counter(
            annotator for annotator, item in zip(annotators, span_items, strict=True) for _ in item.arguments
        )
        == slots
    )


def test_read_excludes_unfinished_document_unless_requested(project):
    settings = json.loads((project / "exportedproject.json").read_text())
    settings["annotation_documents"][1] |= {"state": "IN_PROGRESS", "annotatorComment": "back on Monday"}
    (project / "exportedproject.json").write_text(json.dumps(settings))
    assert next(corpus_tools.read(project)).annotators == ("a1",)
    assert "unfinished documents" in run_cli("stats", project).stderr
    output = run_cli("convert", project, "-o", "-", "--to", "jsonl", "--include-unfinished").stdout
    assert json.loads(output)["annotators"] == ["a1", "a2"]
    assert "Monday" not in output
