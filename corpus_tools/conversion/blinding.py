"""Creates a test set by allowlist: the text, the items that the task gives, and what the user names."""

from collections import Counter
from collections.abc import Collection

from ..formats import get_origin_format
from ..model import LAYOUT_PREFIX, Document, Record
from ..model.traversal import iter_records
from ..writing.renumbering import sort_typed_items
from .id_leaks import ORIGINAL_IDS, AnswerKey, HiddenLabel
from .open_layer_blinding import blind_open_layers

_LANGUAGE_KEYS = ("lang", "language", "xml:lang")


def blind_document(document: Document) -> Counter[str]:
    """Remove the answers from `document` in place, as the input of a system that labels its items.

    All open layers stay, and so does the metadata that names the language.

    Returns:
        The removal counts by category.
    """
    return _remove_answers(document, _LANGUAGE_KEYS)


def blind_for_release(document: Document, keep: Collection[str]) -> tuple[Counter[str], list[HiddenLabel]]:
    """Reduce `document` in place to what the participants of a task receive.

    Args:
        document: The document to blind.
        keep: The metadata keys, extras and open layers to retain in addition.

    Returns:
        The removal counts by category, and the labels that the ids and the order must not reveal.
    """
    answer_key = AnswerKey(document)
    removed = blind_open_layers(document, keep)
    if get_origin_format(document).blinding.has_chosen_senses(document) and "senses" not in keep:
        removed["the layer senses"] += len(document.senses)
        document.senses = []
    removed += _remove_answers(document, keep)
    sort_typed_items(document)
    return removed, [] if ORIGINAL_IDS in keep else answer_key.list_hidden_labels()


def get_keepable_names(document: Document) -> set[str]:
    """Return the names in `document` that `blind_for_release` accepts in `keep`."""
    extra_names = {name for record in _list_records(document) for name in record.extra}
    names = {*document.metadata, *extra_names, *(name for name, _ in document.get_items_by_layer())}
    return {name for name in names if not name.startswith(LAYOUT_PREFIX)}


def _list_records(document: Document) -> list[Document | Record]:
    return [document, *iter_records(document)]


def _remove_answers(document: Document, keep: Collection[str]) -> Counter[str]:
    """Remove the judgements, and the metadata and extras that neither `keep` nor the format allows."""
    removed: Counter[str] = Counter()
    blinding = get_origin_format(document).blinding
    if blinding.remove_labels:
        blinding.remove_labels(document, removed)
    for _, items in document.get_items_by_layer():
        for item in items:
            for name in ("judgements", "summaries"):
                if values := getattr(item, name, None):
                    removed[name] += len(values)
                    setattr(item, name, [])
    removed.update(f"the metadata {key}" for key in document.metadata if key not in keep)
    document.metadata = {key: value for key, value in document.metadata.items() if key in keep}
    document.annotators = ()
    _remove_leaking_fields(document, removed)
    allowed_extras = blinding.safe_extras.union(keep)
    for record in _list_records(document):
        if record.extra and not allowed_extras.issuperset(record.extra):
            unsafe_names = (name for name in record.extra if name not in allowed_extras)
            removed.update(f"the extra {name}" for name in unsafe_names if not name.startswith(LAYOUT_PREFIX))
            record.extra = {name: value for name, value in record.extra.items() if name in allowed_extras}
    return +removed


def _remove_leaking_fields(document: Document, removed: Counter[str]) -> None:
    """Clear the fields outside the judgements that an annotator filled in, or that imply the answer."""
    arguments = [argument for layer in document.layers for item in layer.items for argument in item.arguments]
    leaking_fields: list[tuple[str, str, list[Record]]] = [
        ("noun groups", "group", [*document.genericity]),
        ("categories of items", "category", [*document.senses]),
        ("senses of selectors", "sense", [*document.coercion.selectors]),
        ("roles of arguments", "role", [*arguments]),
    ]
    for category, attribute, field_records in leaking_fields:
        for record in field_records:
            if getattr(record, attribute) is not None:
                setattr(record, attribute, None)
                removed[category] += 1
