"""Word senses: fine, coarse and mixed precision and recall, as in Senseval."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ....exceptions import DataError, UnreadableError
from ....lexicon.item_senses import infer_lemma_and_pos
from ....lexicon.sense_ids import parse_pos, parse_sense
from ....lexicon.sensemap import Sensemap, read_sensemap
from ....messages import format_count, quote_value
from ....model import Document, split_labels
from ....model.records import format_number
from ....options import ReadOptions
from ....pipeline.corpus import filter_unreadable_findings
from ....reading.key_files import read_key
from ....reading.source import Source
from ....results.table import Table
from ....table.columns import CategoricalColumn, Indices, Numbers
from ....table.judgement_table import JudgementTable
from ..classification import METRIC_COLUMNS, build_wrong_item, get_metric_cells
from ..counts import PRF_KEYS, CountMatrix, ScoreMetrics
from ..instance_index import InstanceIndex
from ..result import Evaluation, Scores
from ..scorer import Answer, Scorer, ScoringContext, Submission, reject_second_system
from ..sense_credit import add_credits, get_credit_functions
from ..task import Measure, Task, Units, WrongItem

_FIELDS = ("sense", "senses")
_UNKNOWN_POS = "unknown"
_AVERAGES = ("macro", "macro_gold")


class SenseTag(NamedTuple):
    """The senses that gold or the system assigns to a word, serialized as in a key file."""

    senses: tuple[str, ...]
    weights: tuple[float, ...]
    lemma: str | None
    pos: str


TagPair = tuple[SenseTag, SenseTag]
"""The gold tag and the system tag."""
_NO_ANSWER = SenseTag((), (), None, _UNKNOWN_POS)


@dataclass
class SenseScores(Scores):
    """`by_pos` has the `scores` of each part of speech. `unanswered` counts gold instances."""

    by_pos: dict[str, dict[str, ScoreMetrics]] = field(default_factory=dict)
    unanswered: int = 0

    def build_measure_tables(self) -> list[Table]:
        rows = [[grain, *get_metric_cells(metrics)] for grain, metrics in self.scores.items()]
        pos_rows = [
            [grain, pos, *get_metric_cells(scores[grain])]
            for grain in self.scores
            for pos, scores in self.by_pos.items()
            if list(self.by_pos) != [_UNKNOWN_POS]
        ]
        notes = [f"No answer for {format_count(self.unanswered, 'instance')}."] if self.unanswered else []
        if "coarse" not in self.scores:
            notes.append("Coarse and mixed scores need --sensemap.")
        return [
            Table("senses", ["grain", *METRIC_COLUMNS], rows, " ".join(notes) or None),
            Table("senses, by part of speech", ["grain", "pos", *METRIC_COLUMNS], pos_rows),
        ]


def _iter_answers(document: Document) -> Iterator[Answer[SenseTag]]:
    for item in document.senses:
        for judgement in item.judgements:
            tag = _make_tag(judgement.senses, judgement.weights, item.lemma, item.pos)
            yield Answer(
                document.id, item.id, judgement.annotator, judgement.gold, _FIELDS, tag, document.file
            )


def _iter_key_answers(source: Source) -> Iterator[Answer[SenseTag]]:
    file_name, is_gold = source.file.name, True
    for _, group, instance_id, senses, weights, _ in read_key(source):
        tag = _make_tag(senses, weights, *_parse_lexelt(group))
        yield Answer(group, instance_id, None, is_gold, _FIELDS, tag, file_name)


def _iter_table_answers(table: JudgementTable) -> Iterator[Answer[SenseTag]]:
    for row, (is_gold, number) in enumerate(zip(table.gold.tolist(), table.number.tolist(), strict=True)):
        tag = _make_tag(split_labels(table.label[row] or format_number(number)), (), None, None)
        yield Answer(table.document[row], table.item[row], table.annotator[row], is_gold, _FIELDS, tag, "")


def _has_senses(tag: SenseTag) -> bool:
    return bool(tag.senses)


def _evaluate(
    gold: Submission[SenseTag], system: Submission[SenseTag], context: ScoringContext
) -> Evaluation:
    sensemap = context.options.resources.load_once(_load_sensemap, partial(_load_sensemap, context.options))
    index = InstanceIndex(gold.answers, system.answers)
    instances = [answer for answer in index.answers if answer.value.senses]
    if not instances:
        raise DataError(f"{gold.name} assigns no sense to any word, so there is nothing to score against")
    ignored = Counter({"malformed-line": len(system.findings)})
    predictions = _match_answers(index, system, ignored)
    pair_codes: dict[TagPair, int] = {}  # most pairs recur, and each is scored once
    tags = [match.value if (match := predictions.get(id(answer))) else _NO_ANSWER for answer in instances]
    codes = np.array(
        [_encode_pair(answer.value, tag, pair_codes) for answer, tag in zip(instances, tags, strict=True)]
    )
    grains = get_credit_functions(sensemap)
    counts = CountMatrix(context.key_codes["senses"], [(grain,) for grain in grains])
    prefix_lemmas = _has_mixed_numbering(pair_codes, sensemap)
    for row, (expected, predicted) in enumerate(pair_codes):
        lemma = expected.lemma if prefix_lemmas else None
        gold_senses, senses = (_prefix_lemma(tag.senses, lemma) for tag in (expected, predicted))
        add_credits(counts, row, grains, expected.lemma, gold_senses, senses, predicted.weights)
    statistics = counts.build_matrix(len(pair_codes))

    def score_grains(pair_counts: Numbers) -> dict[str, ScoreMetrics]:
        sums = pair_counts @ statistics
        metrics = counts.compute_metrics(sums[: 3 * len(grains)])
        averages = {average: counts.compute_average(sums, average) for average in _AVERAGES}
        return {grain: metrics[grain,] | (averages if grain == "fine" else {}) for grain in grains}

    def get_statistics(rows: Indices) -> csr_array:
        # A group of `--by` has few of the senses. The whole corpus keeps its columns, which systems share.
        selected = statistics[codes[rows]]
        return counts.drop_unused_classes(selected) if len(rows) < len(codes) else selected

    def iter_errors() -> Iterator[WrongItem]:
        is_wrong = statistics[:, [0]].toarray().ravel() < 1 - 1e-9
        for row in np.flatnonzero(is_wrong[codes]).tolist():
            answers = (" ".join(tag.senses) for tag in (instances[row].value, tags[row]))
            yield build_wrong_item(units, row, gold.excerpts, "sense", *answers)

    pair_counts = np.bincount(codes).astype(np.float64)
    pair_pos = CategoricalColumn.from_values(expected.pos for expected, _ in pair_codes)
    by_pos = {
        pos: score_grains(pair_counts * pair_pos.build_mask(pos.__eq__))
        for pos, _ in Counter(answer.value.pos for answer in instances).most_common()
    }
    result = SenseScores(score_grains(pair_counts), dict(+ignored), by_pos, len(instances) - len(predictions))
    result.remarks += _iter_remarks(gold, index.repeat_count, sensemap)
    if not result.scores["fine"]["correct"]:
        result.remarks.append(
            _explain_zero_score(gold, system, [pair for pair in pair_codes if pair[1].senses])
        )
    documents = CategoricalColumn.from_values(answer.document_id or "" for answer in instances)
    units = Units(documents, "senses", CategoricalColumn.from_values(answer.item_id for answer in instances))
    measures = _build_measures(counts, grains)
    return Evaluation(result, [Task(units, get_statistics, measures, iter_errors)])


def _encode_pair(expected: SenseTag, predicted: SenseTag, pair_codes: dict[TagPair, int]) -> int:
    """Return the code of the pair without lemmas, unless a sense is a bare number, which needs gold's."""
    lemma = expected.lemma if any(map(str.isdecimal, expected.senses + predicted.senses)) else None
    # Plain tuples equal the named ones, and are quicker to build.
    key: Any = (expected.senses, (), lemma, expected.pos), (*predicted[:2], None, _UNKNOWN_POS)
    if (code := pair_codes.get(key)) is None:
        code = pair_codes[SenseTag(*key[0]), SenseTag(*key[1])] = len(pair_codes)
    return code


