"""Rules on sense tags."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from ...findings import Rule
from ...formats import get_origin_format
from ...lexicon import Lexicon, load_lexicon
from ...lexicon.item_senses import get_entry_key
from ...lexicon.sense_ids import (
    NO_SENSE_TAGS,
    Notation,
    is_compatible_pos,
    normalize_lemma,
    parse_pos,
    parse_sense,
)
from ...messages import format_count, join_names, quote_value
from ...model import Document, SenseItem, SourceLocation
from ..registry import CheckContext, Violation, register_check

MALFORMED_SENSE = Rule(
    "malformed-sense",
    "error",
    "A sense id is a broken WordNet sense key, or is not lemma.POS.number where the others are.",
)
SENSE_LEMMA = Rule(
    "sense-lemma",
    "error",
    "A word has a sense of another lemma. Capitals, accents and hyphens make no difference, and a word "
    "may have the sense of its written form, or of a multiword that it is part of.",
)
SENSE_POS = Rule(
    "sense-pos", "error", "A word has a sense of another part of speech. A proper noun counts as a noun."
)
SENSE_DOUBTFUL = Rule(
    "sense-doubtful",
    "warning",
    "A WordNet or BabelNet sense is of another lemma or part of speech than its word. Such corpora were "
    "lemmatised by machine and allow variant spellings. A participle may be a verb or an adjective, and a "
    "compound may have the senses of its parts.",
)
SENSE_AND_REASON = Rule("sense-and-reason", "error", "A word has both a sense and a reason for having none.")
SENSE_WEIGHTS = Rule(
    "sense-weights", "error", "An answer has weights, but not one for each sense, or has a negative one."
)
UNKNOWN_SENSE = Rule(
    "unknown-sense",
    "error",
    "The lexicon of --lexicon lacks a sense. The hint lists the senses that it has for the lemma.",
)
SENSES_UNCHECKED = Rule(
    "senses-unchecked",
    "warning",
    "The lexicon has no ids of the kind that the corpus uses, so at most their lemmas could be checked.",
)

_NOTATION_HINTS: dict[Notation, str] = {
    "key": "write a WordNet sense key, such as art%1:06:00::",
    "dotted": "write lemma.POS.number, such as casa.N.1",
}
_CORPUS_NOTATIONS = ("dotted", "numbered")
_MAX_HINT_SENSES = 12

_SenseTag = tuple[SenseItem, int | SourceLocation, str]


@register_check(MALFORMED_SENSE)
def check_malformed_sense(document: Document, context: CheckContext) -> Iterator[Violation]:
    if malformed_senses := context.get_view(_find_malformed_senses):
        for item, line, sense in _iter_sense_tags(document):
            if sense in malformed_senses:
                message = f"{quote_value(sense)} is not a well-formed sense id"
                yield Violation(line, message, _NOTATION_HINTS[malformed_senses[sense]], item.id, sense)


@register_check(SENSE_LEMMA)
def check_sense_lemma(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item, line, sense in context.get_view(_find_differing_tags):
        is_corpus_id = parse_sense(sense).notation in _CORPUS_NOTATIONS
        if is_corpus_id and (message := _describe_lemma_mismatch(document, item, sense)):
            yield Violation(line, message, "correct the sense or the lemma", item.id, sense)


@register_check(SENSE_POS)
def check_sense_pos(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item, line, sense in context.get_view(_find_differing_tags):
        is_corpus_id = parse_sense(sense).notation in _CORPUS_NOTATIONS
        if is_corpus_id and (message := _describe_pos_mismatch(item, sense)):
            yield Violation(line, message, "correct the sense or the tag", item.id, sense)


@register_check(SENSE_DOUBTFUL)
def check_sense_doubtful(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item, line, sense in context.get_view(_find_differing_tags):
        sense_id, pos = parse_sense(sense), parse_pos(item.pos)
        if sense_id.notation in _CORPUS_NOTATIONS or {sense_id.pos, pos} == {"verb", "adjective"}:
            continue
        if sense_id.lemma and _is_compound_part(sense_id.lemma, document, item):
            continue
        if message := _describe_lemma_mismatch(document, item, sense) or _describe_pos_mismatch(item, sense):
            yield Violation(line, message, "check the sense and the word", item.id, sense)


@register_check(SENSE_AND_REASON)
def check_sense_and_reason(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item in document.senses:
        for judgement in item.judgements:
            reason = judgement.reason
            if reason and (senses := [sense for sense in judgement.senses if sense not in NO_SENSE_TAGS]):
                message = f"{item.id} has the sense {join_names(senses)}, and also none because of {reason}"
                yield Violation(judgement.line or item.line, message, "keep one of the two", item.id, reason)


@register_check(SENSE_WEIGHTS)
def check_sense_weights(document: Document, context: CheckContext) -> Iterator[Violation]:
    for item in document.senses:
        for judgement in item.judgements:
            if (weights := judgement.weights) and (len(weights) != len(judgement.senses) or min(weights) < 0):
                weights_text = join_names(f"{weight:g}" for weight in weights)
                senses_text = format_count(len(judgement.senses), "sense")
                message = f"{item.id} has {senses_text} with the weights {weights_text}"
                hint = "give each sense a weight of 0 or more"
                yield Violation(judgement.line or item.line, message, hint, item.id)


@register_check(UNKNOWN_SENSE)
def check_unknown_sense(document: Document, context: CheckContext) -> Iterator[Violation]:
    if not document.senses or not (lexicon := load_lexicon(context.resources)):
        return
    malformed_senses = context.get_view(_find_malformed_senses)
    for item, line, sense in _iter_sense_tags(document):
        if sense not in malformed_senses and lexicon.get_coverage(sense, item.lemma, item.pos) == "missing":
            lemma, pos = get_entry_key(sense, item)
            sense_name = f"{sense} of {lemma}" if lemma and sense.isdecimal() else sense
            hint = _list_lexicon_senses(lexicon, lemma, pos, sense)
            yield Violation(line, f"the lexicon has no sense {sense_name}", hint, item.id, sense)


@register_check(SENSES_UNCHECKED)
def check_senses_unchecked(document: Document, context: CheckContext) -> Iterator[Violation]:
    if not document.senses or not (lexicon := load_lexicon(context.resources)):
        return
    tags = _iter_sense_tags(document)
    senses = [
        sense for item, _, sense in tags if lexicon.get_coverage(sense, item.lemma, item.pos) == "unchecked"
    ]
    if senses:
        message = (
            f"could not check {format_count(len(senses), 'sense')}: the lexicon has no ids like {senses[0]}"
        )
        yield Violation(0, message, "name the lexicon that the corpus was tagged with", value=senses[0])


def _iter_sense_tags(document: Document) -> Iterator[_SenseTag]:
    """Yield the item, the line and the sense id of each distinct sense of each judgement."""
    for item in document.senses:
        for judgement in item.judgements:
            senses = judgement.senses
            for sense in dict.fromkeys(senses) if len(senses) > 1 else senses:
                if sense not in NO_SENSE_TAGS:
                    yield item, judgement.line or item.line, sense


def _find_differing_tags(document: Document) -> list[_SenseTag]:
    """Return the sense tags whose id names a lemma or a part of speech that is not exactly the item's."""
    tags = []
    for item, line, sense in _iter_sense_tags(document):
        _, lemma, pos, _, _ = parse_sense(sense)
        if (lemma and item.lemma not in (lemma, None)) or (pos and parse_pos(item.pos) not in (pos, None)):
            tags.append((item, line, sense))
    return tags


