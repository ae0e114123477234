"""`semeval-wsd`: SemEval 2007, 2013 and 2015 and the unified WSD framework, with their keys."""

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.model import LAYOUT_PREFIX
from corpus_tools.reading.file_prefix import FilePrefix

from ..common.extra_keys import KEY_LAYOUT

_key_discovery = LazyModule("..common.key_discovery", __name__)
_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)


def recognise_file(prefix: FilePrefix) -> bool:
    other_format_tags = {"head", "sat", "w", "SELECTOR"}
    return prefix.tags[:3] == ["corpus", "text", "sentence"] and other_format_tags.isdisjoint(prefix.tags)


FORMAT = Format(
    "semeval-wsd",
    "SemEval and the unified WSD framework: sentences with instances, and a key",
    holds="sentences, tokens, and instances without gaps or overlaps, each with one set of senses",
    suffix=".xml",
    key_has_document_column=False,
    reader=Reader(recognise_file, _reader.read_documents, _key_discovery.find_key_files, options=("key",)),
    writer=Writer(_writer.encode_document, _writer.assemble_parts),
    blinding=Blinding(
        frozenset({"source", LAYOUT_PREFIX + "bare", LAYOUT_PREFIX + "pos", KEY_LAYOUT}),
        has_chosen_senses=lambda document: document.extra.get(KEY_LAYOUT) == "range",
    ),
)
