"""Tables whose column names mislead, so that their cells must decide the layout or the printed commands."""

import random
import zipfile

import pytest
from corpus_tools.converters.ratings.common import column_names

import corpus_tools
from support.cli import run_cli
from support.ratings import read_ratings, run_suggestions, write_table


def write_rows(directory, header, rows, name="ratings.csv"):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    return write_table(directory, "\n".join(lines) + "\n", name)


def get_first_counts(path):
    """Return the (judgements, items, annotators) by field that the first printed command gives."""
    results = run_suggestions("agree", path)[0]
    return {
        result["field"]: (result["judgements"], result["items"], result["annotators"]) for result in results
    }


def list_commands(path):
    [finding] = corpus_tools.validate(path).findings
    assert finding.code == "unclear-columns"
    return finding.hint.splitlines()[1:]


@pytest.mark.parametrize(
    "header",
    ["id,spam_G1,coder_G1,spam_G2,coder_G2", "id,spam_1,worker_1,spam_2,worker_2"],
)
def test_read_takes_annotators_from_id_column_beside_each_value_column(tmp_path, header):
    path = write_rows(tmp_path, header, [("a", "x", "ann", "x", "bob"), ("b", "y", "bob", "x", "ann")])
    assert read_ratings(path) == {("a", "ann", "x"), ("a", "bob", "x"), ("b", "bob", "y"), ("b", "ann", "x")}


def test_read_separates_ids_that_two_id_columns_share_within_rows(tmp_path):
    rows = [(index, index % 2, "A", index % 2, "AB"[index % 2]) for index in range(20)]
    path = write_rows(tmp_path, "id,label_1,coder_1,label_2,coder_2", rows)
    assert {annotator for _, annotator, _ in read_ratings(path)} == {"coder_1:A", "coder_2:A", "coder_2:B"}


def test_convert_replaces_worker_id_that_two_id_columns_share(tmp_path):
    rows = [(index, "x", "A1B2C3D4E5F6", "x", "A1B2C3D4E5F6") for index in range(20)]
    path = write_rows(tmp_path, "id,label_1,coder_1,label_2,coder_2", rows)
    output = run_cli("convert", path, "--to", "csv", "-o", "-").stdout
    assert "rater-" in output
    assert "A1B2C3D4E5F6" not in output


def test_no_command_is_printed_if_no_closed_column_varies_within_items(tmp_path):
    rows = [
        (item, worker, item % 9, item % 4, f"typed {item} {worker}") for item in range(12) for worker in "ABC"
    ]
    assert list_commands(write_rows(tmp_path, "unit_id,worker,b1,e1,relation", rows)) == []


def test_validate_reports_unclear_columns_if_all_columns_are_personal(tmp_path):
    path = write_rows(tmp_path, "name,email", [(1, "a"), (2, "b")])
    [finding] = corpus_tools.validate(path, value="name", annotator="none").findings
    assert finding.code == "unclear-columns"


def test_agree_does_not_take_siblings_of_dimension_column_as_raters(tmp_path):
    rows = [(index, 1 + index % 5, 1 + index % 4, 1 + index % 3) for index in range(8)]
    path = write_rows(tmp_path, "id,score_fluency,score_recall,score_syntax", rows)
    assert "--annotator none --value score_fluency --value score_recall" in list_commands(path)[0]


def test_agree_stops_if_columns_agree_less_than_by_chance(tmp_path):
    rows = [(index, ("left", "right")[index % 2], ("right", "left")[index % 2]) for index in range(60)]
    first, last = list_commands(write_rows(tmp_path, "id,label_title,label_body", rows))
    assert "--annotator none" in first
    assert last.endswith("--item id --value label_title --value label_body")
    assert len(read_ratings(write_rows(tmp_path, "id,rater_1,rater_2", rows))) == 120


def test_agree_does_not_take_vote_counts_of_numeric_labels_as_raters(tmp_path):
    rows = [(f"t{index}", index % 4, 3 - index % 4) for index in range(8)]
    assert list_commands(write_rows(tmp_path, "task_id,0,1", rows))


