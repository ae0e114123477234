"""Read doccano's JSON records."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from corpus_tools.messages import quote_value
from corpus_tools.model import Argument, Document, OpenItem, OpenJudgement
from corpus_tools.model.id_generator import IdGenerator
from corpus_tools.reading.annotator_merge import merge_documents
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.files import File
from corpus_tools.reading.json_records import read_json_lines, read_json_records
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.slices import FileSlice
from corpus_tools.reading.source import Source, read_once

from ...common.json_extras import JsonObject, encode_extras, format_offsets, parse_offset, serialize_json
from ...common.numbered_slices import enumerate_records, reject_slice, split_before_records
from ...common.open_items import create_span
from ..common.rater_details import remove_rater_details
from ..common.standoff import LABEL, AnnotatorKey, build_layers
from ..common.utf16 import Utf16Offsets
from . import constants
from .annotator_files import iter_numbered_files, list_annotator_files
from .offsets import infer_code_points

_CODE_POINTS_NOTE = "Read doccano offsets as code points where its usual UTF-16 units would split words."
_OFFSETS_HINT = "expected non-negative integers"
_NO_ANNOTATOR = AnnotatorKey()
_USER_KEYS = {"annotation_approver"}
"""The keys of a record that doccano fills with a user's name. Unknown keys are imported data."""
_PUBLIC_ENTRY_KEYS = frozenset(
    ("id", "label", "start_offset", "end_offset", "start", "end", "text", "from_id", "to_id", "type")
).union(("user", "gold", "prob", "manual", "document", "example"))


def read_documents(source: Source) -> Iterator[Document]:
    """Yield a document for each record of `source`, merged with the other annotators' files in its zip."""
    if files := list_annotator_files(source):
        return merge_documents(_read_annotator_files(source, files), pairs_by_text=True)
    return _read_file(source)


def split_file(source: Source) -> Iterator[FileSlice]:
    """Cut `source` between its records, if it has one on each line and no files of further annotators."""
    if not _is_plain_json(source) and not any(iter_numbered_files(source.file)):
        yield from split_before_records(source, rb"\{")


def _is_plain_json(source: Source) -> bool:
    return bool(re.match(r"\s*(?:\[\s*\{|\{\s*\n)", FilePrefix(source.file, source.options).text))


def _read_annotator_files(source: Source, files: list[File]) -> Iterator[tuple[str, Source, Document]]:
    for file in files:
        annotator_source = source.open_sidecar(file)
        with annotator_source.catch_read_errors():
            for document in _read_file(annotator_source):
                document.file = file.name
                yield file.stem, annotator_source, document


def _read_file(source: Source) -> Iterator[Document]:
    """Yield the documents of `source`. Those that have a record for each annotator are merged, and last."""
    user_documents = []
    for file_source in (source, *map(source.open_sidecar, iter_numbered_files(source.file))):
        for user, document in _iter_user_documents(file_source):
            document.file = file_source.file.name
            if user:
                reject_slice(source)  # The document's other records may be anywhere in the file.
                user_documents.append((user, file_source, document))
            else:
                yield document
    yield from merge_documents(user_documents)


def _iter_records(source: Source) -> Iterator[tuple[JsonObject, str, int, int]]:
    """Yield each record of `source` that has a text, with the key of that text, its line and its number."""
    records = read_json_records(source) if _is_plain_json(source) else read_json_lines(source)
    for number, (record, line, _) in enumerate_records(source, records):
        text_keys = (key for key in constants.TEXT_KEYS if type(record.get(key)) is str)
        if type(record) is dict and (text_key := next(text_keys, None)):
            yield record, text_key, line, number
        else:
            source.report(SCHEMA_VIOLATION, line, "the record has no text", 'expected an object with "text"')


def _counts_code_points(source: Source) -> bool:
    """Return whether more records of `source` show that they count code points than UTF-16 units."""
    records = _iter_records(Source(source.file, source.options))
    votes = Counter(infer_code_points(record, record[text_key]) for record, text_key, _, _ in records)
    return votes[True] > votes[False]


