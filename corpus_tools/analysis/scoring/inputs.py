"""Reads the gold or system input of `score`: a corpus, tables, or standalone key files."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ...exceptions import DataError, UnknownKeyError, UnreadableError, UnusedOptionError, UsageError
from ...findings import Finding
from ...formats import get_reader, get_rule
from ...messages import format_count, join_names
from ...model import Document
from ...options import Condition, ExecutionOptions, Paths, ReadOptions, satisfies_conditions
from ...pipeline.corpus import Corpus, filter_unreadable_findings
from ...pipeline.discovery import InputDiscovery
from ...pipeline.input_groups import DocumentResult, InputGroup
from ...pipeline.objects import Input, list_inputs
from ...reading.files import File
from ...reading.source import Source
from ...results.base import ReadSummary
from ...table.columns import CategoricalColumn
from ...table.conventions import NONE_VALUE
from ...table.judgement_table import JudgementTable
from ...table.resolved_table import resolve_table
from . import input_files
from .extraction import DocumentExtract, DocumentGroups, Extractor
from .scorer import Answer, Excerpts, Scorer

AnswersByScorer = dict[Scorer[Any], list[Answer[Any]]]
READER_OPTIONS = ("text", "key", "item", "annotator", "value", "annotator_from")
_KEY_MISMATCH_CODE = "key-mismatch"
_MAX_MISMATCH_SHARE = 0.01
"""Published keys correct a few answers of their corpus. A system's output differs in many more."""
_KEY_FILE_PROPERTIES = ("document", "lemma", "pos")


class _ScoredCorpus(Corpus):
    """A corpus that records where its key file contradicts the answers inside it."""

    def __init__(self, inputs: Iterable[Input], options: ReadOptions, execution: ExecutionOptions) -> None:
        super().__init__(inputs, options, execution)
        self._mismatches: list[Finding] = []

    def accept_result(self, result: DocumentResult[Any]) -> None:
        super().accept_result(result)
        self._mismatches += (finding for finding in result.findings if finding.code == _KEY_MISMATCH_CODE)

    def report_key_mismatches(self, answer_count: int) -> None:
        """Add a note or, if a key that `--key` does not name contradicts many answers, raise `DataError`."""
        if not self._mismatches:
            return
        first, answers = self._mismatches[0], format_count(len(self._mismatches), "answer")
        if self.options.key is None and len(self._mismatches) > _MAX_MISMATCH_SHARE * answer_count:
            raise DataError(
                f"{first}\n{first.file} contradicts {answers} inside the corpus: if it is a system's output, "
                "move it; if it is the right key, name it with --key"
            )
        self.read_summary.add_note(
            f"{first.file} contradicts {answers} inside the corpus, and the key counts."
        )


