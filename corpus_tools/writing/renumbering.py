"""Orders and numbers items by position, so that neither order nor ids show how they were annotated."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..model import Document, Item, Span, Target

Offsets = tuple[tuple[int, int], ...]


def get_offsets(spans: Iterable[Span]) -> Offsets:
    """Return the `begin` and `end` of each of `spans`, as a sort key."""
    return tuple((span.begin, span.end) for span in spans)


def sort_typed_items(document: Document) -> None:
    """Sort the records of the typed layers of `document` by offsets, and then by id."""
    coercion = document.coercion
    offsets = {id(item): get_offsets(spans) for _, item, spans in document.iter_anchored_items()}
    for items in (
        document.genericity,
        document.senses,
        coercion.complinks,
        coercion.qlinks,
        coercion.mentions,
    ):
        items.sort(key=lambda item: (offsets[id(item)], item.id))
    for endpoints in (coercion.selectors, coercion.targets):
        endpoints.sort(key=lambda endpoint: (get_offsets(endpoint.spans), endpoint.id))


def remove_annotator_traces(document: Document, removed_counts: Counter[str]) -> None:
    """Remove what an annotation tool stores outside judgements. This is a `Blinding.remove_labels` function.

    In such a tool, annotators set the lemmas and POS tags of tokens, and an id reflects the label of an
    annotation or the order in which it was made.

    Args:
        document: The document, which is modified in place.
        removed_counts: The counter to which the removals are added, by category.
    """
    for token in document.tokens:
        removed_counts["lemmas and POS tags of tokens"] += bool(token.lemma or token.pos)
        token.lemma = token.pos = None
    sort_typed_items(document)
    coercion = document.coercion
    selector_ids, target_ids = _assign_ids(coercion.selectors, "s"), _assign_ids(coercion.targets, "t")
    for link in coercion.links:
        link.selector = selector_ids.get(link.selector, link.selector)
        link.target = target_ids.get(link.target, link.target)
    _assign_ids([*document.genericity, *document.senses, *coercion.items], "item")


def _assign_ids(records: Sequence[Item | Target], prefix: str) -> dict[str, str]:
    """Number `records` from 1, and return the new id for each old one."""
    new_ids = {}
    for number, record in enumerate(records, 1):
        new_ids[record.id] = f"{prefix}{number}"
        record.id = new_ids[record.id]
    return new_ids
