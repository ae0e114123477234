"""Read the tasks of all input files, whatever the type of export, and merge the copies of a task."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.json_records import JsonRecord, read_json_records
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from ...common.json_extras import JsonObject
from .constants import ANNOTATIONS_KEY, ITEM_INDEX_KEY, LABEL_TYPES, NAMED_CONTROLS_KEY, TEXT_KEYS_KEY
from .flat_export import build_tasks, detect_export_delimiter, read_table_records
from .row_spool import RowSpool
from .text_lookup import TaskTexts

_MAX_UNSPOOLED_BYTES = 4 << 20


class SourceTask(NamedTuple):
    """A task, the file that it is in, and its number in that file."""

    source: Source
    record: JsonRecord
    number: int


@dataclass
class ControlUsage:
    """What the tasks of a project show about the controls of its labelling configuration."""

    choice_fields: set[str] = field(default_factory=set)
    """The controls that offer choices about the entire task."""
    scale_fields: set[str] = field(default_factory=set)
    """The controls that give a rating or a number."""
    text_keys: set[str] = field(default_factory=set)
    """The keys of `data` whose values have spans."""
    stacked_controls: set[str] = field(default_factory=set)
    """The label controls that share a span with another one."""
    resolved_tags: set[str] = field(default_factory=set)
    """The tags of the labelling configuration whose key is already in `text_keys`."""

    def add_task(self, task: JsonObject) -> None:
        """Record the controls that the annotations of `task` use."""
        meta = task["meta"] if type(task.get("meta")) is dict else {}
        for key, names in ((NAMED_CONTROLS_KEY, self.stacked_controls), (TEXT_KEYS_KEY, self.text_keys)):
            if type(meta.get(key)) is list:
                names.update(map(str, meta[key]))
        tags = set()
        for annotation in _list_annotations(task):
            results = annotation.get("result")
            controls_by_region: defaultdict[str, set[str]] = defaultdict(set)
            for result in results if type(results) is list else ():
                if type(result) is not dict or type(value := result.get("value")) is not dict:
                    continue
                result_type, control = result.get("type"), str(result.get("from_name") or result.get("type"))
                if "start" in value or "startOffset" in value:
                    tags.add(str(result.get("to_name")))
                if result_type in LABEL_TYPES and result.get("id"):
                    controls_by_region[str(result["id"])].add(control)
                elif result_type in ("rating", "number"):
                    self.scale_fields.add(control)
                elif result_type == "choices" and len(value) == 1 and ITEM_INDEX_KEY not in result:
                    self.choice_fields.add(control)
            for controls in controls_by_region.values():
                if len(controls) > 1:
                    self.stacked_controls |= controls
        if not tags <= self.resolved_tags:
            annotations = (entry for entry in _list_annotations(task) if type(entry.get("result")) is list)
            texts = TaskTexts(task["data"], annotations)
            self.text_keys |= texts.annotated_keys
            self.resolved_tags.update(texts.starts)


def iter_merged_tasks(sources: list[Source]) -> Iterator[tuple[SourceTask, ControlUsage]]:
    """Yield each task of `sources` once, with the controls of its project.

    The files are read twice, so that only the tasks that recur stay in memory.
    """
    remaining_counts: Counter[int | None] = Counter()
    usages: defaultdict[object, ControlUsage] = defaultdict(ControlUsage)
    for source in sources:
        silent_source = Source(source.file, source.options)
        with silent_source.catch_read_errors():
            for task in _iter_tasks(silent_source):
                remaining_counts[_hash_task(task.record.value)] += 1
                usages[_get_project(task.record.value)].add_task(task.record.value)
    pending: dict[int | None, list[SourceTask]] = {}
    for source in sources:
        with source.catch_read_errors():
            for task in _iter_tasks(source):
                key = _hash_task(task.record.value)
                remaining_counts[key] -= 1
                copies = pending.setdefault(key, [])
                if not any(_merge_task(copy, task) for copy in copies):
                    copies.append(task)
                if key is None or remaining_counts[key] <= 0:
                    for copy in pending.pop(key):
                        _merge_annotations(copy)
                        yield copy, usages[_get_project(copy.record.value)]


def _iter_tasks(source: Source) -> Iterator[SourceTask]:
    prefix = FilePrefix(source.file, source.options)
    delimiter = None if prefix.first_character in ("[", "{") else detect_export_delimiter(prefix)
    records = read_table_records(source, delimiter) if delimiter else read_json_records(source)
    with SpooledTemporaryFile(_MAX_UNSPOOLED_BYTES) as file:
        spool = RowSpool(file)
        for number, record in enumerate(records, 1):
            match record.value:
                case _ if delimiter:
                    spool.add_record(record)
                case {"data": dict()} if "annotation_id" not in record.value:
                    yield SourceTask(source, record, number)
                case {"task": {"data": dict()} as task, "result": _}:  # one annotation, from a target storage
                    del record.value["task"]
                    task[ANNOTATIONS_KEY] = [record.value]
                    yield SourceTask(source, record._replace(value=task), number)
                case {"annotation_id": _} | {"id": _, "annotator": _}:
                    spool.add_record(record)
                case _:
                    message = f"entry {number} of the list is not a task"
                    source.report(SCHEMA_VIOLATION, record.line, message, 'a task is an object with "data"')
        if spool.task_lines:
            for number, record in enumerate(build_tasks(source, spool), 1):
                yield SourceTask(source, record, number)


def _get_project(task: JsonObject) -> object:
    """Return a value that the tasks of one project share. Not every export has the project's id."""
    return str(task.get("project")), frozenset(task["data"])


