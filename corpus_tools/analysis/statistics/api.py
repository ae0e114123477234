"""The entry point of `stats`, and its result."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Unpack

from ...exceptions import UsageError
from ...model import Document
from ...model.extra_keys import CONTRACTION
from ...options import OptionKeywords, Paths, ReadOptions
from ...pipeline.corpus import Corpus
from ...reading.gc_control import pause_gc
from ...results.base import Result
from ...results.table import Table, select_tables
from ...table.corpus_context import CorpusContext
from ...table.resolution import resolve_document
from .grouping import format_key_hint, split_by_group
from .pivot import pivot_tables
from .sections import coercion, fields, genericity, lexicon_coverage, ratings, senses, senses_markup
from .sections.base import Metrics, Tally
from .summary import build_summary_table, get_item_counts, has_separate_gold

if TYPE_CHECKING:
    import pandas as pd

SECTIONS = (
    fields.SECTION,  # first, because it creates the entry of each layer
    coercion.SECTION,
    genericity.SECTION,
    ratings.SECTION,
    senses.SECTION,
    lexicon_coverage.SECTION,
    senses_markup.SECTION,
)
Tallies = dict[str, Tally]
_Counts = tuple[dict[str | None, tuple[Tallies, CorpusContext]], set[str], Counter[str]]
"""The counts by group (None for all the input), the keys for grouping, and the exclusions."""
_SIZE_FIELDS = ("documents", "characters", "sentences", "tokens", "contractions")


@dataclass
class Statistics(Result):
    """The statistics of a corpus. With `by`, `groups` has the same statistics for each value of that key."""

    documents: int
    characters: int
    sentences: int
    tokens: int
    contractions: int
    """Orthographic words that consist of several tokens, such as CoNLL-U's range lines."""
    annotators: list[str]
    layers: dict[str, Metrics]
    by: str | None = None
    groups: dict[str, "Statistics"] = field(default_factory=dict)
    show: Sequence[str] = field(default=(), repr=False)
    """The names of the tables to display. The default is all."""

    def as_dict(self) -> dict[str, Any]:
        groups = {name: group._get_metrics() for name, group in self.groups.items()}
        return (
            self._get_metrics()
            | ({"by": self.by, "groups": groups} if self.by else {})
            | vars(self.read_summary)
        )

    def tables(self) -> list[Table]:
        summary = build_summary_table(
            self.by or "corpus",
            {name: group._get_metrics() for name, group in self.groups.items()},
            self._get_metrics(),
        )
        if self.by:
            tables_by_group = {name: group._build_tables() for name, group in self.groups.items()}
            tables = [summary, *pivot_tables(self.by, tables_by_group)]
        else:
            tables = self._build_tables()
        if not self.show:
            return tables
        return select_tables(
            [table for table in (tables if self.by else [summary, *tables]) if table.rows], self.show
        )

    def to_pandas(self, title: str | None = None) -> "pd.DataFrame":
        """Return the table `title`, as in `Result.to_pandas`. It may be one that `show` does not name."""
        return Result.to_pandas(self if title is None else replace(self, show=[title]))

    def _build_tables(self) -> list[Table]:
        rows = [
            (name, getattr(self, name))
            for name in _SIZE_FIELDS
            if name != "contractions" or self.contractions
        ]
        rows.append(("annotators", len(self.annotators)))
        for name, layer in self.layers.items():
            rows += get_item_counts(name, layer, is_split=has_separate_gold(layer)).items()
        return [
            Table("corpus", ["what", "count"], rows, None if self.tokens else "The files mark no tokens."),
            *(table for name in self.layers for table in self.iter_layer_tables(name)),
        ]

    def _get_metrics(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*_SIZE_FIELDS, "annotators", "layers")}

    def iter_layer_tables(self, layer_name: str) -> Iterator[Table]:
        """Yield the tables of all sections for the layer `layer_name`."""
        for section in SECTIONS:
            if section.layer_name in (None, layer_name):
                yield from section.iter_tables(layer_name, self.layers[layer_name])


def stats(
    paths: Paths, *, by: str | None = None, show: str | Sequence[str] = (), **options: Unpack[OptionKeywords]
) -> Statistics:
    """Count the documents, items, annotators and labels of a corpus.

    Args:
        paths: The files or directories to read.
        by: The key to group by: a metadata key, an item property, `document`, `file` or `folder`.
        show: The tables to display, each by its title or a part of it. `summary` has a row for each group.
        **options: The options that all commands share; see `OptionKeywords`.

    Returns:
        The statistics of the corpus and, with `by`, of each group.

    Raises:
        UsageError: No document or item has the key `by`, `show` names no table, or an option is invalid.
        UnreadableError: An input cannot be read and `skip_invalid` is not set.
    """
    result = compute_statistics(Corpus.from_keywords(paths, options), by)
    result.show = [show] if isinstance(show, str) else show
    if result.show:
        result.tables()  # raises UsageError for an unknown name
    return result


