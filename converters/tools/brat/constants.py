"""The names that brat uses, and the keys of the extras that preserve a file's details."""

from corpus_tools.model import LAYOUT_PREFIX

CONFIG_NAME = "annotation.conf"
SECTIONS = ("entities", "relations", "events", "attributes")
FRAGMENT_SEPARATOR = " "
BINARY_ROLES = ("Arg1", "Arg2")
MEMBER_ROLE = "member"
"""The role of the members of an equivalence set."""
FLAG_VALUE = "true"
NOTES, REFERENCE = "AnnotatorNotes", "Reference"

UNPARSED_LINES_KEY = "stray lines"
"""The document extra that stores the lines that belong to no item."""
ENTRY_NAME_PREFIX = "name of "
"""The prefix of the extra that stores the display name of a database entry."""
LINE_IDS_PREFIX = LAYOUT_PREFIX + "ids of "
"""The prefix of the extra that lists the ids of a field's lines, such as `A1 A2`."""
FLAG_PREFIX = LAYOUT_PREFIX + "flag "
"""The prefix of the extra that is set for a field written without a value."""
