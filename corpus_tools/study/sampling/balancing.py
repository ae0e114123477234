"""Random selection of nouns and sentences that balances the two labels.

The *imbalance* of a group is its number of GENERIC sentences minus its number of NON-GENERIC sentences.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from random import Random

from ..sentence_context import GENERIC, LABELS, NON_GENERIC
from .candidates import NounMention

MIN_GROUP_SIZE, MAX_GROUP_SIZE = 4, 8
_LONG_SENTENCE_WORDS = 45


@dataclass(eq=False)
class SentencePool:
    """The mentions available for one noun, by label. No sentence is in two pools."""

    lemma: str
    mentions: dict[str, list[NounMention]] = field(default_factory=lambda: {label: [] for label in LABELS})

    @cached_property
    def sizes_by_imbalance(self) -> dict[int, list[int]]:
        """The possible group sizes for each possible imbalance."""
        sizes = defaultdict(list)
        for generic in range(1, min(len(self.mentions[GENERIC]), MAX_GROUP_SIZE) + 1):
            for non_generic in range(1, min(len(self.mentions[NON_GENERIC]), MAX_GROUP_SIZE) + 1):
                if MIN_GROUP_SIZE <= generic + non_generic <= MAX_GROUP_SIZE:
                    sizes[generic - non_generic].append(generic + non_generic)
        return dict(sizes)

    @cached_property
    def imbalance_range(self) -> tuple[int, int]:
        return min(self.sizes_by_imbalance), max(self.sizes_by_imbalance)


def build_pools(mentions: Iterable[NounMention]) -> list[SentencePool]:
    """Return a pool for each noun with enough sentences.

    A sentence with two nouns is first offered to the noun that has fewer sentences.
    """
    mentions_by_lemma: dict[str, dict[str, NounMention]] = defaultdict(dict)
    lemma_counts: Counter[str] = Counter()
    for mention in mentions:
        by_sentence, sentence = mentions_by_lemma[mention.lemma], mention.sentence_key
        # Of two mentions in one sentence, prefer GENERIC, the rarer label.
        if sentence not in by_sentence or (mention.label, by_sentence[sentence].label) == LABELS:
            by_sentence[sentence] = mention
    for by_sentence in mentions_by_lemma.values():
        if _select_minimal_group(by_sentence, list(by_sentence)):
            lemma_counts.update(by_sentence.keys())
    assigned: set[str] = set()
    pools = []
    for lemma, by_sentence in sorted(mentions_by_lemma.items(), key=lambda entry: (len(entry[1]), entry[0])):
        available = sorted(by_sentence.keys() - assigned, key=lambda key: (lemma_counts[key], key))
        if minimal_group := _select_minimal_group(by_sentence, available):
            assigned.update(minimal_group)
            pools.append(SentencePool(lemma))
            for sentence in minimal_group:
                pools[-1].mentions[by_sentence[sentence].label].append(by_sentence[sentence])
    for pool in pools:
        for sentence in sorted(mentions_by_lemma[pool.lemma].keys() - assigned):
            assigned.add(sentence)
            mention = mentions_by_lemma[pool.lemma][sentence]
            pool.mentions[mention.label].append(mention)
    return sorted(pools, key=lambda pool: pool.lemma)


def _select_minimal_group(by_sentence: Mapping[str, NounMention], sentences: Sequence[str]) -> list[str]:
    """Return the first `MIN_GROUP_SIZE` of `sentences` that cover both labels, or an empty list."""
    one_per_label = {by_sentence[sentence].label: sentence for sentence in reversed(sentences)}.values()
    group = list(dict.fromkeys([*one_per_label, *sentences]))[:MIN_GROUP_SIZE]
    return group if len(one_per_label) == len(LABELS) and len(group) == MIN_GROUP_SIZE else []


def draw_groups(
    strata: Sequence[tuple[Sequence[SentencePool], int]], random: Random
) -> list[list[NounMention]]:
    """Draw groups from each `(pools, count)` stratum. Each group's mentions are in random order."""
    shuffled = [(random.sample(pools, len(pools)), count) for pools, count in strata]
    while _swap_pools(shuffled):
        pass
    chosen = [pool for pools, count in shuffled for pool in pools[:count]]
    groups = []
    for pool, imbalance in _assign_imbalances(chosen).items():
        size = random.choice(pool.sizes_by_imbalance[imbalance])
        group = _sample_mentions(pool.mentions[GENERIC], (size + imbalance) // 2, random)
        group += _sample_mentions(pool.mentions[NON_GENERIC], (size - imbalance) // 2, random)
        groups.append(random.sample(group, size))
    return sorted(groups, key=lambda group: group[0].lemma)


def _sample_mentions(mentions: list[NounMention], count: int, random: Random) -> list[NounMention]:
    """Return `count` random `mentions`, using long sentences only if there are too few short ones."""
    shuffled = random.sample(mentions, len(mentions))
    shuffled.sort(key=lambda mention: len(mention.context.sentence.split()) > _LONG_SENTENCE_WORDS)
    return shuffled[:count]


def _swap_pools(strata: Sequence[tuple[list[SentencePool], int]]) -> bool:
    """Swap the selected and the unselected pool that bring the reachable total imbalance closest to zero.

    The first `count` pools of a stratum are selected. Return False if no swap is an improvement.
    """
    ranges = [pool.imbalance_range for pools, count in strata for pool in pools[:count]]
    min_total, max_total = sum(low for low, _ in ranges), sum(high for _, high in ranges)

    def get_rank(pool: SentencePool) -> int:
        """Return how far `pool` can move the total towards zero."""
        return pool.imbalance_range[1] if max_total < 0 else -pool.imbalance_range[0]

    best_distance, best_swap = max(min_total, -max_total, 0), None
    for pools, count in strata:
        outgoing = _index_by_range(sorted(pools[:count], key=get_rank))
        incoming = _index_by_range(sorted(pools[count:], key=get_rank, reverse=True))
        for (old_low, old_high), (new_low, new_high) in product(outgoing, incoming):
            distance = max(min_total - old_low + new_low, old_high - new_high - max_total, 0)
            # At an equal distance, a wider range can make the next swap an improvement.
            is_wider = not best_swap and distance > 0 and new_high - new_low > old_high - old_low
            if distance < best_distance or (distance == best_distance and is_wider):
                best_distance = distance
                best_swap = pools, outgoing[old_low, old_high], incoming[new_low, new_high]
    if best_swap:
        pools, old, new = best_swap
        old_index, new_index = pools.index(old), pools.index(new)
        pools[old_index], pools[new_index] = new, old
    return best_swap is not None


def _index_by_range(pools: Iterable[SentencePool]) -> dict[tuple[int, int], SentencePool]:
    """Return the first of `pools` that has each `imbalance_range`."""
    first_pools: dict[tuple[int, int], SentencePool] = {}
    for pool in pools:
        first_pools.setdefault(pool.imbalance_range, pool)
    return first_pools


def _assign_imbalances(pools: Sequence[SentencePool]) -> dict[SentencePool, int]:
    """Return an imbalance for each pool, such that their sum is as close to zero as possible.

    Each starts at its minimum absolute value. The most balanced groups are then adjusted first.
    """
    imbalances = {pool: min(pool.sizes_by_imbalance, key=abs) for pool in pools}
    total = sum(imbalances.values())
    step = -1 if total > 0 else 1
    while total and (
        adjustable := [pool for pool in pools if imbalances[pool] + step in pool.sizes_by_imbalance]
    ):
        for pool in sorted(adjustable, key=lambda pool: abs(imbalances[pool] + step))[: abs(total)]:
            imbalances[pool] += step
            total += step
    return imbalances
