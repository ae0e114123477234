"""`conllulex`: STREUSLE's multiwords and supersenses, in nine further columns of CoNLL-U."""

from corpus_tools.formats import Blinding, Format

from .common.conll import blinding_functions, build_conll_reader
from .common.conll.columns import SAFE_EXTRAS

FORMAT = Format(
    "conllulex",
    "STREUSLE: CoNLL-U with strong and weak multiwords, and supersenses",
    holds="sentences, words with their dependencies, and words and multiwords with a supersense",
    suffix=".conllulex",
    reader=build_conll_reader("conllulex"),
    blinding=Blinding(
        SAFE_EXTRAS, blinding_functions.remove_free_text, has_chosen_senses=lambda _document: True
    ),
)
