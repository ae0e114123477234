"""`--annotator-from`: merging of per-annotator files, whose paths contain the annotators' names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from copy import copy
from typing import Any, get_args, get_type_hints

from ..exceptions import UsageError
from ..findings import Rule
from ..messages import quote_value
from ..model import LAYOUT_PREFIX, Document, Item, OpenItem, OpenLayer, SourceLocation, Target
from ..model.extra_keys import HAS_GOLD_KEY
from ..model.id_generator import IdGenerator
from ..model.merging import ItemMerger
from ..model.traversal import RecordClass, cache_per_class, iter_records
from ..text import get_common_prefix_length, remove_whitespace
from .source import Source

TEXTS_DIFFER = Rule(
    "texts-differ",
    "error",
    "Two annotators' files of one document have different texts, so their offsets cannot be compared.",
    unreadable=True,
)


def find_annotator(pattern: str, path: str) -> re.Match[str]:
    """Return the match of `pattern` in `path`. Its first group, or else the whole match, is the name."""
    try:
        matches = list(re.finditer(pattern, path))
    except re.error as error:
        raise UsageError(
            f"--annotator-from expects a regular expression, got {pattern!r}: {error}"
        ) from error
    # Use the last match, because ancestor directories of the corpus may match by accident.
    match = next((match for match in reversed(matches) if match[min(1, match.re.groups)]), None)
    if match is None:
        raise UsageError(f"--annotator-from {pattern} finds no name in {path}")
    return match


def merge_documents(
    annotator_documents: Iterable[tuple[str, Source, Document]], *, pairs_by_text: bool = False
) -> Iterator[Document]:
    """Return one document per id, from triples of an annotator, their source and their document.

    With `pairs_by_text`, ids differ between projects, so the content identifies a document.
    """
    mergers: dict[str, _DocumentMerger] = {}
    content_index = _ContentIndex()
    for annotator, source, document in annotator_documents:
        if pairs_by_text:
            document.id = content_index.assign_id(document, annotator)
        merger = mergers.get(document.id) or mergers.setdefault(document.id, _DocumentMerger(document))
        if pairs_by_text and None in (document.text, merger.document.text):  # only spans reveal some texts
            document.text = merger.document.text = document.text or merger.document.text
        if document.text == merger.document.text:
            merger.add(document, annotator)
        else:
            text, expected_text = document.text or "", merger.document.text or ""
            offset = get_common_prefix_length([text, expected_text])
            message = f"the text differs from that of {merger.document.file} at character {offset}"
            hint = (
                f"here it goes on {quote_value(text[offset:], 20)}, there "
                f"{quote_value(expected_text[offset:], 20)}"
            )
            source.report(TEXTS_DIFFER, document.line, message, hint)
    return (merger.document for merger in mergers.values())


class _ContentIndex:
    """Gives the annotators' documents with the same content the same id."""

    def __init__(self) -> None:
        self._ids_by_key: defaultdict[Hashable, list[str]] = defaultdict(list)
        self._keys_by_id: dict[str, list[Hashable]] = {}
        self._next_indexes: Counter[tuple[str, Hashable]] = Counter()
        self._assigned: set[tuple[str, str]] = set()
        self._generator = IdGenerator()

    def assign_id(self, document: Document, annotator: str) -> str:
        """Return the id of the first equal document that `annotator` has not had yet, or else a new id."""
        text = _normalize_text(document.text or "")
        values = sorted(filter(None, [text, *map(_normalize_text, document.metadata.values())]))
        keys: list[Hashable] = [tuple(values), text] if text else [tuple(values) or ("", document.id)]
        if (
            self._keys_by_id.get(document.id, [None])[0] == keys[0]
            and (annotator, document.id) not in self._assigned
        ):
            document_id: str | None = document.id
        else:
            document_id = next(filter(None, (self._find_unassigned_id(annotator, key) for key in keys)), None)
        if document_id is None:
            is_in_use = document.id in self._keys_by_id
            document_id = self._generator.generate_id(
                f"{annotator}/{document.id}" if is_in_use else document.id
            )
            self._keys_by_id[document_id] = keys
            for key in keys:
                self._ids_by_key[key].append(document_id)
        self._assigned.add((annotator, document_id))
        return document_id

    def _find_unassigned_id(self, annotator: str, key: Hashable) -> str | None:
        ids = self._ids_by_key[key]
        while (index := self._next_indexes[annotator, key]) < len(ids):
            if (annotator, ids[index]) not in self._assigned:
                return ids[index]
            self._next_indexes[annotator, key] += 1
        return None


