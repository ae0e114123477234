"""Represents a document as a multiset of facts, so that documents can be compared across formats.

A fact is keyed by the words that it annotates, not by ids or offsets: formats change whitespace and
renumber items, and neither changes the annotation.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

from ..model import (
    LAYOUT_PREFIX,
    TYPED_LAYERS,
    Document,
    GenericityItem,
    Item,
    Judgement,
    Link,
    Mention,
    OpenItem,
    Record,
    SenseItem,
    SenseJudgement,
    Span,
)
from ..text import remove_whitespace

Fact = tuple[str, Hashable]
"""The category, as the loss table displays it, and the value."""


def extract_facts(*documents: Document) -> Counter[Fact]:
    """Return the facts of `documents`, with their frequencies."""
    facts: Counter[Fact] = Counter()
    for document in documents:
        collector = _FactCollector(document)
        collector.add_document()
        facts.update(collector.facts)
    return facts


def _normalize_text(text: str) -> str:
    # Some formats join the words of a multiword by underscores, where others have spaces.
    return remove_whitespace(text).replace("_", "")


class _FactCollector:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.facts: list[Fact] = []

    def add_document(self) -> None:
        document, coercion = self.document, self.document.coercion
        if document.text and not document.text.isspace():
            self.facts.append(("texts", _normalize_text(document.text)))
        self.facts += ((f"metadata ({name})", value) for name, value in document.metadata.items())
        self.facts += (("lists of annotators", name) for name in document.annotators)
        self._add_extras(None, document, coercion, *document.layers)
        for sentence in document.sentences:
            self._add_span("sentences", sentence)
        for token in document.tokens:
            words = _normalize_text(document.quote(token))
            self.facts.append(("tokens", words))
            lemma = token.lemma and _normalize_text(token.lemma)
            self._add_properties(words, {"lemmas of tokens": lemma, "POS tags of tokens": token.pos})
            self._add_extras(words, token)
        for category, targets in (("selectors", coercion.selectors), ("targets", coercion.targets)):
            for target in targets:
                words, sense = self._quote_spans(target.spans), getattr(target, "sense", None)
                self.facts.append((category, words))
                self._add_properties(
                    words, {f"lemmas of {category}": target.lemma, "senses of selectors": sense}
                )
                self._add_extras(words, target, *target.spans)
        for layer, item, spans in document.iter_anchored_items():
            self._add_item(layer, item, spans)
        if document.text is not None:
            self._add_mismatches(document.text)

    def _add_mismatches(self, text: str) -> None:
        """Add each quotation that differs from `text` at its offsets. It is evidence for a repair."""
        document = self.document
        targets = [*document.coercion.selectors, *document.coercion.targets]
        span_lists: list[Sequence[Span]] = [
            document.sentences,
            document.tokens,
            *(target.spans for target in targets),
            *(item.get_spans() for _, items in document.get_items_by_layer() for item in items),
        ]
        mismatched_spans = [
            span
            for spans in span_lists
            for span in spans
            if span.text is not None
            and span.text != (actual := text[span.begin : span.end])
            and _normalize_text(span.text) != _normalize_text(actual)
        ]
        if mismatched_spans:
            # The words of a contraction share their offsets, and each has its own form.
            token_counts = Counter((token.begin, token.end) for token in document.tokens)
            for span in mismatched_spans:
                if token_counts[span.begin, span.end] < 2:
                    self.facts.append(
                        ("quotations that contradict their offsets", _normalize_text(span.text or ""))
                    )

    def _quote_spans(self, spans: Sequence[Span]) -> str:
        return _normalize_text("".join(map(self.document.quote, spans)))

    def _add_extras(self, words: str | None, *records: Record | Document) -> None:
        for record in records:
            for name, value in record.extra.items():
                if not name.startswith(LAYOUT_PREFIX):
                    self.facts.append((f"extras ({name})", (words, value)))

    def _add_properties(self, words: str, properties: dict[str, Hashable]) -> None:
        for category, value in properties.items():
            if value is not None:
                self.facts.append((category, (words, value)))

    def _add_span(self, category: str, span: Span) -> None:
        words = _normalize_text(self.document.quote(span))
        self.facts.append((category, words))
        self._add_extras(words, span)

    def _add_item(self, layer: str, item: Item, spans: Sequence[Span]) -> None:
        words, judgements = self._quote_spans(spans), item.judgements
        is_typed, is_relation = layer in TYPED_LAYERS, False
        if isinstance(item, OpenItem):
            words, is_relation = (
                words or _normalize_text(item.text or ""),
                bool(item.arguments and not item.spans),
            )
            if judgements and not (item.text or item.spans or item.arguments):
                judgements = [judgement for judgement in judgements if not self._is_empty_choice(judgement)]
                if not (judgements or item.summaries or _has_extras(item)):
                    return
        self.facts.append(
            (f"{layer} items" if is_typed else "relations" if is_relation else "spans and rows", words)
        )
        self._add_extras(words, item)
        if not is_typed:
            self.facts.append(("names of layers", (words, layer.casefold())))
        if isinstance(item, GenericityItem):
            for category, span in (("clauses", item.clause), ("main verbs", item.verb), ("nouns", item.noun)):
                if span:
                    self._add_span(category, span)
        else:
            self._add_extras(words, *item.get_spans())
        self._add_properties(words, self._get_item_properties(item))
        if isinstance(item, OpenItem):
            for argument in item.arguments:
                self.facts.append(("arguments of relations", words))
                self._add_extras(words, argument)
        for summary in item.get_summaries():
            self.facts.append(
                ("means of ratings", (words, summary.field, summary.mean, summary.sd, summary.count))
            )
            self._add_extras(words, summary)
        for judgement in judgements:
            self._add_judgement(judgement, words, is_typed=is_typed)

    def _add_judgement(self, judgement: Judgement, words: str, *, is_typed: bool) -> None:
        for name, value in judgement.get_field_values():
            if not isinstance(value, str):
                self.facts.append(("ratings", (words, name, value)))
            elif is_typed:
                self.facts.append((f"{name} labels", (words, value)))
            else:  # many tools have one unnamed label for each span
                self.facts += ("labels", (words, value)), ("names of fields", (words, name))
        properties: dict[str, Hashable] = {
            "names of annotators": judgement.annotator,
            "gold marks": judgement.gold or None,
        }
        if isinstance(judgement, SenseJudgement):
            properties |= {
                "weights of senses": judgement.weights or None,
                "reasons beside a sense": judgement.reason if judgement.senses else None,
                "compromise marks": judgement.compromise or None,
                "discussion marks": judgement.discussion or None,
            }
        self._add_properties(words, properties)
        self._add_extras(words, judgement)

    def _is_empty_choice(self, judgement: Judgement) -> bool:
        """Return whether `judgement` only says that an annotator chose no label, as `annotators` does."""
        has_content = judgement.gold or judgement.get_field_values() or _has_extras(judgement)
        return not has_content and judgement.annotator in (None, *self.document.annotators)

    def _get_item_properties(self, item: Item) -> dict[str, Hashable]:
        match item:
            case GenericityItem():
                return {"lemmas of items": item.lemma, "noun groups": item.group}
            case SenseItem():
                return {
                    "lemmas of items": item.lemma and _normalize_text(item.lemma),
                    "POS tags of items": item.pos,
                    "categories of items": item.category,
                    "multiwords": item.is_multiword or None,
                    "heads of multiwords": self._quote_spans(item.heads) if item.satellites else None,
                }
            case Link():
                return {"grammatical relations": item.relation}
            case Mention():
                return {"categories of items": item.category}
            case OpenItem():
                roles = tuple(argument.role for argument in item.arguments)
                return {
                    "texts of items": item.text and _normalize_text(item.text),
                    "roles of arguments": roles if any(roles) else None,
                }
        return {}


def _has_extras(record: Record) -> bool:
    return any(not name.startswith(LAYOUT_PREFIX) for name in record.extra)


def count_missing_facts(expected: Counter[Fact], actual: Counter[Fact]) -> Counter[str]:
    """Count, by category, the facts of `expected` that `actual` lacks."""
    missing_counts: Counter[str] = Counter()
    for fact, count in expected.items():
        if (missing_count := count - actual.get(fact, 0)) > 0:
            missing_counts[fact[0]] += missing_count
    return missing_counts
