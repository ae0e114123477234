"""Baselines that predict the most frequent answer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from ...coercion.verbs import detect_language, lemmatise_word
from ...lexicon import Lexicon
from ...lexicon.sense_ids import normalize_lemma, parse_pos, parse_sense
from ...model import Document
from .types import (
    Answer,
    Classifier,
    Features,
    FeatureVector,
    Learner,
    Predictor,
    Regressor,
    TrainingExample,
    find_most_frequent,
)


class MajorityLearner:
    """Ignores the features, and predicts the most frequent label or the mean value."""

    def train_classifier(self, features: Sequence[Features], labels: Sequence[str]) -> Classifier:
        label = find_most_frequent(labels)
        return lambda item_features: [label] * len(item_features)

    def train_regressor(self, features: Sequence[Features], values: Sequence[float]) -> Regressor:
        mean = fmean(values)
        return lambda item_features: [mean] * len(item_features)


def train_link_predictor(examples: Sequence[TrainingExample], _learner: Learner) -> Predictor:
    """Return the task paper's baseline: a SELECTION of the most frequent source or target type."""
    type_name = find_most_frequent(name for example in examples for name in example.answer)
    return lambda vectors: [(type_name, type_name)] * len(vectors)


def train_reading_predictor(examples: Sequence[TrainingExample], _learner: Learner) -> Predictor:
    """Return a predictor of the most frequent reading, with that reading's most frequent metonymy type."""
    reading = find_most_frequent(answer[0] for _, answer in examples)
    metonymy_type = find_most_frequent(answer[1] for _, answer in examples if answer[0] == reading)
    return lambda vectors: [(reading, metonymy_type)] * len(vectors)


def extract_lookup_keys(document: Document, _lexicon: Lexicon | None) -> list[FeatureVector]:
    """Return the lookup keys of each sense item, in order of preference. Some test sets have no lemmas."""
    vectors, language = [], None
    for item in document.senses:
        form = normalize_lemma(" ".join(document.quote(span).strip() for span in item.get_spans()))
        keys: FeatureVector = {}
        if item.lemma:
            # The form is trained on, but must not override the lemma: "saw" the tool is no sense of "see".
            keys = {
                f"lemma {normalize_lemma(item.lemma)}": 1,
                f"form {form}": form == normalize_lemma(item.lemma),
            }
        elif form:
            language = language or detect_language(document)
            keys = {f"form {form}": 1, f"lemma {form}": 1, f"lemma {lemmatise_word(form, language)}": 1}
        vectors.append(
            {f"{key}\t{_coarsen_pos(parse_pos(item.pos))}": weight for key, weight in keys.items()}
        )
    return vectors


def _coarsen_pos(pos: str | None) -> str:
    return (pos or "").removeprefix("proper ")


def train_sense_predictor(examples: Sequence[TrainingExample], _learner: Learner) -> Predictor:
    """Return a most-frequent-sense predictor. It skips a word unseen with that part of speech."""
    counts: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for features, senses in examples:
        for sense in senses:
            parsed = parse_sense(sense)
            pos_by_word = dict(key.rpartition("\t")[::2] for key in features.weights)
            if parsed.lemma:
                pos_by_word.setdefault(f"lemma {normalize_lemma(parsed.lemma)}", "")
            for word, pos in pos_by_word.items():
                counts[word][sense, pos or _coarsen_pos(parsed.pos)] += 1

    @cache
    def find_sense(key: str) -> str | None:
        word, _, requested_pos = key.rpartition("\t")
        candidates: Counter[str] = Counter()
        for (sense, pos), count in counts[word].items():
            if not requested_pos or pos in (requested_pos, ""):
                candidates[sense] += count
        return find_most_frequent(candidates) if candidates else None

    def predict_sense(features: Features) -> Answer | None:
        return next(
            ((sense,) for key, weight in features.weights.items() if weight and (sense := find_sense(key))),
            None,
        )

    return lambda vectors: list(map(predict_sense, vectors))
