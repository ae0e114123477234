"""The value of a coefficient with its confidence interval, or the reason why it is undefined."""

from dataclasses import dataclass
from typing import Self

from ...table.columns import Numbers

NO_PAIRS = "no item has two judgements"
NO_VARIATION = "all judgements have the same value"


@dataclass(frozen=True, slots=True)
class Estimate:
    """A coefficient.

    Attributes:
        value: The point estimate, or None if the coefficient is undefined.
        ci: The 95% confidence interval, if there is one.
        method: How `ci` was computed.
        reason: Why `value` is None or, if there is a value, why `ci` is withheld.
    """

    value: float | None
    ci: tuple[float, float] | None = None
    method: str | None = None
    reason: str | None = None

    @classmethod
    def from_reason(cls, reason: str) -> Self:
        """Return the estimate of a coefficient that is undefined for `reason`."""
        return cls(None, reason=reason)


def normalize_range(numbers: Numbers) -> Numbers:
    """Return `numbers` mapped linearly onto [-1, 1], so that their squares neither overflow nor cancel."""
    if not len(numbers):
        return numbers
    half_min, half_max = numbers.min() / 2, numbers.max() / 2
    normalized: Numbers = (numbers - (half_min + half_max)) / (half_max - half_min or 1)
    return normalized
