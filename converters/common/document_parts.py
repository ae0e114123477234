"""Parts: the documents `text`, `text#2` and so on, into which readers cut a long text to bound memory use."""

from collections.abc import Sequence

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.model import Item
from corpus_tools.reading.source import Source

DUPLICATE_INSTANCE_ID = Rule(
    "duplicate-instance-id",
    "error",
    "Two texts, lexelts or parts of one file have an instance of the same id.",
)

_MAX_CHECKED_BYTES = 64 << 20


def format_part_id(text_id: str, part_number: int) -> str:
    """Return the document id for a part of a text, or for a later text with the same `text_id`."""
    return text_id if part_number == 1 else f"{text_id}#{part_number}"


def parse_part_id(document_id: str) -> tuple[str, bool]:
    """Return the id of the text, and whether `document_id` names a part after its first."""
    text_id, _, part_number = document_id.rpartition("#")
    return (text_id, True) if text_id and part_number.isdecimal() else (document_id, False)


class InstanceIdChecker:
    """Reports the item ids that recur in a later document of `source`, if it is being validated.

    All ids stay in memory, so a file above `_MAX_CHECKED_BYTES` is not checked.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._is_enabled = source.options.validating and source.file.size <= _MAX_CHECKED_BYTES
        self._line_by_id: dict[str, object] = {}

    def check_items(self, items: Sequence[Item]) -> None:
        """Compare the `items` of one document with those of the earlier documents."""
        if not self._is_enabled:
            return
        for item in items:
            if item.id in self._line_by_id:
                message = f"the id {quote_value(item.id)} is already used on line {self._line_by_id[item.id]}"
                self._source.report(
                    DUPLICATE_INSTANCE_ID, item.line, message, "use a unique id", item=item.id
                )
        self._line_by_id |= {item.id: item.line for item in items}
