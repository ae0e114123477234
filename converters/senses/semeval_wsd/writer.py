"""Writes the unified framework's layout, or the original one for a document that was read from SemEval."""

from collections.abc import Iterable

from corpus_tools.lexicon.item_senses import get_reference_senses, infer_lemma_and_pos
from corpus_tools.lexicon.sense_ids import parse_pos
from corpus_tools.model import Document, SenseItem, Token
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output
from corpus_tools.writing.xml import encode_xml, escape_text, format_attributes

from ...common.unknown_elements import format_unknown_elements
from ..common import corpus_writer
from ..common.corpus_writer import (
    Attributes,
    CorpusPart,
    IdAllocator,
    TextElement,
    format_key_entry,
    get_extra_attrs,
)
from ..common.extra_keys import KEY_LAYOUT, PREAMBLE
from ..common.tokenization import TokenizedText
from .reader import BARE_TOKENS, UNIVERSAL_POS

_UNIVERSAL_TAGS = {"noun": "NOUN", "proper noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV"}
_FUNCTION_WORD_TAGS = ("ADP", "CONJ", "DET", "NUM", "PRON", "PRT")


def encode_document(document: Document, _options: ReadOptions) -> CorpusPart:
    return _SemevalEncoder(document).build_part()


def assemble_parts(parts: Iterable[CorpusPart], output: Output) -> None:
    is_unified = output.get_sidecar_path("").endswith(".data")
    corpus_writer.assemble_parts(parts, output, ".gold.key.txt" if is_unified else ".key")


class _SemevalEncoder:
    def __init__(self, document: Document) -> None:
        self.document, self.tokenized, self.ids = document, TokenizedText(document), IdAllocator(document)
        self.round_trip = document.origin == "semeval-wsd"
        self.key_layout = document.extra.get(KEY_LAYOUT) if self.round_trip else None
        self.key_lines: list[str] = []

    def build_part(self) -> CorpusPart:
        document, ids = self.document, self.ids
        lines = [] if ids.is_continuation else ["\n"]
        for sentence_index, (sentence, token_range) in enumerate(self.tokenized.sentences):
            source_id = sentence.id if sentence else None
            sentence_id = ids.get_id(source_id) if source_id else ids.generate_id(f"s{sentence_index:03}")
            attrs = get_extra_attrs(sentence, round_trip=self.round_trip) if sentence else []
            lines.append(f"<sentence{format_attributes([('id', sentence_id), *attrs])}>\n")
            for item, word_range in self.tokenized.iter_words(token_range):
                if item and self.key_layout != "range":
                    lines.append(self._serialize_instance(item, word_range))
                else:
                    lines += map(self._serialize_word, word_range)
            lines.append("</sentence>\n")
        if self.key_layout == "range":
            self._add_range_key_lines()
        attrs = [("id", ids.text_id), *get_extra_attrs(document, round_trip=self.round_trip)]
        text = TextElement("text", attrs, encode_xml("".join(lines)), ids.is_continuation)
        preamble = encode_xml(format_unknown_elements(document, PREAMBLE) if self.round_trip else "")
        return CorpusPart(document.metadata, [text], "".join(self.key_lines).encode(), preamble=preamble)

    def _serialize_word(self, index: int) -> str:
        token, form = self.tokenized.tokens[index], self.tokenized.get_text(range(index, index + 1))
        if not self.round_trip:
            attrs = [("lemma", token.lemma or form.lower()), *_build_pos_attrs(token.pos, None, form)]
        elif BARE_TOKENS in self.document.extra and not (token.lemma or token.pos or token.id or token.extra):
            return escape_text(form) + "\n"
        else:
            attrs = [("id", token.id and self.ids.get_id(token.id)), ("lemma", token.lemma)]
            attrs += [*_restore_pos_attrs(token, token.pos), *token.extra.items()]
        return f"<wf{format_attributes(attrs)}>{escape_text(form)}</wf>\n"

    def _serialize_instance(self, item: SenseItem, token_range: range) -> str:
        token, form = self.tokenized.tokens[token_range.start], self.tokenized.get_text(token_range)
        item_id = self.ids.get_id(item.id)
        if self.round_trip:
            attrs = [("lemma", item.lemma), *_restore_pos_attrs(token, item.pos), *item.extra.items()]
        else:  # systems look an instance up by its lemma and POS, so it must have both
            lemma, pos = infer_lemma_and_pos(item.lemma, item.pos, get_reference_senses(item))
            head_range = self.tokenized.get_range(item.heads[0]) if item.heads else range(0)
            token_lemma = token.lemma if len(token_range) == 1 else None
            lemma = lemma or token_lemma or " ".join(map(self.document.quote, item.get_spans())).lower()
            tag = item.pos or (self.tokenized.tokens[head_range.start].pos if head_range else None)
            attrs = [("lemma", "_".join(lemma.split())), *_build_pos_attrs(tag, pos, form)]
            form = " ".join(form.split())
        group = self.ids.text_id if self.key_layout == "group" else None
        self.key_lines.append(format_key_entry(item, group, item_id))
        return f"<instance{format_attributes([('id', item_id), *attrs])}>{escape_text(form)}</instance>\n"

    def _add_range_key_lines(self) -> None:
        for item in self.document.senses:
            if token_ranges := self.tokenized.get_item_ranges(item):
                first, last = (
                    self.tokenized.tokens[token_ranges[0][0]],
                    self.tokenized.tokens[token_ranges[-1][-1]],
                )
                if first.id and last.id:
                    output_ids = self.ids.get_id(first.id), self.ids.get_id(last.id)
                    self.key_lines.append(format_key_entry(item, None, *output_ids, separator="\t"))


def _restore_pos_attrs(token: Token, pos: str | None) -> Attributes:
    if UNIVERSAL_POS in token.extra:
        return [("pos", token.extra[UNIVERSAL_POS] or None), ("xpos", pos or "")]
    return [("pos", pos)]


def _build_pos_attrs(tag: str | None, pos: str | None, form: str) -> Attributes:
    """Return `pos` in the unified framework's tag set, and `tag` as `xpos` if it differs."""
    fallback_tag = tag if tag in _FUNCTION_WORD_TAGS else "X" if any(map(str.isalnum, form)) else "."
    universal_tag = _UNIVERSAL_TAGS.get(pos or parse_pos(tag) or "", fallback_tag)
    return [("pos", universal_tag), ("xpos", None if tag == universal_tag else tag)]
