"""`jsonl`: the native format with one JSON document on each line."""

import re

from ..formats import Format, LazyModule, Reader, Writer
from ..reading.file_prefix import FilePrefix

_jsonl_reader = LazyModule(".jsonl_reader", __name__)
_jsonl_writer = LazyModule(".jsonl_writer", __name__)

_FORMAT_KEY_PATTERN = re.compile(r'"format"\s*:\s*"corpus-tools/')


def is_native_jsonl(prefix: FilePrefix) -> bool:
    if prefix.first_character != "{":
        return False
    # A tool that sorts keys may put the format after a long layer, beyond the prefix.
    has_sorted_keys = re.match(r'\s*\{\s*"(annotators|coercion|extra)"', prefix.text)
    return bool(has_sorted_keys or _FORMAT_KEY_PATTERN.search(prefix.text))


FORMAT = Format(
    "jsonl",
    "The toolkit's own format as JSON, one document a line",
    holds="everything",
    suffix=".jsonl",
    reader=Reader(is_native_jsonl, _jsonl_reader.read_documents, split_file=_jsonl_reader.split_file),
    writer=Writer(_jsonl_writer.encode_document, _jsonl_writer.write_corpus),
    native=True,
)
