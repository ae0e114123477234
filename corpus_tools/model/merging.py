"""Merging of the typed-layer items that several annotators marked separately."""

from collections import Counter
from collections.abc import Hashable
from typing import Any, TypeVar

from .coercion import Mention, QLink, Selector, Target
from .document import Document
from .genericity import GenericityItem
from .id_generator import IdGenerator
from .open_layers import OpenItem
from .records import Item, Span
from .senses import SenseItem
from .traversal import get_stored_fields

R = TypeVar("R", bound=Item | Target)

_MERGED_FIELDS = ("id", "extra", "judgements")


class ItemMerger:
    """Adds records to `document`. Records that differ only in id, extras and judgements become one."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._records_by_key: dict[Hashable, Any] = {}
        self._occurrence_counts: Counter[Hashable] = Counter()
        coercion = document.coercion
        self._item_ids = IdGenerator(
            item.id
            for _, items in document.get_items_by_layer()
            for item in items
            if not isinstance(item, OpenItem)
        )
        self._selector_ids = IdGenerator(selector.id for selector in coercion.selectors)
        self._target_ids = IdGenerator(target.id for target in coercion.targets)

    def add(self, record: R, annotator: Hashable) -> R:
        """Add `record` and return the document's record for it. A link's ends must have been added before."""
        field_names = (name for name in get_stored_fields(type(record)) if name not in _MERGED_FIELDS)
        key = (type(record), *(_make_hashable(getattr(record, name)) for name in field_names))
        self._occurrence_counts[key, annotator] += 1  # one annotator's duplicates stay separate records
        merged_record: R = self._records_by_key.setdefault(
            (key, self._occurrence_counts[key, annotator]), record
        )
        if merged_record is record:
            self._append_record(record)
        elif isinstance(merged_record, Item) and isinstance(record, Item):
            differing_extras = {
                name: value for name, value in record.extra.items() if merged_record.extra.get(name) != value
            }
            for judgement in record.judgements:
                judgement.extra = differing_extras | judgement.extra
            merged_record.judgements.extend(record.judgements)  # type: ignore[attr-defined]
        else:
            merged_record.extra = record.extra | merged_record.extra
        return merged_record

    def _append_record(self, record: Item | Target) -> None:
        document, id_generator = self._document, self._item_ids
        records: Any
        match record:
            case Selector():
                records, id_generator = document.coercion.selectors, self._selector_ids
            case Target():
                records, id_generator = document.coercion.targets, self._target_ids
            case GenericityItem():
                records = document.genericity
            case SenseItem():
                records = document.senses
            case Mention():
                records = document.coercion.mentions
            case _:
                records = (
                    document.coercion.qlinks if isinstance(record, QLink) else document.coercion.complinks
                )
        record.id = id_generator.generate_id(record.id)
        records.append(record)


def _make_hashable(value: Any) -> Hashable:
    if isinstance(value, Span):
        return value.begin, value.end
    if isinstance(value, list):
        return tuple(map(_make_hashable, value))
    return value if isinstance(value, Hashable) else repr(value)
