"""Converts a document of another format to the conventions of CoNLL-U, without loss."""

import re
from dataclasses import replace

from corpus_tools.model import Document, SenseItem, Span, Token

from ..tokenization import TokenizedText
from .columns import COLUMNS_BY_DIALECT, COMMENTS, PLAIN_COMMENTS, SPACING_MISC
from .comments import convert_comments, get_comments, sanitize_sentence_id, store_comments
from .sense_attributes import escape_value, extract_sense_items
from .tag_sets import UNIVERSAL_TAGS, describe_feature_error, get_universal_tag, is_universal_relation


def adapt_document(dialect: str, document: Document) -> Document:
    """Return a copy of `document` with the tags and id comments that the validator of `dialect` expects.

    The cells and comments of a document that was read from `dialect` do not change.
    """
    is_conll = document.origin in COLUMNS_BY_DIALECT
    # A stored corpus may have its sense attributes in MISC instead of in items.
    has_attributes = any(re.search("WSD|MWE=MWE_", token.extra.get("misc", "")) for token in document.tokens)
    if document.origin == dialect and not has_attributes:
        return document
    document = replace(document)
    document.tokens = [replace(token, extra=token.extra.copy()) for token in document.tokens]
    document.senses = [replace(item) for item in document.senses]
    if is_conll and has_attributes:
        extract_sense_items(document)
    if document.origin == dialect:
        return document
    _convert_tags(document, is_conll=is_conll)
    if is_conll and document.origin != "isst-conll":
        document.sentences = [
            _convert_sentence(document, sentence, number, dialect)
            for number, sentence in enumerate(document.sentences, 1)
        ]
    return document


def _convert_sentence(document: Document, sentence: Span, number: int, dialect: str) -> Span:
    default_id, text = f"{sanitize_sentence_id(document.id)}-{number}", document.quote(sentence)
    comments = convert_comments(get_comments(sentence.extra), default_id, text, with_source=dialect == "cupt")
    extra = {key: value for key, value in sentence.extra.items() if key not in (COMMENTS, PLAIN_COMMENTS)}
    store_comments(comments, extra)
    return replace(sentence, extra=extra)


def _convert_tags(document: Document, *, is_conll: bool) -> None:
    """Give each token a universal tag. A token without a lemma or tag gets that of its item."""
    tagged_tokens = _pair_items_with_tokens(document) if document.senses else []
    if not is_conll:
        for item, token in tagged_tokens:
            token.lemma, token.pos = token.lemma or item.lemma, token.pos or item.pos
    shared_tags = [(item, token) for item, token in tagged_tokens if item.pos == token.pos]
    is_isst = is_conll and any(token.pos == "S" for token in document.tokens)
    for token in document.tokens:
        moved_cells = _convert_syntax(token) if is_conll else {}
        if (tag := token.pos) and tag not in UNIVERSAL_TAGS:
            xpos = token.extra.setdefault("xpos", tag)
            if xpos != tag and not is_conll:
                continue
            token.pos = get_universal_tag(xpos if is_isst and len(xpos) > 1 else tag, is_isst=is_isst)
            if xpos != tag:
                moved_cells["CPos"] = tag
                token.pos = get_universal_tag(tag, is_isst=is_isst) if token.pos == "X" else token.pos
        if moved_cells:
            misc = token.extra.pop("misc", None) or token.extra.pop(SPACING_MISC, None)
            attributes = (f"{name}={escape_value(value)}" for name, value in moved_cells.items())
            token.extra["misc"] = "|".join(filter(None, [misc, *attributes]))
    for item, token in shared_tags:
        item.pos = token.pos


def _pair_items_with_tokens(document: Document) -> list[tuple[SenseItem, Token]]:
    """Return each item that covers exactly one token, with that token."""
    tokenized = TokenizedText(document, keep_contractions=True)
    token_identities = set(map(id, document.tokens))
    item_indices = ((item, tokenized.get_item_indices(item)) for item in document.senses)
    pairs = ((item, tokenized.tokens[indices[0]]) for item, indices in item_indices if len(indices) == 1)
    return [(item, token) for item, token in pairs if id(token) in token_identities]


def _convert_syntax(token: Token) -> dict[str, str]:
    """Remove the features and the relation of `token` that are not UD's, and return them for MISC."""
    extra, moved_cells = token.extra, {}
    if describe_feature_error(extra.get("feats", "_")):
        moved_cells["XFeats"] = extra.pop("feats")
    if "deprel" in extra and not is_universal_relation(extra["deprel"]):
        moved_cells["XDeprel"] = extra["deprel"]
        extra["deprel"] = "root" if extra.get("head") == "0" else "dep"
    return moved_cells
