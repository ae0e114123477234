"""Builds one document for each Sofa of a CAS."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Literal, TypeVar

from corpus_tools.findings import Rule
from corpus_tools.model import (
    LAYOUT_PREFIX,
    Argument,
    Document,
    OpenItem,
    OpenLayer,
    Span,
    Token,
)
from corpus_tools.model.open_layers import LayerKind
from corpus_tools.reading.records import checked_record
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from ...common.json_extras import MAX_OFFSET
from ...common.open_items import create_item
from ..common.rater_details import remove_rater_details
from ..common.utf16 import Utf16Offsets
from . import conventions
from .cas import (
    ID,
    NULL,
    POSITION_FEATURES,
    SOFA,
    Cas,
    Features,
    FeatureStructure,
    ValueType,
    get_feature_names,
)
from .conventions import CHAINS, CUSTOM, DKPRO, TYPE, get_layer_type, get_short_name
from .features import RELATION_ENDPOINTS, FeatureResolver

LOOSE_RELATION = Rule("loose-relation", "error", "A relation in a UIMA file lacks its Governor or Dependent.")

S = TypeVar("S", bound=Span)
StructuresByType = dict[str, list[FeatureStructure]]
TypeRole = Literal["tokens", "sentences", "metadata", "bookkeeping", "layer"]

_USER_FEATURES = {"documentId", "documentUri", "documentBaseUri", "collectionId", "uri"}
"""The metadata in which INCEpTION exports the annotator's name, and pipelines a path on their machine."""
_METADATA_TYPES = ("DocumentAnnotation", "DocumentMetaData", "SourceDocumentInformation")
_INTERNAL_TYPE_PREFIXES = (
    DKPRO + "metadata.type.Tag",
    "de.tudarmstadt.ukp.clarin.webanno.api.type.",
    "org.dkpro.core.api.pdf.type.",
    "org.dkpro.core.api.xml.type.",
)
# These features refer to annotations that have the token's offsets.
_TOKEN_TAG_FEATURES = ("pos", "lemma", "stem", "morph", "form")


def build_documents(cas: Cas, source: Source) -> Iterator[Document]:
    cas.structures.pop("uima.cas.NULL", None)
    sofas = cas.structures.pop(SOFA, None) or [({ID: ""}, 1)]
    sofas.sort(key=lambda sofa: sofa[0].get("sofaID") != "_InitialView")
    resolver = FeatureResolver(cas, source)
    # Pipelines that work on named views leave the initial one empty.
    views = list(zip(sofas, _group_by_sofa(cas, [sofa[ID] for sofa, _ in sofas], source), strict=True))
    used_views = [(sofa, groups) for sofa, groups in views if groups or len(sofa[0].keys() - {"sofaNum"}) > 2]
    views, view_by_id = used_views or views, dict[str, int]()
    if len(views) > 1:
        view_by_id = {features[ID]: id(groups) for _, groups in views for features in _iter_features(groups)}
    for index, ((sofa, line), groups) in enumerate(views):
        document_id = f"{source.id}#{sofa.get('sofaID') or sofa[ID]}" if index else source.id
        text = sofa.get("sofaString")
        document = Document(id=document_id, text=None if text is None else str(text), line=line)
        for key, value in sofa.items():
            if key not in (ID, "sofaString"):
                document.extra[key if key in ("sofaURI", "sofaArray") else LAYOUT_PREFIX + key] = str(value)
        _DocumentBuilder(document, resolver, source).fill_document(groups, view_by_id)
        yield document


def _group_by_sofa(cas: Cas, sofa_ids: Sequence[str], source: Source) -> list[StructuresByType]:
    if len(sofa_ids) == 1:
        return [cas.structures]
    views: list[StructuresByType] = [defaultdict(list) for _ in sofa_ids]
    by_id = dict(zip(sofa_ids, views, strict=True))
    sofa_by_member = {member: sofa for sofa, members in cas.views.items() for member in members.split()}
    for name, group in cas.structures.items():
        for features, line in group:
            sofa = features.get("sofa") or sofa_by_member.get(features[ID], sofa_ids[0])
            if sofa in by_id:
                by_id[sofa][name].append((features, line))
            else:
                source.report(SCHEMA_VIOLATION, line, f"there is no Sofa {sofa}", item=features[ID])
    return views


