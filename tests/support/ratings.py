"""A small ratings table, and assertions that the tests of all ratings formats share."""

import shlex

import pytest

import corpus_tools

from .cli import run_cli
from .files import SAMPLES

LONG_TABLE = "item,annotator,rating\n007,A,1.5\n007,B,2\nNA,A,4\nNA,B,5\n"
EXPECTED_RATINGS = {("007", "A", 1.5), ("007", "B", 2), ("NA", "A", 4), ("NA", "B", 5)}
PUBLISHED_OUTPUTS = ["corpus.xml", "corpus.csv", "report.html"]


def write_table(directory, text, name="ratings.csv"):
    """Write `text` to `directory / name` without translating line ends, and return the path."""
    (directory / name).write_bytes(text.encode())
    return directory / name


def read_ratings(path, **options):
    """Return the set of (item, annotator, value) in `path`."""
    table = corpus_tools.judgements(path, **options)
    return set(zip(table["item"], table["annotator"], table["value"], strict=True))


def run_suggestions(*arguments):
    """Return the JSON results of each command that the failing command `arguments` prints."""
    lines = run_cli(*arguments, "--brief", "--json").stderr.splitlines()
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("  corpus-tools")]
    return [run_cli(*command, "--brief", "--json").json["results"] for command in commands]


def expect_interval(icc1, icck, alpha):
    return {"icc1": icc1, "icck": icck, "alpha": alpha}


def expect_nominal(alpha, fleiss_kappa):
    return {"alpha": alpha, "fleiss_kappa": fleiss_kappa}


def assert_agreement(arguments, expected_counts, expected_coefficients):
    """Assert the (judgement, item, annotator) counts and the coefficients that `agree arguments` gives."""
    [result] = run_cli("agree", "--repeats", "keep", *shlex.split(arguments), "--json").json["results"]
    assert (result["judgements"], result["items"], result["annotators"]) == expected_counts
    coefficients = {name: result["coefficients"][name]["value"] for name in expected_coefficients}
    assert coefficients == pytest.approx(expected_coefficients, abs=5e-7)


def assert_conversion_preserves_alpha(arguments, output_directory):
    """Assert that the study that `arguments` selects has the same alpha as `xml` and as `csv`."""
    for output in (output_directory / "study.xml", output_directory / "study.csv"):
        assert run_cli("convert", *arguments.split(), "-o", output).exit_code == 0
        assert _compute_alpha(output) == pytest.approx(_compute_alpha(*arguments.split()))


def assert_sample_is_detected_with_exclusions(format_name):
    """Assert that the sample of `format_name` is detected, and that its non-rating rows are counted."""
    [document] = corpus_tools.read(SAMPLES / format_name)
    assert document.origin == format_name
    assert sum(run_cli("agree", SAMPLES / format_name, "--json").json["set_aside"].values()) > 0


def assert_output_omits_personal_data(format_name, personal_values, output):
    """Assert that `personal_values` are in the sample of `format_name`, but not in the written `output`."""
    [sample] = (SAMPLES / format_name).iterdir()
    assert all(value in sample.read_text(encoding="utf-8") for value in personal_values)
    is_report = output.suffix == ".html"
    result = run_cli("report" if is_report else "convert", sample, "-o", output)
    content = output.read_text(encoding="utf-8")
    assert [value for value in personal_values if value in content] == []
    assert "rater-" in content
    assert is_report or "personal columns" in result.stderr


def _compute_alpha(*arguments):
    result = run_cli("agree", *arguments, "--brief", "--json").json["results"][0]
    return result["coefficients"]["alpha"]["value"]
