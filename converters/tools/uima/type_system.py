"""Finds and reads the type system descriptions that go with XMI files."""

import posixpath
from contextlib import suppress

from corpus_tools.options import ReadOptions
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.files import READ_ERRORS, File
from corpus_tools.reading.source import Source, read_once
from corpus_tools.reading.xml_parser import Element, XmlParser

from ..common.directories import list_directory
from .cas import TypeDescription, TypeSystem

_ROOT_TAG = "typeSystemDescription"
SHARED_ARRAY = "uima.cas.TOP"
"""The range given to an array that is serialized as a separate element and referenced by id."""


def find_sidecar_files(file: File, options: ReadOptions) -> list[File]:
    """Return the type system descriptions in the directory of `file`, or else in its parent."""
    parent = File(file.file_system, posixpath.normpath(f"{file.directory.path}/.."))
    for directory in (file.directory, parent):
        if descriptions := read_once(_find_descriptions, Source(directory, options)):
            return descriptions
    return []


def load_type_system(source: Source) -> TypeSystem:
    types: TypeSystem = {}
    for file in find_sidecar_files(source.file, source.options):
        with source.catch_read_errors():
            types |= read_once(_read_types, source.open_sidecar(file))
    return types


def _find_descriptions(directory: Source) -> list[File]:
    descriptions = []
    for file in list_directory(directory, ".xml"):
        with suppress(*READ_ERRORS):  # discovery reports it
            if "type" in file.stem.lower() and FilePrefix(file, directory.options).root_tag == _ROOT_TAG:
                descriptions.append(file)
    return descriptions


def _read_types(source: Source) -> TypeSystem:
    types = {}
    for description in XmlParser(source, remove_blank_text=True).parse().iter("{*}typeDescription"):
        ranges = {}
        for feature in map(_get_child_texts, description.iter("{*}featureDescription")):
            range_name = feature.get("rangeTypeName", "")
            if feature.get("multipleReferencesAllowed") == "true" and range_name.endswith(("Array", "List")):
                range_name = SHARED_ARRAY
            ranges[feature.get("name", "")] = range_name
        parts = _get_child_texts(description)
        types[parts.get("name", "")] = TypeDescription(parts.get("supertypeName", ""), ranges)
    return types


def _get_child_texts(element: Element) -> dict[str, str]:
    return {str(child.tag).rpartition("}")[2]: (child.text or "").strip() for child in element}
