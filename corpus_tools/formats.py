"""What a format declares about itself, and the registry that finds formats through entry points."""

import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from importlib.util import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .exceptions import UnusedOptionError, UsageError
from .findings import RULES, Rule
from .messages import join_names, suggest_choice

if TYPE_CHECKING:
    from .lexicon.sense_ids import Notation
    from .model import Document
    from .options import ReadOptions
    from .reading.file_prefix import FilePrefix
    from .reading.files import File
    from .reading.slices import FileSlice
    from .reading.source import Source
    from .table.judgement_table import JudgementTable
    from .writing.output import Output

ENTRY_POINT_GROUP = "corpus_tools.formats"
_READER_OPTIONS = ("text", "key", "item", "annotator", "value")
Part = TypeVar("Part")


class LazyModule:
    """A module that is imported when one of its functions is first called.

    Every command imports every format's declaration, so a declaration names its reading and writing code
    this way: `Reader(recognise, LazyModule(".reader", __name__).read)`.

    Args:
        name: The module's name, absolute or relative, as in an `import` statement.
        importer: The `__name__` of the calling module.
    """

    def __init__(self, name: str, importer: str) -> None:
        spec = sys.modules[importer].__spec__
        self._name = resolve_name(name, spec.parent if spec else None)

    def __getattr__(self, name: str) -> "LazyAttribute":
        if name.startswith("_"):
            raise AttributeError(name)
        return LazyAttribute(self._name, name)


class LazyAttribute:
    """The attribute `name` of a `LazyModule`. Calling it imports the module and calls the attribute."""

    def __init__(self, module_name: str, name: str) -> None:
        self.module_name, self.name = module_name, name

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.load()(*arguments, **keywords)

    def load(self) -> Any:
        """Return the attribute. Raise `UsageError` if it cannot be imported."""
        try:
            return getattr(import_module(self.module_name), self.name)
        except (Exception, SystemExit) as error:
            raise UsageError(f"{self.module_name} cannot be imported: {_describe_error(error)}") from error


@dataclass(frozen=True)
class Reader:
    """How to recognise and read a format.

    Args:
        recognise: Returns whether a file's prefix is in this format. It is called for every input file, so
            it should reject quickly.
        read: Yields the documents of a source, and reports findings to it.
    """

    recognise: Callable[["FilePrefix"], bool]
    read: Callable[["Source"], Iterator["Document"]]
    find_sidecar_files: Callable[["File", "ReadOptions"], Iterable["File"]] | None = None
    """Returns the files that are read along with an input file, and so are not inputs themselves."""
    is_fallback: bool = False
    """Whether any other format that recognises the file takes precedence."""
    reads_files_together: bool = False
    """Whether all files share their items, and so are read in one call, from `source.group_sources`."""
    merges_files: bool = False
    """Like `reads_files_together`, unless `annotator_from` is set: then the pipeline merges the files."""
    pairs_by_text: bool = False
    """Whether annotators' documents are paired by their text, because their ids differ between projects."""
    accepts_empty_file: bool = False
    """Whether an empty file is read if `format` names this format. One that `recognise` accepts always is."""
    read_table: Callable[["Source"], "JudgementTable"] | None = None
    """Reads a tabular format directly into a judgement table, without creating documents."""
    read_submissions: Callable[["Source"], Iterator[tuple[int, dict[str, str]]]] | None = None
    """For a survey export, yields the line and cells of each real submission, finished or not."""
    options: tuple[str, ...] = ()
    """The set of `text`, `key`, `item`, `annotator` and `value` that the reader uses.

    One of these that no input's reader lists is a usage error. The other options apply to every format.
    """
    split_file: Callable[["Source"], Iterator["FileSlice"]] | None = None
    """Cuts a large UTF-8 file at document boundaries into consecutive slices, which workers read in parallel.

    `read` then gets a source that opens as one slice, and numbers its lines from `source.first_line`. The
    file is read whole if the slices end early, or if one is not well-formed or has a finding after its last
    document.
    """
    has_signature: bool = False
    """Whether no other format can have a file that `recognise` accepts, so that the others are not tried."""
    list_columns: Callable[["File"], list[str]] | None = None
    """Returns the column names of a binary table, or none if it is unreadable. `score` chooses among them."""


@dataclass(frozen=True)
class Writer(Generic[Part]):
    """How to write a format.

    Args:
        encode: Serializes one document into a part. It may run in a worker, so the part must be picklable.
        assemble: Writes the parts, in input order, to the output.
    """

    encode: Callable[["Document", "ReadOptions"], Part]
    assemble: Callable[[Iterable[Part], "Output"], None]
    writes_directory: bool = False
    """Whether the output is a directory with files for each document, instead of one file."""
    adapt: Callable[["Document"], "Document"] | None = None
    """Converts a document, without loss, to the layers that the format supports, before `encode`."""
    count_omitted: Callable[["Document"], Mapping[str, int]] | None = None
    """Counts what the format omits by design. Setting it makes the format a view, which reports no loss."""
    holds_splits: bool = False
    """Whether one output holds all splits of a corpus. The writer takes a document's split from `file`."""


@dataclass(frozen=True)
class Blinding:
    """What `convert --blind` has to know about the documents of one format."""

    safe_extras: frozenset[str] = frozenset()
    """The keys of `extra` that describe the text or identify an item, and so are kept."""
    remove_labels: Callable[["Document", Counter[str]], None] | None = None
    """Removes answers that the format stores outside judgements, and adds what it removed to the counter."""
    has_chosen_senses: Callable[["Document"], bool] = lambda _document: False
    """Returns whether annotators chose the sense items of a document, so that a test set must omit them."""


