"""Adds the senses in a key file to the items of a corpus, and reports mismatches between the two."""

import codecs
from collections.abc import Iterator

from corpus_tools.findings import Rule
from corpus_tools.messages import join_names, quote_value
from corpus_tools.model import LAYOUT_PREFIX, Document, SenseItem, SenseJudgement, SourceLocation
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.key_files import (
    MALFORMED_KEY_LINE,
    KeyLayout,
    KeyLine,
    read_key,
    restore_sense_spaces,
)
from corpus_tools.reading.source import Source

from ...common.document_parts import InstanceIdChecker
from .extra_keys import KEY_LAYOUT
from .key_discovery import apply_declared_encoding, choose_key_layout, find_key_files, list_key_names
from .spill_buffer import SpillingMultimap

UNKNOWN_INSTANCE = Rule(
    "unknown-instance", "error", "A key line or an answer names an instance that the corpus does not have."
)
MISSING_KEY_LINE = Rule(
    "missing-key-line", "warning", "An instance has no line in the key, so it is not scored."
)
REPEATED_KEY_LINE = Rule(
    "repeated-key-line", "error", "A key has two lines for one instance. The first one counts."
)
KEY_MISMATCH = Rule(
    "key-mismatch",
    "error",
    "The key and the answer inside the corpus give an instance different senses. The key counts.",
)
UNCLEAR_KEY = Rule(
    "unclear-key", "error", "Several files could be the key of a corpus file.", unreadable=True
)

KEY_GROUP = LAYOUT_PREFIX + "group"
"""Key in a judgement's `extra`: the key file's name for the text or lexelt, if the corpus uses another."""
COMMENT = "comment"
INLINE_SENSES = "senseid"
"""Key in a judgement's `extra`: the answer inside the corpus, if the key file contradicts it."""