def test_agree_stops_if_gold_column_varies_and_label_column_does_not(tmp_path):
    rows = [
        (index, rater, "xy"[index % 2], "xy"[(index * offset) % 3 % 2])
        for index in range(30)
        for offset, rater in enumerate("AB", 1)
    ]
    assert get_first_counts(write_rows(tmp_path, "id,worker,label,gold", rows)) == {"gold": (60, 30, 2)}


@pytest.mark.parametrize("has_rater_column", [True, False])
def test_agree_stops_if_item_id_has_several_outputs_with_their_own_raters(tmp_path, has_rater_column):
    rows = [
        (source, f"output {system} of {source}", 1 + (source + rater) % 5, f"r{system}{rater}")
        for source in range(20)
        for system in range(2)
        for rater in range(3)
    ]
    if has_rater_column:
        path = write_rows(tmp_path, "id,paraphrase,rating,rater", rows)
    else:
        path = write_rows(tmp_path, "id,paraphrase,rating", [row[:3] for row in rows])
    assert get_first_counts(path)["rating"][:2] == (120, 40)


def test_read_does_not_divide_items_by_text_that_raters_typed(tmp_path):
    rows = [
        (
            index,
            rater,
            1 + (index + len(rater)) % 5,
            f"edited text {index}" if rater == "A" else f"text {index}",
        )
        for index in range(40)
        for rater in ("A", "BB", "CCC")
    ]
    assert len(read_ratings(write_rows(tmp_path, "id,rater,rating,rewrite", rows))) == 120


def test_first_command_takes_no_rating_as_item_and_no_rater_attribute_as_value(tmp_path):
    generator = random.Random(0)
    rows = [
        (f"w{worker}", f"zone{worker + (source == worker == 0)}", generator.randint(1, 100), source, system)
        for source in range(30)
        for system in ("alpha", "beta")
        for worker in range(4)
    ]
    path = write_rows(tmp_path, "worker_id,region,quality,source_id,team", rows)
    assert get_first_counts(path) == {"quality": (240, 60, 4)}


def test_commands_for_form_export_take_no_free_text(tmp_path):
    header = "Timestamp,Code ID,How good is A?,Why do you think so?,How good is B?,Why is that so?"
    rows = [(f"t{row}", row, 1 + row % 5, f"as {row}", 1 + row % 3, f"since {row}") for row in range(20)]
    [command] = list_commands(write_rows(tmp_path, header, rows))
    assert command.endswith("--annotator 'Code ID' --value 'How good is A?' --value 'How good is B?'")


def test_column_names_are_split_in_linear_time(tmp_path, monkeypatch):
    split_words, calls = column_names.split_words, []
    monkeypatch.setattr(column_names, "split_words", lambda name: calls.append(name) or split_words(name))
    call_counts = []
    for column_count in (100, 400):
        header = ",".join(f"{index}_Q2.{index}" for index in range(column_count))
        rows = [[1 + (row + index) % 5 for index in range(column_count)] for row in range(4)]
        calls.clear()
        assert "--annotator none --value 0_Q2.0.." in list_commands(write_rows(tmp_path, header, rows))[0]
        call_counts.append(len(calls))
    assert 0 < call_counts[1] < 5 * call_counts[0]


def test_tables_in_directory_or_archive_are_read_if_no_input_has_known_format(tmp_path):
    directory = tmp_path / "team"
    directory.mkdir()
    paths = [write_rows(directory, "id,label", [(1, label)], f"{name}.csv") for name, label in ("ax", "by")]
    with zipfile.ZipFile(tmp_path / "team.zip", "w") as archive:
        for path in paths:
            archive.write(path, path.name)
    expected = {("1", "a", "x"), ("1", "b", "y")}
    assert read_ratings(directory) == read_ratings(tmp_path / "team.zip") == expected
    write_rows(directory, "item,rater,label", [(2, "c", "z")])
    assert read_ratings(directory) == {("2", "c", "z")}


def test_agree_names_annotator_pattern_after_exclusion_of_identical_files(tmp_path):
    for name in ("ann", "bob"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("Owls hunt.")
        (tmp_path / name / "a.ann").write_text("T1\tAnimal 0 4\tOwls\n")
    pattern = run_cli("agree", tmp_path).stderr.split("--annotator-from '")[1].partition("'")[0]
    assert "2 annotators (ann and bob)" in run_cli("agree", tmp_path, "--annotator-from", pattern).stdout
