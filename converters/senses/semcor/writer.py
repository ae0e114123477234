"""Writes SemCor as XML, or as SGML if the corpus was read from SGML and the output is no `.xml` file."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from corpus_tools.lexicon.item_senses import get_reference_senses
from corpus_tools.lexicon.sense_ids import parse_sense
from corpus_tools.model import Document, SenseItem
from corpus_tools.model.extra_keys import PUNCTUATION
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output
from corpus_tools.writing.xml import encode_xml, escape_text, format_attributes

from ..common.corpus_writer import Attributes
from ..common.metadata import build_metadata_attributes
from ..common.tokenization import TokenizedText
from . import FILENAME, SGML
from .reader import PARAGRAPH_PREFIX, get_default_command


class _ContextPart(NamedTuple):
    metadata: dict[str, str]
    is_sgml: bool
    attributes: Attributes
    markup: bytes


def encode_document(document: Document, _options: ReadOptions) -> _ContextPart:
    round_trip, tokenized = document.origin == "semcor", TokenizedText(document)
    filename = document.extra.get(FILENAME, document.id) if round_trip else document.id
    attrs: Attributes = [("filename", filename or None)]
    attrs += document.extra.items() if round_trip else [("paras", "yes")]
    lines = []
    paragraph_end = ""
    for sentence_number, (sentence, token_range) in enumerate(tokenized.sentences, 1):
        extra = sentence.extra if sentence and round_trip else {}
        if not round_trip and sentence_number == 1:
            extra = {PARAGRAPH_PREFIX + "pnum": "1"}
        if keys := [key for key in extra if key.startswith(PARAGRAPH_PREFIX)]:
            paragraph_attrs = [(key.removeprefix(PARAGRAPH_PREFIX), extra[key] or None) for key in keys]
            lines.append(f"{paragraph_end}<p{format_attributes(paragraph_attrs)}>\n")
            paragraph_end = "</p>\n"
        snum = sentence.id if sentence and round_trip else sentence_number
        lines.append(f"<s{format_attributes([('snum', snum), *extra.items()])}>\n")
        for item, word_range in tokenized.iter_words(token_range):
            lines.append(_serialize_word(tokenized, word_range, item, round_trip=round_trip))
        lines.append("</s>\n")
    markup = encode_xml("".join([*lines, paragraph_end, "</context>\n"]))
    return _ContextPart(document.metadata, round_trip and SGML in document.extra, attrs, markup)


def assemble_parts(parts: Iterable[_ContextPart], output: Output) -> None:
    parts = iter(parts)
    first_part = next(parts, _ContextPart({}, False, [], b""))
    start_tag = encode_xml(f"<contextfile{format_attributes(first_part.metadata.items())}>\n")
    contexts = (
        _serialize_context(part, first_part.metadata) for part in chain([first_part], parts) if part.markup
    )
    is_sgml = first_part.is_sgml and not (output.name or "").removesuffix(".gz").endswith(".xml")
    with output.open() as stream:
        for markup in chain([start_tag], contexts):
            stream.write(re.sub(rb"<[^<>]*>", _unquote_attributes, markup) if is_sgml else markup)
        stream.write(b"</contextfile>\n")


def _serialize_context(part: _ContextPart, root_metadata: dict[str, str]) -> bytes:
    attrs = [*part.attributes, *build_metadata_attributes(part.metadata, root_metadata)]
    return encode_xml(f"<context{format_attributes(attrs)}>\n") + part.markup


def _serialize_word(
    tokenized: TokenizedText, token_range: range, item: SenseItem | None, *, round_trip: bool
) -> str:
    token, form = tokenized.tokens[token_range.start], tokenized.get_text(token_range)
    lemma, pos = (token.lemma, token.pos) if len(token_range) == 1 else (None, None)
    extra = token.extra | (item.extra if item else {}) if round_trip else {}
    lexsn = None
    if item:
        senses = get_reference_senses(item)
        sense_keys = [
            key.partition("%") for key in senses if round_trip or parse_sense(key).notation == "key"
        ]
        lemma, pos = sense_keys[0][0] if sense_keys else item.lemma or lemma, item.pos or pos
        lexsn = ";".join(lex_sense for key_lemma, _, lex_sense in sense_keys if key_lemma == lemma) or None
        if not round_trip:
            # NLTK ignores the key of a word without a sense number. SemCor has 0 for a key that has none.
            extra = {"wnsn": ";".join("0" for _ in lexsn.split(";"))} if lexsn else {"cmd": "tag"}
    if not round_trip:
        form = "_".join(form.split())
    if PUNCTUATION in extra or not (round_trip or item or any(map(str.isalnum, form))):
        punctuation_attributes = format_attributes([("pos", pos), ("lemma", lemma), *extra.items()])
        return f"<punc{punctuation_attributes}>{escape_text(form)}</punc>\n"
    command = extra.get("cmd", get_default_command(extra, has_sense=bool(lexsn)))
    attrs = [("cmd", command), ("rdf", extra.get("rdf")), ("pos", pos), ("lemma", lemma)]
    attrs += [("wnsn", extra.get("wnsn")), ("lexsn", lexsn)]
    return f"<wf{format_attributes([*attrs, *extra.items()])}>{escape_text(form)}</wf>\n"


def _unquote_attributes(tag: re.Match[bytes]) -> bytes:
    # SemCor quotes its separators and notes, and nothing else.
    return re.sub(rb'(?<! sep)(?<! note)="([^\s"\'][^\s"]*)(?<!/)"', rb"=\1", tag[0])
