"""The `csv` format: generic tables of ratings, and the judgement table as output."""

import csv
import io
import shutil

import openpyxl
import pytest

import corpus_tools
from support import ratings
from support.cli import list_findings, run_cli
from support.files import SAMPLES, replace_in_file
from support.ratings import (
    EXPECTED_RATINGS,
    LONG_TABLE,
    expect_interval,
    expect_nominal,
    read_ratings,
    write_table,
)

UDS = "uds-genericity/arg_long_data.tsv --item Sentence.ID --item Arg.Token --value"
HELD_OUT = "--where Split=dev --where Split=test"
TESSLER = "tessler-generics --item property --value response --where trial_type=implied_prevalence"


@pytest.mark.parametrize(
    "text",
    [
        LONG_TABLE,
        "\ufeff" + LONG_TABLE.replace("\n", "\r\n"),
        LONG_TABLE.replace("\n", "\r"),
        LONG_TABLE.rstrip(),
        LONG_TABLE.replace(",", "\t"),
        LONG_TABLE.replace(",", ";").replace(".", ","),
        LONG_TABLE.replace("1.5", '"1,5"'),
        LONG_TABLE.replace(",", ", "),
        LONG_TABLE.replace("\n", "\n,,\n\n"),
        "Pilot study, spring\n\n" + LONG_TABLE,
        LONG_TABLE.replace("item,annotator,rating", "Item ID,RATER,Score"),
        LONG_TABLE + "NA,C,n/a\n",
        "item,A,B\n007,1.5,2\nNA,4,5\n",
        "item;A;B;mean\n007;1,5;2;1,75\nNA;4;5;4,5\n",
    ],
)
def test_read_accepts_table_variants(tmp_path, text):
    assert read_ratings(write_table(tmp_path, text)) == EXPECTED_RATINGS


def test_read_accepts_workbook_with_title(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["Pilot study"], [], ["item", "annotator", "rating"], *sorted(EXPECTED_RATINGS)]:
        workbook.active.append(row)
    workbook.save(tmp_path / "ratings.xlsx")
    assert read_ratings(tmp_path / "ratings.xlsx") == EXPECTED_RATINGS


def test_agree_lists_unclear_columns_and_options(tmp_path):
    path = write_table(tmp_path, LONG_TABLE.replace("item,annotator,rating", "frase,chi,voto"))
    result = run_cli("agree", path)
    assert result.exit_code == 1
    assert "the columns are frase, chi and voto" in result.stderr
    assert f"corpus-tools agree {path} --item frase --annotator chi --value voto\n" in result.stderr
    assert read_ratings(path, item="frase", annotator="chi", value="voto") == EXPECTED_RATINGS
    assert str(path) in run_cli("agree", path.parent).stderr


@pytest.mark.parametrize(
    ("text", "header_line", "reason", "hint"),
    [
        (
            "Pilot\n\nrater,item,x,y\nA,a,1,2\nB,a,3,4\n",
            3,
            "hold the values",
            "--item item --annotator rater --value x --value y",
        ),
        (
            "frase,rater,rating\na,A,1\na,B,2\n",
            1,
            "names the item",
            "--item frase --annotator rater --value rating",
        ),
        (
            "item,chi,rating\na,A,1\na,B,2\nb,A,3\nb,B,3\n",
            1,
            "names the annotator",
            "--item item --annotator chi --value rating",
        ),
        (
            "word,rater,rating,use\na,A,1,x\na,A,2,y\n",
            1,
            "does not identify the items",
            "--item word --item use --annotator rater --value rating",
        ),
    ],
)
def test_validate_reports_unclear_columns_at_header(tmp_path, text, header_line, reason, hint):
    [finding] = corpus_tools.validate(write_table(tmp_path, text)).findings
    assert (finding.code, finding.line) == ("unclear-columns", header_line)
    assert finding.hint.splitlines()[1] == f"  corpus-tools agree {finding.file} {hint}"
    assert reason in finding.message


