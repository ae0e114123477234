"""The syntax of tags, and the decoding of a sentence's tags into entities."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

DOCUMENT_START = "-DOCSTART-"
OUTSIDE = "O"
NO_VALUE = "-X-"
LAYER, LABEL = "spans", "label"
CHUNK = "chunk"
"""The extra of a token that has the third of four columns."""

TAG_PATTERN = re.compile(r"O|[BIESLU](?:-\S+)?")
"""IOB, IOBES and BILOU. A bare prefix is the tag of an entity without a label."""
_CONTINUING_PREFIXES, _CLOSING_PREFIXES = "IEL", "ELSU"


@dataclass(slots=True)
class Entity:
    """A run of tokens with one label. `first` and `last` are indices into the tags of the sentence."""

    label: str
    first: int
    last: int
    follows_same_label: bool
    """Whether the previous token belongs to an entity with this label. IOB1 uses `B-` only there."""


def decode_tags(tags: Sequence[str]) -> list[Entity]:
    """Return the entities of one sentence. As in `conlleval`, an `I-` that continues nothing starts one."""
    entities: list[Entity] = []
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        follows_same_label = index > 0 and tags[index - 1] != OUTSIDE and tags[index - 1][2:] == tag[2:]
        if follows_same_label and tag[0] in _CONTINUING_PREFIXES and not is_closing_tag(tags[index - 1]):
            entities[-1].last = index
        else:
            entities.append(Entity(tag[2:], index, index, follows_same_label))
    return entities


def is_tag(cell: str) -> bool:
    return cell == OUTSIDE or TAG_PATTERN.fullmatch(cell) is not None


def is_opening_tag(tag: str) -> bool:
    """Return whether `tag` may be the first of an entity."""
    return tag[0] not in _CONTINUING_PREFIXES


def is_closing_tag(tag: str) -> bool:
    """Return whether `tag` marks the last token of an entity, in IOBES or BILOU."""
    return tag[0] in _CLOSING_PREFIXES
