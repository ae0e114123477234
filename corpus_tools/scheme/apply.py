"""Applies a scheme to each document as it is read."""

from operator import attrgetter

from ..model import TYPED_LAYERS, Document
from ..reading.source import Source
from .checker import check_document


def apply_scheme(document: Document, source: Source) -> None:
    """Check `document` if the run validates, and map its layers. `--scheme` overrides an export's scheme."""
    user_scheme = None
    if source.options.resources.scheme:
        from .loader import load_scheme

        user_scheme = load_scheme(source.options.resources).scheme
    active_scheme = user_scheme if user_scheme and user_scheme.layers else source.scheme
    if source.options.validating and active_scheme:
        check_document(document, active_scheme, source)
    if user_scheme and user_scheme.map:
        from .mapper import map_layers

        new_layer_names = set(TYPED_LAYERS) - {name for name, _ in document.get_items_by_layer()}
        findings, start = source.findings, len(source.findings)
        map_layers(document, user_scheme, source)
        if source.options.validating and active_scheme:
            check_document(document, active_scheme, source, new_layer_names)
        # The typed layer usually rejects a label that the scheme has rejected. Report it once.
        get_key = attrgetter("code", "item", "value")
        reported_keys = set(map(get_key, findings[:start]))
        findings[start:] = [finding for finding in findings[start:] if get_key(finding) not in reported_keys]
