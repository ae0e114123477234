"""An item's properties other than its judgements: the columns of the CSV, and the keys of `stats --by`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..lexicon import Inheritance, Lexicon, load_lexicon
from ..lexicon.item_senses import infer_lemma_and_pos
from ..model import LAYOUT_PREFIX, Document, GenericityItem, Item, Link, OpenItem, SenseItem, Span
from ..model.records import get_reference_judgement
from ..options import ReadOptions

Properties = dict[str, tuple[str, ...]]
"""Values by property name. A property may have several values, such as a word's hypernyms."""

_ITEM_ATTRIBUTES = ("lemma", "pos", "category", "group", "relation")


def get_property_columns(options: ReadOptions) -> tuple[str, ...]:
    """Return the names of the properties that the CSV has columns for."""
    return ("text", "target", "lemma", "pos", *(Inheritance._fields if options.resources.lexicon else ()))


def iter_item_properties(
    document: Document, options: ReadOptions, *, once_per_item: bool = False
) -> Iterator[tuple[str, Item, Properties]]:
    """Yield the layer name, the item and its properties for each item of `document`.

    The property `text` is the item's text, and `target` is the noun in it. Inherited properties depend on
    the sense, so if `options` has a lexicon, a sense item is yielded once for each of its judgements. With
    `once_per_item` it is yielded once, with the properties that its gold senses inherit.
    """
    lexicon = load_lexicon(options.resources)
    for layer, item, properties in _iter_stored_properties(document):
        if lexicon is None or not isinstance(item, SenseItem):
            yield layer, item, properties
        elif once_per_item or len(item.judgements) < 2:
            yield layer, item, properties | _get_inherited_properties(item, lexicon)
        else:
            for item_copy in (replace(item, judgements=[judgement]) for judgement in item.judgements):
                yield layer, item_copy, properties | _get_inherited_properties(item_copy, lexicon)


def _get_inherited_properties(item: SenseItem, lexicon: Lexicon) -> Properties:
    return dict(zip(Inheritance._fields, lexicon.inherited(item), strict=True))


def _iter_stored_properties(document: Document) -> Iterator[tuple[str, Item, Properties]]:
    selectors = {selector.id: selector for selector in document.coercion.selectors}
    targets = {target.id: target for target in document.coercion.targets}
    for layer, item, spans in document.iter_anchored_items():
        values: dict[str, str | None] = {name: getattr(item, name, None) for name in _ITEM_ATTRIBUTES}
        if isinstance(item, GenericityItem):
            values["text"] = quote_spans(document, [item.clause] if item.clause else spans)
            values["target"] = document.quote(item.noun) if item.noun else None
        elif isinstance(item, OpenItem) and item.text:
            values["text"] = item.text
        else:
            values["text"] = quote_spans(document, spans)
        if isinstance(item, Link):
            selector, target = selectors.get(item.selector), targets.get(item.target)
            values["lemma"] = selector.lemma if selector else None
            values["target"] = quote_spans(document, target.spans) if target else None
        if isinstance(item, SenseItem) and (judgement := get_reference_judgement(item.judgements)):
            values["lemma"], pos = infer_lemma_and_pos(item.lemma, item.pos, judgement.senses)
            values["pos"], values["reason"] = item.pos or pos, judgement.reason
        extras = [pair for pair in item.extra.items() if not pair[0].startswith(LAYOUT_PREFIX)]
        yield layer, item, {name: (value,) for name, value in (*extras, *values.items()) if value}


def quote_spans(document: Document, spans: Sequence[Span]) -> str:
    """Return the text of `spans`, with an ellipsis for each gap that is not just whitespace."""
    text, previous = "", None
    for span in spans:
        if previous is not None:
            gap = None if document.text is None else document.text[previous.end : span.begin][:100]
            text += gap if gap is not None and not gap.strip() and previous.end <= span.begin else " … "
        text += document.quote(span)
        previous = span
    return text
