"""Lemmatisation of common nouns, and their distinction from pronouns and proper names."""

import re
from bisect import bisect_left
from collections.abc import Collection
from functools import cache, cached_property
from importlib.resources import files
from operator import attrgetter

from ...exceptions import UsageError
from ...model import Document, GenericityItem, Span, Token
from ...optional_dependencies import require_extra
from ..sentence_context import NounContext

# Universal Dependencies, Penn, CLAWS, STTS, EAGLES, TreeTagger and ISST.
_COMMON_NOUN_TAG = re.compile(r"NOUN|NN[S012]?|NC\w*|NOM|N|S", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_NOUN_CAPITALISING_LANGUAGES = ("de", "lb")


class CommonNounFilter:
    """Identifies the common nouns of one document."""

    def __init__(self, document: Document, language: str, excluded: Collection[str]) -> None:
        self._text, self._language, self._excluded = document.text or "", language, excluded
        self._tokens = sorted(document.tokens, key=attrgetter("begin"))

    def find_lemma(self, item: GenericityItem, noun: Span, context: NounContext) -> str | None:
        """Return the lemma of `noun`, or None if it is not a common noun or is excluded."""
        form, tokens = context.noun.strip(), self._get_tokens_in(noun)
        if any(token.pos for token in tokens):
            heads = [token for token in tokens if _COMMON_NOUN_TAG.fullmatch(token.pos or "")]
            if len(heads) != 1:
                return None
            form = self._text[heads[0].begin : heads[0].end]
            lemma = item.lemma or heads[0].lemma or _lemmatise_form(form, self._language)
            # Penn tags "someone" as a noun. The other languages' stop lists are too broad to override a tag.
            stop_words = _load_stop_list("en") if self._language == "en" else frozenset()
        elif _WORD.fullmatch(form) and not self._is_proper_name(form, context) and not _is_verb(item, noun):
            annotated_lemma = item.lemma or (tokens[0].lemma if tokens else None)
            lemma = annotated_lemma or _lemmatise_form(form, self._language)
            stop_words = _load_stop_list(self._language)
            is_english_guess = self._language == "en" and not annotated_lemma
            if is_english_guess and not _is_english_noun(form.lower(), lemma.lower()):
                return None
        else:
            return None
        words = form.lower(), lemma.lower()
        if any(word in stop_words or word in self._excluded for word in words) or not _is_word(form):
            return None
        return lemma if self._language in _NOUN_CAPITALISING_LANGUAGES else lemma.lower()

    def _get_tokens_in(self, span: Span) -> list[Token]:
        first, last = (
            bisect_left(self._tokens, offset, key=attrgetter("begin")) for offset in (span.begin, span.end)
        )
        return self._tokens[first:last]

    def _is_proper_name(self, form: str, context: NounContext) -> bool:
        if self._language in _NOUN_CAPITALISING_LANGUAGES:
            return not form.istitle() or not _is_in_dictionary(form, self._language)
        if form == form.lower():
            return False
        precedes_capital = context.after.lstrip()[:1].isupper()
        if form[1:] != form[1:].lower() or _WORD.search(context.before) or precedes_capital:
            return True
        # A sentence-initial capital is uninformative, so check the word's other occurrences.
        if form.lower() in self._non_initial_words:
            return False
        return form in self._non_initial_words or not _is_in_dictionary(
            form.lower(), self._language, lowercase_only=True
        )

    @cached_property
    def _non_initial_words(self) -> frozenset[str]:
        """The document's words that follow another word, and so are not sentence-initial."""
        return frozenset(re.findall(rf"(?<=[\w,] ){_WORD.pattern}", self._text))


def _is_word(form: str) -> bool:
    return any(map(str.isalpha, form)) and (len(form) > 1 or not form.isascii())


def _is_english_noun(form: str, lemma: str) -> bool:
    """Return whether `form` is `lemma` or a plural of it, unlike "walking", "took" and "weaker"."""
    plural_endings = ("s", "men", "children", "feet", "teeth", "geese", "ice", "a", "ae", "i")
    return form == lemma or form.endswith(plural_endings)


def _is_verb(item: GenericityItem, noun: Span) -> bool:
    return item.verb is not None and item.verb.begin == noun.begin


def _is_in_dictionary(form: str, language: str, *, lowercase_only: bool = False) -> bool:
    """Return whether the dictionary has `form` and, with `lowercase_only`, its lemma is not capitalised."""
    lemma = _look_up_lemma(form, language)
    return lemma is not None and not (lowercase_only and lemma[0].isupper())


def _lemmatise_form(form: str, language: str) -> str:
    form = form if language in _NOUN_CAPITALISING_LANGUAGES else form.lower()
    if language == "en" and form in ("leaves", "lives", "halves", "shelves", "calves"):
        return "life" if form == "lives" else form[:-3] + "f"  # the dictionary treats them as verbs
    fallback = re.sub(r"(?<=[^isu])s$", "", form) if language == "en" else form
    return _look_up_lemma(form, language) or fallback


@cache
def _look_up_lemma(form: str, language: str) -> str | None:
    with require_extra("study"):
        import simplemma

    try:
        return simplemma.lemmatize(form, language) if simplemma.is_known(form, language) else None
    except ValueError:
        raise _make_language_error(language, "lemmatiser") from None


@cache
def _load_stop_list(language: str) -> frozenset[str]:
    if language == "en":  # the published list, made for search engines, has "man", "year" and "world"
        return frozenset(files(__package__).joinpath("english-stop-list.txt").read_text("utf-8").split())
    with require_extra("study"):
        import stopwordsiso

    if not stopwordsiso.has_lang(language):
        raise _make_language_error(language, "stop list")
    return frozenset(stopwordsiso.stopwords(language))


def _make_language_error(language: str, resource: str) -> UsageError:
    return UsageError(
        f"there is no {resource} for the language {language}: set --language to a code such as en, it or de, "
        "or use a corpus whose tokens have lemmas and POS tags"
    )
