"""The shapes in which datasets release annotators' tables, and the commands printed for unclear ones."""

import csv
import io
import json
import shlex

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import corpus_tools
from support.cli import list_findings, run_cli
from support.ratings import read_ratings, write_table

LABELS = [("a", "x", "x"), ("b", "y", "x"), ("c", "y", "y")]


def read_values(path, **options):
    """Return the sorted (item, field, annotator, value) of `path`, where the annotator of gold is `gold`."""
    table = corpus_tools.judgements(path, **options)
    annotators = table.annotator.where(~table.gold, "gold")
    return sorted(zip(table["item"], table.field, annotators, table.value, strict=True))


def write_workbook(path, sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def expect_labels(field, first, second):
    return sorted(
        (item, field, annotator, label)
        for item, *labels in LABELS
        for annotator, label in zip((first, second), labels, strict=True)
    )


@pytest.mark.parametrize(
    ("header", "field", "annotators"),
    [
        ("case_id,label_1,label_2", "label", ("label_1", "label_2")),
        ("id,Verdict (Expert 1),Verdict (Expert 2)", "Verdict", ("Expert 1", "Expert 2")),
        ("id,rater_1_label,rater_2_label", "label", ("rater_1", "rater_2")),
        ("id,label_ann,label_bob", "label", ("ann", "bob")),
        ("id,Ann's label,Bob's label", "label", ("Ann", "Bob")),
        ("id,stance1,stance2", "stance", ("stance1", "stance2")),
        ("id,annotatorA,annotatorB", "value", ("annotatorA", "annotatorB")),
        ("item,Max,Ann", "value", ("Max", "Ann")),
    ],
)
@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
def test_read_finds_rater_columns(tmp_path, header, field, annotators, suffix):
    if suffix == ".csv":
        lines = [header, *map(",".join, LABELS)]
    else:
        lines = [json.dumps(dict(zip(header.split(","), row, strict=True))) for row in LABELS]
    path = write_table(tmp_path, "\n".join(lines), "table" + suffix)
    assert read_values(path) == expect_labels(field, *annotators)


def test_read_separates_fields_gold_counts_and_confidence(tmp_path):
    path = write_table(
        tmp_path,
        "id,sentence1,sentence2,A1_tense,A1_fluency,A1_confidence,A2_tense,A2_fluency,A2_confidence,"
        "gold_tense,count_past\n7,It rained.,It rains.,past,4,high,present,5,low,past,1\n"
        "8,It snows.,It snowed.,present,2,low,past,2,low,present,1\n",
    )
    assert [row[1:] for row in read_values(path) if row[0] == "7"] == [
        ("fluency", "A1", 4),
        ("fluency", "A2", 5),
        ("tense", "A1", "past"),
        ("tense", "A2", "present"),
        ("tense", "gold", "past"),
    ]
    notes = run_cli("agree", path).stderr
    assert "gold_tense as gold values" in notes
    assert "Columns left: sentence1, sentence2, A1_confidence, A2_confidence and count_past." in notes
    assert {row[1] for row in read_values(path, value="*_confidence")} == {"confidence"}


def test_read_takes_raters_from_numbered_id_columns(tmp_path):
    path = write_table(tmp_path, "id,annotator1,label1,annotator2,label2\na,p,x,q,y\nb,q,y,r,y\n")
    assert read_ratings(path) == {("a", "p", "x"), ("a", "q", "y"), ("b", "q", "y"), ("b", "r", "y")}


def test_read_leaves_out_maximum_of_other_columns(tmp_path):
    path = write_table(tmp_path, "item,Ann,Bob,Max\na,1,3,3\nb,5,2,5\n")
    assert {annotator for _, annotator, _ in read_ratings(path)} == {"Ann", "Bob"}


@pytest.mark.parametrize(
    "text",
    [
        "item,ann,bob,final\na,x,y,x\n",
        "item,ann,bob,Ground Truth\na,x,y,x\n",
        "item,annotator,label\na,ann,x\na,bob,y\na,majority,x\n",
        "item,annotator,label,gold_label\na,ann,x,x\na,bob,y,x\n",
    ],
)
def test_read_takes_gold_from_its_name(tmp_path, text):
    text += "".join("b" + line[1:].replace("x", "y") + "\n" for line in text.splitlines()[1:])
    values = [row[2:] for row in read_values(write_table(tmp_path, text)) if row[0] == "a"]
    assert values == [("ann", "x"), ("bob", "y"), ("gold", "x")]


def test_read_does_not_take_vote_counts_for_raters(tmp_path):
    rows = "".join(f"{index},{index % 4},{3 - index % 4},{int(index % 4 < 2)}\n" for index in range(8))
    table = corpus_tools.judgements(write_table(tmp_path, "id,spam,ham,class\n" + rows))
    assert (set(table.field), len(table)) == ({"class"}, 8)


@pytest.mark.parametrize(
    "text",
    [
        "id,rating\na,1\na,2\na,1\nb,5\nb,5\nc,3\nc,2\n",
        'id,ratings\na,"1,2,1"\nb,"5,5"\nc,"3,2"\n',
        "id,judgements\na,1#2#1\nb,5#5\nc,3#2\n",
        "id,rating\na,1;2;1\nb,5;5\nc,3;2\n",
        'id,human\na,"[1, 2, 1]"\nb,"[5, 5, null]"\nc,"[3, 2, nan]"\n',
        "id,scores\na,[1 2 1]\nb,[5 5]\nc,[3 2]\n",
    ],
)
def test_agree_counts_anonymous_ratings(tmp_path, text):
    [result] = run_cli("agree", write_table(tmp_path, text), "--json").json["results"]
    assert (result["judgements"], result["items"]) == (7, 3)
    # Squared differences of ordered pairs, each over its item's count - 1, against those of all 7 ratings.
    assert result["coefficients"]["alpha"]["value"] == pytest.approx(1 - (4 / 7) / (244 / 42))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.tsv", "id\tannotators\tannotations\tannotator_ages\na\tp,q\t1,1\t31,45\nb\tq,r\t1,0\t45,22\n"),
        ("t.tsv", "id\tvotes\tvoters\na\t1,1\tp,q\nb\t1,0\tq,r\n"),
        ("t.csv", "id,scores,rater_ids\na,\"[1, 1]\",\"['p', 'q']\"\nb,\"[1, 0]\",\"['q', 'r']\"\n"),
        (
            "t.jsonl",
            '{"id": "a", "votes": [{"rater": "p", "score": 1}, {"rater": "q", "score": 1}]}\n'
            '{"id": "b", "votes": [{"rater": "q", "score": 1}, {"rater": "r", "score": 0}]}\n',
        ),
        ("t.jsonl", '{"id": "a", "scores": {"p": 1, "q": 1}}\n{"id": "b", "scores": {"q": 1, "r": 0}}\n'),
        ("t.csv", 'id,scores\na,"{""p"": 1, ""q"": 1}"\nb,"{""q"": 1, ""r"": 0}"\n'),
    ],
)
def test_read_pairs_listed_raters_with_their_ratings(tmp_path, name, text):
    expected = {("a", "p", 1), ("a", "q", 1), ("b", "q", 1), ("b", "r", 0)}
    assert read_ratings(write_table(tmp_path, text, name)) == expected


