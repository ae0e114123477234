"""Reads an APF file and its source text."""

import html
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from corpus_tools.messages import quote_value, suggest_choice
from corpus_tools.model import Document, GenericityItem, GenericityJudgement, Span
from corpus_tools.model.genericity import Genericity
from corpus_tools.options import ReadOptions
from corpus_tools.reading.files import File
from corpus_tools.reading.rules import SCHEMA_VIOLATION, UNKNOWN_LABEL
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import Element, XmlParser

from ...common.unknown_elements import store_unknown_element
from . import EXTENT

_LABELS_BY_CLASS: dict[str, Genericity | None] = {
    "GEN": "GENERIC",
    "SPC": "NON-GENERIC",
    "USP": None,
    "NEG": None,
}


def find_source_text(file: File, options: ReadOptions, uri: str = "") -> list[File]:
    """Return the source text of the APF `file`, if it exists. `uri` is the name that the file declares."""
    stem = re.sub(r"(?i)([._]apf)?(\.xml)?$", "", file.basename, count=1)
    names = [f"{stem}.sgm", f"{stem}.SGM", f"{stem}.sgml", *filter(None, [PureWindowsPath(uri).name])]
    if options.text is not None:
        if not Path(options.text).is_dir():
            return [File.from_path(options.text)]
        file = File.from_path(Path(options.text, file.basename))
    text_file = file.find_sibling(*names)
    return [text_file] if text_file else []


def read_documents(source: Source) -> Iterator[Document]:
    """Yield each `<document>` of `source`. Relations, events, values and times are kept as extras."""
    parser = XmlParser(source)
    root = parser.parse()
    if not (elements := root.findall("document")):
        message, hint = "there is no <document>", "APF has one in <source_file>"
        source.fail(SCHEMA_VIOLATION, parser.get_line(root), message, hint)
    text = None
    with source.catch_read_errors():
        for text_file in find_source_text(source.file, source.options, root.get("URI", "")):
            text = re.sub(r"<[^<>]*>", "", source.open_sidecar(text_file).read_text())
    for element in elements:
        document = Document(id=element.get("DOCID") or source.id)
        document.line = parser.get_line(element)
        document.metadata = {name.lower(): value for name, value in root.items()}
        for child in element:
            if child.tag == "entity":
                document.genericity += _read_entity(child, parser)
            else:
                store_unknown_element(child, document.extra)
        if text is not None:
            _attach_text(document, text)
        yield document


def _read_entity(entity: Element, parser: XmlParser) -> Iterator[GenericityItem]:
    """Yield an item for each mention. The attributes of `entity` are extras of each, prefixed by `entity`."""
    source, line = parser.source, parser.get_line(entity)
    entity_class = entity.get("CLASS", "")
    if entity_class not in _LABELS_BY_CLASS:
        message = f"CLASS is {quote_value(entity_class)}"
        hint = suggest_choice(entity_class, _LABELS_BY_CLASS)
        source.report(UNKNOWN_LABEL, line, message, hint, item=entity.get("ID"), value=entity_class)
    extra = {
        "class" if name == "CLASS" else f"entity {name.lower()}": value for name, value in entity.items()
    }
    unknown_elements: dict[str, str] = {}
    for child in entity:
        if child.tag != "entity_mention":
            store_unknown_element(child, unknown_elements)
    for mention in entity.iterfind("entity_mention"):
        item = GenericityItem(mention.get("ID", ""), line=parser.get_line(mention))
        if not item.id:
            source.report(SCHEMA_VIOLATION, item.line, "the mention has no ID", "give it one")
            continue
        attributes = {name.lower(): value for name, value in mention.items() if name != "ID"}
        item.extra = extra | unknown_elements | attributes
        unknown_elements = {}  # the first mention keeps them
        extent, head = (
            _read_span(mention.find(f"{tag}/charseq"), item.id, parser) for tag in ("extent", "head")
        )
        item.noun = head or extent
        if extent:
            item.extra[EXTENT] = f"{extent.begin}-{extent.end}"
        if label := _LABELS_BY_CLASS.get(entity_class):
            item.judgements.append(GenericityJudgement(None, True, (label,), line=line))
        yield item


def _read_span(charseq: Element | None, item_id: str, parser: XmlParser) -> Span | None:
    if charseq is None:
        return None
    start, end, line = charseq.get("START", ""), charseq.get("END", ""), parser.get_line(charseq)
    if not re.fullmatch(r"[0-9]{1,15}-[0-9]{1,15}", f"{start}-{end}"):
        message = f"START and END are {quote_value(start)} and {quote_value(end)}"
        parser.source.report(SCHEMA_VIOLATION, line, message, "write two offsets", item=item_id)
        return None
    return Span(int(start), int(end) + 1, charseq.text, line=line)


def _attach_text(document: Document, text: str) -> None:
    """Set the text of `document`. CRLF counts as one character, unless more quotations fit with two."""
    spans = [item.noun for item in document.genericity if item.noun]

    def count_matches(candidate: str) -> int:
        return sum(candidate[span.begin : span.end] == span.text for span in spans)

    document.text = text = max(text.replace("\r\n", "\n"), text, key=count_matches)
    for span in spans:
        # Offsets count the characters of an entity reference, which the quotation may have expanded.
        if "&" in (covered_text := text[span.begin : span.end]) and html.unescape(covered_text) == span.text:
            span.text = covered_text
