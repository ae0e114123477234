"""Reads a CAS from XMI or JSON."""

from collections.abc import Iterator

from corpus_tools.model import Document
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.source import Source

from .cas import TypeSystem
from .document_builder import build_documents
from .json_cas import parse_json
from .situation_entities import extract_genericity_items
from .type_system import load_type_system
from .xmi import parse_xmi


def read_documents(source: Source) -> Iterator[Document]:
    for document in read_views(source, {}):
        extract_genericity_items(document, source)
        yield document


def read_views(source: Source, default_types: TypeSystem) -> list[Document]:
    """Return a document for each Sofa. `default_types` applies where the file's type system lacks a type."""
    is_json = FilePrefix(source.file, source.options).first_character in ("{", "[")
    cas = parse_json(source) if is_json else parse_xmi(source, load_type_system(source))
    cas.types = default_types | cas.types
    # A generator would keep the CAS alive, and the garbage collector would scan it along with the document.
    return list(build_documents(cas, source))
