"""Assembles the cells of WebAnno TSV into spans, relations and chains."""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

from corpus_tools.findings import Rule
from corpus_tools.messages import quote_value
from corpus_tools.model import Argument, OpenItem, OpenLayer, Span
from corpus_tools.model.open_layers import LayerKind
from corpus_tools.reading.rules import NOT_WELL_FORMED
from corpus_tools.reading.source import Source

from ...common.open_items import create_item, create_span
from ..uima import conventions
from ..uima.conventions import (
    DEPENDENCY,
    POS,
    TOKEN,
    TYPE,
    assign_layer_names,
    get_short_name,
    make_slot_argument,
)
from .syntax import (
    CHAINS,
    EMPTY_CELL,
    HEADER,
    RELATIONS,
    UNSET,
    LayerDeclaration,
    get_chain_type,
    parse_stacked_values,
    split_number,
    split_unescaped,
    unescape_value,
    unstack_cells,
)

ROWS_DIFFER = Rule(
    "rows-differ",
    "error",
    "In WebAnno TSV, two rows give different values to the annotation of one number. The first are read.",
    unreadable=True,
)


class _Reference(NamedTuple):
    """An argument whose target may stand on a later row."""

    argument: Argument
    type: str
    row: str
    number: str


class _Continuation(NamedTuple):
    """The effect of cells that an earlier row had too: the row gets `entries`, and `spans` extend to it."""

    entries: list[tuple[str, str, str]]
    spans: list[Span]


class _LayerColumns(NamedTuple):
    """A layer, the columns of its cells, and their values in a row without annotation."""

    declaration: LayerDeclaration
    layer: OpenLayer
    columns: slice
    blank: tuple[str, ...]
    continuations: dict[tuple[str, ...], _Continuation]


