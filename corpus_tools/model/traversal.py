"""Traversal of nested records, independent of their layer."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import fields
from functools import cache, partial
from typing import Any, TypeVar, cast

from .document import Document
from .records import Record

T = TypeVar("T")
RecordClass = type[Record] | type[Document]


def cache_per_class(function: Callable[[RecordClass], T]) -> Callable[[RecordClass], T]:
    """Apply `functools.cache` to `function`, keeping its type as a function of a record class."""
    return cast(Callable[[RecordClass], T], cache(function))


@cache_per_class
def get_stored_fields(record_class: RecordClass) -> tuple[str, ...]:
    """Return the names of the serialized fields of `record_class`, in the model's order."""
    return tuple(field.name for field in fields(record_class) if field.name not in ("file", "line", "format"))


def iter_records(parent: Record | Document) -> Iterator[Record]:
    """Yield every record nested in `parent`, in pre-order."""
    for name in get_stored_fields(type(parent)):
        value = getattr(parent, name)
        if type(value) is list:
            for child in value:
                yield child
                yield from iter_records(child)
        elif isinstance(value, Record):
            yield value
            yield from iter_records(value)


def map_strings(value: T, transform: Callable[[str], str], *, skipped_fields: Collection[str] = ()) -> T:
    """Apply `transform` to every string nested in `value`, except in the `skipped_fields` of records.

    Records and documents are modified in place.
    """
    map_nested = partial(map_strings, transform=transform, skipped_fields=skipped_fields)
    mapped: Any = value
    if isinstance(value, str):
        mapped = transform(value)
    elif isinstance(value, list | tuple):
        mapped = type(value)(map_nested(element) for element in value)
    elif isinstance(value, dict):
        mapped = {transform(name): map_nested(element) for name, element in value.items()}
    elif isinstance(value, Record | Document):
        for name in get_stored_fields(type(mapped)):
            if name not in skipped_fields:
                setattr(value, name, map_nested(getattr(value, name)))
    return mapped  # type: ignore[no-any-return]
