"""The options of `agree` that control the computation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...table.conventions import Level

RepeatPolicy = Literal["first", "mean", "keep"]
ResamplingUnit = Literal["document", "item"]
DEFAULT_EPSILON = 0.1


@dataclass(frozen=True)
class AgreementOptions:
    """The parsed options. `agree` documents each of them."""

    level: Level | None = None
    repeats: RepeatPolicy = "first"
    order: Sequence[str] = ()
    target: float = 0.8
    seed: int = 0
    max_disputed_items: int = 10
    all_pairs: bool = False
    brief: bool = False
    candidates: Sequence[str] = ()
    epsilon: float = DEFAULT_EPSILON
    skip_untouched: bool = False
    resample: ResamplingUnit = "document"
