"""Read Label Studio's tasks."""

from collections.abc import Iterator
from typing import Any

from corpus_tools.model import Document, OpenLayer
from corpus_tools.reading.json_records import JsonRecord
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.table.resolution import CHOICE_FIELDS_KEY, SCALE_FIELDS_KEY

from ...common.json_extras import JsonObject, encode_extras, serialize_json
from ..common.standoff import build_layers
from . import constants
from .constants import ANNOTATIONS_KEY, DOCUMENT_ID_KEY, iter_submitted, rename_key
from .redaction import redact_task
from .result_reader import ResultParser
from .stored_annotations import store_annotations
from .tasks import ControlUsage, iter_merged_tasks
from .text_lookup import TaskTexts


def read_documents(source: Source) -> Iterator[Document]:
    """Yield a document for each task in `source` and in the other files of its group."""
    for task, controls in iter_merged_tasks(source.group_sources or [source]):
        yield _build_document(task.source, task.record, task.number, controls)


def _build_document(source: Source, record: JsonRecord, task_number: int, controls: ControlUsage) -> Document:
    task: JsonObject = record.value
    extra: dict[str, str] = {}
    document_id = _pop_document_id(task, extra, source.id_prefix) or f"{source.id}/{task_number}"
    annotations = _pop_annotations(source, task, record.line, document_id)
    _count_excluded(source, task, cancelled_count=len(annotations) - len(list(iter_submitted(annotations))))
    if source.options.pseudonymise:
        redact_task(task, annotations, source)
    # Annotators who run separate Label Studio instances are all user 1, so only the path identifies them.
    submitted = list(iter_submitted(annotations, use_names=not source.options.annotator_from))
    data = task.pop("data")
    texts = TaskTexts(data, [annotation for _, annotation in submitted], controls.text_keys)
    parser = ResultParser(source, record, document_id, texts, controls.stacked_controls)
    for annotator_key, annotation in submitted:
        parser.add_results(annotator_key, annotation["result"], has_choices=bool(controls.choice_fields))
    if annotations:
        store_annotations(annotations, extra)
    if texts.lengths:
        extra[constants.TEXT_LENGTHS_KEY] = serialize_json(texts.lengths)
    if controls.stacked_controls:
        extra[constants.NAMED_CONTROLS_EXTRA] = serialize_json(sorted(controls.stacked_controls))
    text_keys = texts.lengths.keys() - texts.paragraphs.keys()  # Paragraphs also have authors.
    metadata = encode_extras({key: data[key] for key in data if key not in text_keys}, extra, "data")
    extra |= encode_extras(task, extra, "task")
    annotators = tuple({key.annotator: None for key, _ in submitted if key.annotator})
    document = Document(id=document_id, extra=extra, metadata=metadata, annotators=annotators)
    document.text, document.file, document.line = texts.text, source.file.name, record.line
    document.layers = build_layers(parser.spans, parser.relations, row=parser.row)
    if parser.row.judgements and controls.choice_fields:
        document.layers[-1].extra[CHOICE_FIELDS_KEY] = serialize_json(sorted(controls.choice_fields))
    if rows := [parser.indexed_rows[index] for index in sorted(parser.indexed_rows)]:
        document.layers.append(OpenLayer(constants.ITEMS_LAYER, "row", rows))
    if controls.scale_fields:
        for layer in document.layers:
            layer.extra[SCALE_FIELDS_KEY] = serialize_json(sorted(controls.scale_fields))
    return document


def _pop_document_id(task: JsonObject, extra: dict[str, str], prefix: str) -> str:
    document_id = ""
    if (task_id := task.pop("id", None)) is not None:
        document_id, extra[constants.TASK_ID_KEY] = f"{prefix}{task_id}", serialize_json([task_id])
    if isinstance(meta := task.get("meta"), dict):
        if isinstance(meta.get(DOCUMENT_ID_KEY), str):
            document_id = meta.pop(DOCUMENT_ID_KEY)
        meta.pop(constants.NAMED_CONTROLS_KEY, None)
        meta.pop(constants.TEXT_KEYS_KEY, None)
    return document_id


def _pop_annotations(source: Source, task: JsonObject, line: int, document_id: str) -> list[JsonObject]:
    entries: Any = task.pop(ANNOTATIONS_KEY if ANNOTATIONS_KEY in task else "completions", None) or []
    if not isinstance(entries, list):
        entries = [None]  # Reported below as one malformed annotation.
    annotations = []
    for number, annotation in enumerate(entries, 1):
        if isinstance(annotation, dict) and isinstance(results := annotation.get("result") or [], list):
            annotation["result"] = results
            annotations.append(rename_key(annotation, "annotator", "completed_by"))
        else:
            message = f"annotation {number} of task {document_id} has no list of results"
            source.report(SCHEMA_VIOLATION, line, message, 'an annotation is an object with "result": [...]')
    return annotations


def _count_excluded(source: Source, task: JsonObject, cancelled_count: int) -> None:
    source.excluded_counts["cancelled annotations, which are no judgements"] += cancelled_count
    for key in ("drafts", "predictions"):
        if isinstance(unsubmitted := task.get(key), list):
            source.excluded_counts[f"{key}, which are no judgements"] += len(unsubmitted)
