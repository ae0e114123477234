"""The registry of check functions, and the types that a check function receives and yields."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

from ..findings import Finding, Rule
from ..model import Document, Item, OpenItem, Record, SourceLocation, Span
from ..model.offset_diagnosis import QUOTATION_KEY, OffsetDiagnoser, equals_ignoring_whitespace
from ..options import Resources

T = TypeVar("T")


class Repair(NamedTuple):
    """How `fix` repairs a violation. `replacement` is the new value, or None if the record is removed."""

    replacement: str | None
    apply: Callable[[], None]


class Violation(NamedTuple):
    """One occurrence of a broken rule. A `line` of 0 stands for the document's line."""

    line: int | SourceLocation
    message: str
    hint: str | None = None
    item_id: str | None = None
    value: object = None
    repair: Repair | None = None


@dataclass
class CheckContext:
    """The resources of the run, and cached views of `document` that several check functions share."""

    document: Document
    resources: Resources
    duplicates: list[tuple[Record, Record]] = field(default_factory=list)
    """The records that repairs remove, each with its original."""
    _views: dict[object, Any] = field(default_factory=dict)

    def get_view(self, compute_view: Callable[[Document], T]) -> T:
        """Return `compute_view(document)`, which is computed once for all check functions."""
        if compute_view not in self._views:
            self._views[compute_view] = compute_view(self.document)
        view: T = self._views[compute_view]
        return view

    @cached_property
    def layers(self) -> list[tuple[str, Sequence[Item]]]:
        return self.document.get_items_by_layer()

    def iter_typed_spans(self) -> Iterator[tuple[str, Sequence[Span]]]:
        """Yield the id and the spans of each record of the three typed layers."""
        coercion = self.document.coercion
        for item in (*self.document.genericity, *self.document.senses, *coercion.mentions):
            yield item.id, item.get_spans()
        for endpoint in (*coercion.selectors, *coercion.targets):
            yield endpoint.id, endpoint.spans

    def _iter_spans(self) -> Iterator[tuple[str | None, Sequence[Span]]]:
        """Yield the sentences and the tokens without an id, and then the id and the spans of each record."""
        yield None, self.document.sentences
        yield None, self.document.tokens
        yield from self.iter_typed_spans()
        for layer in self.document.layers:
            for item in layer.items:
                yield item.id, item.spans

    @cached_property
    def irregular_spans(self) -> list[tuple[str | None, Span]]:
        """The spans that are no range of the text or do not quote it exactly, each with its record's id.

        Without a text, all spans are irregular.
        """
        text = self.document.text or ""
        text_length = len(text)
        return [
            (record_id or span.id, span)
            for record_id, spans in self._iter_spans()
            for span in spans
            if not span.begin < span.end <= text_length
            or (span.text is not None and span.text != text[span.begin : span.end])
        ]

    @cached_property
    def contracted_token_identities(self) -> set[int]:
        """The `id()` of each token that shares its written word with another, as `su` does in `sulla`."""
        pairs = pairwise(self.document.tokens)
        contractions = [
            (left, right) for left, right in pairs if (left.begin, left.end) == (right.begin, right.end)
        ]
        return {id(token) for tokens in contractions for token in tokens}

    @cached_property
    def misquoted_spans(self) -> list[tuple[str | None, Span]]:
        """The entries of `irregular_spans` whose quotation is not the text at their offsets."""
        if (text := self.document.text) is None:
            return []
        return [
            (item_id, span)
            for item_id, span in self.irregular_spans
            if span.text is not None
            and span.begin < span.end
            and not equals_ignoring_whitespace(text[span.begin : span.end], span.text)
            and id(span) not in self.contracted_token_identities
        ]

    @cached_property
    def offset_diagnoser(self) -> OffsetDiagnoser:
        return OffsetDiagnoser(self.document.text or "", [span for _, span in self.misquoted_spans])

    @cached_property
    def items_with_joint_quotation(self) -> dict[int, OpenItem]:
        """The items that quote all their spans in one string, by the `id()` of each span."""
        items = (item for layer in self.document.layers for item in layer.items)
        return {id(span): item for item in items if QUOTATION_KEY in item.extra for span in item.spans}


CheckFunction = Callable[[Document, CheckContext], Iterable[Violation]]


class RuleCheck(NamedTuple):
    """A rule with the function that finds its violations."""

    rule: Rule
    function: CheckFunction
    skip_if_unreadable: bool
    has_repairs: bool


@dataclass(frozen=True)
class CorpusCheck(Generic[T]):
    """A check across documents. `extract` may run in a worker, and `compare` receives all its results."""

    extract: Callable[[Document], T]
    compare: Callable[[Sequence[T]], Iterable[Finding]]
    applies_to_tables: bool


CHECKS: dict[str, RuleCheck] = {}
"""The registered checks by rule code."""


def register_check(
    rule: Rule, *, skip_if_unreadable: bool = False, has_repairs: bool = False
) -> Callable[[CheckFunction], CheckFunction]:
    """Return a decorator that attaches a check function to `rule`.

    Set `skip_if_unreadable` for a rule about something missing. Its findings are dropped for a record that
    the reader could not read completely, because the reader has already reported the cause.
    Set `has_repairs` if its violations can have a `Repair`, so that `fix` runs it.
    """

    def register_function(function: CheckFunction) -> CheckFunction:
        CHECKS[rule.code] = RuleCheck(rule, function, skip_if_unreadable, has_repairs)
        return function

    return register_function


def format_location(line: int | SourceLocation) -> str:
    """Return the suffix with which a message refers to `line`, or an empty string if `line` is 0."""
    if isinstance(line, SourceLocation):
        return f" at {line.file}:{line.line}"
    return f" on line {line}" if line else ""
