"""`validate`: reports all findings of a corpus in one run."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, Unpack

from ..exceptions import UsageError
from ..findings import RULES, Finding, Rule
from ..formats import get_rule, import_formats
from ..messages import format_count, quote_value, suggest_choice
from ..model import Document
from ..options import OptionKeywords, Paths, ReadOptions, Resources
from ..pipeline.corpus import Corpus, filter_unreadable_findings
from ..pipeline.input_groups import DocumentResult
from ..reading.gc_control import pause_gc
from ..results.base import Result
from ..results.table import Table
from .checking import check_document, check_table, load_checks
from .registry import CHECKS, CorpusCheck
from .rules.items import DUPLICATE_ID


@dataclass
class ValidationResult(Result):
    """The result of `validate`.

    `counts` has the number of findings for each rule code, including those that `keep` rejected.
    `unreadable` counts the findings that stop other commands, and `fixable` those that `fix` repairs.
    """

    documents: int = 0
    errors: int = 0
    warnings: int = 0
    unreadable: int = 0
    fixable: int = 0
    valid: bool = True
    counts: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)

    @property
    def files(self) -> int:
        return self.read_summary.files

    def as_dict(self) -> dict[str, Any]:
        return {"files": self.files} | super().as_dict()

    def tables(self) -> list[Table]:
        rows = [
            (finding.file, finding.line, finding.severity, finding.code, finding.format_message())
            for finding in self.findings
        ]
        return [
            Table("findings", ["file", "line", "severity", "rule", "message"], rows, self.format_summary())
        ]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if self.fixable:
            yield f"The command fix repairs {format_count(self.fixable, 'finding')}."

    def format_summary(self) -> str:
        """Return one line with the numbers of files, documents, errors and warnings."""
        input_counts = f"{format_count(self.files, 'file')}, {format_count(self.documents, 'document')}"
        return (
            f"{input_counts}: {format_count(self.errors, 'error')}, {format_count(self.warnings, 'warning')}"
        )


class _CheckSettings(NamedTuple):
    ignored_codes: frozenset[str]
    corpus_checks: list[CorpusCheck[Any]]


class _CheckedDocument(NamedTuple):
    id: str
    location: tuple[str, int]
    findings: list[Finding]
    extracts: list[Any]
    """What each of the corpus checks needs of the document."""


def validate(
    paths: Paths,
    *,
    strict: bool = False,
    ignore: Iterable[str] = (),
    consistency: bool = False,
    shared_texts: bool = False,
    keep: Callable[[Finding], bool] | None = None,
    **options: Unpack[OptionKeywords],
) -> ValidationResult:
    """Check a corpus against all rules.

    Args:
        paths: The files, directories or archives to check.
        strict: Whether a warning makes the corpus invalid.
        ignore: The codes of the rules to skip.
        consistency: Whether to list the same words in the same context that are annotated differently.
        shared_texts: Whether to list the texts that occur in more than one of the splits at `paths`.
        keep: Called with each finding as it is produced. Returns whether to store it in the result.
        **options: The options that all commands share.

    Returns:
        The findings, their counts, and whether the corpus is valid.

    Raises:
        UsageError: A path does not exist, or an option or rule code is invalid.
        DataError: The lexicon or the sensemap cannot be read.
    """
    corpus = Corpus.from_keywords(paths, options, validating=True)
    return validate_corpus(
        corpus, strict=strict, ignore=ignore, consistency=consistency, shared_texts=shared_texts, keep=keep
    )


def validate_corpus(
    corpus: Corpus,
    *,
    strict: bool = False,
    ignore: Iterable[str] = (),
    consistency: bool = False,
    shared_texts: bool = False,
    keep: Callable[[Finding], bool] | None = None,
) -> ValidationResult:
    """Check `corpus` against all rules. The keyword parameters are those of `validate`."""
    ignored_codes = parse_rule_codes(ignore)
    corpus_checks = _load_corpus_checks(shared_texts=shared_texts, consistency=consistency)
    result = ValidationResult(read_summary=corpus.read_summary)
    for finding in _iter_findings(corpus, _CheckSettings(ignored_codes, corpus_checks), result):
        result.unreadable += get_rule(finding.code).unreadable
        if finding.code not in ignored_codes:
            result.counts[finding.code] += 1
            result.fixable += finding.fixable
            result.errors += finding.severity == "error"
            result.warnings += finding.severity == "warning"
            if keep is None or keep(finding):
                result.findings.append(finding)
    result.valid = not result.errors and not (strict and result.warnings)
    return result


def rules() -> list[Rule]:
    """List all rules, including those that readers declare.

    Returns:
        The rules, sorted by code.
    """
    import_formats()
    load_checks()
    return sorted(RULES.values(), key=attrgetter("code"))


def parse_rule_codes(arguments: Iterable[str]) -> frozenset[str]:
    """Return the rule codes in the comma-separated `arguments`. Raise `UsageError` for an unknown code."""
    arguments = [arguments] if isinstance(arguments, str) else arguments
    codes = frozenset(code.strip() for argument in arguments for code in argument.split(","))
    if not codes <= RULES.keys():
        load_checks()
    valid_codes = list(RULES) if codes <= RULES.keys() else [rule.code for rule in rules()]
    if unknown_codes := sorted(codes.difference(valid_codes)):
        code = unknown_codes[0]
        raise UsageError(f"there is no rule {code}: {suggest_choice(code, valid_codes)}")
    return codes


def _load_corpus_checks(**is_requested: bool) -> list[CorpusCheck[Any]]:
    """Return the `CORPUS_CHECK` of each module of this package whose name is set in `is_requested`."""
    return [
        import_module(f".{name}", __package__).CORPUS_CHECK for name in is_requested if is_requested[name]
    ]


def _check_document(resources: Resources, settings: _CheckSettings, document: Document) -> _CheckedDocument:
    return _CheckedDocument(
        document.id,
        (document.file, document.line),
        check_document(document, resources, settings.ignored_codes),
        [check.extract(document) for check in settings.corpus_checks],
    )


def _iter_checked_documents(
    corpus: Corpus, settings: _CheckSettings
) -> Iterator[DocumentResult[_CheckedDocument]]:
    """Yield the findings of the reader and of the rules for each document. Tables are checked on columns."""
    resources = corpus.options.resources
    needs_documents = any(check.applies_to_tables for check in settings.corpus_checks)
    group_tables = None if needs_documents else corpus.read_tables(replaces_documents=True)
    if group_tables is None:
        yield from corpus.iter_results(partial(_check_document, resources, settings))
        return
    yield corpus.get_discovery_result()
    for table, result in group_tables:
        reader_findings: defaultdict[str | None, list[Finding]] = defaultdict(list)
        for finding in result.findings:
            reader_findings[finding.document].append(finding)
        with pause_gc():
            findings_by_document = check_table(table, resources, settings.ignored_codes)
        for document_id, findings in findings_by_document.items():
            # The location is for a recurring id, and tables have none.
            document = _CheckedDocument(document_id, (result.file, 1), findings, [])
            yield DocumentResult([document], reader_findings.pop(document_id, []), file=result.file)
        yield replace(result, findings=list(chain.from_iterable(reader_findings.values())))


def _iter_findings(corpus: Corpus, settings: _CheckSettings, result: ValidationResult) -> Iterator[Finding]:
    """Yield the findings of the resources and then of each input. Count the documents in `result`."""
    yield from _iter_resource_findings(corpus.options)
    first_locations: dict[str, tuple[str, int]] = {}
    first_inputs: dict[Hashable, str] = {}
    extracts: defaultdict[CorpusCheck[Any], list[Any]] = defaultdict(list)
    for step in _iter_checked_documents(corpus, settings):
        corpus.record_exclusions(step)
        findings = list(step.findings)
        for document in step.results:
            result.documents += 1
            for check, extract in zip(settings.corpus_checks, document.extracts, strict=False):
                extracts[check].append(extract)
            if any(finding.code not in CHECKS for finding in document.findings):
                load_checks()  # only a worker has imported the rule
            findings += _drop_cascading_findings(document.findings, findings)
            findings += _check_document_id(document, first_locations)
        if findings:
            unique_findings = _deduplicate_findings(findings, step.file, first_inputs)
            yield from sorted(unique_findings, key=attrgetter("file", "line"))
    for check in settings.corpus_checks:
        yield from check.compare(extracts[check])


def _iter_resource_findings(options: ReadOptions) -> Iterator[Finding]:
    """Yield what the loaders report about the files of `--inventory`, `--lexicon` and `--sensemap`."""
    resources = options.resources
    if not (resources.inventory or resources.sensemap or resources.lexicon):
        return
    from ..coercion.inventory import load_inventory
    from ..lexicon import load_lexicon
    from ..lexicon.sensemap import read_sensemap

    if inventory := load_inventory(resources):
        yield from inventory.findings
    sensemap = read_sensemap(resources.sensemap, options) if resources.sensemap else None
    if sensemap:
        yield from sensemap.iter_cycle_findings()
    if lexicon := load_lexicon(resources):
        yield from lexicon.findings
    if sensemap:
        yield from sorted(sensemap.findings, key=attrgetter("code"))


def _deduplicate_findings(
    findings: list[Finding], input_file: str, first_inputs: dict[Hashable, str]
) -> Iterator[Finding]:
    """Yield `findings`, except those in a shared sidecar file that an earlier input has reported.

    `first_inputs` maps each finding in a sidecar file to the input that reported it first.
    """
    for finding in findings:
        key = finding.file, finding.line, finding.code, finding.message
        if finding.file == input_file or first_inputs.setdefault(key, input_file) == input_file:
            yield finding


def _drop_cascading_findings(findings: list[Finding], earlier_findings: list[Finding]) -> list[Finding]:
    """Return `findings` without those that only follow from a record that `earlier_findings` reject."""
    if not (findings and earlier_findings):
        return findings
    from ..scheme.rules import WRONG_ARGUMENT

    wrong_arguments = [finding for finding in earlier_findings if finding.code == WRONG_ARGUMENT.code]
    invalid_ids = {
        finding.item for finding in filter_unreadable_findings(earlier_findings) + wrong_arguments
    } - {None}
    return [
        finding
        for finding in findings
        if not CHECKS[finding.code].skip_if_unreadable or not invalid_ids & {finding.item, finding.value}
    ]


def _check_document_id(
    document: _CheckedDocument, first_locations: dict[str, tuple[str, int]]
) -> list[Finding]:
    """Return a finding if `first_locations` has the id of `document`. Otherwise add the id to it."""
    if document.id not in first_locations:
        first_locations[document.id] = document.location
        return []
    message = "the document id {} is also used at {}:{}".format(
        quote_value(document.id), *first_locations[document.id]
    )
    hint = "give each document its own id"
    return [
        DUPLICATE_ID.create_finding(
            *document.location, message, hint, document=document.id, value=document.id
        )
    ]
