"""Writes tokens with IOB2 tags. What the tags cannot express is left out, and so is counted as loss."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from corpus_tools.model import Document, GenericityItem, Item, OpenJudgement, SenseItem, Token
from corpus_tools.options import ReadOptions
from corpus_tools.table.label_field import choose_label_field
from corpus_tools.writing.output import one_file

from ...common.sentence_splitting import get_or_infer_sentences
from .tags import CHUNK, DOCUMENT_START, NO_VALUE, OUTSIDE

# spaCy recognises the start of a document by exactly this line.
_DOCUMENT_HEADER = f"{DOCUMENT_START} {NO_VALUE} O O\n\n"
_WORD_CHARACTER = r"[^\s!-/:-@\[-^`{-~¡«»¿\u2010-\u2027\u3001-\u3011\u3040-\u30ff\u4e00-\u9fff\uff01-\uff0f]"
_TOKEN_PATTERN = re.compile(rf"{_WORD_CHARACTER}+(?:(?:['’-]|(?<=\d)[.,](?=\d)){_WORD_CHARACTER}+)*|\S")
_NON_SPACE_PATTERN = re.compile(r"\S+")


class _LabelledRange(NamedTuple):
    begin: int
    end: int
    label: str


def encode_document(document: Document, _options: ReadOptions) -> bytes:
    """Return the lines of `document`: token and tag or, if it has POS tags, token, POS, chunk and tag."""
    text = document.text or ""
    entities = _select_entities(document, text)
    tokens = list(_split_tokens(_iter_tokens(document, text), entities))
    begins = [token.begin for token in tokens]
    tags = [OUTSIDE] * len(tokens)
    for entity in entities:
        start, stop = bisect_left(begins, entity.begin), bisect_left(begins, entity.end)
        suffix = "-" + _join_words(entity.label) if entity.label.strip() else ""
        tags[start:stop] = ["B" + suffix] + ["I" + suffix] * (stop - start - 1)
    sentence_starts = {
        bisect_left(begins, offset)
        for sentence in get_or_infer_sentences(document)
        for offset in (sentence.begin, sentence.end)
    }
    lines = [_DOCUMENT_HEADER]
    has_pos = any(token.pos for token in tokens)
    for index, (token, tag) in enumerate(zip(tokens, tags, strict=True)):
        if index and index in sentence_starts and not tag.startswith("I"):
            lines.append("\n")
        columns = (token.pos, token.extra.get(CHUNK)) if has_pos else ()
        cells = [_join_words(value or "") or NO_VALUE for value in columns]
        lines.append(" ".join([text[token.begin : token.end], *cells, tag]) + "\n")
    if tokens:
        lines.append("\n")
    return "".join(lines).encode()


def _join_words(value: str) -> str:
    return "_".join(value.split())


def _select_entities(document: Document, text: str) -> list[_LabelledRange]:
    """Return ranges that do not overlap, in order. Gold takes precedence, and then the longer range."""
    candidates = sorted(
        _iter_candidates(document, text), key=lambda pair: (not pair[0], pair[1].begin - pair[1].end)
    )
    has_gold = any(is_gold for is_gold, _ in candidates)
    is_occupied, entities = bytearray(len(text)), []
    for is_gold, entity in candidates:
        if is_gold == has_gold and is_occupied.find(1, entity.begin, entity.end) < 0:
            is_occupied[entity.begin : entity.end] = b"\1" * (entity.end - entity.begin)
            entities.append(entity)
    return sorted(entities)


def _iter_candidates(document: Document, text: str) -> Iterator[tuple[bool, _LabelledRange]]:
    """Yield the gold flag and the labelled range of each judgement of an item without gaps."""
    token_tags = {
        (token.begin, token.end, tag) for token in document.tokens for tag in (token.pos, token.lemma) if tag
    }
    for _, items in document.get_items_by_layer():
        field = choose_label_field(
            name
            for item in items
            for judgement in item.judgements
            for name, value in judgement.get_field_values()
            if isinstance(value, str)
        )
        for item in items:
            if (offsets := _get_contiguous_range(item, text)) is None:
                continue
            for judgement in item.judgements or [OpenJudgement()]:
                values = dict(judgement.get_field_values())
                if any((*offsets, value) in token_tags for value in values.values()):
                    continue  # a layer of POS tags or lemmas, which the tokens repeat
                category = item.category if isinstance(item, SenseItem) else None
                label = str(values.get(field or "", category or ""))
                yield judgement.gold, _LabelledRange(*offsets, label)


def _get_contiguous_range(item: Item, text: str) -> tuple[int, int] | None:
    """Return the offsets of `item` without white space at its edges, or None if it is empty or has a gap."""
    spans = item.get_spans()[:1] if isinstance(item, GenericityItem) else item.get_spans()
    spans = sorted(spans, key=lambda span: span.begin)
    if not spans or any(text[left.end : right.begin].strip() for left, right in pairwise(spans)):
        return None
    begin, end = spans[0].begin, max(span.end for span in spans)
    quotation = text[begin:end]
    if end > len(text) or not quotation.strip():
        return None
    return end - len(quotation.lstrip()), begin + len(quotation.rstrip())


def _iter_tokens(document: Document, text: str) -> Iterator[Token]:
    """Yield tokens without white space that cover `text`: those of `document`, and inferred ones between."""
    offset = 0
    end_token = Token(len(text), len(text))
    for token in (*sorted(document.tokens, key=lambda token: token.begin), end_token):
        if offset <= token.begin <= token.end <= len(text):
            yield from (Token(*match.span()) for match in _TOKEN_PATTERN.finditer(text, offset, token.begin))
            for match in _NON_SPACE_PATTERN.finditer(text, token.begin, token.end):
                yield Token(*match.span(), pos=token.pos, extra=token.extra)
            offset = token.end


def _split_tokens(tokens: Iterator[Token], entities: list[_LabelledRange]) -> Iterator[Token]:
    """Yield `tokens`, split where one of `entities` begins or ends inside a token."""
    boundaries = sorted({offset for entity in entities for offset in (entity.begin, entity.end)})
    for token in tokens:
        inner_offsets = boundaries[bisect_right(boundaries, token.begin) : bisect_left(boundaries, token.end)]
        for begin, end in pairwise((token.begin, *inner_offsets, token.end)):
            yield Token(begin, end, pos=token.pos, extra=token.extra) if inner_offsets else token


write_parts = one_file()
