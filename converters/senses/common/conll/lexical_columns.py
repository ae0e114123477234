"""STREUSLE's nine columns: strong and weak multiwords, lexical categories and supersenses."""

import re
from collections.abc import Iterator
from functools import lru_cache

from corpus_tools.messages import quote_value
from corpus_tools.model import LAYOUT_PREFIX, SenseItem, SenseJudgement, Token
from corpus_tools.reading.rules import NOT_WELL_FORMED
from corpus_tools.reading.source import Source

from ..tokenization import make_word_span
from .columns import COLUMNS, LEXICAL_COLUMNS, ConllRow
from .mwe_column import MALFORMED_EXPRESSION

_CODE_PATTERN = re.compile(r"(\d{1,9}):(\d{1,9})")
_WEAK_CATEGORY = "weak"
_COMBINED_TAG = LAYOUT_PREFIX + "lextag"


def read_lexical_items(
    words: list[ConllRow], tokens: list[Token], sentence_number: int, source: Source
) -> Iterator[SenseItem]:
    """Yield the multiwords and the words with a supersense of the sentence `words`, which ends `tokens`."""
    multiwords: dict[str, SenseItem] = {}
    first_index = len(tokens) - len(words)
    for index, (line, row) in enumerate(words, first_index):
        token, values = tokens[index], _parse_cells(tuple(row[len(COLUMNS) :])).copy()
        if "lextag" in values:
            token.extra[_COMBINED_TAG] = values.pop("lextag")
        for key, column, letter in (("smwe", "SMWE", "e"), ("wmwe", "WMWE", "w")):
            if key not in values:
                continue
            if not (match := _CODE_PATTERN.fullmatch(code := values.pop(key))):
                message = f"{column} is {quote_value(code)}"
                source.report(NOT_WELL_FORMED, line, message, "write group:position, such as 1:2", value=code)
                continue
            item_id = f"s{sentence_number}.{letter}{match[1]}"
            if item_id not in multiwords:
                multiwords[item_id] = _create_multiword(item_id, column, values, line)
            item = multiwords[item_id]
            item.words.append(make_word_span(tokens, index))
            if int(match[2]) != len(item.words):
                message = f"{column} is {code}, but this is word {len(item.words)} of group {match[1]}"
                hint = "number the words of a group from 1"
                source.report(MALFORMED_EXPRESSION, line, message, hint, item=item_id, value=code)
        if "ss" in values:
            item = SenseItem(f"s{sentence_number}.t{index - first_index + 1}", pos=token.pos, line=line)
            item.lemma, item.heads = values.pop("lexlemma", token.lemma), [make_word_span(tokens, index)]
            item.judgements = _pop_judgements(values, line)
            yield item
        if values.get("lexlemma") == token.lemma:
            values.pop("lexlemma", None)
        token.extra |= values
    yield from multiwords.values()


@lru_cache(maxsize=1 << 14)
def _parse_cells(cells: tuple[str, ...]) -> dict[str, str]:
    """Return the non-blank `cells` by lowercase column name. The caller must not modify the result."""
    return {
        name.lower(): cell for name, cell in zip(LEXICAL_COLUMNS, cells, strict=True) if cell not in ("_", "")
    }


def _create_multiword(item_id: str, column: str, values: dict[str, str], line: int) -> SenseItem:
    """Return a multiword without words, and remove its cells from the `values` of its first word."""
    item = SenseItem(item_id, multiword=True, line=line)
    if column == "WMWE":
        item.lemma, item.category = values.pop("wlemma", None), _WEAK_CATEGORY
    else:
        item.lemma, item.category = values.pop("lexlemma", None), values.pop("lexcat", None)
        item.judgements = _pop_judgements(values, line)
    return item


def _pop_judgements(values: dict[str, str], line: int) -> list[SenseJudgement]:
    # The second supersense is an adposition's function, not an alternative to the first.
    if "ss" not in values:
        return []
    extra = {"ss2": values.pop("ss2")} if "ss2" in values else {}
    return [SenseJudgement(None, True, (values.pop("ss"),), extra=extra, line=line)]
