"""Serialize one annotator's items as the results of an annotation."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

from corpus_tools.model import Document, OpenJudgement, Span

from ...common.json_extras import JsonObject, parse_offset
from ..common.annotator_items import (
    AnnotatorItem,
    FileIdAllocator,
    filter_contiguous_items,
    list_binary_relations,
    merge_spans,
)
from ..common.standoff import SYMMETRIC_KEY
from . import constants
from .constants import ANSWER_KEYS, split_taxonomy_path
from .markup import ParagraphText
from .text_lookup import is_markup_region

_LABELS_CONTROL = "labels"
_FREE_TEXT_FIELDS = ("AnnotatorNotes", "comment")


class ResultSerializer:
    """Builds the results for `annotations`. `text_starts` has each task text's offset in `document`."""

    def __init__(
        self,
        document: Document,
        annotations: list[AnnotatorItem],
        text_starts: dict[str, int],
        paragraphs: dict[str, ParagraphText],
    ) -> None:
        self.document, self.text_starts, self.paragraphs = document, text_starts, paragraphs
        self.is_from_label_studio = document.origin == "label-studio"
        self.annotations = filter_contiguous_items(document, annotations)
        self.ids = FileIdAllocator(self.annotations, r"(?s).+" if self.is_from_label_studio else r"[\w.-]+")
        self.written_fields: set[tuple[AnnotatorItem, str | None]] = set()

    def build_results(self, stored_results: list[Any]) -> list[Any]:
        """Return `stored_results` with their answers restored, followed by results for all other answers."""
        results = list(self._restore_results(stored_results))
        restored = {annotation for annotation, _ in self.written_fields}
        output_ids = [self.ids.assign_id(annotation, "r") for annotation in self.annotations]
        for annotation, output_id in zip(self.annotations, output_ids, strict=True):
            if not annotation.is_link:
                is_restored = annotation in restored
                results += self._iter_answer_results(annotation, output_id, is_restored=is_restored)
        for annotation in self.annotations:
            if annotation.item.arguments and annotation not in restored:
                results += self._iter_relation_results(annotation)
        return results

    def _restore_results(self, stored_results: list[Any]) -> Iterator[Any]:
        pending: defaultdict[tuple[str, str | None], deque[AnnotatorItem]] = defaultdict(deque)
        annotations_by_id = {annotation.item.id: annotation for annotation in self.annotations}
        for annotation in self.annotations:
            for field in (*annotation.judgement.labels, *annotation.judgement.ratings):
                pending[annotation.item.id, field].append(annotation)
        for result in stored_results:
            match result.pop(constants.ITEM_REFERENCE_KEY, None) if isinstance(result, dict) else None:
                case None:
                    yield result
                case [str(item_id), None] if item_id in annotations_by_id:
                    yield self._restore_result(result, annotations_by_id[item_id], None, is_nested=False)
                case [str(item_id), str(field), *flags] if queue := pending[item_id, field]:
                    is_nested = constants.NESTED_CHOICES in flags
                    yield self._restore_result(result, queue.popleft(), field, is_nested=is_nested)

    def _restore_result(
        self, result: JsonObject, annotation: AnnotatorItem, field: str | None, *, is_nested: bool
    ) -> JsonObject:
        self.written_fields.add((annotation, field))
        result_type, text_start = str(result.get("type")), result.pop(constants.TEXT_START_KEY, 0)
        if result_type not in ANSWER_KEYS:
            return result | ({"labels": list(annotation.types)} if field else {})
        span = merge_spans(self.document, annotation.item)
        value = self._encode_region(span, text_start if type(text_start) is int else 0) if span else {}
        if isinstance(stored_value := result.get("value"), dict):
            value = dict(stored_value) if is_markup_region(stored_value) else value | stored_value
        if field:
            answer_type = "taxonomy" if is_nested else result_type
            value[ANSWER_KEYS[result_type]] = _encode_answer(annotation.judgement, field, answer_type)
        return result | {"value": value}

    def _iter_answer_results(
        self, annotation: AnnotatorItem, output_id: str, *, is_restored: bool
    ) -> Iterator[JsonObject]:
        """Yield a result for each field of `annotation` that has not been written yet."""
        span, judgement = merge_spans(self.document, annotation.item), annotation.judgement
        text_tag, text_start = next(iter(self.text_starts.items()), ("text", 0))
        for key, start in self.text_starts.items():
            if span and start <= span.begin:
                text_tag, text_start = key, start
        region = self._encode_region(span, text_start) if span else {}
        label_type = "labels"
        if span and text_tag in self.paragraphs:
            region |= self.paragraphs[text_tag].encode_region(region["start"], region["end"])
            label_type = "paragraphlabels"
        item_index = parse_offset(annotation.item.extra.get(constants.ITEM_INDEX_EXTRA))
        position = {} if item_index is None else {constants.ITEM_INDEX_KEY: item_index}

        def build_result(control: str, result_type: str, answer: Any) -> JsonObject:
            result_id = output_id if span else self.ids.allocate_id("r")
            result = {"id": result_id, "from_name": control, "to_name": text_tag, "type": result_type}
            return {**result, "value": {**region, ANSWER_KEYS[result_type]: answer}, **position}

        if span and not is_restored:
            default_types = [] if self.is_from_label_studio else [annotation.type]
            yield build_result(_LABELS_CONTROL, label_type, list(annotation.types) or default_types)
            self.written_fields.add((annotation, annotation.type_field))
        for field in (*judgement.labels, *judgement.ratings):
            if (annotation, field) not in self.written_fields:
                text_type = "textarea" if field in _FREE_TEXT_FIELDS else "choices"
                result_type = "number" if field in judgement.ratings else text_type
                control = field + "_" if field in (text_tag, _LABELS_CONTROL) else field
                yield build_result(control, result_type, _encode_answer(judgement, field, result_type))

    def _iter_relation_results(self, link: AnnotatorItem) -> Iterator[JsonObject]:
        extra = link.item.extra
        direction = "bi" if SYMMETRIC_KEY in extra or extra.get(constants.DIRECTION_KEY) == "bi" else "right"
        for relation in list_binary_relations(link):
            endpoints = {
                "from_id": self.ids.get_id(relation.source),
                "to_id": self.ids.get_id(relation.target),
            }
            yield {**endpoints, "type": "relation", "direction": direction, "labels": list(relation.types)}

    def _encode_region(self, span: Span, text_start: int) -> JsonObject:
        region: JsonObject = {"start": span.begin - text_start, "end": span.end - text_start}
        if span.text is not None or not self.is_from_label_studio:
            region["text"] = self.document.quote(span) if span.text is None else span.text
        return region


def _encode_answer(judgement: OpenJudgement, field: str, result_type: str) -> Any:
    if (rating := judgement.ratings.get(field)) is not None:
        return int(rating) if float(rating).is_integer() and abs(rating) < 2**53 else rating
    labels = judgement.labels[field]
    if result_type == "taxonomy":
        return [split_taxonomy_path(label) for label in labels]
    return labels[0] if result_type in ("pairwise", "datetime") else list(labels)
