"""Checks the id and text comments of sentences."""

import re
from collections import defaultdict

from corpus_tools.messages import quote_value
from corpus_tools.reading.source import Source

from ..columns import ConllRow, has_no_space
from ..comments import parse_comment
from ..document_boundaries import get_slice_state
from . import rules

_ID_FORMS = {
    "sent_id": (r"[^\s/]+(/[^\s/]*)?", "one word, with at most one slash"),
    "source_sent_id": (r"\S+\s+\S+\s+\S+", "URI, path and id, with . for an unknown part"),
    "parallel_id": (
        r"[a-z]+/[-0-9a-z]+(/(?=.)(alt[1-9]\d*)?(part[1-9]\d*)?)?",
        "corpus/sentence in lower case",
    ),
}
_KEY_ALIASES = {"newdoc id": "newdoc", "newpar id": "newpar"}


class MetadataChecker:
    """Checks the comments of each sentence of `source`. Ids must be unique within the file."""

    def __init__(self, dialect: str, source: Source) -> None:
        self.source = source
        self.id_key = "source_sent_id" if dialect == "cupt" else "sent_id"
        self.id_lines: dict[tuple[str, str], int] = {}
        self.has_comments = True if dialect == "cupt" else get_slice_state(source).has_comments

    def check_comments(self, first_line: int, comments: list[str]) -> str | None:
        """Check `comments`, which start on `first_line`. Return the text if there is exactly one."""
        if not comments and not self.has_comments:
            if self.has_comments is None:
                hint = "UD's tools need # sent_id and # text before each sentence"
                self.source.report(rules.NO_COMMENTS, first_line, "the sentences have no comments", hint)
            self.has_comments = False
            return None
        self.has_comments = True
        values: dict[str, list[str]] = defaultdict(list)
        for line, comment in enumerate(comments, first_line):
            key, value = parse_comment(comment)
            values[key := _KEY_ALIASES.get(key, key)].append(value)
            if key not in (self.id_key, "text", "parallel_id", "newdoc", "newpar"):
                continue
            if len(values[key]) > 1:
                self._report(line, f"the sentence has a second {key} comment", "keep one", value)
            elif key in _ID_FORMS:
                self._check_id(line, key, value)
            elif key == "text" and not value:
                self._report(line, "the text comment is empty", "write the sentence", None)
            elif key == "text" and comment[-1].isspace():
                self._report(line, "the text comment ends in white space", "remove it", value)
        for key in (self.id_key, "text"):
            if key not in values:
                self._report(first_line, f"the sentence has no {key} comment", f"add # {key} = ...", None)
        return values["text"][0] if len(values["text"]) == 1 else None

    def check_text(self, text: str, written_rows: list[ConllRow], *, has_syntax: bool) -> None:
        """Report the first difference between `text` and the forms of `written_rows`."""
        rule = rules.SENTENCE_TEXT_MISMATCH if has_syntax else rules.SENTENCE_TEXT_DOUBTFUL
        offset, hint = 0, "correct the comment, the form or SpaceAfter=No"
        for line, row in written_rows:
            if not text.startswith(form := row[1].strip(), offset):
                message = (
                    f"FORM is {quote_value(form)}, but the text continues {quote_value(text[offset:], 30)}"
                )
                self.source.report(rule, line, message, hint, value=form)
                return
            offset += len(form)
            if offset < len(text) and (row[9] == "_" or not has_no_space(row[9])):
                if not text[offset].isspace():
                    message = f"the text has no space after {quote_value(form)}"
                    self.source.report(rule, line, message, hint, value=form)
                    return
                while text[offset].isspace():
                    offset += 1
        if offset < len(text):
            message = f"the text continues after the last word: {quote_value(text[offset:])}"
            self.source.report(rule, written_rows[-1][0], message, hint)

    def _check_id(self, line: int, key: str, value: str) -> None:
        pattern, description = _ID_FORMS[key]
        if not re.fullmatch(pattern, value):
            self._report(line, f"{key} is {quote_value(value)}", f"write {description}", value)
        elif (sentence_id := value.split()[-1]) == ".":
            return
        elif (first_line := self.id_lines.setdefault((key, sentence_id), line)) != line:
            message = f"the {key} {quote_value(sentence_id)} is already used on line {first_line}"
            self._report(line, message, "give each sentence its own id", value)

    def _report(self, line: int, message: str, hint: str, value: str | None) -> None:
        self.source.report(rules.MALFORMED_COMMENT, line, message, hint, value=value)
