"""Senses and multiwords as attributes of MISC: `WSD=id|MWE=MWE_1`, as in ELEXIS-WSD.

Each word of an item has the item's attributes. If a word is in several items, the attributes of the second
end in `2`, and so on.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple, get_args

from corpus_tools.model import Document, SenseItem, SenseJudgement, Token
from corpus_tools.model.records import get_reference_judgement
from corpus_tools.model.senses import NO_SENSE_PREFIX, Reason
from corpus_tools.model.sentence_index import SentenceIndex
from corpus_tools.table.resolution import is_rejected_expression

from ..tokenization import TokenizedText, make_word_span
from .columns import NO_ITEM, NO_SPACE, SPACING_MISC

SENSE_KEY = "WSD"

_ATTRIBUTE_PATTERN = re.compile(
    r"(WSD(?:Lemma|Pos|Annotator|Compromise|Discussion)?|MWE(?:Category|Head)?)([2-9]|[1-9]\d{1,5})?=(.*)"
)
_MULTIWORD_PATTERN = re.compile(r"MWE_\d+")
"""UD treebanks use `MWE=` for the text of a fixed expression, which marks no item."""
_INVENTORY = "inventory"
"""Key in a judgement's `extra`: the name that ELEXIS-WSD appends to some sense ids, as in `,BABELNET`."""
_NO_ITEM_VALUE = "non-content-word"
_VALUES_BY_REASON: dict[Reason, str] = {reason: NO_SENSE_PREFIX + reason for reason in get_args(Reason)}
_VALUES_BY_REASON["missing-sense"] = "sense-not-found"
_REASONS_BY_VALUE = {value: reason for reason, value in _VALUES_BY_REASON.items()}
_ESCAPES = {"\\": "\\\\", "|": "\\p", ";": "\\c", " ": "\\s", "\t": "\\t", "\n": "\\n", "\r": "\\r"}
_CHARACTERS_BY_ESCAPE = {escape: character for character, escape in _ESCAPES.items()} | {"\\m": ","}


class _TaggedWord(NamedTuple):
    token_index: int
    attributes: dict[str, str]


def escape_value(value: str) -> str:
    """Return `value` as the value of a MISC attribute. A single space between words is not escaped."""
    pattern = r"[\\|;\t\n\r]|(?<!\S)\s|\s\Z"
    return re.sub(pattern, lambda match: _ESCAPES.get(match[0], f"\\u{ord(match[0]):04x}"), value)


def _unescape_value(value: str) -> str:
    return re.sub(r"\\u([0-9a-f]{4})|\\.", _unescape_character, value) if "\\" in value else value


def _unescape_character(match: re.Match[str]) -> str:
    if match[1] and (character := chr(int(match[1], 16))).isspace():
        return character
    return _CHARACTERS_BY_ESCAPE.get(match[0], match[0])


def extract_sense_items(document: Document) -> None:
    """Move the sense attributes in the MISC of each token to items of `document.senses`."""
    tokens, sentence_index = document.tokens, SentenceIndex(document)
    groups: dict[tuple[int, str], list[_TaggedWord]] = defaultdict(list)
    for index, token in enumerate(tokens):
        if (misc := token.extra.get("misc")) and (SENSE_KEY in misc or "MWE" in misc):
            sentence_number = sentence_index.find_index(token.begin) + 1
            for suffix, attributes in _pop_attributes(token).items():
                name = attributes.get("MWE") or f"{index}.{suffix}"
                groups[sentence_number, name].append(_TaggedWord(index, attributes))
    if not groups:
        return
    # An expression of the column PARSEME:MWE and a multiword of MISC with the same words are one item.
    expressions = {_get_offsets(item): item for item in document.senses if not item.judgements}
    item_counts: Counter[int] = Counter()
    for (sentence_number, _), words in groups.items():
        for item in _build_items(words, tokens):
            if item.multiword and (expression := expressions.pop(_get_offsets(item), None)):
                expression.lemma, expression.pos = item.lemma, item.pos
                expression.judgements = item.judgements
            else:
                item_counts[sentence_number] += 1
                item.id = f"s{sentence_number}.i{item_counts[sentence_number]}"
                document.senses.append(item)


def _get_offsets(item: SenseItem) -> tuple[tuple[int, int], ...]:
    return tuple((span.begin, span.end) for span in item.get_spans())


def _pop_attributes(token: Token) -> dict[str, dict[str, str]]:
    """Remove the sense attributes from the MISC of `token`, and return those of each item by their suffix."""
    attributes: dict[str, dict[str, str]] = defaultdict(dict)
    remaining = []
    for text in token.extra.pop("misc").split("|"):
        match = _ATTRIBUTE_PATTERN.fullmatch(text)
        if not match or (match[1] == "MWE" and not _MULTIWORD_PATTERN.fullmatch(match[3])):
            remaining.append(text)
        elif match[1] == SENSE_KEY and match[3] == _NO_ITEM_VALUE:
            token.extra[NO_ITEM] = _NO_ITEM_VALUE
        else:
            attributes[match[2] or ""][match[1]] = match[3]
    if remaining:
        token.extra[SPACING_MISC if remaining == [NO_SPACE] else "misc"] = "|".join(remaining)
    return attributes


