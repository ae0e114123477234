"""The entry point of `study sample`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from random import Random
from typing import Unpack

from ...conversion.api import write_documents
from ...exceptions import DataError, UsageError
from ...messages import format_count
from ...model import Document, GenericityItem, GenericityJudgement, Span
from ...options import OptionKeywords, Paths, StrPath
from ...pipeline.corpus import Corpus
from ...results.base import Result
from ...results.table import Table, compute_proportion
from ..output import get_native_format
from ..sentence_context import GENERIC, LABELS, NON_GENERIC
from ..word_lists import CONCRETENESS_KEY, read_concreteness, read_excluded_words
from .balancing import MIN_GROUP_SIZE, SentencePool, build_pools, draw_groups
from .candidates import NO_TEXT_REASON, NounMention, drop_conflicting_mentions, find_mentions


@dataclass
class NounGroup:
    """A sampled noun and its number of sentences for each label."""

    noun: str
    generic: int
    non_generic: int
    concreteness: str | None


@dataclass
class SampleResult(Result):
    """The result of `sample`. `qualifying` counts eligible nouns; `left_out` counts excluded mentions."""

    output: str
    seed: int
    nouns: int
    sentences: int
    labels: dict[str, int]
    qualifying: int
    corpus_concrete_share: float | None
    groups: list[NounGroup] = field(repr=False)
    left_out: dict[str, int] = field(repr=False)

    def tables(self) -> list[Table]:
        rows: list[tuple[str, int | float | None]] = [
            ("nouns that qualify", self.qualifying),
            ("nouns drawn", self.nouns),
            ("sentences", self.sentences),
            *self.labels.items(),
        ]
        if self.corpus_concrete_share is not None:
            concrete = sum(group.concreteness == "concrete" for group in self.groups)
            rows.append(("concrete nouns in the corpus", compute_proportion(self.corpus_concrete_share, 1)))
            rows.append(("concrete nouns in the sample", compute_proportion(concrete, self.nouns)))
        groups = [(group.noun, group.generic, group.non_generic) for group in self.groups]
        return [
            Table("Sample", ["what", "count"], rows),
            Table("Nouns", ["noun", *LABELS], groups, max_rows=10),
            Table("Mentions left out", ["why", "count"], list(self.left_out.items())),
        ]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if abs(self.labels[GENERIC] - self.labels[NON_GENERIC]) > 1:
            yield "The labels are as even as this many nouns allow."
        yield f"Wrote {format_count(self.sentences, 'sentence')} to {self.output}."


def sample(
    paths: Paths,
    output: StrPath,
    *,
    nouns: int = 60,
    seed: int = 0,
    language: str = "en",
    exclude: StrPath | None = None,
    concreteness: StrPath | None = None,
    force: bool = False,
    **options: Unpack[OptionKeywords],
) -> SampleResult:
    """Sample common nouns, each in 4 to 8 sentences of both gold labels, and write them as a corpus.

    Args:
        paths: A corpus with gold genericity labels.
        output: The `.xml` or `.jsonl` file to write.
        nouns: The number of nouns to sample.
        seed: The random seed.
        language: The language code for sentence splitting and lemmatisation.
        exclude: A file of words that must not be sampled.
        concreteness: A file of norms. The sample then has the corpus's share of concrete nouns.
        force: Whether to overwrite an existing `output`.
        **options: Read and execution options.

    Returns:
        The sampled nouns, and the counts of sentences and of excluded mentions.

    Raises:
        UsageError: An argument is invalid, or `output` exists and `force` is false.
        DataError: An input is unreadable, or too few nouns qualify.
    """
    if nouns < 1:
        raise UsageError(f"--nouns must be at least 1, got {nouns}")
    target = get_native_format(output)
    corpus, language = Corpus.from_keywords(paths, options), language.lower()
    excluded = read_excluded_words(exclude) if exclude else frozenset()
    norms = read_concreteness(concreteness) if concreteness else {}
    mentions: list[NounMention] = []
    left_out: Counter[str] = Counter()
    for document_mentions, excluded_counts in corpus.map(partial(find_mentions, language, excluded)):
        mentions += document_mentions
        left_out += excluded_counts
    _check_mentions_usable(mentions, left_out)
    mentions = drop_conflicting_mentions(mentions, left_out)
    # Sorted, so that the order in which files are named does not change the sample.
    mentions.sort(key=attrgetter("document_id", "context.offset", "context.noun_offset"))
    pools = build_pools(mentions)
    concrete_share = _compute_concrete_share(mentions, norms) if concreteness else None
    strata = _build_strata(pools, nouns, norms, concrete_share)
    groups = draw_groups(strata, Random(seed))
    documents = [
        _build_document(mention, number, language, norms.get(mention.lemma.lower()))
        for group in groups
        for number, mention in enumerate(group, 1)
    ]
    inputs = [*corpus.list_input_paths(), *filter(None, (exclude, concreteness))]
    write_documents(documents, output, target, force=force, inputs=inputs)
    summaries = [_summarize_group(group, norms) for group in groups]
    generic_count = sum(group.generic for group in summaries)
    return SampleResult(
        str(output),
        seed,
        nouns,
        len(documents),
        {GENERIC: generic_count, NON_GENERIC: len(documents) - generic_count},
        sum(len(stratum) for stratum, _ in strata),
        concrete_share,
        summaries,
        dict(left_out.most_common()),
        read_summary=corpus.read_summary,
    )


def _check_mentions_usable(mentions: Sequence[NounMention], left_out: Counter[str]) -> None:
    if not mentions and left_out[NO_TEXT_REASON]:
        raise DataError("sampling requires the raw text, which is missing: pass its directory as --text")
    if not mentions and not left_out:
        raise DataError("the corpus has no noun with a gold genericity label")


def _compute_concrete_share(mentions: Sequence[NounMention], norms: Mapping[str, str]) -> float:
    lemmas = {mention.lemma.lower() for mention in mentions}
    category_counts = Counter(norms[lemma] for lemma in lemmas if lemma in norms)
    if not category_counts:
        raise DataError("the concreteness norms have none of the corpus's nouns")
    return category_counts["concrete"] / category_counts.total()


def _build_strata(
    pools: list[SentencePool], nouns: int, norms: Mapping[str, str], concrete_share: float | None
) -> list[tuple[list[SentencePool], int]]:
    """Return each stratum's pools and the number of nouns to draw from it."""
    criterion = f"{MIN_GROUP_SIZE} sentences or more, with both labels among them"
    if concrete_share is None:
        if nouns <= len(pools):
            return [(pools, nouns)]
        max_nouns = len(pools)
        availability = f"the corpus has {format_count(len(pools), 'common noun')} in {criterion}"
    else:
        concrete, abstract = (
            [pool for pool in pools if norms.get(pool.lemma.lower()) == category]
            for category in ("concrete", "abstract")
        )

        def is_feasible(noun_count: int) -> bool:
            return noun_count - len(abstract) <= round(noun_count * concrete_share) <= len(concrete)

        if is_feasible(nouns):
            concrete_count = round(nouns * concrete_share)
            return [(concrete, concrete_count), (abstract, nouns - concrete_count)]
        max_nouns = max(filter(is_feasible, range(len(pools) + 1)))
        availability = (
            f"{concrete_share:.0%} are to be concrete, and the corpus has {len(concrete):,} concrete and "
            f"{len(abstract):,} abstract nouns in {criterion}"
        )
    hint = f"--nouns {max_nouns} is the maximum" if max_nouns else "check --language, or add documents"
    raise DataError(f"cannot draw {format_count(nouns, 'noun')}: {availability}; {hint}")


def _build_document(mention: NounMention, number: int, language: str, concreteness: str | None) -> Document:
    """Return a one-sentence document for `mention`, the `number`-th of its noun."""
    context, item_id = mention.context, f"{mention.lemma}-{number}"
    item = GenericityItem(
        item_id,
        noun=Span(len(context.before), len(context.before) + len(context.noun), context.noun),
        lemma=mention.lemma,
        group=mention.lemma,
        judgements=[GenericityJudgement(gold=True, genericity=(mention.label,))],  # type: ignore[arg-type]
        extra={CONCRETENESS_KEY: concreteness} if concreteness else {},
    )
    metadata = mention.metadata | {"language": language, "source_document": mention.document_id}
    metadata |= {"source_item": mention.item_id, "source_offset": str(context.offset)}
    sentences = [Span(0, len(context.sentence))]
    return Document(
        id=item_id, metadata=metadata, text=context.sentence, sentences=sentences, genericity=[item]
    )


def _summarize_group(group: Sequence[NounMention], norms: Mapping[str, str]) -> NounGroup:
    generic_count, lemma = sum(mention.label == GENERIC for mention in group), group[0].lemma
    return NounGroup(lemma, generic_count, len(group) - generic_count, norms.get(lemma.lower()))
