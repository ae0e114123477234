"""Splits a corpus and writes the splits. `analysis.release.split` is the public entry point."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from ...exceptions import DataError, UsageError
from ...formats import Format, get_writer
from ...messages import format_count, join_names
from ...model import Document
from ...options import StrPath
from ...pipeline.corpus import Corpus
from ...reading.gc_control import pause_gc
from ...results.table import Table, compute_proportion
from ..api import Conversion, encode_document, write_parts
from .assignment import assign_clusters
from .clusters import Cluster, build_clusters
from .partition import Partition, is_sentence_sample, is_table

SPLIT_NAMES = ("train", "dev", "test")
_MAX_DISPLAYED_LABELS = 20
_MAX_SHARE_DEVIATION = 0.05


@dataclass
class SplitSize:
    """The size of one split. `share` is its share of all items or, if there are none, of all documents."""

    documents: int = 0
    items: int = 0
    share: float = 0.0
    requested_share: float = 0.0
    labels: Counter[str] = field(default_factory=Counter)
    """With `stratify`, the number of items with each label."""


@dataclass
class Split(Conversion):
    """The result of `split`. `splits` has the size of each split, by name."""

    seed: int = 0
    stratify: str | None = None
    group: str | None = None
    splits: dict[str, SplitSize] = field(default_factory=dict)

    def tables(self) -> list[Table]:
        sizes = self.splits.values()
        rows = [
            (name, size.documents, size.items, compute_proportion(size.share, 1))
            for name, size in self.splits.items()
        ]
        tables = [Table("Splits", ["split", "documents", "items", "share"], rows)]
        if totals := sum((size.labels for size in sizes), Counter[str]()):
            columns = [*(size.labels for size in sizes), totals]
            label_rows = [
                (label, *(compute_proportion(counts[label], counts.total()) for counts in columns))
                for label, _ in totals.most_common()
            ]
            header = ["value", *self.splits, "all"]
            tables.append(
                Table(f"Shares of {self.stratify}", header, label_rows, max_rows=_MAX_DISPLAYED_LABELS)
            )
        return tables + super().tables()

    def get_notes(self) -> Iterator[str]:
        if any(
            abs(size.share - size.requested_share) > _MAX_SHARE_DEVIATION for size in self.splits.values()
        ):
            yield "The shares differ from --ratio, because documents, groups and identical texts stay whole."
        yield from super().get_notes()


def parse_ratio(ratio: str | Sequence[float]) -> dict[str, float]:
    """Return the share of each split in `ratio`, `TRAIN:DEV:TEST` or `TRAIN:TEST`. 0 omits a split."""
    try:
        weights = [float(weight) for weight in (re.split("[:/]", ratio) if isinstance(ratio, str) else ratio)]
    except (TypeError, ValueError):
        weights = []
    if len(weights) == 2:
        weights.insert(1, 0)
    if len(weights) != 3 or min(weights) < 0 or weights.count(0) > 1 or not math.isfinite(sum(weights)):
        raise UsageError(f"--ratio expects TRAIN:DEV:TEST or TRAIN:TEST, such as 80:10:10, got {ratio!r}")
    return {name: weight / sum(weights) for name, weight in zip(SPLIT_NAMES, weights, strict=True) if weight}


@pause_gc()
def split_corpus(
    corpus: Corpus,
    output: StrPath,
    target: Format,
    shares: dict[str, float],
    *,
    stratify: str | None,
    group: str | None,
    seed: int,
    allow_loss: bool,
    force: bool,
    summarize: Callable[[Sequence[Document]], str],
) -> Split:
    """Divide `corpus` according to `shares`, and write the splits into the directory `output`."""
    if output == "-":
        raise UsageError("the splits are several files, which one stream cannot hold: give -o a directory")
    documents = list(corpus.iter_documents())
    partitions, clusters = _find_clusters(documents, corpus, len(shares), group, stratify)
    holds_splits = get_writer(target.name).holds_splits
    summary = summarize(documents) if holds_splits else ""  # before the splits take over the records
    names = list(shares)
    assignment = [names[index] for index in assign_clusters(clusters, list(shares.values()), seed)]
    documents_by_split = _build_splits(partitions, clusters, assignment, names)
    result = Split(target.name, str(output), seed=seed, stratify=stratify, group=group)
    result.read_summary = corpus.read_summary
    result.splits = {
        name: SplitSize(len(documents_by_split[name]), requested_share=share)
        for name, share in shares.items()
    }
    for cluster, name in zip(clusters, assignment, strict=True):
        result.splits[name].items += cluster.item_count
        result.splits[name].labels.update(cluster.label_counts)
    item_total = sum(size.items for size in result.splits.values())
    for size in result.splits.values():
        size.share = size.items / item_total if item_total else size.documents / len(documents)
    if holds_splits:
        for name, split_documents in documents_by_split.items():
            for document in split_documents:
                document.file = name
        documents_by_split = {"": [document for name in names for document in documents_by_split[name]]}
    encode = partial(encode_document, format_name=target.name, options=corpus.options)
    write_parts(
        {name: map(encode, split_documents) for name, split_documents in documents_by_split.items()},
        result,
        corpus.list_input_paths(),
        allow_loss=allow_loss,
        force=force,
        summarize=lambda: summary,
        replaced_patterns=[name + ending for name in SPLIT_NAMES for ending in (target.suffix, "/**/*")],
    )
    return result


def _find_clusters(
    documents: list[Document], corpus: Corpus, split_count: int, group: str | None, stratify: str | None
) -> tuple[list[Partition], list[Cluster]]:
    """Return at least `split_count` clusters. Samples of sentences are divided only if that requires it."""
    partitions = [Partition(document, is_divided=is_table(document)) for document in documents]
    clusters = build_clusters(partitions, corpus.options, group, stratify)
    if len(clusters) < split_count and any(map(is_sentence_sample, documents)):
        corpus.read_summary.add_note(
            "Whole documents cannot fill the splits, so each sample sentence is a unit."
        )
        partitions = [
            Partition(document, is_divided=is_table(document) or is_sentence_sample(document))
            for document in documents
        ]
        clusters = build_clusters(partitions, corpus.options, group, stratify)
    if len(clusters) < split_count:
        constraints = join_names(
            ["documents", "identical texts", *([f"each --group {group}"] if group else [])]
        )
        raise DataError(
            f"the corpus has {format_count(len(clusters), 'indivisible part')}, too few for {split_count} "
            f"splits: {constraints} stay whole"
        )
    return partitions, clusters


def _build_splits(
    partitions: list[Partition], clusters: list[Cluster], assignment: list[str], names: list[str]
) -> dict[str, list[Document]]:
    """Return the documents of each split, in input order."""
    unit_splits = [[""] * len(partition.texts) for partition in partitions]
    for cluster, name in zip(clusters, assignment, strict=True):
        for partition_index, unit in cluster.units:
            unit_splits[partition_index][unit] = name
    documents: dict[str, list[Document]] = {name: [] for name in names}
    for partition, splits in zip(partitions, unit_splits, strict=True):
        for name, document in partition.build_documents(splits or names[:1]).items():
            documents[name].append(document)
    return documents
