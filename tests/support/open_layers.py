"""Views of a document's open layers, for assertions."""

from collections import Counter


def index_layers(document):
    return {layer.name: layer.items for layer in document.layers}


def list_items(documents, kind):
    return [
        item
        for document in documents
        for layer in document.layers
        if layer.kind == kind
        for item in layer.items
    ]


def summarize_annotations(document):
    """Return the offsets, arguments and labels of every item, independent of ids."""
    quotations = {
        item.id: [*map(document.quote, item.spans)] for layer in document.layers for item in layer.items
    }
    return Counter(
        repr(
            (
                layer.name,
                [(span.begin, span.end) for span in item.spans],
                [(argument.role, quotations.get(argument.target)) for argument in item.arguments],
                sorted(item.judgements[0].labels.items()),
            )
        )
        for layer in document.layers
        for item in layer.items
    )
