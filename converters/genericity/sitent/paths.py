"""Finds the sidecar files of a SitEnt annotation file: its raw text and the metadata tables."""

from collections.abc import Iterator
from pathlib import Path

from corpus_tools.options import ReadOptions
from corpus_tools.reading.files import File

from .constants import ANNOTATIONS_DIRECTORY, CATEGORIES_FILE, RAW_TEXT_DIRECTORY, SPLIT_FILE


def find_raw_text(file: File, options: ReadOptions) -> File | None:
    """Return the raw text of `file`, from `--text` or else from the release's directory layout."""
    name = file.stem + ".txt"
    if (path := options.text) is not None:
        is_directory = Path(path).is_dir()
        return File.from_path(Path(path, name)).find_sibling(name) if is_directory else File.from_path(path)
    root, subdirectory = _locate_in_release(file)
    relative_path = f"{RAW_TEXT_DIRECTORY}/{name}"
    return file.find_sibling(
        f"{root}{RAW_TEXT_DIRECTORY}/{subdirectory}{name}", f"../{relative_path}", relative_path, name
    )


def find_metadata_tables(file: File) -> list[File]:
    """Return the metadata tables in the directory of `file` or in the root of its release."""
    root, _ = _locate_in_release(file)
    return [
        table for name in (CATEGORIES_FILE, SPLIT_FILE) if (table := file.find_sibling(name, root + name))
    ]


def find_sidecar_files(file: File, options: ReadOptions) -> Iterator[File]:
    """Yield the raw text and the metadata tables of `file`."""
    if text_file := find_raw_text(file, options):
        yield text_file
    yield from find_metadata_tables(file)


def _locate_in_release(file: File) -> tuple[str, str]:
    """Return the relative path from `file` to the release root, and its directory below `annotations_xml`."""
    _, separator, relative_path = f"/{file.path}".rpartition(f"/{ANNOTATIONS_DIRECTORY}/")
    directories = relative_path.split("/")[:-1] if separator else []
    return "../" * (len(directories) + 1), "".join(directory + "/" for directory in directories)
