"""Tell the answers from the task's data among the columns of a JSON-MIN, CSV or TSV export."""

import re
import shlex
from array import array
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NoReturn

from corpus_tools.exceptions import UsageError
from corpus_tools.messages import join_names, suggest_choice
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source

from ...common.json_extras import JsonObject
from .constants import ANSWER_KEYS
from .text_lookup import URL_PATTERN, TaskTexts

ID_COLUMNS = ("id", "annotator", "annotation_id")
ANNOTATION_COLUMNS = ("created_at", "updated_at", "lead_time", "agreement", "history")

_ID_NAME_PATTERN = re.compile(r"(?i)(?:^|[\W_])(?:id|uuid|index)$|^unnamed: \d+$")
_MIN_CONCLUSIVE_TASKS = 10
_MAX_COMMANDS = 4


RowGroups = Iterable[list[JsonObject]]
"""The rows of each task. They are iterated several times."""


def choose_answer_columns(source: Source, row_groups: RowGroups) -> list[str]:
    """Return the columns that hold answers, not the task's data.

    Raises:
        UnreadableError: A column could be either, and the option `value` is not set.
        UsageError: The option `value` names an unknown column.
    """
    names: JsonObject = {}
    answers, ordered_answers, varying_columns = set(source.options.value), set[str](), set[str]()
    has_annotations = False
    for rows in row_groups:
        for row in rows:
            names |= row
            answers.update(name for name in row.keys() - answers if _list_result_values(row[name]))
            ordered_answers.update(_list_columns_after_id(row))
            has_annotations = has_annotations or is_annotated(row)
        for row in rows[1:]:
            varying_columns.update(name for name in row | rows[0] if row.get(name) != rows[0].get(name))
    columns = [name for name in names if name not in (*ID_COLUMNS, *ANNOTATION_COLUMNS)]
    for name in source.options.value:
        if name not in columns:
            raise UsageError(f"{source.file.name} has no column {name}: {suggest_choice(name, columns)}")
    if not source.options.value:
        answers |= ordered_answers | varying_columns
    answer_columns = [name for name in columns if name in answers]
    data_columns = [name for name in columns if name not in answers]
    if has_annotations and not source.options.value and not ordered_answers:
        _check_data_columns(source, data_columns, answer_columns, row_groups)
    if answer_columns and data_columns:
        source.notes.append(
            f"Read {join_names(answer_columns)} as answers, and {join_names(data_columns)} as data. "
            "--value names the answers."
        )
    return answer_columns


def is_annotated(row: JsonObject) -> bool:
    """Return whether `row` is an annotation, as opposed to a task that has none."""
    return any(row.get(name) not in (None, "") for name in ("annotation_id", "annotator"))


def get_result_type(value: Any) -> str | None:
    """Return the type of the result whose `value` this is, or None if it is not the value of a result."""
    if type(value) is not dict:
        return None
    for result_type, key in ANSWER_KEYS.items():
        if key in value and (key != "text" or type(value[key]) is list):
            return result_type
    return next((key for key in value if key.endswith("labels")), None)


def _list_result_values(cell: Any) -> list[JsonObject]:
    return list(filter(get_result_type, cell if type(cell) is list else [cell]))


def _list_columns_after_id(row: JsonObject) -> list[str]:
    """Return the keys between `id` and `annotator`. In JSON-MIN, they are the answers."""
    names = list(row)
    if "id" in row and "annotator" in row and names[0] != "id":
        return names[names.index("id") + 1 : names.index("annotator")]
    return []


