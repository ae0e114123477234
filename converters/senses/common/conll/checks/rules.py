"""The rules on CoNLL-U and `.cupt` files."""

from corpus_tools.findings import Rule

NO_SENTENCE = Rule("no-sentence", "warning", "A CoNLL file has no sentence. It may be truncated.")
UNTERMINATED_SENTENCE = Rule(
    "unterminated-sentence", "warning", "The last sentence of a CoNLL-U file has no blank line after it."
)
MISPLACED_LINE = Rule(
    "misplaced-line",
    "error",
    "In CoNLL-U, a comment does not precede a sentence, or a blank line ends none or contains white space.",
)
MALFORMED_HEADER = Rule(
    "malformed-header",
    "error",
    "The comment global.columns is not the first line, or that of a .cupt file lacks ID or PARSEME:MWE.",
)
MALFORMED_CELL = Rule(
    "malformed-cell",
    "error",
    "A CoNLL-U cell is empty, has white space where none is allowed, or is filled in where a range or an "
    "empty node must have _.",
)
UNNORMALIZED_TEXT = Rule("unnormalized-text", "error", "A CoNLL-U line is not in Unicode's normal form NFC.")
MALFORMED_WORD_ID = Rule(
    "malformed-word-id",
    "error",
    "A CoNLL-U id has a leading zero or is no number, or an empty node is out of sequence.",
)
UNKNOWN_UPOS = Rule("unknown-upos", "error", "UPOS is not one of the 17 tags of Universal Dependencies.")
UNKNOWN_RELATION = Rule("unknown-relation", "error", "DEPREL is not a relation of Universal Dependencies.")
MALFORMED_FEATURES = Rule(
    "malformed-features", "error", "FEATS is not a sorted list of distinct features such as Number=Sing."
)
MALFORMED_MISC = Rule(
    "malformed-misc", "error", "MISC repeats a standard attribute, or has a wrong or misplaced SpaceAfter."
)
UNKNOWN_HEAD = Rule("unknown-head", "error", "HEAD is neither 0 nor the id of a word of the sentence.")
MALFORMED_TREE = Rule(
    "malformed-tree", "error", "The heads of a sentence form a cycle, or have several roots."
)
MALFORMED_DEPS = Rule(
    "malformed-deps",
    "error",
    "DEPS is not a sorted list of distinct head:relation pairs that connects every node to a root.",
)
MALFORMED_COMMENT = Rule(
    "malformed-comment",
    "error",
    "A CoNLL-U sentence lacks its id or text comment, has one twice or in the wrong form, or repeats an id.",
)
NO_COMMENTS = Rule("no-comments", "warning", "The sentences of a CoNLL-U file have no id and text comments.")
SENTENCE_TEXT_MISMATCH = Rule(
    "sentence-text-mismatch", "error", "The text comment differs from the forms and their SpaceAfter."
)
SENTENCE_TEXT_DOUBTFUL = Rule(
    "sentence-text-doubtful",
    "warning",
    "In a sentence without syntax, the text comment differs from the forms.",
)
UNKNOWN_CATEGORY = Rule(
    "unknown-category", "warning", "The category of an expression in a .cupt file is not one of PARSEME's."
)
