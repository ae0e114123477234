"""Store a task's annotations, without their answers, in the extras of its document."""

from dataclasses import replace
from typing import Any

from corpus_tools.model import LAYOUT_PREFIX, Document
from corpus_tools.scheme.flatten import flatten_document

from ...common.json_extras import JsonObject, parse_json_extra, serialize_json
from .constants import ANNOTATIONS_KEY, ITEM_INDEX_KEY, ITEM_REFERENCE_KEY, TEXT_START_KEY

_LAYOUT_KEY = LAYOUT_PREFIX + ANNOTATIONS_KEY
_BASIC_ANNOTATION_KEYS = ("id", "result", "annotator", "completed_by")
_BASIC_RESULT_KEYS = frozenset(
    ("id", "type", "value", "from_name", "to_name", "from_id", "to_id", "direction", "origin")
).union((ITEM_INDEX_KEY, ITEM_REFERENCE_KEY, TEXT_START_KEY))


def store_annotations(annotations: list[JsonObject], extra: dict[str, str]) -> None:
    """Put `annotations` in `extra` as layout, and what no item represents also as data that can be lost."""
    extra[_LAYOUT_KEY] = serialize_json(annotations)
    if details := [detail for annotation in annotations for detail in _list_details(annotation)]:
        extra[ANNOTATIONS_KEY] = serialize_json(details)


def load_annotations(extra: dict[str, str]) -> list[JsonObject]:
    """Return the annotations that `store_annotations` put in `extra`."""
    stored = parse_json_extra(extra.get(_LAYOUT_KEY) or extra.get(ANNOTATIONS_KEY), list[Any]())
    return [entry for entry in stored if isinstance(entry, dict) and isinstance(entry.get("result"), list)]


def adapt_document(document: Document) -> Document:
    """Flatten `document`. If it has its annotations as data only, as in release 0.1.0, store them anew."""
    document = flatten_document(document)
    if document.origin != "label-studio" or _LAYOUT_KEY in document.extra:
        return document
    extra = dict(document.extra)
    if annotations := load_annotations(extra):
        del extra[ANNOTATIONS_KEY]
        store_annotations(annotations, extra)
    return replace(document, extra=extra)


def _list_details(annotation: JsonObject) -> list[Any]:
    """Return the properties and results of `annotation` that the document's items do not represent."""
    details: list[Any] = [
        {key: value}
        for key, value in annotation.items()
        if value
        and key not in _BASIC_ANNOTATION_KEYS
        and (key != "ground_truth" or "completed_by" in annotation)
    ]
    for result in annotation["result"]:
        if isinstance(result, dict) and ITEM_REFERENCE_KEY in result:
            details += (
                {key: value} for key, value in result.items() if value and key not in _BASIC_RESULT_KEYS
            )
        else:
            details.append(result)
    return details
