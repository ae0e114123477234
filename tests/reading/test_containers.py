"""UTF-16 files, tar archives, compressed streams and workbooks."""

import bz2
import gzip
import io
import os
import re
import subprocess
import tarfile

import openpyxl
import pytest

import corpus_tools
from corpus_tools.formats import list_formats
from corpus_tools.reading.delimited import read_workbook_sheets
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.processes import CLI_COMMAND

TABLE = "item,annotator,rating\na,A,1\na,B,2\n"
TEXT_SAMPLES = [
    path.name
    for path in sorted(SAMPLES.iterdir())
    if path.name in {entry.name for entry in list_formats()} - {"parquet"}
]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("sample", TEXT_SAMPLES)
def test_utf16_with_a_bom_reads_like_utf8(tmp_path, sample, encoding):
    for path in filter(os.path.isfile, (SAMPLES / sample).rglob("*")):
        (copy := tmp_path / sample / path.relative_to(SAMPLES / sample)).parent.mkdir(
            parents=True, exist_ok=True
        )
        try:
            text = path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            copy.write_bytes(path.read_bytes())
        else:
            text = re.sub(r"(?i)^(<\?xml[^>]*encoding=.)[\w-]+", r"\1UTF-16", text)
            copy.write_bytes(f"\ufeff{text}".encode(encoding))
    assert list(corpus_tools.read(tmp_path / sample)) == list(corpus_tools.read(SAMPLES / sample))


@pytest.mark.parametrize(("name", "mode"), [("a.tar.gz", "w:gz"), ("a.TGZ", "w:gz"), ("a.tar", "w")])
def test_tar_archive_reads_like_its_directory(tmp_path, name, mode):
    with tarfile.open(tmp_path / name, mode) as archive:
        archive.add(SAMPLES / "sitent", "./corpus")
    assert list(corpus_tools.read(tmp_path / name)) == list(corpus_tools.read(SAMPLES / "sitent"))


@pytest.mark.parametrize(("member_name", "size"), [("../a.csv", 0), ("/a.csv", 0), ("a.csv", 1 << 29)])
def test_tar_archive_has_the_limits_of_a_zip_file(tmp_path, member_name, size):
    member = tarfile.TarInfo(member_name)
    member.size = size
    (tmp_path / "a.tar.gz").write_bytes(gzip.compress(member.tobuf() + bytes(10_240)))
    assert list_findings(tmp_path) == [("limit-exceeded", 1)]


def test_truncated_tar_archive_is_unreadable(tmp_path):
    member = tarfile.TarInfo("a.csv")
    member.size = 5000
    (tmp_path / "a.tar").write_bytes(member.tobuf() + TABLE.encode())
    assert list_findings(tmp_path) == [("unreadable-file", 1)]


def test_compressed_standard_input_is_read_or_named():
    assert run_cli("validate", "-", input=gzip.compress(TABLE.encode())).exit_code == 0
    assert "extract it first" in run_cli("validate", "-", input=bz2.compress(TABLE.encode() * 9)).stdout


def test_non_ascii_directory_is_read_in_an_ascii_locale(tmp_path):
    (tmp_path / "città").mkdir()
    (tmp_path / "città/t.csv").write_text(TABLE)
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([*CLI_COMMAND, "validate", tmp_path], env=environment, capture_output=True, check=True)


def test_sparse_workbook_keeps_its_sheets_and_row_numbers():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A3"], workbook.active["B3"], workbook.active["Z1048576"] = "item", 1, "note"
    workbook.create_sheet("empty")
    workbook.create_sheet("second")["A7"] = 2.5
    workbook.save(stream)
    assert read_workbook_sheets(io.BytesIO(stream.getvalue())) == [
        ("Sheet", [(3, ["item", "1", ""]), (1048576, ["", "", "note"])]),
        ("second", [(7, ["2.5"])]),
    ]
