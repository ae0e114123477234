"""Multiword expressions: the MWE-based and token-based measures of the PARSEME shared tasks."""

import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ....exceptions import DataError
from ....messages import format_count
from ....model import Document, SenseItem
from ....results.table import Table
from ....table.columns import CategoricalColumn
from ....table.conventions import NONE_VALUE
from ....table.resolution import get_judgement_sources
from ...statistics.multiwords import get_token_range
from ..classification import METRIC_COLUMNS, get_metric_cells, get_prf_cells
from ..counts import PRF_KEYS, CountMatrix, ScoreMetrics
from ..result import Evaluation, Scores
from ..scorer import Answer, Scorer, ScoringContext, Submission, reject_second_system
from ..task import Measure, Task, Units, WrongItem

FIELD = "mwe"
_FIELDS = (FIELD, "multiwords")
_TITLES = {"mwe": "MWE-based", "mwe_tokens": "token-based"}
_PARTITIONS = ("continuous", "discontinuous", "seen", "unseen")

TokenSet = frozenset[int]
Subset = tuple[str, ...]
"""The path to the metrics of some expressions, such as `("categories", "VID")`. It is empty for all."""


class Expression(NamedTuple):
    """A multiword. `tokens` are indices into its sentence."""

    item_id: str
    tokens: TokenSet
    category: str


class Sentence(NamedTuple):
    """One annotator's expressions in a sentence, which `checksum` identifies by its word forms."""

    checksum: int
    lemmas: tuple[str, ...]
    expressions: tuple[Expression, ...]

    def get_lemma_multiset(self, tokens: TokenSet) -> tuple[str, ...]:
        return tuple(sorted(self.lemmas[index] for index in tokens))


@dataclass
class MultiwordScores(Scores):
    """`scores` has `mwe` and `mwe_tokens`, each with the same metrics for its subsets."""

    def build_measure_tables(self) -> list[Table]:
        mwe, tokens = self.scores.values()
        summary = [(title, *get_metric_cells(self.scores[name])) for name, title in _TITLES.items()]
        summary += [
            (f"MWE-based, {name}", *get_metric_cells(mwe[name])) for name in _PARTITIONS if name in mwe
        ]
        categories = [
            (name, *get_metric_cells(metrics), get_prf_cells(tokens["categories"][name])[-1])
            for name, metrics in mwe["categories"].items()
        ]
        note = None if "unseen" in mwe else "Scores for unseen expressions need --train."
        return [
            Table("multiwords", ["measure", *METRIC_COLUMNS], summary, note),
            Table("multiwords, by category", ["category", *METRIC_COLUMNS, "token-based F1"], categories),
        ]


def _iter_answers(document: Document) -> Iterator[Answer[Sentence]]:
    """Yield each sentence once for gold and for each annotator, even if it has no expression."""
    tokens = document.tokens
    if not tokens:
        return
    begins = [token.begin for token in tokens]
    starts = sorted(
        {0, *(bisect_left(begins, sentence.begin) for sentence in document.sentences)} - {len(tokens)}
    )
    expressions: defaultdict[tuple[str | None, int], list[Expression]] = defaultdict(list)
    for item in document.senses:
        if item.is_multiword and (indices := _get_token_indices(document, item)):
            start = starts[bisect_right(starts, min(indices)) - 1]
            relative_indices = frozenset(index - start for index in indices)
            item_sources = {None if entry.gold else entry.annotator or "" for entry in item.judgements}
            for source in item_sources or {None}:
                expressions[source, start].append(
                    Expression(item.id, relative_indices, item.category or NONE_VALUE)
                )
    has_judgements = any(item.judgements for item in document.senses) or document.annotators
    sources = get_judgement_sources(document) if has_judgements else {None}
    sources |= {source for source, _ in expressions}
    forms = [token.text or document.quote(token) for token in tokens]
    lemmas = [token.lemma or form for token, form in zip(tokens, forms, strict=True)]
    for number, (start, stop) in enumerate(zip(starts, [*starts[1:], len(tokens)], strict=True), 1):
        checksum = zlib.crc32("\t".join(forms[start:stop]).encode(errors="replace"))
        for source in sources:
            matches = tuple(expressions.get((source, start), ()))
            end = max([stop, *(start + max(expression.tokens) + 1 for expression in matches)])
            sentence = Sentence(checksum, tuple(lemmas[start:end]), matches)
            yield Answer(document.id, f"s{number}", source, source is None, _FIELDS, sentence, document.file)


def _get_token_indices(document: Document, item: SenseItem) -> list[int]:
    return [index for span in item.get_spans() for index in range(*get_token_range(document, span))]


def _has_expressions(sentence: Sentence) -> bool:
    return bool(sentence.expressions)


