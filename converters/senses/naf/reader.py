"""Reads the words and terms of NAF and KAF."""

import math
from collections.abc import Iterator
from itertools import groupby

from corpus_tools.lexicon.sense_ids import ALIAS_PREFIX, NO_SENSE_TAGS
from corpus_tools.messages import quote_value
from corpus_tools.model import LAYOUT_PREFIX, Document, SenseItem, SenseJudgement, Span, Token
from corpus_tools.reading.rules import DANGLING_REFERENCE, SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser

from ...common.unknown_elements import store_unknown_element
from ..common.text_builder import TextBuilder, make_token_span
from . import ROOT_TAGS

_INSTANCE_ID_TYPE = "original_id"
_NO_SENSE_KEYS = ("NOWN", "NOANSWER")
"""What converted Senseval corpora have instead of a key. They are read as Senseval's `U`."""
_REFERENCE_TYPES = ("lexical_key", "sense", "babelnet", "synset", "ilidef", "", "sense_number", "wikipedia")
"""The values of `reftype` that name a sense, by preference. The empty string is a missing `reftype`."""

_Reference = tuple[Element, dict[str, str]]
"""An `<externalRef>` and its attributes."""


def read_documents(source: Source) -> Iterator[Document]:
    """Yield the one document of `source`. Layers other than the text and the terms are kept as extras."""
    parser = XmlParser(source)
    root = parser.parse()
    if root.tag not in ROOT_TAGS:
        source.fail(SCHEMA_VIOLATION, parser.get_line(root), f"the root is <{root.tag!s}>", "NAF has <NAF>")
    document = _read_text(root, parser)
    document.metadata = {name.rpartition("}")[2]: value for name, value in root.items()}
    tokens_by_id = {token.id: token for token in document.tokens if token.id}
    for number, term in enumerate(root.iterfind("terms/term"), 1):
        if item := _read_term(term, f"t{number}", tokens_by_id, parser):
            document.senses.append(item)
    for layer in root:
        if layer.tag not in ("raw", "text", "terms"):
            store_unknown_element(layer, document.extra)
    yield document


def _read_text(root: Element, parser: XmlParser) -> Document:
    """Return the text, tokens and sentences. Without a `<raw>` that fits, the words make the text."""
    words, builder = root.findall("text/wf"), TextBuilder(parser.source)
    forms, extras = [(word.text or "").strip() for word in words], [dict(word.items()) for word in words]
    offsets = [_parse_offset(extra.pop("offset", "")) for extra in extras]
    sentence_ids = [extra.pop("sent", None) for extra in extras]
    for index, (word, form, offset, extra) in enumerate(zip(words, forms, offsets, extras, strict=True)):
        is_adjacent = offset >= 0 and offsets[index + 1 : index + 2] == [offset + len(form)]
        token = builder.add_token(form, "" if is_adjacent else " ", parser.get_line(word))
        token.id, token.extra = _pop_id(extra, "wid"), extra
        extra.pop("length", None)
        if index + 1 == len(words) or sentence_ids[index + 1] != sentence_ids[index]:
            builder.end_line()
    document = builder.build_document(parser.source.id, parser.get_line(root))
    if raw_text := root.findtext("raw"):
        pairs = list(zip(forms, offsets, strict=True))
        if all(form and offset >= 0 and raw_text.startswith(form, offset) for form, offset in pairs):
            document.text = raw_text
            for token, (form, offset) in zip(document.tokens, pairs, strict=True):
                token.begin, token.end = offset, offset + len(form)
        else:
            document.extra["raw"] = raw_text
    tagged_tokens = zip(sentence_ids, document.tokens, strict=True)
    for sentence_id, group in groupby(tagged_tokens, key=lambda pair: pair[0]):
        if sentence_id:
            tokens = [token for _, token in group]
            begin, end = tokens[0].begin, tokens[-1].end
            document.sentences.append(Span(begin, end, None, sentence_id, line=tokens[0].line))
    return document


def _parse_offset(offset: str) -> int:
    """Return `offset` as an integer, or -1 if it is invalid."""
    return int(offset) if offset.isascii() and offset.isdecimal() and len(offset) <= 15 else -1


def _pop_id(attributes: dict[str, str], kaf_name: str) -> str | None:
    """Remove NAF's `id` and KAF's `kaf_name` from `attributes`, and return the first that has a value."""
    naf_id, kaf_id = attributes.pop("id", None), attributes.pop(kaf_name, None)
    return naf_id or kaf_id or None


