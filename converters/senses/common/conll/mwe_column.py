"""The column `PARSEME:MWE`: `1:VID` starts an expression, `1` continues it, and `;` separates several."""

import re
from collections import defaultdict
from collections.abc import Iterator

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.model import SenseItem, Token
from corpus_tools.reading.rules import NOT_WELL_FORMED
from corpus_tools.reading.source import Source
from corpus_tools.table.resolution import is_rejected_expression

from ..tokenization import TokenizedText, make_word_span
from .columns import MWE_UNANNOTATED

MALFORMED_EXPRESSION = Rule(
    "malformed-expression",
    "error",
    "A multiword code of a .cupt or .conllulex file is repeated, misplaced or out of sequence, or an "
    "expression does not have its category on its first word.",
)
DEFAULT_CATEGORY = "MWE"
"""The category of a multiword that has none, since the column requires one."""


def read_expressions(
    cells: list[tuple[int, str]], tokens: list[Token], sentence_number: int, source: Source
) -> Iterator[SenseItem]:
    """Return the expressions of one sentence. `cells` pairs an index into `tokens` with that token's cell."""
    items: dict[int, SenseItem] = {}
    for index, cell in cells:
        token = tokens[index]
        if cell == "_":
            token.extra[MWE_UNANNOTATED] = ""
            continue
        for code in dict.fromkeys(cell.split(";")):
            if not (match := re.fullmatch(r"\s*(\d{1,9})(?::(.*\S))?\s*", code)):
                hint = "write *, _, or codes such as 1:VID and 1, joined by ;"
                message = f"{quote_value(code)} is not an expression code"
                source.report(NOT_WELL_FORMED, token.line, message, hint, value=code)
                continue
            number, category = int(match[1]), match[2]
            item_id = f"s{sentence_number}.e{number}"
            item = items.setdefault(number, SenseItem(item_id, multiword=True, line=token.line))
            if category and item.category:
                message = f"expression {number} already starts on line {item.line}"
                hint = f"write {number} alone, or give a new expression its own number"
                source.report(MALFORMED_EXPRESSION, token.line, message, hint, item=item.id, value=code)
            elif not category and not item.words:
                message = f"expression {number} continues here, but no earlier word starts it"
                hint = f"its first word needs {number}:CATEGORY, and numbers restart in each sentence"
                source.report(MALFORMED_EXPRESSION, token.line, message, hint, item=item.id, value=code)
            item.category = item.category or category
            item.words.append(make_word_span(tokens, index))
    return (items[number] for number in sorted(items))


def format_mwe_cells(tokenized: TokenizedText) -> dict[int, str]:
    """Return the cell of each token that is part of a multiword, by token index."""
    codes: dict[int, list[str]] = defaultdict(list)
    mwe_counts: dict[int, int] = defaultdict(int)
    for item in tokenized.document.senses:
        if not (item.is_multiword or item.category) or is_rejected_expression(tokenized.document, item):
            continue
        if not (indices := tokenized.get_item_indices(item)):
            continue
        sentence_index = tokenized.get_sentence_index(indices[0])
        mwe_counts[sentence_index] += 1
        category = "_".join((item.category or "").replace(";", " ").split())
        if category or tokenized.document.origin != "cupt":
            codes[indices.pop(0)].append(f"{mwe_counts[sentence_index]}:{category or DEFAULT_CATEGORY}")
        for index in indices:
            codes[index].append(str(mwe_counts[sentence_index]))
    return {index: ";".join(token_codes) for index, token_codes in codes.items()}
