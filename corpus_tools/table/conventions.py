"""The defaults for ambiguous input: what the names of fields and annotators, and their values, imply."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Level = Literal["nominal", "ordinal", "interval", "ratio", "masi"]

NONE_VALUE = "(none)"
"""The value of an unset flag or an empty choice, from an annotator who judged the item."""
ANONYMOUS_PREFIX = "anonymous-"
"""Starts the name that a rating gets from its index within the item, if the source names no rater."""
MAX_SCALE_POINTS = 11
"""The number of distinct integers up to which a field may hold class codes as well as ratings."""
MISSING_SPELLINGS = frozenset(("na", "n/a", "#n/a", "<na>", "nan", "null"))
"""The cells, in lower case, that denote a missing value among labels and numbers. `None` is a label."""

_GOLD_WORDS = frozenset(
    ("gold", "golden", "goldstandard", "groundtruth", "truth", "final", "consensus", "majority")
).union(("adjudicated", "adjudication", "adjudicator", "curator", "curated", "curation"))
_GOLD_PATTERN = "|".join(sorted(_GOLD_WORDS))
_GOLD_QUALIFIERS = frozenset(
    ("ground", "standard", "vote", "decision", "annotation", "answer", "judgement", "judgment", "user")
).union(("value", "code", "coding", "version"))
_CLASS_WORDS = frozenset(
    ("label", "labels", "class", "classes", "category", "categories", "tag", "tags", "sense", "senses")
).union(("choice", "choices"))
_RATING_WORDS = frozenset(
    ("rating", "ratings", "score", "scores", "scale", "likert", "slider", "stars", "grade", "similarity")
).union(("relatedness", "acceptability", "plausibility", "concreteness", "inclusiveness", "abstractness"))

_NEUTRAL = "neutral/neither/undecided"
LIKERT_SCALES: tuple[tuple[str, ...], ...] = (
    *(
        (
            f"strongly {low}/completely {low}/totally {low}/extremely {low}",
            f"very {low}",
            low,
            f"moderately {low}/mostly {low}",
            f"somewhat {low}",
            f"slightly {low}",
            f"{_NEUTRAL}/neither {high} nor {low}/neither {low} nor {high}/neither {high} or {low}",
            f"slightly {high}",
            f"somewhat {high}",
            f"moderately {high}/mostly {high}",
            high,
            f"very {high}",
            f"strongly {high}/completely {high}/totally {high}/extremely {high}",
        )
        for low, high in (
            ("disagree", "agree"),
            ("dissatisfied", "satisfied"),
            ("unlikely", "likely"),
            ("unacceptable", "acceptable"),
            ("unnatural", "natural"),
            ("implausible", "plausible"),
        )
    ),
    ("never", "very rarely", "rarely/seldom", "occasionally", "sometimes", "often", "very often", "always"),
    ("very poor/very bad", "poor/bad", "fair/average/acceptable", "good", "very good", "excellent"),
    ("not at all", "slightly/a little", "somewhat", "moderately", "very/very much", "extremely"),
)
"""The usual wordings of each scale's points, lowest first. `/` separates the wordings of one point."""
_MIN_LIKERT_POINTS = 3
_NUMERAL_PATTERN = r"[-+]?\d{1,15}(?:\.\d+)?"


class Measurement(NamedTuple):
    """A field's level of measurement, the reason for it, and for ordinal labels their order, lowest first."""

    level: Level | Literal["ambiguous"]
    reason: str
    order: tuple[str, ...] = ()


def _split_words(name: str) -> list[str]:
    """Return the words of `name` in lower case. Punctuation, digits and camel case separate words."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


@lru_cache(maxsize=1 << 16)
def is_gold_name(name: str) -> bool:
    """Return whether a column or annotator is named like gold: `final`, `Ground Truth`, `majority_label`."""
    if not re.search(_GOLD_PATTERN, name.casefold()):  # much faster than splitting each worker id
        return False
    words = set(_split_words(name))
    other_words = words - _GOLD_WORDS - _GOLD_QUALIFIERS - _CLASS_WORDS - _RATING_WORDS
    return not other_words and not words.isdisjoint(_GOLD_WORDS)


def is_class_name(name: str) -> bool:
    """Return whether the field `name` is named like a class: `label`, `sense_id`, but not `label_score`."""
    return not _CLASS_WORDS.isdisjoint(_split_words(name)) and not is_rating_name(name)


def is_rating_name(name: str) -> bool:
    """Return whether the field `name` is named like a rating. In `rating_class`, the last word decides."""
    words = [word for word in _split_words(name) if word in _CLASS_WORDS or word in _RATING_WORDS]
    return bool(words) and words[-1] in _RATING_WORDS


def is_missing_spelling(cell: str) -> bool:
    """Return whether `cell` is one of `MISSING_SPELLINGS`, ignoring case and surrounding whitespace."""
    return cell.strip().casefold() in MISSING_SPELLINGS


def is_numeral(label: str) -> bool:
    """Return whether `label` is a decimal number, such as a class code that was kept as typed."""
    return re.fullmatch(_NUMERAL_PATTERN, label) is not None


def find_likert_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Return `labels` from lowest to highest if each is a different point of one Likert scale, else ()."""
    wordings = {label: " ".join(_split_words(label)) for label in labels}
    for scale in LIKERT_SCALES:
        ranks = {wording: rank for rank, point in enumerate(scale) for wording in point.split("/")}
        used_ranks = {ranks.get(wording) for wording in wordings.values()}
        if None not in used_ranks and len(used_ranks) == len(wordings) >= _MIN_LIKERT_POINTS:
            return tuple(sorted(wordings, key=lambda label: ranks[wordings[label]]))
    return ()


def infer_level(
    field: str,
    *,
    labels: Collection[str] = (),
    numbers: Collection[float] = (),
    level: Level | None = None,
    order: Sequence[str] = (),
    has_scale: bool = False,
) -> Measurement:
    """Infer the level of measurement of a field. A declaration precedes the name, which precedes the values.

    Args:
        field: The name of the field.
        labels: Its distinct labels.
        numbers: Its distinct numbers.
        level: The level that the user stated, if any.
        order: The labels from lowest to highest, if the user stated them.
        has_scale: Whether `--scale`, a scheme or the format declares the numbers as a scale.

    Returns:
        The level and its reason. The level is "ambiguous" for up to `MAX_SCALE_POINTS` distinct integers
        that nothing explains.
    """
    if labels:
        stated_labels = {label.strip().casefold() for label in order}
        if any(label.casefold() in stated_labels for label in labels):
            return Measurement(level or "ordinal", "stated with --order", tuple(order))
        likert_order = () if numbers else find_likert_order(labels)
        if level is not None:
            return Measurement(level, "stated with --level", likert_order)
        if likert_order:
            return Measurement("ordinal", "the labels are the points of a Likert scale", likert_order)
        return Measurement("nominal", "the values are labels")
    if level is not None:
        return Measurement(level, "stated with --level")
    if has_scale:
        return Measurement("interval", "declared as a scale")
    if is_rating_name(field):
        return Measurement("interval", "the field is named like a rating")
    if not all(float(number).is_integer() for number in numbers):
        return Measurement("interval", "the numbers have fractions")
    if is_class_name(field):
        return Measurement("nominal", "the field is named like a class")
    if len(numbers) > MAX_SCALE_POINTS:
        return Measurement("interval", f"there are more than {MAX_SCALE_POINTS} distinct numbers")
    return Measurement("ambiguous", "the integers may be class codes or ratings")
