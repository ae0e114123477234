"""Checks the cells of the column `PARSEME:MWE` beyond what reading them requires."""

import re

from corpus_tools.messages import quote_value, suggest_choice
from corpus_tools.reading.source import Source

from ..columns import ConllRow
from ..mwe_column import DEFAULT_CATEGORY, MALFORMED_EXPRESSION
from .rules import UNKNOWN_CATEGORY

# Editions 1.1 to 2.0. `NV.` and `AV.` mark deverbal expressions, and `LS.` a category of one language.
_CATEGORIES = """VID LVC.full LVC.cause IRV VPC.full VPC.semi IVPC.full IVPC.semi MVC IAV NotMWE NID
PronID AdjID AdvID DetID AdpID ConjID IntjID"""
_KNOWN_CATEGORIES = (*_CATEGORIES.split(), DEFAULT_CATEGORY)


def check_expressions(rows: list[ConllRow], source: Source, reported_categories: set[str]) -> None:
    """Check the cells of one sentence. A category is reported once, and added to `reported_categories`."""
    word_cells = [(line, row[10]) for line, row in rows if row[0].isdecimal()]
    for line, row in rows:
        if row[10].strip() not in ("*", "_") and not row[0].isdecimal() and row[0] != "_":
            message = f"{row[0]} is no word, but has the code {quote_value(row[10])}"
            source.report(MALFORMED_EXPRESSION, line, message, "write *, and mark its words", value=row[10])
    unannotated_lines = [line for line, row in rows if row[10] == "_"]
    if unannotated_lines and any(cell != "_" for _, cell in word_cells):
        message = "_ marks the line as not annotated, but other words of the sentence are annotated"
        source.report(
            MALFORMED_EXPRESSION, unannotated_lines[0], message, "write * for no expression", value="_"
        )
    for line, cell in word_cells:
        if cell in ("*", "_"):
            continue
        codes = re.findall(r"(?:^|;)(\d{1,9})(?::([^;\s]+))?(?=;|$)", cell)
        if len(set(codes)) < len(codes):
            message = f"{quote_value(cell)} has a code twice"
            source.report(MALFORMED_EXPRESSION, line, message, "remove one", value=cell)
        for number, category in codes:
            if category and not 0 < int(number) <= len(word_cells):
                message = f"the expression has the number {number}, in a sentence of {len(word_cells)} words"
                hint = "number the expressions of each sentence from 1"
                source.report(MALFORMED_EXPRESSION, line, message, hint, value=cell)
            is_known = re.sub(r"^[NA]V\.", "", category) in _KNOWN_CATEGORIES or category.startswith("LS.")
            if category and not is_known and category not in reported_categories:
                reported_categories.add(category)
                message = f"{quote_value(category)} is not a PARSEME category"
                hint = suggest_choice(category, _KNOWN_CATEGORIES)
                source.report(UNKNOWN_CATEGORY, line, message, hint, value=category)
