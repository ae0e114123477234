"""Document metadata in formats that store one set for the whole file, on the root element."""

from collections.abc import Iterable

from corpus_tools.model import Document

from ...common.json_extras import JsonObject, parse_json_extra, serialize_json

_METADATA_ATTRIBUTE = "metadata"


def build_metadata_attributes(
    metadata: dict[str, str], root_metadata: dict[str, str]
) -> list[tuple[str, object]]:
    """Return an attribute that stores `metadata` as JSON, or none if it equals `root_metadata`."""
    return [] if metadata == root_metadata else [(_METADATA_ATTRIBUTE, serialize_json(metadata))]


def read_metadata(document: Document, root_metadata: Iterable[tuple[str, str]]) -> None:
    """Set `document.metadata` from its attribute `metadata`, or else from `root_metadata`."""
    stored = parse_json_extra(document.extra.get(_METADATA_ATTRIBUTE), JsonObject({"": None}))
    if all(name and isinstance(value, str) for name, value in stored.items()):
        document.metadata = stored
        del document.extra[_METADATA_ATTRIBUTE]
    else:
        document.metadata = dict(root_metadata)
