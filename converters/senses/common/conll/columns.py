"""The columns of the CoNLL formats, and dialect detection."""

import re

from corpus_tools.model import LAYOUT_PREFIX
from corpus_tools.model.extra_keys import CONTRACTION
from corpus_tools.reading.file_prefix import FilePrefix

from ..extra_keys import WORD_INDEX

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
MWE_COLUMN = "PARSEME:MWE"
LEXICAL_COLUMNS = ("SMWE", "LEXCAT", "LEXLEMMA", "SS", "SS2", "WMWE", "WCAT", "WLEMMA", "LEXTAG")
COLUMNS_BY_DIALECT = {
    "conllu": COLUMNS,
    "conllulex": (*COLUMNS, *LEXICAL_COLUMNS),
    "cupt": (*COLUMNS, MWE_COLUMN),
    "isst-conll": COLUMNS,
}
SENSE_DIALECTS = ("conllu", "cupt")
"""The dialects that can be written, and in which `--value` names the senses' column or attribute."""
SENSE_COLUMN_PATTERN = r"(?i)(\S+:)?(WSD|SENSE|SYNSET)(S|_?ID|_?KEY)?"
GLOBAL_COLUMNS_PATTERN = r"#\s*global\.columns\s*=([^\r\n]*)"
NEWDOC_PATTERN = r"#\s*newdoc\b(?:\s*id\s*=(.*))?"
NO_SPACE = "SpaceAfter=No"

ConllRow = tuple[int, list[str]]
"""A line number and the line's cells. The list is empty if the line is malformed."""

# Keys in the `extra` of tokens and sentences, in addition to those named after a column.
SPACING_MISC = LAYOUT_PREFIX + "misc"
WORD_ID = LAYOUT_PREFIX + "id"
MWE_UNANNOTATED = LAYOUT_PREFIX + "mwe"
EMPTY_NODES = "empty nodes"
COMMENTS = "comments"
PLAIN_COMMENTS = LAYOUT_PREFIX + "comments"
NO_ITEM = LAYOUT_PREFIX + "wsd"
"""On a token: a value of `WSD` that is no judgement, such as `non-content-word`."""
SENSE_COLUMN = LAYOUT_PREFIX + "sense column"
"""On a document: the name of the CoNLL-U Plus column that its senses were read from."""

_DIALECTS_BY_SUFFIX = {".conllu": "conllu", ".conllup": "conllu", ".conllulex": "conllulex", ".cupt": "cupt"}
_ISST_TAGS = frozenset(["A", "B", "C", "D", "E", "F", "I", "N", "P", "PU", "R", "S", "SA", "T", "V", "X"])

SAFE_EXTRAS = frozenset(
    {"xpos", "feats", "head", "deprel", "deps", CONTRACTION, EMPTY_NODES, COMMENTS}
    | {SPACING_MISC, WORD_ID, MWE_UNANNOTATED, PLAIN_COMMENTS, WORD_INDEX, SENSE_COLUMN}
)
"""The extras that `convert --blind` keeps."""


def has_no_space(misc: str) -> bool:
    """Return whether `misc` has the attribute `SpaceAfter=No`, which `CorrectSpaceAfter=No` is not."""
    return NO_SPACE in misc and NO_SPACE in map(str.strip, misc.split("|"))


def is_dialect(expected_dialect: str, prefix: FilePrefix) -> bool:
    if prefix.first_character in ("<", "{"):
        return False
    dialect = _detect_dialect(prefix) or _DIALECTS_BY_SUFFIX.get(prefix.file.suffix)
    # Both have ten columns, so --from takes precedence.
    both_have_ten_columns = {dialect, expected_dialect} <= {"conllu", "isst-conll"}
    is_overridden = both_have_ten_columns and prefix.options.format == expected_dialect
    return dialect == expected_dialect or is_overridden


def _detect_dialect(prefix: FilePrefix) -> str | None:
    """Return the dialect that the content of `prefix` shows, or None."""
    if prefix.first_character not in ("#", "0", "1"):
        return None
    if declaration := re.match(GLOBAL_COLUMNS_PATTERN, prefix.text.lstrip()):
        names = tuple(declaration[1].split())
        if names == COLUMNS_BY_DIALECT["conllulex"]:
            return "conllulex"
        return "cupt" if MWE_COLUMN in names or prefix.file.suffix == ".cupt" else "conllu"
    if not re.search(r"[\r\n]\d+\t", "\n" + prefix.text):
        return None
    lines = [line for line in re.split("[\r\n]", prefix.text, maxsplit=400)[:400] if line.strip()]
    rows = [line.rstrip().split("\t") for line in lines if not line.startswith("#")]
    word_rows = [row for row in rows if len(row) in (10, 11, 19) and re.fullmatch(r"\d+([-.]\d+)?", row[0])]
    has_word_ids = any(row[0].isdecimal() for row in word_rows)  # all rows of WebAnno TSV look like ranges
    has_valid_heads = all(re.fullmatch(r"_|-?\d*", row[6]) for row in word_rows[:3])
    if len(word_rows) * 2 <= len(rows) or not (has_word_ids and has_valid_heads):
        return None
    if sum(len(row) == 19 for row in word_rows) * 2 > len(word_rows):
        return "conllulex"
    if prefix.file.suffix == ".conllu" and not any(re.match(r"\*|\d+:", row[-1]) for row in word_rows):
        return "conllu"
    if sum(len(row) == 11 and bool(re.match(r"[*_\d]", row[10])) for row in word_rows) * 2 > len(word_rows):
        return "cupt"
    tags = {row[3] for row in word_rows}
    may_be_isst = len(rows) == len(lines) and prefix.file.suffix != ".conllu"
    return "isst-conll" if may_be_isst and "S" in tags and tags <= _ISST_TAGS else "conllu"
