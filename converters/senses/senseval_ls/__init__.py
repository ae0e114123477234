"""`senseval-ls`: Senseval's lexical samples, with their keys. Each lexelt is a document."""

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import FilePrefix

_corpus_writer = LazyModule("..common.corpus_writer", __name__)
_key_discovery = LazyModule("..common.key_discovery", __name__)
_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)


def recognise_file(prefix: FilePrefix) -> bool:
    return "lexelt" in prefix.tags[:4]


FORMAT = Format(
    "senseval-ls",
    "Senseval lexical sample: occurrences of chosen lemmas in context, with a key",
    holds="each tagged word or multiword in a context of its own, under its lemma, with one set of senses",
    suffix=".xml",
    reader=Reader(recognise_file, _reader.read_documents, _key_discovery.find_key_files, options=("key",)),
    checked_against="NLTK's Senseval reader, in the tests; it cannot read `<sat>`",
    writer=Writer(_writer.encode_document, _corpus_writer.assemble_parts),
    blinding=Blinding(frozenset({"docsrc", "pos"})),
)
