"""The interface of a section of `stats`."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ....model import Document
from ....options import ReadOptions
from ....results.table import Table

if TYPE_CHECKING:
    from ....table.judgement_table import JudgementTable

Tally = Counter[Any]
"""A section's counts. The tally of a corpus is the sum of the tallies of its documents."""
Metrics = dict[str, Any]
"""A JSON object of the result."""
MAX_DISPLAYED_ROWS = 15


@dataclass(frozen=True)
class Section:
    """A group of related statistics, with the functions that count, summarise and display them."""

    name: str
    count_document: Callable[[Document, ReadOptions], Tally]
    """Runs for each document, possibly in a worker process."""
    add_metrics: Callable[[Tally, dict[str, Metrics], ReadOptions], None]
    """Adds the metrics computed from the summed tally to the JSON objects of the layers, keyed by name."""
    iter_tables: Callable[[str, Metrics], Iterable[Table]]
    """Yields the tables of one layer, from its name and JSON object."""
    layer_name: str | None = None
    """The only layer for which `add_metrics` and `iter_tables` are called. None means every layer."""
    count_table: Callable[["JudgementTable"], Tally] | None = None
    """Gives the sum of `count_document` over tabular input. A section with a `layer_name` needs none."""
