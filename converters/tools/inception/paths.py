"""File discovery in a project export."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress

from corpus_tools.options import ReadOptions
from corpus_tools.reading.files import READ_ERRORS, File

INITIAL, CURATION = "INITIAL_CAS", "CURATION_USER"
PSEUDO_USERS = (INITIAL, "CORRECTION_USER")

_ANNOTATION_DIRECTORIES = ("annotation", "curation", "annotation_ser", "curation_ser")
_OTHER_DIRECTORIES = ("source", "log", "kb", "constraints", "guideline", "gazeteers", "META-INF", "train")


def find_sidecar_files(project: File, _options: ReadOptions) -> Iterator[File]:
    yield from filter(None, [project.find_sibling("event.log")])
    for directory in (*_ANNOTATION_DIRECTORIES, *_OTHER_DIRECTORIES):
        for _, file in list_project_files(project, directory):
            yield file
            if file.suffix == ".zip":
                with suppress(*READ_ERRORS):  # the reader reports it
                    yield from file.list_files()


def list_project_files(project: File, name: str) -> list[tuple[str, File]]:
    """Return the files in the project's directory `name`, each with its path relative to that directory."""
    directory = File(project.file_system, posixpath.normpath(f"{project.directory.path}/{name}"))
    try:
        files = directory.list_files() if project.file_system.get_size(directory.path) is None else []
    except FileNotFoundError:
        return []
    return [(file.path[len(directory.path) + 1 :], file) for file in files]


def group_files_by_document(project: File) -> dict[str, list[File]]:
    """Return the users' and the curation's files of each document, serialized Java objects last."""
    files_by_document = defaultdict(list)
    for directory in _ANNOTATION_DIRECTORIES:
        for path, file in list_project_files(project, directory):
            if document := posixpath.dirname(path):
                files_by_document[document].append(file)
    return files_by_document


def is_curation(project: File, file: File) -> bool:
    return posixpath.relpath(file.path, project.directory.path).startswith("curation")


def get_user_name(file: File, users: Collection[str]) -> str:
    """Return the user that `file` is named after, without the random digits that some versions append."""
    stem = file.stem
    candidates = (stem[:end] for end in range(len(stem), 0, -1) if re.fullmatch(r"_?\d*", stem[end:]))
    known = next((name for name in candidates if name in users or name in (*PSEUDO_USERS, CURATION)), None)
    return known or re.sub(r"(?<=.)_\d{8,}$", "", stem)
