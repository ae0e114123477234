"""Convert the results of a task's annotations into items, and remove the answers from those results."""

import re
import sys
from collections.abc import Collection
from typing import Any

from corpus_tools.messages import quote_value
from corpus_tools.model import Argument, OpenItem, OpenJudgement, Span
from corpus_tools.reading.json_records import JsonRecord
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from ...common.json_extras import JsonObject, format_offsets, parse_offset, serialize_json
from ..common.standoff import LABEL, SYMMETRIC_KEY, AnnotatorKey
from ..common.utf16 import Utf16Offsets
from . import constants
from .constants import ANSWER_KEYS, ITEM_REFERENCE_KEY, LABEL_TYPES, join_taxonomy_path
from .text_lookup import TaskTexts, is_markup_region, is_text_region, match_quotation

_MEDIA_KEYS = ("x", "points", "rle", "sequence", "ranges", "channel", "instant")
_EXCLUSION_REASON = "results on images, sound or markup that the export lacks, or of unknown types"
_UTF16_NOTE = "Read Label Studio offsets as UTF-16 units where only those match the quotations."


class ResultParser:
    """Collects the spans, relations, document-level answers (`row`) and per-item answers of one task.

    The labels of `named_controls` go to fields of those names, and those of other controls to `label`.
    """

    def __init__(
        self,
        source: Source,
        task: JsonRecord,
        document_id: str,
        texts: TaskTexts,
        named_controls: Collection[str],
    ) -> None:
        self.source, self.document_id, self.texts = source, document_id, texts
        self.named_controls = named_controls
        self.spans: list[OpenItem] = []
        self.relations: list[OpenItem] = []
        self.row = OpenItem("task", line=task.line)
        self.indexed_rows: dict[int, OpenItem] = {}
        self._multiline_json = task.source_text if "\n" in task.source_text else ""
        self._line, self._json_offset = task.line, 0
        self._regions: dict[tuple[str, int, int], OpenItem] = {}
        self._utf16_offsets: dict[str, Utf16Offsets] = {}

    def add_results(self, annotator: AnnotatorKey, results: list[Any], *, has_choices: bool) -> None:
        """Add the `results` of one annotation by `annotator`.

        With `has_choices`, the task offered choices, so selecting none of them is a judgement too.
        """
        prefix, row_judgement = annotator.prefix, annotator.create_judgement(0)
        indexed_judgements: dict[int, OpenJudgement] = {}
        self._regions, self._utf16_offsets = {}, self._detect_utf16_offsets(results)
        relations: list[tuple[JsonObject, str, int]] = []
        excluded_ids: set[str] = set()
        for number, result in enumerate(results, 1):
            if type(result) is not dict:
                self._report_result(f"{prefix}result{number}", "is not an object", "remove it")
                continue
            result_type, value = result.get("type"), result.get("value")
            if self._multiline_json:
                key = "from_id" if result_type == "relation" else result.get("id") or "from_name"
                self._advance_line(f'"{key}"')
            item_id = f"{prefix}{result.get('id') or f'result{number}'}"
            if result_type == "relation":
                relations.append((result, item_id, self._line))
            elif type(result_type) is not str or type(value) is not dict:
                self._report_result(item_id, 'has no "type" or "value"', "export the project again")
            elif result_type in ANSWER_KEYS and is_markup_region(value):
                if not self._add_markup_region(result, value, item_id, annotator):
                    excluded_ids.add(item_id)
            elif result_type not in ANSWER_KEYS or (len(value) > 1 and self._is_media_region(result, value)):
                excluded_ids.add(item_id)
            elif result_type in LABEL_TYPES or "start" in value:
                self._add_text_region(result, value, item_id, annotator)
            elif (index := parse_offset(result.get(constants.ITEM_INDEX_KEY))) is not None:
                if index not in indexed_judgements:
                    indexed_judgements[index] = self._add_indexed_judgement(index, annotator)
                self._move_answer(result, item_id, self.indexed_rows[index], indexed_judgements[index])
            elif self._move_answer(result, item_id, self.row, row_judgement):
                row_judgement.line = row_judgement.line or self._line
        if has_choices or row_judgement.labels or row_judgement.ratings:
            self.row.judgements.append(row_judgement)
        for result, item_id, line in relations:
            self._add_relation(result, item_id, line, annotator, excluded_ids)
        if excluded_ids:
            self.source.excluded_counts[_EXCLUSION_REASON] += len(excluded_ids)

    def _is_media_region(self, result: JsonObject, value: JsonObject) -> bool:
        if "text" in value and is_text_region(value):
            return False
        if "start" in value and "text" not in value and str(result.get("to_name")) not in self.texts.starts:
            return True  # `start` is a timestamp.
        return "original_length" in result or any(key in value for key in _MEDIA_KEYS)

    def _add_indexed_judgement(self, index: int, annotator: AnnotatorKey) -> OpenJudgement:
        extra = {constants.ITEM_INDEX_EXTRA: str(index)}
        row = self.indexed_rows.setdefault(index, OpenItem(f"item{index}", extra=extra, line=self._line))
        row.judgements.append(annotator.create_judgement(self._line))
        return row.judgements[-1]

    def _detect_utf16_offsets(self, results: list[Any]) -> dict[str, Utf16Offsets]:
        """Return a converter for each tag whose quotations in `results` match only in UTF-16 units."""
        converters = {}
        for tag in self.texts.starts:
            text = self.texts.get_text(tag) or ""
            if not (offsets := Utf16Offsets(text)).has_surrogate_pairs:
                continue
            balance = 0
            for result in results:
                match result:
                    case {"value": {"start": int(begin), "end": int(end), "text": str(quotation)}}:
                        if str(result.get("to_name")) == tag:
                            converted = text[offsets.to_code_points(begin) : offsets.to_code_points(end)]
                            balance += match_quotation(converted, quotation)
                            balance -= match_quotation(text[begin:end], quotation)
            if balance > 0:
                converters[tag] = offsets
        if converters and _UTF16_NOTE not in self.source.notes:
            self.source.notes.append(_UTF16_NOTE)
        return converters

    def _add_text_region(
        self, result: JsonObject, value: JsonObject, item_id: str, annotator: AnnotatorKey
    ) -> None:
        raw_begin, raw_end = value.pop("start", None), value.pop("end", None)
        begin, end = parse_offset(raw_begin), parse_offset(raw_end)
        if begin is None or end is None:
            problem = f"has the offsets {format_offsets(raw_begin, raw_end)}"
            self._report_result(item_id, problem, "start and end must be non-negative integers")
            return
        if offsets := self._utf16_offsets.get(str(result.get("to_name"))):
            begin, end = offsets.to_code_points(begin), offsets.to_code_points(end)
        item = self._get_region(result, Span(begin, end), item_id, annotator)
        span = item.spans[0]
        if span.text is None and type(quotation := value.get("text")) is str:
            if "\\n" in quotation and match_quotation(actual := self._slice_text(span), quotation):
                span.text = actual  # The escaped quotation stays in the result.
            else:
                span.text = value.pop("text")
        self._move_answer(result, item_id, item, item.judgements[0])

    def _add_markup_region(
        self, result: JsonObject, value: JsonObject, item_id: str, annotator: AnnotatorKey
    ) -> bool:
        """Add a result on HTML or paragraphs, which keeps its location. Return whether it was located."""
        if (bounds := self.texts.locate_markup_region(str(result.get("to_name")), value)) is None:
            return False
        item = self._get_region(result, Span(*bounds), item_id, annotator)
        is_in_one_paragraph = result["type"] == "paragraphlabels" and value["start"] == value["end"]
        if is_in_one_paragraph and type(quotation := value.get("text")) is str:
            actual = self._slice_text(item.spans[0])
            item.spans[0].text = actual if match_quotation(actual, quotation) else quotation
        self._move_answer(result, item_id, item, item.judgements[0])
        return True

    def _slice_text(self, span: Span) -> str:
        return (self.texts.text or "")[span.begin : span.end]

    def _get_region(self, result: JsonObject, span: Span, item_id: str, annotator: AnnotatorKey) -> OpenItem:
        """Return the item with `item_id` and the offsets of `span` in its text, creating it if necessary."""
        if text_start := self.texts.starts.get(str(result.get("to_name")), 0):
            span.begin, span.end = span.begin + text_start, span.end + text_start
            result[constants.TEXT_START_KEY] = text_start
        if (item := self._regions.get((item_id, span.begin, span.end))) is None:
            span.line = line = self._line
            item = OpenItem(item_id, None, [span], [], [annotator.create_judgement(line)], line=line)
            self._regions[item_id, span.begin, span.end] = item
            self.spans.append(item)
        return item

    def _move_answer(
        self, result: JsonObject, result_id: str, item: OpenItem, judgement: OpenJudgement
    ) -> bool:
        """Move the answer from `result` to `judgement`, and return whether there was a valid one."""
        result_type, value, labels = result["type"], result["value"], judgement.labels
        field = str(result.get("from_name") or result_type)
        if result_type in LABEL_TYPES and field not in self.named_controls and LABEL not in labels:
            field = LABEL
        while field in labels or field in judgement.ratings:
            field = f"{field} {len(labels) + len(judgement.ratings) + 1}"
        answer_key = ANSWER_KEYS[result_type]
        answer = value.get(answer_key)
        if answer is None or answer in ("", []):
            if item.spans:
                result[ITEM_REFERENCE_KEY] = item.id, None
            return False
        if result_type in ("rating", "number"):
            if type(answer) is str and re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", answer):
                answer = float(answer)
            if type(answer) not in (int, float) or not abs(answer) <= sys.float_info.max:
                problem = f"has the {result_type} {quote_value(serialize_json(answer))}"
                self._report_result(result_id, problem, "expected a number")
                return False
            judgement.ratings[field] = float(answer)
        elif answer_labels := _parse_labels(answer):
            labels[field] = answer_labels
        del value[answer_key]
        if result_type != "taxonomy" and type(answer) is list and type(answer[0]) is list:
            result[ITEM_REFERENCE_KEY] = item.id, field, constants.NESTED_CHOICES
        else:
            result[ITEM_REFERENCE_KEY] = item.id, field
        return True

    def _add_relation(
        self, result: JsonObject, item_id: str, line: int, annotator: AnnotatorKey, excluded_ids: set[str]
    ) -> None:
        if not result.get("from_id") or not result.get("to_id"):
            self._report_result(item_id, 'has no "from_id" or "to_id"', "export the project again", line)
            return
        targets = [f"{annotator.prefix}{result[key]}" for key in ("from_id", "to_id")]
        if not excluded_ids.isdisjoint(targets):
            excluded_ids.add(item_id)
            return
        direction, judgement = result.get("direction"), annotator.create_judgement(line)
        if labels := _parse_labels(result.get("labels") or []):
            judgement.labels[LABEL] = labels
            del result["labels"]
        arguments = list(map(Argument, targets[::-1] if direction == "left" else targets))
        extra = {constants.DIRECTION_KEY: "bi", SYMMETRIC_KEY: "yes"} if direction == "bi" else {}
        self.relations.append(OpenItem(item_id, None, [], arguments, [judgement], extra=extra, line=line))
        result[ITEM_REFERENCE_KEY] = item_id, LABEL if labels else None

    def _advance_line(self, substring: str) -> None:
        """Advance the current line to the next occurrence of `substring` in the task's JSON text."""
        if (offset := self._multiline_json.find(substring, self._json_offset)) < 0:
            self._multiline_json = ""
        else:
            self._line += self._multiline_json.count("\n", self._json_offset, offset)
            self._json_offset = offset + 1

    def _report_result(self, result_id: str, problem: str, hint: str, line: int = 0) -> None:
        message = f"the result {result_id} of task {self.document_id} {problem}"
        self.source.report(SCHEMA_VIOLATION, line or self._line, message, hint, item=result_id)


def _parse_labels(answer: Any) -> tuple[str, ...]:
    values = answer if type(answer) is list else [answer]
    if len(values) == 1 and type(label := values[0]) is str:
        return (label,) if label else ()
    labels = (
        join_taxonomy_path(value) if type(value) is list else str(value)
        for value in values
        if value is not None
    )
    return tuple(filter(None, labels))
