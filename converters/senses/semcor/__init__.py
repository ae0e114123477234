"""`semcor`: SemCor's SGML, and the same with quoted values, as NLTK ships it."""

import re
from collections import Counter

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.model import LAYOUT_PREFIX, Document
from corpus_tools.model.extra_keys import PUNCTUATION
from corpus_tools.reading.file_prefix import FilePrefix

_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)


def _remove_name_classes(document: Document, removed_counts: Counter[str]) -> None:
    """Replace each proper name's lemma, which is its class and so its sense: Atlanta has `location`."""
    name_items = (item for item in document.senses if item.extra.keys() & {"rdf", "pn"})
    name_offsets = {span.begin for item in name_items for span in item.get_spans()}
    for token in document.tokens:
        if token.begin in name_offsets and token.lemma:
            token.lemma = document.quote(token).lower() or None
    for item in document.senses:
        if (spans := item.get_spans()) and spans[0].begin in name_offsets:
            item.lemma = document.quote(spans[0]).lower() or None
            removed_counts["lemmas of proper names"] += 1
    item_offsets = {span.begin for item in document.senses for span in item.get_spans()}
    for record in (*document.senses, *(token for token in document.tokens if token.begin in item_offsets)):
        record.extra = record.extra | {"cmd": "tag"}  # SemCor's flag for a word that has no sense yet


SGML = LAYOUT_PREFIX + "sgml"
FILENAME = LAYOUT_PREFIX + "filename"


def recognise_file(prefix: FilePrefix) -> bool:
    pattern = r"\s*(<[?!][^<>]*>\s*)*<contextfile[\s>]"
    return prefix.first_character == "<" and bool(re.match(pattern, prefix.text[:4096]))


FORMAT = Format(
    "semcor",
    "SemCor: paragraphs and sentences with WordNet senses, as SGML or XML",
    holds="sentences, tokens with lemma and POS, and WordNet keys for words and multiwords without gaps",
    suffix=".xml",
    reader=Reader(recognise_file, _reader.read_documents),
    writer=Writer(_writer.encode_document, _writer.assemble_parts),
    checked_against="NLTK's SemCor reader, in the tests",
    blinding=Blinding(
        frozenset({"paras", "paragraph pnum", "cmd", SGML, FILENAME, PUNCTUATION}), _remove_name_classes
    ),
)