def _iter_user_documents(source: Source) -> Iterator[tuple[str | None, Document]]:
    """Yield each record of `source` as a document, with its annotator if it is in the 2018 shape."""
    for record, text_key, line, number in _iter_records(source):
        offsets, uses_code_points = Utf16Offsets(record[text_key]), False
        if offsets.has_surrogate_pairs:
            inferred = infer_code_points(record, record[text_key])
            uses_code_points = read_once(_counts_code_points, source) if inferred is None else inferred
        if uses_code_points and _CODE_POINTS_NOTE not in source.notes:
            source.notes.append(_CODE_POINTS_NOTE)
        if record.get(constants.OFFSET_UNIT_KEY) == constants.UTF16_UNIT:
            del record[constants.OFFSET_UNIT_KEY]
        user = None
        # Beside an `id`, these keys are columns of the imported data, such as the author of a tweet.
        if "id" not in record and record.keys() >= {constants.DOCUMENT_ID_KEY, constants.USER_NAME_KEY}:
            record["id"], user = record.pop(constants.DOCUMENT_ID_KEY), record.pop(constants.USER_NAME_KEY)
        record_id = record.pop("id", None)
        document_id = f"{source.id}/{number}" if record_id in (None, "") else f"{source.id_prefix}{record_id}"
        remove_rater_details(record, record.keys() - _USER_KEYS, source)
        parser = _DoccanoRecordParser(source, line)
        document = parser.build_document(record, document_id, text_key)
        if offsets.has_surrogate_pairs and not uses_code_points:
            for span in (item.spans[0] for item in parser.spans):
                span.begin, span.end = offsets.to_code_points(span.begin), offsets.to_code_points(span.end)
        if record_id is not None:
            document.extra[constants.ORIGINAL_ID_KEY] = serialize_json([record_id])
        if user is None or source.options.annotator_from:
            yield None, document
        else:
            document.extra[constants.USER_RECORDS_KEY] = "yes"
            yield str(user), document


