"""The names that Label Studio uses, and the keys of the extras that preserve a task's details.

A task's annotations are stored as an extra, with the answers removed. A result whose answer was moved to an
item records that item and its field under `ITEM_REFERENCE_KEY`, so that the writer can restore the answer.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from corpus_tools.model import LAYOUT_PREFIX

from ...common.json_extras import JsonObject
from ..common.standoff import AnnotatorKey

ANNOTATIONS_KEY = "annotations"
ITEM_REFERENCE_KEY = "taken-by"
NESTED_CHOICES = "paths"
"""Follows the field under `ITEM_REFERENCE_KEY` if the choices are nested."""
TEXT_START_KEY = "shifted-by"
"""In a result, the offset in the document's text at which the result's text starts."""
TEXT_LENGTHS_KEY = LAYOUT_PREFIX + "texts"
"""Stores the key in `data` and the length of each text that contains spans."""
TEXT_SEPARATOR = "\n\n"
TASK_ID_KEY = LAYOUT_PREFIX + "id"
DOCUMENT_ID_KEY = "document"
"""The key in a task's `meta` for the document id, since Label Studio renumbers the tasks that it imports."""
DIRECTION_KEY = "direction"
NAMED_CONTROLS_KEY = "label_controls"
"""The key in a task's `meta` for the label controls that are fields, if its results do not show it."""
TEXT_KEYS_KEY = "text_keys"
"""The key in a task's `meta` for the keys of `data` that are its text, if its spans do not show that."""
NAMED_CONTROLS_EXTRA = LAYOUT_PREFIX + "label-controls"
ITEM_INDEX_KEY = "item_index"
ITEM_INDEX_EXTRA = LAYOUT_PREFIX + ITEM_INDEX_KEY
ITEMS_LAYER = "items"
"""The layer for the answers of controls with `perItem`."""

LABEL_TYPES = ("labels", "hypertextlabels", "paragraphlabels")
"""The result types that label a span."""

ANSWER_KEYS = {
    **{result_type: result_type for result_type in LABEL_TYPES},
    "choices": "choices",
    "taxonomy": "taxonomy",
    "textarea": "text",
    "rating": "rating",
    "number": "number",
    "pairwise": "selected",
    "datetime": "datetime",
}
"""For each result type, the key under `value` that holds the answer."""

_PATH_SEPARATOR, _ESCAPED_SEPARATOR = " > ", " \\> "


def join_taxonomy_path(path: list[Any]) -> str:
    """Return the nodes of `path` as one label."""
    return _PATH_SEPARATOR.join(str(node).replace(_PATH_SEPARATOR, _ESCAPED_SEPARATOR) for node in path)


def split_taxonomy_path(label: str) -> list[str]:
    """Return the nodes that `join_taxonomy_path` joined into `label`."""
    return [node.replace(_ESCAPED_SEPARATOR, _PATH_SEPARATOR) for node in label.split(_PATH_SEPARATOR)]


def rename_key(record: JsonObject, old_key: str, new_key: str) -> JsonObject:
    """Return `record` with `new_key` at the position of `old_key`, unless it already has `new_key`."""
    if new_key in record or old_key not in record:
        return record
    return {new_key if key == old_key else key: value for key, value in record.items()}


def iter_submitted(
    annotations: Iterable[JsonObject], *, use_names: bool = True
) -> Iterator[tuple[AnnotatorKey, JsonObject]]:
    """Yield each of `annotations` that was not cancelled, with its annotator (unnamed unless `use_names`).

    An annotation flagged as ground truth still belongs to its annotator. It is gold only if it has none.
    """
    counts: Counter[tuple[str | None, bool]] = Counter()
    for annotation in annotations:
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            continue
        user = annotation.get("completed_by", annotation.get("annotator"))
        if isinstance(user, dict):
            user = user.get("id", user.get("email"))
        name = None if user is None else str(user) or None
        gold = name is None and annotation.get("ground_truth") is True
        name = name if use_names else None
        counts[name, gold] += 1
        yield AnnotatorKey(name, gold, str(counts[name, gold]) if counts[name, gold] > 1 else ""), annotation
