"""Builds a document's text, tokens and sentences incrementally."""

from corpus_tools.findings import Rule
from corpus_tools.model import Document, Span, Token
from corpus_tools.reading.source import Source

EMPTY_WORD = Rule("empty-word", "warning", "An element that marks a word contains no text. It is read as _.")

MAX_PART_TOKENS = 50_000
"""A longer text is split into another document at the next sentence, to bound memory use."""


class TextBuilder:
    """Accumulates the text, tokens and sentences of one document."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.pieces: list[str] = []
        self.length = 0
        self.tokens: list[Token] = []
        self.sentences: list[Span] = []

    def add_text(self, piece: str) -> None:
        self.pieces.append(piece)
        self.length += len(piece)

    def add_words(self, piece: str) -> None:
        """Append `piece`, and a token for each of its whitespace-separated words."""
        self.tokens += split_tokens(piece, self.length)
        self.pieces.append(piece)
        self.length += len(piece)

    def add_token(self, form: str, trailing_space: str, line: int) -> Token:
        """Append `form` as one token, even if it contains spaces, and return that token."""
        if not form:
            self.source.report(EMPTY_WORD, line, "the word is empty", "write the word, or remove its element")
            form = "_"
        begin = self.length
        token = Token(begin, begin + len(form))
        token.line = line  # passing it as a keyword is a third slower
        self.tokens.append(token)
        self.pieces.append(form + trailing_space)
        self.length = token.end + len(trailing_space)
        return token

    def add_sentence(
        self, first_token_index: int, sentence_id: str | None, extra: dict[str, str], line: int
    ) -> None:
        """Add a sentence of the tokens from `first_token_index` on, if there are any."""
        if first_token_index < len(self.tokens):
            begin, end = self.tokens[first_token_index].begin, self.tokens[-1].end
            self.sentences.append(Span(begin, end, None, sentence_id or None, extra=extra, line=line))

    def end_line(self) -> None:
        """Replace the space after the last token with a newline."""
        if self.pieces and self.pieces[-1].endswith(" "):
            self.pieces[-1] = self.pieces[-1][:-1] + "\n"

    def build_document(self, document_id: str, line: int) -> Document:
        document = Document(id=document_id, text="".join(self.pieces))
        document.line, document.tokens, document.sentences = line, self.tokens, self.sentences
        return document


def split_tokens(text: str, offset: int) -> list[Token]:
    tokens, end = [], 0
    for word in text.split():  # faster than the match objects of a regular expression
        begin = text.find(word, end)
        end = begin + len(word)
        tokens.append(Token(offset + begin, offset + end))
    return tokens


def make_token_span(token: Token) -> Span:
    span = Span(token.begin, token.end)
    span.line = token.line
    return span
