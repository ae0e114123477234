"""What a format of ratings tables declares about its files."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from corpus_tools.reading.source import Source

from .column_roles import RequestedColumns, TableLayout
from .raw_table import RawTable
from .table_loading import read_raw_tables


@dataclass(frozen=True)
class TableDialect:
    """The steps of reading a table that differ between platforms."""

    detect_layout: Callable[[RawTable, RequestedColumns], TableLayout]
    clean_table: Callable[[RawTable], RawTable] = lambda table: table
    """Excludes the rows that are not ratings."""
    load_tables: Callable[[Source], list[RawTable]] = read_raw_tables
    get_study_key: Callable[[RawTable], Hashable] | None = None
    """Groups generic tables into studies. None for a platform, whose exports are one study by workers."""