def _normalize_text(text: str) -> str:
    """Return a form in which near copies are equal, so that `TEXTS_DIFFER` reports them."""
    return remove_whitespace(unicodedata.normalize("NFC", text))


class _DocumentMerger:
    def __init__(self, first_document: Document) -> None:
        shared_fields = ("id", "origin", "extra", "metadata", "text", "sentences", "tokens", "file", "line")
        self.document = Document(**{name: copy(getattr(first_document, name)) for name in shared_fields})
        self._item_merger = ItemMerger(self.document)
        self._layers: dict[str, OpenLayer] = {}
        self._rows: dict[tuple[str, str], OpenItem] = {}

    def add(self, document: Document, annotator: str) -> None:
        for record in iter_records(document):
            if isinstance(record.line, int):
                record.line = SourceLocation(document.file, record.line or document.line)
        is_gold = annotator.lower() == "gold"
        for _, items in document.get_items_by_layer():
            for item in items:
                _assign_annotator(item, None if is_gold else annotator)
        merged_document = self.document
        if is_gold:  # An empty gold file is gold too.
            merged_document.extra = merged_document.extra | {HAS_GOLD_KEY: "yes"}
        annotators = document.annotators if is_gold else (*document.annotators, annotator)
        merged_document.annotators = tuple(dict.fromkeys([*merged_document.annotators, *annotators]))
        for merged_values, values in (
            (merged_document.metadata, document.metadata),
            (merged_document.extra, document.extra),
        ):
            for name, value in values.items():
                if merged_values.setdefault(name, value) != value and not name.startswith(LAYOUT_PREFIX):
                    merged_values[f"{annotator}/{name}"] = value
        self._add_typed_layers(document, annotator)
        self._add_open_layers(document, annotator)

    def _add_typed_layers(self, document: Document, annotator: str) -> None:
        coercion = document.coercion

        def merge_ends(ends: Iterable[Target]) -> dict[str, str]:
            return {end.id: self._item_merger.add(end, annotator).id for end in ends}

        selectors, targets = merge_ends(coercion.selectors), merge_ends(coercion.targets)
        for link in coercion.links:
            link.selector = selectors.get(link.selector, f"{annotator}/{link.selector}")
            link.target = targets.get(link.target, f"{annotator}/{link.target}")
        for item in (*document.genericity, *document.senses, *coercion.items):
            self._item_merger.add(item, annotator)

    def _add_open_layers(self, document: Document, annotator: str) -> None:
        for layer in document.layers:
            if layer.name not in self._layers:
                self._layers[layer.name] = OpenLayer(
                    layer.name, layer.kind, extra=layer.extra, line=layer.line
                )
                self.document.layers.append(self._layers[layer.name])
            for item in layer.items:
                if layer.kind != "row":
                    item.id = f"{annotator}/{item.id}"
                    for argument in item.arguments:
                        argument.target = f"{annotator}/{argument.target}"
                elif (row := self._rows.setdefault((layer.name, item.id), item)) is not item:
                    row.judgements += item.judgements
                    continue
                self._layers[layer.name].items.append(item)


def _assign_annotator(item: Item, annotator: str | None) -> None:
    """Assign the anonymous judgements of `item` to `annotator`, or to gold if that is None.

    An item without judgements gets an empty one, because marking the item is a judgement too.
    """
    if not item.judgements:
        item.judgements.append(get_judgement_class(type(item))(line=item.line))  # type: ignore[attr-defined]
    has_annotator = any(judgement.annotator for judgement in item.judgements)
    for judgement in item.judgements:
        if judgement.annotator is None and not (has_annotator and judgement.gold):
            judgement.annotator, judgement.gold = annotator, annotator is None


@cache_per_class
def get_judgement_class(item_class: RecordClass) -> Any:
    """Return the element type of the `judgements` field of `item_class`."""
    return get_args(get_type_hints(item_class)["judgements"])[0]
