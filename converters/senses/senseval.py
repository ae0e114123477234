"""`senseval`: the all-words tasks of Senseval-2 and Senseval-3, with their keys."""

from functools import partial

from corpus_tools.formats import Format, LazyModule, Reader, Writer

from .common.all_words_dialects import is_dialect

_all_words_reader = LazyModule(".common.all_words_reader", __name__)
_all_words_writer = LazyModule(".common.all_words_writer", __name__)
_corpus_writer = LazyModule(".common.corpus_writer", __name__)
_key_discovery = LazyModule(".common.key_discovery", __name__)

FORMAT = Format(
    "senseval",
    "Senseval all-words: heads and satellites in running text, with a key",
    holds="tokens, heads and satellites that do not overlap, and one set of senses for each head",
    suffix=".xml",
    reader=Reader(
        partial(is_dialect, "senseval"),
        _all_words_reader.read_documents,
        _key_discovery.find_key_files,
        options=("key",),
    ),
    writer=Writer(partial(_all_words_writer.encode_document, "senseval"), _corpus_writer.assemble_parts),
)