def _read_term(
    term: Element, default_id: str, tokens_by_id: dict[str, Token], parser: XmlParser
) -> SenseItem | None:
    """Return the item of `term`. A single word without references only gives its token a lemma and POS."""
    extra = dict(term.items())
    term_id = _pop_id(extra, "tid") or default_id
    item = SenseItem(term_id, extra.pop("lemma", None) or None, extra.pop("pos", None) or None)
    item.extra, item.line = extra, parser.get_line(term)
    targets: list[Element] = []
    references: list[Element] = []
    for child in term[:]:  # lxml slices an element faster than it iterates over it or evaluates a path
        if (tag := child.tag) == "span":
            targets += child[:]
        elif tag == "externalReferences":
            references += child[:]
        else:
            store_unknown_element(child, extra)
    tokens = []
    for target in targets:
        if target.tag != "target":
            continue
        if token := tokens_by_id.get(word_id := target.get("id", "")):
            tokens.append(token)
        else:
            message, hint = f"there is no word {quote_value(word_id)}", "name the id of a <wf>"
            parser.source.report(
                DANGLING_REFERENCE, parser.get_line(target), message, hint, item=term_id, value=word_id
            )
    if references:
        _read_references(item, references, parser)
    if len(tokens) != 1:
        item.words = list(map(make_token_span, tokens))
        return item if tokens or item.judgements else None
    [token] = tokens
    token.lemma, token.pos = item.lemma, item.pos
    if not item.judgements and item.id == term_id:
        token.extra |= item.extra
        return None
    item.heads, item.multiword = [make_token_span(token)], "_" in (item.lemma or "").strip("_")
    return item


def _read_references(item: SenseItem, references: list[Element], parser: XmlParser) -> None:
    """Give `item` the senses of its preferred inventory. The other inventories are kept as extras."""
    inventories: dict[tuple[str, str], list[_Reference]] = {}
    for element in references:
        if element.tag != "externalRef":
            continue
        if len(element):
            store_unknown_element(element, item.extra)
        attributes = dict(element.items())
        if value := attributes.get("reference", "").strip():
            if (reference_type := attributes.get("reftype", "")) == _INSTANCE_ID_TYPE:
                item.extra[LAYOUT_PREFIX + "term"], item.id = item.id, value
            else:
                inventories.setdefault((reference_type, attributes.get("resource", "")), []).append(
                    (element, attributes)
                )
    if sense_inventories := [key for key in inventories if key[0].lower() in _REFERENCE_TYPES]:
        preferred = min(sense_inventories, key=lambda key: _REFERENCE_TYPES.index(key[0].lower()))
        item.judgements.append(_read_judgement(inventories.pop(preferred), item.lemma, parser))
    for key, entries in inventories.items():
        name = " ".join(filter(None, key)) or "reference"
        item.extra[name] = " ".join([attributes["reference"] for _, attributes in entries])


def _read_judgement(references: list[_Reference], lemma: str | None, parser: XmlParser) -> SenseJudgement:
    """Return the senses of `references`, of one inventory. They are gold if every confidence is 1."""
    first_element, first_attributes = references[0]
    judgement = SenseJudgement(None, True, line=parser.get_line(first_element))
    senses: list[str] = []
    weights: list[float] = []
    for _, attributes in references:
        senses += _parse_senses(attributes, lemma)
        weights += [_parse_confidence(attributes.get("confidence", "1"))] * (len(senses) - len(weights))
    judgement.senses = tuple(senses)
    if weights.count(1) < len(weights):
        judgement.gold, judgement.weights = False, tuple(weights)
    if resource := first_attributes.get("resource"):
        judgement.extra["resource"] = resource
    if first_attributes["reference"] in _NO_SENSE_KEYS:
        judgement.extra["reference"] = first_attributes["reference"]
    return judgement


def _parse_senses(attributes: dict[str, str], lemma: str | None) -> list[str]:
    value, reference_type = attributes["reference"].strip(), attributes.get("reftype", "").lower()
    if reference_type != "lexical_key":
        return [ALIAS_PREFIX + value if reference_type == "wikipedia" else value]
    prefix = f"{'_'.join(lemma.lower().split())}%" if lemma else ""
    keys = ("U" if key in _NO_SENSE_KEYS else key for key in value.split(";") if key)
    return [key if "%" in key or key in NO_SENSE_TAGS else prefix + key for key in keys]


def _parse_confidence(value: str) -> float:
    try:
        confidence = float(value)
    except ValueError:
        return 1
    return confidence if math.isfinite(confidence) else 1
