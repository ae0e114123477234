"""Extraction of the items that have ratings or a gold genericity label, from any format."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean

from ...model import Document, GenericityItem, Item, OpenItem
from ...model.genericity import DIMENSIONS
from ...table.rows import get_judgement_values
from ..sentence_context import LABELS, NounContextFinder
from ..word_lists import CONCRETENESS_KEY


@dataclass
class RatedItem:
    """An item's gold labels and ratings.

    `ratings` has each dimension's `(rater, value)` pairs in order. `published_means` has the source's means.
    """

    document_id: str
    item_id: str
    noun: str | None = None
    sentence: str | None = None
    concreteness: str | None = None
    labels: set[str] = field(default_factory=set)
    ratings: dict[str, list[tuple[str | None, float]]] = field(default_factory=lambda: defaultdict(list))
    published_means: dict[str, float] = field(default_factory=dict)

    @property
    def label(self) -> str | None:
        """The gold label if it is exactly one of `LABELS`, or else None."""
        return next((label for label in LABELS if self.labels == {label}), None)

    def get_values(self, dimension: str) -> list[float]:
        return [value for _, value in self.ratings.get(dimension, ())]

    def compute_mean(self, dimension: str) -> float | None:
        values = self.get_values(dimension)
        return fmean(values) if values else self.published_means.get(dimension)


def extract_rated_items(language: str, document: Document) -> list[RatedItem]:
    rated_items, context_finder, language = [], None, document.metadata.get("language", language)
    for _, items in document.get_items_by_layer():
        for item in items:
            rated_item = _build_rated_item(document, item)
            if isinstance(item, OpenItem):
                rated_item.sentence = item.text
            elif isinstance(item, GenericityItem) and item.noun:
                rated_item.noun = item.lemma or document.quote(item.noun).lower() or None
                if document.text and (rated_item.ratings or rated_item.published_means):
                    context_finder = context_finder or NounContextFinder(document, language)
                    if context := context_finder.find_context(item.noun):
                        rated_item.sentence = "{}**{}**{}".format(*context.collapse_whitespace())
            if rated_item.labels or rated_item.ratings or rated_item.published_means:
                rated_items.append(rated_item)
    return rated_items


def _build_rated_item(document: Document, item: Item) -> RatedItem:
    rated_item = RatedItem(document.id, item.id, concreteness=item.extra.get(CONCRETENESS_KEY))
    for annotator, gold, answers in get_judgement_values(item):
        for name, value in answers:
            name = name.lower()
            if isinstance(value, str):
                if gold and name == "genericity":
                    rated_item.labels.add(value.upper())
            elif name in DIMENSIONS and gold:
                rated_item.published_means[name] = value
            elif name in DIMENSIONS:
                rated_item.ratings[name].append((annotator, value))
    return rated_item


def merge_rated_items(items: Iterable[RatedItem], excluded_counts: Counter[str]) -> list[RatedItem]:
    """Merge the `items` with the same ids, and return those that have ratings.

    Labels and ratings may come from different files. Only a rater's first rating of an item is kept.
    """
    items_by_id: dict[tuple[str, str], RatedItem] = {}
    for item in items:
        if (first := items_by_id.setdefault((item.document_id, item.item_id), item)) is not item:
            first.noun, first.sentence = first.noun or item.noun, first.sentence or item.sentence
            first.concreteness = first.concreteness or item.concreteness
            first.labels |= item.labels
            first.published_means = item.published_means | first.published_means
            for dimension, ratings in item.ratings.items():
                first.ratings[dimension] += ratings
    for item in items_by_id.values():
        for ratings in item.ratings.values():
            first_ratings: dict[object, tuple[str | None, float]] = {}
            for index, rating in enumerate(ratings):
                first_ratings.setdefault(rating[0] or index, rating)
            excluded_counts["repeated ratings"] += len(ratings) - len(first_ratings)
            ratings[:] = first_ratings.values()
    return [item for item in items_by_id.values() if item.ratings or item.published_means]