def _evaluate(
    gold: Submission[Sentence], system: Submission[Sentence], context: ScoringContext
) -> Evaluation:
    predictions, unknown_count = _match_sentences(gold, system)
    seen_lemmas = None
    if context.training_answers is not None:
        sentences = (answer.value for answer in context.training_answers)
        seen_lemmas = {
            sentence.get_lemma_multiset(entry.tokens)
            for sentence in sentences
            for entry in sentence.expressions
        }
    counts = CountMatrix(context.key_codes[FIELD])
    subsets: set[Subset] = {(), *((name,) for name in _PARTITIONS[: 2 if seen_lemmas is None else 4])}
    for row, answer in enumerate(gold.answers):
        predicted = predictions[row].value.expressions if row in predictions else ()
        gold_sets, system_sets = (
            _group_by_subset(side, answer.value, seen_lemmas)
            for side in (answer.value.expressions, predicted)
        )
        for subset in gold_sets | system_sets:
            subsets.add(subset)
            sides = gold_sets[subset], system_sets[subset]
            counts.add(row, ("mwe", *subset), len(sides[0] & sides[1]), len(sides[1]), len(sides[0]))
            total, attempted = (sum(map(len, side)) for side in sides)
            counts.add(row, ("mwe_tokens", *subset), _count_shared_tokens(*sides), attempted, total)
    paths = [(name, *subset) for name in _TITLES for subset in sorted(subsets)]
    measures: dict[str, Measure] = {}
    for path in paths:
        is_headline = len(path) == 1 or path in (("mwe", "discontinuous"), ("mwe", "unseen"))
        headlines = PRF_KEYS if path == ("mwe",) else ["f1"] if is_headline else []
        measures.update(counts.iter_measures(".".join(path), path, headlines))
    statistics = counts.build_matrix(len(gold.answers))
    metrics = counts.compute_metrics(statistics.sum(axis=0))
    scores: dict[str, ScoreMetrics] = {name: metrics[name,] | {"categories": {}} for name in _TITLES}
    for path in (path for path in paths if len(path) > 1):
        (scores[path[0]]["categories"] if len(path) > 2 else scores[path[0]])[path[-1]] = metrics[path]
    result = MultiwordScores(scores, {"unknown-sentence": unknown_count} if unknown_count else {})
    if missing_count := len(gold.answers) - len(predictions):
        result.remarks.append(
            f"The system left out {format_count(missing_count, 'sentence')}, which count against recall."
        )
    units = Units(
        CategoricalColumn.from_values(answer.document_id or "" for answer in gold.answers), noun="sentence"
    )
    task = Task(units, statistics.__getitem__, measures, lambda: _iter_errors(gold, system, predictions))
    return Evaluation(result, [task])


def _match_sentences(
    gold: Submission[Sentence], system: Submission[Sentence]
) -> tuple[dict[int, Answer[Sentence]], int]:
    """Return the system's sentence for each gold index that it has, and the number of its other sentences."""
    free_indices: defaultdict[int, deque[int]] = defaultdict(deque)
    for index, answer in enumerate(gold.answers):
        free_indices[answer.value.checksum].append(index)
    predictions, first_files = {}, {}
    for answer in system.answers:
        if indices := free_indices.get(answer.value.checksum):
            predictions[indices.popleft()] = answer
            first_files[answer.value.checksum] = answer.file
        elif first_files.get(answer.value.checksum, answer.file) != answer.file:
            reject_second_system(answer.item_id, first_files[answer.value.checksum], answer.file)
    if not predictions:
        raise DataError(f"{system.name} has none of the sentences of {gold.name}, compared by their words")
    return predictions, len(system.answers) - len(predictions)


def _group_by_subset(
    expressions: Collection[Expression], gold: Sentence, seen_lemmas: Collection[tuple[str, ...]] | None
) -> defaultdict[Subset, set[TokenSet]]:
    """Return the distinct token sets of each subset. Lemmas are those of `gold`, for the system too."""
    token_sets: defaultdict[Subset, set[TokenSet]] = defaultdict(set)
    for _, tokens, category in expressions:
        is_continuous = max(tokens) - min(tokens) < len(tokens)
        subsets = [(), ("categories", category), ("continuous" if is_continuous else "discontinuous",)]
        if seen_lemmas is not None:
            is_seen = max(tokens) < len(gold.lemmas) and gold.get_lemma_multiset(tokens) in seen_lemmas
            subsets.append(("seen" if is_seen else "unseen",))
        for subset in subsets:
            token_sets[subset].add(tokens)
    return token_sets


def _count_shared_tokens(gold: set[TokenSet], system: set[TokenSet]) -> int:
    """Return the number of shared tokens under the best one-to-one matching of `gold` and `system`."""
    overlaps = [[len(expected & predicted) for predicted in system] for expected in gold]
    if len(gold) < 2 or len(system) < 2:
        return max((overlap for row in overlaps for overlap in row), default=0)
    from scipy.optimize import linear_sum_assignment

    return sum(
        overlaps[row][column]
        for row, column in zip(*linear_sum_assignment(overlaps, maximize=True), strict=True)
    )


def _iter_errors(
    gold: Submission[Sentence], system: Submission[Sentence], predictions: dict[int, Answer[Sentence]]
) -> Iterator[WrongItem]:
    """Yield the expressions whose tokens only gold or only the system marks."""

    def iter_unmatched(
        submission: Submission[Sentence], answer: Answer[Sentence], other: Answer[Sentence] | None
    ) -> Iterator[tuple[str, str, str]]:
        token_sets = {expression.tokens for expression in other.value.expressions} if other else set()
        for item_id, tokens, category in answer.value.expressions:
            if tokens not in token_sets:
                token_sets.add(tokens)
                context = submission.excerpts.get((answer.document_id or "", "senses", item_id), "")
                yield item_id, category, context

    for row, answer in enumerate(gold.answers):
        for item_id, category, context in iter_unmatched(gold, answer, predictions.get(row)):
            yield WrongItem(answer.document_id or "", item_id, FIELD, category, "", context)
        if row in predictions:
            for item_id, category, context in iter_unmatched(system, predictions[row], answer):
                yield WrongItem(answer.document_id or "", item_id, FIELD, "", category, context)


SCORER = Scorer(_iter_answers, _evaluate, has_content=_has_expressions, fallback_fields=_FIELDS)
