"""Arranges one annotator's layers as the columns of WebAnno TSV, omitting what the format cannot store."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count

from corpus_tools.model import Argument, Document, OpenItem, OpenJudgement, OpenLayer, format_number
from corpus_tools.model.id_generator import IdGenerator

from ..uima import conventions
from ..uima.conventions import CUSTOM, DEPENDENCY, EMPTY, LEMMA, POS, SLOT, TOKEN, TYPE, XPOS
from .syntax import (
    CHAINS,
    EMPTY_CELL,
    HEADER,
    LINK_FEATURES,
    RELATIONS,
    SPANS,
    UNSET,
    Column,
    LayerDeclaration,
    escape_value,
)
from .token_rows import TokenGrid

_ANY_TYPE = "uima.tcas.Annotation"
_NUMBER_SUFFIX_PATTERN = re.compile(r"\[([1-9][0-9]{0,8})]\Z")
_ORDER = (SPANS, CHAINS, RELATIONS)
_RESTRICTED_FEATURES = frozenset(
    ("address", "begin", "cas", "casimpl", "class", "coveredtext", "end", "lowlevelcas", "printrefs", "sofa")
).union(
    ("type", "typeindexid", "view"),
    (f"{name}value" for name in ("boolean", "byte", "double", "feature", "float", "long", "string")),
)
"""The feature names, in lower case, that INCEpTION refuses."""


@dataclass(slots=True)
class CellAnnotation:
    """An item with one annotator's judgement. `number` ties its rows together, or is its chain position."""

    item: OpenItem
    judgement: OpenJudgement
    rows: Sequence[str] = ()
    type: str = TOKEN
    number: str = ""
    endpoints: list[tuple[Argument, "CellAnnotation"]] = field(default_factory=list)
    is_from_uima: bool = False
    """Whether the field names are already those of a type system."""

    def serialize_values(self) -> dict[str, str]:
        values = dict.fromkeys(self.item.extra.get(EMPTY, "").split(), "")
        values |= {name: format_number(number) for name, number in self.judgement.ratings.items()}
        values |= {
            name: escape_value(labels[0])
            for name, labels in self.judgement.labels.items()
            if len(labels) == 1
        }
        return {self._to_feature_name(name): value for name, value in values.items()}

    def _to_feature_name(self, name: str) -> str:
        is_restricted = not self.is_from_uima and name.lower() in _RESTRICTED_FEATURES
        return name + "Feature" if is_restricted else _to_identifier(name)


@dataclass
class LayerColumns:
    """The columns of one layer. With `roles_are_features`, an argument's role names its slot feature."""

    declaration: LayerDeclaration
    annotations: list[CellAnnotation]
    roles_are_features: bool = False

    def serialize_cells(self) -> dict[str, str]:
        """Return the layer's cells, each followed by a tab, for every row that has an annotation."""
        serializers = {SPANS: self._serialize_span, RELATIONS: self._serialize_relation}
        serialize = serializers.get(self.declaration.prefix, self._serialize_link)
        stacks = defaultdict(list)
        for annotation in sorted(self.annotations, key=lambda entry: (len(entry.number), entry.number)):
            values = serialize(annotation)
            for row in annotation.rows:
                stacks[row].append(values)
        return {
            row: "\t".join(map("|".join, zip(*stacked, strict=True))) + "\t"
            for row, stacked in stacks.items()
        }

    def declare_columns(self) -> None:
        declaration = self.declaration
        known = {(column.name, bool(column.link_type)) for column in declaration.columns}
        names = dict.fromkeys(
            name for annotation in self.annotations for name in annotation.serialize_values()
        )
        declaration.columns += (Column(name) for name in names if (name, False) not in known)
        targets: defaultdict[str, set[str]] = defaultdict(set)
        endpoints = [endpoint for annotation in self.annotations for endpoint in annotation.endpoints]
        for argument, end in endpoints:
            targets[self._get_slot(argument)[0] if declaration.prefix == SPANS else ""].add(end.type)
        for name, types in targets.items():
            if len(types) > 1:
                for _, end in endpoints:
                    end.number = end.number or ("" if end.type == TOKEN else "?")
            target = _ANY_TYPE if len(types) > 1 else types.pop()
            if declaration.prefix == RELATIONS:
                declaration.base = POS if (declaration.type, target) == (DEPENDENCY, TOKEN) else target
            elif (name, True) not in known:
                link_type = f"{declaration.type}{name[0].upper()}{name[1:]}Link"
                declaration.columns.append(Column(name, link_type, target))

    def _get_slot(self, argument: Argument) -> tuple[str, str]:
        """Return the feature that stores `argument`, and its role in that feature."""
        if SLOT in argument.extra or not (self.roles_are_features and argument.role):
            feature = _to_identifier(argument.extra.get(SLOT, "arguments"))
            return feature, escape_value(argument.role) if argument.role else UNSET
        return _to_identifier(argument.role), "" if EMPTY in argument.extra else UNSET

    def _serialize_span(self, annotation: CellAnnotation) -> list[str]:
        values, number, cells = annotation.serialize_values(), _format_number_suffix(annotation.number), []
        slots = [(*self._get_slot(argument), end) for argument, end in annotation.endpoints]
        for column in self.declaration.columns:
            if not column.link_type:
                cells.append(values.get(column.name, UNSET) + number)
            elif filled := [(role, end) for name, role, end in slots if name == column.name]:
                cells.append(";".join(role for role, _ in filled) + number)
                cells.append(";".join(end.rows[0] + _format_number_suffix(end.number) for _, end in filled))
            else:
                cells += EMPTY_CELL + number, UNSET
        return cells or [UNSET + number]

    def _serialize_relation(self, annotation: CellAnnotation) -> list[str]:
        values, (source, target) = annotation.serialize_values(), (end for _, end in annotation.endpoints)
        numbers = f"[{source.number or 0}_{target.number or 0}]" if source.number or target.number else ""
        cells = [values.get(column.name, UNSET) for column in self.declaration.columns]
        return [*cells, source.rows[0] + numbers]

    def _serialize_link(self, annotation: CellAnnotation) -> list[str]:
        values = annotation.serialize_values()
        chain_number = annotation.number.partition("-")[0]
        suffixes = {"referenceRelation": f"->{annotation.number}", "referenceType": f"[{chain_number}]"}
        return [values.get(column.name, UNSET) + suffixes[column.name] for column in self.declaration.columns]


