"""Writes the native format as JSON Lines."""

from itertools import chain

from ..model import FORMAT_VERSION, Document
from ..options import ReadOptions
from ..writing.chunks import EncodedBytes, iter_json_chunks, spool_chunks
from ..writing.output import one_file

_LINE_PREFIX = f'{{"format":"{FORMAT_VERSION}",'.encode()


def encode_document(document: Document, _options: ReadOptions) -> EncodedBytes:
    chunks = iter_json_chunks(document)
    return spool_chunks(chain([_LINE_PREFIX, next(chunks)[1:]], chunks, [b"\n"]))


write_corpus = one_file()
