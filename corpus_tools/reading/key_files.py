"""Key files and systems' answer files, as the Senseval and SemEval campaigns write them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Literal, NamedTuple

from ..findings import Rule
from ..messages import quote_value
from ..model import format_number
from .delimited import NumberedRow, detect_delimiter
from .source import Source, read_universal_lines

MALFORMED_KEY_LINE = Rule(
    "malformed-key-line",
    "error",
    "A line of a key lacks an id or a sense, or one of its senses has lost its lemma.",
)

KeyLayout = Literal["instance", "group", "range"]
"""The id columns: the instance alone; its text or lexelt and then the instance; its first and last token."""

_SAMPLE_LINE_COUNT = 200
_TOKEN_ID = r"\S*s\d+\.t\d+"
_SENSE = r"\S+%\d\S*|(bn|wn|wiki):\S+"
_WEIGHT = r"(\d{1,30}[.,]?\d*|\.\d+)([eE][-+]?\d{1,2})?"
_ISST_SENSE = r".+\.[A-Z]{1,5}\.\d+(/\S+)?"


class KeyLine(NamedTuple):
    """`weights` is empty unless every sense has one. `group` is the text or lexelt, if the key names it."""

    line: int
    group: str | None
    instance: str
    senses: tuple[str, ...]
    weights: tuple[float, ...] = ()
    comment: str | None = None


def read_key(source: Source, layout: KeyLayout | None = None) -> Iterator[KeyLine]:
    """Yield the lines of `source` that name an instance, with or without senses. Report other lines.

    Blank lines are skipped. If `layout` is None, it is detected from the first lines.
    """
    lines = read_key_lines(source)
    sample_lines = list(islice(lines, _SAMPLE_LINE_COUNT))
    layout = layout or detect_key_layout(sample_lines)
    id_count = 1 if layout == "instance" else 2
    for line_number, line in enumerate(chain(sample_lines, lines), 1):
        answer, has_comment, comment = line.partition("!!")
        fields = answer.split()
        if len(fields) < id_count:
            if fields:
                hint = "a line is two ids and then the senses"
                source.report(
                    MALFORMED_KEY_LINE, line_number, f"{quote_value(fields[0])} names no instance", hint
                )
            continue
        senses = fields[id_count:]
        if not answer.islower() and "%" not in answer:
            senses = _join_multiword_senses(senses)
        yield KeyLine(
            line_number,
            fields[0] if layout == "group" else None,
            format_range_id(fields[0], fields[1]) if layout == "range" else fields[id_count - 1],
            *(_split_weights(senses) if "/" in answer else (tuple(senses), ())),
            comment.strip() if has_comment else None,
        )


def read_key_lines(source: Source) -> Iterator[str]:
    """Return the lines of `source` with whitespace between fields, even if a spreadsheet saved it as CSV."""
    lines = read_universal_lines(source)
    sample_lines = list(islice(lines, _SAMPLE_LINE_COUNT))
    lines = chain(sample_lines, lines)
    non_blank_lines = [line for line in sample_lines if line.strip()]
    # The first field is an id, which contains no comma, semicolon or quotation mark.
    csv_lines = [line for line in non_blank_lines if re.match(r'[^\s,;"]*[,;"]', line)]
    if len(csv_lines) * 2 <= len(non_blank_lines):
        return lines
    delimiter = detect_delimiter("".join(csv_lines), _score_key_rows) or ""
    field_pattern = f'"([^"]*)"|([^"{delimiter}]+)'
    return (" ".join(map("".join, re.findall(field_pattern, line))) for line in lines)


def _score_key_rows(rows: Iterator[NumberedRow]) -> tuple[int] | None:
    row_count = sum(len(cells) > 1 and not re.search(r'[,;"\t]', cells[0]) for _, cells in rows)
    return (row_count,) if row_count else None


def detect_key_layout(lines: Iterable[str]) -> KeyLayout:
    """Return the most frequent layout among `lines`."""
    rows = [fields for line in lines if (fields := line.partition("!!")[0].split())]
    if votes := Counter(filter(None, map(_detect_row_layout, rows))):
        return votes.most_common(1)[0][0]
    has_repeated_first_id = len({fields[0] for fields in rows}) < len({tuple(fields[:2]) for fields in rows})
    return "group" if has_repeated_first_id or all(len(fields) > 2 for fields in rows) else "instance"


def format_range_id(first_token_id: str, last_token_id: str) -> str:
    """Return the id of the instance that spans `first_token_id` to `last_token_id`."""
    return first_token_id if first_token_id == last_token_id else f"{first_token_id}..{last_token_id}"


def format_key_line(
    ids: Iterable[str],
    senses: Sequence[str],
    weights: Sequence[float] = (),
    comment: str | None = None,
    separator: str = " ",
) -> str:
    """Return one key line with its newline. Scorers split at spaces, so spaces in a sense become `_`."""
    senses = ["_".join(sense.split()) for sense in senses]
    if len(weights) == len(senses):
        senses = [f"{sense}/{format_number(weight)}" for sense, weight in zip(senses, weights, strict=True)]
    comment_text = "" if comment is None else " ".join(["", "!!", *comment.split()])
    return separator.join([*ids, *senses]) + comment_text + "\n"


def restore_sense_spaces(sense: str) -> str:
    """Replace `_` with spaces if `sense` is an ISST id such as `prendere_parte.V.1`, as the corpus does."""
    return sense.replace("_", " ") if "_" in sense and re.fullmatch(_ISST_SENSE, sense) else sense


def _detect_row_layout(fields: list[str]) -> KeyLayout | None:
    first, second = [*fields, ""][:2]
    if re.fullmatch(_TOKEN_ID, first):
        return "range" if re.fullmatch(_TOKEN_ID, second) else "instance"
    if re.fullmatch(_SENSE, second):
        return "instance"
    return "group" if second.startswith(first) or re.fullmatch(_TOKEN_ID, second) else None


def _join_multiword_senses(fields: list[str]) -> list[str]:
    """Join the `fields` of each ISST id. It ends in a POS and a number, so preceding words are its lemma."""
    senses: list[str] = []
    words: list[str] = []
    for field in fields:
        words.append(field)
        if re.fullmatch(_ISST_SENSE, field) or (len(words) == 1 and field.partition("/")[0] in ("U", "P")):
            senses.append(restore_sense_spaces(" ".join(words)))
            words.clear()
    return senses + words


def _split_weights(fields: list[str]) -> tuple[tuple[str, ...], tuple[float, ...]]:
    senses, weights = [], []
    for field in fields:
        sense, _, weight = field.rpartition("/")
        # A page title such as wiki:9/11 has no weight.
        if sense and not sense.startswith("wiki:") and re.fullmatch(_WEIGHT, weight):
            weights.append(float(weight.replace(",", ".")))
            field = sense
        senses.append(field)
    return tuple(senses), tuple(weights) if len(weights) == len(senses) else ()
