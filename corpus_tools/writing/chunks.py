"""Serialization in chunks. A table is a single document, whose encoding may be too large for memory."""

import weakref
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from ..model import Document, OpenItem, OpenLayer
from ..model.type_adapters import get_type_adapter

_MAX_BATCH_RECORDS = 1 << 13
_MAX_BUFFERED_BYTES = 1 << 23


class SpooledChunks:
    """Stores `chunks` in a temporary file. It is pickled as `bytes`."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._sizes = list(map(self._file.write, chunks))

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        for size in self._sizes:
            yield self._file.read(size)

    def __reduce__(self) -> tuple[type[bytes], tuple[bytes]]:
        return bytes, (b"".join(self),)


EncodedBytes = bytes | SpooledChunks


def spool_chunks(chunks: Iterable[bytes]) -> EncodedBytes:
    """Return the concatenation of `chunks`: as `bytes` if it is small, and otherwise in a temporary file."""
    remaining, buffered, size = iter(chunks), [], 0
    for chunk in remaining:
        buffered.append(chunk)
        size += len(chunk)
        if size > _MAX_BUFFERED_BYTES:
            return SpooledChunks(chain(buffered, remaining))
    return b"".join(buffered)


def iter_chunks(content: EncodedBytes) -> Iterator[bytes]:
    """Return an iterator over `content`. No chunk that `spool_chunks` received is divided."""
    return iter([content] if isinstance(content, bytes) else content)


def iter_item_batches(items: Sequence[OpenItem]) -> Iterator[Sequence[OpenItem]]:
    """Yield consecutive slices of `items`, each with a bounded number of items and judgements."""
    start, record_count = 0, 0
    for end, item in enumerate(items, 1):
        record_count += 1 + len(item.judgements)
        if record_count >= _MAX_BATCH_RECORDS or end == len(items):
            yield items[start:end]
            start, record_count = end, 0


def iter_json_chunks(document: Document, *, exclude_defaults: bool = True, **options: Any) -> Iterator[bytes]:
    """Yield the JSON of `document`, divided between the items of large open layers.

    `exclude_defaults` and `options` are passed to pydantic's serializer.
    """
    options["exclude_defaults"] = exclude_defaults
    batch_lists = [list(iter_item_batches(layer.items)) for layer in document.layers]
    if all(len(batches) < 2 for batches in batch_lists):
        yield get_type_adapter(Document).dump_json(document, **options)
        return
    # `layers` and `items` are the last keys of their objects.
    excluded_fields = {"layers", *options.pop("exclude", ())}
    yield get_type_adapter(Document).dump_json(document, exclude=excluded_fields, **options)[:-1]
    layer_adapter, items_adapter = get_type_adapter(OpenLayer), get_type_adapter(list[OpenItem])
    for layer_index, (layer, batches) in enumerate(zip(document.layers, batch_lists, strict=True)):
        yield b"," if layer_index else b',"layers":['
        yield layer_adapter.dump_json(layer, exclude={"items"}, **options)[:-1]
        for batch_index, batch in enumerate(batches):
            yield b"," if batch_index else b',"items":['
            yield items_adapter.dump_json(list(batch), **options)[1:-1]
        yield b"]}" if batches else b"}"
    yield b"]}"
