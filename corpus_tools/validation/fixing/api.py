"""The entry point of `fix`, and its result."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Unpack

from ...conversion.api import get_target_format, has_format_suffix, write_documents
from ...exceptions import DataError, UsageError
from ...findings import Finding
from ...messages import format_count, join_names
from ...model import Document
from ...options import ExecutionOptions, OptionKeywords, Paths, ReadOptions, StrPath
from ...pipeline.corpus import Corpus, filter_unreadable_findings
from ...pipeline.discovery import InputDiscovery, InputFile
from ...pipeline.scheduling import map_in_processes
from ...reading.files import File
from ...reading.gc_control import pause_gc
from ...results.base import Result
from ...results.table import Table
from ...scheme.loader import load_scheme
from ...writing.output import get_suffix
from ..api import parse_rule_codes, validate_corpus
from .document_repair import repair_document
from .file_rewriting import read_input_file, rewrite_file
from .tree_copy import copy_inputs

_MAX_DISPLAYED_FINDINGS = 20


@dataclass
class FixResult(Result):
    """The result of `fix`.

    Attributes:
        changes: The findings that were repaired, located in the input.
        findings: The findings that remain, located in the output.
        valid: Whether the output has no errors.
    """

    output: str
    changes: list[Finding] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    valid: bool = True

    def tables(self) -> list[Table]:
        changes = [
            (f"{change.file}:{change.line}", change.code, change.message, change.replacement or "removed")
            for change in self.changes
        ]
        findings = [
            (f"{finding.file}:{finding.line}", finding.severity, finding.code, finding.format_message())
            for finding in self.findings
        ]
        columns = ["location", "severity", "rule", "message"]
        return [
            Table("changes", ["location", "rule", "was", "now"], changes),
            Table("remaining findings", columns, findings, max_rows=_MAX_DISPLAYED_FINDINGS),
        ]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        changes = format_count(len(self.changes), "change")
        findings = format_count(len(self.findings), "finding")
        yield f"Wrote {self.output} with {changes}. It has {findings}."


def fix(
    paths: Paths,
    output: StrPath,
    *,
    to: str | None = None,
    ignore: Iterable[str] = (),
    allow_loss: bool = False,
    force: bool = False,
    **options: Unpack[OptionKeywords],
) -> FixResult:
    """Write a copy of a corpus in which every fixable finding of `validate` is repaired.

    The copy has the input's format and file names. A file with nothing to repair is copied unchanged.

    Args:
        paths: The files, directories or archives to repair.
        output: The file or directory to write.
        to: Another format to write, for an input format that cannot be written.
        ignore: The codes of the rules whose findings are neither repaired nor reported.
        allow_loss: Whether to rewrite a file even if its format's writer drops something.
        force: Whether to overwrite an existing `output`.
        **options: The options that all commands share, except `where`.

    Returns:
        The changes that were made, and the findings that remain.

    Raises:
        UsageError: An option is invalid, or `output` cannot be written.
        DataError: A repaired file cannot be written in its format without loss.
    """
    if options.get("where") or str(output) == "-":
        raise UsageError(
            "fix writes a complete copy to a file or directory: it takes neither --where nor -o -"
        )
    ignored_codes = parse_rule_codes(ignore)
    corpus = Corpus.from_keywords(paths, options, validating=True)
    result = FixResult(str(output), read_summary=corpus.read_summary)
    input_paths = [path for path in corpus.paths if isinstance(path, str | os.PathLike)]
    has_other_suffix = has_format_suffix(output) and any(
        get_suffix(path) != get_suffix(output) for path in input_paths
    )
    if to or has_other_suffix or not input_paths or "-" in input_paths:
        target = get_target_format(output, to)
        documents = _iter_repaired_documents(corpus, ignored_codes, result)
        write_documents(
            documents, output, target, allow_loss=allow_loss, force=force, inputs=corpus.list_input_paths()
        )
        output_paths: list[StrPath] = [output]
        output_options = ReadOptions(format=target.name, validating=True, resources=corpus.options.resources)
    else:
        output_paths = _repair_files(
            input_paths, corpus, ignored_codes, result, allow_loss=allow_loss, force=force
        )
        output_options = ReadOptions.from_keywords(options, validating=True)
    output_corpus = Corpus(output_paths, output_options, ExecutionOptions.from_keywords(options))
    validation = validate_corpus(output_corpus, ignore=ignored_codes)
    result.findings, result.valid = validation.findings, validation.valid
    return result


def _iter_repaired_documents(
    corpus: Corpus, ignored_codes: Collection[str], result: FixResult
) -> Iterator[Document]:
    for read_result in corpus.iter_results(lambda document: document, parallel=False):
        # Readers have applied the repairs that they report.
        result.changes += (finding for finding in read_result.findings if finding.fixable)
        read_result.findings = [finding for finding in read_result.findings if not finding.fixable]
        corpus.accept_result(read_result)
        for document in read_result.results:
            result.changes += repair_document(document, corpus.options.resources, ignored_codes)
            yield document


def _repair_files(
    paths: list[StrPath],
    corpus: Corpus,
    ignored_codes: Collection[str],
    result: FixResult,
    *,
    allow_loss: bool,
    force: bool,
) -> list[StrPath]:
    """Repair each file at `paths` on its own, copy all to `result.output`, and return the copies' paths."""
    # The copy must keep the tool's own layers and values, so nothing is mapped, rescaled or excluded.
    options = replace(corpus.options, scale=None, missing=(), include_unfinished=True)
    _disable_scheme_map(options)
    discovery = InputDiscovery(options)
    roots = list(map(discovery.resolve_path, paths))
    discovery.add_paths(roots)
    # Byte-identical copies are repaired too, since the output has every file.
    inputs = [entry for entry in discovery.inputs if entry.file not in discovery.sidecar_files]
    new_contents: dict[File, bytes] = {}
    repair_file = partial(_repair_file, inputs, options, ignored_codes, allow_loss=allow_loss)
    sizes = [input_file.file.size for input_file in inputs]
    repairs = map_in_processes(repair_file, range(len(inputs)), corpus.execution.jobs, input_sizes=sizes)
    for input_file, repair in zip(inputs, repairs, strict=True):
        if repair:
            new_contents[input_file.file], changes = repair
            result.changes += changes
    return [*copy_inputs(roots, discovery.sidecar_files, new_contents, result.output, force=force)]


