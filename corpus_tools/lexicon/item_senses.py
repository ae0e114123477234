"""Derives the senses, lemma and part of speech of a sense-tagged item."""

from collections.abc import Iterable, Sequence

from ..model import SenseItem
from ..model.records import get_reference_judgement
from .sense_ids import ALIAS_PREFIX, NO_SENSE_TAGS, Pos, parse_pos, parse_sense


def get_reference_senses(item: SenseItem) -> tuple[str, ...]:
    """Return the gold senses of `item` or, without gold, those that most annotators chose."""
    judgement = get_reference_judgement(item.judgements)
    return judgement.senses if judgement else ()


def normalize_senses(senses: Iterable[str]) -> list[str]:
    """Return the distinct `senses`, without Senseval's `U` and `P` and without Wikipedia aliases."""
    distinct_senses = [sense for sense in dict.fromkeys(senses) if sense not in NO_SENSE_TAGS]
    if len(distinct_senses) < 2:
        return distinct_senses
    return _expand_sense_numbers(
        [sense for sense in distinct_senses if not sense.startswith(ALIAS_PREFIX)] or distinct_senses
    )


def drop_sense_aliases(senses: Sequence[str]) -> Sequence[str]:
    """Return `senses` without the WordNet keys and Wikipedia pages that SemEval-2015 adds to BabelNet ids."""
    if len(senses) < 2:
        return senses
    return [sense for sense in senses if sense.startswith("bn:")] or list(dict.fromkeys(senses))


def infer_lemma_and_pos(
    lemma: str | None, pos_tag: str | None, senses: Iterable[str]
) -> tuple[str | None, Pos | None]:
    """Return `lemma` and the POS of `pos_tag`. A missing one comes from the first of `senses` that has it."""
    pos = parse_pos(pos_tag)
    for sense in senses:
        if lemma and pos:
            break
        sense_id = parse_sense(sense)
        lemma, pos = lemma or sense_id.lemma, pos or sense_id.pos
    return lemma, pos


def get_entry_key(sense: str, item: SenseItem) -> tuple[str | None, Pos | None]:
    """Return the lemma and part of speech under which a lexicon lists `sense` of `item`."""
    sense_id = parse_sense(sense)
    return sense_id.lemma or item.lemma, sense_id.pos or parse_pos(item.pos)


def _expand_sense_numbers(senses: list[str]) -> list[str]:
    """Expand `arte_1 4` to `arte_1 arte_4`: in Senseval-2's Italian key only the first sense has a lemma."""
    if (first_id := parse_sense(senses[0])).notation == "numbered":
        return [f"{first_id.lemma}_{sense}" if sense.isdecimal() else sense for sense in senses]
    return senses
