"""Runs every example in the README, in the docs and in the commands' help."""

import dataclasses
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import corpus_tools
from corpus_tools.cli import cli
from corpus_tools.formats import Blinding, Format, Reader, Writer
from support.cli import run_cli
from support.files import ROOT, SAMPLES

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
# A block is run if it is `console` or `python`, and saved if its language is followed by a file's name.
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


def run_console_block(block):
    """Each line that the page shows must be printed, in that order. An ellipsis stands for anything."""
    for command, expected_output in re.findall(
        r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.replace("\\\n", ""), re.MULTILINE
    ):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "corpus-tools"
        result = run_cli(*arguments)
        assert result.exit_code == 0 or (
            result.exit_code == 1 and ("error" in expected_output or arguments[0] == "diff")
        ), f"{command}\n{result.stderr}"
        printed = iter(" ".join(line.split()) for line in (result.stdout + result.stderr).splitlines())
        for line in filter(str.strip, expected_output.splitlines()):
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("…"))
            is_printed = line.strip() == "…" or any(
                re.fullmatch(pattern, printed_line) for printed_line in printed
            )
            assert is_printed, f"{command} does not print: {line}\n{result.stdout}{result.stderr}"


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_examples_run_and_links_resolve(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    namespace = {}
    for language, file, block in BLOCK.findall(text):
        if file:
            (tmp_path / file).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console_block(block)
        elif language == "python":
            exec(block, namespace)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"


def iter_command_paths(command=cli, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from iter_command_paths(command.get_command(context, name), (*path, name))


@pytest.mark.parametrize("path", list(iter_command_paths()), ids=" ".join)
def test_help_ends_with_an_example_that_runs(path):
    examples = run_cli(*path, "--help").stdout.partition("Example:\n")[2].splitlines()
    assert examples
    for example in examples:
        result = run_cli(*shlex.split(example)[1:])
        assert result.exit_code == 0, f"{example}\n{result.stdout}{result.stderr}"


def test_help_lists_options_under_headings():
    sections = dict(re.findall(r"^(\w.*):\n((?:  .*\n)+)", run_cli("agree", "--help").stdout, re.MULTILINE))
    assert "--resample" in sections["Intervals"]
    assert "--encoding" in sections["Input"]
    assert "--help" in sections["Other options"]
    assert list(sections).index("Intervals") < list(sections).index("Input")


def test_api_reference_describes_every_result_class():
    reference = (ROOT / "docs/reference/api.md").read_text(encoding="utf-8")
    class_names = set(re.findall(r"\) -> (\w+)$", reference, re.MULTILINE)) - {"str", "Lexicon"}
    assert {"Agreement", "Split", "SampleResult"} <= class_names <= set(corpus_tools.__all__)
    assert all(f"\n### {name}\n" in reference for name in class_names)


@pytest.mark.parametrize("declaration_class", [Format, Reader, Writer, Blinding])
def test_format_guide_explains_every_field(declaration_class):
    guide = (ROOT / "docs/guides/add-a-format.md").read_text(encoding="utf-8")
    section = guide.partition(f"\n## {declaration_class.__name__}\n")[2].partition("\n## ")[0]
    names = [field.name for field in dataclasses.fields(declaration_class)]
    assert [name for name in names if f"`{name}`" not in section] == []


def test_generated_files_are_up_to_date():
    for path, content in runpy.run_path(str(ROOT / "docs/generate.py"))["render_files"]().items():
        assert path.read_text(encoding="utf-8") == content, "run: python docs/generate.py"


def test_rules_command_lists_rules_of_lazily_imported_modules():
    sources = [*(ROOT / "corpus_tools").rglob("*.py"), *(ROOT / "converters").rglob("*.py")]
    declared = set(re.findall(r'\b[Rr]ule\(\s*"([a-z-]+)"', "".join(map(Path.read_text, sources))))
    listed = subprocess.check_output([sys.executable, "-m", "corpus_tools", "rules", "--json"])
    assert declared and declared <= {rule["code"] for rule in json.loads(listed)["rules"]}


def test_guide_format_works_as_plugin(tmp_path):
    guide = (ROOT / "docs/guides/add-a-format.md").read_text(encoding="utf-8")
    (tmp_path / "clauses.py").write_text(BLOCK.findall(guide)[0][2])
    (package := tmp_path / "clauses-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: clauses\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[corpus_tools.formats]\nclauses = clauses:FORMAT\n")

    def run_command(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "corpus_tools", *arguments], capture_output=True, text=True
        ).stdout

    assert "main verbs" in run_command(
        "convert", "samples/sitent", "-o", "a.tsv", "--to", "clauses", "--allow-loss"
    )
    (tmp_path / "a.tsv").write_text((tmp_path / "a.tsv").read_text().replace("NON-", "NOT-", 1))
    assert "a.tsv:2: error unknown-label" in run_command("validate", "a.tsv")
