"""Reads gold once, and evaluates any number of systems against it with the scorer that fits their content."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...exceptions import DataError, UsageError
from ...messages import join_names, suggest_choice
from ...options import Condition, ExecutionOptions, Invocation, OptionKeywords, Paths, ReadOptions
from ...results.base import ReadSummary
from ...table.conventions import is_gold_name
from .extraction import Extractor
from .field_pairing import pair_fields, split_by_field
from .input_setup import Selection, open_inputs
from .inputs import AnswersByScorer, ScoringInput
from .repeated_gold import reject_repeated_gold
from .result import Evaluation
from .scorer import Answer, Scorer, ScoringContext
from .scorers import complinks, metonymy, multiwords, senses, spans
from .scorers.fields import FieldPair, evaluate_fields
from .sources import AnswerSource, SourceSelector, list_answer_sources, list_row_sources

SCORERS: tuple[Scorer[Any], ...] = (
    complinks.SCORER,
    metonymy.SCORER,
    senses.SCORER,
    spans.SCORER,
    multiwords.SCORER,
)
"""The scorers of documents, with any fallback last. `scorers.fields` takes what none of them does."""
_GOLD_ONLY_KEYS = ("document", "gold")


class _Match(NamedTuple):
    """The sources of the system answers that fit gold, and the function that evaluates one selection."""

    sources: list[AnswerSource]
    score_selection: Callable[[SourceSelector], Evaluation]

    def evaluate(self, selector: SourceSelector) -> Evaluation:
        """Return the evaluation of the source that `selector` selects, unless it only repeats gold."""
        evaluation = self.score_selection(selector)
        reject_repeated_gold(selector.scoring_input, evaluation)
        return evaluation


class Evaluator:
    """Evaluates `systems` against `gold`. The constructor reads gold; see `score` for its arguments."""

    def __init__(
        self,
        gold: Paths,
        systems: Sequence[Paths],
        selection: Selection,
        keywords: OptionKeywords,
        *,
        train: Paths | None = None,
        by: str | None = None,
        with_excerpts: bool = False,
    ) -> None:
        options, execution = ReadOptions.from_keywords(keywords), ExecutionOptions.from_keywords(keywords)
        self._selection, self._field = selection, selection.field
        self._annotator_conditions = [entry for entry in options.where if entry.key.lower() == "annotator"]
        self._conditions = [entry for entry in options.where if entry not in self._annotator_conditions]
        options = replace(options, where=())
        configured_options = keywords.get("invocation", Invocation()).configured_options
        self.gold, self.systems = open_inputs(
            gold, systems, selection, options, execution, configured_options
        )
        self._extractor = Extractor(SCORERS, options, True, self._field, by, with_excerpts)
        self.gold.read(self._extractor, self._conditions)
        self._gold_selector = SourceSelector(self.gold, selection.gold_annotator, self._annotator_conditions)
        self._gold_tables = split_by_field(self.gold.table)
        self._gold_fields = {*self._gold_tables, *_list_fields(self.gold.answers)}
        self._expected = self._select_expected()
        self._context = ScoringContext(self.gold.options)
        self._annotators = self.gold.list_annotators()
        if train is not None:
            self._context.training_answers = _read_training_answers(train, options, execution)

    def iter_evaluations(self, names: Sequence[str]) -> Iterator[tuple[str, Evaluation]]:
        """Yield each system's evaluation under its name. Each annotator of an input is a system."""
        for name, system in zip(names, self.systems, strict=True):
            match, selector = self._read_system(system)
            annotators = selector.list_systems(match.sources)
            for annotator in annotators:
                full_name = annotator if len(names) == 1 else f"{name}: {annotator}"
                yield full_name, match.evaluate(replace(selector, annotator=annotator))
            if not annotators:
                yield name, match.evaluate(selector)
            system.release_content()
        self._check_annotator_conditions()

    def evaluate_only_system(self) -> Evaluation:
        match, selector = self._read_system(*self.systems)
        self._check_annotator_conditions()
        return match.evaluate(selector)

    def sum_read_summaries(self) -> ReadSummary:
        return sum((system.summary for system in self.systems), self.gold.summary)

    def _select_expected(self) -> AnswersByScorer:
        """Return the gold answers that `--field` selects, and restrict the gold tables to that field."""
        answers = {
            scorer: answers
            for scorer, answers in self.gold.answers.items()
            if any(scorer.has_content(answer.value) for answer in answers)
        }
        if len(answers) > 1:
            answers = {
                scorer: answers[scorer] for scorer in answers if not scorer.is_fallback_for(self._field)
            }
        if not answers and not self._gold_tables:
            raise DataError(self.gold.explain_empty())
        if field := self._field:
            names = sorted(self._gold_fields)
            matches = [name for name in (field, *names) if name in names and name.lower() == field.lower()]
            if not matches and not (len(names) == 1 and is_gold_name(names[0])):
                raise UsageError(
                    f"--field: {self.gold.name} has no field {field}: {suggest_choice(field, names)}"
                )
            self._field = (matches or names)[0]
            self._gold_tables = {
                name: table for name, table in self._gold_tables.items() if name == self._field
            }
        return _filter_by_field(answers, self._field)

    def _read_system(self, system: ScoringInput) -> tuple[_Match, SourceSelector]:
        scorers = list(self._expected) or [scorer for scorer in SCORERS if scorer.iter_table_answers]
        system.read(
            replace(self._extractor, scorers=scorers, is_gold=False, by=None), self._list_system_conditions()
        )
        for key in sorted(self.gold.unknown_keys & system.unknown_keys):
            raise UsageError(f"--where: neither {self.gold.name} nor {system.name} has the key {key}")
        self._annotators |= system.list_annotators()
        match = self._match_answers(system) or self._match_fields(system) or self._match_table_answers(system)
        if not match:
            fields = sorted({*self._gold_tables, *_list_fields(self._expected, first_only=True)})
            hint = ": select one with --field" if len(fields) > 1 and len(system.table) else ""
            raise DataError(f"{system.name} has no answers for {join_names(fields, 'or')}{hint}")

        return match, SourceSelector(system, self._selection.system_annotator, self._annotator_conditions)

    def _list_system_conditions(self) -> list[Condition]:
        """Return the conditions for a system, without those on its labels, which would hide errors."""
        gold_keys = set(_GOLD_ONLY_KEYS)
        if not self._expected.keys() & {spans.SCORER, multiwords.SCORER}:
            gold_keys |= {"field", "layer", "lemma", "pos", *map(str.lower, self._gold_fields)}
        return [
            condition
            for condition in self._conditions
            if condition.key in self.gold.unknown_keys or condition.key.lower() not in gold_keys
        ]

    def _check_annotator_conditions(self) -> None:
        for condition in self._annotator_conditions:
            if not any(map(condition.matches, self._annotators)):
                names = sorted(self._annotators)
                hint = suggest_choice(condition.value, names) if names else "none is named"
                raise UsageError(f"--where: there is no annotator {condition.value}: {hint}")

    def _match_answers(self, system: ScoringInput) -> _Match | None:
        predicted = _filter_by_field(system.answers, self._field)
        scorers = [scorer for scorer in self._expected if scorer in predicted]
        if len(scorers) > 1:
            fields = _list_fields({scorer: self._expected[scorer] for scorer in scorers}, first_only=True)
            fields |= self._list_table_fields(system)
            raise UsageError(
                f"there are several types of annotation to score: "
                f"use --field with {join_names(sorted(fields), 'or')}"
            )
        if not scorers:
            return None
        return self._build_match(scorers[0], self._expected[scorers[0]], predicted[scorers[0]])

    def _list_table_fields(self, system: ScoringInput) -> set[str]:
        """Return the fields of labels and ratings that gold and `system` share, and that no scorer takes."""
        return (self._gold_tables.keys() & split_by_field(system.table).keys()) - _list_fields(self._expected)

    def _match_table_answers(self, system: ScoringInput) -> _Match | None:
        """Match a plain table on one side with the answers of a scorer that reads tables on the other."""
        for scorer in SCORERS:
            sides = []
            for answers, tables in (
                (self._expected, self._gold_tables),
                (system.answers, split_by_field(system.table)),
            ):
                if scorer in answers:
                    sides.append(answers[scorer])
                elif scorer.iter_table_answers and len(tables) == 1:
                    sides.append(list(scorer.iter_table_answers(*tables.values())))
            if len(sides) == 2 and (scorer in self._expected) != (scorer in system.answers):
                return self._build_match(scorer, *sides)
        return None

    def _build_match(
        self, scorer: Scorer[Any], expected: list[Answer[Any]], predicted: list[Answer[Any]]
    ) -> _Match:
        def evaluate(selector: SourceSelector) -> Evaluation:
            self._check_training_corpus(scorer)
            gold = self._gold_selector.select_submission(expected)
            evaluation = scorer.evaluate(gold, selector.select_submission(predicted), self._context)
            if others := sorted(self._list_table_fields(selector.scoring_input)):
                evaluation.result.remarks.append(
                    f"To score {join_names(others, 'or')}, select it with --field."
                )
            return evaluation

        return _Match(list_answer_sources(predicted), evaluate)

    def _match_fields(self, system: ScoringInput) -> _Match | None:
        tables = split_by_field(system.table)
        if not (names := pair_fields(self._gold_tables, tables, self._gold_fields)):
            return None

        def evaluate(selector: SourceSelector) -> Evaluation:
            self._check_training_corpus(None)
            pairs = []
            for name, (gold_field, system_field) in names.items():
                sides = (self._gold_selector, self._gold_tables[gold_field]), (selector, tables[system_field])
                if all(side.has_rows(table) for side, table in sides):
                    pairs.append(FieldPair(name, *(side.select_values(table) for side, table in sides)))
            if not pairs:
                raise DataError(
                    f"the selected annotators of {self.gold.name} and {system.name} share no field"
                )
            return evaluate_fields(
                pairs, _pair_documents_by_text(self.gold, system), self.gold.excerpts, self._context
            )

        sources = {source for _, field in names.values() for source in list_row_sources(tables[field])}
        return _Match(sorted(sources), evaluate)

    def _check_training_corpus(self, scorer: Scorer[Any] | None) -> None:
        if self._context.training_answers is not None and scorer is not multiwords.SCORER:
            raise UsageError(f"--train applies only to multiwords, which --field {multiwords.FIELD} selects")


