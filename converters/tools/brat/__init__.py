"""`brat`: standoff annotation in `x.ann`, with the text in `x.txt` and the project's `annotation.conf`."""

import re

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import FilePrefix

_flatten = LazyModule("corpus_tools.scheme.flatten", __name__)
_paths = LazyModule(".paths", __name__)
_reader = LazyModule(".reader", __name__)
_renumbering = LazyModule("corpus_tools.writing.renumbering", __name__)
_writer = LazyModule(".writer", __name__)

LINE_START_PATTERN = re.compile(r"(?:[TREAMN#]\S*\t|[TREAMN#]\d+ |\*\s)")


def is_brat_file(prefix: FilePrefix) -> bool:
    """Return whether `prefix` starts an `.ann` file, or a file without a suffix that starts with a span."""
    if prefix.file.suffix == ".ann":
        return not prefix.text.strip() or any(map(LINE_START_PATTERN.match, prefix.lines))
    return not prefix.file.suffix and bool(re.match(r"T\d+\t\S+ \d+ \d+[;\t]", prefix.text))


FORMAT = Format(
    "brat",
    "brat standoff: spans, relations, events, attributes and notes, and annotation.conf",
    holds="a text with spans, relations and events, each with a type and attributes",
    suffix=".ann",
    reader=Reader(
        is_brat_file, _reader.read_documents, _paths.find_sidecar_files, options=("text",), has_signature=True
    ),
    writer=Writer(
        _writer.encode_document,
        _writer.write_collection,
        writes_directory=True,
        adapt=_flatten.flatten_document,
    ),
    blinding=Blinding(remove_labels=_renumbering.remove_annotator_traces),
    checked_against="by running brat's verify_annotations.py on the converted samples; "
    "the tests check its rule for type names",
)
