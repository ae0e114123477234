"""What `convert --blind` keeps of a treebank."""

import re
from collections import Counter

from corpus_tools.model import Document
from corpus_tools.model.extra_keys import CONTRACTION

from .columns import COMMENTS, EMPTY_NODES, MWE_UNANNOTATED, NO_SPACE, SPACING_MISC, has_no_space

_SAFE_COMMENT_PATTERN = r"#\s*(newdoc|newpar|global\.columns|(source_)?sent_id|text)\b"


def remove_free_text(document: Document, removed_counts: Counter[str]) -> None:
    """Reduce comments and MISC, which may contain labels, to the ids, the text and the spacing."""
    for sentence in document.sentences:
        if comments := sentence.extra.get(COMMENTS, "").splitlines():
            retained = [comment for comment in comments if re.match(_SAFE_COMMENT_PATTERN, comment)]
            removed_counts["comments"] += len(comments) - len(retained)
            sentence.extra[COMMENTS] = "\n".join(retained)
        if rows := sentence.extra.get(EMPTY_NODES, "").split("\n")[:-1]:
            sentence.extra[EMPTY_NODES] = "".join(_remove_row_annotation(row) + "\n" for row in rows)
    for token in document.tokens:
        if has_no_space(token.extra.get("misc", "")):
            token.extra[SPACING_MISC] = NO_SPACE
        if CONTRACTION in token.extra:
            token.extra[CONTRACTION] = _remove_row_annotation(token.extra[CONTRACTION])


def _remove_row_annotation(row: str) -> str:
    """Return the stored `row` of a range or an empty node with ten columns, and only the spacing in MISC."""
    cells = row.split("\t")
    return "\t".join([*cells[:9], NO_SPACE if has_no_space("|".join(cells[9:10])) else "_"])


def remove_multiwords(document: Document, removed_counts: Counter[str]) -> None:
    """Set every word's MWE cell to `_`, as in PARSEME's blind files: the task is to find the multiwords."""
    remove_free_text(document, removed_counts)
    removed_counts["multiwords"] += len(document.senses)
    document.senses = []
    for token in document.tokens:
        token.extra = token.extra | {MWE_UNANNOTATED: ""}