class ScoringInput:
    """One side of `score`. The constructor classifies its files, and `read` fills the other attributes."""

    def __init__(
        self, source: Paths, options: ReadOptions, execution: ExecutionOptions, *, is_gold: bool
    ) -> None:
        self.is_gold, self._execution = is_gold, execution
        self._discovery = InputDiscovery(options)  # keeps the copy of standard input alive
        inputs = list_inputs(source)
        paths = [entry for entry in inputs if isinstance(entry, str | os.PathLike)]
        self.name = join_names(map(str, paths), max_items=3) or ("gold" if is_gold else "the system")
        self.files = [
            self._discovery.resolve_path(entry) for entry in inputs if not isinstance(entry, Document)
        ]
        self._inputs: list[Input] = [*self.files, *(entry for entry in inputs if isinstance(entry, Document))]
        prefixes = [prefix for file in self.files if (prefix := input_files.read_prefix(file, options))]
        has_format = is_gold and options.format
        self.key_files = [
            prefix.file for prefix in prefixes if not has_format and input_files.is_key_file(prefix)
        ]
        if self.key_files and len(self.key_files) < len(inputs):
            raise UsageError(f"{self.name}: pass either key files or a corpus; --key names a corpus's key")
        self.header_cells = [] if self.key_files else input_files.list_columns(self.files, options)
        if not is_gold:
            is_detected = all(input_files.count_formats(prefix) == 1 for prefix in prefixes)
            options = replace(options, key=None, format=None if is_detected else options.format)
        self.options = options
        self.corpus: _ScoredCorpus | None = None
        self.unused_options = set(READER_OPTIONS) if self.key_files else set()
        self._with_excerpts = False
        self._disabled_key: Path | None = None
        self.unknown_keys: set[str] = set()
        self.summary = ReadSummary()
        self.documents: list[DocumentExtract] = []
        self.findings: list[Finding] = []
        self.answers: AnswersByScorer = {}
        self.table = JudgementTable.from_rows([])

    def open_corpus(self, **changes: Any) -> None:
        """Apply `changes` to the options, detect the formats, and record the `unused_options`."""
        previous_options, self.options = self.options, replace(self.options, **changes)
        if self.key_files or (self.corpus and self.options == previous_options):
            return
        try:
            self.corpus = _ScoredCorpus(self._inputs, self.options, self._execution)
        except DataError:  # no file is of a known format, but a directory may hold key files
            self.key_files = input_files.list_key_files(self.files, self.options)
            if not self.key_files:
                raise
            self.files, self.unused_options = self.key_files, set(READER_OPTIONS)
            return
        try:
            self.corpus.check_reader_options()
        except UnusedOptionError as error:
            self.unused_options.update(error.names)

    def has_directory(self) -> bool:
        """Return whether an input is a directory or an archive, whose files the constructor does not see."""
        return any(file.suffix == ".zip" or Path(file.path).is_dir() for file in self.files)

    def list_columns(self) -> list[str]:
        """Return the columns of the tables of the opened corpus, including those in directories."""
        files = (entry.file for group in self._list_groups() if _is_table(group) for entry in group.inputs)
        return input_files.list_columns(files, self.options)

    def _list_groups(self) -> list[InputGroup]:
        return self.corpus.input_groups if self.corpus else []

    def open_column(self, name: str) -> Corpus:
        """Return the input as a table whose values are in the column `name`."""
        is_table = all(map(_is_table, self._list_groups()))
        format_name = self.options.format if is_table else input_files.get_generic_table_format()
        return Corpus(self._inputs, replace(self.options, value=(name,), format=format_name), self._execution)

    def disable_keys(self, key_path: Path) -> None:
        """Read the corpus without a key file, because `key_path` belongs to the other side."""
        self._disabled_key = key_path
        self.open_corpus(key=os.devnull)

    def explain_empty(self) -> str:
        """Return the message for gold that has nothing to score."""
        message = f"{self.name} has no senses or labels that can be scored"
        if self._disabled_key:
            key_name = self._disabled_key.name
            return f"{message} apart from {key_name}, which is the system: name gold's key with --key"
        if self.options.where:
            return f"{message} where {join_names(map(str, self.options.where))}"
        return f"{message}; does it need --key?"

    def list_input_paths(self) -> list[Path]:
        return self.corpus.list_input_paths() if self.corpus else [Path(file.path) for file in self.files]

    def list_file_stems(self) -> set[str]:
        """Return the names that tables without an annotator column get from their files."""
        groups = [] if self.options.annotator_from else self._list_groups()
        return {input_file.id for group in groups for input_file in group.inputs}

    def list_annotators(self) -> set[str]:
        names = {answer.annotator for answers in self.answers.values() for answer in answers}
        return set(filter(None, names.union(self.table.annotator.categories)))

    def get_groups(self, key: str) -> dict[str, DocumentGroups]:
        """Return the groups of each document by its id. `key` must be the `by` of the extractor."""
        groups = {document.id: document.groups for document in self.documents if document.groups}
        if self.key_files:
            for answer in (answer for answers in self.answers.values() for answer in answers):
                document = groups.setdefault(
                    answer.document_id or "", DocumentGroups(None, {}, set(_KEY_FILE_PROPERTIES))
                )
                document.item_groups["senses", answer.item_id] = [
                    _get_key_property(answer, key) or NONE_VALUE
                ]
        return groups

    @cached_property
    def excerpts(self) -> Excerpts:
        """The context of each item, which is empty unless the extractor had `with_excerpts`."""
        if not self.documents and self._with_excerpts and self.table.text is not None:
            columns = (self.table.document, self.table.layer, self.table.item)
            keys = zip(*(column.to_numpy() for column in columns), strict=True)
            return dict(zip(keys, self.table.text.to_numpy(), strict=True))
        return {
            (document.id, *key): text
            for document in self.documents
            for key, text in document.excerpts.items()
        }

    def release_content(self) -> None:
        """Free what `read` stored, so that `compare` holds one system at a time."""
        self.documents, self.answers, self.table = [], {}, JudgementTable.from_rows([])

    def read(self, extractor: Extractor, conditions: Sequence[Condition]) -> None:
        """Read the input with those of `conditions` whose key it has. The others are in `unknown_keys`."""
        self._with_excerpts = extractor.with_excerpts
        if self.key_files:
            self._read_key_files(extractor.scorers, conditions)
            return
        while True:
            known = tuple(condition for condition in conditions if condition.key not in self.unknown_keys)
            self.open_corpus(where=known)
            try:
                self._read_corpus(extractor)
                return
            except UnknownKeyError as error:
                self.unknown_keys.update(error.keys)

    def _read_corpus(self, extractor: Extractor) -> None:
        corpus = self.corpus
        assert corpus is not None
        excluded_counts: Counter[str] = Counter()
        if not extractor.by and (table := corpus.read_table()) is not None:
            self.table = resolve_table(table, excluded_counts, keep_repeats=not self.is_gold)
        else:
            self.documents = list(corpus.map(extractor))
            table = JudgementTable.from_rows([row for document in self.documents for row in document.rows])
            texts = (text for document in self.documents for text in document.texts)
            self.table = replace(table, text=CategoricalColumn.from_values(texts))
            for index, scorer in enumerate(extractor.scorers):
                answers = [answer for document in self.documents for answer in document.answer_lists[index]]
                if answers:
                    self.answers[scorer] = answers
            for document in self.documents:
                excluded_counts.update(document.excluded_counts)
        corpus.report_key_mismatches(max(map(len, self.answers.values()), default=0))
        self.summary = corpus.read_summary
        self.summary.add_exclusions(excluded_counts)

    def _read_key_files(self, scorers: Iterable[Scorer[Any]], conditions: Sequence[Condition]) -> None:
        self.summary.files = len(self.key_files)
        scorer = next((scorer for scorer in scorers if scorer.iter_key_answers), None)
        if not scorer or not scorer.iter_key_answers:
            return
        iter_answers = scorer.iter_key_answers
        answers = [answer for file in self.key_files for answer in self._read_key_file(file, iter_answers)]
        for key in dict.fromkeys(condition.key for condition in conditions):
            if key.lower() not in _KEY_FILE_PROPERTIES or not self.is_gold:
                self.unknown_keys.add(key)
                continue
            selected = [condition for condition in conditions if condition.key == key]
            answers = [
                answer for answer in answers if satisfies_conditions(selected, _get_key_property(answer, key))
            ]
        self.answers = {scorer: answers} if answers else {}

    def _read_key_file(
        self, file: File, iter_answers: Callable[[Source], Iterable[Answer[Any]]]
    ) -> list[Answer[Any]]:
        answers: list[Answer[Any]] = []
        source = Source(file, self.options, file.stem)
        with source.catch_read_errors():
            answers.extend(iter_answers(source))
        if (errors := filter_unreadable_findings(source.findings)) and not self.options.skip_invalid:
            raise UnreadableError(errors)
        self.summary.skipped += len(errors)
        self.findings += (finding for finding in source.findings if not get_rule(finding.code).unreadable)
        return answers


def _is_table(group: InputGroup) -> bool:
    return "value" in get_reader(group.format).options


def _get_key_property(answer: Answer[Any], key: str) -> str:
    """Return the value of `key`, which is one of `_KEY_FILE_PROPERTIES`, for an answer in a key file."""
    return (
        answer.document_id if key.lower() == "document" else getattr(answer.value, key.lower(), None)
    ) or ""
