"""Writes a Senseval lexical sample. Running text is split into one context for each item."""

from collections import defaultdict
from collections.abc import Iterator

from corpus_tools.lexicon.item_senses import (
    get_reference_senses,
    infer_lemma_and_pos,
)
from corpus_tools.model import Document, SenseItem, Span
from corpus_tools.model.records import get_reference_judgement
from corpus_tools.options import ReadOptions
from corpus_tools.writing.xml import encode_xml, format_attributes

from ...common.document_parts import parse_part_id
from ...common.unknown_elements import format_unknown_elements
from ..common.answers import ANSWER_STYLE, iter_answer_attrs
from ..common.corpus_writer import (
    CorpusPart,
    IdAllocator,
    TextElement,
    format_key_entry,
    get_extra_attrs,
    sanitize_id,
)
from ..common.extra_keys import KEY_LAYOUT, PREAMBLE
from ..common.inline_writer import InlineWriter
from ..common.tokenization import TokenizedText
from .reader import BARE_SENSE_NUMBERS

_POS_SUFFIXES = {"noun": ".n", "proper noun": ".n", "verb": ".v", "adjective": ".a", "adverb": ".r", None: ""}
_MAX_CONTEXT_TOKENS = 200


def encode_document(document: Document, _options: ReadOptions) -> CorpusPart:
    round_trip = document.origin == "senseval-ls"
    tokenized, ids = TokenizedText(document), IdAllocator(document)
    writer = InlineWriter(tokenized, ids, round_trip=round_trip, with_lemmas=round_trip)
    has_key = KEY_LAYOUT in document.extra or not round_trip
    contexts: dict[str | None, list[Span]] = defaultdict(list)
    source_lexelt = parse_part_id(document.id)[0].rpartition("/")[2] or "_"
    lexelts: dict[str, list[str]] = defaultdict(list)
    if round_trip:
        lexelts[source_lexelt].append(format_unknown_elements(document))
        for sentence in reversed(document.sentences):
            contexts[sentence.id].append(sentence)
    key_lines = []
    for item in document.senses:
        item_id = sanitize_id(item.id) if round_trip else ids.get_id(item.id)
        head_range = writer.add_item(item, item_id, [], all_heads=True)
        context = contexts[item.id].pop() if contexts.get(item.id) else None
        if head_range or round_trip:
            form = tokenized.get_text(head_range) if head_range else "_"
            lexelt = source_lexelt if round_trip else _format_lexelt_name(item, form)
            token_range = tokenized.get_range(context) if context else _get_context_range(item, tokenized)
            attrs = get_extra_attrs(context, round_trip=round_trip) if context else []
            content = writer.serialize_range(token_range, None if round_trip else " ")
            markup = f"<context{format_attributes(attrs)}>\n{content}\n</context>\n"
            if ANSWER_STYLE in item.extra or not (round_trip and has_key):
                markup = "".join(_serialize_answers(item, item_id, round_trip=round_trip)) + markup
            markup += format_unknown_elements(item) if round_trip else ""
            attrs = [("id", item_id), *get_extra_attrs(item, round_trip=round_trip)]
            lexelts[lexelt].append(f"<instance{format_attributes(attrs)}>\n{markup}</instance>\n")
            key_lines.append(format_key_entry(item, lexelt, item_id) if has_key else "")
        writer.clear()
    extra_attrs = get_extra_attrs(document, round_trip=round_trip)
    groups = [
        TextElement("lexelt", [("item", lexelt), *extra_attrs], encode_xml("\n" + "".join(instances)))
        for lexelt, instances in lexelts.items()
    ]
    preamble = encode_xml(format_unknown_elements(document, PREAMBLE) if round_trip else "")
    return CorpusPart(document.metadata, groups, "".join(key_lines).encode(), preamble=preamble)


def _serialize_answers(item: SenseItem, item_id: str, *, round_trip: bool) -> Iterator[str]:
    reference = get_reference_judgement(item.judgements)
    judgements = item.judgements if round_trip else [reference] if reference else []
    answers = iter_answer_attrs(item, judgements, extended=round_trip, round_trip=round_trip)
    for (_, senseid), *attrs in answers:
        if BARE_SENSE_NUMBERS in item.extra:
            senseid = "|".join(sense.removeprefix(f"{item.lemma}_") for sense in str(senseid).split("|"))
        answer_id = dict(attrs).get("instance", item_id)
        yield f"<answer{format_attributes([('instance', answer_id), ('senseid', senseid), *attrs])}/>\n"


def _format_lexelt_name(item: SenseItem, form: str) -> str:
    lemma, pos = infer_lemma_and_pos(item.lemma, item.pos, get_reference_senses(item))
    return sanitize_id(lemma or form.lower()) + _POS_SUFFIXES[pos]


def _get_context_range(item: SenseItem, tokenized: TokenizedText) -> range:
    """Return the token range of the sentences of `item`, up to `_MAX_CONTEXT_TOKENS` on either side."""
    if not (ranges := tokenized.get_item_ranges(item)):
        return range(0)
    first, last = min(part[0] for part in ranges), max(part[-1] for part in ranges)
    start = tokenized.sentences[tokenized.get_sentence_index(first)][1].start
    stop = tokenized.sentences[tokenized.get_sentence_index(last)][1].stop
    return range(max(start, first - _MAX_CONTEXT_TOKENS), min(stop, last + 1 + _MAX_CONTEXT_TOKENS))