def test_validate_reports_lists_of_different_lengths(tmp_path):
    rows = "".join(f"{index},1|2,p|q\n" for index in range(4)).replace("1|2", "2|1", 1)
    path = write_table(tmp_path, f"id,votes,voters\n{rows}x,1|2|3,p|q\n")
    assert ("schema-violation", 6) in list_findings(path)


@settings(deadline=None, max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.integers(1, 7), min_size=2, max_size=4), min_size=1, max_size=5))
def test_read_gives_each_listed_rating_once_on_both_paths(tmp_path, lists):
    csv.writer(stream := io.StringIO()).writerows([("id", "ratings"), *enumerate(lists)])
    path = write_table(tmp_path, stream.getvalue())
    table = corpus_tools.judgements(path)
    assert table.groupby("item").value.apply(list).tolist() == lists
    [document] = corpus_tools.read(path)
    assert [[one.ratings["ratings"] for one in item.judgements] for item in document.layers[0].items] == lists


def test_read_takes_json_list_of_one_annotator_as_label_set(tmp_path):
    text = 'item,annotator,label\na,A,"[\'y\', \'x\']"\na,B,"[""x"", ""y""]"\nb,A,[]\n'
    assert read_ratings(write_table(tmp_path, text)) == {
        ("a", "A", "x|y"),
        ("a", "B", "x|y"),
        ("b", "A", "(none)"),
    }


def test_validate_rejects_json_object_as_label(tmp_path):
    path = write_table(tmp_path, 'item,annotator,label\na,A,x\na,B,"{""start"": 1}"\n')
    assert list_findings(path) == [("schema-violation", 3)]


