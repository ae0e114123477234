"""The entry points `convert`, `write` and `split`.

`conversion` does their work. They are defined here because a dataset card needs statistics and agreement.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar, Unpack

from ..conversion.api import Conversion, get_target_format, write_corpus, write_documents
from ..conversion.publication import open_published_corpus, remove_unpublished
from ..exceptions import DataError, UsageError
from ..formats import get_writer
from ..model import Document
from ..options import OptionKeywords, Paths, StrPath
from ..pipeline.corpus import Corpus
from ..pipeline.objects import validate_document
from ..results.base import ReadSummary

if TYPE_CHECKING:
    import pandas as pd

    from ..conversion.splitting.api import Split

T = TypeVar("T")


def convert(
    paths: Paths,
    output: StrPath,
    *,
    to: str | None = None,
    allow_loss: bool = False,
    force: bool = False,
    keep_ids: bool = False,
    blind: bool = False,
    keep: str | Sequence[str] = (),
    **options: Unpack[OptionKeywords],
) -> Conversion:
    """Convert a corpus to another format.

    Args:
        paths: The files or directories to read.
        output: The file or directory to write, or `-` for standard output.
        to: The target format. Required unless `output` ends in `.xml`, `.jsonl`, `.csv`, `.tsv` or
            `.parquet`.
        allow_loss: Write even if the target format cannot represent all of the annotation.
        force: Overwrite an existing `output`.
        keep_ids: Keep a platform's worker ids instead of replacing them with pseudonyms.
        blind: Write a test set: the text and the items that the task gives, and nothing else.
        keep: With `blind`, the metadata keys, extras and open layers to retain.
        **options: The options that all commands share; see `OptionKeywords`.

    Returns:
        The number of documents written, and the annotation that was lost, omitted or blinded.

    Raises:
        LossError: Annotation would be lost and `allow_loss` is not set. Nothing is written.
        UsageError: The target format is unknown, or `output` cannot be written.
        UnreadableError: An input cannot be read and `skip_invalid` is not set.
    """
    target = get_target_format(output, to)
    keep = [keep] if isinstance(keep, str) else keep
    if keep and not blind:
        raise UsageError("--keep applies only to --blind")
    corpus = open_published_corpus(paths, options, keep_ids=keep_ids)
    # The statistics of a test set would describe its answers.
    summarize = None if blind else partial(_summarize_corpus, corpus)
    return write_corpus(
        corpus,
        output,
        target,
        allow_loss=allow_loss,
        force=force,
        blind=blind,
        keep=keep,
        summarize=summarize,
    )


def write(
    documents: "Document | Iterable[Document] | pd.DataFrame",
    output: StrPath,
    *,
    to: str | None = None,
    allow_loss: bool = False,
    force: bool = False,
    keep_ids: bool = False,
) -> Conversion:
    """Validate documents against the model and write them.

    Args:
        documents: One document, an iterable of documents, or a long or wide DataFrame of judgements.
        output: The file or directory to write, or `-` for standard output.
        to: The target format. Required unless `output` ends in `.xml`, `.jsonl`, `.csv`, `.tsv` or
            `.parquet`.
        allow_loss: Write even if the target format cannot represent all of the annotation.
        force: Overwrite an existing `output`.
        keep_ids: Keep the worker ids of a table that `read` returned, instead of their pseudonyms.

    Returns:
        The number of documents written, and the annotation that was lost or omitted.

    Raises:
        LossError: Annotation would be lost and `allow_loss` is not set. Nothing is written.
        DataError: A document does not conform to the model.
        UsageError: The target format is unknown, or `output` cannot be written.
    """
    target = get_target_format(output, to)
    summarize = None
    if hasattr(documents, "columns"):  # a DataFrame, tested without importing pandas
        corpus = Corpus.from_keywords(documents, {})
        summarize = partial(_summarize_corpus, corpus)
        return write_corpus(corpus, output, target, allow_loss=allow_loss, force=force, summarize=summarize)
    summary = ReadSummary()
    validated: Iterable[Document] = (
        remove_unpublished(validate_document(document, deep=True), summary, keep_ids=keep_ids)
        for document in ([documents] if isinstance(documents, Document) else documents)
    )
    if get_writer(target.name).holds_splits and (validated := list(validated)):
        summarize = partial(_summarize_corpus, Corpus.from_keywords(validated, {}))
    conversion = write_documents(
        validated, output, target, allow_loss=allow_loss, force=force, summarize=summarize
    )
    conversion.read_summary = summary
    return conversion


def split(
    paths: Paths,
    output: StrPath,
    *,
    ratio: str | Sequence[float] = "80:10:10",
    stratify: str | None = None,
    group: str | None = None,
    seed: int = 0,
    to: str = "jsonl",
    allow_loss: bool = False,
    force: bool = False,
    keep_ids: bool = False,
    **options: Unpack[OptionKeywords],
) -> "Split":
    """Split a corpus into train, dev and test sets.

    A document stays whole, a table is split by item, and identical texts go to the same split.

    Args:
        paths: The files or directories to read, or documents, or a DataFrame.
        output: The directory in which `train`, `dev` and `test` are written.
        ratio: The relative sizes, as `TRAIN:DEV:TEST`, `TRAIN:TEST` or a sequence of numbers.
        stratify: A field, item property or metadata key whose values get the same shares in each split.
        group: An item property, such as `lemma` or `verb`, or a metadata key. Each value stays in one split.
        seed: The seed of the random assignment.
        to: The format of the splits.
        allow_loss: Write even if that format cannot represent all of the annotation.
        force: Overwrite existing splits in `output`.
        keep_ids: Keep a platform's worker ids instead of replacing them with pseudonyms.
        **options: The options that all commands share; see `OptionKeywords`.

    Returns:
        The size and the label counts of each split.

    Raises:
        DataError: The corpus has fewer indivisible parts than there are splits, or cannot be read.
        LossError: Annotation would be lost and `allow_loss` is not set. Nothing is written.
        UsageError: An option is invalid, or `output` cannot be written.
    """
    from ..conversion.splitting.api import parse_ratio, split_corpus

    target, shares = get_target_format(output, to), parse_ratio(ratio)
    corpus = open_published_corpus(paths, options, keep_ids=keep_ids)
    return split_corpus(
        corpus,
        output,
        target,
        shares,
        stratify=stratify,
        group=group,
        seed=seed,
        allow_loss=allow_loss,
        force=force,
        summarize=partial(_summarize_corpus, corpus),
    )


class _LoadedCorpus(Corpus):
    """`corpus` with its `documents` in memory, for callbacks that do not modify them."""

    def __init__(self, corpus: Corpus, documents: Sequence[Document]) -> None:
        vars(self).update(vars(corpus))
        self._documents = documents

    def map(
        self, process_document: Callable[[Document], T], *, parallel: bool = True
    ) -> Generator[T, None, None]:
        yield from map(process_document, self._documents)


def _summarize_corpus(corpus: Corpus, documents: Sequence[Document] = ()) -> str:
    """Return the statistics and agreement of `corpus` as Markdown. Its `documents` save reading it again."""
    from ..results.rendering import render_table
    from .agreement.api import compute_agreement
    from .agreement.options import AgreementOptions
    from .statistics.api import compute_statistics

    # Gold is exported alone, but the agreement of the annotators behind it still describes it.
    conditions = tuple(condition for condition in corpus.options.where if condition.key.lower() != "gold")
    selected_corpus = _LoadedCorpus(corpus, documents) if documents else copy(corpus)
    has_gold_condition = conditions != corpus.options.where
    annotated_corpus = (corpus if has_gold_condition else selected_corpus).replace_options(where=conditions)
    selected_corpus.read_summary, annotated_corpus.read_summary = ReadSummary(), ReadSummary()
    sections = []
    for title, compute_result in (
        ("Statistics", partial(compute_statistics, selected_corpus)),
        ("Agreement", partial(compute_agreement, annotated_corpus, settings=AgreementOptions(brief=True))),
    ):
        try:
            tables = [table for table in compute_result().tables() if table.rows]
        except (DataError, UsageError) as error:
            corpus.read_summary.add_note(f"The dataset card has no {title.lower()}: {error}")
            continue
        rendered = [
            render_table(replace(table, rows=table.rows[: table.max_rows]), "markdown") for table in tables
        ]
        sections += [f"## {title}\n", *(rendered or ["No item has judgements by two annotators.\n"])]
    return "\n".join(sections)
