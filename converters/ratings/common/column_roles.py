"""The role of each column of a table: item, annotator, value or text."""

import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple, NoReturn, Self

from corpus_tools.findings import Rule
from corpus_tools.messages import join_names
from corpus_tools.model.genericity import DIMENSIONS
from corpus_tools.reading.files import MemoryFileSystem

from .column_names import list_present, normalize_name

if TYPE_CHECKING:
    from .raw_table import RawTable

UNCLEAR_COLUMNS = Rule(
    "unclear-columns",
    "error",
    "The names of a table's columns do not tell which hold the item, the annotator and the values. Name them "
    "with --item, --annotator and --value.",
    unreadable=True,
)
NO_RATINGS = Rule(
    "no-ratings",
    "error",
    "Every row of a platform's export is excluded by design, as previews and rejected assignments are.",
    unreadable=True,
)
_MAX_DISPLAYED_COLUMNS, _MAX_NOTED_COLUMNS = 40, 10

NO_ANNOTATOR = "none"
"""As `--annotator`, states that no column names the raters."""


class Suggestion(NamedTuple):
    """The arguments of `--item`, `--annotator` and `--value` for one reading of a table."""

    items: Sequence[str]
    annotator: str | None
    values: Sequence[str]
    uses_ranges: bool = False
    """Whether a long run of adjacent `values` may be printed as a range."""

    def compress_values(self, columns: Sequence[str]) -> Self:
        """Return the suggestion with `A..B` for each long run of its values among `columns`, if allowed."""
        if not self.uses_ranges:
            return self
        values: list[str] = []
        for is_selected, group in groupby(columns, set(self.values).__contains__):
            run = list(group) if is_selected else []
            is_range = len(run) > _MAX_DISPLAYED_COLUMNS / 2 and ".." not in f"{run[0]}. {run[-1]}"
            values += [f"{run[0]}..{run[-1]}"] if is_range else run
        return self._replace(values=values)

    def format_command(self, command: Sequence[str]) -> str:
        """Return `command` with the options appended. `values` replace its own `--value` options."""
        words = _remove_value_options(command) if self.values else list(command)
        options = {"--item": self.items, "--annotator": list_present(self.annotator), "--value": self.values}
        for option, columns in options.items():
            for column in columns:
                words += option, column
        return shlex.join(words)

    def format_keywords(self) -> str:
        """Return the options as the keyword arguments of a library call."""
        keywords = {"item": list(self.items), "annotator": self.annotator, "value": list(self.values)}
        return ", ".join(f"{name}={value!r}" for name, value in keywords.items() if value)


class ValueColumn(NamedTuple):
    """A column of values for `field`. In a wide table it belongs to one `annotator` or to one `item`."""

    name: str
    field: str
    annotator: str = ""
    item: str = ""
    annotator_column: str = ""
    """The column that names this column's annotator in each row, and overrides `annotator`."""
    is_gold: bool = False
    has_local_ids: bool = False
    """Whether an id in `annotator_column` names another person than it does in the other such columns."""

    @classmethod
    def from_name(cls, name: str) -> Self:
        """Return the column `name`, with a field that is named after it."""
        return cls(name, infer_field_name(name))


@dataclass
class TableLayout:
    """The roles of a table's columns. If no column gives the annotator, each file is one annotator's work."""

    item_columns: Sequence[str]
    annotator_column: str | None
    value_columns: Sequence[ValueColumn]
    text_columns: Sequence[str] = ()
    """The text that was displayed to raters."""
    role_columns: dict[str, str] = field(default_factory=dict)
    """Maps `document`, `layer`, `field` and `gold` to their columns, where the table has them."""
    personal_columns: Sequence[str] = ()
    """The platform's columns about the rater."""
    preprocess_value: Callable[[str, str], str] | None = None
    """Called with a field's name and a cell, and returns the cell to parse."""
    is_native: bool = False
    """Whether the `csv` writer wrote it: whitespace counts, and a word among numbers is a label."""
    has_item_rows: bool = False
    """Whether each row is an item, even where its id recurs."""
    is_anonymous: bool = False
    """Whether an item's rows are by different raters whom no column names."""
    list_columns: Sequence[str] = ()
    """The columns whose cells list one element for each rater."""
    rater_attributes: Sequence[str] = ()
    """The columns of a table with `has_item_rows` that describe a rater or a judgement, and not the item."""
    item_attributes: Sequence[str] = ()
    """The columns that the platform declares to be about the item."""
    is_scale_field: Callable[[str], bool] = lambda _: False
    """Returns whether the platform declares a field as a rating scale."""
    label_fields: Collection[str] = ()
    """The fields whose values are labels even if they are numerals."""
    unpublished_fields: Collection[str] = ()
    """The fields that could be about the rater, which a published document does not get."""
    is_platform_export: bool = False
    """Whether a platform assigned the annotators' ids."""

    @property
    def used_columns(self) -> set[str]:
        """The columns that have a role. Several text columns do not count, so that each stays an extra."""
        return {
            *self.item_columns,
            self.annotator_column or "",
            *(name for column in self.value_columns for name in (column.name, column.annotator_column)),
            *(self.text_columns if len(self.text_columns) == 1 else ()),
            *self.role_columns.values(),
        }


