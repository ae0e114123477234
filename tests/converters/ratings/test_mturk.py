"""The `mturk` format."""

import csv
import io
import json
import shutil

import pytest

import corpus_tools
from support import ratings
from support.cli import run_cli
from support.files import SAMPLES, replace_in_file
from support.ratings import expect_nominal


def test_read_detects_format_and_counts_excluded_rows():
    ratings.assert_sample_is_detected_with_exclusions("mturk")


@pytest.mark.parametrize("output_name", ratings.PUBLISHED_OUTPUTS)
def test_output_omits_personal_data(tmp_path, output_name):
    personal_values = ["ASIMULATED001", "3SIMULATED11"]
    ratings.assert_output_omits_personal_data("mturk", personal_values, tmp_path / output_name)


def test_read_excludes_rejected_assignment(tmp_path):
    batch = shutil.copytree(SAMPLES / "mturk", tmp_path / "mturk") / "simulated-batch.csv"
    original_ratings = ratings.read_ratings(batch)
    replace_in_file(batch, '"Approved"', '"Rejected"')
    assert original_ratings - ratings.read_ratings(batch) == {("3SIMULATEDHIT1", "ASIMULATED001", "kind")}


def test_pseudonyms_are_stable_and_depend_on_secret(tmp_path, monkeypatch):
    def convert_and_list_annotators(*options):
        run_cli("convert", SAMPLES / "mturk", "-o", tmp_path / "out.xml", "--force", *options)
        return corpus_tools.stats(tmp_path / "out.xml").annotators

    pseudonyms = convert_and_list_annotators()
    assert pseudonyms == convert_and_list_annotators()
    assert convert_and_list_annotators("--keep-ids") == corpus_tools.stats(SAMPLES / "mturk").annotators
    monkeypatch.setenv("CORPUS_TOOLS_SECRET", "another")
    assert set(pseudonyms).isdisjoint(convert_and_list_annotators())


def test_agree_matches_reference_values(in_ratings_directory):
    ratings.assert_agreement("mturk-paraphrase", (423, 141, 20), expect_nominal(0.027842, 0.025538))


def test_convert_preserves_alpha(in_ratings_directory, tmp_path):
    ratings.assert_conversion_preserves_alpha("mturk-paraphrase", tmp_path)


def write_batch(directory, columns, answers, name="batch.csv", status="Submitted"):
    """Write a batch in which each row of `answers` is an assignment, and two workers alternate."""
    header = ["HITId", "AssignmentId", "WorkerId", "AssignmentStatus", *columns]
    rows = [
        [f"H{index // 2}", f"S{index}", f"W{index % 2}", status, *cells]
        for index, cells in enumerate(answers)
    ]
    csv.writer(stream := io.StringIO()).writerows([header, *rows])
    return ratings.write_table(directory, stream.getvalue(), name)


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([{"c": {"labels": ["kind", "habit"]}}, {"c": {"labels": ["habit", "kind"]}}], ["habit|kind"] * 2),
        ([{"a": {"on": True}, "b": {"on": False}}, {"a": {"on": False}, "b": {"on": True}}], ["a", "b"]),
        ([{"q": {"a": True, "b": True}}, {"q": {"a": False, "b": False}}], ["a|b", "(none)"]),
        ([{"q": {"1": False, "2": True}}, {"q": {"1": False, "2": False}}], [2]),
    ],
)
def test_read_gives_one_field_for_each_question(tmp_path, answers, expected):
    path = write_batch(tmp_path, ["Answer.taskAnswers"], [[json.dumps([answer])] for answer in answers])
    table = corpus_tools.judgements(path)
    assert (list(table.value), table.field.nunique()) == (expected, 1)


def test_read_omits_form_data_and_empty_answers(tmp_path):
    columns = ["Answer.choice", "Answer.startTime", "Answer.submit", "Answer.age"]
    answers = [["yes", "1700000009777", "Submit", "31"], ["{}", "{}", "Submit", "45"]]
    assert ratings.read_ratings(write_batch(tmp_path, columns, answers)) == {("H0", "W0", "yes")}


def test_read_counts_assignment_in_two_downloads_once(tmp_path):
    write_batch(tmp_path, ["Answer.choice"], [["yes"], ["no"]], "early.csv")
    write_batch(tmp_path, ["Answer.choice"], [["yes"], ["no"], ["no"]], "late.csv", "Approved")
    assert list(corpus_tools.judgements(tmp_path).value) == ["yes", "no", "no"]
    write_batch(tmp_path, ["Answer.choice"], [["yes"]], "review.csv", "Rejected")
    assert list(corpus_tools.judgements(tmp_path).value) == ["no", "no"]


@pytest.mark.parametrize(
    ("input_header", "input_cells"),
    [("Input.text_1,Input.text_2", "one,two"), ("Input.text", "\"['one', 'two']\"")],
)
def test_read_splits_hit_with_numbered_inputs(tmp_path, input_header, input_cells):
    header = f"HITId,WorkerId,AssignmentId,{input_header},Answer.fluency_1,Answer.fluency_2,Answer.other_text"
    rows = [f"H,W1,A1,{input_cells},1,5,female", f"H,W2,A2,{input_cells},2,4,male"]
    table = corpus_tools.judgements(ratings.write_table(tmp_path, "\n".join([header, *rows])))
    assert set(table.field) == {"Answer.fluency"}
    assert sorted(table.groupby("item").value.apply(list)) == [[1, 2], [5, 4]]


def test_read_keeps_numbered_questions_about_one_input_as_fields(tmp_path):
    text = "HITId,WorkerId,AssignmentId,Input.text,Answer.q1,Answer.q2\nH,W1,A1,one,1,5\n"
    assert set(corpus_tools.judgements(ratings.write_table(tmp_path, text)).field) == {
        "Answer.q1",
        "Answer.q2",
    }
