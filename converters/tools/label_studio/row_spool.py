"""Group the rows of a flat export by task, in a temporary file, because they may be in any order."""

import pickle
from collections.abc import Iterator
from typing import IO

from corpus_tools.reading.json_records import JsonRecord

from ...common.json_extras import JsonObject


class RowSpool:
    """Stores rows in `file`. Once all are added, each iteration yields the rows of each task."""

    def __init__(self, file: IO[bytes]) -> None:
        self.task_lines: list[int] = []
        """The line of each task's first row."""
        self._file, self._size = file, 0
        self._offsets_by_task: dict[str | int, list[int]] = {}

    def add_record(self, record: JsonRecord) -> None:
        """Add the row in `record` to its task. A row without an id is a task by itself."""
        key = str(record.value["id"]) if "id" in record.value else self._size
        if key not in self._offsets_by_task:
            self.task_lines.append(record.line)
        self._offsets_by_task.setdefault(key, []).append(self._size)
        self._size += self._file.write(pickle.dumps(record.value))

    def __iter__(self) -> Iterator[list[JsonObject]]:
        return (list(map(self._load_row, offsets)) for offsets in self._offsets_by_task.values())

    def _load_row(self, offset: int) -> JsonObject:
        self._file.seek(offset)
        row: JsonObject = pickle.load(self._file)
        return row
