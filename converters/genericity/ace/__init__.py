"""`ace`: the entity mentions of ACE 2004 and 2005, from an APF file and its source text."""

from corpus_tools.formats import Blinding, Format, LazyModule, Reader
from corpus_tools.reading.file_prefix import FilePrefix

_reader = LazyModule(".reader", __name__)

EXTENT = "extent"
"""Key in an item's `extra`: the offsets of the whole mention as `begin-end`, with an exclusive end."""


def recognise_file(prefix: FilePrefix) -> bool:
    return prefix.root_tag == "source_file"


FORMAT = Format(
    "ace",
    "ACE 2004 and 2005: entity mentions that are generic or specific",
    holds="the source text, and the head of each entity mention with its genericity",
    suffix=".xml",
    reader=Reader(recognise_file, _reader.read_documents, _reader.find_source_text, options=("text",)),
    blinding=Blinding(frozenset({EXTENT})),
)
