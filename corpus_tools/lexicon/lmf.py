"""Reads WN-LMF, the XML format of the Global WordNet Association, including lexicon extensions."""

import re
from collections.abc import Callable
from html.entities import html5
from xml.parsers import expat

from ..reading.file_prefix import FilePrefix
from ..reading.rules import NOT_WELL_FORMED
from ..reading.source import Source
from .sense_ids import Pos, normalize_sense_key, parse_pos, parse_sense
from .wordnet import Lexicon, Sense, Synset

_Attributes = dict[str, str]

# Open English WordNet encodes a sense key as an XML id, with these escapes or HTML entity names.
_ESCAPED_CHARACTERS = {"ap": "'", "ex": "!", "cm": ",", "cn": ":", "pl": "+", "sl": "/", "sp": "_", "": "-"}
_HTML_ENTITY_NAMES = "apos|colon|excl|num|dollar|percnt|amp|lpar|rpar|ast|plus|comma|sol"
_ESCAPE_PATTERN = f"-({_HTML_ENTITY_NAMES}|{'|'.join(_ESCAPED_CHARACTERS)})-"


def is_lmf(prefix: FilePrefix) -> bool:
    return prefix.root_tag == "LexicalResource"


def read_lmf(source: Source, lexicon: Lexicon) -> None:
    """Add the synsets and senses of `source` to `lexicon`."""
    # A wordnet may be 100 MB, nearly all of it in start tags. Expat reports those without building a tree.
    parser = expat.ParserCreate()
    parser.StartElementHandler = _LmfHandler(parser, lexicon).handle_start_tag
    try:
        with source.open() as stream:
            parser.ParseFile(stream)
    except expat.ExpatError as error:
        source.fail(NOT_WELL_FORMED, error.lineno, expat.ErrorString(error.code))
    except KeyError as error:
        source.fail(NOT_WELL_FORMED, parser.CurrentLineNumber, f"the attribute {error} is missing")
    except (LookupError, ValueError) as error:
        source.fail(NOT_WELL_FORMED, 1, f"its encoding cannot be read: {error}", "save it as UTF-8")


class _LmfHandler:
    """Handles expat's start tags, and tracks the enclosing lexical entry and synset."""

    def __init__(self, parser: expat.XMLParserType, lexicon: Lexicon) -> None:
        self._parser, self._lexicon = parser, lexicon
        self._entry_key: tuple[str, Pos | None] | None = None
        self._entry_id = ""
        self._sense_counts: dict[tuple[str, Pos | None], int] = {}
        self._synset = Synset("")
        self._gloss_parts: list[str] = []
        self._tag_handlers: dict[str, Callable[[_Attributes], None]] = {
            "Lexicon": lambda attributes: self._sense_counts.clear(),
            "ExternalLexicalEntry": self._start_external_entry,
            "LexicalEntry": self._start_entry,
            "Lemma": self._start_lemma,
            "Sense": self._start_sense,
            "Synset": self._start_synset,
            "ExternalSynset": self._start_synset,
            "Definition": self._start_definition,
            "SynsetRelation": self._start_relation,
        }

    def handle_start_tag(self, tag: str, attributes: _Attributes) -> None:
        if tag in self._tag_handlers:
            self._tag_handlers[tag](attributes)

    def _start_external_entry(self, attributes: _Attributes) -> None:
        self._entry_key = entry_key = self._lexicon.lmf_entries.get(attributes["id"])
        if entry_key:
            self._sense_counts[entry_key] = len(self._lexicon.get_senses(*entry_key))

    def _start_entry(self, attributes: _Attributes) -> None:
        self._entry_id = attributes.get("id", "")

    def _start_lemma(self, attributes: _Attributes) -> None:
        pos_tag = attributes.get("partOfSpeech")
        pos = None if pos_tag == "p" else parse_pos(pos_tag)  # In WN-LMF, p is an adposition.
        self._entry_key = attributes["writtenForm"], pos
        self._lexicon.lmf_entries[self._entry_id] = self._entry_key

    def _start_sense(self, attributes: _Attributes) -> None:
        lexicon, sense_id, synset_id = self._lexicon, attributes["id"], attributes["synset"]
        lexicon.aliases[sense_id] = synset_id
        key = attributes.get("dc:identifier", "")
        if "%" in key or ("__" in sense_id and (key := _decode_sense_key(sense_id))):
            lexicon.synset_ids_by_key[normalize_sense_key(sense_id := key)] = synset_id
        if entry_key := self._entry_key:
            number = self._sense_counts[entry_key] = self._sense_counts.get(entry_key, 0) + 1
            if "n" in attributes and re.fullmatch(r"[1-9]\d{0,8}", attributes["n"]):
                number = int(attributes["n"])
            lexicon.add_sense(Sense(sense_id, entry_key[0], entry_key[1], number, synset_id))
        else:  # The sense extends an entry of a lexicon that is not loaded.
            lexicon.ensure_synset(synset_id)

    def _start_synset(self, attributes: _Attributes) -> None:
        self._synset = synset = self._lexicon.ensure_synset(synset_id := attributes["id"])
        if (ili := attributes.get("ili")) and ili != "in":  # "in" proposes a new entry
            synset.ili = (ili,)
        suffix = synset_id[-10:]
        if suffix[:-2].isdecimal() and suffix[-2] == "-" and (offset := parse_sense(suffix).offset):
            self._lexicon.aliases.setdefault(offset, synset_id)

    def _start_definition(self, attributes: _Attributes) -> None:
        self._parser.CharacterDataHandler = self._gloss_parts.append
        self._parser.EndElementHandler = self._end_definition

    def _end_definition(self, tag: str) -> None:
        self._parser.CharacterDataHandler = self._parser.EndElementHandler = None
        self._synset.gloss = self._synset.gloss or "".join(self._gloss_parts)
        self._gloss_parts.clear()

    def _start_relation(self, attributes: _Attributes) -> None:
        relation_type = attributes["relType"]
        if relation_type.endswith("hypernym"):
            self._synset.hypernyms += (attributes["target"],)
        elif "mero" in relation_type:
            self._synset.meronyms += (attributes["target"],)


def _decode_sense_key(sense_id: str) -> str:
    """Return the sense key that `sense_id` encodes, or an empty string."""
    if not (match := re.fullmatch(r"[^-]+-(.+)__([1-5]\.\d\d\.\d\d\..*)", sense_id)):
        return ""
    key = f"{match[1]}%{match[2].replace('.', ':')}"
    return re.sub(_ESCAPE_PATTERN, _unescape_character, key) if "-" in key else key


def _unescape_character(match: re.Match[str]) -> str:
    return _ESCAPED_CHARACTERS.get(match[1]) or html5[match[1] + ";"]
