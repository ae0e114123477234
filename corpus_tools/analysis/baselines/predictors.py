"""Combines the classifiers and regressors of a `Learner` into a predictor for each task."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from . import majority
from .types import Answer, Classifier, Features, Learner, Predictor, Regressor, TrainingExample


def train_field_predictor(examples: Sequence[TrainingExample], learner: Learner) -> Predictor:
    """Train one model for each element of the answers, on the examples in which that element is not None."""
    models: list[Classifier | Regressor | None] = []
    for values in zip(*(example.answer for example in examples), strict=True):
        features = [
            example.features for example, value in zip(examples, values, strict=True) if value is not None
        ]
        targets = [value for value in values if value is not None]
        if not targets:
            models.append(None)
        elif isinstance(targets[0], str):
            models.append(_train_classifier(learner, features, targets))
        else:
            models.append(learner.train_regressor(features, targets))

    def predict_fields(features: Sequence[Features]) -> list[Answer]:
        columns = (model(features) if model else [None] * len(features) for model in models)
        return list(zip(*columns, strict=True))

    return predict_fields


def train_reading_predictor(examples: Sequence[TrainingExample], learner: Learner) -> Predictor:
    """Train one classifier for literal or not, and one among the other readings, some of which are rare."""
    coarse_labels = ["literal" if answer[0] == "literal" else "other" for _, answer in examples]
    predict_coarse = _train_classifier(learner, [features for features, _ in examples], coarse_labels)
    non_literal = [example for example in examples if example.answer[0] != "literal"] or examples
    fine_labels = [" ".join(answer) for _, answer in non_literal]
    predict_fine = _train_classifier(learner, [features for features, _ in non_literal], fine_labels)

    def predict_readings(features: Sequence[Features]) -> list[Answer]:
        pairs = zip(predict_coarse(features), predict_fine(features), strict=True)
        return [(coarse, "") if coarse == "literal" else fine.partition(" ")[::2] for coarse, fine in pairs]

    return predict_readings


def train_sense_predictor(examples: Sequence[TrainingExample], learner: Learner) -> Predictor:
    """Train one classifier for each word. A word with no examples of its part of speech gets `majority`."""
    examples_by_key: defaultdict[str, list[tuple[Features, str]]] = defaultdict(list)
    for features, senses in examples:
        for key in features.weights:
            examples_by_key[key] += [(features, sense) for sense in senses]
    predict_most_frequent = majority.train_sense_predictor(examples, learner)

    @cache
    def get_classifier(key: str) -> Classifier:
        return _train_classifier(learner, *zip(*examples_by_key[key], strict=True))

    def predict_sense(features: Features) -> Answer | None:
        for key, weight in features.weights.items():
            if weight and key in examples_by_key:
                return tuple(get_classifier(key)([features]))
        return predict_most_frequent([features])[0]

    return lambda features: list(map(predict_sense, features))


def _train_classifier(learner: Learner, features: Sequence[Features], labels: Sequence[str]) -> Classifier:
    return (learner if len(set(labels)) > 1 else majority.MajorityLearner()).train_classifier(
        features, labels
    )
