"""Readers of raters' submissions: the rating page's JSON, and Qualtrics exports."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from ...exceptions import UsageError
from ...formats import list_formats
from ...messages import format_count, quote_value
from ...model import FORMAT_VERSION
from ...model.genericity import DIMENSIONS, Dimension, Rating
from ...options import StrPath
from ...reading.file_prefix import FilePrefix
from ...reading.files import READ_ERRORS, File
from ...reading.json_records import scan_json_records
from ...reading.rules import NOT_WELL_FORMED, RATING_OUT_OF_RANGE, SCHEMA_VIOLATION, UNKNOWN_FORMAT
from ...reading.source import Source
from ..plan import PLAN_FILE, Plan, format_first_error
from ..site.qualtrics_survey import SLIDER_MAX
from ..word_lists import parse_number

_DURATION_COLUMN = "duration (in seconds)"
_SLIDER_COLUMN = re.compile(rf"({'|'.join(DIMENSIONS)})_([0-9a-f]{{12}})(?:_1)?")


class SubmissionPayload(BaseModel):
    """The JSON that the rating page submits. A server may add further fields."""

    model_config = ConfigDict(strict=True)

    study: str
    rater: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    task: Dimension
    batch: int
    started: str = ""
    seconds: float | None = None
    """The time from `started` to the last change of a rating."""
    finished: bool
    ratings: dict[str, Rating]


@dataclass
class Submission:
    """A validated submission. It is `complete` if the rater finished and rated the entire batch."""

    payload: SubmissionPayload
    complete: bool
    file: str
    line: int


def list_result_files(paths: Iterable[StrPath]) -> dict[File, bool]:
    """Map each file at or under `paths` to whether it was passed explicitly."""
    files: dict[File, bool] = {}
    for path in paths:
        if not Path(path).exists():
            raise UsageError(f"{path}: no such file or directory")
        file = File.from_path(Path(path))
        try:
            is_container = Path(path).is_dir() or file.suffix == ".zip"
            files |= dict.fromkeys(file.list_files(), False) if is_container else {file: True}
        except READ_ERRORS as error:
            raise UsageError(f"{path} cannot be read: {error}") from None
    return files


def read_submissions(source: Source, plan: Plan, *, is_explicit_path: bool) -> list[Submission] | None:
    """Return the valid submissions in `source`, and report the invalid ones to it.

    For a file of another format, return None, or fail if `is_explicit_path` is true.
    """
    with source.open():  # reports an unreadable file as a finding
        prefix = FilePrefix(source.file, source.options)
    readers = (corpus_format.reader for corpus_format in list_formats() if corpus_format.reader)
    survey_readers = (
        reader.read_submissions for reader in readers if reader.read_submissions and reader.recognise(prefix)
    )
    is_json = source.file.suffix in (".json", ".jsonl", ".ndjson") and source.file.basename != PLAN_FILE
    is_corpus = FORMAT_VERSION in prefix.text[:200]  # such as the output of an earlier collection
    if (is_json and not is_corpus) or (prefix.first_character in ("{", "[") and '"rater"' in prefix.text):
        records = _iter_json_records(source)
    elif read_rows := next(survey_readers, None):
        records = _iter_qualtrics_records(read_rows(source), source, plan)
    elif is_explicit_path:
        source.fail(UNKNOWN_FORMAT, 1, "this is neither the page's JSON nor an export from Qualtrics")
    else:
        return None
    return list(filter(None, (_validate_submission(record, plan, source, line) for line, record in records)))


def _iter_json_records(source: Source) -> Iterator[tuple[int, Any]]:
    """Yield the line and value of each record: one object, an array, or objects that a server appended."""

    def report_error(_error: Exception, line: int) -> None:
        source.report(NOT_WELL_FORMED, line, "this submission is not JSON", "it may be truncated")

    if not (text := source.read_text()).strip():
        source.fail(NOT_WELL_FORMED, 1, "the file is empty", "ask the rater to download it again")
    for record in scan_json_records(text, report_error, lenient=True):
        yield record.line, record.value


def _iter_qualtrics_records(
    rows: Iterable[tuple[int, dict[str, str]]], source: Source, plan: Plan
) -> Iterator[tuple[int, Any]]:
    """Yield the line of each response, and the response in the shape of `SubmissionPayload`."""
    batch_by_key = {key: batch for batch in plan.batch_numbers for key in plan.get_item_keys(batch)}
    for line, row in rows:
        cells = {name.strip().lower(): cell.strip() for name, cell in row.items()}
        matches = filter(None, map(_SLIDER_COLUMN.fullmatch, cells))
        ratings = [(match[1], match[2], cells[match[0]]) for match in matches if cells[match[0]]]
        if invalid_cells := [cell for _, _, cell in ratings if not 0 <= parse_number(cell) <= SLIDER_MAX]:
            message = f"{quote_value(invalid_cells[0])} is not a rating from 0 to {SLIDER_MAX}"
            source.report(RATING_OUT_OF_RANGE, line, message)
        elif len({task for task, _, _ in ratings}) > 1:
            source.report(SCHEMA_VIOLATION, line, "the response has both tasks", "check the survey's flow")
        elif not ratings and not (cells.get("task") and cells.get("batch", "").isdecimal()):
            source.excluded_counts["responses with no rating of this study"] += 1
        else:
            seconds = parse_number(cells.get(_DURATION_COLUMN, ""))
            record = {
                "study": cells.get("study") or plan.study,
                "rater": cells.get("prolific_pid") or cells.get("responseid"),
                "task": ratings[0][0] if ratings else cells["task"],
                "batch": batch_by_key.get(ratings[0][1], 0) if ratings else int(cells["batch"][:9]),
                "started": cells.get("startdate", "").replace(" ", "T"),
                "seconds": seconds if seconds > 0 else None,
                "finished": cells.get("finished", "1").lower() in ("1", "true"),
                "ratings": {key: round(parse_number(cell) / SLIDER_MAX, 6) for _, key, cell in ratings},
            }
            yield line, record


def _validate_submission(record: Any, plan: Plan, source: Source, line: int) -> Submission | None:
    try:
        payload = SubmissionPayload.model_validate(record)
    except ValidationError as error:
        source.report(SCHEMA_VIOLATION, line, f"this is not a submission: {format_first_error(error)}")
        return None
    hint = "set --site to the site that this rater saw"
    if payload.study != plan.study:
        message = (
            f"the submission is for the study {quote_value(payload.study)}, not {quote_value(plan.study)}"
        )
    elif payload.batch not in plan.batch_numbers:
        message = f"the plan has no batch {payload.batch}"
    elif unknown_keys := payload.ratings.keys() - (keys := set(plan.get_item_keys(payload.batch))):
        item_count = format_count(len(unknown_keys), "item")
        message = f"the submission rates {item_count} from outside batch {payload.batch}"
    else:
        is_complete = payload.finished and keys == payload.ratings.keys()
        return Submission(payload, is_complete, source.file.name, line)
    source.report(SCHEMA_VIOLATION, line, message, hint)
    return None
