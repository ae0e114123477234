"""`isst-conll`: the ISST treebank as released for CoNLL 2007, with a multiword's words joined by `_`."""

from corpus_tools.formats import Blinding, Format

from .common.conll import build_conll_reader
from .common.conll.columns import SAFE_EXTRAS

FORMAT = Format(
    "isst-conll",
    "ISST-CoNLL 2007: ten-column CoNLL-X, with multiwords as single tokens",
    holds="sentences, words with their dependencies, and multiwords without gaps",
    suffix=".conll",
    reader=build_conll_reader("isst-conll"),
    released_files=False,
    blinding=Blinding(SAFE_EXTRAS),
)
