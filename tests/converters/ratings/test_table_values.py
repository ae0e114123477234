"""How the cells of a table become items, labels, numbers and missing values, and what is published."""

import pytest

import corpus_tools
from support.cli import list_findings, run_cli
from support.ratings import read_ratings, write_table


def write_values(directory, field, values):
    """Write a long table in which the annotator A gives each of `values` to a new item."""
    rows = "".join(f"i{index},A,{value}\n" for index, value in enumerate(values))
    return write_table(directory, f"item,annotator,{field}\n{rows}")


@pytest.mark.parametrize(
    ("field", "cells", "expected"),
    [
        ("label", ["0", "03", "2.0", "NA"], ["0", "03", "2"]),
        ("sense", ["1.1", "1.10", "2.1"], ["1.1", "1.10", "2.1"]),
        ("category", ["1.1", "1.10"], ["1.1", "1.10"]),
        ("label", ["3.8", "2.0"], [3.8, 2]),
        ("rating", ["1", "03", "-"], [1, 3]),
        ("label", ["yes", "NA", "N/A", "#N/A", "NaN", "null", "None", "-"], ["yes", "None", "-"]),
        ("rating", ["40", "99", "5"], [40, 99, 5]),
    ],
)
def test_read_tells_labels_from_numbers_and_missing_values(tmp_path, field, cells, expected):
    assert list(corpus_tools.judgements(write_values(tmp_path, field, cells)).value) == expected


def test_adjudicate_votes_on_class_codes(tmp_path):
    path = write_table(tmp_path, "item,rater,label\na,A,0\na,B,0\na,C,2\nb,A,3\nb,B,3\nb,C,0\n")
    run_cli("adjudicate", path, "-o", tmp_path / "gold.xml")
    table = corpus_tools.judgements(tmp_path / "gold.xml")
    assert list(table[table.gold].value) == ["0", "3"]


@pytest.mark.parametrize("code", ["-99", "99", "999"])
def test_read_stops_at_missing_code_until_it_is_settled(tmp_path, code):
    path = write_values(tmp_path, "rating", ["1", "7", code, "4"])
    assert list_findings(path) == [("missing-code", 4)]
    assert f"--missing={code}" in run_cli("stats", path).stderr
    assert list(corpus_tools.judgements(path, missing=[float(code)]).value) == [1, 7, 4]
    assert list(corpus_tools.judgements(path, scale="-100:1000").value) == [1, 7, int(code), 4]


def test_where_compares_numbers_as_numbers(tmp_path):
    path = write_values(tmp_path, "judgment", ["0", "0.0", "2"])
    assert read_ratings(path, where=["judgment!=0"]) == {("i2", "A", 2)}


def test_read_merges_unicode_forms_of_ids(tmp_path):
    path = write_table(tmp_path, "item,rater,rating\ncitt\xe0,Zo\xeb,1\ncitta\u0300,B,2\nb,Zoe\u0308,3\n")
    assert read_ratings(path) == {("citt\xe0", "Zo\xeb", 1), ("citt\xe0", "B", 2), ("b", "Zo\xeb", 3)}


def test_read_separates_items_with_one_id_and_two_texts(tmp_path):
    text = "item,sentence,rater,rating\n1,,A,7\n1,Owls hunt.,B,6\n1,An owl left.,C,1\n1,An owl  left. ,D,2\n"
    [document] = corpus_tools.read(write_table(tmp_path, text))
    items = [(item.id, item.text, len(item.judgements)) for item in document.layers[0].items]
    assert items == [("1", "Owls hunt.", 2), ("1#2", "An owl left.", 2)]


def test_read_excludes_identical_table_with_annotator_column(tmp_path):
    for name in ("monday.csv", "tuesday.csv"):
        write_table(tmp_path, "item,rater,rating\na,A,1\na,B,2\n", name)
    assert len(corpus_tools.judgements(tmp_path)) == 2


def test_agree_stops_at_earlier_output_among_inputs(tmp_path):
    run_cli("convert", write_table(tmp_path, "item,rater,rating\na,A,1\na,B,2\n"), "-o", tmp_path / "out.csv")
    result = run_cli("agree", tmp_path)
    assert result.exit_code == 1 and "recurs" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "item,genre,rater,Nome,label\na,news,A,Rossi,x\na,news,B,Verdi,y\nb,blog,A,Rossi,x\nb,blog,B,Verdi,x\n",
        "item,genre,R1,R2,Nome R1\na,news,x,y,Rossi\nb,blog,x,y,Rossi\n",
    ],
)
def test_convert_publishes_only_item_columns_and_kept_columns(tmp_path, text):
    arguments = ["convert", write_table(tmp_path, text), "--to", "xml", "-o", "-"]
    result = run_cli(*arguments)
    assert "news" in result.stdout and "Rossi" not in result.stdout and "(Nome" in result.stderr
    assert "Rossi" in run_cli(*arguments, "--keep-column", "Nome*").stdout


def test_convert_omits_column_about_only_rater_of_item(tmp_path):
    path = write_table(tmp_path, "item,rater,Nome,label\na,A,Rossi,x\nb,B,Verdi,y\n")
    output = run_cli("convert", path, "--to", "xml", "-o", "-").stdout
    assert "<label" in output and "Rossi" not in output


def test_convert_keeps_varying_columns_of_dataset_with_one_label(tmp_path):
    path = write_table(tmp_path, "id,topic,Nome,comment,label\na,sport,Rossi,tired,x\nb,art,Rossi,,y\n")
    output = run_cli("convert", path, "--to", "xml", "-o", "-").stdout
    assert [word for word in ("sport", "Rossi", "tired") if word in output] == ["sport"]
