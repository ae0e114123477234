"""Reads Open Multilingual Wordnet tab files: lemmas and definitions for Princeton WordNet's synsets."""

import re

from ..reading.file_prefix import FilePrefix
from ..reading.rules import NOT_WELL_FORMED
from ..reading.source import Source
from .sense_ids import parse_pos
from .wordnet import Lexicon, Sense

_LEXICAL_GAPS = ("GAP!", "PSEUDOGAP!")
"""These stand in the lemma column if the language has no word for the synset."""


def is_omw(prefix: FilePrefix) -> bool:
    return any(re.match(r"\d{8}-[a-z]\t(\S+:)?(lemma|def|exe)\b", line) for line in prefix.lines)


def read_omw(source: Source, lexicon: Lexicon) -> None:
    """Add the lemmas and definitions of `source` to `lexicon`."""
    for line_number, line in enumerate(source.lines(), 1):
        if not (line := line.strip()) or line.startswith("#"):
            continue
        offset, *fields = line.split("\t")
        if not fields or offset[-2:-1] != "-":
            hint = "write the synset, a type such as ita:lemma, and the word, with tabs between them"
            source.fail(NOT_WELL_FORMED, line_number, "the line is not in OMW tab format", hint)
        synset = lexicon.ensure_synset(offset[:-1] + "a" if offset.endswith("s") else offset)
        synset.ili = (synset.id,)  # These synsets link the wordnets of OMW.
        if len(fields) > 1 and fields[0].endswith("lemma") and fields[1].strip() not in _LEXICAL_GAPS:
            lexicon.add_sense(Sense(synset.id, fields[1], parse_pos(offset[-1]), None, synset.id))
        elif len(fields) > 1 and fields[0].endswith("def"):
            synset.gloss = synset.gloss or fields[-1]
