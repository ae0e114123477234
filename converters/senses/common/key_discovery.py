"""Finds the key file of a corpus file, and detects its layout and encoding."""

import posixpath
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from corpus_tools.options import ReadOptions
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.files import READ_ERRORS, DiskFileSystem, File
from corpus_tools.reading.key_files import KeyLayout, detect_key_layout, read_key_lines
from corpus_tools.reading.source import Source, read_once

from .xml_prefix import decode_xml_prefix, detect_declared_encoding

_KEY_SUFFIXES = (".gold.key.txt", ".gold.key", ".key.txt", ".key")
# System output is often named *.key too, so a key not named after its corpus must be named as gold.
_GOLD_NAME_PATTERN = r"(.*[._-])?(gold|test|train|training)[._-]key(\.txt)?|key(\.txt)?"
_SYSTEM_NAME_PATTERN = r"baseline|mfs|system|predict|output|answer|submi"
_INSTANCE_ID_PATTERN = r"<(?:head|instance|wf)\s(?:[^<>]*\s)?id\s*=\s*[\"']\s*([^\"'\s]+)"


def find_key_files(file: File, options: ReadOptions) -> list[File]:
    """Return the key file of `file`, or all candidates if it is ambiguous."""
    key_path = options.key
    if key_path is not None and not Path(key_path).is_dir():
        return [File.from_path(key_path)]
    base_file = file if key_path is None else File.from_path(Path(key_path, file.basename))
    if key := base_file.find_sibling(*list_key_names(file)):
        return [key]
    candidates = read_once(_list_unpaired_gold_keys, Source(base_file.directory, options))
    with suppress(*READ_ERRORS):
        ids = find_instance_ids(FilePrefix(file, options)) if candidates else set()
        return [key for key in candidates if ids & set(re.split(r'[\s,;"]', FilePrefix(key, options).text))]
    return []


def list_key_names(file: File) -> list[str]:
    """Return the conventional names for the key of `file`.

    `senseval2.data.xml` has `senseval2.gold.key.txt`, and `EnglishLS.train` has `EnglishLS.train.key`.
    """
    stems = (file.basename, file.stem.removesuffix(".data"), file.stem)
    return [stem + suffix for stem in dict.fromkeys(stems) for suffix in _KEY_SUFFIXES]


def choose_key_layout(prefix: FilePrefix, key_source: Source) -> KeyLayout:
    """Return the layout of `key_source`, from the column with the ids of `prefix` or else from its shape."""
    ids, lines = find_instance_ids(prefix), list(islice(read_key_lines(key_source), 200))
    for fields in map(str.split, lines):
        first_is_id, second_is_id = (field in ids for field in [*fields, "", ""][:2])
        if second_is_id:
            is_range = first_is_id and "wf" in prefix.tags and "instance" not in prefix.tags
            return "range" if is_range else "group"
        if first_is_id:
            return "instance"
    return detect_key_layout(lines)


def find_instance_ids(prefix: FilePrefix) -> set[str]:
    return set(re.findall(_INSTANCE_ID_PATTERN, decode_xml_prefix(prefix)))


def apply_declared_encoding(source: Source, prefix: FilePrefix) -> Source:
    """Return a copy of `source` that decodes plain text with the encoding that `prefix` declares."""
    encoding = source.options.encoding or detect_declared_encoding(prefix)
    return replace(source, options=replace(source.options, encoding=encoding))


def _is_gold_key_name(name: str) -> bool:
    return bool(re.fullmatch(_GOLD_NAME_PATTERN, name)) and not re.search(_SYSTEM_NAME_PATTERN, name)


def _list_unpaired_gold_keys(source: Source) -> list[File]:
    """Return the gold keys in the directory `source` that are named after none of its files."""
    file_system, directory = source.file.file_system, source.file.path
    paths: list[str] = []
    with suppress(*READ_ERRORS):
        if isinstance(file_system, DiskFileSystem):
            paths = [path.as_posix() for path in Path(directory).iterdir()]
        else:
            paths = [
                path for path in file_system.walk(directory) if (posixpath.dirname(path) or ".") == directory
            ]
    files = [File(file_system, path) for path in sorted(paths)]
    keys = [file for file in files if _is_gold_key_name(file.basename.lower()) and file.size]
    other_files = set(files).difference(keys) if keys else set()
    paired_names = {name for file in other_files for name in list_key_names(file)}
    return [key for key in keys if key.basename not in paired_names]
