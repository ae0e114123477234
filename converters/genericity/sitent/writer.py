"""Writes a SitEnt release: annotations, raw text and tables."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from corpus_tools.model import Document, GenericityItem, Record, Span
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output
from corpus_tools.writing.xml import (
    XML_DECLARATION,
    encode_xml,
    escape_attribute,
    escape_text,
    format_attributes,
)

from ...common.situation_entities import GOLD_ANNOTATOR
from ...common.unknown_elements import format_unknown_elements
from .constants import ANNOTATIONS_DIRECTORY, ATTRIBUTE_BY_FIELD, INVERTED_MISSING_KEY, RAW_TEXT_DIRECTORY
from .metadata import Metadata, format_metadata_tables

_get_labels = attrgetter(*ATTRIBUTE_BY_FIELD)


class EncodedSitEntDocument(NamedTuple):
    """One document's contribution to the files of a release."""

    id: str
    xml: bytes
    text: str | None
    segment_count: int
    metadata: Metadata


def encode_document(document: Document, _options: ReadOptions) -> EncodedSitEntDocument:
    """Serialize the genericity items of `document` that have a clause."""
    segments = [_format_segment(document, item, item.clause) for item in document.genericity if item.clause]
    prolog = f"{XML_DECLARATION}\n<document{format_attributes(document.extra.items())}>\n"
    markup = "".join([prolog, *segments, format_unknown_elements(document, indent="  "), "</document>\n"])
    return EncodedSitEntDocument(
        document.id, encode_xml(markup), document.text, len(segments), document.metadata
    )


def write_release(parts: Iterable[EncodedSitEntDocument], output: Output) -> None:
    """Write the XML and raw text of each of `parts`, and then the metadata tables, to `output`."""
    metadata_rows = []
    for part in parts:
        stem = output.allocate_document_stem(part.id)
        output.write(f"{output.get_subdirectory_prefix(ANNOTATIONS_DIRECTORY)}{stem}.xml", part.xml)
        if part.text is not None:
            output.write(f"{output.get_subdirectory_prefix(RAW_TEXT_DIRECTORY)}{stem}.txt", part.text)
        metadata_rows.append((stem, part.segment_count, part.metadata))
    for name, table in format_metadata_tables(metadata_rows).items():
        output.write(name, table)


def _format_segment(document: Document, item: GenericityItem, clause: Span) -> str:
    attributes = f' instanceid="{escape_attribute(item.id)}"{_format_offsets(clause)}'
    lines = [f"  <segment{attributes}{_format_extras(item, ('instanceid', 'begin', 'end'))}>\n"]
    if clause.text is not None or (document.text is not None and document.origin != "sitent"):
        lines.append(_format_span(document, "text", clause, _format_extras(clause, ())))
    for tag, span in (("mainVerb", item.verb), ("mainReferent", item.noun)):
        if span:
            attributes = _format_offsets(span) + _format_extras(span, ("begin", "end"))
            lines.append(_format_span(document, tag, span, attributes))
    lines += [
        _format_annotation(
            judgement.gold, judgement.annotator, _get_labels(judgement), *judgement.extra.items()
        )
        for judgement in item.judgements
        if judgement.gold or judgement.annotator
    ]
    return "".join([*lines, format_unknown_elements(item, indent="    "), "  </segment>\n"])


def _format_offsets(span: Span) -> str:
    return f' begin="{span.begin}" end="{span.end}"'


def _format_extras(record: Record, reserved_names: tuple[str, ...]) -> str:
    if not record.extra:
        return ""
    return format_attributes(pair for pair in record.extra.items() if pair[0] not in reserved_names)


def _format_span(document: Document, tag: str, span: Span, attributes: str) -> str:
    text = document.quote(span) if span.text is None else span.text
    return f"    <{tag}{attributes}>{escape_text(text)}</{tag}>\n"


@lru_cache(maxsize=4096)
def _format_annotation(
    gold: bool, annotator: str | None, labels: tuple[tuple[str, ...], ...], *extra: tuple[str, str]
) -> str:
    inverted = dict(extra).get(INVERTED_MISSING_KEY, "").split()
    label_pairs = [
        (name, ":".join(values) if values or gold == (name in inverted) else None)
        for name, values in zip(ATTRIBUTE_BY_FIELD.values(), labels, strict=True)
    ]
    extra_pairs = [(name, value) for name, value in extra if name not in ATTRIBUTE_BY_FIELD.values()]
    pairs = [("annotator", GOLD_ANNOTATOR if gold else annotator), *label_pairs, *extra_pairs]
    return f"    <annotation{format_attributes(pairs)}/>\n"
