"""The `qualtrics` format."""

import csv
import io
import json

import pytest

import corpus_tools
from support import ratings
from support.cli import list_findings, run_cli
from support.ratings import expect_interval

REVIEWS = "qualtrics-speech-reviews --item Q3 --annotator Q2 --value"


def test_read_detects_format_and_counts_excluded_rows():
    ratings.assert_sample_is_detected_with_exclusions("qualtrics")


@pytest.mark.parametrize("output_name", ratings.PUBLISHED_OUTPUTS)
def test_output_omits_personal_data(tmp_path, output_name):
    personal_values = ["R_", "@example", "192.0.2."]
    ratings.assert_output_omits_personal_data("qualtrics", personal_values, tmp_path / output_name)


@pytest.mark.parametrize(
    ("arguments", "counts", "coefficients"),
    [
        ("qualtrics-reprohum", (2018, 300, 68), expect_interval(0.573828, 0.880362, 0.568393)),
        ("qualtrics-reprohum --level ordinal", (2018, 300, 68), {"alpha": 0.547436}),
        ("qualtrics-reprohum --annotator participant_id", (2018, 300, 10), {"alpha": 0.568393}),
        (
            "qualtrics-reprohum --where Finished=1",
            (2010, 300, 67),
            expect_interval(0.573587, 0.880142, 0.568146),
        ),
        ("qualtrics-reprohum --where Finished=1 --level ordinal", (2010, 300, 67), {"alpha": 0.547252}),
        (f"{REVIEWS} Q5_2", (197, 47, 47), expect_interval(0.122688, 0.362488, 0.128933)),
        (f"{REVIEWS} Q5_3", (197, 47, 47), expect_interval(0.185526, 0.480833, 0.186160)),
        (f"{REVIEWS} Q5_4", (197, 47, 47), expect_interval(0.160121, 0.436669, 0.165147)),
    ],
)
def test_agree_matches_reference_values(in_ratings_directory, arguments, counts, coefficients):
    ratings.assert_agreement(arguments, counts, coefficients)


@pytest.mark.parametrize("arguments", ["qualtrics-reprohum", f"{REVIEWS} Q5_2"])
def test_convert_preserves_alpha(in_ratings_directory, tmp_path, arguments):
    ratings.assert_conversion_preserves_alpha(arguments, tmp_path)


def write_survey(directory, questions, responses, name="survey.csv", status="0"):
    """Write an export with `questions`, each (column, wording, import id), and one row for each response."""
    builtins = [(column, column, column) for column in ("StartDate", "Status", "ResponseId")]
    columns, wordings, import_ids = zip(*builtins, *questions, strict=True)
    rows = [["2026-01-01", status, response_id, *cells] for response_id, cells in responses.items()]
    header = [columns, wordings, [json.dumps({"ImportId": import_id}) for import_id in import_ids]]
    csv.writer(stream := io.StringIO()).writerows(header + rows)
    return ratings.write_table(directory, stream.getvalue(), name)


def list_questions(count, wording="How natural is this sentence?"):
    return [(f"Q{number}", f"{wording} {number}", f"QID{number}") for number in range(1, count + 1)]


def read_values(path, **options):
    table = corpus_tools.judgements(path, **options)
    return table.groupby("item").value.apply(list).to_dict()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_read_accepts_legacy_export(tmp_path, encoding):
    rows = [
        ["V1", "V2", "V3", "Q1", "Q2", "LocationLatitude", "LocationAccuracy"],
        ["ResponseID", "Name", "StartDate", "Natural?", "Natural?", "LocationLatitude", "LocationAccuracy"],
        ["R_1", "Rossi", "2015-03-01", "1", "6", "45.1", "-1"],
    ]
    (path := tmp_path / "survey.tsv").write_text("\n".join(map("\t".join, rows)), encoding=encoding)
    assert read_values(path) == read_values(path, value="Q1..LocationAccuracy") == {"Q1": [1], "Q2": [6]}


