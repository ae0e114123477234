"""Reads and writes `<answer>` elements: the senses, reasons and flags stored inside a corpus."""

import re
from collections.abc import Iterator
from typing import get_args

from corpus_tools.messages import quote_value, suggest_choice
from corpus_tools.model import LAYOUT_PREFIX, SenseItem, SenseJudgement, format_number
from corpus_tools.model.senses import Reason
from corpus_tools.reading.rules import SCHEMA_VIOLATION, UNKNOWN_LABEL
from corpus_tools.reading.source import Source

from .corpus_writer import Attributes
from .key_matching import COMMENT, INLINE_SENSES

ANSWER_STYLE = LAYOUT_PREFIX + "answer"
"""Key in an item's `extra`: its answer was inside the corpus.

The value is `|` if one element had all senses.
"""
_FLAG_NAMES = ("compromise", "discussion")
ANSWER_ATTRIBUTES = ("senseid", "reason", *_FLAG_NAMES)

_REASONS: dict[str, Reason] = {name: name for name in get_args(Reason)} | {
    "foreign": "foreign-word",
    "name-of-a-human-group": "human-group",
    "name-of-human-group": "human-group",
    "sense-missing": "missing-sense",
    "sense-missing-from-the-lexicon": "missing-sense",
}
_FLAG_VALUES = dict.fromkeys(("yes", "y", "true", "1", "si", "sì"), True)
_FLAG_VALUES |= dict.fromkeys(("no", "n", "false", "0", ""), False)
_NUMBER_PATTERN = r"-?(\d{1,30}\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"


RawAnswer = tuple[int, dict[str, str]]
"""The line and the attributes of an `<answer>`."""


def read_answers(item: SenseItem, answers: list[RawAnswer], source: Source) -> None:
    """Add to `item` one judgement for each annotator in `answers`, and a gold one for answers without any.

    An empty answer is a placeholder and adds no judgement.
    """
    judgements: dict[str | None, SenseJudgement] = {}
    for line, attributes in answers:
        senseid = attributes.pop("senseid", "")
        item.extra[ANSWER_STYLE] = "|" if "|" in senseid else item.extra.get(ANSWER_STYLE, "")
        if not senseid.strip() and not attributes:
            continue
        annotator = attributes.pop("annotator", None) or None
        if (judgement := judgements.get(annotator)) is None:
            judgement = judgements[annotator] = SenseJudgement(annotator, not annotator)
            judgement.line = line
        judgement.senses += _split_senses(senseid)
        if attributes:
            _read_extended_attributes(judgement, attributes, source, line, item.id)
    for judgement in judgements.values():
        if len(judgement.weights) != len(judgement.senses):
            judgement.weights = ()
    item.judgements += judgements.values()


def iter_answer_attrs(
    item: SenseItem, judgements: list[SenseJudgement], *, extended: bool, round_trip: bool
) -> Iterator[Attributes]:
    """Yield the attributes of each `<answer>` for `judgements`; only `senseid` unless `extended` is true."""
    if not judgements and ANSWER_STYLE in item.extra:
        yield [("senseid", "")]
    for judgement in judgements:
        inline_senses = judgement.extra.get(INLINE_SENSES) if round_trip else None
        senses = judgement.senses if inline_senses is None else inline_senses.split("|")
        weights = judgement.weights if extended and len(judgement.weights) == len(senses) else ()
        if item.extra.get(ANSWER_STYLE) == "|" and not weights:
            senses = ["|".join(senses)]
        for index, sense in enumerate(senses or [""]):
            attrs: Attributes = [("senseid", sense)]
            if extended:
                attrs.append(("weight", format_number(weights[index]) if weights else None))
                attrs.append(("annotator", None if judgement.gold else judgement.annotator))
            if extended and not index:
                attrs.append(("reason", judgement.reason))
                attrs += [(name, "yes") for name in _FLAG_NAMES if getattr(judgement, name)]
                attrs += [pair for pair in judgement.extra.items() if round_trip or pair[0] == COMMENT]
            yield attrs


def _split_senses(senseid: str) -> tuple[str, ...]:
    """Return the senses in `senseid`.

    Spaces separate only WordNet keys, as a multiword lemma contains spaces.
    """
    if "%" in senseid:
        return tuple(senseid.replace("|", " ").split())
    parts = re.split(r"\||(?<=\d)\s+and\s+", senseid) if " and " in senseid else senseid.split("|")
    return tuple(filter(None, map(str.strip, parts)))


def _read_extended_attributes(
    judgement: SenseJudgement, attributes: dict[str, str], source: Source, line: int, item_id: str
) -> None:
    if reason := attributes.pop("reason", "").strip():
        judgement.reason = _REASONS.get("-".join(reason.casefold().replace("_", " ").split()))
        if not judgement.reason:
            message = f"{quote_value(reason)} is not a reason for leaving a word untagged"
            hint = suggest_choice(reason, get_args(Reason))
            source.report(UNKNOWN_LABEL, line, message, hint, item=item_id, value=reason)
    for name in _FLAG_NAMES:
        value = attributes.pop(name, "").strip()
        if (flag := _FLAG_VALUES.get(value.casefold())) is None:
            message = f"{name} is {quote_value(value)}"
            source.report(SCHEMA_VIOLATION, line, message, "use yes or no", item=item_id, value=value)
        elif flag:
            setattr(judgement, name, True)
    if re.fullmatch(_NUMBER_PATTERN, attributes.get("weight", "")):
        judgement.weights += (float(attributes.pop("weight")),)
    judgement.extra |= attributes
