"""Looks up the gold instance that a system's answer refers to."""

import re
from collections import Counter
from collections.abc import Callable, Sequence, Set
from functools import cache
from typing import Generic, TypeVar

from .scorer import Answer

T = TypeVar("T")
InstanceKey = tuple[str | None, str]


class InstanceIndex(Generic[T]):
    """The gold answers by document and item id. A repeated instance keeps its first answer."""

    def __init__(self, gold: Sequence[Answer[T]], system: Sequence[Answer[T]]) -> None:
        self._normalize_document_id = cache(
            select_id_normalizer(*({answer.document_id for answer in answers} for answers in (gold, system)))
        )
        distinct = {(answer.document_id, answer.item_id): answer for answer in reversed(gold)}
        self.answers = list(reversed(distinct.values()))
        self.repeat_count = len(gold) - len(distinct)
        self.answers_by_key = {self.get_key(answer): answer for answer in self.answers}
        self.ambiguous_keys: set[InstanceKey] = set()
        """The keys that match instances in several gold documents."""
        if len(self.answers_by_key) < len(self.answers):
            key_counts = Counter(map(self.get_key, self.answers))
            self.ambiguous_keys = {key for key, count in key_counts.items() if count > 1}

    def get_key(self, answer: Answer[T]) -> InstanceKey:
        return self._normalize_document_id(answer.document_id), answer.item_id


def select_id_normalizer(
    gold_ids: Set[str | None], system_ids: Set[str | None]
) -> Callable[[str | None], str | None]:
    """Return the most specific normalizer under which `gold_ids` and `system_ids` share a document.

    The fallback maps every id to None, because some key files name no documents.
    """
    if None not in gold_ids | system_ids:
        for normalize in (_strip_part_number, _strip_directories):
            if set(map(normalize, gold_ids)) & set(map(normalize, system_ids)):
                return normalize
    return lambda document_id: None


def _strip_part_number(document_id: str | None) -> str:
    """Remove the suffix of an id such as `text#2`: a very long text is read in numbered parts."""
    return re.sub(r"#\d+$", "", document_id or "")


def _strip_directories(document_id: str | None) -> str:
    return _strip_part_number(document_id).rpartition("/")[2]
