"""Writes WebAnno TSV: one file for each document, or for each annotator of a document that has several."""

import re
from collections.abc import Iterable, Iterator

from corpus_tools.model import Document, OpenJudgement
from corpus_tools.options import ReadOptions
from corpus_tools.text import replace_whitespace
from corpus_tools.writing.output import Output

from ..common.standoff import AnnotatorKey
from ..common.utf16 import Utf16Offsets
from ..uima.conventions import TYPE
from . import SIGNATURE
from .column_writer import CellAnnotation, LayerColumns, build_layer_columns
from .syntax import COMMENTS, EMPTY_CELL, SENTENCE_ID, TEXT, VERSION, escape_text
from .token_rows import TokenGrid

NamedFiles = list[tuple[str, str]]

_VERSIONS = ("3.2", "3.3")
_COMMENT_PATTERN = re.compile(r"#(?!T_|Text=|Sentence\.id=)[^\t\r]*")


def encode_document(document: Document, _options: ReadOptions) -> NamedFiles:
    if not (document.text or "").strip():  # INCEpTION cannot open a file without a sentence
        return []
    annotations_by_key: dict[AnnotatorKey, dict[int, list[CellAnnotation]]] = {}
    for index, layer in enumerate(document.layers):
        for item in layer.items:
            for judgement in item.judgements or [OpenJudgement()]:
                key = AnnotatorKey(None if judgement.gold else judgement.annotator, judgement.gold)
                annotation = CellAnnotation(item, judgement, is_from_uima=TYPE in layer.extra)
                annotations_by_key.setdefault(key, {}).setdefault(index, []).append(annotation)
    annotator_keys = dict.fromkeys([*annotations_by_key, *map(AnnotatorKey, document.annotators)])
    files = []
    for key in annotator_keys or [AnnotatorKey()]:
        grid = TokenGrid(document)
        layers = build_layer_columns(document, annotations_by_key.get(key, {}), grid)
        name = f"{document.id}/{key.name or 'unnamed'}" if len(annotator_keys) > 1 else document.id
        files.append((name, "\n".join(_iter_lines(document, grid, layers)) + "\n"))
    return files


def write_files(parts: Iterable[NamedFiles], output: Output) -> None:
    for part in parts:
        for name, content in part:
            output.write(output.allocate_document_stem(name) + ".tsv", content)


def _iter_lines(document: Document, grid: TokenGrid, layers: list[LayerColumns]) -> Iterator[str]:
    version = document.extra.get(VERSION)
    yield SIGNATURE + (version if version in _VERSIONS else _VERSIONS[-1])
    yield from (str(layer.declaration) for layer in layers)
    yield ""
    comments = filter(_COMMENT_PATTERN.fullmatch, document.extra.get(COMMENTS, "").split("\n"))
    text, offsets = grid.text, Utf16Offsets(grid.text)
    serialized = [(layer.serialize_cells(), f"{EMPTY_CELL}\t" * layer.declaration.width) for layer in layers]
    annotated_rows = set[str]().union(*(cells for cells, _ in serialized))
    blank_cells = "".join(empty for _, empty in serialized)
    single_line_text = replace_whitespace(text)  # a form is not escaped
    for sentence in grid.sentences:
        yield ""
        yield from comments  # the iterator is exhausted in the first sentence's header
        if sentence.id:
            yield SENTENCE_ID + escape_text(sentence.id)
        yield from (TEXT + escape_text(line) for line in text[sentence.begin : sentence.end].split("\n"))
        for index in sentence.tokens:
            for name, begin, end in (grid.rows[index], *grid.subtoken_rows.get(index, {}).values()):
                form = single_line_text[begin:end]
                if offsets.has_surrogate_pairs:
                    begin, end = offsets.to_code_units(begin), offsets.to_code_units(end)
                annotation_cells = blank_cells
                if name in annotated_rows:
                    annotation_cells = "".join([cells.get(name, empty) for cells, empty in serialized])
                yield f"{name}\t{begin}-{end}\t{form}\t{annotation_cells}"
