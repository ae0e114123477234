"""Produces the new content of an input file whose documents were repaired."""

import gzip
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...conversion.fingerprints import Fact, count_missing_facts, extract_facts
from ...findings import Finding
from ...formats import get_format, get_reader
from ...model import Document
from ...options import ReadOptions
from ...pipeline.discovery import InputFile
from ...pipeline.input_groups import InputGroup, read_group
from ...reading.files import File, MemoryFileSystem
from ...writing.output import MemoryOutput


@dataclass
class FileContent:
    """The documents of one input file, with its reader's findings and the counts of what that excluded."""

    documents: list[Document]
    findings: list[Finding]
    excluded_counts: Counter[str]


def read_input_file(input_file: InputFile, options: ReadOptions) -> FileContent:
    """Read `input_file` on its own, without merging it with other files."""
    group = InputGroup([input_file])
    source = group.create_source(options)
    documents: list[Document] = []
    with source.catch_read_errors():
        documents += read_group(group, source)
    return FileContent(documents, source.findings, +source.excluded_counts)


def rewrite_file(
    input_file: InputFile, content: FileContent, changes: Sequence[Finding], options: ReadOptions
) -> tuple[bytes | None, Counter[str]]:
    """Return the bytes of `input_file` with `changes` made, and the counts of what those bytes lose.

    Editing the lines in place keeps the layout, so it is tried before the format's writer. The bytes are
    None if neither is possible.
    """
    expected = _count_facts(content.documents)
    edited = _edit_lines(input_file.file, changes, options)
    if edited is not None and _read_back(input_file, edited, options) == expected:
        return edited, Counter()
    if (written := _write_documents(input_file, content.documents, options)) is None:
        return None, Counter()
    lost = count_missing_facts(expected, _read_back(input_file, written, options))
    return written, content.excluded_counts + lost


def _edit_lines(file: File, changes: Sequence[Finding], options: ReadOptions) -> bytes | None:
    """Replace each changed value on its line, and delete the lines of duplicates."""
    encoding = (options.encoding or "utf-8").removesuffix("-sig")
    with file.open() as stream:
        lines = stream.read().decode(encoding, "surrogateescape").split("\n")
    removed_indices = set()
    for change in changes:
        if change.file != file.name or not 0 <= (index := change.line - 1) < len(lines):
            return None
        if change.replacement is None:
            removed_indices.add(index)
        else:
            pattern = rf"(?<![\w-]){re.escape(change.value or '')}(?![\w-])"
            lines[index] = re.sub(pattern, change.replacement.replace("\\", "\\\\"), lines[index], count=1)
    text = "\n".join(line for index, line in enumerate(lines) if index not in removed_indices)
    return _compress_like(file, text.encode(encoding, "surrogateescape"))


def _write_documents(input_file: InputFile, documents: list[Document], options: ReadOptions) -> bytes | None:
    writer, file = get_format(input_file.format).writer, input_file.file
    if writer is None or writer.count_omitted:
        return None
    output = MemoryOutput(None if writer.writes_directory else file.basename)
    adapted = map(writer.adapt, documents) if writer.adapt else documents
    writer.assemble([writer.encode(document, options) for document in adapted], output)
    paths = [output.name] if output.name else [path for path in output.contents if path.endswith(file.suffix)]
    if len(paths) != 1:
        return None
    data = output.contents[paths[0]]
    if options.encoding and not options.encoding.startswith("utf-8"):
        data = data.decode().encode(options.encoding, "replace")
    return _compress_like(file, data)


def _compress_like(file: File, data: bytes) -> bytes:
    return gzip.compress(data, mtime=0) if file.path.lower().endswith(".gz") else data


def _read_back(input_file: InputFile, data: bytes, options: ReadOptions) -> Counter[Fact]:
    """Return the facts of `data`, read in place of `input_file` beside its unchanged sidecar files."""
    file = input_file.file
    contents = {file.path: data}
    if find_sidecar_files := get_reader(input_file.format).find_sidecar_files:
        for sidecar in find_sidecar_files(file, options):
            with sidecar.file_system.open(sidecar.path) as stream:
                contents.setdefault(sidecar.path, stream.read())
    copy = replace(input_file, file=File(MemoryFileSystem(contents), file.path))
    return _count_facts(read_input_file(copy, replace(options, validating=False)).documents)


def _count_facts(documents: Sequence[Document]) -> Counter[Fact]:
    facts = extract_facts(*documents)
    for document in documents:
        for _, item, spans in document.iter_anchored_items():
            facts["offsets", tuple((span.begin, span.end) for span in item.get_spans() or spans)] += 1
    return facts
