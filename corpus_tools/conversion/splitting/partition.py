"""Divides a document into units, the smallest parts that go to a split, and rebuilds documents from them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from ...formats import get_origin_format
from ...model import Document, Item, OpenItem, Span
from ...model.traversal import iter_records

ItemT = TypeVar("ItemT", bound=Item)


def is_table(document: Document) -> bool:
    """Return whether `document` represents a table, whose rows are independent."""
    if (reader := get_origin_format(document).reader) and reader.read_table:
        return True
    has_typed_items = document.genericity or document.senses or document.coercion.items
    return (
        document.text is None and not has_typed_items and {layer.kind for layer in document.layers} == {"row"}
    )


def is_sentence_sample(document: Document) -> bool:
    """Return whether `document` is a sample of unrelated sentences, as coercion corpora are."""
    return bool(document.coercion.items and document.sentences) and not (
        document.genericity or document.senses or document.layers
    )


class Partition:
    """The units of `document`: the whole or, with `is_divided`, its sentences and its items without spans.

    Attributes:
        texts: The text of each unit.
        joined_units: Pairs of units that must stay together, because an item lies in both.
    """

    def __init__(self, document: Document, *, is_divided: bool) -> None:
        self.document, self.is_divided = document, is_divided
        self.joined_units: list[tuple[int, int]] = []
        self._unit_by_item: dict[tuple[str, str], int] = {}
        if not is_divided:
            self.texts = [document.text or _join_quotations(document)]
            return
        text = document.text or ""
        self._begins = sorted({0, *sorted(sentence.begin for sentence in document.sentences)[1:]})
        self._segments = list(pairwise([*self._begins, len(text)])) if text else []
        self.texts = [text[begin:end] for begin, end in self._segments]
        unit_by_row: dict[tuple[str, str], int] = {}
        for layer, item, spans in document.iter_anchored_items():
            if spans and text:
                unit = self._find_unit(spans[0].begin)
                offsets = (offset for span in spans for offset in (span.begin, max(span.begin, span.end - 1)))
                self.joined_units += [
                    (unit, other) for other in map(self._find_unit, offsets) if other != unit
                ]
            else:
                row_text = (item.text if isinstance(item, OpenItem) else None) or item.id
                unit = unit_by_row.setdefault((item.id, row_text), len(self.texts))
                if unit == len(self.texts):
                    self.texts.append(row_text)
            if (first_unit := self._unit_by_item.setdefault((layer, item.id), unit)) != unit:
                self.joined_units.append((first_unit, unit))

    def get_unit(self, layer: str, item: Item) -> int:
        """Return the index of the unit that contains `item` of `layer`."""
        return self._unit_by_item[layer, item.id] if self.is_divided else 0

    def build_documents(self, splits: Sequence[str]) -> dict[str, Document]:
        """Return the part of the document in each split, given the split of each unit in `splits`.

        The parts take over the records of the document, which is unusable afterwards.
        """
        if len(names := dict.fromkeys(splits)) == 1:
            return {splits[0]: self.document}
        parts = {name: self._select_records(name, splits) for name in names}
        if self._segments:
            for name, part in parts.items():
                units = [unit for unit in range(len(self._segments)) if splits[unit] == name]
                self._extract_text(part, units)
        return parts

    def _find_unit(self, offset: int) -> int:
        return bisect_right(self._begins, offset) - 1

    def _select_records(self, name: str, splits: Sequence[str]) -> Document:
        document, coercion = self.document, self.document.coercion

        def select_items(layer: str, items: Sequence[ItemT]) -> list[ItemT]:
            return [item for item in items if splits[self.get_unit(layer, item)] == name]

        def is_selected(spans: Sequence[Span]) -> bool:
            return splits[self._find_unit(spans[0].begin) if spans else 0] == name

        layers = (replace(layer, items=select_items(layer.name, layer.items)) for layer in document.layers)
        return replace(
            document,
            id=f"{document.id}-{name}",
            sentences=[sentence for sentence in document.sentences if is_selected([sentence])],
            tokens=[token for token in document.tokens if is_selected([token])],
            genericity=select_items("genericity", document.genericity),
            senses=select_items("senses", document.senses),
            coercion=replace(
                coercion,
                selectors=[selector for selector in coercion.selectors if is_selected(selector.spans)],
                targets=[target for target in coercion.targets if is_selected(target.spans)],
                complinks=select_items("coercion", coercion.complinks),
                qlinks=select_items("coercion", coercion.qlinks),
                mentions=select_items("coercion", coercion.mentions),
            ),
            layers=[layer for layer in layers if layer.items],
        )

    def _extract_text(self, part: Document, units: list[int]) -> None:
        """Reduce the text of `part` to the segments `units`, and shift its spans accordingly."""
        shifts, length = {}, 0
        for unit in units:
            shifts[unit] = length - self._begins[unit]
            length += len(self.texts[unit])
        part.text = "".join(self.texts[unit] for unit in units)
        spans = {id(record): record for record in iter_records(part) if isinstance(record, Span)}
        for span in spans.values():
            shift = shifts.get(self._find_unit(span.begin), 0)
            end_shift = shifts.get(self._find_unit(max(span.begin, span.end - 1)), shift)
            span.begin, span.end = span.begin + shift, max(0, span.end + end_shift)


def _join_quotations(document: Document) -> str:
    return " ".join(document.quote(span) for _, _, spans in document.iter_anchored_items() for span in spans)
