"""Reads SemCor. Its SGML is not XML, so one tag scanner reads both variants."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from corpus_tools.messages import quote_value
from corpus_tools.model import Document, SenseItem, SenseJudgement
from corpus_tools.model.extra_keys import PUNCTUATION
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.rules import NOT_WELL_FORMED, SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from ..common.key_discovery import apply_declared_encoding
from ..common.metadata import read_metadata
from ..common.text_builder import TextBuilder, make_token_span
from . import FILENAME, SGML

PARAGRAPH_PREFIX = "paragraph "
"""Prefix of the keys in `extra` under which a paragraph's first sentence stores the attributes of `<p>`."""

# Matches a word with its end tag, any other tag, a comment or declaration, or text outside a word.
_MARKUP_PATTERN = r"""(?sx)(\s*+)(?: <(wf|punc)\b([^<>]*+)>([^<]*+)</\2\s*> | <(/?\w+)([^<>]*+)>
    | <!--.*?(?:-->|\Z) | <[?!][^<>]*+> | (<?[^<]++|<) | \Z)"""
_ATTRIBUTE_PATTERN = r"""([^\s=]++)\s*+=(?:\s*+"([^"]*)"|'([^'<>]*)'(?!\S)|(\S*))|\S+"""
_BLOCK_TAGS = ("contextfile", "context", "p", "s")


class _WordAttributes(NamedTuple):
    lemma: str | None
    pos: str | None
    senses: tuple[str, ...]
    extra: dict[str, str]


def read_documents(source: Source) -> Iterator[Document]:
    scanner = _SemcorScanner(source)
    lines: list[str] = []
    for line in apply_declared_encoding(source, FilePrefix(source.file, source.options)).lines():
        lines.append(line)
        if line.startswith("</context>"):
            yield from scanner.scan_markup("".join(lines))
            lines.clear()
    yield from scanner.scan_markup("".join(lines).rstrip())
    if scanner.open_tags:
        message = f"<{scanner.open_tags[-1]}> is never closed"
        source.report(NOT_WELL_FORMED, scanner.line, message, "the file may be truncated")
        if "context" in scanner.open_tags:
            yield scanner.build_document()