class AnnotationCollector:
    """An item's id is its layer with its number, `Entity[3]`, or else with its row, `Entity@1-4`."""

    def __init__(self, declarations: Sequence[LayerDeclaration], source: Source) -> None:
        self.source = source
        self.malformed_rows: set[str] = set()
        chain_types = [get_chain_type(layer.type) for layer in declarations if layer.prefix == CHAINS]
        self.names = assign_layer_names([declaration.type for declaration in declarations] + chain_types)
        self.width = 0
        self._layers: list[_LayerColumns] = []
        for declaration in declarations:
            extra = {TYPE: declaration.type, HEADER: str(declaration)}
            kind: LayerKind = "relation" if declaration.prefix == RELATIONS else "span"
            layer = OpenLayer(self.names[declaration.type], kind, extra=extra)
            columns, blank = (
                slice(self.width, self.width + declaration.width),
                (EMPTY_CELL,) * declaration.width,
            )
            self._layers.append(_LayerColumns(declaration, layer, columns, blank, {}))
            self.width += declaration.width
        self._numbered_items: dict[str, tuple[OpenItem, list[str]]] = {}
        self._items_by_row: defaultdict[str, list[tuple[str, str, str]]] = defaultdict(list)
        self._references: list[_Reference] = []
        self._chains: defaultdict[str, dict[str, list[tuple[int, OpenItem]]]] = defaultdict(dict)

    def add_row(self, row: str, span: Span, cells: tuple[str, ...]) -> None:
        for declaration, layer, columns, blank, continuations in self._layers:
            if (layer_cells := cells[columns]) == blank:
                continue
            if continuation := continuations.get(layer_cells):
                self._items_by_row[row] += continuation.entries
                for item_span in continuation.spans:
                    _extend_span(item_span, span)
            elif declaration.prefix == RELATIONS:
                self._add_relations(declaration, layer, row, span, layer_cells)
            elif declaration.prefix == CHAINS:
                self._add_chain_links(declaration, layer, row, span, layer_cells)
            elif continuation := self._add_spans(declaration, layer, row, span, layer_cells):
                continuations[layer_cells] = continuation

    def _add_spans(
        self, declaration: LayerDeclaration, layer: OpenLayer, row: str, span: Span, cells: Sequence[str]
    ) -> _Continuation | None:
        """Add the annotations in `cells`. If all are numbered and valid, return their continuation."""
        entries, spans, finding_count = [], [], len(self.source.findings)
        for index, (number, values) in enumerate(unstack_cells(declaration, cells)):
            name = f"{layer.name}[{number}]" if number else _make_row_based_id(layer, row, index)
            entries.append((declaration.type, number, name))
            if item := self._start_or_extend_item(layer, name, span, values):
                remaining = iter(values)
                for column, value in zip(declaration.columns, remaining, strict=False):
                    if column.link_type:
                        self._add_slots(item, column.name, column.target, value, next(remaining))
                    elif value != UNSET:
                        _set_label(item, column.name, value)
            if number:
                spans.append(self._numbered_items[name][0].spans[0])
        self._items_by_row[row] += entries
        is_repeatable = len(spans) == len(entries) and len(self.source.findings) == finding_count
        return _Continuation(entries, spans) if is_repeatable else None

    def _start_or_extend_item(
        self, layer: OpenLayer, name: str, span: Span, values: list[str]
    ) -> OpenItem | None:
        """Return a new item, or extend the item with the id `name` to `span` and return None."""
        if name not in self._numbered_items:
            item = create_item(name, {}, [create_span(span.begin, span.end, span.line)], [], span.line)
            layer.items.append(item)
            if name.endswith("]"):
                self._numbered_items[name] = item, values
            return item
        item, first = self._numbered_items[name]
        _extend_span(item.spans[0], span)
        if values != first and any(
            new not in (old, UNSET, EMPTY_CELL) for old, new in zip(first, values, strict=True)
        ):
            actual, expected = quote_value(" ".join(values)), quote_value(" ".join(first))
            message = f"{name} has {actual} here, but {expected} on line {item.line}"
            hint = "give each annotation its own number"
            self.source.report(ROWS_DIFFER, span.line, message, hint, item=name)
        return None

    def _add_slots(self, item: OpenItem, feature: str, target_type: str, roles: str, targets: str) -> None:
        if targets in (EMPTY_CELL, UNSET, ""):
            return
        labels, target_ids = split_unescaped(roles, ";"), targets.split(";")
        if len(labels) != len(target_ids):
            message = f"{feature} has the roles {quote_value(roles)} for the targets {quote_value(targets)}"
            self.source.report(NOT_WELL_FORMED, item.line, message, "give each target one role", item=item.id)
        for role, target_id in zip(labels, target_ids, strict=False):
            label = None if role in (UNSET, EMPTY_CELL) else unescape_value(role)
            item.arguments.append(make_slot_argument(feature, label, target_id or UNSET))
            self._references.append(_Reference(item.arguments[-1], target_type, *split_number(target_id)))

    def _add_relations(
        self, declaration: LayerDeclaration, layer: OpenLayer, row: str, span: Span, cells: Sequence[str]
    ) -> None:
        *features, sources = map(parse_stacked_values, cells)
        if any(len(values) > len(sources) for values in features):
            message = f"{layer.name} has a label here with no row that the relation comes from"
            hint = "name that row in the layer's last column"
            self.source.report(NOT_WELL_FORMED, span.line, message, hint)
        # The header says that dependencies join POS tags, but they join tokens, tagged or not.
        base = TOKEN if (declaration.type, declaration.base) == (DEPENDENCY, POS) else declaration.base
        for index, (source_row, numbers) in enumerate(sources):
            item = create_item(_make_row_based_id(layer, row, index), {}, [], [], span.line)
            layer.items.append(item)
            for column, values in zip(declaration.columns, features, strict=False):
                _set_label(item, column.name, values[index][0] if index < len(values) else UNSET)
            for end, number in zip((source_row, row), numbers.partition("_")[::2], strict=True):
                item.arguments.append(Argument(end or UNSET))
                reference = _Reference(item.arguments[-1], base, end, "" if number == "0" else number)
                self._references.append(reference)

    def _add_chain_links(
        self, declaration: LayerDeclaration, layer: OpenLayer, row: str, span: Span, cells: Sequence[str]
    ) -> None:
        relations, types = cells if declaration.columns[0].name == "referenceRelation" else cells[::-1]
        link_types = parse_stacked_values(types)
        for stack_index, link in enumerate(split_unescaped(relations, "|")):
            relation, _, position = link.rpartition("->")
            chain, _, index = position.partition("-")
            if not (chain.isdecimal() and index.isdecimal() and len(index) < 10):
                message = f"{quote_value(link)} is not a valid chain link"
                self.source.report(NOT_WELL_FORMED, span.line, message, "write it like anaphoric->1-2")
                continue
            link_type = link_types[stack_index][0] if stack_index < len(link_types) else UNSET
            name = f"{layer.name}[{position}]"
            self._items_by_row[row].append((declaration.type, "", name))
            if item := self._start_or_extend_item(layer, name, span, [relation, link_type]):
                _set_label(item, "referenceRelation", relation)
                _set_label(item, "referenceType", link_type)
                self._chains[declaration.type].setdefault(chain, []).append((int(index), item))

    def build_layers(self, tokens: Set[str | None]) -> tuple[list[OpenLayer], set[str]]:
        """Return the layers, and the ids of all targets of their arguments."""
        for reference in self._references:
            reference.argument.target = self._resolve_target(reference, tokens)
        layers = [columns.layer for columns in self._layers]
        for link_type, chains in self._chains.items():
            name = get_chain_type(link_type)
            layer = OpenLayer(self.names[name], "relation", extra={TYPE: name, conventions.CHAINS: ""})
            layers.append(layer)
            for number, links in chains.items():
                arguments = [Argument(link.id) for _, link in sorted(links, key=lambda entry: entry[0])]
                layer.items.append(
                    create_item(f"{layer.name}[{number}]", {}, [], arguments, links[0][1].line)
                )
        # An argument that points at a malformed row is reported with that row.
        if dropped_ids := {
            id(entry.argument) for entry in self._references if entry.row in self.malformed_rows
        }:
            for item in (item for layer in layers for item in layer.items):
                item.arguments = [argument for argument in item.arguments if id(argument) not in dropped_ids]
        return layers, {reference.argument.target for reference in self._references}

    def _resolve_target(self, reference: _Reference, tokens: Set[str | None]) -> str:
        _, expected_type, row, number = reference
        if expected_type == TOKEN:
            return row or UNSET
        # The header names only the type of the first target, or a supertype of them all.
        candidates = [entry for entry in self._items_by_row.get(row, ()) if entry[1] == number or not number]
        matches = [entry for entry in candidates if entry[0] == expected_type] or candidates
        for _, match_number, item_id in matches:
            if match_number == number or len(matches) == 1:
                return item_id
        if expected_type not in self.names and not number and row in tokens:
            return row
        return get_short_name(expected_type) + (f"[{number}] on row {row}" if number else f"@{row}")


def _extend_span(span: Span, row: Span) -> None:
    span.begin, span.end = min(span.begin, row.begin), max(span.end, row.end)


def _make_row_based_id(layer: OpenLayer, row: str, index: int) -> str:
    return f"{layer.name}@{row}#{index + 1}" if index else f"{layer.name}@{row}"


def _set_label(item: OpenItem, feature: str, value: str) -> None:
    if not value:
        conventions.record_empty_feature(item, feature)
    elif value not in (UNSET, EMPTY_CELL):
        item.judgements[0].labels[feature] = (unescape_value(value),)
