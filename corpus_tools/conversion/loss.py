"""Measures conversion loss: a document is written, read back, and compared with the original."""

from collections import Counter
from dataclasses import replace
from typing import Any

from ..exceptions import UnreadableError
from ..formats import Format, get_writer
from ..model import Document
from ..options import ReadOptions
from ..pipeline.discovery import InputDiscovery
from ..pipeline.input_groups import group_inputs, read_group
from ..reading.files import File, MemoryFileSystem
from ..writing.output import MemoryOutput
from .fingerprints import count_missing_facts, extract_facts

UNWRITTEN_DOCUMENTS = "whole documents"
"""The category of a document for which the target format has no file at all."""


def measure_loss(document: Document, part: Any, target: Format) -> Counter[str]:
    """Count, by category, the facts of `document` that reading its encoding `part` does not recover."""
    writer = get_writer(target.name)
    output = MemoryOutput(None if writer.writes_directory else "corpus" + target.suffix)
    writer.assemble([part], output)
    copies = _read_output(output, target)
    if copies and _has_equal_content(document, copies[0]):
        return Counter()
    lost = Counter([UNWRITTEN_DOCUMENTS] if copies == [] and writer.writes_directory else [])
    return lost + count_missing_facts(extract_facts(document), extract_facts(*copies or ()))


def _has_equal_content(left: Document, right: Document) -> bool:
    """Return whether `left` and `right` differ at most in `id` and `origin`, and so have the same facts."""
    return left == replace(right, id=left.id, origin=left.origin)


def _read_output(output: MemoryOutput, target: Format) -> list[Document] | None:
    """Return the documents that the reader of `target` yields for `output`, or None if it is unreadable."""
    options = ReadOptions(format=target.name)
    discovery, tree = InputDiscovery(options), MemoryFileSystem(output.contents)
    for path in output.contents:
        discovery.add_files([File(tree, path)], is_explicit_path=path == output.name)
    discovery.finalize_inputs()
    try:
        return [
            document
            for group in group_inputs(discovery.inputs, options)
            for document in read_group(group, group.create_source(options))
        ]
    except UnreadableError:
        return None
