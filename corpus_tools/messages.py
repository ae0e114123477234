"""Formatting helpers for messages and hints."""

from collections.abc import Collection, Iterable


def format_count(count: int, noun: str, plural: str | None = None) -> str:
    """Return `count` with the singular or plural of `noun`: `1 error`, `1,200 errors`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def quote_value(text: object, width: int = 60) -> str:
    """Return `text` in quotation marks, truncated to `width` characters."""
    text = str(text)
    return f'"{text}"' if len(text) <= width else f'"{text[: width - 1]}…"'


def join_names(names: Iterable[str], conjunction: str = "and", max_items: int = 20) -> str:
    """Return `names` joined as `a, b and c`. Names after the first `max_items` are only counted."""
    names = list(names)
    if len(names) > max_items:
        names[max_items:] = [f"{len(names) - max_items:,} more"]
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else "".join(names)


def find_closest_match(value: str, choices: Collection[str]) -> str | None:
    """Return the element of `choices` that is most similar to `value`, or None if none is similar."""
    import difflib

    choices_by_casefold = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(value[:200].strip().casefold(), choices_by_casefold, n=1)
    return choices_by_casefold[matches[0]] if matches else None


def suggest_choice(value: str, choices: Collection[str]) -> str:
    """Return a hint that names the choice closest to `value` or, if none is close, all `choices`."""
    match = find_closest_match(value, choices)
    return f"did you mean {match}?" if match else f"use {join_names(choices, 'or')}"