def build_layer_columns(
    document: Document, annotations_by_layer: Mapping[int, list[CellAnnotation]], grid: TokenGrid
) -> list[LayerColumns]:
    """Return the columns of each layer. `annotations_by_layer` is keyed by the index in `document.layers`."""
    types, layers, chains = IdGenerator([TOKEN]), [], []
    for index, layer in enumerate(document.layers):
        annotations = annotations_by_layer.get(index, [])
        if conventions.CHAINS in layer.extra:
            chains += annotations
        elif layer.kind != "row" and (annotations or HEADER in layer.extra):
            declaration = _declare_layer(layer, annotations, types)
            layers.append(LayerColumns(declaration, annotations, roles_are_features=TYPE in layer.extra))
    layers += _iter_token_tag_layers(grid, {columns.declaration.type for columns in layers})
    endpoints = {
        token.id: CellAnnotation(OpenItem(token.id), OpenJudgement(), [row.name])
        for token, row in zip(grid.tokens, grid.rows, strict=True)
        if token.id
    }
    for columns in (candidate for candidate in layers if candidate.declaration.prefix != RELATIONS):
        for annotation in columns.annotations:
            annotation.type = columns.declaration.type
            if len(annotation.item.spans) == 1:
                annotation.rows = grid.get_row_ids(annotation.item.spans[0])
        columns.annotations = [annotation for annotation in columns.annotations if annotation.rows]
        endpoints |= {annotation.item.id: annotation for annotation in columns.annotations}
    _number_chain_links(chains, layers, endpoints)
    for columns in (candidate for candidate in layers if candidate.declaration.prefix != CHAINS):
        for annotation in columns.annotations:
            annotation.endpoints = [
                (argument, endpoints[argument.target])
                for argument in annotation.item.arguments
                if argument.target in endpoints
            ]
        if columns.declaration.prefix == RELATIONS:
            columns.annotations = [
                annotation
                for annotation in columns.annotations
                if len(annotation.endpoints) == len(annotation.item.arguments) == 2
            ]
            for annotation in columns.annotations:
                annotation.rows = annotation.endpoints[1][1].rows[:1]
        columns.declare_columns()
    _number_ambiguous_spans([columns for columns in layers if columns.declaration.prefix == SPANS])
    return sorted(layers, key=lambda columns: _ORDER.index(columns.declaration.prefix))