def test_read_takes_each_sheet_as_annotator(tmp_path):
    sheets = {
        "Instructions": [["Code", "Meaning"], ["x", "generic"], ["y", "specific"]],
        "Ann": [["item", "label"], *[[item, label] for item, label, _ in LABELS]],
        "Bob": [["item", "label"], *[[item, label] for item, _, label in LABELS]],
    }
    path = write_workbook(tmp_path / "book.xlsx", sheets)
    assert read_values(path) == expect_labels("label", "Ann", "Bob")
    assert "sheets that are no tables of ratings (Instructions)" in run_cli("agree", path).stderr


def test_read_joins_sheets_of_batches(tmp_path):
    for column, name in enumerate(["Ann", "Bob"], 1):
        sheets = {f"batch {row[0]}": [["item", "label"], [row[0], row[column]]] for row in LABELS}
        write_workbook(tmp_path / f"{name}.xlsx", sheets)
    assert read_values(sorted(tmp_path.iterdir())) == expect_labels("label", "Ann", "Bob")
    sheets = {f"batch {row[0]}": [["item", "Ann", "Bob"], row] for row in LABELS}
    assert read_values(write_workbook(tmp_path / "all.xlsx", sheets)) == expect_labels("value", "Ann", "Bob")


@pytest.mark.parametrize(
    ("paths", "document_count"),
    [
        (["rome/by-A.csv", "oslo/by-B.csv"], 1),
        (["by-A/A_labels.csv", "by-B/B_labels.csv"], 1),
        (["by-A/final.csv", "by-B/version2.csv"], 1),
        (["one/by-A.csv", "one/by-B.csv", "two/by-A.csv", "two/by-B.csv"], 2),
        (["by-A/one.csv", "by-B/one.csv", "by-A/two.csv", "by-B/two.csv"], 2),
    ],
)
def test_annotator_from_joins_tables_across_directories(tmp_path, paths, document_count):
    for index, path in enumerate(paths):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        write_table(tmp_path, f"item,rating\na,{index}\n", path)
    table = corpus_tools.judgements(tmp_path, annotator_from=r"by-(\w)")
    assert table.groupby("document").annotator.apply(sorted).tolist() == [["A", "B"]] * document_count


@pytest.mark.parametrize(
    ("header", "is_gold"),
    [("item,truth", True), ("id,gold", True), ("id,prediction", False), ("id,predicted_label", False)],
)
def test_read_accepts_one_label_per_item(tmp_path, header, is_gold):
    table = corpus_tools.judgements(write_table(tmp_path, f"{header}\na,x\nb,y\n"))
    assert (list(table.value), set(table.gold)) == (["x", "y"], {is_gold})


def test_read_prefers_gold_column_to_property_of_item(tmp_path):
    path = write_table(tmp_path, "item,topic,truth\na,sport,x\nb,art,y\n")
    assert read_values(path) == [("a", "truth", "gold", "x"), ("b", "truth", "gold", "y")]


def test_read_skips_id_that_numbers_rows(tmp_path):
    path = write_table(tmp_path, "id,text,rater,label\n1,Owls hunt.,A,x\n2,Owls hunt.,B,y\n")
    assert read_ratings(path) == {("Owls hunt.", "A", "x"), ("Owls hunt.", "B", "y")}


@pytest.mark.parametrize(
    ("text", "expected_options", "expected_counts"),
    [
        ("item,ann,bob,label\na,x,x,x\nb,y,x,y\nc,y,y,y\n", "--item item --value ann --value bob", (6, 3, 2)),
        (
            "frase,e-mail,chi,voto\nl'uno,p@example.org,P,1\nl'uno,q@example.org,Q,2\n"
            "due,p@example.org,P,5\ndue,q@example.org,Q,4\n",
            "--item frase --annotator chi --value voto",
            (4, 2, 2),
        ),
        ("id,V,A\na,1,1\na,1,1\nb,3,2\nb,3,2\n", "--item id --annotator none --value V --value A", (4, 2, 0)),
    ],
)
def test_first_printed_command_reads_unclear_table(tmp_path, text, expected_options, expected_counts):
    path = write_table(tmp_path, text, "my table.csv")
    command = run_cli("agree", path, "--json").stderr.splitlines()[1].strip()
    assert command == f"corpus-tools agree '{path}' --json {expected_options}"
    result = run_cli(*shlex.split(command)[1:]).json["results"][0]
    assert (result["judgements"], result["items"], result["annotators"]) == expected_counts
