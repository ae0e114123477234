"""Rule-based sentence boundaries, for documents whose source marks none."""

import re

from corpus_tools.model import Document, Span

# A blank line, or final punctuation that follows neither an initial nor a title such as "Mr".
_BOUNDARY_PATTERN = re.compile(
    r"""\n[^\S\n]*\n|[.!?…](?<!\b[A-Z].)(?<!\b[A-Z][rst].)(?<!\bMrs.)["'”’»)]{0,3}(?=\s+[^\sa-z])|[。！？]"""
)


def get_or_infer_sentences(document: Document) -> list[Span]:
    """Return the sentences of `document` or, if it has none, those that its punctuation implies."""
    if document.sentences or not (text := document.text):
        return document.sentences
    sentences, begin = [], 0
    for end in (*(match.end() for match in _BOUNDARY_PATTERN.finditer(text)), len(text)):
        segment = text[begin:end]
        if stripped_length := len(segment.strip()):
            begin = end - len(segment.lstrip())
            sentences.append(Span(begin, begin + stripped_length))
        begin = end
    return sentences
