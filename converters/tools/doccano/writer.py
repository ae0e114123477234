"""Write doccano records in the layout that they were read in, or else with `entities` and `relations`."""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any

from corpus_tools.model import Document
from corpus_tools.model.id_generator import IdGenerator
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output

from ...common.json_extras import (
    JsonObject,
    decode_extras,
    parse_json_extra,
    parse_numeric_id,
    serialize_json,
)
from ..common.annotator_items import (
    AnnotatorItem,
    filter_contiguous_items,
    group_by_annotator,
    list_binary_relations,
    merge_spans,
    strip_annotator_prefix,
)
from ..common.standoff import AnnotatorKey
from ..common.utf16 import Utf16Offsets
from . import constants
from .constants import CATEGORY_NAMES, CATEGORY_OBJECTS, ORIGINAL_ID_KEY, SPAN_OBJECTS, SPAN_TRIPLES
from .offsets import infer_code_points

_TRIPLE_KEYS = dict.fromkeys(("start_offset", "end_offset", "label")).keys()
_DEFAULT_LAYOUT = ("text", f"entities:{SPAN_OBJECTS}", f"relations:{constants.RELATION_OBJECTS}")


def encode_document(document: Document, _options: ReadOptions) -> dict[str, bytes]:
    """Return a line of JSON for each annotator of `document`, by name. It is empty for unnamed work."""
    groups = group_by_annotator(document) or {AnnotatorKey(): []}
    has_user_records = len(groups) > 1 or constants.USER_RECORDS_KEY in document.extra
    lines = {}
    for key, annotations in groups.items():
        entries = _EntryBuilder(document, AnnotatorKey() if has_user_records else key, annotations)
        record = _build_record(entries)
        if has_user_records:
            record = {constants.DOCUMENT_ID_KEY: record.pop("id", document.id)} | record
            record[constants.USER_NAME_KEY] = key.name or "unnamed"
        if infer_code_points(record, document.text or ""):
            record[constants.OFFSET_UNIT_KEY] = constants.UTF16_UNIT
        lines[key.name] = (serialize_json(record) + "\n").encode()
    return lines


def write_files(documents: Iterable[dict[str, bytes]], output: Output) -> None:
    """Write the first annotator's lines to `output`, and each other annotator's to a numbered sidecar file.

    doccano gives all annotations of an imported file to one user. A stream gets all lines.
    """
    lines_by_name: dict[str, list[bytes]] = {}
    with output.open() as stream:
        for lines in documents:
            for name, line in lines.items():
                if name or len(lines) > 1:
                    lines_by_name.setdefault(name, [])
                if output.is_stream or name not in lines_by_name or name == next(iter(lines_by_name)):
                    stream.write(line)
                else:
                    lines_by_name[name].append(line)
    for number, sidecar_lines in enumerate(filter(None, lines_by_name.values()), 2):
        path = output.get_sidecar_path(constants.ANNOTATOR_FILE_SUFFIX.format(number=number))
        output.write(path, b"".join(sidecar_lines))


def _build_record(entries: "_EntryBuilder") -> JsonObject:
    document = entries.document
    extra = document.extra if entries.is_from_doccano else {}
    text_key, *list_layouts = extra.get(constants.RECORD_LAYOUT_KEY, "").split() or _DEFAULT_LAYOUT
    lists = [layout.partition(":") for layout in list_layouts]
    keys_by_type = {entry_type: key for key, _, entry_type in reversed(lists)}
    record: JsonObject = {}
    if ORIGINAL_ID_KEY in extra or not entries.is_from_doccano:
        stored_id = parse_json_extra(extra.get(ORIGINAL_ID_KEY), list[Any]())
        is_unchanged = stored_id and str(stored_id[0]) == document.id
        record["id"] = stored_id[0] if is_unchanged else parse_numeric_id(document.id)
    record[text_key] = document.text or ""
    record |= {key: [] for key, _, _ in lists}
    spans = entries.spans
    fits_triples = not entries.relations and all(span.keys() <= _TRIPLE_KEYS for span in spans)
    if SPAN_TRIPLES in keys_by_type and fits_triples:
        record[keys_by_type[SPAN_TRIPLES]] = [[span.get(key, "") for key in _TRIPLE_KEYS] for span in spans]
    elif spans:
        record[keys_by_type.get(SPAN_OBJECTS) or keys_by_type.get(SPAN_TRIPLES, "entities")] = spans
    if entries.relations:
        record["relations"] = entries.relations
    if categories := entries.categories:
        if CATEGORY_OBJECTS not in keys_by_type and all(len(category) == 1 for category in categories):
            categories = [category["label"] for category in categories]
        key = keys_by_type.get(CATEGORY_NAMES) or keys_by_type.get(CATEGORY_OBJECTS, "cats")
        record[key] = [*record.get(key, []), *categories]
    if meta := decode_extras(document.metadata, extra, "meta"):
        record["meta"] = meta
    return record | decode_extras(extra, extra, "record") | record


