"""Detects the columns that contain raters' personal data or ids."""

import re
from collections.abc import Iterable

from .column_names import WORKER_NAMES, normalize_name
from .column_roles import TableLayout

_PERSONAL_PATTERN = (
    r"ip|.*ipaddr(?:ess)?|remoteaddr(?:ess)?|.*emailaddress|useragent|(?:session|assignment|sona)id"
)
_WORKER_ID_PATTERN = (
    r".*(?:worker|mturk|turker|prolific)p?id|(?:participant|subject|respondent|user)(?:public|private)?id"
)
_RATER_DETAIL_PATTERN = (
    r".*e?mail|(?:first|last|full|sur|family|given|user|real|your|recipient)?name"
    r"|(?:annotator|rater|participant|subject|respondent|worker|user|student)(?:id|name|number)?"
    r"|.*(?:latitude|longitude)|lat|lon|lng|location|address|city|zip|(?:zip|post|postal)code"
    r"|(?:tele)?phone(?:number)?|birthday|birthdate|dateofbirth|dob"
)
_MTURK_ID, _PROLIFIC_ID = r"A(?=[A-Z]*\d)[0-9A-Z]{9,20}", r"[0-9a-f]{24}"
_EMAIL, _IP_ADDRESS = r"[^@\s]+@[^@\s]+\.\w+", r"\d{1,3}(?:\.\d{1,3}){3}|(?:[0-9a-f]{0,4}:){3,7}[0-9a-f]{1,4}"
_IDENTIFIER_PATTERN = "|".join((_MTURK_ID, _PROLIFIC_ID, _EMAIL, _IP_ADDRESS))
MAX_ID_LENGTH = 80


def is_personal_column(column: str) -> bool:
    """Return whether the name `column` denotes personal data in any table."""
    return bool(re.fullmatch(_PERSONAL_PATTERN, normalize_name(column))) or is_worker_id_column(column)


def is_worker_id_column(column: str) -> bool:
    """Return whether the name `column` denotes the id of a worker or participant."""
    return bool(re.fullmatch(_WORKER_ID_PATTERN, normalize_name(column)))


def is_rater_detail(column: str, cells: Iterable[str]) -> bool:
    """Return whether a per-rater `column` is personal. In a per-item column, `name` may be a stimulus."""
    return bool(re.fullmatch(_RATER_DETAIL_PATTERN, normalize_name(column))) or has_personal_identifier(cells)


def has_worker_ids(layout: TableLayout, annotators: Iterable[str]) -> bool:
    """Return whether the `annotators` of a table with `layout` are ids that a platform assigned."""
    return (
        layout.is_platform_export
        or normalize_name(layout.annotator_column or "") in WORKER_NAMES
        or any(re.match("(?i)worker|turker", column.annotator_column) for column in layout.value_columns)
        or has_personal_identifier(annotators)
    )


def has_personal_identifier(cells: Iterable[str]) -> bool:
    """Return whether any of `cells` is an e-mail address, an IP address, or an MTurk or Prolific id."""
    match_identifier = re.compile(_IDENTIFIER_PATTERN).fullmatch
    return any(match_identifier(cell.strip()) for cell in cells if len(cell) <= MAX_ID_LENGTH)
