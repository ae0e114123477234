"""`naf`: the NLP Annotation Format and its predecessor KAF, with senses as external references of terms."""

from corpus_tools.formats import Format, LazyModule, Reader
from corpus_tools.reading.file_prefix import FilePrefix

_reader = LazyModule(".reader", __name__)

ROOT_TAGS = ("NAF", "KAF")


def recognise_file(prefix: FilePrefix) -> bool:
    return prefix.root_tag in ROOT_TAGS


FORMAT = Format(
    "naf",
    "NAF and KAF: words, and terms with their senses as external references",
    holds="sentences, tokens with lemma and POS, and words and multiwords with senses",
    suffix=".naf",
    reader=Reader(recognise_file, _reader.read_documents),
)