class _DoccanoRecordParser:
    """Converts the record at `line` to a document. It pops the keys that it parses; the others are extras."""

    def __init__(self, source: Source, line: int) -> None:
        self.source, self.line = source, line
        self.spans: list[OpenItem] = []
        self.relations: list[OpenItem] = []
        self.categories: dict[AnnotatorKey, OpenJudgement] = {}
        self.category_keys: defaultdict[AnnotatorKey, IdGenerator] = defaultdict(IdGenerator)
        self.annotators: dict[str, AnnotatorKey] = {}

    def build_document(self, record: JsonObject, document_id: str, text_key: str) -> Document:
        text, layout = record.pop(text_key), [text_key]
        for key in constants.LIST_KEYS:
            if type(record.get(key)) is list:
                entry_type = ""
                for entry in record.pop(key):
                    entry_type = self._add_entry(key, entry)
                layout.append(f"{key}:{entry_type}")
        extra, metadata = {constants.RECORD_LAYOUT_KEY: " ".join(layout)}, {}
        if (meta := record.get("meta")) and type(meta) is dict:
            metadata = encode_extras(record.pop("meta"), extra, "meta")
        extra |= encode_extras(record, extra, "record")
        annotators = tuple(self.annotators)
        document = Document(id=document_id, text=text, extra=extra, metadata=metadata, annotators=annotators)
        judgements = list(self.categories.values())
        row = OpenItem("text", judgements=judgements, line=self.line) if judgements else None
        document.layers, document.line = build_layers(self.spans, self.relations, row=row), self.line
        return document

    def _add_entry(self, key: str, entry: Any) -> str:
        """Add one `entry` of the list `key`, and return its entry type."""
        if type(entry) is dict and self.source.options.pseudonymise:
            remove_rater_details(entry, _PUBLIC_ENTRY_KEYS, self.source)
        if key == "relations":
            self._add_relation(entry)
            return constants.RELATION_OBJECTS
        if type(entry) is list and len(entry) == 3:
            judgement = self._make_judgement(_NO_ANNOTATOR, entry[2])
            self._add_span(f"span{len(self.spans) + 1}", entry[0], entry[1], judgement, {})
            return constants.SPAN_TRIPLES
        if type(entry) is dict and ("start_offset" in entry or "end_offset" in entry):
            annotator = self._pop_annotator(entry)
            extra: dict[str, str] = {}
            item_id = annotator.prefix + (_pop_id(entry, "", extra) or f"span{len(self.spans) + 1}")
            begin, end = entry.pop("start_offset", None), entry.pop("end_offset", None)
            judgement = self._make_judgement(annotator, entry.pop("label", None))
            self._add_span(item_id, begin, end, judgement, encode_extras(entry, extra, "record") | extra)
            return constants.SPAN_OBJECTS
        if type(entry) is dict and entry.get("label") not in (None, "") and "start" not in entry:
            self._add_category(self._pop_annotator(entry), entry.pop("label"), entry)
            return constants.CATEGORY_OBJECTS
        if type(entry) in (str, int):
            self._add_category(_NO_ANNOTATOR, entry, {})
            return constants.CATEGORY_NAMES
        message = f"expected a span or a label in {key}, got {quote_value(serialize_json(entry))}"
        hint = 'a span is [0, 3, "PER"], or has "start_offset", "end_offset" and "label"'
        self.source.report(SCHEMA_VIOLATION, self.line, message, hint)
        return ""

    def _add_span(
        self, item_id: str, raw_begin: Any, raw_end: Any, judgement: OpenJudgement, extra: dict[str, str]
    ) -> None:
        line, begin, end = self.line, parse_offset(raw_begin), parse_offset(raw_end)
        if begin is None or end is None:
            message = f"the span has the offsets {format_offsets(raw_begin, raw_end)}"
            self.source.report(SCHEMA_VIOLATION, line, message, _OFFSETS_HINT, item=item_id)
            return
        item = OpenItem(item_id, None, [create_span(begin, end, line)], [], [judgement], [])
        item.line, item.extra = line, extra
        self.spans.append(item)

    def _add_relation(self, entry: Any) -> None:
        if type(entry) is not dict or any(entry.get(key) in (None, "") for key in ("from_id", "to_id")):
            message = f"expected a relation, got {quote_value(serialize_json(entry))}"
            self.source.report(SCHEMA_VIOLATION, self.line, message, 'a relation has "from_id" and "to_id"')
            return
        annotator, extra = self._pop_annotator(entry), dict[str, str]()
        item_id = annotator.prefix + (_pop_id(entry, "r", extra) or f"relation{len(self.relations) + 1}")
        arguments = [Argument(f"{annotator.prefix}{entry.pop(key)}") for key in ("from_id", "to_id")]
        judgement = self._make_judgement(annotator, entry.pop("type", None))
        extra |= encode_extras(entry, extra, "record")
        relation = OpenItem(item_id, None, [], arguments, [judgement], extra=extra, line=self.line)
        self.relations.append(relation)

    def _add_category(self, annotator: AnnotatorKey, label: Any, properties: JsonObject) -> None:
        new_judgement = self._make_judgement(annotator, label)
        judgement = self.categories.setdefault(annotator, new_judgement)
        if judgement is not new_judgement and new_judgement.labels:
            judgement.labels[LABEL] = judgement.labels.get(LABEL, ()) + new_judgement.labels[LABEL]
        key = self.category_keys[annotator].generate_id(constants.CATEGORY_PREFIX + _format_label(label))
        if properties:
            judgement.extra[key] = serialize_json(properties)

    def _pop_annotator(self, entry: JsonObject) -> AnnotatorKey:
        if self.source.options.annotator_from:
            return _NO_ANNOTATOR
        if type(entry.get("user")) in (int, str) and (user := str(entry.pop("user"))):
            return self.annotators.get(user) or self.annotators.setdefault(user, AnnotatorKey(user))
        if entry.get("gold") is True:
            return AnnotatorKey(gold=entry.pop("gold"))
        return _NO_ANNOTATOR

    def _make_judgement(self, annotator: AnnotatorKey, label: Any) -> OpenJudgement:
        judgement = annotator.create_judgement(self.line)
        if type(label) is int:
            judgement.extra[constants.NUMERIC_LABEL_KEY] = "yes"
        if label not in (None, ""):
            judgement.labels[LABEL] = (_format_label(label),)
        return judgement


def _format_label(label: Any) -> str:
    return str(label) if type(label) in (str, int) else serialize_json(label)


def _pop_id(entry: JsonObject, prefix: str, extra: dict[str, str]) -> str | None:
    """Move the id of `entry` to `extra`, and return it with `prefix`. Return None if there is no id."""
    if (entry_id := entry.pop("id", None)) in (None, ""):
        return None
    extra[constants.ORIGINAL_ID_KEY] = serialize_json([entry_id])
    return f"{prefix}{entry_id}"
