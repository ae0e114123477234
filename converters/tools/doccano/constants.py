"""The keys that doccano's versions use, and the keys of the extras that preserve a record's details."""

from corpus_tools.model import LAYOUT_PREFIX

TEXT_KEYS = ("text", "data")
LIST_KEYS = ("label", "labels", "entities", "annotations", "cats", "relations")

RECORD_LAYOUT_KEY = LAYOUT_PREFIX + "keys"
"""Stores the key of the text, then each list as `key:entry_type`. An empty list has no entry type."""
SPAN_TRIPLES, SPAN_OBJECTS, RELATION_OBJECTS = "triples", "spans", "links"
CATEGORY_NAMES, CATEGORY_OBJECTS = "names", "classes"

ORIGINAL_ID_KEY = LAYOUT_PREFIX + "id"
NUMERIC_LABEL_KEY = LAYOUT_PREFIX + "numbered"
"""Set on a judgement whose label is a number: old versions export a label's id instead of its name."""
CATEGORY_PREFIX = "category "
"""The prefix of the extra that stores the other properties that old versions export for a category.

The label follows it, with the suffix of `IdGenerator` if the annotator gave that label before.
"""

DOCUMENT_ID_KEY, USER_NAME_KEY = "doc_id", "username"
"""The keys of the 2018 shape, in which each annotator of a document has a record."""
USER_RECORDS_KEY = LAYOUT_PREFIX + "user-records"
"""Set on a document that was read from records of that shape."""
OFFSET_UNIT_KEY, UTF16_UNIT = "offset_unit", "utf-16"
"""Written in a record whose offsets would otherwise be taken for code points."""
ANNOTATOR_FILE_SUFFIX = ".annotator-{number}.jsonl"
"""Follows the output's stem in the file names of the second and later annotators."""
