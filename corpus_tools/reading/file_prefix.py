"""The first bytes of a file, and the views of them that formats are recognised by."""

from contextlib import suppress
from functools import cache, cached_property
from itertools import islice

import webencodings
from lxml import etree

from ..options import ReadOptions
from .files import File

PREFIX_BYTES = 1 << 16
_MAX_ELEMENTS = 24
_MAX_LINES = 60


class FilePrefix:
    """The first `PREFIX_BYTES` of `file`. Each view is computed on first use and shared by all formats."""

    def __init__(self, file: File, options: ReadOptions, *, is_explicit_path: bool = False) -> None:
        self.file, self.options = file, options
        self.is_explicit_path = is_explicit_path
        """Whether the user passed this file's path, rather than that of its directory."""
        with file.open() as stream:
            self.data = stream.read(PREFIX_BYTES)
        self.encoding = options.encoding or detect_encoding(self.data, "utf-8")

    @cached_property
    def text(self) -> str:
        """The prefix, decoded leniently: the reader reports invalid bytes, with their line."""
        return self.data.decode(self.encoding, "replace").removeprefix("\ufeff")

    @cached_property
    def first_character(self) -> str:
        """The first character that is not whitespace."""
        return self.text[:4096].lstrip()[:1]

    @cached_property
    def lines(self) -> list[str]:
        """The first non-blank lines, without line ends. Empty for XML."""
        lines = [] if self.elements else self.text.split("\n", _MAX_LINES)[:_MAX_LINES]
        return [line.removesuffix("\r") for line in lines if line.strip()]

    @cached_property
    def elements(self) -> list[etree._Element]:
        """The first elements, if the file is XML or similar markup."""
        if b"<" not in self.data[:1024]:
            return []
        encoding = None if self.encoding == "utf-8" else "utf-8"
        data = (self.text.encode(errors="replace") if encoding else self.data).lstrip()
        elements: list[etree._Element] = []
        for size in (PREFIX_BYTES >> 4, PREFIX_BYTES >> 2, len(data)):
            with suppress(etree.XMLSyntaxError):
                root = etree.fromstring(data[:size], _get_lenient_parser(encoding))
                elements = [] if root is None else list(islice(root.iter("*"), _MAX_ELEMENTS + 1))
            if len(elements) > _MAX_ELEMENTS or size >= len(data):
                break
        return elements[:_MAX_ELEMENTS]  # the last one may be truncated

    @cached_property
    def tags(self) -> list[str]:
        """The names of the first elements, without namespaces."""
        return [str(element.tag).rpartition("}")[2] for element in self.elements]

    @cached_property
    def root_tag(self) -> str | None:
        return self.tags[0] if self.tags else None


def detect_encoding(data: bytes, default: str) -> str:
    """Return `utf-16` if `data` starts with a UTF-16 BOM, else `default`."""
    _, encoding = webencodings.decode(data[:2], webencodings.UTF8)
    return default if encoding is webencodings.UTF8 else "utf-16"


@cache
def _get_lenient_parser(encoding: str | None) -> etree.XMLParser:
    return etree.XMLParser(recover=True, resolve_entities=False, encoding=encoding)
