"""What the steps of a study share for their output."""

from collections.abc import Sequence
from dataclasses import astuple, fields
from typing import Any

from ..conversion.api import get_target_format
from ..exceptions import UsageError
from ..formats import Format
from ..options import StrPath
from ..results.table import Table
from ..writing.output import get_suffix


def get_native_format(output: StrPath) -> Format:
    """Return `xml` or `jsonl`, according to the suffix of `output`."""
    if get_suffix(output) not in (".xml", ".jsonl"):
        raise UsageError(f"--output must end in .xml or .jsonl, got '{output}'; convert writes other formats")
    return get_target_format(output, None)


def tabulate_records(title: str, records: Sequence[Any], max_rows: int) -> Table:
    """Return a table with a column for each field of `records`, which are instances of one dataclass."""
    columns = [column.name for column in fields(records[0])]
    return Table(title, columns, list(map(astuple, records)), max_rows=max_rows)
