"""How UIMA types map to the model. XMI, JSON CAS and WebAnno TSV share these conventions."""

from collections import Counter
from collections.abc import Iterable

from corpus_tools.findings import Rule
from corpus_tools.model import LAYOUT_PREFIX, TYPED_LAYERS, Argument, Document, OpenItem, Span, Token
from corpus_tools.reading.source import Source

from ..common.utf16 import Utf16Offsets

SPLIT_CHARACTER = Rule(
    "split-character",
    "warning",
    "A UTF-16 offset falls inside a surrogate pair. It is moved to the character's start.",
)

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api."
CUSTOM = "webanno.custom."
TOKEN = DKPRO + "segmentation.type.Token"
LEMMA, POS = DKPRO + "segmentation.type.Lemma", DKPRO + "lexmorph.type.pos.POS"
DEPENDENCY = DKPRO + "syntax.type.dependency.Dependency"

TYPE = LAYOUT_PREFIX + "type"
"""The extra that has the full name of a layer's type."""
CHAINS = LAYOUT_PREFIX + "chains"
"""Marks a layer whose items are chains. Their arguments are their links, in order."""
EMPTY = LAYOUT_PREFIX + "empty"
"""Lists an item's features that are set to the empty string, and not merely unset."""
SLOT = "slot"
"""The extra that names an argument's feature, where its role is a label of its own."""
XPOS = "xpos"
_UNSET = (None,)

# DKPro has a subtype for each tag, in the package of the type that annotators see.
_LAYER_TYPE_BY_PACKAGE = {
    name.rpartition(".")[0]: name
    for name in (
        POS,
        DEPENDENCY,
        DKPRO + "ner.type.NamedEntity",
        DKPRO + "syntax.type.chunk.Chunk",
        DKPRO + "syntax.type.constituent.Constituent",
    )
}


def get_layer_type(type_name: str) -> str:
    """Return the type whose layer contains annotations of `type_name`, such as POS for POS_NOUN."""
    return _LAYER_TYPE_BY_PACKAGE.get(type_name.rpartition(".")[0], type_name)


def get_short_name(type_name: str) -> str:
    return type_name.rpartition(".")[2] or type_name


def assign_layer_names(type_names: Iterable[str]) -> dict[str, str]:
    """Map each of `type_names` to its short name, or to its full name if the short one is ambiguous."""
    short_names = {name: get_short_name(name) for name in type_names}
    counts = Counter([*short_names.values(), *TYPED_LAYERS])
    return {name: short if counts[short] == 1 else name for name, short in short_names.items()}


def make_slot_argument(feature: str, role: str | None, target: str) -> Argument:
    if role:
        return Argument(target, role, extra={SLOT: feature})
    return Argument(target, feature, extra={} if role is None else {EMPTY: "role"})


def record_empty_feature(item: OpenItem, feature: str) -> None:
    item.extra[EMPTY] = f"{item.extra.get(EMPTY, '')} {feature}".lstrip()


def convert_to_code_points(
    span: Span, offsets: Utf16Offsets, source: Source, item_id: str | None = None
) -> None:
    """Convert the UTF-16 offsets of `span`, and report it to `source` if one is inside a surrogate pair."""
    if offsets.is_inside_surrogate_pair(span.begin) or offsets.is_inside_surrogate_pair(span.end):
        message = f"{span.begin}-{span.end} splits a surrogate pair"
        hint = "offsets count UTF-16 units, two for an emoji"
        source.report(SPLIT_CHARACTER, span.line, message, hint, item=item_id)
    span.begin, span.end = offsets.to_code_points(span.begin), offsets.to_code_points(span.end)


def index_tokens_by_offsets(document: Document) -> dict[tuple[int, int], Token]:
    return {(token.begin, token.end): token for token in document.tokens}


def copy_tags_to_tokens(document: Document) -> None:
    """Copy the lemma and part-of-speech annotations of `document` to its tokens, as in CoNLL-U."""
    layers = [layer for layer in document.layers if layer.extra.get(TYPE) in (LEMMA, POS)]
    tokens = index_tokens_by_offsets(document) if layers else {}
    for layer in layers:
        is_lemma = layer.extra[TYPE] == LEMMA
        for item in layer.items:
            if item.spans and (token := tokens.get((item.spans[0].begin, item.spans[0].end))):
                labels = item.judgements[0].labels
                if is_lemma:
                    token.lemma = labels.get("value", _UNSET)[0]
                    continue
                coarse, fine = labels.get("coarseValue", _UNSET)[0], labels.get("PosValue", _UNSET)[0]
                token.pos = coarse or fine
                if coarse and fine:
                    token.extra[XPOS] = fine
