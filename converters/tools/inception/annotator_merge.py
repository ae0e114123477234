"""Merges the users' and the curation's versions of a document."""

from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Record, SourceLocation, Token
from corpus_tools.reading.annotator_merge import TEXTS_DIFFER
from corpus_tools.reading.source import Source
from corpus_tools.text import replace_whitespace

from ..common.standoff import AnnotatorKey
from ..uima.conventions import TYPE, XPOS, assign_layer_names, index_tokens_by_offsets
from ..uima.features import parse_finite_number
from .project import Project


class VersionMerger:
    """Builds one document. The first version supplies the text, the sentences and the tokens."""

    def __init__(self, document: Document, project: Project) -> None:
        self.document, self.project = document, project
        self._layers: dict[str, OpenLayer] = {}
        self._rows: dict[str, OpenItem] = {}
        self._tokens: dict[tuple[int, int], Token] = {}
        self._has_text = self._is_curated = False

    def set_text(self, version: Document, source: Source) -> None:
        document = self.document
        document.text, document.sentences, document.tokens = version.text, version.sentences, version.tokens
        document.metadata, self._has_text = version.metadata, True
        name = source.file.name
        for span in (*document.sentences, *document.tokens):
            _set_location(span, name)

    def add_version(self, version: Document, annotator_key: AnnotatorKey, source: Source) -> None:
        """Add the annotations of `version`, which was read from `source`, as those of `annotator_key`."""
        if not self._has_text:
            self.set_text(version, source)
            self._is_curated = annotator_key.gold
        else:
            self._compare_with_first(version, source)
        item_ids = {item.id for layer in version.layers for item in layer.items}
        name, prefix = source.file.name, annotator_key.prefix
        token_ids = self._assign_token_ids(version, item_ids)
        for layer in version.layers:
            type_name = layer.extra[TYPE]
            merged = self._layers.setdefault(type_name, OpenLayer(layer.name, layer.kind, extra=layer.extra))
            scales = self.project.scales.get(type_name)
            for item in layer.items:
                item.id, judgement = prefix + item.id, item.judgements[0]
                judgement.annotator, judgement.gold = annotator_key.annotator, annotator_key.gold
                _set_location(item, name)
                judgement.line = item.line
                for span in item.spans:
                    span.line = item.line
                for argument in item.arguments:
                    argument.target = token_ids.get(argument.target) or prefix + argument.target
                if scales:
                    _convert_numeric_labels(judgement, scales)
            if self._is_document_level(layer, version):
                self._add_row(merged, layer.items[0])
            else:
                merged.items += layer.items
        names = assign_layer_names([*self._layers, *self.project.names])
        for type_name, layer in self._layers.items():
            layer.name = names[type_name]
        self.document.layers = [layer for layer in self._layers.values() if layer.items]

    def _compare_with_first(self, version: Document, source: Source) -> None:
        first_text, version_text = self.document.text or "", version.text or ""
        if replace_whitespace(first_text).rstrip() != replace_whitespace(version_text).rstrip():
            message = f"this text of {self.document.id} differs from the one in the other users' files"
            source.fail(TEXTS_DIFFER, version.line, message, "was the file edited after the export?")
        # A token shows the curated lemma and tag or, without curation, those that all users agree on.
        if self._is_curated:
            return
        tags = index_tokens_by_offsets(version)
        for token in self.document.tokens:
            if token.lemma or token.pos:
                other = tags.get((token.begin, token.end), token)
                if token.lemma != other.lemma:
                    token.lemma = None
                if (token.pos, token.extra.get(XPOS)) != (other.pos, other.extra.get(XPOS)):
                    token.pos = None
                    token.extra.pop(XPOS, None)

    def _assign_token_ids(self, version: Document, item_ids: set[str]) -> dict[str, str]:
        """Map the file's token ids to ids based on offsets: each file numbers its tokens separately."""
        referenced_tokens = [token for token in version.tokens if token.id and token.id not in item_ids]
        if referenced_tokens and not self._tokens:
            self._tokens = index_tokens_by_offsets(self.document)
        ids = {}
        for token in referenced_tokens:
            if (token.begin, token.end) not in self._tokens:
                self.document.tokens.append(token)
            old, shared = token.id or "", self._tokens.setdefault((token.begin, token.end), token)
            ids[old] = shared.id = f"token@{token.begin}-{token.end}"
        return ids

    @staticmethod
    def _is_document_level(layer: OpenLayer, version: Document) -> bool:
        if layer.kind != "row" or len(layer.items) != 1 or layer.items[0].arguments:
            return False
        targets = (
            argument.target for other in version.layers for item in other.items for argument in item.arguments
        )
        return not any(layer.items[0].id.endswith(target) for target in targets)

    def _add_row(self, layer: OpenLayer, item: OpenItem) -> None:
        """Add the judgements of `item` to the one document-level item that all users share."""
        row = self._rows.setdefault(layer.extra[TYPE], item)
        if row is item:
            item.id = layer.name
            layer.items.append(item)
        else:
            row.judgements += item.judgements


def _set_location(record: Record, file: str) -> None:
    if isinstance(record.line, int):
        record.line = SourceLocation(file, record.line)


def _convert_numeric_labels(judgement: OpenJudgement, scales: dict[str, tuple[float, float] | None]) -> None:
    """Convert the labels of numeric features to ratings. A 0 outside the scale means unset."""
    for name, scale in scales.items():
        if (labels := judgement.labels.get(name)) and (number := parse_finite_number(labels[0])) is not None:
            judgement.ratings[name] = number
            del judgement.labels[name]
        if scale and judgement.ratings.get(name) == 0 and not scale[0] <= 0 <= scale[1]:
            del judgement.ratings[name]
