"""Joins the encoded parts of a long file again."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from corpus_tools.writing.output import Output
from corpus_tools.writing.xml import XML_DECLARATION

from ...common.document_parts import parse_part_id


class EncodedDocument(NamedTuple):
    """The markup of one document, as its root element."""

    id: str
    start_tag: bytes
    content: bytes
    end_tag: bytes
    sample_ids: Sequence[str] = ()


def iter_root_elements(documents: Iterable[EncodedDocument]) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Yield the first document id and the markup of each root. A part continues the root of its text."""
    previous_key, root_count = None, 0

    def count_roots(document: EncodedDocument) -> int:
        nonlocal previous_key, root_count
        text_id, is_continuation = parse_part_id(document.id)
        if not is_continuation or previous_key != (text_id, document.start_tag):
            root_count += 1
        previous_key = text_id, document.start_tag
        return root_count

    return (_join_parts(parts) for _, parts in groupby(documents, count_roots))


def _join_parts(parts: Iterator[EncodedDocument]) -> tuple[str, Iterator[bytes]]:
    first, later_content = next(parts), (part.content for part in parts)
    return first.id, chain([first.start_tag, first.content], later_content, [first.end_tag])


def write_directory(documents: Iterable[EncodedDocument], output: Output) -> None:
    """Write a file to `output` for each of `documents`, or for all consecutive parts of one."""
    for document_id, markup in iter_root_elements(documents):
        with output.open(output.allocate_document_stem(document_id) + ".xml") as stream:
            stream.writelines(chain([XML_DECLARATION.encode()], markup))
