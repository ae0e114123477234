"""The element and attribute names of SemEval-2007 and ReLocaR."""

from typing import get_args

from corpus_tools.model import LAYOUT_PREFIX
from corpus_tools.model.coercion import Reading

SEMEVAL_ROOT, RELOCAR_ROOT = "sampletexts", "data"
BNC_NAMESPACE = "http://info.ox.ac.uk:80/bnc/"

_CATEGORY_NAMES = "location org person artefact facility animal plant natobject substance othertype nonapp"
CATEGORIES = frozenset(_CATEGORY_NAMES.split())
"""The name categories that the task's DTD declares. Its data uses only `location` and `org`."""

SHORT_READINGS: dict[Reading, str] = {"literal": "lit", "metonymic": "met", "mixed": "mix"}
READINGS: dict[str, Reading] = {reading: reading for reading in get_args(Reading)}
READINGS |= {short: reading for reading, short in SHORT_READINGS.items()}
UNDECIDED_READINGS = ("homonym", "other", "notagr")
"""The DTD's other readings. They are read as `unknown`, and stored in `extra["reading"]`."""

DIALECT = LAYOUT_PREFIX + "dialect"
RELOCAR = "relocar"
TITLE = "title"
"""Key in a sample's `extra`: its title. `title.id` is an attribute of the title, and `par.id` of its text."""