class _ColumnProfile:
    """Statistics of the column `name`, which is constant in each task. It keeps hashes, not values."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.total_length = 0
        self._hashes, self._shared_hashes = array("q"), array("q")
        self._has_blanks = self._has_unannotated_values = self._has_plain_values = False

    def add_task(self, rows: list[JsonObject]) -> None:
        value = rows[0].get(self.name)
        self._hashes.append(hash(text := str(value)))
        self.total_length += len(text)
        if value in (None, ""):
            self._has_blanks = True
            return
        self._has_unannotated_values |= not is_annotated(rows[0])
        self._has_plain_values |= type(value) is not dict and not URL_PATTERN.fullmatch(text)
        if len(rows) > 1:
            self._shared_hashes.append(hash(text))

    @property
    def distinct_count(self) -> int:
        return len(set(self._hashes))

    @property
    def is_categorical(self) -> bool:
        return self.distinct_count * 2 <= len(self._hashes)

    @property
    def is_data(self) -> bool:
        """Whether the column cannot be an answer."""
        is_unique = not self._has_blanks and self.distinct_count == len(self._hashes)
        return (
            self._has_unannotated_values
            or not self._has_plain_values
            or (is_unique and bool(_ID_NAME_PATTERN.search(self.name)))
            # Annotators may agree on a choice every time, but do not type the same sentence.
            or len(set(self._shared_hashes)) == len(self._shared_hashes) >= _MIN_CONCLUSIVE_TASKS
        )


def _check_data_columns(
    source: Source, columns: list[str], answers: list[str], row_groups: RowGroups
) -> None:
    """Stop reading if nothing shows one of `columns` to be data, rather than an answer like `answers`."""
    if len(columns) < 2:
        return
    profiles, shared_task_count = list(map(_ColumnProfile, columns)), 0
    for rows in row_groups:
        shared_task_count += len(rows) > 1
        for profile in profiles:
            profile.add_task(rows)
    text_columns = _find_text_columns(columns, answers, row_groups)
    ambiguous = [profile for profile in profiles if not profile.is_data and profile.name not in text_columns]
    if not answers and not ambiguous:  # as where a transcription is named `text`
        ambiguous = profiles
    if ambiguous:
        ambiguous.sort(key=lambda profile: (profile.distinct_count, profile.total_length))
        _fail_with_commands(source, ambiguous, answers, shared_task_count)


def _find_text_columns(columns: Sequence[str], answers: Sequence[str], row_groups: RowGroups) -> set[str]:
    """Return the `columns` that the spans in `answers` quote, or else `text` if every task has one."""
    text_columns: set[str] = set()
    for row, *_ in row_groups:
        results = [
            {"to_name": name, "value": value}
            for name in answers
            for value in _list_result_values(row.get(name))
        ]
        data = {name: row[name] for name in columns if name in row}
        text_columns |= TaskTexts(data, [{"result": results}]).annotated_keys
        if text_columns.issuperset(columns):
            break
    return text_columns or ({"text"} if all("text" in group[0] for group in row_groups) else set())


def _fail_with_commands(
    source: Source, profiles: list[_ColumnProfile], answers: list[str], shared_task_count: int
) -> NoReturn:
    """Stop reading, and give a command for each plausible set of answer columns, the likeliest first.

    `shared_task_count` is the number of tasks that have several rows.
    """
    ambiguous = [profile.name for profile in profiles]
    candidates = [[*answers, name] for name in ambiguous]
    categorical = [profile.name for profile in profiles if profile.is_categorical]
    if len(categorical) > 1:
        candidates.insert(0, [*answers, *categorical])
    if answers:
        is_constant_by_design = shared_task_count >= _MIN_CONCLUSIVE_TASKS
        candidates.insert(0 if is_constant_by_design or not categorical else 1, answers)
    commands = "; or: ".join(_format_command(source, names) for names in candidates[:_MAX_COMMANDS])
    message = f"this Label Studio export does not tell answers from imported data in {join_names(ambiguous)}"
    source.fail(SCHEMA_VIOLATION, 1, message, f"name each answer with --value, as in: {commands}")


def _format_command(source: Source, answers: Collection[str]) -> str:
    options = (argument for name in answers for argument in ("--value", name))
    return shlex.join(["corpus-tools", "stats", source.file.name, *options])