def test_read_takes_each_row_as_rater_without_response_id(tmp_path):
    path = write_survey(tmp_path, list_questions(2), {"R_1": ["1", "2"], "R_2": ["3", "4"]})
    path.write_text(path.read_text().replace("ResponseId", "Progress"))
    assert corpus_tools.judgements(path).annotator.nunique() == 2


def test_read_takes_multiple_answers_as_label_sets(tmp_path):
    path = write_survey(tmp_path, list_questions(2), {"R_1": ["1,2", "3"], "R_2": ["2", "1"]})
    assert read_values(path) == {"Q1": ["1|2", "2"], "Q2": ["3", "1"]}


def test_read_takes_minus_99_as_missing_on_bipolar_scale(tmp_path):
    path = write_survey(tmp_path, list_questions(2), {"R_1": ["-40", "45"], "R_2": ["-99", "-20"]})
    assert read_values(path) == {"Q1": [-40], "Q2": [45, -20]}


def test_read_stops_at_minus_99_that_could_be_rating(tmp_path):
    path = write_survey(tmp_path, list_questions(2), {"R_1": ["-90", "45"], "R_2": ["-99", "100"]})
    assert list_findings(path) == [("missing-code", 5)]
    assert read_values(path, scale="-100:100")["Q1"] == [-90, -99]
    assert read_values(path, missing="-99")["Q1"] == [-90]


@pytest.mark.parametrize("options", [{}, {"value": "Q1..Q2"}])
def test_read_omits_derived_columns(tmp_path, options):
    first, second = list_questions(2)
    derived = [
        ("Q1_NPS_GROUP", first[1], "QID1_NPS_GROUP"),
        ("Q9_First Click", "Timing - First Click", "QID9_FIRST_CLICK"),
        ("Q1_DO_1", first[1], "QID1_DO"),
    ]
    path = write_survey(tmp_path, [first, *derived, second], {"R_1": ["9", "3", "0.28", "1", "4"]})
    assert read_values(path, **options) == {"Q1": [9], "Q2": [4]}


def test_read_splits_fields_by_scale(tmp_path):
    names = ["Sweet", "Fresh", "Thick", "Liking", "Buying", "Diet"]
    questions = [(name, f"{name}?", f"QID{number}") for number, name in enumerate(names)]
    path = write_survey(tmp_path, questions, {"R_1": ["70", "55", "81", "4 - A lot", "2", "vegan"]})
    table = corpus_tools.judgements(path)
    fields = table.groupby("field")["item"].apply(list).to_dict()
    assert fields == {"value": ["Sweet", "Fresh", "Thick"], "Liking": ["Liking", "Buying"], "Diet": ["Diet"]}


def test_read_separates_questions_with_one_name_and_two_wordings(tmp_path):
    write_survey(tmp_path, list_questions(2), {"R_1": ["1", "2"]}, "list1.csv")
    write_survey(tmp_path, list_questions(2, "Is it fluent?"), {"R_2": ["6", "7"]}, "list2.csv")
    assert read_values(tmp_path) == {"Q1": [1], "Q2": [2], "Q1#2": [6], "Q2#2": [7]}


def test_read_keeps_most_complete_copy_of_response(tmp_path):
    write_survey(tmp_path, list_questions(2), {"R_1": ["1", "2"], "R_2": ["3", ""]}, "1-early.csv")
    write_survey(tmp_path, list_questions(2), {"R_1": ["1", "2"], "R_2": ["3", "4"]}, "2-late.csv")
    assert read_values(tmp_path) == {"Q1": [1, 3], "Q2": [2, 4]}


def test_agree_says_why_all_responses_are_excluded(tmp_path):
    path = write_survey(tmp_path, list_questions(2), {"R_1": ["1", "2"], "R_2": ["3", "4"]}, status="2")
    assert "previews and tests (2)" in run_cli("agree", path).stderr
    assert read_values(path, where="Status=2") == {"Q1": [1, 3], "Q2": [2, 4]}


