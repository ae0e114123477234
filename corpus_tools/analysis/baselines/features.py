"""Feature extraction for the SVMs. Word order and function words approximate a syntactic parse."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...coercion.verbs import detect_language, iter_links_with_verbs, lemmatise_word
from ...lexicon import Lexicon
from ...model import Document, Span
from ...model.sentence_index import SentenceIndex
from .shallow_syntax import BOUNDARY, classify_word, get_semantic_field, infer_role, skip_coordination
from .types import FeatureVector

_CONTEXT_WIDTH = 200
_TOKEN_PATTERN = re.compile(r"['’]s\b|\[\w+\]|\w+(?:[-.]\w+)*|\S|\n")
_MAX_TOPIC_WORDS = 20


def extract_link_features(document: Document, lexicon: Lexicon | None) -> list[FeatureVector]:
    """Return the features of each CompLink: the verb, the argument, its hypernyms and its context."""
    sentences, language = SentenceIndex(document), detect_language(document)
    selectors = {selector.id: selector for selector in document.coercion.selectors if selector.spans}
    targets = {target.id: target for target in document.coercion.targets if target.spans}
    vectors = []
    for link, verb in iter_links_with_verbs(document):
        features = {f"verb {verb}": 1.5, f"verb {verb} {link.relation}": 0.5}
        if target := targets.get(link.target):
            words = " ".join(map(document.quote, target.spans)).split() or [""]
            noun = target.lemma or (words[-1] and lemmatise_word(words[-1].lower(), language))
            features |= {
                f"noun {noun}": 1.5,
                f"pair {verb} {noun}": 0.5,
                f"capital {words[-1][:1].isupper()}": 0.5,
            }
            features |= {f"ending {noun[-size:]}": 0.3 for size in (3, 4)}
            features |= _extract_hypernym_features("noun", noun, "n", lexicon, 1.5)
            before, after = _tokenize_context(sentences, target.spans[0])
            features |= dict.fromkeys(_iter_window_features("target", before, after, 2), 0.3)
            features |= {f"near {word.lower()}": 0.1 for word in (*before[:5], *after[:5])}
            if selector := selectors.get(link.selector):
                features[f"order {verb} {selector.spans[0].begin < target.spans[0].begin}"] = 0.3
        vectors.append(features)
    return vectors


def extract_mention_features(document: Document, lexicon: Lexicon | None) -> list[FeatureVector]:
    """Return the features of each mention: the name, its likely grammatical role and head, and context."""
    sentences, language = SentenceIndex(document), detect_language(document)
    vectors = []
    for mention in document.coercion.mentions:
        features = {f"category {mention.category}": 1.0}
        if mention.spans:
            features["name " + " ".join(document.quote(mention.spans[0]).lower().split())] = 0.7
            before, after = _tokenize_context(sentences, mention.spans[0])
            features |= dict.fromkeys(_iter_window_features("word", before, after, 2), 0.3)
            features |= _extract_syntax_features(before, after, language, lexicon)
            features |= _extract_topic_features(before, after, language)
        vectors.append(features)
    return vectors


def _extract_syntax_features(
    before: list[str], after: list[str], language: str, lexicon: Lexicon | None
) -> FeatureVector:
    left, right = skip_coordination(before, is_reversed=True), skip_coordination(after, is_reversed=False)
    word_classes = [[classify_word(word, language) for word in words[:3]] for words in (left, right)]
    features = dict.fromkeys(_iter_window_features("kind", word_classes[0], word_classes[1], 2), 0.5)
    role, heads = infer_role(left, right, language)
    features |= {f"role {role}": 1.0, f"role {role.partition(' ')[0]}": 1.0}
    features[f"listed {len(left) < len(before) - 1 or len(right) < len(after)}"] = 0.5
    for head in (lemmatise_word(word.lower(), language) for word in heads):
        features |= {f"head {head}": 0.7, f"head {role} {head}": 0.5, f"head ending {head[-3:]}": 0.3}
        features |= _extract_hypernym_features(
            "head", head, "v" if role in ("subject", "object") else "n", lexicon, 1.0
        )
        if field := get_semantic_field(head):
            features |= {f"head field {field}": 1.0, f"head field {role} {field}": 0.7}
    return features


def _extract_topic_features(before: list[str], after: list[str], language: str) -> FeatureVector:
    """Return the nearby lemmas and the sentence's semantic fields, whose weights decay with distance."""
    features: FeatureVector = {}
    for words in (before, after):
        for distance, word in enumerate(words[: words.index(BOUNDARY)][:_MAX_TOPIC_WORDS]):
            lemma = lemmatise_word(word.lower(), language)
            if distance < 5:
                features[f"near {lemma}"] = 0.3
            if field := get_semantic_field(lemma):
                features[f"topic {field}"] = min(
                    1.5, features.get(f"topic {field}", 0) + 0.5 * 0.93**distance
                )
    return features


