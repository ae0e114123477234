"""Project settings, table styles, annotations for GitHub, completion and progress."""

import csv
import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from support.cli import run_cli
from support.files import SAMPLES

BROKEN = SAMPLES / "broken/faults.xml"


@pytest.fixture
def project(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES / "broken", tmp_path / "corpus")
    monkeypatch.chdir(tmp_path / "corpus")
    return tmp_path


@pytest.mark.parametrize(
    ("name", "table"), [("corpus-tools.toml", ""), ("pyproject.toml", "tool.corpus-tools")]
)
def test_validate_without_arguments_uses_config(project, name, table):
    heading, command_heading = (f"[{table}]", f"[{table}.validate]") if table else ("", "[validate]")
    (project / name).write_text(
        f'{heading}\npaths = "corpus"\nskip-invalid = true\n{command_heading}\nignore = ["duplicate-id"]'
    )
    assert "3 errors" in run_cli("validate").stdout
    assert "3 errors" in run_cli("validate", "--ignore", "text-mismatch").stdout
    assert run_cli("stats", "--json").json["skipped"] == 2
    assert run_cli("schema").exit_code == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("stirct = true", "did you mean strict?"),
        ("[validat]", "did you mean validate?"),
        ("strict = ", "line 1"),
        ('scheduler = "elsewhere"', "only be given on the command line"),
    ],
)
def test_invalid_config_is_reported_with_hint(project, settings, message):
    (project / "corpus-tools.toml").write_text(settings + "\n")
    result = run_cli("validate", ".")
    assert result.exit_code == 2 and "corpus-tools.toml" in result.stderr and message in result.stderr


def test_table_styles_escape_corpus_text(tmp_path):
    label = r"=a|b_{c} 5% <i>\input"
    item = {"id": "a", "judgements": [{"labels": {"f": [label.replace("|", "&")]}}]}
    document = {
        "format": "corpus-tools/1",
        "id": "d",
        "layers": [{"name": "n", "kind": "row", "items": [item]}],
    }
    (path := tmp_path / "a.jsonl").write_text(json.dumps(document))
    latex = run_cli("stats", path, "--table", "latex").stdout
    assert r"=a\&b\_\{c\} 5\% \textless{}i\textgreater{}\textbackslash{}" in latex and r"\toprule" in latex
    assert r"| =a\&b\_{c} 5% \<i\>\\" in run_cli("stats", path, "--table", "markdown").stdout
    rows = list(csv.reader(run_cli("stats", path, "--table", "csv").stdout.splitlines()))
    assert any(row[:1] and row[0].startswith("'=a&b") and row[1:] == ["1", "100%"] for row in rows)


def test_validate_prints_github_annotations():
    first = run_cli("validate", BROKEN, "--github").stdout.splitlines()[0]
    assert first.startswith(f'::error file={BROKEN},line=8,title=unknown-label::"GENRIC" is not')


def test_shell_completion_offers_commands_and_formats():
    def get_completions(words):
        variables = {
            "_CORPUS_TOOLS_COMPLETE": "bash_complete",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        return subprocess.run(
            [sys.executable, "-m", "corpus_tools"], env=os.environ | variables, capture_output=True, text=True
        ).stdout

    assert get_completions("corpus-tools val") == "plain,validate\n"
    assert get_completions("corpus-tools convert --to sit") == "plain,sitent\n"


def test_progress_bar_is_shown_in_terminal():
    script = "from corpus_tools.cli import main, progress; progress._DELAY_SECONDS = 0; main()"
    reader, terminal = pty.openpty()
    command = [sys.executable, "-c", script, "stats", SAMPLES / "sitent", "--json"]
    process = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    assert json.loads(process.stdout)["documents"] == 2
    assert b"Working" in os.read(reader, 10_000)
