"""Runs the registered checks on one document, or on a judgement table."""

from collections.abc import Callable, Collection
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from ..findings import Finding, Rule
from ..model import Document
from ..options import Resources
from .registry import CHECKS, CheckContext, RuleCheck, Violation

if TYPE_CHECKING:
    from ..table.judgement_table import JudgementTable

_RULE_MODULES: dict[str, Callable[[Document, CheckContext], object]] = {
    "items": lambda _document, _context: True,
    "spans": lambda _document, context: context.irregular_spans,
    "coercion": lambda document, _: document.coercion.items,
    "genericity": lambda document, _: document.genericity,
    "multiwords": lambda document, _: document.senses or any(token.extra for token in document.tokens),
    "open_layers": lambda document, _: document.layers,
    "ratings": lambda document, _: document.genericity or "row" in [layer.kind for layer in document.layers],
    "senses": lambda document, _: document.senses,
}
"""The modules of `rules` in the order of their findings, each with whether it applies to a document."""

_TABLE_RULE_MODULES = ("items", "ratings")


@cache
def load_checks() -> list[RuleCheck]:
    """Register every rule that no format declares, and return all checks of documents."""
    for name in (".consistency", ".shared_texts", "..lexicon.rules", "..scheme.rules"):
        import_module(name, __package__)
    return _load_module_checks(tuple(_RULE_MODULES))


@cache
def _load_module_checks(module_names: tuple[str, ...]) -> list[RuleCheck]:
    """Import the rule modules `module_names`, and return their checks in that order."""
    modules = [import_module(f".rules.{name}", __package__).__name__ for name in module_names]
    return [check for module in modules for check in CHECKS.values() if check.function.__module__ == module]


def check_document(document: Document, resources: Resources, ignored_codes: Collection[str]) -> list[Finding]:
    """Return the findings of `document`. Only the rule modules that apply to it are imported and run."""
    context = CheckContext(document, resources)
    module_names = tuple(name for name, applies_to in _RULE_MODULES.items() if applies_to(document, context))
    return [
        create_finding(check.rule, violation, document)
        for check in _load_module_checks(module_names)
        if check.rule.code not in ignored_codes
        for violation in check.function(document, context)
    ]


def check_table(
    table: "JudgementTable", resources: Resources, ignored_codes: Collection[str]
) -> dict[str, list[Finding]]:
    """Return what `check_document` would for each document of `table`, by id. Only suspect rows are built."""
    from .suspect_rows import SuspectRows

    assert table.build_documents is not None
    suspects = SuspectRows(table)
    findings: dict[str, list[Finding]] = {
        name: [] for name in table.document.remove_unused_categories().categories
    }
    for check in (
        check for check in _load_module_checks(_TABLE_RULE_MODULES) if check.rule.code not in ignored_codes
    ):
        for document in table.build_documents(suspects.select_rows(check)):
            violations = check.function(document, CheckContext(document, resources))
            findings[document.id] += (
                create_finding(check.rule, violation, document) for violation in violations
            )
    return findings


def create_finding(rule: Rule, violation: Violation, document: Document) -> Finding:
    line, message, hint, item_id, value, repair = violation
    finding = rule.create_finding(
        document.file, line or document.line, message, hint, document=document.id, item=item_id, value=value
    )
    if repair:
        finding.fixable, finding.replacement = True, repair.replacement
    return finding
