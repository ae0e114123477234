"""The tasks of `baseline`: for each type of item, its features, its answer and its methods."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ...coercion.types import get_canonical_type, is_same_type
from ...lexicon import Lexicon
from ...lexicon.item_senses import normalize_senses
from ...model import (
    CompLink,
    CompLinkJudgement,
    Document,
    GenericityItem,
    GenericityJudgement,
    Judgement,
    Mention,
    ReadingJudgement,
    SenseItem,
    SenseJudgement,
    split_labels,
)
from ...model.genericity import DIMENSIONS, LABEL_FIELDS
from ...model.records import get_reference_judgement
from ...table.rows import get_judgement_values
from . import contexts, features, majority, predictors
from .types import (
    Answer,
    Features,
    FeatureVector,
    Learner,
    Predictor,
    TargetContext,
    TrainingExample,
    find_most_frequent,
)

METHODS = ("majority", "svm", "encoder")


@dataclass(frozen=True)
class BaselineTask:
    """A prediction task. `feature_extractors` and `trainers` are keyed by method."""

    get_items: Callable[[Document], Sequence[Any]]
    get_answer: Callable[[Any], Answer | None]
    feature_extractors: Mapping[str, Callable[[Document, Lexicon | None], list[FeatureVector]]]
    """Each returns one vector for each item. A method that needs no lexical features has no entry."""
    trainers: Mapping[str, Callable[[Sequence[TrainingExample], Learner], Predictor]]
    extract_contexts: Callable[[Document], list[TargetContext]]
    build_judgement: Callable[[Answer], Judgement]
    svm_cost: float = 1.0

    def extract_features(self, document: Document, method: str, lexicon: Lexicon | None) -> list[Features]:
        """Return the features of each item of `document`."""
        extract_vectors = self.feature_extractors.get(method)
        vectors = (
            extract_vectors(document, lexicon) if extract_vectors else [{}] * len(self.get_items(document))
        )
        if method == "encoder":
            return list(map(Features, vectors, self.extract_contexts(document)))
        return list(map(Features, vectors))

    def extract_examples(
        self, document: Document, method: str, lexicon: Lexicon | None
    ) -> list[TrainingExample]:
        """Return a training example for each item of `document` that has an answer."""
        pairs = zip(self.extract_features(document, method, lexicon), self.get_items(document), strict=True)
        return [
            TrainingExample(vector, answer) for vector, item in pairs if (answer := self.get_answer(item))
        ]


def _get_link_types(link: CompLink) -> Answer | None:
    judgement = get_reference_judgement(link.judgements)
    if judgement and judgement.source_type and judgement.target_type:
        return get_canonical_type(judgement.source_type), get_canonical_type(judgement.target_type)
    return None


def _build_link_judgement(answer: Answer) -> Judgement:
    source, target = answer
    return CompLinkJudgement(
        comp_type="SELECTION" if is_same_type(source, target) else "COERCION",
        source_type=source,
        target_type=target,
    )


def _get_reading(mention: Mention) -> Answer | None:
    judgement = get_reference_judgement(mention.judgements)
    if judgement and judgement.reading and judgement.reading != "unknown":
        return judgement.reading, (judgement.metonymy_type or "") if judgement.reading == "metonymic" else ""
    return None


def _get_senses(item: SenseItem) -> Answer | None:
    judgement = get_reference_judgement(item.judgements)
    return tuple(normalize_senses(judgement.senses)) if judgement else None


def _get_genericity_values(item: GenericityItem) -> Answer | None:
    """Return each field's gold value or else the annotators' most frequent label or mean, None if unset."""
    values_by_source: dict[bool, dict[str, list[Any]]] = {True: {}, False: {}}
    for _, is_gold, field_values in get_judgement_values(item):
        for field, value in field_values:
            values_by_source[is_gold].setdefault(field, []).append(value)
    values = values_by_source[False] | values_by_source[True]
    labels = (find_most_frequent(values[field]) if field in values else None for field in LABEL_FIELDS)
    ratings = (fmean(values[field]) if field in values else None for field in DIMENSIONS)
    return (*labels, *ratings) if values else None


def _build_genericity_judgement(answer: Answer) -> Judgement:
    judgement = GenericityJudgement()
    for field, value in zip((*LABEL_FIELDS, *DIMENSIONS), answer, strict=True):
        if value is not None:
            setattr(
                judgement, field, min(max(value, 0.0), 1.0) if field in DIMENSIONS else split_labels(value)
            )
    return judgement


TASKS = {
    "CompLinks": BaselineTask(
        lambda document: document.coercion.complinks,
        _get_link_types,
        {"svm": features.extract_link_features},
        dict.fromkeys(METHODS, predictors.train_field_predictor)
        | {"majority": majority.train_link_predictor},
        contexts.extract_link_contexts,
        _build_link_judgement,
    ),
    "metonymy": BaselineTask(
        lambda document: document.coercion.mentions,
        _get_reading,
        {"svm": features.extract_mention_features},
        dict.fromkeys(METHODS, predictors.train_reading_predictor)
        | {"majority": majority.train_reading_predictor},
        contexts.extract_mention_contexts,
        lambda answer: ReadingJudgement(reading=answer[0], metonymy_type=answer[1] or None),
        svm_cost=0.5,
    ),
    "senses": BaselineTask(
        lambda document: document.senses,
        _get_senses,
        {"majority": majority.extract_lookup_keys, "encoder": majority.extract_lookup_keys},
        {"majority": majority.train_sense_predictor, "encoder": predictors.train_sense_predictor},
        contexts.extract_sense_contexts,
        lambda answer: SenseJudgement(senses=answer),
    ),
    "genericity": BaselineTask(
        lambda document: document.genericity,
        _get_genericity_values,
        {"svm": features.extract_genericity_features},
        dict.fromkeys(METHODS, predictors.train_field_predictor),
        contexts.extract_genericity_contexts,
        _build_genericity_judgement,
        svm_cost=0.1,
    ),
}
