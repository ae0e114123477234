"""Selects whose answers count as gold, and whose as the system."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from ...exceptions import DataError, UsageError
from ...messages import join_names, suggest_choice
from ...options import Condition, satisfies_conditions
from ...table.columns import Indices
from ...table.judgement_table import JudgementTable
from .field_values import FieldValues
from .inputs import ScoringInput
from .scorer import Answer, Submission

T = TypeVar("T")


class AnswerSource(NamedTuple):
    """An annotator or gold. `name` is empty if the input gives none."""

    is_gold: bool
    name: str


@dataclass(frozen=True)
class SourceSelector:
    """Selects among the sources of one input, by `annotator` and by the `--where annotator` conditions."""

    scoring_input: ScoringInput
    annotator: str | None
    conditions: Sequence[Condition]

    def list_candidates(self, sources: Collection[AnswerSource]) -> list[AnswerSource]:
        """Return the sources that may count. Gold input prefers its gold, and system input the others."""
        names = sorted({source.name for source in sources} - {""})
        if self.annotator:
            if self.annotator not in names:
                hint = suggest_choice(self.annotator, names) if names else "it has no named annotators"
                raise UsageError(
                    f"{self._option}: {self.scoring_input.name} has no annotator {self.annotator}: {hint}"
                )
            return [source for source in sources if source.name == self.annotator]
        # A condition applies to the side that has the annotator whom it names.
        conditions = [condition for condition in self.conditions if any(map(condition.matches, names))]
        kept = [source for source in sorted(sources) if satisfies_conditions(conditions, source.name)]
        if self.scoring_input.is_gold:
            return [source for source in sources if source.is_gold] or kept
        # A system may itself be named like gold, as the baseline `majority` is.
        return (
            [source for source in kept if not source.is_gold]
            or [source for source in kept if source.name]
            or kept
        )

    def list_systems(self, sources: Collection[AnswerSource]) -> list[str]:
        """Return the names of the candidates if they are several systems, and otherwise an empty list.

        Tables without an annotator column are named after their files, which may be parts of one system.
        """
        names = [source.name for source in self.list_candidates(sources)]
        return names if len(names) > 1 and not set(names) <= self.scoring_input.list_file_stems() else []

    def select_submission(self, answers: list[Answer[T]]) -> Submission[T]:
        """Return the answers of the one source that counts."""
        scoring_input = self.scoring_input
        sources = list_answer_sources(answers)
        selected = self.list_candidates(sources)
        if not all(source.is_gold for source in selected) or not scoring_input.is_gold:
            self._reject_several(sources)
        if len(selected) < len(sources):
            answers = [answer for answer in answers if (answer.is_gold, answer.annotator or "") in selected]
        names = {None if source.is_gold else source.name for source in selected}
        documents = scoring_input.documents
        return Submission(
            scoring_input.name,
            answers,
            {document.id: document.file for document in documents},
            scoring_input.findings,
            {document.id: document.checksum for document in documents if names & document.sources},
            scoring_input.excerpts,
        )

    def has_rows(self, table: JudgementTable) -> bool:
        """Return whether the selected annotator, if there is one, has any of the rows of one field."""
        if self.annotator and self.annotator in self.scoring_input.list_annotators():
            return bool(table.annotator.build_mask(self.annotator.__eq__).any())
        return True

    def select_values(self, table: JudgementTable) -> FieldValues:
        """Return the rows of one field that count. Gold may have several annotators, to be averaged."""
        sources = list_row_sources(table)
        selected = self.list_candidates(sources)
        if not self.scoring_input.is_gold:
            self._reject_several(sources)
        if len(selected) < len(sources):
            table = table.take(np.isin(_get_source_codes(table), [sources[source] for source in selected]))
        return FieldValues(self.scoring_input.name, table, self.scoring_input.options)

    @property
    def _option(self) -> str:
        return "--gold-annotator" if self.scoring_input.is_gold else "--system-annotator"

    def _reject_several(self, sources: Collection[AnswerSource]) -> None:
        if names := self.list_systems(sources):
            joined_names = join_names((name or "an unnamed annotator" for name in names), max_items=6)
            hint = "create gold with adjudicate" if self.scoring_input.is_gold else "rank them with compare"
            raise DataError(
                f"{self.scoring_input.name} has the answers of {joined_names}: {hint}, "
                f"or select one with {self._option}"
            )


def list_answer_sources(answers: Sequence[Answer[T]]) -> list[AnswerSource]:
    sources = dict.fromkeys((answer.is_gold, answer.annotator or "") for answer in answers)
    return [AnswerSource(*source) for source in sources]


def list_row_sources(table: JudgementTable) -> dict[AnswerSource, int]:
    """Return the sources of the rows of `table`, each with its code."""
    codes = np.flatnonzero(np.bincount(_get_source_codes(table))).tolist()
    return {AnswerSource(bool(code % 2), table.annotator.categories[code // 2]): code for code in codes}


def _get_source_codes(table: JudgementTable) -> Indices:
    return table.annotator.codes * 2 + table.gold
