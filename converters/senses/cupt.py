"""`cupt`: PARSEME's multiword expressions, in an eleventh column of CoNLL-U."""

from corpus_tools.formats import Blinding, Format

from .common.conll import blinding_functions, build_conll_reader, build_conll_writer
from .common.conll.columns import SAFE_EXTRAS

FORMAT = Format(
    "cupt",
    "PARSEME: CoNLL-U with multiword expressions and their categories",
    holds="sentences, words, multiwords within a sentence with their category, and a CoNLL file's senses",
    suffix=".cupt",
    reader=build_conll_reader("cupt"),
    writer=build_conll_writer("cupt"),
    checked_against="rules read in the source of PARSEME's validator, which lacks the category `MWE`",
    blinding=Blinding(SAFE_EXTRAS, blinding_functions.remove_multiwords),
)