def compute_statistics(corpus: Corpus, by: str | None = None) -> Statistics:
    """Return the statistics of `corpus`, grouped by the key `by` if that is set."""
    options = corpus.options
    totals: defaultdict[str | None, defaultdict[str, Tally]] = defaultdict(lambda: defaultdict(Counter))
    available_keys: set[str] = set()
    contexts: defaultdict[str | None, CorpusContext] = defaultdict(CorpusContext)
    excluded_counts: Counter[str] = Counter()
    for group_tallies, document_keys, document_exclusions in _iter_counts(corpus, by):
        available_keys |= document_keys
        excluded_counts.update(document_exclusions)
        for group, (tallies, context) in group_tallies.items():
            contexts[group].update(context)
            for section_name, tally in tallies.items():
                totals[group][section_name].update(tally)
    if by and available_keys and by.lower() not in map(str.lower, available_keys):
        raise UsageError(f"--by: no document or item has the key {by}: {format_key_hint(by, available_keys)}")
    attributes, participation = contexts[None].find_attributes(), contexts[None].participation
    idle_annotators = participation.get_idle_annotators()
    for group, tallies in totals.items():
        tallies[fields.SECTION.name].update(fields.count_unset_attributes(contexts[group], attributes))
        for name in idle_annotators:
            del tallies["annotators"][name]
    corpus.read_summary.add_exclusions(excluded_counts)
    participation.record_idle_annotators(corpus.read_summary)
    result = _build_statistics(totals[None], options)
    result.read_summary, result.by = corpus.read_summary, by
    result.groups = {name: _build_statistics(totals[name], options) for name in sorted(filter(None, totals))}
    if by and by.lower() == "folder":
        result.groups = _shorten_directories(result.groups, corpus)
    return result


def _shorten_directories(groups: dict[str, Statistics], corpus: Corpus) -> dict[str, Statistics]:
    """Return `groups` with their directories relative to the one that contains all input paths."""
    with suppress(ValueError):  # There is no such directory.
        root = PurePath(os.path.commonpath([str(path) for path in corpus.paths]))
        return {PurePath(name).relative_to(root).as_posix(): group for name, group in groups.items()}
    return groups


def _iter_counts(corpus: Corpus, by: str | None) -> Iterator[_Counts]:
    """Yield the counts of each document or, for tables, of all at once."""
    group_tables = None if by else corpus.read_tables(replaces_documents=True)
    if group_tables is None:
        yield from corpus.map(DocumentCounter(corpus.options, by))
        return
    from ...table.resolved_table import resolve_table

    excluded_counts: Counter[str] = Counter()
    table = resolve_table(corpus.accept_tables(group_tables), excluded_counts)
    with pause_gc():
        tallies = {section.name: section.count_table(table) for section in SECTIONS if section.count_table}
    tallies["sizes"] = Counter(documents=int((table.document.count_categories() > 0).sum()))
    yield {None: (tallies, CorpusContext())}, set(), excluded_counts


@dataclass(frozen=True)
class DocumentCounter:
    """The callback that counts a document, as a whole and for each value of the key `by`."""

    options: ReadOptions
    by: str | None = None

    def __call__(self, document: Document) -> _Counts:
        options, excluded_counts = self.options, Counter[str]()
        document = resolve_document(document, excluded_counts)
        tallies: dict[str | None, tuple[Tallies, CorpusContext]] = {None: _count_document(document, options)}
        groups, available_keys = split_by_group(document, self.by, options) if self.by else ({}, set())
        for name, subset in groups.items():
            tallies[name] = tallies[None] if subset is document else _count_document(subset, options)
        return tallies, available_keys, excluded_counts


def _count_document(document: Document, options: ReadOptions) -> tuple[Tallies, CorpusContext]:
    contraction_count = sum(CONTRACTION in token.extra for token in document.tokens)
    sizes = (1, len(document.text or ""), len(document.sentences), len(document.tokens), contraction_count)
    tallies = {
        "sizes": Counter(dict(zip(_SIZE_FIELDS, sizes, strict=True))),
        "annotators": Counter(document.annotators),
        **{section.name: section.count_document(document, options) for section in SECTIONS},
    }
    return {name: tally for name, tally in tallies.items() if tally}, CorpusContext.from_document(document)


def _build_statistics(tallies: defaultdict[str, Tally], options: ReadOptions) -> Statistics:
    layers: dict[str, Metrics] = {}
    for section in SECTIONS:
        if section.layer_name is None or section.layer_name in layers:
            with pause_gc():
                section.add_metrics(tallies[section.name], layers, options)
    annotators = set(tallies["annotators"]).union(*(layer["annotators"] for layer in layers.values()))
    documents, characters, sentences, tokens, contractions = (tallies["sizes"][name] for name in _SIZE_FIELDS)
    return Statistics(documents, characters, sentences, tokens, contractions, sorted(annotators), layers)