@dataclass(frozen=True)
class Format:
    """A corpus format, registered under the entry-point group `corpus_tools.formats`.

    Args:
        name: The value for `--from` and `--to`. The entry point must have this name, in lower case.
        description: One line for `corpus-tools formats`.
        holds: Completes the sentence "It holds ...", which explains a loss.
        suffix: The usual file suffix.
        reader: None if the format cannot be read.
        writer: None if the format cannot be written.
        native: Whether the format stores the model itself.
        released_files: False if the format is known only from a paper or a manual.
        blinding: What `convert --blind` keeps and removes.
        sense_notation: The notation that sense ids are expected in. By default it is inferred.
        key_has_document_column: Whether a line of the format's key files starts with the document id.
        requires_metonymy_type: Returns whether each metonymic reading of a document must have a type.
        checked_against: How the writer's output was checked against the tool that consumes it, if it was.
    """

    name: str
    description: str
    holds: str
    suffix: str
    reader: Reader | None = None
    writer: Writer[Any] | None = None
    native: bool = False
    released_files: bool = True
    blinding: Blinding = Blinding()
    sense_notation: "Notation | None" = None
    key_has_document_column: bool = True
    requires_metonymy_type: Callable[["Document"], bool] = lambda _document: False
    checked_against: str = ""


@cache
def _load_registry() -> dict[str, Format | str]:
    """Map each entry point's name to its format, or to the reason why it cannot be loaded."""
    registry: dict[str, Format | str] = {}
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        try:
            registry[entry_point.name] = _load_format(entry_point)
        except (Exception, SystemExit) as error:  # a broken plug-in must not stop the other formats
            registry.setdefault(entry_point.name, _describe_error(error))
    return registry


def _describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _load_format(entry_point: EntryPoint) -> Format:
    loaded = entry_point.load()
    if not isinstance(loaded, Format):
        raise TypeError(f"{entry_point.value} must be a Format, got {type(loaded).__name__}")
    if not isinstance(loaded.reader, Reader | None) or not isinstance(loaded.writer, Writer | None):
        raise TypeError(f"{entry_point.value} must have a Reader as reader and a Writer as writer, or None")
    if loaded.name.lower() != entry_point.name:
        raise ValueError(
            f"the entry point of the format {loaded.name!r} must be named {loaded.name.lower()!r}"
        )
    return loaded


def list_formats() -> list[Format]:
    """Return the formats that could be loaded: the native ones first, then by name."""
    formats = (entry for entry in _load_registry().values() if isinstance(entry, Format))
    return sorted(formats, key=lambda corpus_format: (not corpus_format.native, corpus_format.name))


def import_formats() -> dict[str, str]:
    """Import all code that formats name lazily. Return the error message of each broken format, by name."""
    errors = {}
    for name, entry in _load_registry().items():
        if isinstance(entry, str):
            errors[name] = entry
            continue
        try:
            _load_lazy_attributes(entry)
        except UsageError as error:
            errors[name] = str(error)
    return errors


def _load_lazy_attributes(value: object) -> None:
    if isinstance(value, LazyAttribute):
        value.load()
    elif isinstance(value, partial):
        for member in (value.func, *value.args, *value.keywords.values()):
            _load_lazy_attributes(member)
    elif isinstance(value, Format | Reader | Writer | Blinding):
        for member in vars(value).values():
            _load_lazy_attributes(member)


def get_rule(code: str) -> Rule:
    """Return the rule of a finding, even if only a worker has imported the reader that declares it."""
    if code not in RULES:
        import_formats()
    return RULES[code]


def get_origin_format(document: "Document") -> Format:
    """Return the format that `document` was first read from, or a default one if that is not installed."""
    entry = _load_registry().get(document.origin) if document.origin else None
    return entry if isinstance(entry, Format) else Format("", "", "", "")


def get_format(name: str) -> Format:
    """Return the format called `name`, in any case. Raise `UsageError` if it is unknown or broken."""
    entry = _load_registry().get(name.lower())
    if entry is None:
        raise UsageError(f"there is no format {name}: {suggest_choice(name, list(_load_registry()))}")
    if isinstance(entry, str):
        raise UsageError(f"the format {name} cannot be loaded: {entry}")
    return entry


def get_reader(name: str) -> Reader:
    """Return the reader of the format `name`. Raise `UsageError` if there is none."""
    reader = get_format(name).reader
    if reader is None:
        raise UsageError(f"{name} can be written, but not read")
    return reader


def check_reader_options(
    options: "ReadOptions", format_names: Collection[str], ignored_names: Collection[str] = ()
) -> None:
    """Raise `UnusedOptionError` if no reader of `format_names` uses an option, except `ignored_names`."""
    used_names = {name for format_name in format_names for name in get_reader(format_name).options}
    checked_names = _READER_OPTIONS if format_names else (*_READER_OPTIONS, "annotator_from")
    unused_names = [
        name for name in checked_names if getattr(options, name) and name not in {*used_names, *ignored_names}
    ]
    if unused_names:
        name = unused_names[0]
        users = [entry.name for entry in list_formats() if entry.reader and name in entry.reader.options]
        hint = "; to select one, use --where annotator=NAME" if name == "annotator" else ""
        message = (
            f"--{name.replace('_', '-')} does not apply to {join_names(format_names, 'or') or 'documents'}, "
            f"only to {join_names(users) or 'files'}{hint}"
        )
        raise UnusedOptionError(message, unused_names)


def get_writer(name: str) -> Writer[Any]:
    """Return the writer of the format `name`. Raise `UsageError` if there is none."""
    writer = get_format(name).writer
    if writer is None:
        raise UsageError(f"{name} can be read, but not written")
    return writer
