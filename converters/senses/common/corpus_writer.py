"""Writes the files of an evaluation campaign: one `<corpus>` file and its key file."""

import shutil
from collections.abc import Iterable
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from corpus_tools.model import Document, Record, SenseItem
from corpus_tools.model.id_generator import IdGenerator
from corpus_tools.model.records import get_reference_judgement
from corpus_tools.reading.key_files import format_key_line
from corpus_tools.writing.output import Output
from corpus_tools.writing.xml import FORBIDDEN_CHARACTERS, XML_DECLARATION, encode_xml, format_attributes

from ...common.document_parts import parse_part_id
from .key_matching import COMMENT, KEY_GROUP
from .metadata import build_metadata_attributes
from .spill_buffer import MAX_IN_MEMORY_BYTES

_FORMATS_WITH_KEYS = ("senseval", "senseval-ls", "semeval-wsd", "isst")

Attributes = list[tuple[str, object]]


class TextElement(NamedTuple):
    """A `<text>` or `<lexelt>`. If `is_continuation`, it is merged into a preceding one with the same id."""

    tag: str
    attributes: Attributes
    content: bytes
    is_continuation: bool = False


class CorpusPart(NamedTuple):
    """One encoded document: its elements, key lines and `<answer>` elements."""

    metadata: dict[str, str]
    groups: list[TextElement]
    key: bytes
    answers: bytes = b""
    preamble: bytes = b""


def assemble_parts(
    parts: Iterable[CorpusPart], output: Output, key_suffix: str = ".key", comment: str = ""
) -> None:
    """Write `parts` as one `<corpus>` file and, if they have key lines, a key file with `key_suffix`."""
    parts = iter(parts)
    first_part = next(parts, CorpusPart({}, [], b""))
    with (
        SpooledTemporaryFile(MAX_IN_MEMORY_BYTES) as key_buffer,
        SpooledTemporaryFile(MAX_IN_MEMORY_BYTES) as answer_buffer,
    ):
        with output.open() as stream:
            root_attrs = format_attributes(first_part.metadata.items())
            stream.write(encode_xml(f"{XML_DECLARATION}{comment}<corpus{root_attrs}>\n"))
            pending_markup, previous_id = b"", None
            for part in chain([first_part], parts):
                metadata_attrs = build_metadata_attributes(part.metadata, first_part.metadata)
                pending_markup += part.preamble
                for tag, attrs, content, is_continuation in part.groups:
                    if not is_continuation or attrs[0] != previous_id:
                        start_tag = encode_xml(f"<{tag}{format_attributes([*attrs, *metadata_attrs])}>")
                        stream.write(pending_markup + start_tag)
                    stream.write(content)
                    pending_markup, previous_id = f"</{tag}>\n".encode(), attrs[0]
                key_buffer.write(part.key)
                answer_buffer.write(part.answers)
            stream.write(pending_markup)
            answer_buffer.seek(0)
            shutil.copyfileobj(answer_buffer, stream)
            stream.write(b"</corpus>\n")
        if key_buffer.tell():
            key_buffer.seek(0)
            with output.open(_build_key_file_name(output, key_suffix)) as stream:
                shutil.copyfileobj(key_buffer, stream)


class IdAllocator:
    """Assigns one document's ids so that they are valid in a key file and unique in the output file."""

    def __init__(self, document: Document) -> None:
        text_id, self.is_continuation = parse_part_id(document.id)
        self.text_id = sanitize_id(text_id.replace("/", "."))
        self._preserves_ids = document.origin in _FORMATS_WITH_KEYS
        directory, separator, _ = text_id.rpartition("/")
        self._prefix = self.text_id[: len(sanitize_id(directory)) + 1] if separator else ""
        self._stem = sanitize_id(document.id.replace("/", ".").replace("#", "."))
        self._ids = IdGenerator()

    def get_id(self, source_id: str) -> str:
        """Return the output id for `source_id`.

        A campaign's ids are preserved, so system output still matches.
        """
        source_id = sanitize_id(source_id)
        if self._preserves_ids:
            return self._prefix + source_id
        return self.generate_id(source_id.removeprefix(f"{self._stem}."))

    def generate_id(self, suffix: str) -> str:
        return self._ids.generate_id(f"{self._stem}.{suffix}")


def sanitize_id(raw_id: str) -> str:
    raw_id = raw_id if raw_id.isprintable() else FORBIDDEN_CHARACTERS.sub(" ", raw_id)
    return "_".join(raw_id.replace("!!", "!").split()) or "_"


def format_key_entry(item: SenseItem, group: str | None, *ids: str, separator: str = " ") -> str:
    judgement = get_reference_judgement(item.judgements)
    if judgement is None or not judgement.senses:
        return ""
    ids = ids if group is None else (sanitize_id(judgement.extra.get(KEY_GROUP, group)), *ids)
    return format_key_line(ids, judgement.senses, judgement.weights, judgement.extra.get(COMMENT), separator)


def get_extra_attrs(record: Record | Document, *, round_trip: bool) -> Attributes:
    """Return `record.extra` as attributes if `round_trip`, that is, if it was read from the output format."""
    return list(record.extra.items()) if round_trip and record.extra else []


def _build_key_file_name(output: Output, suffix: str) -> str:
    name = output.get_sidecar_path("").removesuffix(".data") + suffix
    return name if name != (output.name or "").removesuffix(".gz") else name + suffix
