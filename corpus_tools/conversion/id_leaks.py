"""Checks that the ids and the order of a blind test set, which scoring needs, do not reveal its labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from ..exceptions import UsageError
from ..model import Document
from ..model.records import get_reference_judgement

ORIGINAL_IDS = "original-ids"
"""The value of `--keep` that disables the check."""

_WORD_PATTERN = re.compile(r"[^\W\d_]+|\d+")
# Fewer runs may be chance.
_MIN_EXPECTED_RUNS = 10


class HiddenLabel(NamedTuple):
    """The label of an item or a document. `is_in_id` is whether the published id has it as a word."""

    field: str
    label: str
    is_in_id: bool


class AnswerKey:
    """The reference answers of `document`, which are taken before it is blinded."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._first_rows = [
            row for layer in document.layers if layer.kind == "row" for row in layer.items[:1]
        ]
        # Each entry holds its item, so that no other object gets the same `id()`.
        self._answers = {
            id(item): (item, judgement.get_field_values())
            for _, items in document.get_items_by_layer()
            for item in items
            if (judgement := get_reference_judgement(item.judgements))
        }

    def list_hidden_labels(self) -> list[HiddenLabel]:
        """Return the labels of the blinded document in output order. A removed row labels the document."""
        published_ids = {id(row): "" for row in self._first_rows}
        for _, items in self._document.get_items_by_layer():
            for item in items:
                published_ids.pop(id(item), None)
                published_ids[id(item)] = "" if item.id == getattr(item, "text", None) else item.id
        return [
            HiddenLabel(field, label, _contains_label(f"{self._document.id} {item_id}", label))
            for identity, item_id in published_ids.items()
            if identity in self._answers
            for field, label in self._answers[identity][1]
            if isinstance(label, str)
        ]


def reject_id_leaks(hidden_labels: Iterable[HiddenLabel]) -> None:
    """Raise `UsageError` if, for some field, each id names its label or the order groups the labels."""
    entries_by_field: defaultdict[str, list[HiddenLabel]] = defaultdict(list)
    for entry in hidden_labels:
        entries_by_field[entry.field].append(entry)
    for field, entries in entries_by_field.items():
        labels = [entry.label for entry in entries]
        if len(set(labels)) > 1 and all(entry.is_in_id for entry in entries):
            reason = f"the id of each document or item contains its {field}"
        elif _is_grouped(labels):
            reason = f"the documents or items are grouped by {field}"
        else:
            continue
        raise UsageError(
            f"--blind: {reason}, which would reveal the answers: shuffle and renumber the gold corpus, "
            f"or add --keep {ORIGINAL_IDS}"
        )


def _contains_label(published_id: str, label: str) -> bool:
    """Return whether `published_id` has the words and numbers of `label`, which is not only a number."""
    id_words, label_words = (
        " ".join(_WORD_PATTERN.findall(text.casefold())) for text in (published_id, label)
    )
    return any(map(str.isalpha, label)) and f" {label_words} " in f" {id_words} "


def _is_grouped(labels: list[str]) -> bool:
    """Return whether `labels` has at most two runs for each label, and far fewer than a random order."""
    counts = Counter(labels)
    run_count = sum(1 for _ in groupby(labels))
    expected_count = len(labels) + 1 - sum(count**2 for count in counts.values()) / len(labels)
    return run_count <= 2 * len(counts) and expected_count >= max(_MIN_EXPECTED_RUNS, 4 * run_count)
