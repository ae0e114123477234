"""Reads WordNet's `index.sense`: a sense key, a synset offset, a sense number and a count on each line."""

import re

from ..reading.file_prefix import FilePrefix
from ..reading.rules import NOT_WELL_FORMED
from ..reading.source import Source
from .sense_ids import normalize_sense_key, parse_pos
from .wordnet import Lexicon, Sense

_LINE_PATTERN = r"(([^\s%]+)%([1-5]):\S+)\s+(\d{8})\s+(\d{1,9})\b"
_POS_LETTERS = dict(zip("12345", "nvara", strict=True))


def is_sense_index(prefix: FilePrefix) -> bool:
    return any(re.match(_LINE_PATTERN, line) for line in prefix.lines)


def read_sense_index(source: Source, lexicon: Lexicon) -> None:
    """Add the senses of `source` to `lexicon`."""
    match_line = re.compile(_LINE_PATTERN).match
    for line_number, line in enumerate(source.lines(), 1):
        if match := match_line(line):
            key, lemma, synset_type, offset, sense_number = match.groups()
            synset_id, pos = f"{offset}-{_POS_LETTERS[synset_type]}", parse_pos(synset_type)
            lexicon.synset_ids_by_key[normalize_sense_key(key)] = synset_id
            lexicon.add_sense(Sense(key, lemma.replace("_", " "), pos, int(sense_number), synset_id))
        elif line.strip():
            hint = "write a sense key, its synset's offset and its number"
            source.fail(NOT_WELL_FORMED, line_number, "the line is not in index.sense format", hint)
