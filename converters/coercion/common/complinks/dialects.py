"""The element and attribute names of the two papers, and dialect detection."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from corpus_tools.model import LAYOUT_PREFIX, Selector, Target
from corpus_tools.reading.file_prefix import FilePrefix


class CompLinkDialect(NamedTuple):
    """The names that one paper uses.

    `root` is this toolkit's choice, as neither paper shows a root element.
    """

    name: str
    root: str
    target_tag: str
    target_id_attribute: str
    selector_attribute: str
    target_attribute: str


ASC = CompLinkDialect("semeval-asc", "asc", "TARGET", "id", "selector_id", "relatedToTarget")
GLML = CompLinkDialect("glml", "glml", "NOUN", "nid", "sID", "relatedToNoun")

SELECTOR, TARGET, COMPLINK, QLINK = "selector", "target", "complink", "qlink"
ROLES = {"selector": SELECTOR, "target": TARGET, "noun": TARGET, "complink": COMPLINK, "qlink": QLINK}
"""The role of each element, by its lowercase name."""
ENDPOINT_ROLES = frozenset({SELECTOR, TARGET})
LINK_ROLES = frozenset({COMPLINK, QLINK})
SENTENCE_TAGS = ("sentence", "s")
"""Elements that are never split into several sentences."""

ELEMENT_NAME = LAYOUT_PREFIX + "element"
"""Key in `extra`: the name of the root element, or of a sentence's wrapper."""
SOURCE_ID = LAYOUT_PREFIX + "id"
"""Key in `extra`: the id in the source file, if an earlier sentence uses it too."""
EXPLICIT_LINK = LAYOUT_PREFIX + "written-out"
"""Key in a link's `extra`: it has no answer, but the file has an element for it."""

# Documentation quotes the markup, and tables and JSON may contain it as text.
_IGNORED_SUFFIXES = (".md", ".rst", ".tex", ".html", ".py", ".ipynb", ".json", ".jsonl", ".csv", ".tsv")
_QUICK_PATTERN = re.compile(b"<(?:SELECTOR|[sS]elector|CompLink|QLink)")
_QUICK_SEARCH_BYTES = 8192
_MARKUP_PATTERN = (
    r"<SELECTOR(\s[^<>]*)?(?<!/)>|(?i:<selector\s+sid\s*=|<(comp|q)link\s[^<>]*\b(selector_id|sid)\s*=)"
)


def recognise_file(dialect: CompLinkDialect, prefix: FilePrefix) -> bool:
    has_dialect_root = prefix.root_tag in (ASC.root, GLML.root)
    # Searching the entire prefix is too slow to do for every input file.
    has_role_tag = any(tag.lower() in ROLES for tag in prefix.tags)
    start = prefix.data[:_QUICK_SEARCH_BYTES].replace(b"\0", b"")
    if not (has_dialect_root or has_role_tag or _QUICK_PATTERN.search(start)):
        return False
    if prefix.file.suffix in _IGNORED_SUFFIXES or prefix.file.stem.lower() == "readme":
        return False
    text = prefix.text.replace("\0", "")  # sufficient to match ASCII patterns in UTF-16
    if has_dialect_root and not re.search(r"(?i)<(target|noun|complink|qlink)\s", text):
        return prefix.root_tag == dialect.root
    is_glml = re.search(r"(?i)<(noun|qlink)[\s>]|\s(relatedToNoun|gramRel)\s*=", text)
    has_markup = has_dialect_root or bool(re.search(_MARKUP_PATTERN, text))
    return has_markup and dialect == (GLML if is_glml else ASC)


def infer_link_pairs(
    selectors: Sequence[Selector], targets: Sequence[Target]
) -> list[tuple[Selector, Target]]:
    """Return the selector-target pairs of a sentence in a test file, which has no links.

    A single selector or target is paired with each of the other kind, and equal counts are paired in
    order. Otherwise each target is paired with the last selector before it.
    """
    if len(selectors) <= 1 or len(targets) <= 1:
        return [(selector, target) for selector in selectors for target in targets]
    if len(selectors) == len(targets):
        return list(zip(selectors, targets, strict=True))
    pairs, index = [], 0
    for target in targets:
        while index + 1 < len(selectors) and selectors[index + 1].spans[0].begin < target.spans[0].begin:
            index += 1
        pairs.append((selectors[index], target))
    return pairs
