"""Tests of the rule registry, and of rules that no format's tests cover."""

import pkgutil
import subprocess
import sys

import pytest

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span
from corpus_tools.validation import rules as rules_package
from corpus_tools.validation.checking import load_checks
from corpus_tools.validation.registry import CHECKS
from support.cli import list_findings
from support.files import SAMPLES


def test_load_checks_imports_every_rule_module():
    module_names = {check.function.__module__.rpartition(".")[2] for check in load_checks()}
    assert module_names == {module.name for module in pkgutil.iter_modules(rules_package.__path__)}


def test_validate_imports_only_the_modules_that_the_input_needs():
    code = "import sys, corpus_tools; corpus_tools.validate(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, SAMPLES / "sitent"], text=True).split()
    assert "corpus_tools.validation.rules.genericity" in modules
    unused_names = ("scheme", "validation.fixing", "validation.consistency", "validation.rules.senses")
    assert {"numpy", *(f"corpus_tools.{name}" for name in unused_names)}.isdisjoint(modules)


def test_check_functions_are_named_after_their_rules():
    codes = {rule.code for rule in corpus_tools.rules()}
    assert CHECKS and CHECKS.keys() <= codes
    for code, check in CHECKS.items():
        assert check.function.__name__ == "check_" + code.replace("-", "_")


@pytest.mark.parametrize(
    ("labels", "second_annotator", "expected"),
    [({}, "A", [("stacked-span", 1)]), ({"label": ("X",)}, "A", [("duplicate-span", 1)]), ({}, "B", [])],
)
def test_validate_distinguishes_stacked_from_duplicate_spans(tmp_path, labels, second_annotator, expected):
    items = [
        OpenItem(item_id, spans=[Span(0, 4)], judgements=[OpenJudgement(annotator, labels=labels)])
        for item_id, annotator in (("a", "A"), ("b", second_annotator))
    ]
    document = Document(id="d", text="Owls hunt.", layers=[OpenLayer("mentions", "span", items=items)])
    corpus_tools.write([document], tmp_path / "corpus.jsonl")
    assert list_findings(tmp_path / "corpus.jsonl") == expected


def test_validate_reports_an_undecodable_inventory_as_bad_inventory(tmp_path):
    (tmp_path / "types.txt").write_bytes(b"\xff\n")
    assert list_findings(SAMPLES / "isst", "--inventory", tmp_path / "types.txt") == [("bad-inventory", 1)]
