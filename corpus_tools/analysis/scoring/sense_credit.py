"""The credit of an answer against the gold senses, by the rules of Senseval's scorer2."""

from collections.abc import Callable, Collection, Mapping, Sequence

from ...lexicon.sensemap import Sensemap
from .counts import CountMatrix

CreditFunction = Callable[[str, Collection[str]], float]
"""Takes one sense of an answer and the gold senses, and returns the credited fraction of its weight."""


def add_credits(
    counts: CountMatrix,
    row: int,
    grains: Mapping[str, CreditFunction],
    lemma: str | None,
    gold_senses: Sequence[str],
    senses: Sequence[str],
    weights: Sequence[float],
) -> None:
    """Add one instance to `counts`, under the key `(grain,)` for each of `grains` and under each sense.

    The instance counts once for recall: towards the gold senses that the answer has, by their weights,
    and with the remainder towards all of `gold_senses` equally.
    """

    def get_class(sense: str) -> str:
        return f"{lemma} {sense}" if sense.isdecimal() else sense

    expected = dict.fromkeys(gold_senses)
    weighted = list(zip(senses, _normalize_weights(senses, weights), strict=True)) if senses else []
    for grain, compute_credit in grains.items():
        credit = sum(weight * compute_credit(sense, expected) for sense, weight in weighted)
        counts.add(row, (grain,), credit, sum(weight for _, weight in weighted), 1)
    remainder = 1.0
    for sense, weight in weighted:
        credit = weight if sense in expected else 0.0
        counts.add(row, get_class(sense), credit, weight, credit)
        remainder -= credit
    for sense in expected:
        counts.add(row, get_class(sense), 0, 0, max(remainder, 0.0) / len(expected))


def _normalize_weights(senses: Sequence[str], weights: Sequence[float]) -> list[float]:
    """Return `weights` scaled down to a sum of at most 1, or equal weights unless each sense has one."""
    if len(weights) != len(senses):
        return [1 / len(senses)] * len(senses)
    weights = [max(weight, 0.0) for weight in weights]
    divisor = max(sum(weights), 1.0)
    return [weight / divisor for weight in weights]


def get_credit_functions(sensemap: Sensemap | None) -> dict[str, CreditFunction]:
    """Return the credit function of each grain. Without `sensemap`, only `fine` is available."""

    def compute_fine_credit(sense: str, gold_senses: Collection[str]) -> float:
        return sense in gold_senses

    if sensemap is None:
        return {"fine": compute_fine_credit}

    def compute_coarse_credit(sense: str, gold_senses: Collection[str]) -> float:
        return sense in gold_senses or sensemap.get_root(sense) in map(sensemap.get_root, gold_senses)

    def compute_mixed_credit(sense: str, gold_senses: Collection[str]) -> float:
        if sense in gold_senses or any(
            parent.sense in gold_senses for parent in sensemap.iter_ancestors(sense)
        ):
            return 1.0
        return min(1.0, sum(_compute_probability(sense, gold_sense, sensemap) for gold_sense in gold_senses))

    return {"fine": compute_fine_credit, "coarse": compute_coarse_credit, "mixed": compute_mixed_credit}


def _compute_probability(sense: str, descendant: str, sensemap: Sensemap) -> float:
    """Return P(`descendant` | `sense`), assuming that the children of each parent are equally likely."""
    probability = 1.0
    for parent in sensemap.iter_ancestors(descendant):
        probability /= parent.child_count
        if parent.sense == sense:
            return probability
    return 0.0
