"""The format isst-conll."""

import corpus_tools
from support.files import SAMPLES


def test_read_creates_a_multiword_from_a_token_with_underscores():
    [document] = corpus_tools.read(SAMPLES / "isst-conll")
    [item] = document.senses
    assert (document.origin, item.lemma, item.pos, item.is_multiword) == (
        "isst-conll",
        "di_solito",
        "B",
        True,
    )
