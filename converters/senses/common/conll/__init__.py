"""The reader and writer that `conllu`, `conllulex`, `cupt` and `isst-conll` share."""

from functools import partial
from typing import Any

from corpus_tools.formats import LazyModule, Reader, Writer

from .columns import SENSE_DIALECTS, is_dialect

blinding_functions = LazyModule(".blinding", __name__)
_adaptation = LazyModule(".adaptation", __name__)
_document_boundaries = LazyModule(".document_boundaries", __name__)
_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)


def build_conll_reader(dialect: str) -> Reader:
    """Return the reader of `dialect`, a key of `COLUMNS_BY_DIALECT`."""
    return Reader(
        partial(is_dialect, dialect),
        partial(_reader.read_documents, dialect),
        options=("value",) if dialect in SENSE_DIALECTS else (),
        accepts_empty_file=dialect in SENSE_DIALECTS,
        split_file=partial(_document_boundaries.split_file, dialect),
    )


def build_conll_writer(dialect: str) -> Writer[Any]:
    """Return the writer of `dialect`, one of `SENSE_DIALECTS`."""
    return Writer(
        partial(_writer.encode_document, with_mwe_column=dialect == "cupt"),
        partial(_writer.assemble_parts, with_mwe_column=dialect == "cupt"),
        adapt=partial(_adaptation.adapt_document, dialect),
    )
