"""Rules on the ids, references and judgements of all layers."""

from collections.abc import Collection, Iterator, Sequence

from ...findings import Rule
from ...messages import find_closest_match, quote_value
from ...model import Document, Item, Judgement, Target
from ...reading.rules import DANGLING_REFERENCE
from ..registry import CheckContext, Violation, format_location, register_check
from ..repairs import plan_removal

DUPLICATE_ID = Rule(
    "duplicate-id", "error", "Two items of one layer in one document have the same id, or two documents do."
)
NO_SPAN = Rule("no-span", "error", "A record of the genericity, senses or coercion layer points at no text.")
REPEATED_JUDGEMENT = Rule(
    "repeated-judgement",
    "error",
    "One annotator, or the gold standard, judges the same field of an item twice.",
)

# The search for a similar id is linear in the number of ids.
_MAX_SEARCHED_IDS = 200


@register_check(DUPLICATE_ID, has_repairs=True)
def check_duplicate_id(document: Document, context: CheckContext) -> Iterator[Violation]:
    groups: list[Sequence[Item | Target]] = [document.coercion.selectors, document.coercion.targets]
    for records in groups + [items for _, items in context.layers]:
        if len({record.id for record in records}) == len(records):
            continue
        first_records: dict[str, Item | Target] = {}
        for record in records:
            if (first_record := first_records.setdefault(record.id, record)) is not record:
                message = (
                    f"the id {quote_value(record.id)} is already used{format_location(first_record.line)}"
                )
                repair = plan_removal(record, first_record, context)
                yield Violation(record.line, message, "give each its own id", record.id, record.id, repair)


@register_check(DANGLING_REFERENCE, skip_if_unreadable=True)
def check_dangling_reference(document: Document, context: CheckContext) -> Iterator[Violation]:
    selector_ids = {selector.id for selector in document.coercion.selectors}
    target_ids = {target.id for target in document.coercion.targets}
    for link in document.coercion.links:
        if link.selector in selector_ids and link.target in target_ids:
            continue
        references = ("selector", link.selector, selector_ids), ("target", link.target, target_ids)
        for role, reference, ids in references:
            if reference not in ids:
                message = f"there is no {role} {quote_value(reference)}"
                yield Violation(link.line, message, _suggest_id(reference, ids), link.id, reference)
    referring_items = [item for layer in document.layers for item in layer.items if item.arguments]
    if not referring_items:
        return
    ids = {item.id for _, items in context.layers for item in items} | selector_ids | target_ids
    ids.update(span.id for span in (*document.sentences, *document.tokens) if span.id)
    for item in referring_items:
        for argument in item.arguments:
            if (reference := argument.target) not in ids:
                message, hint = f"there is no item {quote_value(reference)}", _suggest_id(reference, ids)
                yield Violation(argument.line or item.line, message, hint, item.id, reference)


@register_check(NO_SPAN, skip_if_unreadable=True)
def check_no_span(document: Document, context: CheckContext) -> Iterator[Violation]:
    coercion = document.coercion
    unanchored: list[Item | Target] = [item for item in document.genericity if not (item.clause or item.noun)]
    unanchored += (item for item in document.senses if not (item.heads or item.words or item.satellites))
    unanchored += (mention for mention in coercion.mentions if not mention.spans)
    unanchored += (endpoint for endpoint in (*coercion.selectors, *coercion.targets) if not endpoint.spans)
    for record in unanchored:
        hint = "give it a clause, noun, head or span"
        yield Violation(record.line, f"{record.id} points at no text", hint, record.id)


@register_check(REPEATED_JUDGEMENT, has_repairs=True)
def check_repeated_judgement(document: Document, context: CheckContext) -> Iterator[Violation]:
    for _, items in context.layers:
        for item in items:
            if len(judgements := item.judgements) > 1:
                annotators = {judgement.gold or judgement.annotator for judgement in judgements}
                if len(annotators) < len(judgements):
                    yield from _find_repeated_judgements(item, context)


def _find_repeated_judgements(item: Item, context: CheckContext) -> Iterator[Violation]:
    first_judgements: dict[tuple[str | bool, str], Judgement] = {}
    for judgement in item.judgements:
        if not (annotator := judgement.gold or judgement.annotator):
            continue
        # Judgements that share no field complement each other, as those from the two tasks of a study do.
        fields = [field for field, _ in judgement.get_field_values()] or [""]
        candidates = [first_judgements.setdefault((annotator, field), judgement) for field in fields]
        if original := next((candidate for candidate in candidates if candidate is not judgement), None):
            subject = "gold" if annotator is True else f"annotator {annotator}"
            message = f"{subject} has already judged {item.id}{format_location(original.line)}"
            repair = plan_removal(judgement, original, context)
            yield Violation(
                judgement.line, message, "keep one of the two", item.id, judgement.annotator, repair
            )


def _suggest_id(reference: str, ids: Collection[str]) -> str:
    match = find_closest_match(reference, sorted(ids)) if len(ids) <= _MAX_SEARCHED_IDS else None
    return f"did you mean {match}?" if match else "was it deleted or renamed?"
