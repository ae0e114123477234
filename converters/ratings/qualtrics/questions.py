"""Tells the closed questions of a survey from typed answers, metadata and questions about the rater."""

import re
from collections import defaultdict
from collections.abc import Sequence

from corpus_tools.table.conventions import MAX_SCALE_POINTS

from ..common.column_names import normalize_name
from ..common.numbers import is_number
from ..common.personal_data import has_personal_identifier, is_personal_column
from ..common.raw_table import RawTable
from ..common.scales import is_numeric
from .answers import (
    count_answers,
    get_answers,
    get_matrix_id,
    get_stem,
    is_choice_question,
)
from .responses import BUILTIN_NAMES, PERSONAL_NAMES

_IDENTITY_WORDING = (
    r"\byour (?:\w+ ){0,2}(?:name|e-?mail|id|address|phone|(?:zip|post) ?code)\b"
    r"|\b(?:prolific|mturk|worker) ?id\b|^\W*(?:\w+ )?name\W*$|date of birth"
    r"|\b(?:student|phone|mobile) (?:number|id)\b"
)
_SCREENING_NAME = (
    r"(?:age|gender|sex|consent|attention|attn|check|catch|practice"
    r"|education|native|list|race|ethnicity|income|sexual)(?![a-z])"
)
_SCREENING_WORDING = (
    r"your (?:age|gender|sex|race|ethnic|nationality|income|religio|occupation|education|\w+ language)"
    r"|how old|consent|agree to (?:take|partic)|attention check|native speaker|level of education"
    r"|were you born|do you (?:currently )?live|^\W*(?:age|gender|sex|race|ethnicity|education)\W*$"
)
_DERIVED_PATTERN = (
    r"(?i)_(?:DO|NPS_GROUP|(?:FIRST|LAST)[_ ]CLICK|PAGE[_ ]SUBMIT|CLICK[_ ]COUNT|BROWSER|VERSION|OS"
    r"|RESOLUTION|OPERATING SYSTEM)\b|_DO_|^DO-|^SC\d+(?:_\d+)? "
)
"""Matches the name or id of a column that Qualtrics adds: timing, display order, browser, groups, scores."""
_MIN_DISTINCT_ANSWERS, _MIN_MARKERS = 5, 5


def exclude_display_markers(table: RawTable, questions: Sequence[str]) -> list[str]:
    """Return `questions` without the texts and graphics, for which a legacy export has 1 if it was shown."""
    legacy = [name for name in questions if '"ImportId"' not in table.get_subheaders(name)[1]]
    markers = {
        name
        for name in legacy
        if (counts := count_answers(table, name))["1"] == counts.total() >= _MIN_MARKERS
        and not get_matrix_id(table, name)
    }
    rated_stems = {get_stem(table, name) for name in legacy if name not in markers}
    return [name for name in questions if name not in markers or get_stem(table, name) in rated_stems]


def exclude_text_forms(table: RawTable, questions: Sequence[str]) -> list[str]:
    """Return `questions` without the fields of forms, whose ids look like a matrix's. Their answers vary."""
    rows = [name for name in questions if get_matrix_id(table, name)]
    forms = defaultdict(list)
    for name in rows:
        if not is_numeric(get_answers(table, name)):
            forms[get_stem(table, name) or get_matrix_id(table, name)].append(name)
    typed = set()
    for names in forms.values():
        counts = count_answers(table, *names)
        if len(counts) > max(MAX_SCALE_POINTS, counts.total() / 2):
            typed.update(names)
    return [name for name in questions if name not in typed]


def is_identity_column(table: RawTable, name: str) -> bool:
    """Return whether the column `name` identifies the rater. A rated sentence may be "What is your name?"."""
    wording, import_id = table.get_subheaders(name)
    if normalize_name(name) in PERSONAL_NAMES:
        return True
    if not re.search(_IDENTITY_WORDING, wording, re.IGNORECASE):
        return False
    return "TEXT" in import_id or not all(
        len(cell) < 5 and is_number(cell) for cell in get_answers(table, name)
    )


def is_metadata(table: RawTable, name: str) -> bool:
    """Return whether Qualtrics itself fills the column `name`."""
    wording, import_id = table.get_subheaders(name)
    if normalize_name(name) in BUILTIN_NAMES or is_personal_column(name):
        return True
    return bool(
        re.search(_DERIVED_PATTERN, f"{name} {import_id}") or re.match(r"Timing ?-|Display Order", wording)
    )


def is_typed(table: RawTable, name: str) -> bool:
    """Return whether respondents typed their answers. Without an import id, only the answers can tell."""
    import_id = table.get_subheaders(name)[1]
    if re.search(r"[_-]TEXT(?![A-Za-z])", f"{name} {import_id}"):
        return True
    cells = get_answers(table, name)
    if is_numeric(cells):
        return not import_id and any(len(cell) > 5 and cell.isdecimal() for cell in cells)
    min_count = MAX_SCALE_POINTS if import_id else _MIN_DISTINCT_ANSWERS
    is_distinct = len(cells) > max(min_count, table[name].build_mask(str.strip).sum() * 0.9)
    return has_personal_identifier(cells) or (is_distinct and not is_choice_question(table, name))


def is_typed_rating(table: RawTable, name: str) -> bool:
    """Return whether the column `name` holds short numbers that are not about the rater."""
    cells = get_answers(table, name)
    is_number_entry = bool(cells) and is_numeric(cells) and max(map(len, cells)) < 6
    return is_number_entry and not (is_metadata(table, name) or is_screening_question(table, name))


def is_closed_question(table: RawTable, name: str) -> bool:
    """Return whether respondents selected their answers in the column `name`."""
    wording, import_id = table.get_subheaders(name)
    if is_metadata(table, name) or is_typed(table, name):
        return False
    # The wording of an embedded data column is just its name.
    return "QID" in import_id if import_id else wording != name


def is_screening_question(table: RawTable, name: str, *, ignore_wording: bool = False) -> bool:
    """Return whether the column `name` is about the rater: demographics, consent or an attention check."""
    wording = "" if ignore_wording else table.get_subheaders(name)[0]
    return bool(
        re.search(_SCREENING_WORDING, wording, re.IGNORECASE)
        or re.match(_SCREENING_NAME, name, re.IGNORECASE)
    )