def _hash_task(task: JsonObject) -> int | None:
    """Return a hash that the copies of `task` share, or None if it has no id."""
    if task.get("id") is None:
        return None
    return hash((str(task["id"]), *sorted(text for text in task["data"].values() if type(text) is str)))


def _list_annotations(task: JsonObject) -> list[JsonObject]:
    entries: Any = task.get(ANNOTATIONS_KEY, task.get("completions"))
    return [entry for entry in entries if type(entry) is dict] if type(entries) is list else []


def _is_same_annotation(first: JsonObject, second: JsonObject) -> bool:
    """Return whether two annotations with one id are versions of each other: separate servers reuse ids."""
    for key in ("unique_id", "created_at"):
        if first.get(key) and second.get(key):
            return bool(first[key] == second[key])
    return all(first.get(key) == second.get(key) for key in ("result", "completed_by"))


def _merge_task(target: SourceTask, copy: SourceTask) -> bool:
    """Append the annotations of `copy` to `target` if they are the same task. Return whether they are."""
    task, other = target.record.value, copy.record.value
    annotations, new_annotations = _list_annotations(task), _list_annotations(other)
    by_id = {str(annotation.get("id")): annotation for annotation in annotations}
    if task["data"] != other["data"] or not all(
        annotation.get("id") is not None
        and _is_same_annotation(by_id.get(str(annotation["id"]), annotation), annotation)
        for annotation in new_annotations
    ):
        return False
    task[ANNOTATIONS_KEY] = annotations + new_annotations
    task.pop("completions", None)
    return True


def _merge_annotations(task: SourceTask) -> None:
    """Keep only the latest version of each annotation whose id recurs in `task`, and count the others."""
    annotations = task.record.value.get(ANNOTATIONS_KEY)
    if type(annotations) is not list or len(annotations) < 2:
        return
    unique: list[Any] = []
    indexes: dict[str, int] = {}
    for annotation in annotations:
        has_id = type(annotation) is dict and annotation.get("id") is not None
        index = indexes.setdefault(str(annotation["id"]), len(unique)) if has_id else len(unique)
        if index == len(unique) or not _is_same_annotation(unique[index], annotation):
            unique.append(annotation)
        elif str(annotation.get("updated_at") or "") > str(unique[index].get("updated_at") or ""):
            unique[index] = annotation
    task.source.excluded_counts["copies of annotations whose ids recur"] += len(annotations) - len(unique)
    annotations[:] = unique
