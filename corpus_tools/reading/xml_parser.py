"""Safe XML parsing, with the correct line number for every element."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any, NoReturn
from urllib.parse import unquote

from lxml import etree

from .files import File
from .limits import MAX_UNSTREAMED_BYTES
from .rules import BAD_ENCODING, LIMIT_EXCEEDED, NOT_WELL_FORMED
from .source import ENCODING_HINT, Source

Element = etree._Element

# libxml2 keeps an element's line in 16 bits and guesses beyond that. Longer files are fed to it line by line.
_LAST_EXACT_LINE = 65_534
_CHUNK_BYTES = 1 << 20
_MAX_BUFFERED_CHUNKS = MAX_UNSTREAMED_BYTES // _CHUNK_BYTES
_BATCH_ELEMENTS = 256
_DECLARATION_PATTERN = rb"(\xef\xbb\xbf)?(<\?xml[^>]*>)?"


class XmlParser:
    """Parses the elements of one XML file, without comments and processing instructions.

    An internal DTD is read. An external DTD is read only from the file's directory, and external entities
    are never read. `content` is parsed instead of the file, for a reader that has to repair it first.
    `added_root_tag` names a root element to put around a file that has none, without shifting its lines.
    `settings` are passed to lxml's parser.
    """

    def __init__(
        self, source: Source, content: str | None = None, *, added_root_tag: str = "", **settings: Any
    ) -> None:
        self.source = source
        self.added_root_tag = added_root_tag
        self.scanned_line = 1
        self._content = content
        self._line_offset = source.first_line - 1
        self._line_numbers: dict[Element, int] = {}
        self._dtd_resolver = _LocalDtdResolver(source)
        self._root: Element | None = None
        self._settings: dict[str, Any] = {
            "encoding": "utf-8" if content is not None or source.is_transcoded() else None,
            "load_dtd": True,
            "no_network": True,
            "resolve_entities": True,  # "internal" would refuse the parameter entities of real DTDs
            "recover": True,  # _check_errors decides which errors count
            "huge_tree": True,  # a text may pass 10 MB; the limit on entity expansion still holds
            "remove_comments": True,
            "remove_pis": True,
            "collect_ids": False,  # a repeated id is a finding, not a reason to refuse the file
            **settings,
        }

    def get_line(self, element: Element) -> int:
        return self._line_numbers.get(element) or (element.sourceline or 1) + self._line_offset

    def parse(self) -> Element:
        """Parse the whole file and return the root element."""
        for _ in self._parse_batches():
            pass
        return self.root

    def iter_children(self, inner_tag: str | None = None) -> Iterator[Element]:
        """Yield each complete child of the root, then remove it, so that memory use stays constant.

        A child's children with the tag `inner_tag` are yielded and removed one by one before the child.
        """
        for child in self._parse_children(inner_tag):
            yield child
            self.release_line_numbers(child)
            child.clear()
            if (parent := child.getparent()) is not None:
                parent.remove(child)

    def copy_line_number(self, copy: Element, original: Element) -> None:
        """Give `copy` the line number of `original`."""
        self._line_numbers[copy] = self.get_line(original)

    def release_line_numbers(self, element: Element) -> None:
        """Discard the stored line numbers of `element` and its descendants."""
        if self._line_numbers:
            for descendant in element.iter():
                self._line_numbers.pop(descendant, None)

    @property
    def root(self) -> Element:
        """The root element, available once `parse` has returned, or `iter_children` has yielded or ended."""
        assert self._root is not None
        return self._root

    def iter_started_elements(self) -> Iterator[list[Element]]:
        """Yield the elements in batches, as they start. The last ones of a batch may be incomplete."""
        for elements in self._parse_batches():
            yield list(self.root.iter()) if elements is None else elements

    def scan(self, handle_start_tag: Callable[[str, dict[str, str]], None], located_tag: str = "") -> None:
        """Call `handle_start_tag` with the name and attributes of each start tag, without building a tree.

        During a call for `located_tag`, `scanned_line` is the line of that tag.
        """
        target: Any = SimpleNamespace(start=handle_start_tag, close=lambda: None)
        parser = etree.XMLParser(target=target, **self._settings)
        parser.resolvers.add(self._dtd_resolver)
        self.scanned_line = self.source.first_line
        with suppress(etree.XMLSyntaxError):
            for chunk in self._read_chunks():
                for piece in io.BytesIO(chunk) if located_tag and located_tag.encode() in chunk else [chunk]:
                    parser.feed(piece)
                    self.scanned_line += piece.count(b"\n")
            parser.close()
        self._check_syntax(parser.feed_error_log)

    def _parse_children(self, inner_tag: str | None = None) -> Iterator[Element]:
        open_elements: list[Element] = []  # a child of the root, and perhaps an inner one
        for elements in self._parse_batches():
            root = self.root
            if elements is None:
                for child in list(root):
                    if inner_tag:
                        yield from child.findall(inner_tag)
                    yield child
                return
            for element in elements:
                parent = element.getparent()
                if parent is root or (
                    inner_tag and open_elements and parent is open_elements[0] and element.tag == inner_tag
                ):
                    while len(open_elements) > (parent is not root):
                        yield open_elements.pop()
                    open_elements.append(element)
        yield from reversed(open_elements)

    def _parse_batches(self) -> Iterator[list[Element] | None]:
        """Yield batches of started elements, or None once for a short file, which is parsed whole."""
        chunks = self._read_chunks()
        first_chunks = list(islice(chunks, _MAX_BUFFERED_CHUNKS))
        if (
            len(first_chunks) == _MAX_BUFFERED_CHUNKS
            or sum(part.count(b"\n") for part in first_chunks) >= _LAST_EXACT_LINE
        ):
            yield from self._parse_by_line(chain(first_chunks, chunks))
            return
        parser = etree.XMLParser(**self._settings)
        parser.resolvers.add(self._dtd_resolver)
        with suppress(etree.XMLSyntaxError):
            self._root = etree.fromstring(b"".join(first_chunks), parser)
        self._check_errors(parser.error_log)
        yield None

    def _parse_by_line(self, chunks: Iterable[bytes]) -> Iterator[list[Element]]:
        parser = etree.XMLPullParser(("start",), **self._settings)
        parser.resolvers.add(self._dtd_resolver)
        feed, events, line_numbers = parser.feed, parser.read_events(), self._line_numbers
        line_number = self.source.first_line
        elements: list[Element] = []
        for chunk in chunks:
            for line in io.BytesIO(chunk):
                feed(line)
                for _, element in events:
                    line_numbers[element] = line_number
                    elements.append(element)
                line_number += 1
                if len(elements) >= _BATCH_ELEMENTS:
                    yield self._check_batch(elements, parser.feed_error_log)
                    elements = []
            line_number -= not chunk.endswith(b"\n")
        with suppress(etree.XMLSyntaxError):
            parser.close()
        yield self._check_batch(elements, parser.feed_error_log)

    def _check_batch(self, elements: list[Element], error_log: Iterable[Any]) -> list[Element]:
        if self._root is None and elements:
            self._root = elements[0]
        self._check_errors(error_log)
        return elements

    def _read_chunks(self) -> Iterator[bytes]:
        chunks = self._read_file_chunks()
        if self.added_root_tag:
            start_tag = f"<{self.added_root_tag}>".encode()
            yield re.sub(_DECLARATION_PATTERN, rb"\g<0>" + start_tag, next(chunks, b""), count=1)
        yield from chunks
        if self.added_root_tag:
            yield f"</{self.added_root_tag}>".encode()

    def _read_file_chunks(self) -> Iterator[bytes]:
        if self._content is not None:
            yield self._content.encode()
        elif self.source.is_transcoded():
            lines = self.source.lines()
            while text := "".join(islice(lines, 1 << 14)):
                yield text.encode(errors="replace")
        else:
            with self.source.open() as stream:
                yield from iter(partial(stream.read, _CHUNK_BYTES), b"")

    def _check_syntax(self, error_log: Iterable[Any]) -> None:
        """Fail at the first syntax error in `error_log`. DTD and validity errors are ignored."""
        for error in error_log:
            if error.level >= etree.ErrorLevels.ERROR and error.domain_name not in ("VALID", "DTD"):
                dtd = self._dtd_resolver.requested_files.get(error.filename)
                self._raise_parse_error(
                    self.source.open_sidecar(dtd) if dtd else self.source, error.line or 1, error.message
                )

    def _check_errors(self, error_log: Iterable[Any]) -> None:
        """Fail at a syntax error in `error_log`, a missing root or an external entity."""
        self._check_syntax(error_log)
        if self._root is None:
            self._raise_parse_error(self.source, 1, "Document is empty")
        if not self._dtd_resolver.requested_files:
            return
        dtd_name = _extract_file_name(self.root.getroottree().docinfo.system_url)
        if entity_names := self._dtd_resolver.requested_files.keys() - {dtd_name}:
            message = f"it uses the external entity {min(entity_names)}, and such entities are never read"
            self.source.fail(LIMIT_EXCEEDED, 1, message, "put the entity's text into the file")

    def _raise_parse_error(self, source: Source, line: int, message: str) -> NoReturn:
        message = re.sub(r",? (use XML_PARSE_HUGE|see xmlCtxt).*", "", " ".join(message.split())).rstrip(".")
        if re.search("encoding|UTF-8", message, re.IGNORECASE) and "'" not in message:
            source.fail(BAD_ENCODING, line, message, ENCODING_HINT)
        if re.search("amplification|Excessive depth|limit exceeded|reference loop|nesting", message):
            source.fail(LIMIT_EXCEEDED, line, message, "docs/limits.md states the limits")
        source.fail(NOT_WELL_FORMED, line, message, self._get_syntax_hint(message))

    def _get_syntax_hint(self, message: str) -> str:
        if message.startswith("Entity"):
            if missing_dtds := [
                name for name, file in self._dtd_resolver.requested_files.items() if not file
            ]:
                return (
                    f"its entities may be declared in {missing_dtds[0]}: put that file in the same directory"
                )
            return "write & as &amp;, or declare the entity in the file"
        if re.search("Premature end|Couldn't find end|Document is empty", message):
            return "the file may be truncated"
        return "the rest of the file cannot be checked until this is fixed"


class _LocalDtdResolver(etree.Resolver):
    """Resolves every request for an external file, so that libxml2 itself opens none."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self.requested_files: dict[str, File | None] = {}

    def resolve(self, system_url: str | None, public_id: str | None, context: Any, /) -> Any:
        name = _extract_file_name(system_url)
        file = self.requested_files[name] = (
            self._source.file.find_sibling(name) if name.lower().endswith(".dtd") else None
        )
        content = self._source.open_sidecar(file).read_bytes() if file else b""
        return self.resolve_string(content or b" ", context, base_url=name)


def _extract_file_name(url: str | None) -> str:
    # Releases name their DTD by a URL, or by a path on the author's computer.
    return re.split(r"[/\\:]", unquote(url or ""))[-1]
