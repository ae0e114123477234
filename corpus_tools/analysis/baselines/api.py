"""The entry point of `baseline`, and its result."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Unpack

from ...conversion.api import get_target_format, has_format_suffix, write_documents
from ...conversion.blinding import blind_document
from ...exceptions import DataError, UsageError
from ...formats import Format, get_format, get_origin_format
from ...lexicon import load_lexicon
from ...messages import format_count, join_names, suggest_choice
from ...model import Document
from ...options import OptionKeywords, Paths, ReadOptions, StrPath
from ...pipeline.corpus import Corpus
from ...reading.key_files import format_key_line
from ...results.base import Result
from ...results.table import Cell, Table
from ...writing.output import open_atomic_output
from .majority import MajorityLearner
from .tasks import METHODS, TASKS
from .types import Learner, TrainingExample

DEFAULT_MODEL = "google-bert/bert-base-uncased"
ExamplesByTask = dict[str, list[TrainingExample]]


@dataclass
class Baseline(Result):
    """The result of `baseline`. `tasks` counts the training, test and answered items of each task."""

    method: str
    output: str
    format: str = ""
    tasks: dict[str, Counter[str]] = field(default_factory=dict)

    def tables(self) -> list[Table]:
        rows: list[list[Cell]] = [
            [task, counts["trained"], counts["items"], counts["answered"]]
            for task, counts in self.tasks.items()
        ]
        return [Table(f"{self.method} baseline", ["task", "trained on", "test items", "answered"], rows)]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        for task, counts in self.tasks.items():
            if unanswered := counts["items"] - counts["answered"]:
                items = format_count(unanswered, "item")
                yield f"Left {items} of {task} unanswered, for lack of training examples."
        if self.output != "-":
            yield f"Wrote the predictions to {self.output} as {self.format}."


def baseline(
    train: Paths,
    test: Paths,
    output: StrPath,
    *,
    method: str = "majority",
    model: StrPath | None = None,
    seed: int = 0,
    to: str | None = None,
    allow_loss: bool = False,
    force: bool = False,
    **options: Unpack[OptionKeywords],
) -> Baseline:
    """Train a baseline and write its predictions for a test corpus.

    Args:
        train: The training corpus.
        test: The test corpus. It is blinded before prediction, so its answers are never used.
        output: The path to write, or `-` for standard output.
        method: `majority`, `svm` or `encoder`.
        model: The encoder: a directory, or a name on the Hugging Face Hub, which is then downloaded.
        seed: The random seed of the SVM.
        to: The output format. The default is the one that the suffix of `output` implies; without such a
            suffix, a key file for senses and otherwise the format of `test`.
        allow_loss: Write even if the output format cannot represent all of the annotation.
        force: Overwrite an existing `output`.
        **options: The options that all commands share; see `OptionKeywords`. `key` applies to `train` only.

    Returns:
        The number of training, test and answered items of each task.

    Raises:
        UsageError: `method` is unknown, or `output` cannot be written.
        DataError: `test` has no items that `method` can predict from `train`.
    """
    if method not in METHODS:
        raise UsageError(f"--method: there is no method {method}: {suggest_choice(method, METHODS)}")
    if model and method != "encoder":
        raise UsageError(f"--model requires --method encoder, got --method {method}")
    train_corpus = Corpus.from_keywords(train, options)
    test_corpus = Corpus.from_keywords(test, options | {"key": None}, pseudonymise=True)
    target = get_target_format(output, to) if to or has_format_suffix(output) else None
    examples = _collect_examples(train_corpus, method)
    result = Baseline(method, str(output))
    inputs = [*train_corpus.list_input_paths(), *test_corpus.list_input_paths()]
    predict = partial(
        _predict_documents, test_corpus, examples, result, seed=seed, model=model or DEFAULT_MODEL
    )
    if target is None and [name for name in TASKS if examples[name]] == ["senses"]:
        result.format = "a key file"
        _write_key_file(predict(annotator=None), output, force=force, inputs=inputs)
    else:
        target = target or _get_default_format(test_corpus)
        result.format = target.name
        # External formats store answers, but not their annotator.
        documents = predict(annotator=method if target.native or target.reader is None else None)
        write_documents(documents, output, target, allow_loss=allow_loss, force=force, inputs=inputs)
    result.read_summary = train_corpus.read_summary + test_corpus.read_summary
    return result


def _predict_documents(
    corpus: Corpus,
    examples: ExamplesByTask,
    result: Baseline,
    *,
    seed: int,
    model: StrPath,
    annotator: str | None,
) -> list[Document]:
    """Return the documents of `corpus`, blinded and with predictions, and count the items in `result`."""
    documents, lexicon = list(corpus.iter_documents()), load_lexicon(corpus.options.resources)
    for document in documents:
        blind_document(document)
    for name, task in TASKS.items():
        if not (items := [item for document in documents for item in task.get_items(document)]):
            continue
        counts = result.tasks[name] = Counter(trained=len(examples[name]), items=len(items), answered=0)
        if not examples[name]:
            continue
        features = [
            item_features
            for document in documents
            if task.get_items(document)
            for item_features in task.extract_features(document, result.method, lexicon)
        ]
        learner: Learner = MajorityLearner()
        if result.method == "svm":
            from .svm import SvmLearner

            learner = SvmLearner(task.svm_cost, seed)
        elif result.method == "encoder":
            from .encoder import EncoderLearner

            learner = EncoderLearner(str(model), corpus.execution.progress)
            learner.encode_all([*(example.features for example in examples[name]), *features])
        answers = task.trainers[result.method](examples[name], learner)(features)
        for item, answer in zip(items, answers, strict=True):
            if answer is not None:
                judgement = task.build_judgement(answer)
                judgement.annotator, judgement.gold = annotator, annotator is None
                item.judgements = [judgement]
                counts["answered"] += 1
    if not any(examples[name] for name in result.tasks):
        raise DataError(_explain_no_predictions(list(result.tasks), examples, result.method))
    return documents


def _get_default_format(corpus: Corpus) -> Format:
    input_format = get_format(corpus.input_groups[0].format) if corpus.input_groups else None
    return input_format if input_format and input_format.writer else get_format("xml")


def _collect_examples(corpus: Corpus, method: str) -> ExamplesByTask:
    examples: ExamplesByTask = {name: [] for name in TASKS}
    for document_examples in corpus.map(partial(_extract_examples, method, corpus.options)):
        for name, task_examples in document_examples.items():
            examples[name] += task_examples
    return examples


def _extract_examples(method: str, options: ReadOptions, document: Document) -> ExamplesByTask:
    return {
        name: task.extract_examples(document, method, load_lexicon(options.resources))
        for name, task in TASKS.items()
        if method in task.trainers and task.get_items(document)
    }


def _explain_no_predictions(test_tasks: list[str], examples: ExamplesByTask, method: str) -> str:
    if not test_tasks:
        return f"the test corpus has no items of {join_names(TASKS, 'or')}"
    if not any(method in TASKS[name].trainers for name in test_tasks):
        return f"there is no {method} baseline for {join_names(test_tasks)}: use --method majority or encoder"
    train_tasks = [name for name in examples if examples[name]]
    hint = (
        f"it has them for {join_names(train_tasks)}"
        if train_tasks
        else "is it blind, or its key missing? See --key"
    )
    return f"the training corpus has no answers for {join_names(test_tasks, 'or')}; {hint}"


def _write_key_file(
    documents: Iterable[Document], output: StrPath, *, force: bool, inputs: Iterable[StrPath]
) -> None:
    with open_atomic_output(output, force=force, inputs=inputs) as staged, staged.open() as stream:
        for document in documents:
            has_document_column = get_origin_format(document).key_has_document_column
            prefix = ["_".join(document.id.split())] if has_document_column else []
            for item in document.senses:
                for judgement in item.judgements:
                    stream.write(format_key_line([*prefix, item.id], judgement.senses).encode())
