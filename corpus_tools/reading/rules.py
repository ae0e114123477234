"""The format-independent rules that readers report."""

from ..findings import Rule

UNREADABLE_FILE = Rule(
    "unreadable-file",
    "error",
    "The file cannot be opened, is empty, holds binary data, or is a damaged archive.",
    unreadable=True,
)
UNKNOWN_FORMAT = Rule(
    "unknown-format",
    "error",
    "The file's content fits no format, or several. Name the format with --from.",
    unreadable=True,
)
BAD_ENCODING = Rule(
    "bad-encoding",
    "error",
    "The bytes are not text in the encoding of --encoding, of the XML declaration or, failing both, UTF-8.",
    unreadable=True,
)
NOT_WELL_FORMED = Rule(
    "not-well-formed",
    "error",
    "The file or line breaks the syntax of XML, of JSON or of its own format. It may be truncated.",
    unreadable=True,
)
LIMIT_EXCEEDED = Rule(
    "limit-exceeded",
    "error",
    "The input exceeds a limit on size, nesting or expansion, or refers to a file outside the corpus.",
    unreadable=True,
)
SCHEMA_VIOLATION = Rule(
    "schema-violation",
    "error",
    "A record lacks a required field, has a field that is not allowed, or has a value of the wrong type.",
    unreadable=True,
)
UNKNOWN_LABEL = Rule(
    "unknown-label",
    "error",
    "A label is not one of those that its field allows.",
    unreadable=True,
)
LABEL_SPELLING = Rule(
    "label-spelling",
    "warning",
    "A table has one label in two spellings, such as Yes and yes. The more frequent one is used.",
)
NOT_A_NUMBER = Rule(
    "not-a-number",
    "error",
    "A field of ratings holds something that is not a number, or a number that can be read in two ways.",
    unreadable=True,
)
RATING_OUT_OF_RANGE = Rule(
    "rating-out-of-range",
    "error",
    "A rating lies outside its scale. Inclusiveness and abstractness run from 0 to 1.",
    unreadable=True,
)
UNKNOWN_MARKUP = Rule(
    "unknown-markup",
    "warning",
    "An attribute or element is not part of the format, and may be misspelt. It is kept as an extra.",
)
TEXT_MISMATCH = Rule(
    "text-mismatch",
    "error",
    "The text that a span quotes differs from the text at its offsets by more than white space.",
)
DANGLING_REFERENCE = Rule(
    "dangling-reference",
    "error",
    "A link or relation names a selector, target or item that the document does not have.",
)
