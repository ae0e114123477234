"""Keys of `extra` that the declarations, readers and writers of sense formats share."""

from corpus_tools.model import LAYOUT_PREFIX

KEY_LAYOUT = LAYOUT_PREFIX + "key"
"""Key in a document's `extra`: the layout of the key file that it was read with."""
PREAMBLE = "corpus description"
"""Key in a document's `extra`: the unknown elements that precede it in its file."""
WORD_INDEX = LAYOUT_PREFIX + "word"
"""Key in a span's `extra`: the zero-based index of the word of a contraction that it refers to."""