def _build_items(words: list[_TaggedWord], tokens: list[Token]) -> list[SenseItem]:
    """Return the item of `words`. If their senses differ, each sense gets a further item, of its word."""
    attributes = {name: value for word in words for name, value in word.attributes.items() if value}
    first_token = tokens[words[0].token_index]
    item = SenseItem("", multiword="MWE" in attributes, line=first_token.line)
    lemma, pos = (None, None) if len(words) > 1 else (first_token.lemma, first_token.pos)
    item.lemma = _unescape_value(attributes.get("WSDLemma", "")) or lemma
    item.pos = _unescape_value(attributes.get("WSDPos", "")) or pos
    item.category = _unescape_value(attributes.get("MWECategory", "")) or None
    for index, word_attributes in words:
        spans = item.satellites if "MWEHead" in attributes else item.words
        is_head = "MWEHead" in word_attributes or not item.multiword
        (item.heads if is_head else spans).append(make_word_span(tokens, index))
        if item.multiword and word_attributes.get(SENSE_KEY) == "":
            tokens[index].extra[NO_ITEM] = ""
    tagged_words = [word for word in words if word.attributes.get(SENSE_KEY)]
    if len({word.attributes[SENSE_KEY] for word in tagged_words}) > 1:
        single_words = (_TaggedWord(index, values | {"MWE": ""}) for index, values in tagged_words)
        return [item, *(_build_items([word], tokens)[0] for word in single_words)]
    if tagged_words:
        item.judgements.append(_parse_judgement(attributes, first_token))
    return [item]


def _parse_judgement(attributes: dict[str, str], token: Token) -> SenseJudgement:
    annotator = _unescape_value(attributes.get("WSDAnnotator", "")) or None
    judgement = SenseJudgement(annotator, not annotator, line=token.line)
    values = attributes[SENSE_KEY]
    if "," in values and (match := re.fullmatch(r"(.+),([A-Z]+)", values)):
        values, judgement.extra[_INVENTORY] = match[1], match[2]
    for value in filter(None, values.split(";")):
        if value in _REASONS_BY_VALUE:
            judgement.reason = _REASONS_BY_VALUE[value]
        else:
            judgement.senses += (_unescape_value(value),)
    judgement.compromise = attributes.get("WSDCompromise") == "Yes"
    judgement.discussion = attributes.get("WSDDiscussion") == "Yes"
    return judgement


def format_sense_attributes(tokenized: TokenizedText, *, with_mwe_column: bool) -> dict[int, list[str]]:
    """Return the MISC attributes by token index. If `with_mwe_column`, omit what that column contains."""
    slots: dict[int, list[dict[str, str]]] = defaultdict(list)
    multiword_counts: Counter[int] = Counter()
    for item in tokenized.document.senses:
        if is_rejected_expression(tokenized.document, item):
            continue
        is_expression = with_mwe_column and (item.is_multiword or item.category)
        if (is_expression and not item.judgements) or not (indices := tokenized.get_item_indices(item)):
            continue
        attributes = _format_judgement(get_reference_judgement(item.judgements))
        if item.is_multiword or len(indices) > 1:
            multiword_counts[sentence_index := tokenized.get_sentence_index(indices[0])] += 1
            attributes["MWE"] = f"MWE_{multiword_counts[sentence_index]}"
        else:
            attributes = {SENSE_KEY: ""} | attributes
        token = tokenized.tokens[indices[0]]
        implied = token if len(indices) == 1 else replace(token, lemma=None, pos=None)
        properties = {
            "WSDLemma": item.lemma != implied.lemma and item.lemma,
            "WSDPos": item.pos != implied.pos and item.pos,
            "MWECategory": not with_mwe_column and item.category,
        }
        attributes |= {name: escape_value(value) for name, value in properties.items() if value}
        head_indices = {
            index for head in item.heads if item.satellites for index in tokenized.get_range(head)
        }
        for index in indices:
            slots[index].append(attributes | {"MWEHead": "Yes"} if index in head_indices else attributes)
    for index, token in enumerate(tokenized.tokens):
        if NO_ITEM in token.extra:
            first_slot = next(iter(slots[index]), {})
            slots[index][:1] = [{SENSE_KEY: escape_value(token.extra[NO_ITEM])} | first_slot]
    return {
        index: [
            f"{name}{number if number > 1 else ''}={value}"
            for number, slot in enumerate(word_slots, 1)
            for name, value in slot.items()
        ]
        for index, word_slots in slots.items()
    }


def _format_judgement(judgement: SenseJudgement | None) -> dict[str, str]:
    if not judgement or not (judgement.senses or judgement.reason):
        return {}
    reasons = [_VALUES_BY_REASON[judgement.reason]] if judgement.reason else []
    senses = (re.sub(r",(?=[A-Z]+$)", r"\\m", escape_value(sense)) for sense in judgement.senses)
    inventory = judgement.extra.get(_INVENTORY, "")
    attributes = {
        SENSE_KEY: ";".join([*senses, *reasons])
        + (f",{inventory}" if re.fullmatch("[A-Z]+", inventory) else ""),
        "WSDAnnotator": "" if judgement.gold else escape_value(judgement.annotator or ""),
        "WSDCompromise": "Yes" if judgement.compromise else "",
        "WSDDiscussion": "Yes" if judgement.discussion else "",
    }
    return {name: value for name, value in attributes.items() if value}
