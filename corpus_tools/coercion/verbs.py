"""Finds the verb lemma of a CompLink. The task's markup tags only the inflected form."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from ..model import CompLink, Document
from ..model.sentence_index import SentenceIndex

NO_VERB = "(none)"
_TASK_LANGUAGES = ("en", "it")
_LANGUAGE_KEYS = ("lang", "language", "{http://www.w3.org/XML/1998/namespace}lang")
_LANGUAGE_SAMPLE_LENGTH = 2000


def iter_links_with_verbs(document: Document) -> Iterator[tuple[CompLink, str]]:
    """Yield each CompLink of `document` with its verb.

    The verb is the selector's `lemma`, or else its sentence's `lemma` or `verb`, or else its lemmatised form.
    """
    if not document.coercion.complinks:
        return
    sentence_index, language = SentenceIndex(document), None
    selectors = {selector.id: selector for selector in document.coercion.selectors}
    for link in document.coercion.complinks:
        selector = selectors.get(link.selector)
        verb = selector.lemma if selector else None
        if selector and selector.spans and not verb:
            sentence = sentence_index.get_sentence(selector.spans[0])
            verb = sentence.extra.get("lemma") or sentence.extra.get("verb")
            if not verb and (words := " ".join(map(document.quote, selector.spans)).lower().split()):
                language = language or detect_language(document)
                lemmatise = lemmatise_word if link.relation == "mod" else _lemmatise_verb
                verb = " ".join([lemmatise(words[0], language), *words[1:]])
        yield link, verb or NO_VERB


def detect_language(document: Document) -> str:
    """Return the language code in the metadata of `document`, or else the likelier of `en` and `it`."""
    import simplemma

    for key in _LANGUAGE_KEYS:
        if code := document.metadata.get(key, "").lower().partition("-")[0]:
            with suppress(ValueError):  # simplemma does not support the language.
                simplemma.is_known("a", code)
                return code
    text = (document.text or "")[:_LANGUAGE_SAMPLE_LENGTH]
    return max(_TASK_LANGUAGES, key=lambda code: simplemma.in_target_language(text, code))


@lru_cache(maxsize=1 << 16)
def lemmatise_word(word: str, language: str) -> str:
    """Return the lemma of `word` in lower case."""
    import simplemma

    return simplemma.lemmatize(word, language).lower()


@lru_cache(maxsize=1 << 12)
def _lemmatise_verb(form: str, language: str) -> str:
    """Return the infinitive of `form`. simplemma ignores the POS, and takes Italian `legge` for the noun."""
    from simplemma import is_known

    lemma = lemmatise_word(form, language)
    candidates = []
    if language == "it" and not lemma.endswith(("re", "rsi")):
        stems = (form[:-1], form[:-2]) if form.endswith(("to", "ta", "ti", "te")) else (form[:-1],)
        candidates = [stem + suffix for stem in stems for suffix in ("are", "ere", "ire", "re")]
    elif language == "en" and lemma.endswith("ell") and len(lemma) > len("dwell"):
        candidates = [lemma[:-1]]  # simplemma keeps the double l of "cancelled".
    infinitives = (
        word for word in candidates if is_known(word, language) and lemmatise_word(word, language) == word
    )
    return next(infinitives, lemma)
