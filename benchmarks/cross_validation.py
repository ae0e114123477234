"""A baseline's accuracy on a metonymy corpus, in repeated stratified 10-fold cross-validation.

python benchmarks/cross_validation.py CORPUS [--model ENCODER | --lexicon WORDNET] [--seeds 100 101 ...]
"""

import argparse
from statistics import fmean

from sklearn.model_selection import StratifiedKFold

import corpus_tools
from corpus_tools.analysis.baselines.predictors import train_reading_predictor
from corpus_tools.analysis.baselines.svm import SvmLearner
from corpus_tools.analysis.baselines.tasks import TASKS
from corpus_tools.analysis.baselines.types import Learner, TrainingExample
from corpus_tools.lexicon import read_lexicon


def cross_validate(examples: list[TrainingExample], learner: Learner, seed: int) -> tuple[float, float]:
    """Return the coarse and fine accuracy. Each name is predicted once, by a model not trained on it."""
    is_literal = [example.answer[0] == "literal" for example in examples]
    coarse_count = fine_count = 0
    for train, test in StratifiedKFold(10, shuffle=True, random_state=seed).split(is_literal, is_literal):
        predict = train_reading_predictor([examples[index] for index in train], learner)
        for index, answer in zip(test, predict([examples[index].features for index in test]), strict=True):
            coarse_count += answer is not None and (answer[0] == "literal") == is_literal[index]
            fine_count += answer == examples[index].answer
    return coarse_count / len(examples), fine_count / len(examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--lexicon")
    parser.add_argument("--model", help="an encoder to use instead of the SVM")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(100, 110))
    arguments = parser.parse_args()
    lexicon = read_lexicon(arguments.lexicon) if arguments.lexicon else None
    task = TASKS["metonymy"]
    method, learner = "svm", SvmLearner(task.svm_cost, 0)
    if arguments.model:
        from corpus_tools.analysis.baselines.encoder import EncoderLearner

        method, learner = "encoder", EncoderLearner(arguments.model)
    documents = corpus_tools.read(arguments.corpus)
    examples = [
        example for document in documents for example in task.extract_examples(document, method, lexicon)
    ]
    runs = [cross_validate(examples, learner, seed) for seed in arguments.seeds]
    for level, accuracies in zip(("coarse", "fine"), zip(*runs, strict=True), strict=True):
        print(f"{level}: {fmean(accuracies):.1%} (from {min(accuracies):.1%} to {max(accuracies):.1%})")


if __name__ == "__main__":
    main()
