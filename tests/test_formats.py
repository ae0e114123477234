"""The format registry: a third-party format that cannot be loaded is reported, and stops nothing else."""

import os
import subprocess
import sys

import pytest

from corpus_tools import rules
from corpus_tools.formats import import_formats
from support.files import SAMPLES
from support.processes import CLI_COMMAND

IMPORT_FORMAT = "from corpus_tools.formats import Format\n"
BROKEN_MODULES = {
    "dependency": ("import a_missing_dependency", "ModuleNotFoundError: No module named"),
    "exception": ("raise RuntimeError('no licence file')", "RuntimeError: no licence file"),
    "syntax": ("def (", "SyntaxError"),
    "exit": ("raise SystemExit(3)", "SystemExit: 3"),
    "attribute": ("", "AttributeError: module 'plugin_attribute' has no attribute 'FORMAT'"),
    "type": ("FORMAT = 'text'", "TypeError: plugin_type:FORMAT must be a Format, got str"),
    "reader": (IMPORT_FORMAT + "FORMAT = Format('reader', '', '', '.x', reader=print)", "TypeError"),
    "name": (IMPORT_FORMAT + "FORMAT = Format('other', '', '', '.x')", "ValueError"),
}
LAZY_MODULE = """
from corpus_tools.formats import Format, LazyModule, Reader
reader = Reader(lambda prefix: prefix.file.suffix == ".lazy", LazyModule("plugin_dependency", __name__).read)
FORMAT = Format("lazy", "", "", ".lazy", reader)
"""


@pytest.fixture
def run_with_plugins(tmp_path):
    """Return a function that runs the command line with `BROKEN_MODULES` installed as formats."""
    entry_points = ["[corpus_tools.formats]", "sitent = plugin_exception:FORMAT", "lazy = plugin_lazy:FORMAT"]
    (tmp_path / "plugin_lazy.py").write_text(LAZY_MODULE)
    for name, (code, _) in BROKEN_MODULES.items():
        (tmp_path / f"plugin_{name}.py").write_text(code)
        entry_points.append(f"{name} = plugin_{name}:FORMAT")
    (metadata_directory := tmp_path / "plugins-1.dist-info").mkdir()
    (metadata_directory / "METADATA").write_text("Metadata-Version: 2.1\nName: plugins\nVersion: 1\n")
    (metadata_directory / "entry_points.txt").write_text("\n".join(entry_points))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    return lambda *arguments: subprocess.run(
        [*CLI_COMMAND, *arguments], capture_output=True, text=True, env=environment
    )


def test_formats_command_reports_each_broken_plugin(run_with_plugins):
    process = run_with_plugins("formats")
    assert process.returncode == 0 and "sitent" in process.stdout
    for name, (_, expected_error) in BROKEN_MODULES.items():
        assert f"{name} cannot be loaded: {expected_error}" in process.stderr


def test_validate_ignores_broken_plugins(run_with_plugins):
    process = run_with_plugins("validate", SAMPLES / "sitent")
    assert process.returncode == 0 and "Traceback" not in process.stderr


def test_requesting_a_broken_plugin_is_a_usage_error(run_with_plugins):
    process = run_with_plugins("validate", SAMPLES / "sitent", "--from", "exception")
    assert process.returncode == 2 and "cannot be loaded: RuntimeError: no licence file" in process.stderr


def test_a_reader_that_cannot_be_imported_stops_only_its_own_files(run_with_plugins, tmp_path):
    assert "lazy cannot be loaded: plugin_dependency cannot be imported" in run_with_plugins("formats").stderr
    (path := tmp_path / "corpus.lazy").write_text("text")
    process = run_with_plugins("validate", path)
    assert process.returncode == 2 and "No module named 'a_missing_dependency'" in process.stderr


def test_every_lazy_attribute_exists():
    assert import_formats() == {}


def test_validate_imports_no_other_reader_and_no_writer():
    code = "import sys, corpus_tools; corpus_tools.validate(sys.argv[1]); print(*sys.modules)"
    module_names = subprocess.check_output(
        [sys.executable, "-c", code, SAMPLES / "sitent"], text=True
    ).split()
    package_names = [name for name in module_names if name.startswith("corpus_tools")]
    assert [name for name in package_names if name.endswith(("reader", "writer", "layout"))] == [
        "corpus_tools.converters.genericity.sitent.reader"
    ]
    assert "numpy" not in module_names


def test_get_rule_imports_the_reader_that_declares_the_rule():
    declared_codes = [rule.code for rule in rules()]
    code = (
        "import sys; from corpus_tools.formats import get_rule; from corpus_tools.validation.api import *; "
        "load_checks(); print(*(get_rule(code).code for code in sys.argv[1:]))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, *declared_codes], text=True)
    assert output.split() == declared_codes and "unknown-instance" in declared_codes