def _find_malformed_senses(document: Document) -> dict[str, Notation]:
    """Map each malformed sense id to its intended notation. Free-form ids, such as `HARD1`, are valid."""
    senses = {
        sense for item in document.senses for judgement in item.judgements for sense in judgement.senses
    }
    notations = {sense: parse_sense(sense).notation for sense in senses - NO_SENSE_TAGS}
    free_form_ids = [sense for sense in notations if notations[sense] in ("other", "number", "numbered")]
    counts = Counter(notations.values())
    default: Notation | None = get_origin_format(document).sense_notation
    dominant = next(
        (notation for notation in _NOTATION_HINTS if counts[notation] > len(free_form_ids)), default
    )
    intended_notations: dict[str, Notation | None] = {
        sense: "key" if "%" in sense else dominant or ("dotted" if _is_nearly_dotted(sense) else None)
        for sense in free_form_ids
    }
    return {sense: notation for sense, notation in intended_notations.items() if notation}


def _is_nearly_dotted(sense: str) -> bool:
    return bool(re.fullmatch(r"[^.]*\.[NVAS](\.\D*)?|[^.]+\.\.\d+|\.[NVAS]\.\d+", sense))


def _describe_lemma_mismatch(document: Document, item: SenseItem, sense: str) -> str | None:
    notation, lemma, *_ = parse_sense(sense)
    if not item.lemma or not lemma or item.lemma == lemma or notation == "synset name":
        return None
    form = " ".join(map(document.quote, item.get_spans()))
    if _is_same_word(item.lemma, lemma) or _normalize_word(form) == _normalize_word(lemma):
        return None
    return f"{sense} is a sense of {quote_value(lemma)}, but the lemma is {quote_value(item.lemma)}"


def _is_compound_part(lemma: str, document: Document, item: SenseItem) -> bool:
    """Return whether `item` is a compound with a part that starts with `lemma`: `fill` in `tear-filled`."""
    form = " ".join(map(document.quote, item.get_spans()))
    compounds = (re.split("[-_/]", normalize_lemma(word)) for word in (form, item.lemma or ""))
    return any(
        part.startswith(normalize_lemma(lemma)) for parts in compounds if len(parts) > 1 for part in parts
    )


def _describe_pos_mismatch(item: SenseItem, sense: str) -> str | None:
    if is_compatible_pos(pos := parse_sense(sense).pos, parse_pos(item.pos)):
        return None
    return f"{sense} is a sense of the {pos}, but the word is tagged {item.pos}"


@lru_cache(maxsize=1 << 14)
def _is_same_word(item_lemma: str, sense_lemma: str) -> bool:
    stem = re.sub(r"[-.][nvajr]$", "", item_lemma)  # A lexelt has a POS suffix, as in `interest-n`.
    sense_words = map(_normalize_word, [sense_lemma, *re.split("[-_/']", normalize_lemma(sense_lemma))])
    return not {_normalize_word(item_lemma), _normalize_word(stem)}.isdisjoint(sense_words)


def _normalize_word(word: str) -> str:
    """Return the letters and digits of `word` in lower case, without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", word.lower())))


def _list_lexicon_senses(lexicon: Lexicon, lemma: str | None, pos: str | None, sense: str) -> str:
    """Return the hint for the unknown `sense`, which lists the senses that `lexicon` has for `lemma`."""
    if not lemma:
        return "is it the lexicon that the corpus was tagged with?"
    if senses := lexicon.list_sense_ids(lemma, pos, sense):
        return "it has " + join_names(senses, max_items=_MAX_HINT_SENSES)
    return f"it has no entry for {quote_value(lemma)}"