def test_where_filters_rows_and_rejects_unknown_value(tmp_path):
    path = write_table(tmp_path, LONG_TABLE)
    assert read_ratings(path, where=["annotator!=A", "item=007", "item=NA"]) == {
        ("007", "B", 2),
        ("NA", "B", 5),
    }
    assert run_cli("agree", path, "--where", "annotator=Z").exit_code == 2


def test_annotator_from_merges_one_file_per_annotator(tmp_path):
    write_table(tmp_path, "item,rating\n007,1.5\nNA,4\n", "by-A.csv")
    write_table(tmp_path, "item,rating\n007,2\nNA,5\n", "by-B.csv")
    assert read_ratings(tmp_path, annotator_from=r"by-(\w)") == EXPECTED_RATINGS


@pytest.mark.parametrize(
    ("appended_rows", "options", "expected"),
    [
        ("NA,C,five\n", [], [("not-a-number", 6)]),
        ('\n007,"C\nD",3\n \nNA,C,five\n', [], [("not-a-number", 10)]),
        ('NA,C,"1,250"\n', [], [("not-a-number", 6)]),
        ("NA,C,8\n", ["--scale", "1:7"], [("rating-out-of-range", 6)]),
        ("NA,B,3\n", [], [("repeated-judgement", 6)]),
        (",C,3\n", [], [("schema-violation", 6)]),
        ("NA,C,3,4\n", [], [("schema-violation", 6)]),
        ('NA,C,"3\n', [], [("not-well-formed", 6)]),
        ("new,A,3\n", [], [("too-few-ratings", 6)]),
        ("007,C,3\nNA,C,3\nnew,C,3\nnew,A,1\n", [], [("constant-rater", 6)]),
    ],
)
def test_validate_reports_invalid_row_at_its_line(tmp_path, appended_rows, options, expected):
    assert list_findings(write_table(tmp_path, LONG_TABLE + appended_rows), *options) == expected


def test_scale_rescales_genericity_dimensions(tmp_path):
    text = "item,sentence,noun,rater,inclusiveness\n1,Cats purr.,Cats,A,80\n1,Cats purr.,Cats,B,100\n"
    path = write_table(tmp_path, text)
    [document] = corpus_tools.read(path, scale="0:100")
    [item] = document.genericity
    assert document.quote(item.noun) == "Cats"
    assert [judgement.inclusiveness for judgement in item.judgements] == [0.8, 1]
    assert "--scale" in run_cli("stats", path).stderr


def test_read_aggregated_table_uses_inclusive_ends():
    [document] = corpus_tools.read(SAMPLES / "csv/genericity-means.csv")
    item = document.genericity[0]
    assert (document.quote(item.noun), item.group) == ("lion", "lion")
    assert item.judgements[0].genericity == ("GENERIC",)
    assert [(summary.field, summary.mean, summary.sd) for summary in item.summaries] == [
        ("inclusiveness", 0.85, 0.12),
        ("abstractness", 0.55, 0.1),
    ]


def test_stats_gives_mean_and_sd_of_items_and_raters(tmp_path):
    stdout = run_cli("stats", write_table(tmp_path, LONG_TABLE), "--table", "csv").stdout
    assert "NA,4.5,0.707" in stdout and "A,2.75,1.767" in stdout


@pytest.mark.parametrize("blank_row", [" ", "  , ,", '"","",""', '" ",,'])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_read_skips_blank_rows_without_counting_them(tmp_path, blank_row, line_end):
    path = write_table(tmp_path, LONG_TABLE.replace("\n", f"\n{blank_row}\n").replace("\n", line_end))
    assert read_ratings(path) == EXPECTED_RATINGS
    assert corpus_tools.stats(path).as_dict()["set_aside"] == {}


def test_read_merges_label_variants(tmp_path):
    path = write_table(tmp_path, "item,annotator,label\na,A,Sí\na,B,si\u0301\nb,A,Sí\nb,B,Sí\nc,A,N\nc,B,n\n")
    assert sorted(corpus_tools.judgements(path).value) == ["N", "Sí", "Sí", "Sí", "Sí", "n"]
    assert list_findings(path) == [("label-spelling", 3)]
    assert 'is read as "Sí": 1' in run_cli("agree", path).stderr