def test_convert_publishes_typed_answer_only_by_name(tmp_path):
    questions = [("Q9", "Nome e cognome", "QID9_TEXT"), *list_questions(2)]
    path = write_survey(tmp_path, questions, {"R_1": ["Ada Rossi", "1", "2"]})
    result = run_cli("convert", path, "--to", "xml", "-o", "-")
    assert "Rossi" not in result.stdout and "2026" not in result.stdout and "Q9" in result.stderr
    assert "Rossi" in run_cli("convert", path, "--to", "xml", "-o", "-", "--keep-column", "Q9").stdout


def write_columns(directory, columns):
    """Write an export from `columns`, which maps each (column, wording, import id) to its answers."""
    rows = zip(*columns.values(), strict=True)
    return write_survey(directory, list(columns), {f"R_{index}": row for index, row in enumerate(rows)})


def build_matrix(number, stem, *rows):
    return {
        (f"Q{number}_{index}", f"{stem} - row {index}", f"QID{number}_{index}"): answers
        for index, answers in enumerate(rows, 1)
    }


def build_questions(wordings, *answers):
    pairs = enumerate(zip(wordings, answers, strict=True), 1)
    return {(f"Q{number}", wording, f"QID{number}"): cells for number, (wording, cells) in pairs}


def read_fields(path, **options):
    table = corpus_tools.judgements(path, **options)
    return sorted(table.groupby("field")["item"].unique().map(list))


TWO_MATRICES = [["Q1_1", "Q1_2"], ["Q2_1", "Q2_2"]]
SEVEN_POINTS = (["7", "6", "2"], ["1", "4", "7"])
FIVE_POINTS = (["5", "4", "1"], ["2", "5", "3"])


@pytest.mark.parametrize(
    "wording",
    ["Rate from 1 to {}", "On a {}-point scale", "How good? (1 = bad, {} = good)", "Rate it (1-{})"],
)
def test_read_splits_scales_that_wordings_declare(tmp_path, wording):
    columns = build_matrix(1, wording.format(7), *FIVE_POINTS) | build_matrix(
        2, wording.format(5), *FIVE_POINTS
    )
    assert read_fields(write_columns(tmp_path, columns)) == TWO_MATRICES


def test_read_pools_matrices_that_declare_one_scale(tmp_path):
    columns = build_matrix(1, "Rate A from 1 to 7", *SEVEN_POINTS) | build_matrix(
        2, "Rate B from 1 to 7", *FIVE_POINTS
    )
    assert len(read_fields(write_columns(tmp_path, columns))) == 1


@pytest.mark.parametrize(
    ("first_rows", "second_rows"),
    [
        ((["7 - Best", "2"], ["3", "4"]), (["5 - Best", "2"], ["3", "4"])),
        ((["7", "2"], ["3", "4"]), (["-3", "2"], ["3", "0"])),
        ((["7", "2"] * 5, ["3", "4"] * 5), (["5", "2"] * 5, ["5", "1"] * 5)),
    ],
    ids=["captions", "bipolar", "ceiling"],
)
def test_read_splits_scales_that_answers_prove(tmp_path, first_rows, second_rows):
    columns = build_matrix(1, "Please judge", *first_rows) | build_matrix(2, "Please judge", *second_rows)
    assert read_fields(write_columns(tmp_path, columns)) == TWO_MATRICES


@pytest.mark.parametrize("options", [[], ["--value", "Q*"]])
@pytest.mark.parametrize(
    "columns",
    [
        build_matrix(1, "Natural?", *SEVEN_POINTS) | build_matrix(2, "Polite?", *FIVE_POINTS),
        build_questions(["Sweet?", "Sour?", "Fresh?", "Cheap?"], *SEVEN_POINTS, *FIVE_POINTS),
        build_matrix(
            1, "Natural?", ["Agree", "Disagree", "Strongly agree"], ["Agree", "Neutral", "Somewhat agree"]
        )
        | build_matrix(
            2,
            "Polite?",
            ["Strongly agree", "Somewhat agree", "Neutral"],
            ["Somewhat disagree", "Strongly disagree", "Neutral"],
        ),
    ],
    ids=["matrices", "questions", "labels"],
)
def test_agree_stops_with_commands_at_ambiguous_scales(tmp_path, columns, options):
    results = ratings.run_suggestions("agree", write_columns(tmp_path, columns), *options)
    assert [[field["items"] for field in fields] for fields in results] == [[2], [2], [4]]


