"""Checks across documents: the same words in the same context should have the same annotation."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..findings import Finding, Rule
from ..messages import format_count
from ..model import Document, GenericityItem, Item, SenseItem, SourceLocation, Span
from ..model.records import FieldValues
from ..text import abbreviate_range, get_surrounding_text
from .registry import CorpusCheck

INCONSISTENT_LABEL = Rule(
    "inconsistent-label",
    "warning",
    "With --consistency: the same words in the same context have another gold label elsewhere.",
)
INCONSISTENT_SPAN = Rule(
    "inconsistent-span",
    "warning",
    "With --consistency: a multiword or span is not marked here, but is marked in the same context.",
)

_WORD_PATTERN = re.compile(r"\w+|[^\w\s]")
_MAX_CONTEXT_WORDS = 4
_MIN_CLAUSE_WORDS = 2
_CONTEXT_LENGTH = 25
_MAX_SPAN_WORDS = 8
_UNDECIDED_LABEL = "CANNOT_DECIDE"


class _Annotation(NamedTuple):
    """An item with gold values, which covers the words from `start` to before `stop`."""

    layer: str
    item_id: str
    line: int | SourceLocation
    start: int
    stop: int
    targets: tuple[str, ...]
    values: FieldValues
    is_clause: bool
    is_chosen: bool
    """Whether annotators chose the span, so that its absence elsewhere is a judgement."""


@dataclass
class AnnotatedText:
    """The words of a document in lower case, and its gold annotations."""

    document_id: str
    file: str
    line: int
    text: str
    words: list[str]
    begins: list[int]
    ends: list[int]
    annotations: list[_Annotation] = field(default_factory=list)
    word_lines: dict[int, int | SourceLocation] = field(default_factory=dict)

    def get_context(self, start: int, stop: int, width: int) -> tuple[str, str]:
        return " ".join(self.words[max(start - width, 0) : start]), " ".join(self.words[stop : stop + width])

    def quote_words(self, start: int, stop: int) -> str:
        begin, end = self.begins[start], self.ends[stop - 1]
        before, after = get_surrounding_text(self.text, begin, end, _CONTEXT_LENGTH)
        excerpt = f"{before}[{abbreviate_range(self.text, begin, end, 2 * _CONTEXT_LENGTH)}]{after}"
        return f'"{" ".join(excerpt.split())}"'

    def format_location(self, line: int | SourceLocation) -> str:
        return "{}:{}".format(*(line if isinstance(line, SourceLocation) else (self.file, line or self.line)))


_Occurrence = tuple[AnnotatedText, _Annotation]


def extract_annotated_text(document: Document) -> AnnotatedText:
    matches = list(_WORD_PATTERN.finditer(document.text or ""))
    begins, ends = [match.start() for match in matches], [match.end() for match in matches]
    words = [match[0].lower() for match in matches]
    text = AnnotatedText(document.id, document.file, document.line, document.text or "", words, begins, ends)
    text.word_lines = {bisect_right(ends, token.begin): token.line for token in document.tokens}
    span_layers = {layer.name for layer in document.layers if layer.kind == "span"}
    for layer, item, spans in document.iter_anchored_items():
        if not spans or (values := _get_gold_values(item)) is None:
            continue
        clause = item.clause if isinstance(item, GenericityItem) else None
        covered: Sequence[Span] = [clause] if clause else spans
        start = bisect_right(ends, min(span.begin for span in covered))
        stop = bisect_left(begins, max(span.end for span in covered))
        targets = tuple(document.quote(span).lower() for span in spans if span is not clause)
        is_chosen = layer in span_layers or (isinstance(item, SenseItem) and item.is_multiword)
        if start < stop:
            text.annotations.append(
                _Annotation(layer, item.id, item.line, start, stop, targets, values, bool(clause), is_chosen)
            )
    return text


def _get_gold_values(item: Item) -> FieldValues | None:
    """Return the labels of the gold or unnamed judgement, or None if only annotators judged `item`."""
    gold = next(
        (judgement for judgement in item.judgements if judgement.gold or not judgement.annotator), None
    )
    if gold is None and item.judgements:
        return None
    values = tuple(pair for pair in gold.get_field_values() if isinstance(pair[1], str)) if gold else ()
    if isinstance(item, SenseItem) and item.category and "category" not in dict(values):
        values += (("category", item.category),)
    return values


def check_consistency(texts: Sequence[AnnotatedText]) -> list[Finding]:
    """Return the inconsistencies among `texts`, best-supported first."""
    scored_findings = [*_iter_label_findings(texts), *_iter_span_findings(texts)]
    return [finding for _, finding in sorted(scored_findings, key=lambda pair: -pair[0])]


def _iter_label_findings(texts: Sequence[AnnotatedText]) -> Iterator[tuple[float, Finding]]:
    """Yield a score and a finding for each item whose label differs from the most frequent in its context."""
    groups: defaultdict[Hashable, list[_Occurrence]] = defaultdict(list)
    for text in texts:
        for annotation in text.annotations:
            words = tuple(text.words[annotation.start : annotation.stop])
            context = text.get_context(annotation.start, annotation.stop, 1)
            if annotation.is_clause and sum(map(str.isalnum, words)) >= _MIN_CLAUSE_WORDS:
                words, context = tuple(filter(str.isalnum, words)), ("", "")  # a clause is its own context
            groups[annotation.layer, words, annotation.targets, context].append((text, annotation))
    for occurrences in groups.values():
        if len(occurrences) > 1:
            yield from _compare_labels(occurrences)


def _compare_labels(occurrences: Sequence[_Occurrence]) -> Iterator[tuple[float, Finding]]:
    counts: defaultdict[str, Counter[object]] = defaultdict(Counter)
    examples: dict[tuple[str, object], _Occurrence] = {}
    for text, annotation in occurrences:
        for name, value in annotation.values:
            if value != _UNDECIDED_LABEL:
                counts[name][value] += 1
                examples.setdefault((name, value), (text, annotation))
    most_frequent = {name: value_counts.most_common(1)[0] for name, value_counts in counts.items()}
    reported_values = set()
    for text, annotation in occurrences:
        differences = [
            (name, value)
            for name, value in annotation.values
            if value != _UNDECIDED_LABEL and value != most_frequent[name][0]
        ]
        if differences and annotation.values not in reported_values:
            reported_values.add(annotation.values)
            name, value = differences[0]
            expected, count = most_frequent[name]
            other_text, other = examples[name, expected]
            message = (
                f"{text.quote_words(annotation.start, annotation.stop)} has the {name} {value} "
                f"{format_count(counts[name][value], 'time')}, and {expected} {format_count(count, 'time')}"
            )
            hint = f"compare {other_text.format_location(other.line)}"
            score = _compute_support(text, annotation.start, other_text, other) * count / counts[name][value]
            yield (
                score,
                _create_finding(INCONSISTENT_LABEL, text, annotation.line, message, hint, annotation.item_id),
            )


def _iter_span_findings(texts: Sequence[AnnotatedText]) -> Iterator[tuple[float, Finding]]:
    """Yield a score and a finding for each unmarked occurrence of marked words with the same neighbours."""
    marked: defaultdict[tuple[str, ...], list[_Occurrence]] = defaultdict(list)
    for text in texts:
        for annotation in text.annotations:
            if annotation.is_chosen and annotation.stop - annotation.start <= _MAX_SPAN_WORDS:
                marked[tuple(text.words[annotation.start : annotation.stop])].append((text, annotation))
    for words, unmarked in _find_unmarked_occurrences(texts, marked).items():
        # Several words are context for each other. A single word needs the same neighbour on both sides.
        by_context = {
            _get_required_context(text, other.start, other.stop): (text, other)
            for text, other in marked[words]
        }
        for text, start in unmarked:
            stop = start + len(words)
            if match := by_context.get(_get_required_context(text, start, stop)):
                other_text, other = match
                count = len(marked[words])
                message = (
                    f"{text.quote_words(start, stop)} is not marked in {other.layer}, "
                    f"but is marked {format_count(count, 'time')} elsewhere"
                )
                hint = f"compare {other_text.format_location(other.line)}"
                score = _compute_support(text, start, other_text, other) * count / len(unmarked)
                line = text.word_lines.get(start, text.line)
                yield score, _create_finding(INCONSISTENT_SPAN, text, line, message, hint, None)


def _get_required_context(text: AnnotatedText, start: int, stop: int) -> tuple[str, str]:
    return text.get_context(start, stop, 1 if stop - start == 1 else 0)


def _find_unmarked_occurrences(
    texts: Sequence[AnnotatedText], marked: dict[tuple[str, ...], list[_Occurrence]]
) -> dict[tuple[str, ...], list[tuple[AnnotatedText, int]]]:
    """Return the text and start of each occurrence of `marked` words that no span of their layer overlaps."""
    lengths_by_first_word: defaultdict[str, set[int]] = defaultdict(set)
    for words in marked:
        lengths_by_first_word[words[0]].add(len(words))
    unmarked = defaultdict(list)
    for text in filter(lambda text: text.annotations, texts):
        covered = {
            (annotation.layer, index)
            for annotation in text.annotations
            if annotation.is_chosen
            for index in range(annotation.start, annotation.stop)
        }
        for start, word in enumerate(text.words):
            for length in lengths_by_first_word.get(word, ()):
                words = tuple(text.words[start : start + length])
                if len(words) == length and (occurrences := marked.get(words)):
                    layer = occurrences[0][1].layer
                    if covered.isdisjoint((layer, index) for index in range(start, start + length)):
                        unmarked[words].append((text, start))
    return unmarked


def _compute_support(text: AnnotatedText, start: int, other_text: AnnotatedText, other: _Annotation) -> int:
    """Return the number of words that the occurrence at `start` shares with `other`, context included."""
    length = other.stop - other.start
    return length + sum(
        side == other_side
        for width in range(1, _MAX_CONTEXT_WORDS + 1)
        for side, other_side in zip(
            text.get_context(start, start + length, width),
            other_text.get_context(other.start, other.stop, width),
            strict=True,
        )
    )


def _create_finding(
    rule: Rule, text: AnnotatedText, line: int | SourceLocation, message: str, hint: str, item_id: str | None
) -> Finding:
    return rule.create_finding(
        text.file, line or text.line, message, hint, document=text.document_id, item=item_id
    )


CORPUS_CHECK = CorpusCheck(extract_annotated_text, check_consistency, applies_to_tables=False)