def _build_measures(counts: CountMatrix, grains: Collection[str]) -> dict[str, Measure]:
    measures: dict[str, Measure] = {}
    for grain in grains:
        measures.update(counts.iter_measures(grain, (grain,), PRF_KEYS if grain == "fine" else ["f1"]))
    for average in _AVERAGES:
        measures.update(counts.iter_average_measures("fine", average, ["f1"] if average == "macro" else []))
    return measures


def _match_answers(
    index: InstanceIndex[SenseTag], system: Submission[SenseTag], ignored: Counter[str]
) -> dict[int, Answer[SenseTag]]:
    """Return the answers of `system` by the `id()` of gold's answer, and count the others in `ignored`."""
    predictions: dict[int, Answer[SenseTag]] = {}
    for answer in system.answers:
        key = index.get_key(answer)
        if not answer.value.senses:
            ignored["no-sense"] += 1
        elif (expected := index.answers_by_key.get(key)) is None:
            ignored["unknown-instance"] += 1
        elif key in index.ambiguous_keys:
            ignored["instance-in-several-documents"] += 1
        elif not expected.value.senses:
            ignored["no-sense-in-gold"] += 1
        elif (first := predictions.setdefault(id(expected), answer)).file != answer.file:
            reject_second_system(answer.item_id, first.file, answer.file)
        elif first is not answer:
            ignored["repeated-instance"] += 1
    return predictions


