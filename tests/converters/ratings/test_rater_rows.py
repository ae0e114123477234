"""Tables whose rows are raters, and other shapes that need a suggested command."""

import json
from itertools import product

import pytest

import corpus_tools
from support.ratings import read_ratings, run_suggestions, write_table


def get_counts(result):
    return result["judgements"], result["items"], result["annotators"]


@pytest.mark.parametrize(
    ("header", "row_starts"),
    [
        ("apple,pear,plum", [""] * 4),
        ("id,Q1,Q2,Q3", ["1,", "2,", "3,", "4,"]),
        ("participant,apple,pear,plum", ["a,", "b,", "c,", "d,"]),
        ("gender,age,apple,pear,plum", ["f,20,", "m,31,", "f,25,", "m,44,"]),
        ("Timestamp,Is A fine?,Is B fine?,Is C fine?", [f"2026-01-0{day} 10:00," for day in range(1, 5)]),
    ],
)
def test_first_command_reads_rows_as_raters(tmp_path, header, row_starts):
    answers = ["2,4,7", "1,4,6", "3,5,7", "4,3,6"]
    rows = map("".join, zip(row_starts, answers, strict=True))
    [result], *_ = run_suggestions("agree", write_table(tmp_path, "\n".join([header, *rows])))
    assert get_counts(result) == (12, 3, 4)


def test_last_command_reads_rows_as_items(tmp_path):
    path = write_table(tmp_path, "id,Q1,Q2,Q3\n1,1,2,1\n2,5,4,5\n")
    assert get_counts(run_suggestions("agree", path)[-1][0]) == (6, 2, 3)


def test_command_has_range_for_many_items(tmp_path):
    rows = [
        [f"word {index}" for index in range(30)],
        *([str(row + index % 3) for index in range(30)] for row in (1, 2)),
    ]
    path = write_table(tmp_path, "\n".join(map(",".join, rows)))
    assert "word 0..word 29" in corpus_tools.validate(path).findings[0].format_message()
    assert get_counts(run_suggestions("agree", path)[0][0]) == (60, 30, 2)


@pytest.mark.parametrize("raters", ["rater_1,rater_2", "label_1,label_2"])
def test_response_id_beside_raters_is_item(tmp_path, raters):
    path = write_table(tmp_path, f"response_id,{raters}\nx,1,2\ny,4,5\n")
    assert {item for item, _, _ in read_ratings(path)} == {"x", "y"}


def test_command_combines_factors_into_item(tmp_path):
    designs = product("abcd", ("red", "blue"), ("big", "small"), ("near", "far"))
    rows = [",".join([*design, str(index % 7)]) for index, design in enumerate(designs)]
    path = write_table(tmp_path, "\n".join(["participant,colour,size,distance,liking", *rows]))
    assert get_counts(run_suggestions("agree", path)[0][0]) == (32, 8, 4)


def test_read_accepts_long_table_in_text_file(tmp_path):
    path = write_table(tmp_path, "WORD\tANNOTATOR_ID\tVALENCE\nwar\ta\t1\nwar\tb\t2\n", "raw.txt")
    assert read_ratings(path) == {("war", "a", 1), ("war", "b", 2)}


def test_read_takes_each_nested_object_with_judgements_as_item(tmp_path):
    votes = [{"worker_id": 1, "response": "yes"}, {"worker_id": 2, "response": "no"}]
    record = {"article": "A", "parts": [{"sentence": text, "responses": votes} for text in ("One.", "Two.")]}
    table = corpus_tools.judgements(write_table(tmp_path, json.dumps(record), "votes.jsonl"))
    assert (len(table), table["item"].nunique(), table.annotator.nunique()) == (4, 2, 2)


def test_first_command_omits_category_that_describes_item(tmp_path):
    rows = [
        f"p{rater},s{item},{'ab'[item % 2]},{rater * item % 7}" for rater, item in product(range(6), repeat=2)
    ]
    path = write_table(tmp_path, "\n".join(["participant,stimulus,category,beauty", *rows]))
    assert [results[0]["field"] for results in run_suggestions("agree", path)] == ["beauty", "category"]


def test_read_does_not_take_numbered_questions_as_raters(tmp_path):
    path = write_table(tmp_path, "id,question1_rating,question2_rating\nx,1,2\ny,4,5\n")
    assert [finding.code for finding in corpus_tools.validate(path).findings] == ["unclear-columns"]
