"""Write a list of tasks, with a labelling configuration as a sidecar file."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from corpus_tools.model import Document
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output

from ...common.json_extras import (
    JsonObject,
    decode_extras,
    parse_json_extra,
    parse_numeric_id,
    serialize_json,
)
from ..common.annotator_items import group_by_annotator
from ..common.standoff import AnnotatorKey
from . import constants
from .config_writer import CONFIG_SUFFIX, LabellingConfig
from .constants import ANNOTATIONS_KEY, ITEM_REFERENCE_KEY, iter_submitted, rename_key
from .markup import ParagraphText, list_paragraphs
from .result_writer import ResultSerializer
from .stored_annotations import load_annotations
from .tasks import ControlUsage
from .text_lookup import TaskTexts, compute_text_starts


class EncodedTask(NamedTuple):
    """The JSON of one task, and the configuration that it needs."""

    content: bytes
    config: LabellingConfig


def encode_document(document: Document, options: ReadOptions) -> EncodedTask:
    """Return `document` as a task with one annotation per annotator."""
    extra = document.extra if document.origin == "label-studio" else {}
    lengths = _get_text_lengths(document, extra)
    text_starts, text = compute_text_starts(lengths), document.text or ""
    texts = {key: text[start : start + lengths[key]] for key, start in text_starts.items()}
    task: JsonObject = {}
    if stored_id := parse_json_extra(extra.get(constants.TASK_ID_KEY), list[Any]()):
        task["id"] = stored_id[0]
    elif isinstance(numeric_id := parse_numeric_id(document.id), int):
        task["id"] = numeric_id
    data = decode_extras(document.metadata, extra, "data")
    paragraphs = {key: ParagraphText(value) for key in texts if (value := list_paragraphs(data.get(key)))}
    task["data"] = texts | data | {key: text for key, text in texts.items() if key not in paragraphs}
    annotations = _build_annotations(document, extra, text_starts, paragraphs)
    task[ANNOTATIONS_KEY] = [_prepare_for_import(annotation, options) for annotation in annotations]
    task = task | decode_extras(extra, extra, "task") | task
    new_meta: JsonObject = {}
    if str(task.get("id")) != document.id:
        new_meta[constants.DOCUMENT_ID_KEY] = document.id
    if named_controls := _list_unevident_controls(document, task):
        new_meta[constants.NAMED_CONTROLS_KEY] = named_controls
    if extra and TaskTexts(task["data"], task[ANNOTATIONS_KEY]).lengths.keys() != texts.keys():
        new_meta[constants.TEXT_KEYS_KEY] = list(texts)
    if new_meta:
        meta = task.get("meta")
        task["meta"] = {**(meta if isinstance(meta, dict) else {}), **new_meta}
    config = LabellingConfig()
    config.add_task(task, list(texts))
    return EncodedTask(serialize_json(task).encode(), config)


def write_tasks(tasks: Iterable[EncodedTask], output: Output) -> None:
    """Write `tasks` to `output` as a JSON array, with their configuration unless the output is a stream."""
    config = LabellingConfig()
    with output.open() as stream:
        stream.write(b"[")
        for index, task in enumerate(tasks):
            stream.write(b",\n" if index else b"\n")
            stream.write(task.content)
            config.merge_config(task.config)
        stream.write(b"\n]\n")
    if not output.is_stream:
        output.write(output.get_sidecar_path(CONFIG_SUFFIX), config.render_xml())


def _prepare_for_import(annotation: JsonObject, options: ReadOptions) -> JsonObject:
    """Return `annotation` as any server accepts it or, with `--keep-ids`, with its own server's user."""
    annotation.setdefault("ground_truth", False)  # An import defaults to true.
    keeps_users = options.pseudonymise is False or options.validating  # `fix` validates what it rewrites.
    if keeps_users and not isinstance(annotation.get("completed_by"), str):
        return annotation
    # A server rejects an import whose `completed_by` is not one of its users.
    return rename_key(annotation, "completed_by", "annotator")


def _list_unevident_controls(document: Document, task: JsonObject) -> list[str]:
    """Return the label controls that are fields of `document`, but share no span in `task`."""
    controls = parse_json_extra(document.extra.get(constants.NAMED_CONTROLS_EXTRA), list[Any]())
    if not controls:
        return []
    usage = ControlUsage()
    usage.add_task(task)
    items = (item for layer in document.layers for item in layer.items)
    fields = {name for item in items for judgement in item.judgements for name in judgement.labels}
    return sorted(fields.intersection(map(str, controls)) - usage.stacked_controls)


def _get_text_lengths(document: Document, extra: dict[str, str]) -> dict[str, int]:
    """Return the key in `data` and the length of each text that `document.text` concatenates."""
    if document.text is None and extra:
        return {}
    lengths = parse_json_extra(extra.get(constants.TEXT_LENGTHS_KEY), JsonObject())
    if len(lengths) > 1 and all(type(length) is int for length in lengths.values()):
        return lengths
    return {next(iter(lengths), "text"): len(document.text or "")}


def _build_annotations(
    document: Document,
    extra: dict[str, str],
    text_starts: dict[str, int],
    paragraphs: dict[str, ParagraphText],
) -> list[JsonObject]:
    """Return the annotations in `extra` with their answers restored, then those of other annotators."""
    annotations = load_annotations(extra)
    groups = group_by_annotator(document, constants.ITEMS_LAYER if extra else None)
    obsolete_ids = set()  # Annotations whose annotator has been removed from the document.
    for key, annotation in iter_submitted(annotations):
        results = annotation["result"]
        has_answers = any(isinstance(result, dict) and ITEM_REFERENCE_KEY in result for result in results)
        if key not in groups and (has_answers or (key.annotator and not results)):
            obsolete_ids.add(id(annotation))
        serializer = ResultSerializer(document, groups.pop(key, []), text_starts, paragraphs)
        annotation["result"] = serializer.build_results(results)
    annotations = [annotation for annotation in annotations if id(annotation) not in obsolete_ids]
    for key, items in groups.items():
        results = ResultSerializer(document, items, text_starts, paragraphs).build_results([])
        annotations.append({**_encode_annotator(key), "result": results})
    return annotations


def _encode_annotator(key: AnnotatorKey) -> JsonObject:
    if key.gold:
        return {"ground_truth": True}
    return {"annotator": key.annotator} if key.annotator else {}
