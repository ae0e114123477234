"""The toolkit works outside its checkout, from a wheel and from a Git URL."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from support.files import ROOT, SAMPLES

PACKAGE_DIRECTORIES = {
    "corpus_tools": "corpus_tools",
    "converters": "corpus_tools/converters",
    "samples": "corpus_tools/samples",
    "schemas": "corpus_tools/schemas",
}


def run_checked(*arguments, cwd):
    process = subprocess.run(list(map(str, arguments)), cwd=cwd, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_package_runs_commands(tmp_path, origin):
    clone = tmp_path / "clone"
    for directory in PACKAGE_DIRECTORIES:
        shutil.copytree(ROOT / directory, clone / directory, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    if origin == "wheel":
        expected = {
            f"{prefix}/{path.relative_to(clone / directory).as_posix()}"
            for directory, prefix in PACKAGE_DIRECTORIES.items()
            for path in (clone / directory).rglob("*")
            if path.is_file()
        }
        run_checked(sys.executable, "-m", "build", "--wheel", cwd=clone)
        [package] = clone.glob("dist/*.whl")
        assert {name for name in zipfile.ZipFile(package).namelist() if ".dist-info/" not in name} == expected
    else:
        git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
            run_checked(*git, *arguments, cwd=clone)
        package = f"git+{clone.as_uri()}"

    prefix = tmp_path / "environment"
    venv.create(prefix)
    run_checked(
        sys.executable,
        "-m",
        "pip",
        "--python",
        prefix / "bin/python",
        "install",
        "--no-deps",
        package,
        cwd=tmp_path,
    )
    shutil.rmtree(clone)
    # The libraries are borrowed from this environment. A .pth file brings no editable install along.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    Path(sysconfig.get_path("purelib", vars={"base": prefix}), "libraries.pth").write_text(
        "\n".join(libraries)
    )

    executable = prefix / "bin/corpus-tools"
    assert str(prefix) in run_checked(
        prefix / "bin/python", "-c", "import corpus_tools; print(corpus_tools.__file__)", cwd=tmp_path
    )
    run_checked(executable, "samples", cwd=tmp_path)
    run_checked(executable, "convert", "samples/sitent", "-o", "corpus.xml", cwd=tmp_path)
    assert "2 documents: 0 errors" in run_checked(executable, "validate", "corpus.xml", cwd=tmp_path)
    assert 'name="CompLink"' in run_checked(executable, "schema", cwd=tmp_path)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["validate", SAMPLES / "sitent"],
        ["convert", SAMPLES / "sitent", "-o", "a.csv"],
        ["stats", SAMPLES / "sitent"],
    ],
)
def test_basic_commands_import_no_heavy_library(tmp_path, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "corpus_tools", *map(str, arguments)]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported and not imported & {"numpy", "pandas", "scipy", "jinja2", "sklearn"}