class RequestedColumns(NamedTuple):
    """The columns that `--item`, `--annotator` and `--value` select."""

    items: list[str]
    annotator: str | None
    values: list[str]
    is_anonymous: bool = False

    @classmethod
    def from_table(cls, table: "RawTable") -> Self:
        """Resolve the options of `table.source` against the columns of `table`."""
        options = table.source.options
        is_anonymous = options.annotator == NO_ANNOTATOR and NO_ANNOTATOR not in table.columns
        return cls(
            table.expand_patterns(options.item),
            table.require_column(options.annotator) if options.annotator and not is_anonymous else None,
            table.expand_patterns(options.value),
            is_anonymous,
        )


def infer_field_name(column: str) -> str:
    """Return the genericity dimension that `column` ends in (`Answer.abstractness`), or else `column`."""
    suffix = normalize_name(column.rpartition(".")[2])
    return suffix if suffix in DIMENSIONS else column


def find_dimension_column(table: "RawTable", columns: Iterable[str]) -> str | None:
    """Return the first of `columns` in which every cell is `inclusiveness` or `abstractness`."""
    candidates = (name for name in columns if len(table) and normalize_name(table[name][0]) in DIMENSIONS)
    return next((name for name in candidates if table.match_rows(name, "|".join(DIMENSIONS)).all()), None)


def describe_layout(columns: Sequence[str], layout: TableLayout) -> str:
    """Return the note that names the `columns` that `layout` takes, by role, and those that it leaves."""
    values = layout.value_columns
    roles = {
        "item": layout.item_columns,
        "text": [name for name in layout.text_columns if name not in layout.item_columns],
        "annotator": list_present(layout.annotator_column, *(column.annotator_column for column in values)),
        **{role: [name] for role, name in layout.role_columns.items()},
        "values": [column.name for column in values if not column.is_gold],
        "gold values": [column.name for column in values if column.is_gold],
    }
    taken = "; ".join(
        f"{join_names(dict.fromkeys(names), max_items=_MAX_NOTED_COLUMNS)} as {role}"
        for role, names in roles.items()
        if names
    )
    used_columns = {name for names in roles.values() for name in names}
    unused = join_names((name for name in columns if name not in used_columns), max_items=_MAX_NOTED_COLUMNS)
    note = f"Columns taken: {taken}."
    if layout.is_anonymous:
        note += " No column names the raters, so the ratings are anonymous."
    return f"{note} Columns left: {unused}." if unused else note


def _remove_value_options(command: Sequence[str]) -> list[str]:
    """Return `command` without its `--value` options, to which those of a suggestion would be added."""
    return [
        word
        for previous, word in pairwise(["", *command])
        if "--value" not in (previous, word.partition("=")[0])
    ]


def raise_unclear_columns(
    table: "RawTable", reason: str, *suggestions: Suggestion, candidates: Sequence[str] = ()
) -> NoReturn:
    """Raise `unclear-columns`, listing `candidates` (default: all columns) and a command per suggestion."""
    columns = join_names(candidates or table.columns, max_items=_MAX_DISPLAYED_COLUMNS)
    suggestions = tuple(suggestion.compress_values(table.columns) for suggestion in suggestions)
    if not suggestions:
        lines = ["name them with --item, --annotator and --value"]
    elif isinstance(table.source.file.file_system, MemoryFileSystem):  # no command can name a DataFrame
        keywords = (suggestion.format_keywords() for suggestion in suggestions)
        lines = ["pass the keywords that fit; the likeliest are first:", *keywords]
    else:
        paths = dict.fromkeys(source.file.name for source in table.sources)
        command = table.source.options.command or ("corpus-tools", "agree", *paths)
        commands = (suggestion.format_command(command) for suggestion in suggestions)
        lines = ["run the command that fits; the likeliest is first:", *commands]
    hint = "\n  ".join(dict.fromkeys(lines))
    table.source.fail(UNCLEAR_COLUMNS, table.header_line, f"{reason}; the columns are {columns}", hint)
