"""The names that MAE uses, and the keys of the extras that preserve a file's details."""

from corpus_tools.model import LAYOUT_PREFIX

FRAGMENT_SEPARATOR = " ... "
BINARY_ROLES = ("from", "to")
RESERVED_TAGS = ("text", "tags")
RESERVED_ATTRIBUTES = r"id|spans|start|end|text|arg\d+"
"""Matches the attribute names that MAE itself interprets."""

CONTENT_KEY = "content"
"""The item extra that stores the markup inside a tag."""

TASK_KEY = LAYOUT_PREFIX + "task"
LEGACY_OFFSETS_KEY = LAYOUT_PREFIX + "start-and-end"
BLANK_ATTRIBUTES_KEY = LAYOUT_PREFIX + "blank-attributes"
IDREF_SEPARATOR_KEY = LAYOUT_PREFIX + "in-attribute"
"""Set on an argument that comes from an IDREF attribute, to the separator between that attribute's ids."""
ARGUMENT_TEXT_KEY = LAYOUT_PREFIX + "text"
