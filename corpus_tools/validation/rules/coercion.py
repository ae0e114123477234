"""Rules on the coercion layer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...coercion.inventory import load_inventory
from ...coercion.types import LINK_CROSSES_SENTENCES, get_canonical_type, is_same_type
from ...coercion.verbs import iter_links_with_verbs
from ...findings import Rule
from ...formats import get_origin_format
from ...messages import find_closest_match, join_names, quote_value, suggest_choice
from ...model import LAYOUT_PREFIX, CompLink, CompLinkJudgement, Document, Link, Span, Target
from ...model.sentence_index import SentenceIndex
from ...options import Resources
from ..registry import CheckContext, Violation, format_location, register_check
from ..repairs import plan_removal

SELECTION_TYPES_DIFFER = Rule(
    "selection-types-differ",
    "error",
    "A SELECTION has different source and target types. A member of a dot type counts as the same.",
)
COERCION_TYPES_EQUAL = Rule(
    "coercion-types-equal",
    "error",
    "A COERCION has the same source and target type. A member of a dot type counts as the same.",
)
INCOMPLETE_LINK = Rule(
    "incomplete-link",
    "warning",
    "A CompLink's answer lacks one of its three parts: selection or coercion, source type, target type.",
)
UNLINKED = Rule("unlinked", "warning", "A selector or target has no link, in a file that has links.")
DUPLICATE_LINK = Rule(
    "duplicate-link",
    "error",
    "One annotator, or the gold standard, gives two links for one selector and target.",
)
METONYMY_TYPE_ON_LITERAL = Rule("metonymy-type-on-literal", "error", "A literal reading has a metonymy type.")
METONYMY_TYPE_MISSING = Rule(
    "metonymy-type-missing",
    "error",
    "A metonymic reading has no metonymy type. Corpora that have no types, as ReLocaR, are exempt.",
)
UNKNOWN_TYPE = Rule(
    "unknown-type", "error", "A source or target type is not in the inventory that --inventory names."
)
COERCION_NOT_ALLOWED = Rule(
    "coercion-not-allowed",
    "warning",
    "The inventory lists the coercions that a verb allows, and this is not one of them.",
)

_COMPLINK_ATTRIBUTES = ("compType", "sourceType", "targetType")
_suggest_type = lru_cache(maxsize=1024)(suggest_choice)


@register_check(SELECTION_TYPES_DIFFER)
def check_selection_types_differ(document: Document, context: CheckContext) -> Iterator[Violation]:
    for link in document.coercion.complinks:
        for judgement, source, target in _iter_type_pairs(link, "SELECTION"):
            if not is_same_type(source, target) and not _has_unknown_type(context.resources, source, target):
                message = f"a SELECTION has source {source} but target {target}"
                yield Violation(judgement.line, message, "is it a COERCION?", link.id, "SELECTION")


@register_check(COERCION_TYPES_EQUAL)
def check_coercion_types_equal(document: Document, context: CheckContext) -> Iterator[Violation]:
    for link in document.coercion.complinks:
        for judgement, source, target in _iter_type_pairs(link, "COERCION"):
            if is_same_type(source, target):
                message = f"a COERCION has {min(source, target, key=len)} as both source and target"
                yield Violation(judgement.line, message, "is it a SELECTION?", link.id, "COERCION")


@register_check(INCOMPLETE_LINK, skip_if_unreadable=True)
def check_incomplete_link(document: Document, context: CheckContext) -> Iterator[Violation]:
    for link in document.coercion.complinks:
        for judgement in link.judgements:
            values = judgement.comp_type, judgement.source_type, judgement.target_type
            if any(values) and not all(values):
                missing = [
                    name for name, value in zip(_COMPLINK_ATTRIBUTES, values, strict=True) if not value
                ]
                extra_keys = (key for key in judgement.extra if not key.startswith(LAYOUT_PREFIX))
                # A misspelt attribute has a separate finding.
                if not any(find_closest_match(key, _COMPLINK_ATTRIBUTES) for key in extra_keys):
                    message = f"{link.id} has no {join_names(missing)}"
                    yield Violation(judgement.line, message, "give all three", link.id)


@register_check(UNLINKED, skip_if_unreadable=True)
def check_unlinked(document: Document, context: CheckContext) -> Iterator[Violation]:
    coercion = document.coercion
    if not (links := coercion.links):
        return
    unlinked: list[tuple[str, Target]] = []
    for role, endpoints in (("selector", coercion.selectors), ("target", coercion.targets)):
        linked_ids = {getattr(link, role) for link in links}
        unlinked += ((role, endpoint) for endpoint in endpoints if endpoint.id not in linked_ids)
    if not unlinked:
        return
    # A link with a wrong id has a separate finding, so its intended endpoint is not reported again.
    index = SentenceIndex(document)
    sentences = {
        "selector": _find_sentences(coercion.selectors, index),
        "target": _find_sentences(coercion.targets, index),
    }
    exempt_keys = set()
    for link in links:
        left, right = sentences["selector"].get(link.selector), sentences["target"].get(link.target)
        if left is not right:
            exempt_keys |= {("target", id(left)), ("selector", id(right))}
    for role, endpoint in unlinked:
        if endpoint.spans and (role, id(sentences[role][endpoint.id])) not in exempt_keys:
            message = (
                f"the {role} {endpoint.id} ({quote_value(document.quote(endpoint.spans[0]))}) has no link"
            )
            yield Violation(endpoint.line, message, "link it, or remove its tag", endpoint.id)


@register_check(DUPLICATE_LINK, has_repairs=True)
def check_duplicate_link(document: Document, context: CheckContext) -> Iterator[Violation]:
    links = document.coercion.links
    if len({(type(link), link.selector, link.target) for link in links}) == len(links):
        return
    first_links: dict[tuple[object, ...], Link] = {}
    for link in links:
        annotators = dict.fromkeys(judgement.gold or judgement.annotator for judgement in link.judgements)
        for annotator in annotators or [None]:
            first_link = first_links.setdefault((type(link), link.selector, link.target, annotator), link)
            if first_link is not link:
                message = f"{link.selector} and {link.target} are already linked"
                if isinstance(annotator, str):
                    message += f" by {annotator}"
                message += format_location(first_link.line)
                repair = plan_removal(link, first_link, context)
                yield Violation(link.line, message, "keep one of the two links", link.id, repair=repair)


@register_check(METONYMY_TYPE_ON_LITERAL)
def check_metonymy_type_on_literal(document: Document, context: CheckContext) -> Iterator[Violation]:
    for mention in document.coercion.mentions:
        for judgement in mention.judgements:
            if judgement.reading == "literal" and (metonymy_type := judgement.metonymy_type):
                message = f"{mention.id} is literal, but has the metonymy type {metonymy_type}"
                yield Violation(judgement.line, message, "is it metonymic?", mention.id, metonymy_type)


@register_check(METONYMY_TYPE_MISSING, skip_if_unreadable=True)
def check_metonymy_type_missing(document: Document, context: CheckContext) -> Iterator[Violation]:
    pairs = [
        (mention, judgement) for mention in document.coercion.mentions for judgement in mention.judgements
    ]
    requires_types = get_origin_format(document).requires_metonymy_type(document)
    if requires_types or any(judgement.metonymy_type for _, judgement in pairs):
        for mention, judgement in pairs:
            if judgement.reading == "metonymic" and not judgement.metonymy_type:
                message = f"{mention.id} is metonymic, but has no metonymy type"
                hint = "add one, such as place-for-people or othermet"
                yield Violation(judgement.line, message, hint, mention.id)


@register_check(UNKNOWN_TYPE)
def check_unknown_type(document: Document, context: CheckContext) -> Iterator[Violation]:
    if not document.coercion.complinks or not (inventory := load_inventory(context.resources)):
        return
    known_types = tuple(sorted(inventory.types))
    for link in document.coercion.complinks:
        for judgement in link.judgements:
            for name in inventory.find_unknown_types(judgement.source_type, judgement.target_type):
                message = f"the type {quote_value(name)} is not in the inventory"
                yield Violation(judgement.line, message, _suggest_type(name, known_types), link.id, name)


@register_check(COERCION_NOT_ALLOWED)
def check_coercion_not_allowed(document: Document, context: CheckContext) -> Iterator[Violation]:
    inventory = load_inventory(context.resources) if document.coercion.complinks else None
    if not inventory or not inventory.coercions:
        return
    for link, verb in iter_links_with_verbs(document):
        if (allowed_pairs := inventory.get_allowed_coercions(verb)) is None:
            continue
        for judgement, source, target in _iter_type_pairs(link, "COERCION"):
            pair = get_canonical_type(source), get_canonical_type(target)
            if not (pair in allowed_pairs or is_same_type(*pair) or inventory.find_unknown_types(*pair)):
                hint = (
                    f"it allows {join_names(map(' to '.join, sorted(allowed_pairs)), max_items=6) or 'none'}"
                )
                coercion = " to ".join(pair)
                yield Violation(judgement.line, f"{verb} does not coerce {coercion}", hint, link.id, coercion)


@register_check(LINK_CROSSES_SENTENCES)
def check_link_crosses_sentences(document: Document, context: CheckContext) -> Iterator[Violation]:
    coercion = document.coercion
    if not document.sentences or not (links := coercion.links):
        return
    index = SentenceIndex(document)
    selectors = {selector.id: selector.spans[0] for selector in coercion.selectors if selector.spans}
    targets = {target.id: target.spans[0] for target in coercion.targets if target.spans}
    for link in links:
        left, right = selectors.get(link.selector), targets.get(link.target)
        if not left or not right or index.find_index(left.begin) == index.find_index(right.begin):
            continue
        if all(index.get_sentence(span) is not index.full_span for span in (left, right)):
            message = f"the selector {link.selector} and the target {link.target} lie in different sentences"
            yield Violation(link.line, message, "check the link's two ids", link.id, link.target)


def _find_sentences(endpoints: Sequence[Target], index: SentenceIndex) -> dict[str, Span]:
    """Map the id of each selector or target that has a span to the sentence in which it begins."""
    return {endpoint.id: index.get_sentence(endpoint.spans[0]) for endpoint in endpoints if endpoint.spans}


def _iter_type_pairs(link: CompLink, comp_type: str) -> Iterator[tuple[CompLinkJudgement, str, str]]:
    """Yield each judgement of `link` that has `comp_type` and both types, with its source and target type."""
    for judgement in link.judgements:
        if judgement.comp_type == comp_type and judgement.source_type and judgement.target_type:
            yield judgement, judgement.source_type, judgement.target_type


def _has_unknown_type(resources: Resources, *types: str) -> bool:
    """Return whether the inventory lacks one of `types`, which `unknown-type` already reports."""
    inventory = load_inventory(resources)
    return bool(inventory and inventory.find_unknown_types(*types))