def _disable_scheme_map(options: ReadOptions) -> None:
    if scheme := load_scheme(options.resources).scheme:
        scheme.map = None


def _repair_file(
    inputs: list[InputFile],
    options: ReadOptions,
    ignored_codes: Collection[str],
    index: int,
    *,
    allow_loss: bool,
) -> tuple[bytes, list[Finding]] | None:
    """Return the repaired content of `inputs[index]` and its changes, or None if it stays as it is."""
    _disable_scheme_map(options)  # a spawned worker loads its own scheme
    input_file = replace(inputs[index], id=inputs[index].file.stem)
    with pause_gc():
        content = read_input_file(input_file, options)
        if filter_unreadable_findings(finding for finding in content.findings if not finding.fixable):
            return None  # rewriting the file would drop what cannot be read
        changes = [
            finding for finding in content.findings if finding.fixable and finding.code not in ignored_codes
        ]
        for document in content.documents:
            changes += repair_document(document, options.resources, ignored_codes)
    if not changes:
        return None
    data, lost = rewrite_file(input_file, content, changes, options)
    if data is None or (lost and not allow_loss):
        raise DataError(_explain_refusal(input_file.file, input_file.format, lost))
    return data, sorted(changes, key=lambda change: (change.file, change.line))


def _explain_refusal(file: File, format_name: str, lost: Counter[str]) -> str:
    if not lost:
        return f"nothing was written: {file.name} cannot be rewritten as {format_name}; add --to jsonl"
    losses = join_names(f"{category} ({count:,})" for category, count in lost.items())
    return f"nothing was written: rewriting {file.name} would lose {losses}; add --to jsonl, or --allow-loss"
