"""The options that every command takes: their keywords, and the frozen objects that they are parsed into."""

import codecs
import math
import os
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, TypedDict, TypeVar, Union, cast

from .exceptions import UsageError
from .messages import suggest_choice

if TYPE_CHECKING:
    from pandas import DataFrame

    from .model import Document

StrPath = str | os.PathLike[str]
FilePaths = StrPath | Iterable[StrPath]
Paths: TypeAlias = Union[StrPath, "Document", "DataFrame", Iterable[Union[StrPath, "Document", "DataFrame"]]]
"""The input of a command: one or more paths, documents or DataFrames."""
Scale = tuple[float, float]
T = TypeVar("T")

_BOOLEAN_DIGITS = {"true": "1", "false": "0"}
_NUMBER_PATTERN = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]\d{1,3})?", re.ASCII)

BUILTIN_SCHEME = "corpus-tools"
"""As `scheme`, maps back the spans and relations that typed layers become in an annotation tool's format."""


class Invocation(NamedTuple):
    """What the command line passes to the library about itself."""

    command: tuple[str, ...] = ()
    """The command's words, without `--item`, `--annotator` and `--value`."""
    configured_options: frozenset[str] = frozenset()
    """The keywords that come from a settings file, and so need not apply to every input."""


class OptionKeywords(TypedDict, total=False):
    """The keyword arguments that the public functions share. The three classes below document them."""

    format: str | None
    encoding: str | None
    text: StrPath | None
    key: StrPath | None
    skip_invalid: bool
    include_unfinished: bool
    item: Sequence[str]
    annotator: str | None
    value: Sequence[str]
    where: Sequence[str] | Mapping[str, object]
    missing: Sequence[str | float] | float
    keep_columns: Sequence[str]
    scale: str | Sequence[float] | None
    annotator_from: str | None
    lexicon: StrPath | Sequence[StrPath]
    sensemap: StrPath | None
    inventory: StrPath | None
    scheme: StrPath | None
    jobs: int | None
    scheduler: str | None
    progress: Callable[[int, int], None] | None
    invocation: Invocation


@dataclass(frozen=True)
class Condition:
    """One `--where` condition: `key=value` or, if `negated`, `key!=value`."""

    key: str
    value: str
    negated: bool = False

    def matches(self, value: object) -> bool:
        """Return whether `value` equals the condition's value, ignoring `negated`."""
        return normalize_value(value) == normalize_value(self.value)

    def __str__(self) -> str:
        return f"{self.key}{'!=' if self.negated else '='}{self.value}"


def satisfies_conditions(conditions: Sequence[Condition], *values: object) -> bool:
    """Return whether the `values` of one key match one of its `=` conditions, if any, and no `!=` one."""
    matched = [condition for condition in conditions if any(map(condition.matches, values))]
    if any(condition.negated for condition in matched):
        return False
    return bool(matched) or all(condition.negated for condition in conditions)


def normalize_value(value: object) -> str | Decimal:
    """Return the form in which `--where` and `--missing` compare `value`: a number, or text in NFC.

    `true` and `false`, in any case, are 1 and 0. A number may have a decimal comma.
    """
    text = unicodedata.normalize("NFC", str(value)).strip()
    number = _BOOLEAN_DIGITS.get(text.lower()) or text.replace("−", "-").replace(",", ".")
    return Decimal(number) if _NUMBER_PATTERN.fullmatch(number) else text


@dataclass(frozen=True)
class Resources:
    """The files that a corpus is checked against, and a cache so that a run loads each of them once."""

    lexicon: tuple[StrPath, ...] = ()
    sensemap: StrPath | None = None
    inventory: StrPath | None = None
    scheme: StrPath | None = None
    _cache: dict[Hashable, object] = field(default_factory=dict, init=False, repr=False, compare=False)

    def load_once(self, key: Hashable, load: Callable[[], T]) -> T:
        """Return the value cached under `key`, calling `load` to create it on first use."""
        if key not in self._cache:
            self._cache[key] = load()
        return cast(T, self._cache[key])

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        """Pickle the paths without the cache: loading a lexicon is faster than unpickling it."""
        return type(self), (self.lexicon, self.sensemap, self.inventory, self.scheme)