def _declare_layer(
    layer: OpenLayer, annotations: list[CellAnnotation], types: IdGenerator
) -> LayerDeclaration:
    # An event is a relation with words of its own, which is a span with slots here.
    has_spans = layer.kind == "span" or any(annotation.item.spans for annotation in annotations)
    prefix = SPANS if has_spans else RELATIONS
    name = layer.extra.get(TYPE, "")
    if not re.fullmatch(r"\w+(\.\w+)+", name) or layer.name not in (name, conventions.get_short_name(name)):
        identifier = _to_identifier(layer.name)
        name = CUSTOM + identifier[0].upper() + identifier[1:]  # as INCEpTION's layer form does
    name = types.generate_id(name)
    header = layer.extra.get(HEADER, "")
    earlier = LayerDeclaration.parse(header) if re.fullmatch(r"[\w#=.:|]+", header) else None
    if earlier and (earlier.type, earlier.prefix == RELATIONS) == (name, prefix == RELATIONS):
        return earlier
    return LayerDeclaration(prefix, name, base=TOKEN if prefix == RELATIONS else "")


def _iter_token_tag_layers(grid: TokenGrid, existing_types: set[str]) -> Iterator[LayerColumns]:
    """Yield layers for the tokens' lemmas and tags, unless their type is in `existing_types`."""
    layers = {name: LayerColumns(LayerDeclaration(SPANS, name), []) for name in (LEMMA, POS)}
    for token in grid.tokens:
        xpos = token.extra.get(XPOS)
        tags = {"PosValue": xpos, "coarseValue": token.pos} if xpos else {"PosValue": token.pos}
        for name, values in ((LEMMA, {"value": token.lemma}), (POS, tags)):
            if labels := {feature: (value,) for feature, value in values.items() if value}:
                judgement = OpenJudgement(labels=dict(labels))
                layers[name].annotations.append(CellAnnotation(OpenItem("", spans=[token]), judgement))
    return (layer for name, layer in layers.items() if layer.annotations and name not in existing_types)


def _number_chain_links(
    chains: list[CellAnnotation], layers: list[LayerColumns], endpoints: dict[str, CellAnnotation]
) -> None:
    """Number the links. A layer is written as chains if all its spans are links, with no other features."""
    link_positions: dict[str, str] = {}
    for number, chain in zip(_assign_numbers(chains), chains, strict=True):
        links = (argument.target for argument in chain.item.arguments if argument.target in endpoints)
        link_positions |= {link: f"{number}-{index}" for index, link in enumerate(links, 1)}
    for columns in (candidate for candidate in layers if candidate.declaration.prefix != RELATIONS):
        declaration, annotations = columns.declaration, columns.annotations
        if all(
            annotation.item.id in link_positions
            and not annotation.item.arguments
            and annotation.serialize_values().keys() <= {*LINK_FEATURES}
            for annotation in annotations
        ):
            if annotations and declaration.prefix != CHAINS:
                declaration.prefix, declaration.columns = CHAINS, list(map(Column, LINK_FEATURES))
            for annotation in annotations:
                annotation.number = link_positions[annotation.item.id]
                endpoints.pop(annotation.item.id, None)  # nothing can point at a link
        else:
            declaration.prefix = SPANS


def _number_ambiguous_spans(layers: list[LayerColumns]) -> None:
    """Number the spans that have several rows or share one."""
    ambiguous: list[CellAnnotation] = []
    for columns in layers:
        count_by_row = Counter(row for annotation in columns.annotations for row in annotation.rows)
        ambiguous += (
            annotation
            for annotation in columns.annotations
            if annotation.number
            or len(annotation.rows) > 1
            or count_by_row[annotation.rows[0]] > 1
            or _get_original_number(annotation)
        )
    for annotation, number in zip(ambiguous, _assign_numbers(ambiguous), strict=True):
        annotation.number = number


def _assign_numbers(annotations: list[CellAnnotation]) -> list[str]:
    """Return a unique number for each of `annotations`, keeping the original numbers where possible."""
    original = list(map(_get_original_number, annotations))
    counts = Counter(original)
    free = (number for number in map(str, count(1)) if number not in counts)
    return [number if number and counts[number] == 1 else next(free) for number in original]


def _get_original_number(annotation: CellAnnotation) -> str:
    match = _NUMBER_SUFFIX_PATTERN.search(annotation.item.id)
    return match[1] if match else ""


def _format_number_suffix(number: str) -> str:
    return f"[{number}]" if number else ""


@lru_cache(maxsize=1024)
def _to_identifier(name: str) -> str:
    """Return `name` as a Java identifier, which UIMA requires."""
    name = re.sub(r"\W", "_", name)
    return name if name[:1].isalpha() and not name.startswith(("BT_", "ROLE_")) else "x" + name
