"""`isst`: the Senseval-3 Italian all-words task, with the answers inside the XML."""

from collections import Counter
from functools import partial

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.model import Document

from .common.all_words_dialects import ISST_COMMENT, is_dialect

_all_words_reader = LazyModule(".common.all_words_reader", __name__)
_all_words_writer = LazyModule(".common.all_words_writer", __name__)
_corpus_writer = LazyModule(".common.corpus_writer", __name__)
_key_discovery = LazyModule(".common.key_discovery", __name__)


def _remove_derived_lemmas(document: Document, removed_counts: Counter[str]) -> None:
    """Remove lemmas and POS tags that come from sense ids.

    Explicit ones are removed too unless every head has one, because an explicit lemma suggests that the
    word has no sense.
    """
    head_offsets = {span.begin for item in document.senses for span in item.heads}
    head_tokens = [token for token in document.tokens if token.begin in head_offsets]
    if not all(token.lemma for token in head_tokens):
        for token in head_tokens:
            token.lemma = token.pos = None
    token_by_offset = {token.begin: token for token in head_tokens}
    for item in document.senses:
        if item.heads and not item.is_multiword and (head := token_by_offset.get(item.heads[0].begin)):
            removed_counts["lemmas of items"] += bool(item.lemma and not head.lemma)
            item.lemma, item.pos = head.lemma, head.pos


FORMAT = Format(
    "isst",
    "ISST for Senseval-3: Italian words and multiwords with ItalWordNet senses",
    holds="sentences, tokens, and words and multiwords that do not overlap, with senses, reasons and marks",
    suffix=".xml",
    reader=Reader(
        partial(is_dialect, "isst"),
        _all_words_reader.read_documents,
        _key_discovery.find_key_files,
        options=("key",),
    ),
    writer=Writer(
        partial(_all_words_writer.encode_document, "isst"),
        partial(_corpus_writer.assemble_parts, comment=ISST_COMMENT),
    ),
    released_files=False,
    sense_notation="dotted",
    blinding=Blinding(remove_labels=_remove_derived_lemmas),
)