class KeyMatcher:
    """Matches the key file of one corpus file to its items.

    If there is none, only checks the instance ids.
    """

    def __init__(self, corpus: Source, *, match_group: bool = True) -> None:
        """Load the key file of `corpus`.

        If `match_group` is false, lines are matched by instance id alone, because keys name lexelts
        inconsistently.
        """
        self.corpus = self.source = corpus
        self.layout: KeyLayout | None = None
        self._match_group = match_group
        self._lines: SpillingMultimap[KeyLine] = SpillingMultimap()
        # By instance: the number of the line that was used, and the other lines in reverse order.
        self._repeated_lines: dict[str, tuple[int, list[KeyLine]]] = {}
        self._text_ids: set[str] = set()
        self._id_checker = InstanceIdChecker(corpus)
        files = find_key_files(corpus.file, corpus.options)
        if len(files) > 1:
            file_names = join_names((file.basename for file in files), "or")
            corpus.report(UNCLEAR_KEY, 1, f"the key could be {file_names}", "choose with --key")
        elif files:
            self.source = corpus.open_sidecar(files[0])
            with corpus.catch_read_errors():
                self._load_lines(FilePrefix(corpus.file, corpus.options))
        self._key_file_name = self.source.file.name

    def _load_lines(self, prefix: FilePrefix) -> None:
        with self.source.open() as stream:
            if stream.read(3) != codecs.BOM_UTF8:
                self.source = apply_declared_encoding(self.source, prefix)
        layout = choose_key_layout(prefix, self.source)
        lines: SpillingMultimap[KeyLine] = SpillingMultimap.from_file_size(self.source.file.size)
        for entry in read_key(self.source, layout):
            lookup_key, group = entry.instance, entry.group
            if layout == "range":
                lookup_key = lookup_key.partition("..")[0]
            elif group and self._match_group and not lookup_key.startswith(group):
                lookup_key = f"{group} {lookup_key}"
            lines.add(lookup_key, entry)
        self._lines, self.layout = lines, layout

    def add_judgements(self, document: Document, group: str) -> None:
        """Add the senses of its key line to each item of `document`, whose text or lexelt is `group`."""
        self._id_checker.check_items(document.senses)
        if not self.layout:
            return
        document.extra[KEY_LAYOUT] = self.layout
        if self._match_group:  # a lexelt may continue in another file, but a text cannot
            self._text_ids.add(group)
        seen_ids = set()
        for item in document.senses:
            if entry := self._pop_line(item.id) or self._pop_line(f"{group} {item.id}"):
                self._apply_line(item, entry, group)
            elif item.id not in seen_ids:  # a duplicate id is reported elsewhere
                message = f"{item.id} has no line in {self.source.file.basename}"
                hint = "add one, with U if no sense fits"
                self.corpus.report(MISSING_KEY_LINE, item.line, message, hint, item=item.id)
            seen_ids.add(item.id)

    def iter_range_items(self, document: Document) -> Iterator[tuple[SenseItem, int, int]]:
        """Yield an item for each line of a range key, with the indices of its first and last token."""
        document.extra[KEY_LAYOUT] = "range"
        index_by_id = {token.id: index for index, token in enumerate(document.tokens)}
        for first_index, token in enumerate(document.tokens):
            used_lines: dict[str, int] = {}
            if not token.id:
                continue
            for entry in self._lines.pop(token.id):
                _, separator, last_id = entry.instance.partition("..")
                last_index = index_by_id.get(last_id) if separator else first_index
                if last_index is None or entry.instance in used_lines:
                    self._report_unused_line(entry, used_lines.get(entry.instance, 0))
                elif last_index < first_index:
                    message = f"the range {entry.instance} ends before it begins"
                    self.source.report(MALFORMED_KEY_LINE, entry.line, message, "swap the two ids")
                else:
                    used_lines[entry.instance] = entry.line
                    item = SenseItem(entry.instance, line=self.source.get_location(entry.line))
                    self._apply_line(item, entry, None)
                    yield item, first_index, last_index

    def report_unused_lines(self) -> None:
        """Report the lines that matched no item. In a shared key, only lines for this file's texts count."""
        is_named_after_corpus = self.source.file.basename in list_key_names(self.corpus.file)
        is_shared = self.corpus.id_prefix and not is_named_after_corpus
        for _, entry in self._lines.iter_remaining():
            if not is_shared or entry.group in self._text_ids:
                self._report_unused_line(entry, 0)
        for used_line, lines in self._repeated_lines.values():
            for entry in lines:
                self._report_unused_line(entry, used_line)

    def _pop_line(self, lookup_key: str) -> KeyLine | None:
        lines = self._lines.pop(lookup_key)
        if len(lines) > 1:
            self._repeated_lines[lookup_key] = lines[0].line, lines[:0:-1]
        elif not lines and lookup_key in self._repeated_lines:  # the corpus repeats the id too
            lines = self._repeated_lines[lookup_key][1]
            return lines.pop() if lines else None
        return lines[0] if lines else None

    def _apply_line(self, item: SenseItem, entry: KeyLine, group: str | None) -> None:
        senses = entry.senses
        if len(senses) != 1:
            self._check_senses(entry)
        for judgement in item.judgements:
            if judgement.gold:
                break
        else:
            item.judgements.append(judgement := SenseJudgement(None, True))
        if senses and judgement.senses not in ((), senses):
            self._check_inline_answer(item, judgement, entry)
        judgement.senses, judgement.weights = senses or judgement.senses, entry.weights
        judgement.line = SourceLocation(self._key_file_name, entry.line)
        if entry.comment is not None:
            judgement.extra[COMMENT] = entry.comment
        if entry.group is not None and entry.group != group:
            judgement.extra[KEY_GROUP] = entry.group

    def _check_inline_answer(self, item: SenseItem, judgement: SenseJudgement, entry: KeyLine) -> None:
        """Compare `judgement` with `entry`, ignoring the lemma: `arte_1` in a key is `1` in its XML."""
        key_answer, inline_answer = (
            {restore_sense_spaces(sense).removeprefix(f"{item.lemma}_") for sense in senses}
            for senses in (entry.senses, judgement.senses)
        )
        if key_answer != inline_answer:
            inline = judgement.extra[INLINE_SENSES] = "|".join(judgement.senses)
            key_senses = quote_value(" ".join(entry.senses))
            location = f"{self.corpus.file.basename}:{judgement.line}"
            message = f"the key gives {item.id} {key_senses}, but {location} has {quote_value(inline)}"
            self.source.report(KEY_MISMATCH, entry.line, message, "correct one of the two", item=item.id)

    def _check_senses(self, entry: KeyLine) -> None:
        if not entry.senses:
            message, hint = f"the line for {entry.instance} has no sense", "write U if no sense fits"
            self.source.report(MALFORMED_KEY_LINE, entry.line, message, hint, item=entry.instance)
            return
        lemma, _, suffix = entry.senses[0].rpartition("_")
        if lemma and suffix.isdecimal() and (digits := next(filter(str.isdecimal, entry.senses), None)):
            message = (
                f"the sense {quote_value(digits)} of {entry.instance} has no lemma, so no answer matches it"
            )
            hint = f"did you mean {lemma}_{digits}?"
            self.source.report(
                MALFORMED_KEY_LINE, entry.line, message, hint, item=entry.instance, value=digits
            )

    def _report_unused_line(self, entry: KeyLine, used_line: int) -> None:
        instance_id = entry.instance
        if used_line:
            self.source.excluded_counts["key lines that repeat an instance"] += 1
            message, hint = f"{instance_id} already has a key line, line {used_line}", "merge the two lines"
            self.source.report(REPEATED_KEY_LINE, entry.line, message, hint, item=instance_id)
        else:
            self.source.excluded_counts["key lines for no instance of the corpus"] += 1
            group_clause = f" in {entry.group}" if entry.group else ""
            message = f"{self.corpus.file.basename} has no instance {quote_value(instance_id)}{group_clause}"
            hint = "correct the id, or check that this is the corpus's key"
            self.source.report(
                UNKNOWN_INSTANCE, entry.line, message, hint, item=instance_id, value=instance_id
            )
