"""Reads the XML export of ItalWordNet, in which a `WORD_MEANING` is a synset and a `LITERAL` a sense."""

from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from ..reading.file_prefix import FilePrefix
from ..reading.rules import NOT_WELL_FORMED
from ..reading.source import Source
from ..reading.xml_parser import Element
from .rules import LEXICON_ENCODING
from .sense_ids import parse_pos
from .wordnet import Lexicon, Sense, Synset

_HYPERNYM_RELATIONS = ("has_hyperonym", "has_xpos_hyperonym", "belongs_to_class")
# The Interlingual Index entry is the exact equivalent or, where there is none, the near ones.
_EQUIVALENT_RELATIONS = ("eq_synonym", "eq_near_synonym")
_ENCODING_ERRORS = (etree.ErrorTypes.ERR_INVALID_ENCODING, etree.ErrorTypes.IO_ENCODER)


def is_italwordnet(prefix: FilePrefix) -> bool:
    return "WORD_MEANING" in prefix.tags or {"EXPORT", "WN"} <= set(prefix.tags)


def read_italwordnet(source: Source, lexicon: Lexicon) -> None:
    """Add the synsets and senses of `source` to `lexicon`."""
    for meaning in _iter_meanings(source):
        if not (synset_id := meaning.get("ID")):
            source.fail(NOT_WELL_FORMED, meaning.sourceline or 1, "the attribute 'ID' is missing")
        synset = lexicon.ensure_synset(synset_id)
        pos_tag = meaning.get("PART_OF_SPEECH", "")
        for literal in meaning.iter("LITERAL"):
            lemma, number = literal.get("LEMMA", "").replace("_", " "), literal.get("SENSE", "").strip()
            if not lemma or "\ufffd" in lemma:  # U+FFFD replaces an undecodable byte.
                continue
            if number.isdecimal() and len(number) < 10:
                sense_id = f"{lemma}.{pos_tag.upper()}.{number}"
                lexicon.add_sense(Sense(sense_id, lemma, parse_pos(pos_tag), int(number), synset.id))
            else:
                lexicon.add_sense(Sense(synset.id, lemma, parse_pos(pos_tag), None, synset.id))
        synset.gloss = synset.gloss or (meaning.findtext("GLOSS") or "").strip() or None
        concepts = (meaning.findtext("CONCEPTS") or "").split(",")
        synset.top_concepts = synset.top_concepts or tuple(filter(None, map(str.strip, concepts)))
        _add_relations(meaning, synset, lexicon)


def _iter_meanings(source: Source) -> Iterator[Element]:
    """Stream the `WORD_MEANING` elements of `source`. No DTD or other file is read."""
    with source.open() as stream:
        events = etree.iterparse(
            stream, tag="WORD_MEANING", recover=True, resolve_entities=False, remove_comments=True
        )
        with suppress(etree.XMLSyntaxError):
            for _, element in events:
                yield element
                element.clear()
    for error in events.error_log:
        # A released ItalWordNet export has undecodable bytes. They affect only the words that contain them.
        if error.type in _ENCODING_ERRORS:
            message = "some bytes are not in the file's encoding, so words with them will not be found"
            source.report(LEXICON_ENCODING, error.line, message, "name the encoding in an XML declaration")
        elif error.level >= etree.ErrorLevels.FATAL:
            source.fail(NOT_WELL_FORMED, error.line or 1, error.message.strip())


def _add_relations(meaning: Element, synset: Synset, lexicon: Lexicon) -> None:
    equivalents: dict[str, list[str]] = {relation_type: [] for relation_type in _EQUIVALENT_RELATIONS}
    for relation in meaning.iter("RELATION"):
        relation_type = relation.get("TYPE", "")
        is_hypernym, is_meronym = relation_type in _HYPERNYM_RELATIONS, relation_type.startswith("has_mero")
        if not (is_hypernym or is_meronym or relation_type in equivalents):
            continue
        if any(features.get("NEGATIVE") == "T" for features in relation.iter("FEATURES")):
            continue  # The relation is negated.
        for target in relation.iter("TARGET_WM"):
            if not (target_id := target.get("ID")):
                continue
            if relation_type in equivalents:
                equivalents[relation_type].append(target_id)
                continue
            lexicon.target_lemmas.setdefault(target_id, target.get("LEMMA", "").replace("_", " "))
            if is_hypernym and target_id not in synset.hypernyms:
                synset.hypernyms += (target_id,)
            elif is_meronym and target_id not in synset.meronyms:
                synset.meronyms += (target_id,)
    synset.ili = synset.ili or tuple(next(filter(None, equivalents.values()), ()))
