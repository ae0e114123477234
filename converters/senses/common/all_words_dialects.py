"""Distinguishes the all-words files of Senseval from those of ISST."""

import re

from corpus_tools.reading.file_prefix import FilePrefix

from .xml_prefix import decode_xml_prefix

ISST_COMMENT = "<!-- ISST word senses -->\n"
_ISST_PATTERN = (
    rf"{ISST_COMMENT.strip()}|\.mw_\d+[\"']|senseid=[\"'][^\"'<>%]+\.[A-Z]+\.\d|<answer[^<>]* reason="
)
_OTHER_FORMAT_TAGS = frozenset({"lexelt", "instance", "html", "teiHeader"})


def is_dialect(dialect_name: str, prefix: FilePrefix) -> bool:
    return _detect_dialect(prefix) == dialect_name


def _detect_dialect(prefix: FilePrefix) -> str | None:
    """Return `isst`, `senseval` or None.

    ISST's wrapper elements are unknown, so its heads and answers decide.
    """
    tags = set(prefix.tags)
    if not tags or tags & _OTHER_FORMAT_TAGS or prefix.elements[0].get("format"):
        return None
    markup = decode_xml_prefix(prefix)
    has_heads = re.search(r"<head\s(?:[^<>]*\s)?id\s*=", markup)
    is_corpus = prefix.tags[:2] == ["corpus", "text"]
    if not has_heads and not (is_corpus and "<wf" not in markup and "sentence" not in tags):
        return None
    if prefix.options.format in ("isst", "senseval"):
        return prefix.options.format
    if re.search(_ISST_PATTERN, markup):
        return "isst"
    return "senseval" if prefix.root_tag == "corpus" and "text" in tags else None