class _SemcorScanner:
    def __init__(self, source: Source) -> None:
        self.source, self.line, self.context_count = source, 1, 0
        self.open_tags: list[str] = []
        self.metadata: dict[str, str] = {}
        self._start_context({})

    def scan_markup(self, markup: str) -> Iterator[Document]:
        for match in re.finditer(_MARKUP_PATTERN, markup):
            space, word_tag, word_attributes, form, tag, tag_attributes, stray_text = match.groups()
            self.line += space.count("\n")
            if word_tag and "context" in self.open_tags:
                self._add_word(word_tag, word_attributes, form)
            elif tag and tag.removeprefix("/") in _BLOCK_TAGS:
                if tag[0] == "/":
                    yield from self._handle_end_tag(tag[1:])
                else:
                    yield from self._handle_start_tag(tag, tag_attributes)
            elif tag in ("wf", "punc"):
                self.source.report(NOT_WELL_FORMED, self.line, f"<{tag}> is not closed", f"add </{tag}>")
                self._malformed_line = self.line
            elif tag:
                self.source.excluded_counts[f"<{tag}> tags, but not their words"] += tag[0] != "/"
            elif (stray_text or word_tag) and self._malformed_line != self.line:
                message = f"{quote_value((stray_text or form).strip())} is outside any word or context"
                self.source.report(SCHEMA_VIOLATION, self.line, message, "put it into a <wf> or <punc>")
            self.line += markup.count("\n", match.end(1), match.end())

    def build_document(self) -> Document:
        source, filename = self.source, self.context_attrs.pop("filename", "")
        if self.context_count == 1 and filename in ("", source.file.stem):
            document_id = source.id
        else:
            document_id = source.id_prefix + filename if filename else f"{source.id}-{self.context_count}"
        document = self.builder.build_document(document_id, self.context_line)
        document.senses, document.extra = self.items, self.context_attrs | {FILENAME: filename}
        read_metadata(document, self.metadata.items())
        return document

    def _start_context(self, attributes: dict[str, str]) -> None:
        self.context_attrs, self.context_line, self.builder = attributes, self.line, TextBuilder(self.source)
        self.items: list[SenseItem] = []
        self.paragraph_attrs: dict[str, str] = {}
        self._malformed_line = 0
        self._start_sentence({})

    def _start_sentence(self, attributes: dict[str, str]) -> None:
        self.sentence_attrs, self.sentence_line = attributes, self.line
        self.first_token_index = len(self.builder.tokens)
        self.id_prefix = f"s{len(self.builder.sentences) + 1}.t"

    def _handle_start_tag(self, tag: str, attribute_text: str) -> Iterator[Document]:
        if tag in self.open_tags:
            message = f"<{tag}> opens inside another <{tag}>"
            self.source.report(NOT_WELL_FORMED, self.line, message, f"add </{tag}> before it")
            yield from self._close_elements(tag)
        self.open_tags.append(tag)
        attributes = _parse_attributes(attribute_text.removesuffix("/"))
        if tag == "s":
            self._start_sentence(attributes)
        elif tag == "p":
            attributes = attributes or {"pnum": ""}
            self.paragraph_attrs = {PARAGRAPH_PREFIX + name: value for name, value in attributes.items()}
        elif tag == "context":
            self.context_count += 1
            self._start_context(attributes | ({SGML: ""} if re.search("=[^\"']", attribute_text) else {}))
        else:
            self.metadata = attributes
        if attribute_text.endswith("/"):
            yield from self._close_elements(tag)

    def _handle_end_tag(self, tag: str) -> Iterator[Document]:
        if self.open_tags[-1:] != [tag]:
            problem = f"comes before </{self.open_tags[-1]}>" if tag in self.open_tags else "closes nothing"
            message = f"</{tag}> {problem}"
            self.source.report(NOT_WELL_FORMED, self.line, message, "check the tags before it")
        yield from self._close_elements(tag)

    def _close_elements(self, tag: str) -> Iterator[Document]:
        while tag in self.open_tags:
            closed_tag = self.open_tags.pop()
            if closed_tag == "s" and "context" in self.open_tags:
                sentence_id = self.sentence_attrs.pop("snum", None)
                extra = self.sentence_attrs | self.paragraph_attrs
                self.builder.add_sentence(self.first_token_index, sentence_id, extra, self.sentence_line)
                self.builder.end_line()
                self.paragraph_attrs = {}
            elif closed_tag == "context":
                yield self.build_document()

    def _add_word(self, tag: str, attribute_text: str, form: str) -> None:
        lemma, pos, senses, extra = _parse_word(tag, attribute_text)
        token = self.builder.add_token(_unescape_text(form.strip()), " ", self.line)
        token.lemma, token.pos = lemma, pos
        if senses or (lemma and extra.get("cmd") == "tag"):  # cmd=tag: the word has no sense yet
            item_id = f"{self.id_prefix}{len(self.builder.tokens) - self.first_token_index}"
            item = SenseItem(item_id, lemma, pos, None, "_" in form, [make_token_span(token)])
            item.extra, item.line = extra.copy(), self.line
            if senses:
                item.judgements.append(SenseJudgement(None, True, senses, line=self.line))
            self.items.append(item)
        elif extra:
            token.extra = extra.copy()


def get_default_command(extra: dict[str, str], *, has_sense: bool) -> str:
    """Return the value of `cmd` that is implied, and so is not stored in `extra`."""
    return "done" if has_sense or "ot" in extra else "ignore"


@lru_cache(maxsize=1 << 15)
def _parse_word(tag: str, attribute_text: str) -> _WordAttributes:
    extra = _parse_attributes(attribute_text)
    lemma, pos = extra.pop("lemma", None) or None, extra.pop("pos", None) or None
    if tag == "punc":
        return _WordAttributes(lemma, pos, (), extra | {PUNCTUATION: ""})
    lex_senses = extra.pop("lexsn").split(";") if lemma and extra.get("lexsn") else []
    senses = tuple(f"{lemma}%{lex_sense}" for lex_sense in lex_senses)
    if extra.get("cmd") == get_default_command(extra, has_sense=bool(senses)):
        del extra["cmd"]
    return _WordAttributes(lemma, pos, senses, extra)


def _parse_attributes(attribute_text: str) -> dict[str, str]:
    matches = re.findall(_ATTRIBUTE_PATTERN, attribute_text)
    return {name: _unescape_text("".join(value)) for name, *value in matches if name}


def _unescape_text(text: str) -> str:
    # The SGML has bare ampersands, as in AT&T, so only complete references are replaced.
    if "&" not in text:
        return text
    return re.sub(r"&(?:\w+|#\d{1,7}|#x\w{1,6});", lambda match: html.unescape(match[0]), text)
