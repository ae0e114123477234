"""Find the text and the configuration that belong to an `.ann` file."""

from collections.abc import Iterator
from pathlib import Path

from corpus_tools.options import ReadOptions
from corpus_tools.reading.files import File
from corpus_tools.reading.source import Source, read_once

from .constants import CONFIG_NAME

_MAX_PARENT_LEVELS = 4


def find_text_file(file: File, options: ReadOptions) -> File | None:
    """Return the raw text for `file`: from `options.text` if that is set, or else its `.txt` sibling."""
    name = file.stem + ".txt"
    if (path := options.text) is None:
        return file.find_sibling(name, file.stem + ".TXT")
    return (
        File.from_path(Path(path, name)).find_sibling(name) if Path(path).is_dir() else File.from_path(path)
    )


def find_config_file(source: Source) -> File | None:
    """Return the nearest `annotation.conf` in the directory of `source` or above it, as brat does."""
    return read_once(_search_parents, source.open_sidecar(source.file.directory))


def _search_parents(directory: Source) -> File | None:
    nearest = File(directory.file.file_system, f"{directory.file.path}/{CONFIG_NAME}")
    return nearest.find_sibling(*("../" * level + CONFIG_NAME for level in range(_MAX_PARENT_LEVELS + 1)))


def find_sidecar_files(file: File, options: ReadOptions) -> Iterator[File]:
    """Yield the text and the configuration of `file`, where they exist."""
    yield from filter(None, (find_text_file(file, options), find_config_file(Source(file, options))))