def _iter_features(groups: StructuresByType) -> Iterator[Features]:
    return (features for group in groups.values() for features, _ in group)


class _DocumentBuilder:
    def __init__(self, document: Document, resolver: FeatureResolver, source: Source) -> None:
        self.document, self.resolver, self.source, self.cas = document, resolver, source, resolver.cas
        self.offsets = Utf16Offsets((document.text or "") if self.cas.has_utf16_offsets else "")
        self.items_with_arguments: list[OpenItem] = []

    def fill_document(self, groups: StructuresByType, view_by_id: dict[str, int]) -> None:
        """Fill the document from `groups`. With several views, `view_by_id` maps an id to `id(groups)`."""
        document = self.document
        by_role: defaultdict[TypeRole, StructuresByType] = defaultdict(dict)
        for name, group in groups.items():
            by_role[self._get_role(name)][name] = group
        self._add_layers(by_role["layer"])
        for features in _iter_features(by_role["metadata"]):
            self._add_metadata(features)
        internal_ids = [features[ID] for features in _iter_features(by_role["bookkeeping"])]
        self.source.excluded_counts["records of the tool's own bookkeeping"] += len(internal_ids)
        non_item_ids = {*internal_ids, *(features[ID] for features in _iter_features(by_role["metadata"]))}
        targets = set()
        for item in self.items_with_arguments:
            for argument in item.arguments:
                targets.add(target := argument.target)
                is_in_other_view = view_by_id.get(target, id(groups)) != id(groups)
                if is_in_other_view or target in non_item_ids or target in self.resolver.embedded_ids:
                    item.extra[f"outside:{argument.role or 'argument'}:{target}"] = target
                    argument.target = ""
            item.arguments = [argument for argument in item.arguments if argument.target]
        document.sentences = self._build_segments(Span, by_role["sentences"], targets)
        document.tokens = self._build_segments(Token, by_role["tokens"], targets)
        conventions.copy_tags_to_tokens(document)

    def _get_role(self, name: str) -> TypeRole:
        for supertype in self.cas.iter_supertypes(name):
            short = get_short_name(supertype)
            if short in ("Token", "Sentence") and not supertype.startswith(CUSTOM):
                return "tokens" if short == "Token" else "sentences"
            if short in _METADATA_TYPES:
                return "metadata"
        return "bookkeeping" if name.startswith(_INTERNAL_TYPE_PREFIXES) else "layer"

    def _add_metadata(self, features: Features) -> None:
        features = dict(features)
        remove_rater_details(features, features.keys() - _USER_FEATURES, self.source)
        for name, value in features.items():
            if name == "language" and value not in ("", "x-unspecified"):
                self.document.metadata[name] = str(value)
            elif name not in POSITION_FEATURES:
                self.document.extra[LAYOUT_PREFIX + name] = str(value)

    def _add_layers(self, groups: StructuresByType) -> None:
        embeddable, embedded_ids = self.resolver.embeddable, self.resolver.embedded_ids
        layers: dict[str, OpenLayer] = {}
        # Slots and arrays come last, and become items only if no other structure embeds them.
        for name, group in sorted(groups.items(), key=lambda entry: entry[1][0][0][ID] in embeddable):
            if group[0][0][ID] in embeddable:
                group = [entry for entry in group if entry[0][ID] not in embedded_ids]
            if not group:
                continue
            feature_names = get_feature_names(group)
            kind, is_chain = self._infer_layer_kind(name, feature_names)
            value_types = self.resolver.get_non_text_types(name, group, feature_names)
            layer_type, items = get_layer_type(name), self._build_items(name, group, kind, value_types)
            layer = layers.setdefault(layer_type, OpenLayer("", kind, extra={TYPE: layer_type}))
            if name != layer_type:
                short_name = get_short_name(name)
                for item in items:
                    item.extra[TYPE if item.judgements[0].labels else "type"] = short_name
            if is_chain:
                layer.extra[CHAINS] = ""
                for item in items:
                    first = next((link.target for link in item.arguments if link.role == "first"), "")
                    item.arguments = self.resolver.pop_chain(first)
            layer.items += items
        for name, layer_name in conventions.assign_layer_names(layers).items():
            layers[name].name = layer_name
        self.document.layers = list(layers.values())

    def _infer_layer_kind(self, name: str, names: set[str]) -> tuple[LayerKind, bool]:
        """Return the layer kind for the type `name` with the features `names`, and whether it is a chain."""
        if not names.isdisjoint(RELATION_ENDPOINTS):
            return "relation", False
        if "begin" in names or "end" in names or "uima.tcas.Annotation" in self.cas.iter_supertypes(name):
            return "span", False
        is_chain = name.endswith("Chain") and "first" in names
        return "relation" if is_chain else "row", is_chain

    def _build_items(
        self, name: str, group: list[FeatureStructure], kind: LayerKind, value_types: dict[str, ValueType]
    ) -> list[OpenItem]:
        is_chain_link = name.endswith("Link") and "next" in value_types
        implied_features = POSITION_FEATURES | {"next"} if is_chain_link else POSITION_FEATURES
        items = []
        for features, line in group:
            span = self._build_span(Span, features, line) if kind == "span" else None
            labels: dict[str, tuple[str, ...]] = {}
            item = create_item(features[ID], labels, [span] if span else [], [], line)
            if kind == "relation" and not features.keys().isdisjoint(RELATION_ENDPOINTS):
                self._add_endpoints(item, features)
            for feature, value in features.items():
                if feature in implied_features:
                    continue
                if feature in value_types:
                    self.resolver.apply_feature(item, feature, value, value_types[feature])
                elif value:
                    labels[feature] = (str(value),)
                else:
                    conventions.record_empty_feature(item, feature)
            if item.arguments:
                self.items_with_arguments.append(item)
            if span or kind != "span":
                items.append(item)
        return items

    def _add_endpoints(self, item: OpenItem, features: Features) -> None:
        source = features.pop(RELATION_ENDPOINTS[0], "") or NULL
        target = features.pop(RELATION_ENDPOINTS[1], "") or NULL
        if NULL not in (source, target):
            item.arguments += Argument(source), Argument(target)
            return
        ends = dict(zip(RELATION_ENDPOINTS, (source, target), strict=True))
        item.arguments += (Argument(end, role) for role, end in ends.items() if end != NULL)
        message = f"the relation {item.id} has no {RELATION_ENDPOINTS[source != NULL]}"
        self.source.report(LOOSE_RELATION, item.line, message, "draw it again or remove it", item=item.id)

    def _build_segments(self, span_class: type[S], groups: StructuresByType, targets: set[str]) -> list[S]:
        segments: list[S] = []
        for name, group in groups.items():
            declared = self.cas.get_value_types(name)
            extra_features = get_feature_names(group) - POSITION_FEATURES
            for feature in _TOKEN_TAG_FEATURES:
                if name.startswith(DKPRO) or declared.get(feature) == "references":
                    extra_features.discard(feature)
            if "order" in extra_features and {features.get("order", "0") for features, _ in group} == {"0"}:
                extra_features.discard("order")
            extra_names = sorted(extra_features)
            for features, line in group:
                if span := self._build_span(span_class, features, line):
                    segments.append(span)
                    if features[ID] in targets:
                        span.id = features[ID]
                    for feature in extra_names:
                        if value := features.get(feature):
                            _set_segment_feature(span, feature, str(value))
        return sorted(segments, key=attrgetter("begin", "end"))

    def _build_span(self, span_class: type[S], features: Features, line: int) -> S | None:
        """Return the span of `features` in code points, or None if its offsets are invalid."""
        try:
            span = span_class(int(features["begin"]), int(features["end"]))
            if not (0 <= span.begin <= MAX_OFFSET and 0 <= span.end <= MAX_OFFSET):
                raise ValueError
        except (KeyError, ValueError):
            data = {name: str(features.get(name, "0")) for name in ("begin", "end")}
            if not (checked_span := checked_record(span_class, data, self.source, line, features[ID])):
                return None
            span = checked_span
        span.line = line
        if self.offsets.has_surrogate_pairs:
            conventions.convert_to_code_points(span, self.offsets, self.source, features[ID])
        return span


def _set_segment_feature(span: Span, feature: str, value: str) -> None:
    if feature in ("id", "lemma", "pos") and getattr(span, feature, "") is None:
        setattr(span, feature, value)
    else:
        span.extra[feature] = value
