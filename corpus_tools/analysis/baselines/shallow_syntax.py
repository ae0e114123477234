"""Shallow syntax from closed word classes and suffixes, for English and, in part, Italian."""

from functools import lru_cache
from itertools import takewhile

from ...coercion.verbs import lemmatise_word

BOUNDARY = "\n"
"""The token for the end of a line or sentence. Every list of words is padded with three of them."""

_CLOSED_CLASSES = {
    "place": "in at near across throughout within into around outside inside over through nel nella presso",
    "path": "from to towards toward via a da verso",
    "party": "with by against between among for con contro tra fra",
    "of": "of di del della",
    "preposition": "on about after before during under since like as than including despite per su",
    "determiner": "the a an this these those some any each every no il lo la gli le un una",
    "possessor": "its his her their our my your",
    "auxiliary": "has have had will would could should may might must can shall does did do ha hanno aveva",
    "copula": "is are was were be been being è era sono",
    "subordinator": "that if when while because although though whether unless until but che se quando ma",
    "relative": "which who whose where",
    "conjunction": "and or nor e o",
    "adverb": "not also now still already never then too non anche già",
    "pronoun": "he she it they we i you",
    "genitive": "'s ’s",
}
_CLASS_BY_WORD = {
    word: word_class for word_class, words in reversed(_CLOSED_CLASSES.items()) for word in words.split()
}
_PREPOSITION_CLASSES = ("place", "path", "party", "of", "preposition")
_OPEN_CLASSES = ("word", "-s", "-ed", "-ing")

# Lemmas that indicate whether a place name denotes a government, a team or a territory.
_SEMANTIC_FIELDS = {
    "speech": "accept accuse admit agree announce appeal approve argue ask claim condemn confirm criticise "
    "declare demand deny insist offer promise propose protest recognise recognize refuse reject request "
    "respond say tell threaten urge warn approval proposal refusal response statement",
    "will": "aim attempt attitude believe choose commitment decide decision effort fear hope intend "
    "intention interest oppose plan policy position prefer seek strategy try view want willing wish",
    "diplomacy": "accord agreement aid alliance ally assistance cooperation co-operation deal diplomatic "
    "dispute grant help join loan member membership negotiate negotiation pact pay pressure ratify "
    "recognition relation relationship sanction sign support talk tie treaty vote",
    "war": "annex attack bomb conflict defend defence fight force invade invasion military occupy surrender "
    "troop war weapon",
    "sport": "beat captain champion championship coach cup defeat draw final game goal innings league lose "
    "match medal play player qualifier qualify score side squad team tournament victory wicket win",
    "land": "area border capital central city coast district east eastern island lake land locate mountain "
    "north northern part province region river south southern town valley village west western",
    "travel": "arrive bear come emigrate enter flee fly go journey leave live move reach return settle stay "
    "tour travel trip visit",
    "economy": "bank company economy export firm growth import industry market population price rate sale",
}
_FIELD_BY_LEMMA = {word: field for field, words in _SEMANTIC_FIELDS.items() for word in words.split()}


def get_semantic_field(lemma: str) -> str | None:
    return _FIELD_BY_LEMMA.get(lemma)


@lru_cache(maxsize=1 << 16)
def classify_word(word: str, language: str) -> str:
    """Return the closed class of `word`, or else a class based on its shape and suffix."""
    lower = word.lower()
    if lower in _CLASS_BY_WORD and word != "US":
        return _CLASS_BY_WORD[lower]
    if word[0].isupper():
        return "Name"
    if word[0].isdigit():
        return "number"
    if not word[0].isalpha():
        return word
    for suffix in ("ly", "ing", "ed"):
        if lower.endswith(suffix):
            return "-" + suffix
    if language and lemmatise_word(lower, language) != lower:
        return "-s" if lower.endswith("s") else "-ed"
    return "word"


def skip_coordination(words: list[str], *, is_reversed: bool) -> list[str]:
    """Return `words` without the leading coordinated names.

    In "talks with Peru, Chile and the US", the left context of all three names then starts at "with".
    """
    start = index = 0
    while True:
        separator_start = index
        while words[index] in ("the", ",", "/") or _CLASS_BY_WORD.get(words[index]) == "conjunction":
            index += 1
        name_start = index
        while classify_word(words[index], "") == "Name":
            index += 1
        if index == name_start or set(words[separator_start:name_start]) <= {"the"}:
            return words[start + (is_reversed and words[start].lower() == "the") :]
        start = index


def infer_role(left: list[str], right: list[str], language: str) -> tuple[str, list[str]]:
    """Return a name's likely grammatical role and candidate heads. `left` and `right` start at the name."""
    right = [word for word in right if classify_word(word, language) not in ("adverb", "-ly")]
    left_class, right_class = classify_word(left[0], language), classify_word(right[0], language)
    if right_class == "genitive":
        return "genitive", _take_noun_phrase(right[1:], language)[-2:]
    if right_class in ("word", "Name") or (
        right_class == "-s" and left_class in (*_PREPOSITION_CLASSES, "determiner")
    ):
        return "modifier", _take_noun_phrase(right, language)[-1:]
    if left_class in _PREPOSITION_CLASSES:
        return f"{left_class} {left[0].lower()}", _find_content_word(left[1:4], language)
    if right_class == "copula":
        return "copula " + classify_word(right[1], language), _find_content_word(right[1:4], language)
    if right_class in ("auxiliary", "-ed", "-s"):
        return "subject", _find_content_word(right[:4], language)
    if left_class in _OPEN_CLASSES:
        return "object", left[:1]
    return "other", []


def _take_noun_phrase(words: list[str], language: str) -> list[str]:
    return list(takewhile(lambda word: classify_word(word, language) in ("word", "-s", "Name"), words[:3]))


def _find_content_word(words: list[str], language: str) -> list[str]:
    return [word for word in words if classify_word(word, language) in _OPEN_CLASSES][:1]
