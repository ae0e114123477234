"""The listing of one directory, on disk and in an archive."""

import shutil

import pytest
from corpus_tools.converters.tools.common.directories import list_directory

from corpus_tools.options import ReadOptions
from corpus_tools.reading.files import File, ZipFileSystem
from corpus_tools.reading.source import Source


@pytest.mark.parametrize("is_archive", [False, True])
@pytest.mark.parametrize(
    ("directory", "expected"), [(".", ["top.dtd"]), ("a", ["B.DTD", "c.dtd"]), ("missing", [])]
)
def test_list_directory_returns_only_direct_entries_with_suffix(directory, expected, is_archive, tmp_path):
    (root := tmp_path / "root").joinpath("a/nested").mkdir(parents=True)
    for path in ("top.dtd", "a/c.dtd", "a/B.DTD", "a/d.dtd.txt", "a/nested/e.dtd"):
        (root / path).write_text("")
    file = File.from_path(root / directory)
    if is_archive:
        file = File(ZipFileSystem(File.from_path(shutil.make_archive(root, "zip", root))), directory)
    assert [entry.basename for entry in list_directory(Source(file, ReadOptions()), ".dtd")] == expected
