"""The tagged and untagged words of the senses layer, its multiwords, and the ambiguity of its lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ....lexicon.item_senses import (
    drop_sense_aliases,
    infer_lemma_and_pos,
    normalize_senses,
)
from ....lexicon.sense_ids import normalize_lemma
from ....messages import format_count
from ....model import Document
from ....options import ReadOptions
from ....results.table import Cell, Table, compute_proportion
from ....table.conventions import NONE_VALUE
from ....table.resolution import find_leading_judgements, is_rejected_expression
from ..multiwords import count_gap_words, count_multiword_words
from .base import MAX_DISPLAYED_ROWS, Metrics, Section, Tally

# The rows of the task paper's table, which are displayed even if their count is 0.
_PAPER_WORD_CLASSES = ("nouns", "verbs", "adjectives", "multiwords", "proper_nouns")
_WORD_CLASSES = (*_PAPER_WORD_CLASSES, "adverbs", "other")
_NO_REASON = "no reason given"


def _count_document(document: Document, options: ReadOptions) -> Tally:
    if not document.senses:
        return Counter()
    keys: list[tuple[object, ...]] = []
    for item in document.senses:
        if is_rejected_expression(document, item):
            continue
        leading = find_leading_judgements(item.judgements)
        judgement = leading[0] if len(leading) == 1 else None
        is_tied = len(leading) > 1
        tags = max((candidate.senses for candidate in leading), default=())
        senses = drop_sense_aliases(normalize_senses(tags))
        lemma, pos = infer_lemma_and_pos(item.lemma, item.pos, senses)
        if item.is_multiword:
            sizes = count_multiword_words(document, item), count_gap_words(document, item)
            keys.append(("multiword", item.category or pos or NONE_VALUE, *sizes))
        if not senses:
            keys.append(("untagged", (judgement and judgement.reason) or (tags[0] if tags else _NO_REASON)))
        else:
            word_class = (
                "multiwords" if item.is_multiword else f"{pos}s".replace(" ", "_") if pos else "other"
            )
            keys.append(("tagged", word_class))
            if not is_tied:
                keys.append(("word", lemma, pos, *senses))
        if is_tied:
            keys.append(("totals", "ties"))
        if judgement:
            if len(tags) > 1 and len(drop_sense_aliases(tags)) > 1:
                keys.append(("totals", "several_senses"))
            if judgement.compromise:
                keys.append(("totals", "compromises"))
            if judgement.discussion:
                keys.append(("totals", "for_discussion"))
    tally: Tally = Counter(keys)
    tally["totals", "tokens"] = len(document.tokens)
    return tally


def _add_metrics(tally: Tally, layers: dict[str, Metrics], options: ReadOptions) -> None:
    counts: defaultdict[str, Tally] = defaultdict(Counter)
    for (category, *key), count in tally.items():
        counts[category][key[0] if len(key) == 1 else tuple(key)] += count
    lemmas = _describe_lemmas(counts["word"])
    tagged_count = sum(entry["items"] for entry in lemmas)
    layers["senses"].update(
        tokens=counts["totals"]["tokens"],
        tagged={name: counts["tagged"][name] for name in _WORD_CLASSES},
        untagged=dict(counts["untagged"].most_common()),
        **{
            name: counts["totals"][name]
            for name in ("several_senses", "compromises", "for_discussion", "ties")
        },
        multiwords=counts["multiword"].total(),
        multiwords_with_gaps=sum(count for (_, _, gap), count in counts["multiword"].items() if gap),
        **{
            f"multiwords_by_{name}": _compute_marginal(counts["multiword"], axis)
            for axis, name in enumerate(("category", "length", "gap"))
        },
        senses_per_lemma=sum(len(entry["senses"]) for entry in lemmas) / len(lemmas) if lemmas else None,
        most_frequent_sense_share=compute_proportion(
            sum(max(entry["senses"].values()) for entry in lemmas), tagged_count
        ),
        lemmas=lemmas,
    )


def _compute_marginal(multiword_counts: Tally, axis: int) -> dict[str, int]:
    """Return the counts by category (`axis` 0), most frequent first, or by length (1) or gap (2), sorted."""
    counts: Tally = Counter()
    for key, count in multiword_counts.items():
        counts[key[axis]] += count
    return {str(value): count for value, count in (sorted(counts.items()) if axis else counts.most_common())}


def _describe_lemmas(word_counts: Tally) -> list[Metrics]:
    """Return each lemma with its senses, most frequent first. An item with two senses counts for both."""
    item_counts: Tally = Counter()
    sense_counts: defaultdict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    display_forms: dict[str, str] = {}
    for (lemma, pos, *senses), count in word_counts.most_common():
        if lemma:
            entry = display_forms.setdefault(normalize_lemma(lemma), lemma.replace("_", " ")), pos
            item_counts[entry] += count
            for sense in senses:
                sense_counts[entry][sense] += count
    return [
        {"lemma": lemma, "pos": pos, "items": count, "senses": _sort_by_frequency(sense_counts[lemma, pos])}
        for (lemma, pos), count in _sort_by_frequency(item_counts).items()
    ]


def _sort_by_frequency(counts: Tally) -> dict[Any, int]:
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], str(pair[0]))))


def _iter_tables(layer_name: str, layer: Metrics) -> Iterator[Table]:
    reasons = layer["untagged"]
    if tagged_count := sum(layer["tagged"].values()):
        yield _build_tagged_table(layer, tagged_count)
    else:  # a corpus that has only multiwords states no reasons
        reasons = {reason: count for reason, count in reasons.items() if reason != _NO_REASON}
    yield _build_counts_table("untagged words", "reason", reasons)
    yield _build_counts_table("multiwords by category", "category", layer["multiwords_by_category"])
    yield _build_counts_table("multiwords by length", "words", layer["multiwords_by_length"])
    yield _build_counts_table("multiwords by gap", "words between", layer["multiwords_by_gap"])
    if layer["lemmas"]:
        yield _build_lemmas_table(layer)


def _build_tagged_table(layer: Metrics, tagged_count: int) -> Table:
    rows = [
        ("tokens", layer["tokens"]),
        *(
            ("others, or POS unknown" if name == "other" else name.replace("_", " "), count)
            for name, count in layer["tagged"].items()
            if count or name in _PAPER_WORD_CLASSES
        ),
        ("tagged in all", tagged_count),
        ("with several senses", layer["several_senses"]),
        ("compromises", layer["compromises"]),
        ("left for discussion", layer["for_discussion"]),
    ]
    if layer["ties"]:
        rows.append(("tied, and not counted for a lemma", layer["ties"]))
    return Table("senses: tagged words", ["what", "count"], rows)


def _build_counts_table(title: str, heading: str, counts: dict[str, int]) -> Table:
    total = sum(counts.values())
    rows = [(value, count, compute_proportion(count, total)) for value, count in counts.items()]
    return Table(f"senses: {title}", [heading, "count", "%"], rows, f"In all: {total:,}.", MAX_DISPLAYED_ROWS)


def _build_lemmas_table(layer: Metrics) -> Table:
    rows: list[list[Cell]] = []
    for entry in layer["lemmas"]:
        sense, count = next(iter(entry["senses"].items()))
        counts = entry["items"], len(entry["senses"]), compute_proportion(count, entry["items"])
        rows.append([entry["lemma"], entry["pos"] or "", sense, *counts])
    note = (
        f"{format_count(len(rows), 'lemma')} with {layer['senses_per_lemma']:.2f} senses each on average. "
        f"{layer['most_frequent_sense_share']:.1%} of items have their lemma's most frequent sense."
    )
    columns = ["lemma", "pos", "most frequent sense", "items", "senses", "its share"]
    return Table("senses: lemmas", columns, rows, note, MAX_DISPLAYED_ROWS)


SECTION = Section("senses", _count_document, _add_metrics, _iter_tables, layer_name="senses")