def _read_training_answers(
    train: Paths, options: ReadOptions, execution: ExecutionOptions
) -> list[Answer[Any]]:
    shared_options = ReadOptions(encoding=options.encoding, skip_invalid=options.skip_invalid)
    training_input = ScoringInput(train, shared_options, execution, is_gold=True)
    training_input.open_corpus()
    training_input.read(Extractor([multiwords.SCORER], shared_options, is_gold=True), ())
    answers = training_input.answers.get(multiwords.SCORER, [])
    if not any(multiwords.SCORER.has_content(answer.value) for answer in answers):
        raise DataError(f"--train: {training_input.name} has no multiword expressions")
    return [answer for answer in answers if answer.is_gold] or answers


def _pair_documents_by_text(gold: ScoringInput, system: ScoringInput) -> dict[str, str]:
    """Map the id of each system document to that of the only gold document with the same text."""
    counts = Counter(document.checksum for document in gold.documents)
    gold_ids = {
        document.checksum: document.id
        for document in gold.documents
        if document.checksum and counts[document.checksum] == 1
    }
    return {
        document.id: gold_ids[document.checksum]
        for document in system.documents
        if document.checksum in gold_ids
    }


def _list_fields(answers: AnswersByScorer, *, first_only: bool = False) -> set[str]:
    """Return the values of `--field` that select any of `answers`, or only the first for each answer."""
    field_tuples = {answer.fields for answer_list in answers.values() for answer in answer_list}
    return {name for fields in field_tuples for name in (fields[:1] if first_only else fields)}


def _filter_by_field(answers: AnswersByScorer, field: str | None) -> AnswersByScorer:
    if not field:
        return answers
    selected = {
        scorer: [answer for answer in answers[scorer] if field in answer.fields] for scorer in answers
    }
    return {scorer: matches for scorer, matches in selected.items() if matches}
