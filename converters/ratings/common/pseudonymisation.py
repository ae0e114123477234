"""Replaces worker ids with pseudonyms in every part of a table."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import filterfalse

from corpus_tools.writing.pseudonyms import make_pseudonym

from .column_names import normalize_name
from .extra_columns import ExtraColumns
from .melt import DEFAULT_NAME, MeltedTable
from .personal_data import MAX_ID_LENGTH, has_personal_identifier, has_worker_ids, is_worker_id_column

_MIN_ID_LENGTH = 6
_WORD_PATTERN = r"[^\W_]+"


def pseudonymise_table(
    melted: MeltedTable, extras: ExtraColumns, *, is_platform_export: bool
) -> tuple[MeltedTable, ExtraColumns]:
    """Return `melted` and `extras` with pseudonyms in place of worker ids.

    Unless `is_platform_export`, annotators keep names that no platform assigned.
    """
    table, layout = melted.table, melted.layout
    id_columns = list(filter(is_worker_id_column, extras.judgement_extras))
    dropped = [
        name for name in extras.personal_columns if normalize_name(name).endswith(("id", "mail", "address"))
    ]
    ids = {cell for name in (*id_columns, *dropped) for cell in melted.raw_table[name].categories}
    if is_platform_export or has_worker_ids(layout, table.annotator.categories):
        ids.update(table.annotator.categories)
        annotators = table.annotator.map_categories(_pseudonymise_cell)
        # A file with one worker's ratings is usually named after that worker.
        is_single = len(annotators.list_values()) == 1 and not layout.is_native
        documents = table.document.map_categories(
            lambda name: DEFAULT_NAME if is_single or _has_id(name, ids) else name
        )
        table = replace(table, annotator=annotators, document=documents)
    # An item's number may coincide with a worker's, so numeric ids are replaced only in judgement extras.
    replace_all = Pseudonymiser(ids).replace_ids
    replace_non_numeric = Pseudonymiser(filterfalse(str.isdecimal, ids)).replace_ids
    columns = {
        name: getattr(table, name).map_categories(replace_non_numeric)
        for name in ("document", "item", "label", "text")
    }
    item_extras = {
        name: column.map_categories(replace_non_numeric) for name, column in extras.item_extras.items()
    }
    judgement_extras = {
        name: column.map_categories(_pseudonymise_cell if name in id_columns else replace_all)
        for name, column in extras.judgement_extras.items()
    }
    extras = replace(extras, item_extras=item_extras, judgement_extras=judgement_extras)
    return replace(melted, table=replace(table, **columns)), extras


def _pseudonymise_cell(cell: str) -> str:
    return cell.strip() and make_pseudonym(cell.strip())


def _has_id(document_id: str, ids: set[str]) -> bool:
    words = re.findall(_WORD_PATTERN, document_id)
    return has_personal_identifier(words) or any(
        word in ids for word in (document_id, *words) if len(word) > 2
    )


class Pseudonymiser:
    """Replaces `ids` inside a text, such as a URL or a comment.

    Only long ids that contain a digit, `_` or `@` are replaced, since any other could be an ordinary word.
    """

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = {
            worker_id
            for worker_id in map(str.strip, ids)
            if _MIN_ID_LENGTH <= len(worker_id) <= MAX_ID_LENGTH and re.search(r"[\d_@]", worker_id)
        }
        self._id_lengths = sorted(set(map(len, self._ids)), reverse=True)
        self._make_pseudonym = cache(make_pseudonym)

    def replace_ids(self, text: str) -> str:
        """Return `text` with a pseudonym in place of each id that starts and ends at a word boundary."""
        if len(text) < _MIN_ID_LENGTH or not self._ids:
            return text
        parts: list[str] = []
        offset = 0
        for start in map(re.Match.start, re.finditer(_WORD_PATTERN, text)):
            if start < offset:
                continue
            for length in self._id_lengths:
                end = start + length
                if (candidate := text[start:end]) in self._ids and not text[end : end + 1].isalnum():
                    parts += text[offset:start], self._make_pseudonym(candidate)
                    offset = end
                    break
        return "".join(parts) + text[offset:]