def _explain_zero_score(
    gold: Submission[SenseTag], system: Submission[SenseTag], pairs: Collection[TagPair]
) -> str:
    if pairs:
        gold_sense, system_sense = (quote_value(tag.senses[0]) for tag in next(iter(pairs)))
        return f"No answer is right. Where gold has {gold_sense}, the system has {system_sense}."
    gold_id, system_id = quote_value(gold.answers[0].item_id), quote_value(system.answers[0].item_id)
    return f"No answer could be scored. Gold's first instance is {gold_id}, and the system's {system_id}."


def _load_sensemap(options: ReadOptions) -> Sensemap | None:
    if not (path := options.resources.sensemap):
        return None
    sensemap = read_sensemap(path, options)
    if (errors := filter_unreadable_findings(sensemap.findings)) and not options.skip_invalid:
        raise UnreadableError(errors)
    return sensemap


def _iter_remarks(gold: Submission[SenseTag], repeat_count: int, sensemap: Sensemap | None) -> Iterator[str]:
    if repeat_count:
        yield f"Gold repeats {format_count(repeat_count, 'instance')}; the first answer counts."
    for name, findings in (("key", gold.findings), ("sensemap", sensemap.findings if sensemap else [])):
        if findings:
            yield f"Passed over {format_count(len(findings), 'line')} of the {name}, first {findings[0]}"
    if sensemap and sensemap.cycles:
        yield (
            f"The sensemap has {format_count(len(sensemap.cycles), 'cycle')}; "
            "the senses of each count as one."
        )


def _has_mixed_numbering(pairs: Collection[TagPair], sensemap: Sensemap | None) -> bool:
    """Return whether sense ids occur both as `1` and as `arte_1`, in which case the two are equivalent."""
    senses = {sense for pair in pairs for tag in pair for sense in tag.senses}
    senses.update(sensemap.parents if sensemap else ())
    has_numbers = any(map(str.isdecimal, senses))
    return has_numbers and any(parse_sense(sense).notation == "numbered" for sense in senses)


def _prefix_lemma(senses: tuple[str, ...], lemma: str | None) -> tuple[str, ...]:
    # In `arte_1 4` the 4 gets no prefix, as in the official scores of Senseval-2.
    if lemma and all(map(str.isdecimal, senses)):
        return tuple(f"{lemma}_{sense}" for sense in senses)
    return senses


def _make_tag(
    senses: tuple[str, ...], weights: tuple[float, ...], lemma: str | None, pos: str | None
) -> SenseTag:
    serialized, inferred_pos = _parse_senses(senses, pos)
    return SenseTag(serialized, weights, lemma, inferred_pos)


@lru_cache(maxsize=1 << 16)
def _parse_senses(senses: tuple[str, ...], pos: str | None) -> tuple[tuple[str, ...], str]:
    """Return `senses` as a key file has them, and `pos` or else the part of speech that they imply."""
    serialized = tuple(sense.replace(" ", "_") for sense in senses)
    return serialized, infer_lemma_and_pos(None, pos, senses)[1] or _UNKNOWN_POS


@lru_cache(maxsize=1 << 10)
def _parse_lexelt(group: str | None) -> tuple[str | None, str | None]:
    """Return the lemma and part of speech in the first column of a lexical sample's key, such as `art.n`."""
    lemma, dot, pos = (group or "").rpartition(".")
    return (lemma, pos) if dot and pos.isalpha() and parse_pos(pos) else (group, None)


SCORER = Scorer(_iter_answers, _evaluate, _iter_key_answers, _iter_table_answers, _has_senses)
