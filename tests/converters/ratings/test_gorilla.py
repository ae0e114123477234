"""The `gorilla` format."""

import csv
import io

import pytest

import corpus_tools
from support import ratings
from support.files import SAMPLES
from support.ratings import expect_interval


def test_read_detects_format_and_counts_excluded_rows():
    ratings.assert_sample_is_detected_with_exclusions("gorilla")


@pytest.mark.parametrize("output_name", ratings.PUBLISHED_OUTPUTS)
def test_output_omits_personal_data(tmp_path, output_name):
    personal_values = ["simulated-public-1", "7000001", "Firefox"]
    ratings.assert_output_omits_personal_data("gorilla", personal_values, tmp_path / output_name)


def test_read_accepts_reordered_columns(tmp_path):
    with (SAMPLES / "gorilla/simulated-task.csv").open(encoding="utf-8") as sample:
        csv.writer(stream := io.StringIO()).writerows(row[::-1] for row in csv.reader(sample))
    assert corpus_tools.judgements(ratings.write_table(tmp_path, stream.getvalue())).item.nunique() == 4


def test_agree_matches_reference_values(in_ratings_directory):
    ratings.assert_agreement("gorilla-spanish", (1440, 72, 20), expect_interval(0.117200, 0.726417, 0.115832))


def test_convert_preserves_alpha(in_ratings_directory, tmp_path):
    ratings.assert_conversion_preserves_alpha("gorilla-spanish", tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "Participant Private ID,Question,Response Type,Key,Response,Object Name\n"
        "901,s1,response,value,30,Rating Scale\n901,s1,response,quantised,4,Rating Scale\n"
        "901,Nome,response,value,Rossi,Text Entry\n",
        "Participant Private ID,Question Key,Response\n901,BEGIN QUESTIONNAIRE,\n901,s1,30\n"
        "901,s1-quantised,4\n901,Nome,Rossi\n901,age,31\n901,END QUESTIONNAIRE,512\n",
    ],
)
def test_read_takes_each_closed_answer_of_questionnaire_once(tmp_path, text):
    assert ratings.read_ratings(ratings.write_table(tmp_path, text)) == {("s1", "901", 30)}