@dataclass(frozen=True)
class ReadOptions:
    """How to read a corpus."""

    format: str | None = None
    """The format's name (`--from`), where it cannot be detected from the content."""
    encoding: str | None = None
    text: StrPath | None = None
    """The raw text that the offsets point into, or a directory of such texts."""
    key: StrPath | None = None
    skip_invalid: bool = False
    """Exclude and count what cannot be read, instead of raising `UnreadableError`."""
    include_unfinished: bool = False
    """Read the work that its annotation tool marks as unfinished, instead of excluding it."""
    item: tuple[str, ...] = ()
    """The columns of a table that identify the item."""
    annotator: str | None = None
    value: tuple[str, ...] = ()
    where: tuple[Condition, ...] = ()
    """The conditions that select documents, layers, items, judgements, fields or the rows of a table."""
    missing: tuple[str, ...] = ()
    """The values that mean "no answer"."""
    keep_columns: tuple[str, ...] = ()
    """The columns or attributes about raters that are published along with their judgements."""
    scale: Scale | None = None
    annotator_from: str | None = None
    """A regular expression that extracts the annotator's name from a file's path."""
    pseudonymise: bool | None = None
    """Whether to replace a platform's worker ids. None in commands that write no corpus."""
    validating: bool = False
    """Set by `validate`, so that readers run the checks that no other command needs."""
    command: tuple[str, ...] = ()
    """`Invocation.command`, for messages that suggest a full command. Empty in a library call."""
    resources: Resources = field(default_factory=Resources)

    @classmethod
    def from_keywords(
        cls, keywords: OptionKeywords, *, validating: bool = False, pseudonymise: bool | None = None
    ) -> Self:
        """Parse and check the keyword arguments of a public function.

        Raises:
            TypeError: A keyword is unknown.
            UsageError: A path does not exist, or `encoding` or `scale` is invalid.
        """
        known_names = list(OptionKeywords.__annotations__)
        for name in keywords.keys() - known_names:
            raise TypeError(f"there is no option {name}: {suggest_choice(name, known_names)}")
        values: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
        for name in ("item", "value", "missing", "keep_columns"):
            values[name] = tuple(map(str, _to_tuple(values.get(name, ()))))
        values["lexicon"] = _to_tuple(values.get("lexicon", ()))
        values["command"] = keywords.get("invocation", Invocation()).command
        values["where"] = _parse_conditions(values.get("where", ()))
        values["scale"] = _parse_scale(keywords.get("scale"))
        values["encoding"] = _normalize_encoding(keywords.get("encoding"))
        resources = Resources(**_select_fields(Resources, values))
        options = cls(
            **_select_fields(cls, values),
            validating=validating,
            pseudonymise=pseudonymise,
            resources=resources,
        )
        for path in options.list_paths():
            if not Path(path).exists():
                raise UsageError(f"{path}: no such file or directory")
        return options

    def is_missing(self, value: object) -> bool:
        """Return whether `missing` lists `value`. Numbers compare as numbers."""
        return normalize_value(value) in map(normalize_value, self.missing)

    def list_paths(self) -> list[StrPath]:
        """Return the paths of the files and directories that the options name."""
        resources = self.resources
        paths = [self.text, self.key, resources.sensemap, resources.scheme, *resources.lexicon]
        return [path for path in paths if path is not None and path != BUILTIN_SCHEME]


@dataclass(frozen=True)
class ExecutionOptions:
    """Where to run the work. These options are never sent to a worker."""

    jobs: int | None = None
    """The number of processes. 0 uses all cores on large inputs, as does None if forking is safe."""
    scheduler: str | None = None
    """The address of a Dask scheduler that runs the work instead of local processes."""
    progress: Callable[[int, int], None] | None = None
    """Called with the number of bytes read so far and the total number of bytes."""

    @classmethod
    def from_keywords(cls, keywords: OptionKeywords) -> Self:
        """Take `jobs`, `scheduler` and `progress` from the keyword arguments of a public function."""
        return cls(**_select_fields(cls, dict(keywords)))


def _select_fields(options_class: type[Any], values: dict[str, Any]) -> dict[str, Any]:
    return {option.name: values[option.name] for option in fields(options_class) if option.name in values}


def _to_tuple(value: Any) -> tuple[Any, ...]:
    """Return the elements of a collection, or any other `value` as the only element."""
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def _parse_conditions(where: Iterable[str] | Mapping[str, object]) -> tuple[Condition, ...]:
    """Parse expressions `KEY=VALUE` and `KEY!=VALUE`, or a mapping from each key to one or more values."""
    if isinstance(where, Mapping):
        if empty_keys := [key for key, values in where.items() if not _to_tuple(values)]:
            raise UsageError(f"--where has no value for the key {empty_keys[0]}")
        where = [f"{key}={value}" for key, values in where.items() for value in _to_tuple(values)]
    conditions = []
    for expression in _to_tuple(where):
        key, separator, value = str(expression).partition("=")
        if not separator or not key.strip("! "):
            raise UsageError(f"--where expects KEY=VALUE or KEY!=VALUE, got {expression!r}")
        conditions.append(Condition(key.removesuffix("!").strip(), value.strip(), negated=key.endswith("!")))
    return tuple(conditions)


def _parse_scale(scale: str | Sequence[float] | None) -> Scale | None:
    if scale is None or (isinstance(scale, str) and not scale):
        return None
    bounds = scale.split(":") if isinstance(scale, str) else _to_tuple(scale)
    try:
        low, high = (float(str(bound).replace(",", ".")) for bound in bounds)
    except ValueError:
        low = high = 0
    if not 0 < high - low < math.inf:
        raise UsageError(f"--scale expects LOW:HIGH, such as 0:100, got {scale!r}")
    return low, high


def _normalize_encoding(encoding: str | None) -> str | None:
    """Return the codec to decode with. UTF-8 may start with a BOM."""
    if not encoding:
        return None
    try:
        b"a".decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise UsageError(f"--encoding expects the name of a text encoding, got {encoding!r}") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
