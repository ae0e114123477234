"""Extraction of the noun mentions that are eligible for a study."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...model import Document, GenericityItem
from ...text import remove_whitespace
from ..sentence_context import LABELS, NounContext, NounContextFinder
from .noun_filter import CommonNounFilter

NO_TEXT_REASON = "its document has no text"
_CONFLICT_REASON = "clauses give it different labels"
_MAX_SENTENCE_WORDS = 80
_MARKUP = re.compile(r"\[\[|\]\]|[|{}·•]|==|://|</?\w[^<>]*>")
_SENTENCE_END = re.compile(r"[.!?…。！？؟।։።][\s\"'”’»“)\]]*(?:\[\d+\])*$")


@dataclass(frozen=True, slots=True)
class NounMention:
    """One mention of a common noun, with its gold label and its provenance."""

    lemma: str
    label: str
    context: NounContext
    document_id: str
    item_id: str
    metadata: dict[str, str]

    @property
    def sentence_key(self) -> str:
        """The sentence without whitespace or case, so that its copies compare equal."""
        return remove_whitespace(self.context.sentence).casefold()


def find_mentions(
    language: str, excluded: Collection[str], document: Document
) -> tuple[list[NounMention], Counter[str]]:
    """Return the eligible mentions of `document`, and the count of excluded ones for each reason."""
    items_by_range: dict[tuple[int, int], list[GenericityItem]] = defaultdict(list)
    for item in document.genericity:
        if item.noun and _get_gold_labels(item):
            items_by_range[item.noun.begin, item.noun.end].append(item)
    if not items_by_range or document.text is None:
        return [], Counter({NO_TEXT_REASON: len(items_by_range)})
    context_finder = NounContextFinder(document, language)
    noun_filter = CommonNounFilter(document, language, excluded)
    mentions, left_out = [], Counter[str]()
    for items in items_by_range.values():
        label, *other_labels = {label for item in items for label in _get_gold_labels(item)}
        item = items[0]
        noun = item.noun
        assert noun
        if other_labels:
            left_out[_CONFLICT_REASON] += 1
        elif label not in LABELS:
            left_out["neither GENERIC nor NON-GENERIC"] += 1
        elif not (context := context_finder.find_context(noun)) or _is_misquoted(noun.text, context):
            left_out["not found within one sentence"] += 1
        elif not (lemma := noun_filter.find_lemma(item, noun, context)):
            left_out["not a common noun, or excluded"] += 1
        elif not _is_readable(context.sentence, is_annotated=bool(document.sentences)):
            left_out["in a fragment, in markup or in an overlong sentence"] += 1
        else:
            mentions.append(NounMention(lemma, label, context, document.id, item.id, document.metadata))
    return mentions, left_out


def drop_conflicting_mentions(mentions: Sequence[NounMention], left_out: Counter[str]) -> list[NounMention]:
    """Drop the `mentions` whose duplicate has the other label, and count them in `left_out`."""
    keys = [(mention.sentence_key, len(remove_whitespace(mention.context.before))) for mention in mentions]
    keyed = list(zip(keys, mentions, strict=True))
    labelled = {(key, mention.label) for key, mention in keyed}
    retained = [mention for key, mention in keyed if not all((key, label) in labelled for label in LABELS)]
    left_out += Counter({_CONFLICT_REASON: len(mentions) - len(retained)})
    return retained


def _get_gold_labels(item: GenericityItem) -> list[str]:
    return [label for judgement in item.judgements if judgement.gold for label in judgement.genericity]


def _is_misquoted(quotation: str | None, context: NounContext) -> bool:
    return quotation is not None and remove_whitespace(quotation) != remove_whitespace(context.noun)


def _is_readable(sentence: str, *, is_annotated: bool) -> bool:
    """Return whether `sentence` is complete, not too long and free of markup.

    A sentence span of the corpus (`is_annotated`) is assumed complete. A splitter's output is checked.
    """
    if len(sentence.split()) > _MAX_SENTENCE_WORDS or _MARKUP.search(sentence):
        return False
    first_character = sentence.lstrip("\"'“‘«„([¿¡ ")[:1]
    return is_annotated or (
        first_character.isalnum()
        and not first_character.islower()
        and _SENTENCE_END.search(sentence) is not None
        and sentence.count("(") == sentence.count(")")
    )
