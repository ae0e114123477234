"""Write MAE XML: one file per document and annotator, and the task DTD."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from lxml import etree

from corpus_tools.model import LAYOUT_PREFIX, Argument, Document, OpenItem
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output
from corpus_tools.writing.xml import XML_DECLARATION, encode_xml, escape_attribute, format_attributes

from ...common.unknown_elements import UNKNOWN_ELEMENTS_KEY, format_unknown_elements, parse_xml_fragment
from ..common.annotator_items import (
    AnnotatorItem,
    FileIdAllocator,
    group_by_file,
    make_unique_roles,
    redirect_to_triggers,
)
from ..common.standoff import LABEL, LABEL_ATTRIBUTE, get_quotation
from ..common.utf16 import Utf16Offsets
from . import constants
from .dtd_writer import TagUsage, render_dtd

_ID_PATTERN = re.compile(r"([^\W\d]+)[0-9]{1,9}")


def encode_document(document: Document, _options: ReadOptions) -> Document:
    """Return `document` itself: its ids depend on the prefixes that earlier documents gave to the tags."""
    return document


def write_files(documents: Iterable[Document], output: Output) -> None:
    """Write a file per document and annotator to `output`, and a DTD per task unless it is a stream."""
    usages_by_task: dict[str, dict[str, TagUsage]] = {}
    for document in documents:
        if document.text is None:  # MAE cannot display tags without their text.
            continue
        is_from_mae = document.origin == "mae"
        task_name = _make_xml_name(document.extra.get(constants.TASK_KEY, "Task") if is_from_mae else "Task")
        usages = usages_by_task.setdefault(task_name, {})
        header, footer = _format_envelope(document, task_name)
        for annotator, annotations in group_by_file(document).items():
            tags = annotations if is_from_mae else redirect_to_triggers(annotations)
            content = "".join([header, *_TagSerializer(document, tags, usages).lines, footer])
            path = f"{document.id}_{annotator}" if annotator else document.id
            output.write(output.allocate_document_stem(path) + ".xml", encode_xml(content))
    if not output.is_stream:
        for task_name, usages in usages_by_task.items():
            path = output.get_sidecar_path(".dtd") if output.name else f"{task_name[:60]}.dtd"
            output.write(path, render_dtd(task_name, usages))


def _format_envelope(document: Document, task_name: str) -> tuple[str, str]:
    """Return the XML that precedes the tags of `document`, and the XML that follows them."""
    attributes = unknown_xml = ""
    if document.origin == "mae":
        attributes = format_attributes(document.extra.items())
        layout_key = LAYOUT_PREFIX + UNKNOWN_ELEMENTS_KEY
        unknown_xml = format_unknown_elements(document) or format_unknown_elements(document, layout_key)
    text = _make_cdata_safe(document.text or "")
    header = f"{XML_DECLARATION}<{task_name}{attributes}>\n<TEXT><![CDATA[{text}]]></TEXT>\n<TAGS>\n"
    return header, f"</TAGS>\n{unknown_xml}</{task_name}>\n"


def _make_cdata_safe(text: str) -> str:
    """Replace what a CDATA section cannot hold, without moving any offset. MAE reads only one section."""
    return text.replace("\r\n", " \n").replace("\r", "\n").replace("]]>", "]]\N{FULLWIDTH GREATER-THAN SIGN}")


class _TagSerializer:
    """Serializes `annotations` into `lines`, and adds the tags that they use to `usages`."""

    def __init__(
        self, document: Document, annotations: list[AnnotatorItem], usages: dict[str, TagUsage]
    ) -> None:
        self.text, self.is_from_mae, self.usages = document.text, document.origin == "mae", usages
        self.offsets = Utf16Offsets(self.text or "")
        self.has_legacy_offsets = self.is_from_mae and constants.LEGACY_OFFSETS_KEY in document.extra
        self.ids = FileIdAllocator(annotations, r"(?s).+")
        # MAE requires links to follow the tags that they connect.
        annotations = sorted(annotations, key=lambda annotation: annotation.is_link)
        tag_names = list(map(self._declare_tag, annotations))
        output_ids = list(map(self._assign_id, annotations, tag_names))
        self.quotations = {
            annotation.item.id: self._quote_item(annotation.item) for annotation in annotations[::-1]
        }
        self.lines = [
            self._format_tag(annotation, output_id, tag_name, usages[tag_name])
            for annotation, output_id, tag_name in zip(annotations, output_ids, tag_names, strict=True)
        ]

    def _declare_tag(self, annotation: AnnotatorItem) -> str:
        """Return the tag name of `annotation`. A new tag is added to `usages`, with an unused id prefix."""
        tag_name = _make_xml_name(annotation.type)
        if tag_name.lower() in constants.RESERVED_TAGS:
            tag_name += "_"
        while tag_name in self.usages and self.usages[tag_name].is_link != annotation.is_link:
            tag_name += "_link"
        if tag_name not in self.usages:
            used_prefixes = {usage.id_prefix for usage in self.usages.values()}
            match = _ID_PATTERN.fullmatch(annotation.local_id) if self.is_from_mae else None
            prefix = match[1] if match and match[1] not in used_prefixes else tag_name + "_"
            while prefix in used_prefixes:
                prefix += "_"
            self.usages[tag_name] = TagUsage(annotation.is_link, prefix)
        return tag_name

    def _assign_id(self, annotation: AnnotatorItem, tag_name: str) -> str:
        prefix, match = self.usages[tag_name].id_prefix, _ID_PATTERN.fullmatch(annotation.local_id)
        return self.ids.assign_id(annotation, prefix, keep_id=match is not None and match[1] == prefix)

    def _quote_item(self, item: OpenItem) -> str:
        if not item.spans:
            return item.text or ""
        return _make_cdata_safe(get_quotation(item, constants.FRAGMENT_SEPARATOR, self.text))

    def _format_tag(self, annotation: AnnotatorItem, output_id: str, tag_name: str, usage: TagUsage) -> str:
        item, values = annotation.item, {"id": output_id}
        extra = item.extra if self.is_from_mae else {}
        link_arguments: list[Argument] = []
        idrefs: dict[str, list[Argument]] = {}
        for argument in item.arguments:
            if annotation.is_link and constants.IDREF_SEPARATOR_KEY not in argument.extra:
                link_arguments.append(argument)
            else:
                idrefs.setdefault(argument.role or "target", []).append(argument)
        if annotation.is_link:
            self._set_arguments(link_arguments, values, usage)
        else:
            self._set_extent(item, values, usage)
        for role, arguments in idrefs.items():
            separator = arguments[0].extra.get(constants.IDREF_SEPARATOR_KEY, ", ")
            name = self._make_unique_name(role, values)
            values[name] = separator.join(self.ids.get_id(argument.target) for argument in arguments)
            usage.idref_attributes.add(name)
        fields = [(field, "|".join(labels)) for field, labels in annotation.iter_attributes()]
        fields += ((field, "") for field in extra.get(constants.BLANK_ATTRIBUTES_KEY, "").split())
        for field, value in fields:
            name = self._make_unique_name(LABEL if field == LABEL_ATTRIBUTE else field, values)
            values[name] = value
            usage.add_value(name, value)
        attributes = "".join([f' {name}="{escape_attribute(value)}"' for name, value in values.items()])
        if (content := extra.get(constants.CONTENT_KEY)) and parse_xml_fragment(content) is not None:
            return f"<{tag_name}{attributes}>{content}</{tag_name}>\n"
        return f"<{tag_name}{attributes} />\n"

    def _set_extent(self, item: OpenItem, values: dict[str, str], usage: TagUsage) -> None:
        to_code_units = self.offsets.to_code_units
        ranges = [(to_code_units(span.begin), to_code_units(span.end)) for span in item.spans] or [(-1, -1)]
        if self.has_legacy_offsets and len(ranges) == 1:
            values["start"], values["end"] = map(str, ranges[0])
        else:
            values["spans"] = ",".join(f"{begin}~{end}" for begin, end in ranges)
        values["text"] = self._quote_item(item)
        usage.is_non_consuming |= not item.spans

    def _set_arguments(self, arguments: list[Argument], values: dict[str, str], usage: TagUsage) -> None:
        if len(arguments) > 1 and not arguments[0].role and not arguments[1].role:
            for index, role in enumerate(constants.BINARY_ROLES):
                arguments[index] = Argument(arguments[index].target, role, extra=arguments[index].extra)
        for argument, role in zip(arguments, make_unique_roles(arguments, _make_xml_name), strict=True):
            values[role + "ID"] = self.ids.get_id(argument.target)
            quotation = self.quotations.get(argument.target, "")
            values[role + "Text"] = argument.extra.get(constants.ARGUMENT_TEXT_KEY, quotation)
            usage.roles[role] = None

    def _make_unique_name(self, name: str, values: dict[str, str]) -> str:
        """Return `name` as an XML attribute name that is neither a key of `values` nor reserved by MAE."""
        name = _make_xml_name(name)
        if not self.is_from_mae and re.fullmatch(constants.RESERVED_ATTRIBUTES, name.lower()):
            name += "_"
        while name in values:
            name += "_"
        return name


@lru_cache(maxsize=4096)
def _make_xml_name(name: str) -> str:
    sanitized = re.sub(r"[^\w.-]", "_", name)
    for candidate in (name, sanitized, "_" + sanitized):
        with suppress(ValueError):
            if candidate != "xmlns" and etree.QName(candidate).localname == candidate:
                return candidate
    return "_" + re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
