"""`conllu`: Universal Dependencies treebanks, and sense corpora such as ELEXIS-WSD."""

from corpus_tools.formats import Blinding, Format

from .common.conll import blinding_functions, build_conll_reader, build_conll_writer
from .common.conll.columns import SAFE_EXTRAS

FORMAT = Format(
    "conllu",
    "CoNLL-U: sentences and words with lemma, POS, features, dependencies and senses",
    holds="sentences, words with their ten columns, and words and multiwords with one annotator's senses",
    suffix=".conllu",
    reader=build_conll_reader("conllu"),
    writer=build_conll_writer("conllu"),
    checked_against="`udtools` at level 2, in the tests; a corpus without syntax gets no heads",
    blinding=Blinding(SAFE_EXTRAS, blinding_functions.remove_free_text),
)
