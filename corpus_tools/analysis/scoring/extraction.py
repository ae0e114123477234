"""Extracts from a document what scoring needs of it, so that each input is read once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...model import Document
from ...options import ReadOptions
from ...table.item_context import build_item_excerpts
from ...table.resolution import get_judgement_sources, resolve_document
from ...table.rows import Row, get_rows
from ..matching.annotations import get_document_key
from ..statistics.grouping import split_by_group
from .scorer import Answer, Scorer

ItemKey = tuple[str, str]
"""A layer name and an item id."""


class DocumentGroups(NamedTuple):
    """The groups of `--by`: one `group` for the whole document, or else the `item_groups`."""

    group: str | None
    item_groups: dict[ItemKey, list[str]]
    available_keys: set[str]


class DocumentExtract(NamedTuple):
    """The parts of a document that scoring uses. `answer_lists` has one list for each scorer."""

    id: str
    checksum: int
    file: str
    sources: set[str | None]
    answer_lists: list[list[Answer[Any]]]
    rows: list[Row]
    texts: list[str]
    """For each of `rows`, the text of its item in a table."""
    excerpts: dict[ItemKey, str]
    groups: DocumentGroups | None
    excluded_counts: Counter[str]


@dataclass(frozen=True)
class Extractor:
    """The callback that reads one side of `score`. It is pickled for worker processes."""

    scorers: Sequence[Scorer[Any]]
    options: ReadOptions
    is_gold: bool
    field: str | None = None
    by: str | None = None
    with_excerpts: bool = False

    def __call__(self, document: Document) -> DocumentExtract:
        excluded_counts: Counter[str] = Counter()
        # The scorers count a system's repeated answers among the ignored ones.
        document = resolve_document(document, excluded_counts, keep_repeats=not self.is_gold)
        row_layers = [layer for layer in document.layers if layer.kind == "row"]
        rows = get_rows(replace(document, senses=[], layers=row_layers))
        texts = {(layer.name, item.id): item.text or "" for layer in row_layers for item in layer.items}
        return DocumentExtract(
            *get_document_key(document),
            document.file,
            get_judgement_sources(document),
            self._list_answers(document),
            rows,
            [texts.get(row[1:3], "") for row in rows],
            build_item_excerpts(document) if self.with_excerpts else {},
            self._find_groups(document, self.by) if self.by else None,
            excluded_counts,
        )

    def _list_answers(self, document: Document) -> list[list[Answer[Any]]]:
        answer_lists, has_content = [], False
        for scorer in self.scorers:
            is_skipped = has_content and scorer.is_fallback_for(self.field)
            answer_lists.append(answers := [] if is_skipped else list(scorer.iter_answers(document)))
            has_content = has_content or any(scorer.has_content(answer.value) for answer in answers)
        return answer_lists

    def _find_groups(self, document: Document, key: str) -> DocumentGroups:
        subsets, available_keys = split_by_group(document, key, self.options)
        item_groups: dict[ItemKey, list[str]] = {}
        for group, subset in subsets.items():
            if subset is document:
                return DocumentGroups(group, {}, available_keys)
            for layer, items in subset.get_items_by_layer():
                for item in items:
                    item_groups.setdefault((layer, item.id), []).append(group)
        return DocumentGroups(None, item_groups, available_keys)
