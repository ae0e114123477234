"""Conventional column names of ratings tables. Each tuple is normalized, with the likeliest name first."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Self

from corpus_tools.model.genericity import DIMENSIONS
from corpus_tools.table.conventions import is_gold_name

WORD_PATTERN = r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+"
"""One word or number of a column name, which may be in camel case."""
MAX_MEAN_LABEL_LENGTH = 60


def normalize_name(name: str) -> str:
    """Return the column `name` in lower case, without spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def split_words(name: str) -> list[str]:
    """Return the words and numbers of the column `name`, in lower case."""
    return [word.casefold() for word in re.findall(WORD_PATTERN, name)]


def _add_id_suffixes(stems: str) -> tuple[str, ...]:
    return tuple(stem + suffix for stem in stems.split() for suffix in ("id", "", "no", "number", "name"))


EXPLICIT_ITEM_NAMES = _add_id_suffixes("item")
ITEM_NAMES = (
    *EXPLICIT_ITEM_NAMES,
    *_add_id_suffixes("stimulus stim unit instance example hit task pair"),
    "id",
    *_add_id_suffixes("sentence word noun target question text document doc image tweet utterance subject"),
)
WORKER_NAMES = (*_add_id_suffixes("worker mturk turker prolific"), "prolificpid", "mturkworkerid")
ANNOTATOR_NAMES = (
    *_add_id_suffixes("annotator rater coder judge labeler labeller reviewer evaluator assessor voter"),
    *WORKER_NAMES,
    *_add_id_suffixes("participant respondent subject subj user"),
    "pid",
)
VALUE_NAMES = (
    "value",
    "rating",
    "label",
    "judgement",
    "judgment",
    "annotation",
    "response",
    "answer",
    "score",
)
FALLBACK_VALUE_NAMES = ("category", "class", "tag", "choice", "code", "grade", "sense", "ratings", "labels")
ALL_VALUE_NAMES = frozenset(
    (*VALUE_NAMES, *FALLBACK_VALUE_NAMES, "vote", "verdict", "decision", "prediction")
)
RATING_LIST_NAMES = ("ratings", "votes", "annotations", "judgements", "judgments", "scores", "responses")
RATER_WORDS = frozenset(
    [
        "annotator",
        "annot",
        "anno",
        "ann",
        "rater",
        "coder",
        "judge",
        "worker",
        "turker",
        "participant",
        "reviewer",
        "expert",
        "labeler",
        "labeller",
        "evaluator",
        "assessor",
        "grader",
        "observer",
        "voter",
        "human",
    ]
)
_REMARK_WORDS = frozenset(
    [
        "comment",
        "comments",
        "note",
        "notes",
        "remark",
        "remarks",
        "confidence",
        "conf",
        "certainty",
        "feedback",
        "explanation",
        "justification",
        "rationale",
        "rationales",
        "reason",
        "reasoning",
    ]
)
"""The words for what a rater adds to a judgement."""
COUNT_WORDS = frozenset(("count", "n", "num", "votes", "annotators", "raters"))
EXTREMUM_NAMES = ("max", "min")
"""The names of statistics that are also given names."""
FIELD_NAMES = ("field", "dimension", "criterion", "aspect")
TEXT_NAMES = ("text", "sentence", "context", "stimulus", "tweet", "utterance")
TARGET_NAMES = ("targettoken", "target", "noun", "word")
BEGIN_NAMES = ("begin", "start", "targetbegin", "targetstart")
END_NAMES = ("end", "targetend")
ITEM_PROPERTY_NAMES = frozenset(
    (*ITEM_NAMES, *FIELD_NAMES, *TEXT_NAMES, "lemma", "pos", "split", "condition", "list", "batch", "group")
)
DIMENSION_PREFIXES = {"inclusiveness": "inc", "abstractness": "abs"}
"""The column prefix of each dimension in the aggregated genericity layout."""

HEADER_NAMES = frozenset((*ITEM_NAMES, *ANNOTATOR_NAMES, *DIMENSIONS, *VALUE_NAMES, *FIELD_NAMES)).union(
    (
        "startdate",
        "enddate",
        "eventindex",
        "zonetype",
        "trialtype",
        "trialindex",
        "word1",
        "word2",
        "v1",
        "v2",
    )
)
"""The names that identify a row as the header, including those of platform exports."""

_RATER_PATTERN = (
    r"(?:annotator|rater|coder|judge|worker|participant|subject|reviewer|expert|ann|[a-pr-z])?[ _.#-]?\d{1,9}"
    r"|(?:annotator|rater|coder|judge)[\W_]+(?!ids?$|names?$|count$)\w+|(?:annotator|rater|coder|judge)[a-rt-z]"
)
_STATISTIC_PATTERN = (
    r"(?<![a-z])(?:mean|average|avg|median|mode|sd|std|stdev|var|variance|total|sum|count|n|min|max|majority"
    r"|agreement|freq|frequency|length|percent|rank|index|year|age|time|rt|start|begin|end"
    r"|counts|counter|num|dist|distribution|prob|probs|probability|soft|entropy|duration|seconds|timestamp|date"
    r"|idx|order|offset|unnamed|agree|agreed|disagreement|match|diff)(?![a-z])"
)
_RATER_TRAIT_PATTERN = (
    r"\b(?:age|gender|sex|race|ethnicity|education|income|religion|nationality|country|native|politics"
    r"|political|occupation|consent|email|name|ids?|trust|experience|english)s?\b"
)
_DIMENSION_PATTERN = (
    r"\b(?:\w{3,}(?:ity|ness|ence|ance|ency|acy|tion|ment|ive|ful)|is|has|arousal|grammar|overall|style|topic"
    r"|stance|hate|toxic|anger|fear|joy|disgust|surprise|positive|negative|neutral|difficulty|humou?r|sarcasm"
    r"|irony|fine|coarse|binary|raw|true|pred|predicted|original|orig|old|new"
    r"|yes|no|pos|neg|false|other|unsure)\b"
)