class _EntryBuilder:
    """Converts the `annotations` of one annotator into `spans`, `relations` and `categories`."""

    def __init__(
        self, document: Document, annotator_key: AnnotatorKey, annotations: list[AnnotatorItem]
    ) -> None:
        self.document, self.is_from_doccano = document, document.origin == "doccano"
        self.spans: list[JsonObject] = []
        self.relations: list[JsonObject] = []
        self.categories: list[JsonObject] = []
        self._id_counter = count(1)
        self._offsets = Utf16Offsets(document.text or "")
        self._add_items(annotator_key, filter_contiguous_items(document, annotations))

    def _add_items(self, annotator_key: AnnotatorKey, annotations: list[AnnotatorItem]) -> None:
        user = annotator_key.annotator
        author: JsonObject = {"user": parse_numeric_id(user)} if user else {}
        if annotator_key.gold:
            author["gold"] = True
        links = [annotation for annotation in annotations if annotation.item.arguments]
        span_ids: dict[str, Any] = {}
        for annotation in annotations:
            if span := merge_spans(self.document, annotation.item):
                begin, end = map(self._offsets.to_code_units, (span.begin, span.end))
                offsets = {"start_offset": begin, "end_offset": end}
                for label in annotation.types or ("" if self.is_from_doccano else annotation.type,):
                    entry = {"label": _encode_label(annotation, label), **offsets, **author}
                    entry = self._add_id_and_extras(annotation, entry, needs_id=bool(links))
                    span_ids.setdefault(annotation.item.id, entry.get("id"))
                    self.spans.append(entry)
            elif annotation.is_row:
                self._add_categories(annotation, author)
        for link in links:
            for relation in list_binary_relations(link):
                from_id = self._get_span_id(relation.source, span_ids)
                to_id = self._get_span_id(relation.target, span_ids)
                for label in relation.types or ("" if self.is_from_doccano else link.type,):
                    entry = {"from_id": from_id, "to_id": to_id, "type": _encode_label(link, label), **author}
                    self.relations.append(self._add_id_and_extras(link, entry, needs_id=False))

    def _add_id_and_extras(
        self, annotation: AnnotatorItem, entry: JsonObject, *, needs_id: bool
    ) -> JsonObject:
        if not self.is_from_doccano:
            return {"id": next(self._id_counter), **entry}
        extra = annotation.item.extra
        if stored_id := parse_json_extra(extra.get(ORIGINAL_ID_KEY), list[Any]()):
            entry = {"id": stored_id[0], **entry}
        elif needs_id and not re.fullmatch(r"span\d+", annotation.local_id):
            entry = {"id": parse_numeric_id(annotation.local_id), **entry}
        return entry | decode_extras(extra, extra, "record") | entry

    def _get_span_id(self, item_id: str, span_ids: dict[str, Any]) -> Any:
        """Return the output id of the span `item_id`. A dangling reference stays dangling."""
        if span_ids.get(item_id) is not None:
            return span_ids[item_id]
        if self.is_from_doccano:
            return parse_numeric_id(strip_annotator_prefix(item_id))
        return f"missing {item_id}"

    def _add_categories(self, row: AnnotatorItem, author: JsonObject) -> None:
        extra_keys = IdGenerator()
        for labels in row.judgement.labels.values():
            for label in labels:
                key = extra_keys.generate_id(constants.CATEGORY_PREFIX + label)
                properties = parse_json_extra(row.judgement.extra.get(key), JsonObject())
                self.categories.append({"label": _encode_label(row, label), **author, **properties})


def _encode_label(annotation: AnnotatorItem, label: str) -> int | str:
    return parse_numeric_id(label) if constants.NUMERIC_LABEL_KEY in annotation.judgement.extra else label
