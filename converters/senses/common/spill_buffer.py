"""Buffers for key lines and answers, which may be read long before their instances."""

import pickle
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

MAX_IN_MEMORY_BYTES = 16 << 20
_BATCH_ROWS = 10_000


class SpillingMultimap(Generic[T]):
    """Lists of values by key, in memory or, for a large file, on disk."""

    def __init__(self) -> None:
        self._lists: dict[str, list[T]] = {}

    @staticmethod
    def from_file_size(byte_count: int) -> "SpillingMultimap[T]":
        return SpillingMultimap() if byte_count <= MAX_IN_MEMORY_BYTES else _SqliteMultimap()

    def add(self, key: str, value: T) -> None:
        self._lists.setdefault(key, []).append(value)

    def pop(self, key: str) -> list[T]:
        return self._lists.pop(key, [])

    def iter_remaining(self) -> Iterator[tuple[str, T]]:
        """Yield the keys and values that were never popped. The buffer is unusable afterwards."""
        return ((key, value) for key, values in self._lists.items() for value in values)


class _SqliteMultimap(SpillingMultimap[T]):
    """Stores the values in a temporary database: a key file may be in any order, so it cannot be streamed."""

    def __init__(self) -> None:
        import sqlite3
        import weakref

        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute("create table entries (key, value)")
        self._pending_rows: list[tuple[str, bytes]] = []

    def add(self, key: str, value: T) -> None:
        if len(self._pending_rows) >= _BATCH_ROWS:
            self._insert_pending_rows()
        self._pending_rows.append((key, pickle.dumps(value)))

    def _insert_pending_rows(self) -> None:
        self._database.executemany("insert into entries values (?, ?)", self._pending_rows)
        self._pending_rows.clear()

    def pop(self, key: str) -> list[T]:
        if self._pending_rows:  # one sort after loading is faster than updating the index for each row
            self._insert_pending_rows()
            self._database.execute("create index if not exists keys on entries (key)")
        rows = self._database.execute("select value from entries where key = ? order by rowid", (key,))
        if values := [pickle.loads(value) for (value,) in rows]:
            self._database.execute("delete from entries where key = ?", (key,))
        return values

    def iter_remaining(self) -> Iterator[tuple[str, T]]:
        self._insert_pending_rows()
        rows = self._database.execute("select key, value from entries")
        return ((key, pickle.loads(value)) for key, value in rows)