def _tokenize_context(sentences: SentenceIndex, span: Span) -> tuple[list[str], list[str]]:
    """Return the words before and after `span`, nearest first, each list padded with `BOUNDARY`."""
    before, after = map(_TOKEN_PATTERN.findall, sentences.get_context(span, _CONTEXT_WIDTH))
    return [*reversed(before), *[BOUNDARY] * 3], [*after, *[BOUNDARY] * 3]


def _iter_window_features(
    prefix: str, before: Sequence[str], after: Sequence[str], size: int
) -> Iterator[str]:
    """Yield the nearest `size` words on each side by position, and the n-grams adjacent to the item."""
    for side, words in (("-", before), ("+", after)):
        for index in range(min(size, len(words))):
            yield f"{prefix}{side}{index} {words[index].lower()}"
            if index:
                yield f"{prefix}{side} {' '.join(words[: index + 1]).lower()}"
    yield f"{prefix} {before[0].lower()} _ {after[0].lower()}"


def _extract_hypernym_features(
    prefix: str, lemma: str, pos: str | None, lexicon: Lexicon | None, weight: float
) -> FeatureVector:
    """Return the synsets of `lemma` and all their ancestors, as a vector with the L2 norm `weight`."""
    if lexicon is None:
        return {}
    synsets = [lexicon.synsets[sense.synset] for sense in lexicon.get_senses(lemma, pos)]
    concepts: Iterable[str] = (concept for synset in synsets for concept in synset.top_concepts)
    classes = dict.fromkeys([*(synset.id for synset in synsets), *lexicon.get_ancestors(synsets), *concepts])
    return {f"class {prefix} {class_id}": weight / len(classes) ** 0.5 for class_id in classes}


def extract_genericity_features(document: Document, lexicon: Lexicon | None) -> list[FeatureVector]:
    """Return the features of each genericity item: its noun and verb in context, and the clause's words."""
    sentences = SentenceIndex(document)
    vectors = []
    for item in document.genericity:
        words = _TOKEN_PATTERN.findall(document.quote(item.clause).lower()) if item.clause else []
        features = {f"word {word}": 0.3 for word in words} | {f"ending {word[-2:]}": 0.2 for word in words}
        for role, span in (("noun", item.noun), ("verb", item.verb)):
            if span is None:
                features[f"no {role}"] = 1.0
                continue
            word = document.quote(span).strip()
            features |= {f"{role} {word.lower()}": 1.0, f"{role} capital {word[:1].isupper()}": 1.0}
            features |= {f"{role} ending {word[-size:].lower()}": 0.7 for size in (1, 2, 3)}
            features |= dict.fromkeys(
                _iter_window_features(role, *_tokenize_context(sentences, span), 2), 0.5
            )
            features |= _extract_hypernym_features(role, word.lower(), role[0], lexicon, 1.0)
        vectors.append(features)
    return vectors
