"""The document: a text with its layers. Every format is read into it and written from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from .coercion import Coercion, Link
from .genericity import GenericityItem
from .open_layers import OpenItem, OpenLayer
from .records import LINE_METADATA, RECORD_CONFIG, Item, Name, Span, Token, create_list
from .senses import SenseItem
from .type_adapters import Transient

FormatVersion = Literal["corpus-tools/1"]
FORMAT_VERSION: FormatVersion = "corpus-tools/1"
TYPED_LAYERS = ("genericity", "senses", "coercion")


@dataclass(slots=True, kw_only=True)
class Document:
    """A text with its annotation.

    `text` is absent where the source gives offsets without it. `origin` names the format whose attributes the
    `extra`s are. `annotators` lists people who worked on the document, where the source tells: one who marked
    nothing is known only by this.
    """

    __pydantic_config__: ClassVar = RECORD_CONFIG

    format: FormatVersion = field(default=FORMAT_VERSION, repr=False)
    id: Name
    origin: Name | None = None
    extra: dict[Name, str] = field(default_factory=dict)
    metadata: dict[Name, str] = field(default_factory=dict)
    annotators: tuple[Name, ...] = ()
    text: str | None = None
    sentences: list[Span] = field(default_factory=create_list)
    tokens: list[Token] = field(default_factory=create_list)
    genericity: list[GenericityItem] = field(default_factory=create_list)
    senses: list[SenseItem] = field(default_factory=create_list)
    coercion: Coercion = field(default_factory=Coercion)
    layers: list[OpenLayer] = field(default_factory=create_list)

    # The source location. It is not serialized, and equality ignores it.
    file: Annotated[str, Transient()] = field(
        default="", compare=False, repr=False, metadata=LINE_METADATA | {"validation_alias": "\0file"}
    )
    line: Annotated[int, Transient()] = field(default=1, compare=False, repr=False, metadata=LINE_METADATA)

    def _repr_html_(self) -> str:
        from .display import render_document

        return render_document(self.id, self.text, self.iter_anchored_items())

    def get_items_by_layer(self) -> list[tuple[str, Sequence[Item]]]:
        """Return the name and items of each non-empty layer."""
        layers: list[tuple[str, Sequence[Item]]] = [
            ("genericity", self.genericity),
            ("senses", self.senses),
            ("coercion", self.coercion.items),
            *((layer.name, layer.items) for layer in self.layers),
        ]
        return [(name, items) for name, items in layers if items]

    def iter_anchored_items(self) -> Iterator[tuple[str, Item, Sequence[Span]]]:
        """Yield the layer name, item and spans of each item. A link or relation has its ends' spans."""
        selectors = {selector.id: selector.spans for selector in self.coercion.selectors}
        targets = {target.id: target.spans for target in self.coercion.targets}
        open_spans = {item.id: item.spans for layer in self.layers for item in layer.items}
        if open_spans:  # a dependency joins tokens
            open_spans = {span.id: [span] for span in (*self.sentences, *self.tokens) if span.id} | open_spans
        for layer, items in self.get_items_by_layer():
            for item in items:
                spans = item.get_spans()
                if not spans and isinstance(item, Link):
                    spans = selectors.get(item.selector, []) + targets.get(item.target, [])
                elif not spans and isinstance(item, OpenItem):
                    spans = [
                        span for argument in item.arguments for span in open_spans.get(argument.target, ())
                    ]
                yield layer, item, spans

    def quote(self, span: Span) -> str:
        """Return the text that a span covers.

        Args:
            span: A span of this document.

        Returns:
            The document's text at the offsets of `span` or, if the document has no text, `span.text`.
        """
        return (span.text or "") if self.text is None else self.text[span.begin : span.end]
