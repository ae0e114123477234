import csv
import json
import shutil
from collections import Counter

import pytest

import corpus_tools
from corpus_tools import study
from support.cli import run_cli
from support.files import SAMPLES


class BuiltStudy:
    """A built study of six nouns, with two raters planned for each item."""

    def __init__(self, directory):
        self.directory, self.sample, self.site = directory, directory / "sample.xml", directory / "site"
        study.sample(SAMPLES / "study" / "corpus.jsonl", self.sample, nouns=6)
        study.build(self.sample, self.site, raters=2)
        self.plan = json.loads((self.site / "plan.json").read_text())
        self.keys = [key for group in self.plan["batches"][0] for key in group]
        (directory / "results").mkdir()

    def write_submission(self, name, rater, value=0.25, item_count=24, **overrides):
        submission = {"study": self.plan["study"], "rater": rater, "task": "inclusiveness", "batch": 1}
        submission |= {
            "started": name,
            "finished": item_count == 24,
            "ratings": dict.fromkeys(self.keys[:item_count], value),
        }
        (self.directory / "results" / f"{name}.json").write_text(json.dumps(submission | overrides))

    def run_collect(self, *options, corpus="sample.xml", results="results", output="rated.xml"):
        corpus, results, output = (self.directory / name for name in (corpus, results, output))
        return run_cli(
            "study", "collect", corpus, results, "--site", self.site, "-o", output, "--json", *options
        )

    def count_ratings(self):
        table = corpus_tools.judgements(self.directory / "rated.xml").query("not gold")
        return Counter(zip(table.annotator, table.field, table.value, strict=True))


@pytest.fixture
def built_study(tmp_path):
    return BuiltStudy(tmp_path)


def test_collect_accounts_for_every_submission(built_study):
    built_study.write_submission("1", "ada", 0.1, item_count=3)
    built_study.write_submission("2", "ada", 0.2)
    built_study.write_submission("3", "ada", 0.3)
    built_study.write_submission("4", "ada", 0.4, task="abstractness")
    built_study.write_submission("5", "bo", 0.5, item_count=5)
    report = built_study.run_collect("--keep-ids").json
    assert built_study.count_ratings() == {("ada", "inclusiveness", 0.2): 24}
    assert [len(report[name]) for name in ("repeated", "unfinished", "second_task")] == [2, 1, 1]
    assert [(batch["task"], batch["missing"]) for batch in report["missing"]] == [
        ("inclusiveness", 1),
        ("abstractness", 2),
    ]
    assert len(report["need_raters"]) == 48
    assert (
        len(built_study.run_collect("--keep-ids", "--keep-unfinished", "--force").json["need_raters"]) == 43
    )


def test_collect_is_idempotent_and_incremental(built_study, monkeypatch):
    built_study.write_submission("1", "5f00000000000000000000b0")
    built_study.run_collect(output="first.xml")
    built_study.run_collect("--keep-ids", output="named.xml")
    built_study.write_submission("2", "5f00000000000000000000a0")
    built_study.run_collect()
    expected = (built_study.directory / "rated.xml").read_bytes()
    assert b"5f0000" not in expected
    for corpus, added in (("rated.xml", 0), ("first.xml", 24), ("named.xml", 24)):
        assert built_study.run_collect("--force", corpus=corpus, output="again.xml").json["added"] == added
        assert (built_study.directory / "again.xml").read_bytes() == expected
    monkeypatch.setenv("CORPUS_TOOLS_SECRET", "another machine")
    assert built_study.run_collect("--force", corpus="rated.xml", output="again.xml").json["added"] == 0
    assert run_cli("validate", built_study.directory / "again.xml").exit_code == 0


def test_collect_ignores_second_task_in_later_round(built_study):
    built_study.write_submission("1", "ada")
    built_study.run_collect(output="first.xml")
    built_study.write_submission("1", "ada", task="abstractness")
    assert built_study.run_collect(corpus="first.xml").json["added"] == 0


def test_collect_reads_zip_and_skips_other_files(built_study):
    built_study.write_submission("1", "ada")
    (built_study.directory / "results" / "notes.txt").write_text("Paid on Monday.")
    shutil.make_archive(built_study.directory / "results", "zip", built_study.directory / "results")
    report = built_study.run_collect(results="results.zip").json
    assert (report["added"], len(report["passed_over"])) == (24, 1)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"study": "other"}, 'for the study "other"'),
        ({"batch": 2}, "no batch 2"),
        ({"value": 50}, "less than or equal to 1"),
        ({"value": float("nan")}, "finite"),
        ({"ratings": {"nonesuch": 0.5}}, "outside batch 1"),
        (None, "truncated"),
    ],
)
def test_collect_rejects_invalid_file_without_skip_invalid(built_study, overrides, message):
    built_study.write_submission("good", "ada")
    built_study.write_submission("bad", "bo", **overrides or {})
    if overrides is None:
        (built_study.directory / "results" / "bad.json").write_text('{"study": "')
    result = built_study.run_collect()
    assert result.exit_code == 1
    assert "bad.json:1" in result.stderr
    assert message in result.stderr
    assert not (built_study.directory / "rated.xml").exists()
    assert built_study.run_collect("--skip-invalid").json["added"] == 24


