"""The number of clauses, verbs and nouns in the genericity layer."""

from collections import Counter
from collections.abc import Iterator

from ....model import Document
from ....options import ReadOptions
from ....results.table import Table
from .base import Metrics, Section, Tally

_COUNT_TITLES = {"clauses": "clauses", "verbs": "main verbs", "nouns": "main referents or target nouns"}


def _count_document(document: Document, options: ReadOptions) -> Tally:
    items = document.genericity
    return Counter(
        clauses=sum(item.clause is not None for item in items),
        verbs=sum(item.verb is not None for item in items),
        nouns=sum(item.noun is not None for item in items),
    )


def _add_metrics(tally: Tally, layers: dict[str, Metrics], options: ReadOptions) -> None:
    layers["genericity"].update({name: tally[name] for name in _COUNT_TITLES})


def _iter_tables(layer_name: str, layer: Metrics) -> Iterator[Table]:
    rows = [(title, layer[name]) for name, title in _COUNT_TITLES.items()]
    yield Table("genericity: items", ["part", "count"], rows)


SECTION = Section("genericity", _count_document, _add_metrics, _iter_tables, layer_name="genericity")