class DetectedColumns(NamedTuple):
    """The columns that have a conventional name."""

    item: str | None
    annotator: str | None
    values: list[str]

    @classmethod
    def from_columns(cls, columns: Sequence[str], excluded: Collection[str | None] = ()) -> Self:
        """Detect the roles among the `columns` that are not in `excluded`."""
        candidates = [name for name in columns if name not in excluded]
        annotator = find_conventional_column(ANNOTATOR_NAMES, candidates)
        values = (
            [name for name in candidates if normalize_name(name) in DIMENSIONS]
            or [name for name in candidates if normalize_name(name.partition("#")[0]) in VALUE_NAMES]
            or list_present(find_conventional_column(FALLBACK_VALUE_NAMES, candidates))
        )
        item = find_item_column([name for name in candidates if name != annotator])
        return cls(item, annotator, values)


def find_conventional_column(conventional_names: Iterable[str], columns: Iterable[str]) -> str | None:
    """Return the member of `columns` that matches the earliest of `conventional_names`, or None."""
    columns_by_name = {normalize_name(column): column for column in reversed(list(columns))}
    return next((columns_by_name[name] for name in conventional_names if name in columns_by_name), None)


def list_present(*columns: str | None) -> list[str]:
    """Return `columns` without those that are None or empty."""
    return list(filter(None, columns))


def find_item_column(columns: Sequence[str]) -> str | None:
    """Return the member of `columns` that is named like an item, or else the first like `case_id`."""
    return next(iter(list_item_columns(columns)), None)


def list_item_columns(columns: Sequence[str]) -> list[str]:
    """Return the `columns` that could identify an item by their names, the likeliest first."""
    conventional = sorted(
        (name for name in columns if normalize_name(name) in ITEM_NAMES),
        key=lambda name: ITEM_NAMES.index(normalize_name(name)),
    )
    ids = [
        name
        for name in columns
        if split_words(name)[-1:] in (["id"], ["uid"], ["uuid"], ["guid"], ["idx"])
        and not has_rater_word(name)
        and not re.search("user|subj|respon|session|assign|prolific|author|batch|annotation", name.casefold())
    ]
    return list(dict.fromkeys(conventional + ids))


def is_rater_name(column: str) -> bool:
    """Return whether `column` is named like a rater: `3`, `R3`, `rater_3` or `Rater Ann`."""
    if not re.fullmatch(_RATER_PATTERN, column, re.IGNORECASE):
        return False
    suffix = " ".join(split_words(column)[1:])
    is_attribute = suffix in ("type", "group") or (is_statistic_name(suffix) and suffix not in EXTREMUM_NAMES)
    return not (is_attribute or is_rater_trait(suffix) or has_value_word(suffix) or has_remark_word(suffix))


def is_explicit_rater_name(column: str) -> bool:
    """Return whether the name `column` states a rater. A bare number may also be a label that is counted."""
    return has_rater_word(column) or (is_rater_name(column) and not column.isdecimal())


def is_rater_list_name(column: str) -> bool:
    """Return whether `column` is named like a list of raters: `voters`, `rater_ids` or `votes.worker`."""
    words = [word for word in split_words(column) if word not in ("id", "ids", "name", "names", "list")]
    return (
        bool(words)
        and words[-1].removesuffix("s") in (*RATER_WORDS, "user")
        and not is_statistic_name(column)
    )


def is_rater_trait(column: str) -> bool:
    """Return whether `column` is named like a fact about a person, such as their age."""
    return bool(re.search(_RATER_TRAIT_PATTERN, " ".join(split_words(column))))


def is_dimension_name(column: str) -> bool:
    """Return whether `column` is named like a property that is rated, such as `fluency`, and not a rater."""
    words = (word for word in split_words(column) if not has_value_word(word))
    return bool(re.search(_DIMENSION_PATTERN, " ".join(words)))


def has_rater_word(column: str) -> bool:
    """Return whether `column` has a word such as `annotator` or `raters`."""
    return any(word.removesuffix("s") in RATER_WORDS for word in split_words(column))


def has_value_word(column: str) -> bool:
    """Return whether `column` has a word such as `label` or `ratings`."""
    return any({word, word.removesuffix("s")} & ALL_VALUE_NAMES for word in split_words(column))


def is_statistic_name(column: str) -> bool:
    """Return whether `column` is named like a number that is not a rating, such as a mean or a time."""
    return bool(re.search(_STATISTIC_PATTERN, " ".join(split_words(column))))


def is_value_candidate(column: str) -> bool:
    """Return whether the name `column` denotes no item property, id, statistic, gold label or comment."""
    words = split_words(column)
    return not (
        normalize_name(column) in ITEM_PROPERTY_NAMES
        or words[-1:] == ["id"]
        or is_statistic_name(column)
        or any(map(is_gold_name, (column, *words)))
        or has_remark_word(column)
    )


def has_remark_word(column: str) -> bool:
    """Return whether `column` has a word such as `comment` or `confidence`."""
    return not _REMARK_WORDS.isdisjoint(split_words(column))


def is_aggregated(columns: Iterable[str]) -> bool:
    """Return whether `columns` give mean inclusiveness or abstractness for nouns in a text."""
    names = set(map(normalize_name, columns))
    mean_names = {prefix + "mean" for prefixes in DIMENSION_PREFIXES.items() for prefix in prefixes}
    return all(map(names.intersection, (mean_names, TEXT_NAMES, BEGIN_NAMES + TARGET_NAMES)))