def test_read_pools_items_with_scattered_low_ratings(tmp_path):
    answers = [
        ["7", "6", "6"],
        ["1", "2", "1"],
        ["5", "7", "6"],
        ["5", "3", "2"],
        ["6", "6", "5"],
        ["3", "1", "2"],
    ]
    columns = build_questions([f"Sentence {letter}." for letter in "ABCDEF"], *answers)
    assert len(read_fields(write_columns(tmp_path, columns))) == 1


def test_isolated_question_is_field_but_published_only_by_name(tmp_path):
    columns = build_matrix(1, "Sweet?", ["70", "60"], ["20", "35"])
    path = write_columns(tmp_path, columns | {("Diet", "Ce qui vous décrit", "QID2"): ["vegan", "halal"]})
    assert {result["field"] for result in run_cli("agree", path, "--json").json["results"]} == {
        "value",
        "Diet",
    }
    assert "Diet" in run_cli("stats", path).stdout
    result = run_cli("convert", path, "--to", "xml", "-o", "-")
    assert "vegan" not in result.stdout and "Diet" in result.stderr
    assert "vegan" in run_cli("convert", path, "--to", "xml", "-o", "-", "--keep-column", "Diet").stdout


def test_read_takes_number_after_caption(tmp_path):
    columns = build_matrix(1, "Natural?", ["Very natural 7", "3", "4"], ["2", "Not at all 1", "5"])
    assert read_values(write_columns(tmp_path, columns)) == {"Q1_1": [7, 3, 4], "Q1_2": [2, 1, 5]}


def test_read_refuses_typed_fields_of_form(tmp_path):
    columns = build_matrix(1, "Describe it", list("abcdefg"), list("hijklmn"))
    assert list_findings(write_columns(tmp_path, columns)) == [("unclear-columns", 1)]


def test_read_omits_texts_that_legacy_export_marks_as_shown(tmp_path):
    rows = ["V1,V8,Q1,Q2,Q3", "ResponseID,StartDate,Welcome,Natural? A,Natural? B"]
    rows += [f"R_{index},2015-03-01,1,1,{index}" for index in range(2, 7)]
    assert read_values(ratings.write_table(tmp_path, "\n".join(rows))).keys() == {"Q2", "Q3"}


def test_agree_suggests_ratings_in_embedded_data(tmp_path):
    columns = {(f"face{index}",) * 3: [str(index), str(index + 1)] for index in range(1, 6)}
    path = write_columns(tmp_path, columns | {("Q1", "Ready?", "QID1"): ["1", "2"]})
    [result], *_ = ratings.run_suggestions("agree", path)
    assert (result["items"], result["judgements"]) == (5, 10)


def test_agree_suggests_long_menu_as_item(tmp_path):
    papers = [f"paper {letter}" for letter in "abcdefghijklab"]
    columns = {("Q9", "What do you review?", "QID9"): papers} | build_matrix(
        1, "Rate", ["70", "20"] * 7, ["15", "90"] * 7
    )
    assert "--item Q9" in run_cli("agree", write_columns(tmp_path, columns)).stderr


def test_read_splits_labels_that_share_only_opt_out(tmp_path):
    columns = build_matrix(1, "Allowed?", ["Yes", "Not sure"], ["No", "Yes"])
    columns |= build_matrix(2, "Wise?", ["Good", "Not sure"], ["Bad", "Good"])
    assert read_fields(write_columns(tmp_path, columns)) == TWO_MATRICES
