"""The `extra` keys of tokens and sense items that rules and statistics share with converters."""

from .records import LAYOUT_PREFIX

MISSING_SATELLITES = "missing satellites"
"""On an item: the space-separated ids of the satellites that its head names and the text lacks."""
ORPHAN_SATELLITE = "orphan satellite"
"""On a token: its id as a satellite that no head names."""
CONTRACTION = "contraction"
"""On the first of the words that are written as one, such as `sulla`: the source line for the range."""
PUNCTUATION = LAYOUT_PREFIX + "punc"
"""On a token that the source marks as punctuation."""
UNPUBLISHED_KEY = LAYOUT_PREFIX + "unpublished"
"""On a document: a JSON object with the `extras` and `fields` to omit, and whether it has `worker_ids`."""
HAS_GOLD_KEY = LAYOUT_PREFIX + "has-gold"
"""On a document: it has a gold standard, even if that contains no annotation."""
