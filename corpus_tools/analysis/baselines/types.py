"""The types that all baseline methods share."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

FeatureVector = dict[str, float]
"""The weight of each lexical feature of an item."""
Answer = tuple[Any, ...]
"""Source and target type; reading and metonymy type; senses; or the value of each genericity field."""


class TargetContext(NamedTuple):
    """An excerpt of the text, and the ranges in it of an item's target words."""

    text: str
    ranges: tuple[tuple[int, int], ...]
    is_masked: bool = False
    """Whether the encoder sees its mask token instead of the first range."""


class Features(NamedTuple):
    """The input of a baseline for one item. It never depends on the item's answer."""

    weights: FeatureVector
    context: TargetContext | None = None


class TrainingExample(NamedTuple):
    features: Features
    answer: Answer


Predictor = Callable[[Sequence[Features]], Sequence[Answer | None]]
Classifier = Callable[[Sequence[Features]], list[str]]
Regressor = Callable[[Sequence[Features]], list[float]]


class Learner(Protocol):
    """Fits one output at a time. The functions in `predictors` combine outputs into a task's answer."""

    def train_classifier(self, features: Sequence[Features], labels: Sequence[str]) -> Classifier: ...

    def train_regressor(self, features: Sequence[Features], values: Sequence[float]) -> Regressor: ...


def find_most_frequent(labels: Iterable[str] | Counter[str]) -> str:
    """Return the most frequent of `labels`. Ties are broken alphabetically, independent of file order."""
    counts = Counter(labels)
    return min(counts, key=lambda label: (-counts[label], label))
