"""Runs the command line in the test process."""

import json
from dataclasses import dataclass

from click.testing import CliRunner

from corpus_tools.cli import cli


@dataclass
class CliResult:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def run_cli(*arguments, input=None):
    """Run `corpus-tools` with `arguments`. An uncaught exception fails the test."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), input=input, catch_exceptions=False)
    return CliResult(result.exit_code, result.stdout, result.stderr)


def list_findings(*arguments):
    """Return the code and line of each finding that `validate` reports for `arguments`."""
    findings = run_cli("validate", *arguments, "--json").json["findings"]
    return [(finding["code"], finding["line"]) for finding in findings]