def test_collect_resumes_after_truncated_record(built_study):
    built_study.write_submission("1", "ada")
    path = built_study.directory / "results" / "1.json"
    path.write_text('{"study": "\n' + path.read_text())
    assert built_study.run_collect("--skip-invalid").json["added"] == 24


def test_collect_rejects_corpus_with_changed_sentence(built_study):
    built_study.write_submission("1", "ada")
    built_study.sample.write_text(built_study.sample.read_text().replace(".</text>", "!</text>", 1))
    assert "built from another corpus" in built_study.run_collect().stderr


@pytest.mark.parametrize(("delimiter", "decimal_separator"), [(",", "."), (";", ",")])
def test_collect_reads_export_of_qualtrics_survey(built_study, delimiter, decimal_separator):
    elements = json.loads((built_study.site / "qualtrics.qsf").read_text())["SurveyElements"]
    payloads = {element["PrimaryAttribute"]: element["Payload"] for element in elements}
    blocks = {block["ID"]: block.get("BlockElements") for block in payloads["Survey Blocks"]}
    arms = payloads["Survey Flow"]["Flow"][1]["Flow"]
    columns = [
        [
            payloads[question["QuestionID"]]["DataExportTag"] + "_1"
            for block in arm["Flow"][2]["Flow"]
            for question in blocks[block["ID"]]
        ]
        for arm in arms
    ]
    header = [
        "StartDate",
        "Status",
        "IPAddress",
        "Finished",
        "ResponseId",
        *columns[0],
        *columns[1],
        "PROLIFIC_PID",
    ]
    rows = [
        header,
        ["Start Date", "Response Type", "IP Address", "Finished", "Response ID", *["A\nquestion"] * 49],
        ['{"ImportId":"x"}'] * len(header),
        [
            "2026-03-02 10:00:00",
            "IP Address",
            "192.0.2.1",
            "True",
            "R_1",
            *[f"12{decimal_separator}5"] * 24,
            *[""] * 24,
            "ada",
        ],
        ["2026-03-02 10:01:00", "0", "192.0.2.2", "1", "R_2", *[""] * 24, *["100"] * 24, ""],
        ["2026-03-02 10:02:00", "0", "192.0.2.3", "0", "R_3", "7", *[""] * 47, "bo"],
        ["2026-03-02 10:03:00", "Survey Preview", "", "True", "R_4", *["1"] * 24, *[""] * 24, ""],
    ]
    with (built_study.directory / "results" / "export.csv").open(
        "w", newline="", encoding="utf-8-sig"
    ) as export:
        csv.writer(export, delimiter=delimiter).writerows(rows)
    report = built_study.run_collect("--keep-ids").json
    assert built_study.count_ratings() == {
        ("ada", "inclusiveness", 0.125): 24,
        ("R_2", "abstractness", 1): 24,
    }
    assert [summary["rater"] for summary in report["unfinished"]] == ["bo"]
    assert sum(report["set_aside"].values()) == 1
    assert "192.0.2" not in (built_study.directory / "rated.xml").read_text()


def test_collect_flags_careless_raters_and_excludes_them_on_request(built_study):
    rising = {key: index / 24 for index, key in enumerate(built_study.keys)}
    for rater in ("a", "b", "c"):
        built_study.write_submission(rater, rater, ratings=rising, seconds=200)
    built_study.write_submission("d", "constant", value=0.5, seconds=200)
    built_study.write_submission("e", "fast", ratings=rising, seconds=10)
    built_study.write_submission(
        "f", "uncorrelated", ratings={key: index % 2 for index, key in enumerate(rising)}
    )
    result = built_study.run_collect("--keep-ids").json
    assert [(flag["rater"], flag["reason"].partition(":")[0]) for flag in result["flagged"]] == [
        (name, name) for name in ("constant", "fast", "uncorrelated")
    ]
    assert result["counted"] == 6

    (built_study.directory / "rated.xml").rename(built_study.directory / "earlier.xml")
    options = ["--keep-ids", "--exclude-flagged", "--exclude-rater", "c"]
    assert built_study.run_collect(*options, corpus="earlier.xml").json["counted"] == 2
    assert {rater for rater, _, _ in built_study.count_ratings()} == {"a", "b"}
    assert built_study.run_collect("--force", "--exclude-rater", "z").exit_code == 2
