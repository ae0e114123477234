"""Detection of input files that are byte-identical copies of other inputs."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache

from ..formats import get_reader
from ..options import ReadOptions
from ..reading.files import READ_ERRORS, File, MemoryFileSystem, ZipFileSystem

# What browsers and file managers add to a name: `a (1).csv`, `a copy 2.csv`, `a - Copy.csv`, `Copy of a.csv`.
_COPY_MARKER = re.compile(
    r"(?: ?\(\d+\)|[ _-]+\(?(?:copy|backup)(?: ?\d+)?\)?)+(?=[./]|$)|\bcopy of ", re.IGNORECASE
)


def find_copies(inputs: Iterable[tuple[File, str]], options: ReadOptions) -> set[File]:
    """Return the files among `inputs`, pairs of a file and its format, that repeat another of them.

    Two annotators who agree may have identical files. So where a path may name the annotator, a copy must
    also have the name of its original, apart from a marker such as ` (1)`.
    """
    files_by_size: defaultdict[tuple[str, int], list[File]] = defaultdict(list)
    for file, format_name in inputs:
        if not isinstance(file.file_system, MemoryFileSystem):
            files_by_size[format_name, file.size].append(file)
    hash_file = cache(_hash_file)
    originals: dict[Hashable, File] = {}
    copies = set()
    for (format_name, _), files in files_by_size.items():
        if len(files) == 1:
            continue
        digest_counts = Counter(map(hash_file, files))
        candidates = [file for file in files if digest_counts[hash_file(file)] > 1]
        for file in sorted(candidates, key=lambda file: len(file.name)):
            if originals.setdefault(_build_identity(file, format_name, options, hash_file), file) is not file:
                copies.add(file)
    return copies


def _build_identity(
    file: File, format_name: str, options: ReadOptions, hash_file: Callable[[File], Hashable]
) -> Hashable:
    reader = get_reader(format_name)
    try:
        sidecars = list(reader.find_sidecar_files(file, options)) if reader.find_sidecar_files else []
    except READ_ERRORS:  # the reader reports the error
        return file
    digests = tuple(map(hash_file, (file, *sidecars)))
    if options.annotator_from:
        name = file.name
    elif sidecars or reader.reads_files_together or isinstance(file.file_system, ZipFileSystem):
        name = file.basename
    else:
        name = ""
    return format_name, digests, _COPY_MARKER.sub("", name)


def _hash_file(file: File) -> Hashable:
    """Return the digest of `file` or, if it is unreadable, a value that equals no other file's."""
    digest = hashlib.sha256()
    try:
        with file.open() as stream:
            while chunk := stream.read(1 << 16):
                digest.update(chunk)
    except READ_ERRORS:  # the reader reports the error
        return file
    return digest.digest()
