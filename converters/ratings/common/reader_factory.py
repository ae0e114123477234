"""Builds the `Reader` of a `TableDialect`, without importing the dialect or the reading code."""

from collections.abc import Callable
from functools import partial
from typing import Any

from corpus_tools.formats import LazyAttribute, LazyModule, Reader
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.source import Source

_reader = LazyModule(".reader", __name__)


def build_reader(
    dialect: LazyAttribute, recognise: Callable[[FilePrefix], bool], *, is_fallback: bool = False
) -> Reader:
    """Return a reader that parses the files accepted by `recognise` according to `dialect`."""
    return Reader(
        recognise,
        partial(_call_with_dialect, _reader.read_documents, dialect),
        is_fallback=is_fallback,
        reads_files_together=True,
        read_table=partial(_call_with_dialect, _reader.read_judgement_table, dialect),
        options=("item", "annotator", "value"),
    )


def _call_with_dialect(function: LazyAttribute, dialect: LazyAttribute, source: Source) -> Any:
    return function(dialect.load(), source)
