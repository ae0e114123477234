"""Converts the three annotation types of SitEnt's XMI files to the genericity layer."""

from bisect import bisect_right
from collections.abc import Iterator

from corpus_tools.model import Document, GenericityItem, OpenItem, Span
from corpus_tools.reading.source import Source

from ...common.situation_entities import GOLD_ANNOTATOR, read_judgement
from .conventions import DKPRO, LEMMA, POS, TYPE, index_tokens_by_offsets

_CLAUSES, _FEATURES, _LINKS = "SituationEntities", "SE_Features", "SE_Link"
_FIELD_BY_FEATURE_TYPE = {"MainVerb": "verb", "MainReferent": "noun"}
_FEATURE_BY_FIELD = {
    "situation_type": "SE_Type",
    "genericity": "Genericity",
    "habituality": "Habituality",
    "aspect": "AspectualClass",
}
_FIELD_BY_FEATURE = {name: field for field, name in _FEATURE_BY_FIELD.items()}
_MORPHOLOGY = DKPRO + "lexmorph.type.morph.MorphologicalFeatures"
_COPIED_TOKEN_FEATURES = {LEMMA: {"value"}, POS: {"PosValue", "coarseValue"}, _MORPHOLOGY: set()}


def extract_genericity_items(document: Document, source: Source) -> None:
    """Move the clauses of `document` to its genericity layer. Features of no clause stay in their layer."""
    layers = {layer.name: layer.items for layer in document.layers}
    clauses = [item for item in layers.get(_CLAUSES, ()) if item.spans]
    if not any(_get_label(clause, "instanceid") for clause in clauses):
        return
    parts: dict[str, dict[str, OpenItem]] = {clause.id: {} for clause in clauses}
    extracted_ids = set(parts)
    for clause, members in _assign_to_clauses(clauses, layers.get(_FEATURES, []), layers.get(_LINKS, [])):
        words = {
            _FIELD_BY_FEATURE_TYPE[feature_type]: member
            for member in members
            if (feature_type := _get_label(member, "FeatureType")) in _FIELD_BY_FEATURE_TYPE
        }
        if words and parts[clause.id].keys().isdisjoint(words):
            parts[clause.id] |= words
            extracted_ids.update(
                member.id for member in members if not member.spans or member in words.values()
            )
    document.genericity = [_build_item(clause, parts[clause.id], source) for clause in clauses]
    _move_tags_to_tokens(document)
    for layer in document.layers:
        if layer.name in (_CLAUSES, _FEATURES, _LINKS):
            layer.items = [item for item in layer.items if item.id not in extracted_ids]
    document.layers = [layer for layer in document.layers if layer.items]


def _assign_to_clauses(
    clauses: list[OpenItem], features: list[OpenItem], links: list[OpenItem]
) -> Iterator[tuple[OpenItem, list[OpenItem]]]:
    """Yield each clause with one of its groups: a link and its two endpoints, or an unlinked word.

    A referent may lie outside its clause, so a link is assigned by its verb.
    """
    sorted_clauses = sorted(clauses, key=lambda clause: clause.spans[0].begin)
    begins = [clause.spans[0].begin for clause in sorted_clauses]
    by_id = {member.id: member for member in features if member.spans}
    groups = [[*(by_id[end.target] for end in link.arguments if end.target in by_id), link] for link in links]
    linked = {member.id for group in groups for member in group}
    groups = [group for group in groups if len(group) == 3]
    groups += ([feature] for feature in by_id.values() if feature.id not in linked)
    # The release numbers a clause's verb and referent straight after the clause, wherever they lie.
    clause_by_number = {
        int(clause.id): clause for clause in clauses if clause.id.isdecimal() and len(clause.id) < 19
    }
    for group in groups:
        word = next((member for member in group if _get_label(member, "FeatureType") == "MainVerb"), group[0])
        span = word.spans[0]
        enclosing = sorted_clauses[bisect_right(begins, span.begin) - 1]
        if word.id.isdecimal() and len(word.id) < 19 and int(word.id) - 1 in clause_by_number:
            yield clause_by_number[int(word.id) - 1], group
        elif enclosing.spans[0].begin <= span.begin and span.end <= enclosing.spans[0].end:
            yield enclosing, group


def _build_item(clause: OpenItem, parts: dict[str, OpenItem], source: Source) -> GenericityItem:
    name = _get_label(clause, "instanceid") or clause.id
    item = GenericityItem(name, clause.spans[0], line=clause.line)
    values = {"situation_type": _get_label(clause, "SE_Type")}
    _copy_unknown_features(clause, clause.spans[0], ("instanceid", "SE_Type"))
    for part, word in parts.items():
        setattr(item, part, word.spans[0])
        _copy_unknown_features(word, word.spans[0], ("FeatureType", "Labels"))
        for pair in filter(None, _get_label(word, "Labels").split("|")):
            key, _, value = pair.partition("=")
            if key in _FIELD_BY_FEATURE and not values.get(_FIELD_BY_FEATURE[key]):
                values[_FIELD_BY_FEATURE[key]] = value
            else:
                word.spans[0].extra[key or pair] = value
    line = clause.line if isinstance(clause.line, int) else 1
    item.judgements = [read_judgement(GOLD_ANNOTATOR, values, _FEATURE_BY_FIELD, source, line, name)]
    return item


def _move_tags_to_tokens(document: Document) -> None:
    """Move tag annotations to the tokens: they are a parser's output, not judgements."""
    tokens = index_tokens_by_offsets(document)
    for layer in document.layers:
        if (known := _COPIED_TOKEN_FEATURES.get(layer.extra[TYPE])) is None:
            continue
        remaining, untagged_tokens = [], tokens.copy()
        for item in layer.items:
            if item.spans and (token := untagged_tokens.pop((item.spans[0].begin, item.spans[0].end), None)):
                for name, labels in item.judgements[0].labels.items():
                    if name not in known:
                        token.extra["feats" if name == "value" else name] = labels[0]
            else:
                remaining.append(item)
        layer.items = remaining


def _copy_unknown_features(item: OpenItem, span: Span, known: tuple[str, ...]) -> None:
    values = item.judgements[0].get_field_values()
    span.extra |= {name: str(value) for name, value in values if name not in known}


def _get_label(item: OpenItem, name: str) -> str:
    return item.judgements[0].labels.get(name, ("",))[0]