@pytest.mark.parametrize(
    ("last_rows", "item_count"), [("Total,7,12\n", 3), ("Mean,2.33,4\nSD,1.5,1\n", 3), ("mean,5,1\n", 4)]
)
def test_read_excludes_summary_rows_but_not_rated_words(tmp_path, last_rows, item_count):
    path = write_table(tmp_path, "word,R1,R2\ncat,1,3\ndog,2,4\nidea,4,5\n" + last_rows)
    assert corpus_tools.judgements(path).item.nunique() == item_count


def test_write_gives_judgement_table_with_text():
    result = run_cli("convert", SAMPLES / "sitent", "-o", "-", "--to", "csv")
    rows = list(csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff"))))
    table = corpus_tools.judgements(SAMPLES / "sitent")
    expected = list(zip(table["item"], table.field, table.value, strict=True))
    assert [(row["item"], row["field"], row["value"]) for row in rows] == expected
    assert rows[0]["text"] == "A heron landed by our pond today."
    assert (rows[0]["target"], rows[0]["gold"]) == ("heron", "true")
    assert "omits" in result.stderr and "main verbs (12)" in result.stderr


def test_write_escapes_formula(tmp_path):
    sample = shutil.copytree(SAMPLES / "sitent", tmp_path / "sitent")
    replace_in_file(sample / "raw_text/blog_pond.txt", "A heron", "=heron(")
    assert ",'=heron( landed" in run_cli("convert", sample, "-o", "-", "--to", "csv").stdout


def test_convert_preserves_alpha(in_ratings_directory, tmp_path):
    ratings.assert_conversion_preserves_alpha(TESSLER, tmp_path)


@pytest.mark.parametrize(
    ("arguments", "counts", "coefficients"),
    [
        (f"{UDS} Is.Kind", (51368, 37146, 481), {"alpha": 0.147234}),
        (f"{UDS} Is.Kind --repeats first", (51348, 37146, 481), {"alpha": 0.146541}),
        (f"{UDS} Is.Kind {HELD_OUT}", (21333, 7111, 256), expect_nominal(0.147234, 0.147194)),
        (f"{UDS} Is.Particular {HELD_OUT}", (21333, 7111, 256), expect_nominal(0.223660, 0.223624)),
        (f"{UDS} Is.Abstract --where Split!=train", (21333, 7111, 256), expect_nominal(0.236736, 0.236700)),
        (f"{UDS} Kind.Confidence", (51368, 37146, 481), expect_interval(0.013110, 0.014999, 0.039582)),
        (
            f"{UDS} Kind.Confidence --level ordinal",
            (51368, 37146, 481),
            expect_interval(0.013110, 0.014999, 0.024877),
        ),
        (
            f"{UDS} Kind.Confidence {HELD_OUT}",
            (21333, 7111, 256),
            expect_interval(0.039586, 0.110045, 0.039582),
        ),
        (TESSLER, (7000, 75, 200), expect_interval(0.195326, 0.957418, 0.193180)),
        ("wordsim353/set1.csv", (1989, 153, 13), expect_interval(0.667718, 0.963132, 0.666374)),
        ("wordsim353/set1.tab", (1989, 153, 13), expect_interval(0.667718, 0.963132, 0.666374)),
        ("wordsim353/set2.csv", (3200, 200, 16), expect_interval(0.474116, 0.935170, 0.472945)),
        (
            "wordsim353/set1.csv wordsim353/set2.csv --value 1..13",
            (4589, 353, 13),
            expect_interval(0.590497, 0.949356, 0.589863),
        ),
        ("reference/krippendorff_4x12.csv", (41, 12, 4), expect_interval(0.849680, 0.942127, 0.849107)),
    ],
)
def test_agree_matches_reference_values(in_ratings_directory, arguments, counts, coefficients):
    ratings.assert_agreement(arguments, counts, coefficients)
