"""The model's interface to pydantic, which is imported on first use: that takes longer than a small file."""

from collections.abc import Hashable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, TypeAdapter

T = TypeVar("T")


class Constraints:
    """Restricts the annotated type. `limits` are keys of pydantic's core schema, such as `min_length`."""

    def __init__(self, **limits: float) -> None:
        self._limits = limits

    def __get_pydantic_core_schema__(self, source: Any, handler: "GetCoreSchemaHandler") -> dict[str, Any]:
        return {**handler(source), **self._limits}


class Transient:
    """Marks a field that exists only in memory. It is not validated, and the JSON Schema omits it."""

    def __get_pydantic_core_schema__(self, _source: Any, _handler: "GetCoreSchemaHandler") -> dict[str, Any]:
        return {"type": "any"}

    def __get_pydantic_json_schema__(self, _schema: Any, _handler: "GetJsonSchemaHandler") -> Any:
        from pydantic_core import PydanticOmit

        raise PydanticOmit


def get_type_adapter(annotation: type[T]) -> "TypeAdapter[T]":
    """Return pydantic's validator and serializer for `annotation`, such as a record class."""
    return _build_type_adapter(cast(Hashable, annotation))


@cache
def _build_type_adapter(annotation: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(annotation)
