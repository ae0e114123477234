"""Schemes: checks documents against a project's rules, and maps a tool's layers onto the typed layers."""

# A reader that supplies a scheme imports this package, and so registers the rules of a worker's findings.
from . import rules as rules
