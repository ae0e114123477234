"""Rules on the heads and satellites of multiwords."""

import re
from collections.abc import Iterator

from ...findings import Rule
from ...lexicon.sense_ids import is_compatible_pos, parse_pos
from ...messages import join_names, quote_value
from ...model import Document, Span
from ...model.extra_keys import MISSING_SATELLITES, ORPHAN_SATELLITE
from ...model.sentence_index import SentenceIndex
from ..registry import CheckContext, Violation, format_location, register_check

SEVERAL_HEADS = Rule("several-heads", "error", "A word or multiword has more than one head.")
NO_HEAD = Rule(
    "no-head",
    "error",
    "A multiword has satellites but no head. Formats that mark no heads have plain words instead.",
)
SATELLITE_ORPHANED = Rule(
    "orphan-satellite", "error", "A word is marked as a satellite, but no head names it."
)
SATELLITE_MISSING = Rule(
    "missing-satellite", "error", "A head names a satellite that its text or context does not have."
)
DUPLICATE_SATELLITE_ID = Rule(
    "duplicate-satellite-id", "error", "A satellite has the id of a head, or of another satellite."
)
MULTIWORD_CROSSES_SENTENCE = Rule(
    "multiword-crosses-sentence",
    "error",
    "The parts of a multiword lie in different sentences. Without sentences, Senseval's ids tell.",
)
MULTIWORD_POS = Rule("multiword-pos", "error", "A multiword has another part of speech than its head.")

_SENTENCE_ID_PATTERN = r".*?\.s\d+(?=\.t\d)"


@register_check(SEVERAL_HEADS)
def check_several_heads(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item in document.senses:
        if len(item.heads) > 1:
            heads = join_names(quote_value(document.quote(head)) for head in item.heads)
            message = f"{item.id} has {len(item.heads)} heads: {heads}"
            yield Violation(item.line, message, "make all but one a satellite", item.id)


@register_check(NO_HEAD, skip_if_unreadable=True)
def check_no_head(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item in document.senses:
        if item.satellites and not item.heads:
            satellites = join_names(quote_value(document.quote(satellite)) for satellite in item.satellites)
            message = f"{satellites} belongs to no head"
            yield Violation(item.line, message, "mark the multiword's head", item.id)


@register_check(SATELLITE_ORPHANED)
def check_orphan_satellite(document: Document, context: CheckContext) -> Iterator[Violation]:
    for token in document.tokens:
        if ORPHAN_SATELLITE in token.extra:
            satellite_id = token.extra[ORPHAN_SATELLITE] or None
            message = f"no head names the satellite {quote_value(document.quote(token))}"
            hint = f"add {satellite_id or 'an id for it'} to the sats of its head, or unmark it"
            yield Violation(token.line, message, hint, satellite_id, satellite_id)


@register_check(SATELLITE_MISSING)
def check_missing_satellite(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item in document.senses:
        if MISSING_SATELLITES in item.extra:
            line = (item.heads[0].line if item.heads else 0) or item.line
            for satellite_id in item.extra[MISSING_SATELLITES].split():
                message = (
                    f"{item.id} names the satellite {quote_value(satellite_id)}, but there is none of that id"
                )
                hint = "mark the word with <sat>, or correct sats"
                yield Violation(line, message, hint, item.id, satellite_id)


@register_check(DUPLICATE_SATELLITE_ID)
def check_duplicate_satellite_id(document: Document, context: CheckContext) -> Iterator[Violation]:
    satellites = [(item, span) for item in document.senses for span in item.satellites if span.id]
    items_by_id = {item.id: item for item in document.senses} if satellites else {}
    first_satellites: dict[str | None, Span] = {}
    visited = set()  # Two heads may share one satellite.
    for item, span in satellites:
        original = items_by_id.get(span.id or "") or first_satellites.setdefault(span.id, span)
        if original is not span and (span.id, span.begin) not in visited:
            message = (
                f"the satellite's id {quote_value(span.id)} is also used{format_location(original.line)}"
            )
            yield Violation(span.line or item.line, message, "give each its own id", item.id, span.id)
        visited.add((span.id, span.begin))


@register_check(MULTIWORD_CROSSES_SENTENCE)
def check_multiword_crosses_sentence(document: Document, context: CheckContext) -> Iterator[Violation]:
    if not (multiwords := [item for item in document.senses if item.is_multiword]):
        return
    index = SentenceIndex(document)
    for item in multiwords:
        spans = item.heads[:1] + item.satellites + item.words
        if document.sentences:
            offsets = (offset for span in spans for offset in (span.begin, max(span.begin, span.end - 1)))
            sentence_count = len(set(map(index.find_index, offsets)))
        else:
            word_ids = (item.id, *(span.id or "" for span in spans))
            matches = (re.match(_SENTENCE_ID_PATTERN, word_id) for word_id in word_ids)
            sentence_count = len({match[0] for match in matches if match})
        if sentence_count > 1:
            words = quote_value(" ".join(map(document.quote, item.get_spans())))
            message = f"the multiword {words} runs over {sentence_count} sentences"
            yield Violation(item.line, message, "check its parts, and where the sentence ends", item.id)


@register_check(MULTIWORD_POS)
def check_multiword_pos(document: Document, context: CheckContext) -> Iterator[Violation]:
    multiwords = [item for item in document.senses if item.pos and item.heads and item.satellites]
    pos_tags = {(token.begin, token.end): token.pos for token in document.tokens} if multiwords else {}
    for item in multiwords:
        head = item.heads[0]
        tag = pos_tags.get((head.begin, head.end))
        if not is_compatible_pos(parse_pos(item.pos), parse_pos(tag)):
            message = (
                f"{item.id} is tagged {item.pos}, but its head {quote_value(document.quote(head))} is {tag}"
            )
            yield Violation(item.line, message, "a multiword takes the POS of its head", item.id, item.pos)
