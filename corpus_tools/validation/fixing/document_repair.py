"""Applies the repairs of all checks to one document."""

from collections.abc import Collection

from ...findings import Finding
from ...model import Document
from ...options import Resources
from ..checking import create_finding, load_checks
from ..registry import CheckContext
from ..repairs import remove_duplicates


def repair_document(
    document: Document, resources: Resources, ignored_codes: Collection[str]
) -> list[Finding]:
    """Repair `document` in place, and return the findings that were repaired.

    One repair can reveal another fault, as a moved span becomes a duplicate, so the checks are repeated.
    """
    changes: list[Finding] = []
    checks = [check for check in load_checks() if check.has_repairs and check.rule.code not in ignored_codes]
    previous_count = -1
    while len(changes) > previous_count:
        previous_count, context = len(changes), CheckContext(document, resources)
        for check in checks:
            violations = [violation for violation in check.function(document, context) if violation.repair]
            for violation in violations:
                changes.append(create_finding(check.rule, violation, document))
                assert violation.repair
                violation.repair.apply()
            if context.duplicates:
                remove_duplicates(document, context)
            if violations:
                context = CheckContext(document, resources)
    return changes
