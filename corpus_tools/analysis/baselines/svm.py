"""Linear support vector machines on lexical features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...optional_dependencies import require_extra
from .majority import MajorityLearner
from .types import Classifier, Features, Regressor

with require_extra("svm"):
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import LinearSVC, LinearSVR

_MAX_ITERATIONS = 20_000


@dataclass(frozen=True)
class SvmLearner:
    """`cost` is the regularization parameter C."""

    cost: float
    seed: int

    def train_classifier(self, features: Sequence[Features], labels: Sequence[str]) -> Classifier:
        model = LinearSVC(C=self.cost, random_state=self.seed, max_iter=_MAX_ITERATIONS)
        return _fit_model(model, features, labels) or MajorityLearner().train_classifier(features, labels)

    def train_regressor(self, features: Sequence[Features], values: Sequence[float]) -> Regressor:
        loss = "squared_epsilon_insensitive"
        model = LinearSVR(C=self.cost, loss=loss, random_state=self.seed, max_iter=_MAX_ITERATIONS)
        return _fit_model(model, features, values) or MajorityLearner().train_regressor(features, values)


def _fit_model(
    model: Any, train_features: Sequence[Features], targets: Sequence[object]
) -> Callable[[Sequence[Features]], Any] | None:
    """Fit `model` and return its prediction function, or None if no example has a feature."""
    if not any(features.weights for features in train_features):
        return None
    vectorizer = DictVectorizer().fit(features.weights for features in train_features)

    def build_matrix(item_features: Sequence[Features]) -> object:
        matrix = vectorizer.transform([features.weights for features in item_features])
        # liblinear accepts only 32-bit indices.
        matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
        return matrix

    model.fit(build_matrix(train_features), targets)
    return lambda item_features: model.predict(build_matrix(item_features)).tolist()
