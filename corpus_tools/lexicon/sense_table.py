"""Reads a sense inventory that is a plain table: lemma, part of speech, sense id and definition."""

import re
from collections.abc import Iterator
from itertools import islice

from ..reading.delimited import NumberedRow, detect_delimiter, make_header_scorer, parse_rows_leniently
from ..reading.file_prefix import FilePrefix
from ..reading.rules import SCHEMA_VIOLATION
from ..reading.source import Source, read_universal_lines
from .sense_ids import normalize_sense_key, parse_pos, parse_sense
from .wordnet import Lexicon, Sense

_LEMMA_NAMES = ("lemma", "headword", "word")
_COLUMN_NAMES = {
    "lemma": _LEMMA_NAMES,
    "pos": ("pos", "upos", "partofspeech"),
    "sense": ("senseid", "sense", "sensekey", "synsetid", "synset", "id"),
    "definition": ("definition", "gloss", "def"),
}
_MAX_TITLE_ROWS = 10


def is_sense_table(prefix: FilePrefix) -> bool:
    return _detect_layout(prefix.text) is not None


def read_sense_table(source: Source, lexicon: Lexicon) -> None:
    """Add a sense to `lexicon` for each row of `source`. Rows with one sense id are synonyms."""
    layout = _detect_layout(FilePrefix(source.file, source.options).text)
    assert layout is not None
    delimiter, header_line, indices = layout
    for line, cells in _read_tab_rows(source) if delimiter == "\t" else source.read_rows(delimiter):
        if line <= header_line or not "".join(cells).strip():
            continue
        row = {role: cells[index].strip() for role, index in indices.items() if index < len(cells)}
        if not (row.get("lemma") and row.get("sense")):
            source.fail(SCHEMA_VIOLATION, line, "the row lacks its lemma or its sense id", "fill in both")
        _add_sense(row, lexicon)


def _add_sense(row: dict[str, str], lexicon: Lexicon) -> None:
    sense, sense_id = row["sense"], parse_sense(row["sense"])
    pos = parse_pos(row.get("pos")) or sense_id.pos
    # `1` and `arte_1` identify a sense only together with the lemma and the part of speech.
    is_relative = sense_id.notation in ("number", "numbered")
    synset_id = f"{row['lemma']}.{row.get('pos', '')}.{sense}" if is_relative else sense
    lexicon.add_sense(Sense(sense, row["lemma"], pos, sense_id.number, synset_id))
    synset = lexicon.synsets[synset_id]
    synset.gloss = synset.gloss or row.get("definition") or None
    if sense.startswith("bn:"):
        lexicon.has_babelnet_ids = True
    elif sense_id.notation == "key":
        lexicon.synset_ids_by_key[normalize_sense_key(sense)] = synset_id
    elif sense_id.offset:
        lexicon.aliases.setdefault(sense_id.offset, synset_id)
    elif sense_id.notation == "numbered" and sense_id.lemma != row["lemma"]:  # opaque, such as `sense_7`
        lexicon.aliases.setdefault(sense, synset_id)


def _detect_layout(text: str) -> tuple[str, int, dict[str, int]] | None:
    """Return the delimiter, the line of the header (0 without one) and the index of each column."""
    if delimiter := detect_delimiter(text, make_header_scorer(*_LEMMA_NAMES)):
        for line, cells in islice(parse_rows_leniently(text, delimiter), _MAX_TITLE_ROWS):
            header = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
            indices = {
                role: header.index(name)
                for role, names in _COLUMN_NAMES.items()
                for name in reversed(names)
                if name in header
            }
            if indices.keys() >= {"lemma", "sense"}:
                return delimiter, line, indices
    for delimiter in "\t;,":
        rows = [cells for _, cells in parse_rows_leniently(text, delimiter) if "".join(cells).strip()][:5]
        if rows and all(
            len(cells) == len(_COLUMN_NAMES) and parse_pos(cells[1]) and not cells[1].isdecimal()
            for cells in rows
        ):
            return delimiter, 0, {role: index for index, role in enumerate(_COLUMN_NAMES)}
    return None


def _read_tab_rows(source: Source) -> Iterator[NumberedRow]:
    """Yield one row for each line: a definition may start with a quotation mark that quotes no cell."""
    for line_number, line in enumerate(read_universal_lines(source), 1):
        yield line_number, list(map(_unquote_cell, line.rstrip("\r\n").split("\t")))


def _unquote_cell(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell
