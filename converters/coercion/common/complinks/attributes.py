"""The model fields that the attributes of both dialects map to."""

from functools import lru_cache

from corpus_tools.messages import find_closest_match

from .dialects import ASC, COMPLINK, GLML, QLINK, SELECTOR, TARGET

_ENDPOINT_FIELDS = {"lemma": "lemma", "id": "id"}
LINK_FIELDS = {"id": "id", "gramRel": "relation", "annotator": "annotator", "gold": "gold"}
LINK_FIELDS |= dict.fromkeys((ASC.selector_attribute, GLML.selector_attribute), SELECTOR)
LINK_FIELDS |= dict.fromkeys((ASC.target_attribute, GLML.target_attribute), TARGET)
_FIELDS = {
    SELECTOR: {"sid": "id", "sense": "sense"} | _ENDPOINT_FIELDS,
    TARGET: {"nid": "id", "tid": "id"} | _ENDPOINT_FIELDS,
    COMPLINK: {"cid": "id", "compType": "comp_type", "sourceType": "source_type", "targetType": "target_type"}
    | LINK_FIELDS,
    QLINK: {"qid": "id", "qType": "qualia"} | LINK_FIELDS,
}
"""The model field for each attribute, by the element's role."""
FIELDS_BY_ROLE = {
    role: {name.lower(): field for name, field in fields.items()} for role, fields in _FIELDS.items()
}
"""The same by lowercase attribute name, since the case of attributes is ignored."""
ANSWER_FIELDS = {COMPLINK: ("comp_type", "source_type", "target_type"), QLINK: ("qualia",)}
ATTRIBUTES_BY_FIELD = {field: name for name, field in (_FIELDS[COMPLINK] | _FIELDS[QLINK]).items()}


@lru_cache(maxsize=1024)
def suggest_attribute(role: str, attribute: str) -> str | None:
    names = [name for name in _FIELDS[role] if "Type" in name or name == "gramRel"]
    return find_closest_match(attribute, names)
