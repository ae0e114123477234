"""Inputs that are objects in memory: documents, and pandas DataFrames."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from ..exceptions import DataError, UsageError
from ..model import Document, format_number
from ..model.traversal import get_stored_fields
from ..model.type_adapters import get_type_adapter
from ..options import Paths, StrPath
from ..reading.files import File, MemoryFileSystem

if TYPE_CHECKING:
    import pandas as pd

DOCUMENTS_NAME = "<documents>"
_DATAFRAME_NAME = "dataframe.csv"

Input: TypeAlias = StrPath | File | Document


def list_inputs(inputs: "Paths | Iterable[Input]") -> list[Input]:
    """Return `inputs` as a list, in which a DataFrame is a CSV file in memory.

    Raises:
        UsageError: An element is not a path, a document or a DataFrame.
        DataError: A field of a document has the wrong type.
    """
    is_single = isinstance(inputs, str | bytes | Document) or _is_dataframe(inputs)
    elements: Iterable[Any] = inputs if isinstance(inputs, Iterable) and not is_single else [inputs]
    listed: list[Input] = []
    for element in elements:
        if _is_dataframe(element):
            listed.append(_serialize_dataframe(element))
        elif isinstance(element, Document):
            listed.append(validate_document(element, deep=False))
        elif isinstance(element, str | os.PathLike | File):
            listed.append(element)
        else:
            raise UsageError(f"expected a path, a Document or a DataFrame, got {type(element).__name__}")
    return listed


def validate_document(document: Document, *, deep: bool) -> Document:
    """Return a copy of `document` whose values have the model's types, such as `int` for `numpy.int64`.

    Without `deep`, the copy shares the records of `document`, and they are not checked.

    Raises:
        DataError: A value does not conform to the model.
    """
    from pydantic_core import ValidationError

    adapter = get_type_adapter(Document)
    try:
        validated = adapter.validate_python(
            {name: getattr(document, name) for name in get_stored_fields(Document)}
        )
        if deep:
            values = adapter.dump_python(validated, exclude_defaults=True, warnings=False)
            validated = adapter.validate_python(values)
    except ValidationError as error:
        first_error = error.errors()[0]
        raise DataError(
            f"document {document.id}: {'.'.join(map(str, first_error['loc']))}: {first_error['msg']}"
        ) from error
    validated.file, validated.line = document.file, document.line
    return validated


def is_dataframe_file(file: File) -> bool:
    """Return whether `list_inputs` made `file` from a DataFrame."""
    return isinstance(file.file_system, MemoryFileSystem) and file.path == _DATAFRAME_NAME


def copy_documents(documents: Sequence[Document]) -> Iterator[Document]:
    """Yield a deep copy of each of `documents`, which later steps may modify."""
    import pickle

    for document in documents:
        copied: Document = pickle.loads(pickle.dumps(document))  # several times faster than `deepcopy`
        copied.file = copied.file or DOCUMENTS_NAME
        yield copied


def _is_dataframe(value: object) -> bool:
    pandas = sys.modules.get("pandas")  # no DataFrame exists before pandas is imported
    return pandas is not None and isinstance(value, pandas.DataFrame)


def _serialize_dataframe(frame: "pd.DataFrame") -> File:
    """Return `frame` as a CSV file. Its index is a column too, unless it only numbers the rows."""
    if frame.columns.nlevels > 1:  # as `pivot` leaves them; a constant level only names the values
        levels = [frame.columns.get_level_values(index) for index in range(frame.columns.nlevels)]
        varying_levels = [level for level in levels if level.nunique() > 1] or levels[-1:]
        names = ["_".join(filter(None, map(str, parts))) for parts in zip(*varying_levels, strict=True)]
        frame = frame.set_axis(names, axis="columns")
    has_index = any(frame.index.names) or (frame.index.nlevels == 1 and frame.index.dtype.kind not in "iu")
    if frame.index.name is not None and frame.index.name in frame.columns:
        has_index = False
    text = frame.to_csv(
        index=has_index,
        index_label=[name or "item" for name in frame.index.names] if has_index else None,
        float_format=cast(Callable[[object], str], format_number),
        lineterminator="\r\n",
    )
    return File(MemoryFileSystem({_DATAFRAME_NAME: text.encode(errors="replace")}), _DATAFRAME_NAME)
