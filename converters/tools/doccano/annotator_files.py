"""Find the annotators' files in an export: a zip with one file per user, all with the same texts."""

import re
from collections.abc import Iterator
from itertools import count

from corpus_tools.options import ReadOptions
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.files import READ_ERRORS, File, ZipFileSystem
from corpus_tools.reading.source import Source, read_once

from .constants import ANNOTATOR_FILE_SUFFIX

_RECORD_START_PATTERN = r'(?m)^\{"id": ?(\d+), ?"(?:text|data)": ?"([^"]{0,80})'


def list_annotator_files(source: Source) -> list[File]:
    """Return the files of all annotators if `source` is the first of several, or else an empty list.

    Outside an archive, sibling files may be unrelated, so they are never grouped.
    """
    if not isinstance(source.file.file_system, ZipFileSystem) or source.options.annotator_from:
        return []
    groups = read_once(_group_files, source.open_sidecar(File(source.file.file_system, "")))
    return groups.get(source.file, [])


def find_sidecar_files(file: File, options: ReadOptions) -> Iterator[File]:
    """Yield the annotators' files that are read together with `file`."""
    yield from list_annotator_files(Source(file, options))
    yield from iter_numbered_files(file)


def iter_numbered_files(file: File) -> Iterator[File]:
    """Yield the files of further annotators that the writer put beside `file`."""
    for number in count(2):
        if (sibling := file.find_sibling(file.stem + ANNOTATOR_FILE_SUFFIX.format(number=number))) is None:
            return
        yield sibling


def _group_files(archive: Source) -> dict[File, list[File]]:
    """Group the files of `archive` that share a directory and a record, under each group's first file."""
    tree = archive.file.file_system
    first_files: dict[tuple[File, object], File] = {}
    groups: dict[File, list[File]] = {}
    for file in (File(tree, path) for path in sorted(tree.walk("")) if path.endswith(".jsonl")):
        try:
            records = re.findall(_RECORD_START_PATTERN, FilePrefix(file, archive.options).text)
        except READ_ERRORS:
            continue
        keys = [(file.directory, record) for record in records]
        first_file = next((first_files[key] for key in keys if key in first_files), file)
        first_files |= dict.fromkeys(keys, first_file)
        groups.setdefault(first_file, []).append(file)
    return {first_file: files for first_file, files in groups.items() if len(files) > 1}
