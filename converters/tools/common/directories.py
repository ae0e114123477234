"""List the files of one directory, on disk or in an archive, to find the sidecar files of a format."""

import os
import posixpath
from contextlib import suppress

from corpus_tools.reading.files import DiskFileSystem, File
from corpus_tools.reading.source import Source, read_once


def list_directory(directory: Source, suffix: str) -> list[File]:
    """Return the entries of `directory` that have the lower-case `suffix`, sorted by path."""
    file_system, path, names = directory.file.file_system, directory.file.path, []
    with suppress(OSError):
        if isinstance(file_system, DiskFileSystem):  # A walk would recurse into every subdirectory.
            names = os.listdir(path)  # noqa: PTH208
        else:
            names = read_once(_index_archive, directory.open_sidecar(File(file_system, ""))).get(path, [])
    paths = sorted(posixpath.normpath(f"{path}/{name}") for name in names if suffix in name.lower())
    return [file for file in (File(file_system, path) for path in paths) if file.suffix == suffix]


def _index_archive(archive: Source) -> dict[str, list[str]]:
    """Return the file names in each directory of `archive`."""
    names: dict[str, list[str]] = {}
    for directory, name in map(posixpath.split, archive.file.file_system.walk("")):
        names.setdefault(directory or ".", []).append(name)
    return names
