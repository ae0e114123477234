"""Extracts the text around each item's target words, for the encoder."""

from collections.abc import Sequence

from ...model import Document, Span
from .types import TargetContext

_CONTEXT_WIDTH = 100
_MAX_ANCHOR_LENGTH = 600


def extract_link_contexts(document: Document) -> list[TargetContext]:
    """Return the context of each CompLink, with the ranges of its argument and its selector."""
    selectors = {selector.id: selector.spans for selector in document.coercion.selectors}
    targets = {target.id: target.spans for target in document.coercion.targets}
    return [
        _build_context(document, targets.get(link.target, []), selectors.get(link.selector, []))
        for link in document.coercion.complinks
    ]


def extract_mention_contexts(document: Document) -> list[TargetContext]:
    """Return the context of each mention. The name is masked, so that the model learns its use."""
    return [
        _build_context(document, mention.spans)._replace(is_masked=True)
        for mention in document.coercion.mentions
    ]


def extract_sense_contexts(document: Document) -> list[TargetContext]:
    return [_build_context(document, item.heads or item.get_spans()) for item in document.senses]


def extract_genericity_contexts(document: Document) -> list[TargetContext]:
    """Return the context of each item, with the ranges of its verb and its noun, or else of its clause."""
    return [
        _build_context(
            document,
            list(filter(None, (item.verb, item.clause, item.noun))),
            list(filter(None, (item.noun, item.clause, item.verb))),
        )
        for item in document.genericity
    ]


def _build_context(document: Document, *targets: Sequence[Span]) -> TargetContext:
    """Return the text around the first of `targets`, with the range of the first span of each."""
    spans = [target[0] if target else Span(0, 0) for target in targets]
    begin = max(spans[0].begin - _CONTEXT_WIDTH, 0)
    end = min(spans[0].end, spans[0].begin + _MAX_ANCHOR_LENGTH) + _CONTEXT_WIDTH
    if document.text is None:  # a corpus without its text may still quote the words
        quotation = spans[0].text or ""
        return TargetContext(quotation, ((0, len(quotation)),) * len(spans))
    return TargetContext(
        document.text[begin:end], tuple((span.begin - begin, span.end - begin) for span in spans)
    )
