"""Write a brat collection: `.ann` and `.txt` files, one directory per annotator, and `annotation.conf`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from corpus_tools.model import Document, Span
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output

from ..common.annotator_items import (
    AnnotatorItem,
    FileIdAllocator,
    filter_items,
    group_by_file,
    list_binary_relations,
    make_unique_roles,
)
from ..common.standoff import LABEL, LABEL_ATTRIBUTE, SYMMETRIC_KEY, get_quotation, join_spans
from . import constants
from .config_writer import TypeUsage, render_config
from .constants import BINARY_ROLES
from .type_names import StorageNames

_INVALID_ROLE_CHARACTER = re.compile(r"[\s\0-\x1f:|,;<>\[\]#!=?*+{}]|^-")
_WHITESPACE = re.compile(r"\s")
_INVALID_VALUE_CHARACTER = re.compile(r"[\s|,<]")
_LINE_BREAK = re.compile("[\r\n]")
_STRIPPED_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class EncodedBratDocument(NamedTuple):
    """`ann_files` maps each path, without its suffix, to the content of the `.ann` file."""

    ann_files: dict[str, str]
    text: str
    usages: set[TypeUsage]
    renamed_document: Document | None = None
    """The document, if a type was renamed. It is encoded again with the names of the entire collection."""


def encode_document(document: Document, _options: ReadOptions) -> EncodedBratDocument:
    """Return one `.ann` file for each annotator of `document`, or none if it has no text."""
    names = StorageNames()
    encoded = _encode_with_names(document, names)
    is_renamed = any(name != storage_form for name, storage_form in names.by_name.items())
    return encoded._replace(renamed_document=document) if is_renamed else encoded


def write_collection(documents: Iterable[EncodedBratDocument], output: Output) -> None:
    """Write the files of `documents` to `output`, with a configuration that declares their types."""
    usages: set[TypeUsage] = set()
    renamed_documents = []

    def write_files(document: EncodedBratDocument) -> None:
        usages.update(document.usages)
        for path, content in document.ann_files.items():
            stem = output.allocate_document_stem(path)
            output.write(stem + ".ann", content)
            output.write(stem + ".txt", document.text.encode())  # As bytes, since brat counts a BOM.

    for document in documents:
        if document.renamed_document is None:
            write_files(document)
        else:
            renamed_documents.append(document.renamed_document)
    names = StorageNames()
    for usage in sorted(usages):
        names.reserve_name(usage.type)
    for renamed_document in renamed_documents:
        write_files(_encode_with_names(renamed_document, names))
    output.write(constants.CONFIG_NAME, render_config(usages))


def _encode_with_names(document: Document, names: StorageNames) -> EncodedBratDocument:
    if document.text is None:  # brat cannot open an `.ann` file without its `.txt` file.
        return EncodedBratDocument({}, "", set())
    ann_files, usages = {}, set[TypeUsage]()
    for annotator, annotations in group_by_file(document).items():
        lines = _AnnSerializer(document, filter_items(annotations, _is_supported), usages, names).lines
        path = f"{annotator}/{document.id}" if annotator else document.id
        ann_files[path] = "".join(f"{line}\n" for line in lines)
    return EncodedBratDocument(ann_files, document.text, usages)


def _is_supported(annotation: AnnotatorItem) -> bool:
    return bool(annotation.item.spans) or annotation.is_event or len(annotation.item.arguments) > 1


class _AnnSerializer:
    """Serializes `annotations` into `lines`, and adds the types that they use to `usages`."""

    def __init__(
        self,
        document: Document,
        annotations: list[AnnotatorItem],
        usages: set[TypeUsage],
        names: StorageNames,
    ) -> None:
        self.names = names
        self.text, self.is_from_brat, self.usages = document.text, document.origin == "brat", usages
        self.lines: list[str] = []
        self.ids = FileIdAllocator(annotations, r"[TREAMN#]\S*" if self.is_from_brat else r"[TREAMN#]\d+")
        for type_name in dict.fromkeys(annotation.type for annotation in annotations):
            names.reserve_name(type_name)
        self.types = {annotation.item.id: self._sanitize_name(annotation.type) for annotation in annotations}
        if self.is_from_brat:
            for annotation in annotations:
                for key, line_ids in annotation.item.extra.items():
                    if key.startswith(constants.LINE_IDS_PREFIX):
                        self.ids.reserve_ids(line_ids.split())
        output_ids = list(map(self._assign_id, annotations))
        handlers = {"T": self._add_span, "E": self._add_event, "R": self._add_relations}
        for annotation, output_id in zip(annotations, output_ids, strict=True):
            type_name = self._sanitize_name(annotation.type)
            if output_id == "*":
                self._add_equivalence(annotation, type_name)
                continue
            handlers[output_id[0]](annotation, output_id, type_name)
            for field, values in annotation.iter_attributes():
                self._add_field(annotation, output_id, type_name, field, values)
        if self.is_from_brat and constants.UNPARSED_LINES_KEY in document.extra:
            self.lines.append(document.extra[constants.UNPARSED_LINES_KEY])

    def _assign_id(self, annotation: AnnotatorItem) -> str:
        if annotation.item.spans or annotation.is_event:
            prefix = "T" if annotation.item.spans else "E"
        elif all(argument.role == constants.MEMBER_ROLE for argument in annotation.item.arguments):
            return "*"
        else:
            prefix = "R"
        return self.ids.assign_id(annotation, prefix, keep_id=annotation.local_id.startswith(prefix))

    def _sanitize_name(self, name: str) -> str:
        return _WHITESPACE.sub("_", name) if self.is_from_brat else self.names.convert_name(name)

    def _sanitize_role(self, role: str) -> str:
        return (_WHITESPACE if self.is_from_brat else _INVALID_ROLE_CHARACTER).sub("_", role)

    def _add_span(self, annotation: AnnotatorItem, output_id: str, type_name: str) -> None:
        spans = annotation.item.spans
        if self.is_from_brat:
            quotation = get_quotation(annotation.item, constants.FRAGMENT_SEPARATOR, self.text)
        else:
            spans = [fragment for span in spans for fragment in self._split_at_line_breaks(span)]
            quotation = join_spans(spans, constants.FRAGMENT_SEPARATOR, self.text)
        offsets = ";".join(f"{span.begin} {span.end}" for span in spans)
        self.lines.append(f"{output_id}\t{type_name} {offsets}\t{_LINE_BREAK.sub(' ', quotation)}")
        self.usages.add(TypeUsage("entities", type_name))
        self._add_relations(annotation, output_id, type_name)

    def _split_at_line_breaks(self, span: Span) -> list[Span]:
        """Return one fragment per line of `span`, without a quotation: brat requires the verbatim text."""
        if self.text is None or not span.begin <= span.end <= len(self.text):
            return [span]
        if not _LINE_BREAK.search(self.text, span.begin, span.end):
            return [Span(span.begin, span.end)]
        matches = _STRIPPED_LINE.finditer(self.text, span.begin, span.end)
        return [Span(*match.span()) for match in matches] or [span]

    def _add_event(self, annotation: AnnotatorItem, output_id: str, type_name: str) -> None:
        trigger, *arguments = annotation.item.arguments
        words = [f"{type_name}:{self.ids.get_id(trigger.target)}"]
        self.usages.add(TypeUsage("events", type_name))
        for argument, role in zip(arguments, make_unique_roles(arguments, self._sanitize_role), strict=True):
            words.append(f"{role}:{self.ids.get_id(argument.target)}")
            declared_role = self._sanitize_role(argument.role or role)
            filler = self.types.get(argument.target, "")
            self.usages.add(TypeUsage("events", type_name, (), declared_role, filler))
        self.lines.append(f"{output_id}\t{' '.join(words)}")

    def _add_relations(self, annotation: AnnotatorItem, output_id: str, type_name: str) -> None:
        arguments = annotation.item.arguments
        fits_one_line = annotation.is_link and (self.is_from_brat or len(arguments) == 2)
        if fits_one_line and all(argument.role for argument in arguments):
            roles = tuple(make_unique_roles(arguments, self._sanitize_role))
            self._add_relation(output_id, type_name, roles, [argument.target for argument in arguments])
            return
        for index, relation in enumerate(list_binary_relations(annotation)):
            keeps_id = annotation.is_link and index == 0
            label = self._sanitize_name(relation.types[0]) if relation.is_role and not keeps_id else type_name
            line_id = output_id if keeps_id else self.ids.allocate_id("R")
            self._add_relation(line_id, label, BINARY_ROLES, [relation.source, relation.target])
            if SYMMETRIC_KEY in annotation.item.extra:
                self.usages.add(TypeUsage("relations", label, BINARY_ROLES, "<REL-TYPE>", "symmetric"))

    def _add_relation(self, line_id: str, type_name: str, roles: tuple[str, ...], targets: list[str]) -> None:
        words = [type_name]
        for role, target in zip(roles, targets, strict=True):
            words.append(f"{role}:{self.ids.get_id(target)}")
            self.usages.add(TypeUsage("relations", type_name, roles, role, self.types.get(target, "")))
        self.lines.append(f"{line_id}\t{' '.join(words)}\t")

    def _add_equivalence(self, annotation: AnnotatorItem, type_name: str) -> None:
        targets, roles = [argument.target for argument in annotation.item.arguments], BINARY_ROLES
        self.lines.append(f"*\t{type_name} {' '.join(map(self.ids.get_id, targets))}")
        self.usages.add(TypeUsage("relations", type_name, roles, "<REL-TYPE>", "symmetric-transitive"))
        for target in targets:
            for role in roles:
                self.usages.add(TypeUsage("relations", type_name, roles, role, self.types.get(target, "")))

    def _add_field(
        self, annotation: AnnotatorItem, target_id: str, type_name: str, field: str, values: tuple[str, ...]
    ) -> None:
        """Add a line for each of `values`. One that an attribute cannot hold, as with a space, is a note."""
        extra = annotation.item.extra if self.is_from_brat else {}
        original_ids = iter(extra.get(constants.LINE_IDS_PREFIX + field, "").split())
        name = LABEL if field == LABEL_ATTRIBUTE else self._sanitize_name(field)
        for value in values:
            original_id, value = next(original_ids, ""), _LINE_BREAK.sub(" ", value)
            if not original_id.startswith(("A", "M", "N", "#")):
                is_note = field == constants.NOTES or _INVALID_VALUE_CHARACTER.search(value)
                original_id = "#" if is_note else "A"
            prefix = original_id[0]
            line_id = self.ids.allocate_id(prefix, "" if original_id == prefix else original_id)
            line = f"{line_id}\t{name} {target_id}"
            if prefix == "#":
                line += f"\t{value}"
            elif prefix == "N":
                entry_name = _LINE_BREAK.sub(" ", extra.get(constants.ENTRY_NAME_PREFIX + value, ""))
                line += f" {value}\t{entry_name}"
                if target_id[0] == "T":
                    self.usages.add(TypeUsage("entities", type_name, (), "<NORM>", value.partition(":")[0]))
            else:
                self.usages.add(TypeUsage("attributes", name, (), "Arg", type_name))
                if value != constants.FLAG_VALUE or constants.FLAG_PREFIX + field not in extra:
                    line += f" {value}"
                    self.usages.add(TypeUsage("attributes", name, (), "Value", value))
            self.lines.append(line)
