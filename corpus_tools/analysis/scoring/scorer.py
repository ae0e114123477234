"""The interface of a scorer, and its inputs."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from ...exceptions import DataError
from ...findings import Finding
from ...messages import quote_value
from ...model import Document
from ...options import ReadOptions
from ...reading.source import Source
from ...table.judgement_table import JudgementTable
from .result import Evaluation

T = TypeVar("T")
Excerpts = Mapping[tuple[str, str, str], str]
"""The context of each item, by document id, layer and item id."""


class Answer(NamedTuple, Generic[T]):
    """One judgement, with `value` in the representation that its scorer uses.

    `fields` are the values of `--field` that select it. `document_id` is None if a key file names none.
    """

    document_id: str | None
    item_id: str
    annotator: str | None
    is_gold: bool
    fields: tuple[str, ...]
    value: T
    file: str


@dataclasses.dataclass
class Submission(Generic[T]):
    """The answers of one annotator or of gold, in file order."""

    name: str
    answers: list[Answer[T]]
    document_files: dict[str, str]
    """The file of each document, by id. It includes the documents without answers."""
    findings: Sequence[Finding]
    """One for each skipped line of a key file."""
    text_checksums: dict[str, int]
    """By id, for each document that the annotator worked on."""
    excerpts: Excerpts
    """Empty unless the wrong items were requested."""


@dataclasses.dataclass
class ScoringContext:
    """What the systems that are scored against one gold have in common."""

    options: ReadOptions
    training_answers: list[Answer[Any]] | None = None
    key_codes: defaultdict[str, dict[Hashable, int]] = dataclasses.field(
        default_factory=lambda: defaultdict(dict)
    )
    """The `key_codes` of each task's `CountMatrix`."""


@dataclasses.dataclass(frozen=True)
class Scorer(Generic[T]):
    """The scoring of one type of annotation. It is pickled, so its functions are module-level."""

    iter_answers: Callable[[Document], Iterable[Answer[T]]]
    """Yields every judgement of a document that this scorer can score."""
    evaluate: Callable[[Submission[T], Submission[T], ScoringContext], Evaluation]
    """Takes gold first and the system second."""
    iter_key_answers: Callable[[Source], Iterable[Answer[T]]] | None = None
    """Reads a standalone key file. The first applicable scorer that has this function is used."""
    iter_table_answers: Callable[[JudgementTable], Iterable[Answer[T]]] | None = None
    """Reads a plain table that is scored against this scorer's answers."""
    has_content: Callable[[T], bool] = bool
    """Whether a value annotates anything. Gold needs at least one that does."""
    fallback_fields: tuple[str, ...] = ()
    """If set, the scorer runs only if `--field` is one of these, or if no other scorer has content."""

    def is_fallback_for(self, field: str | None) -> bool:
        return bool(self.fallback_fields) and (field or "").lower() not in self.fallback_fields


def reject_second_system(item: str, first_file: str, second_file: str) -> NoReturn:
    """Raise `DataError` because two files that were passed as one system both answer `item`."""
    raise DataError(
        f"{first_file} and {second_file} both answer {quote_value(item)}, so they are not one system: "
        "score each of them, or rank them with compare"
    )
