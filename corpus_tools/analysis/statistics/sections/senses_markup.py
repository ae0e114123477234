"""The senses layer as the campaigns' releases count it: heads, satellites and key lines."""

from collections import Counter
from collections.abc import Iterator

from ....lexicon.sense_ids import ALIAS_PREFIX
from ....model import Document
from ....model.extra_keys import ORPHAN_SATELLITE, PUNCTUATION
from ....options import ReadOptions
from ....results.table import Table
from .base import Metrics, Section, Tally

_COUNT_TITLES = {
    "heads": "heads",
    "heads_with_satellites": "heads with satellites",
    "satellites": "satellites, orphans included",
    "answered": "items with a key line or answer",
    "answered_with_several": "of those, with several tags",
    "answered_with_u": "of those, with U",
    "joined_forms": "tokens joined by _",
    "punctuation": "tokens marked as punctuation",
}


def _count_document(document: Document, options: ReadOptions) -> Tally:
    items = document.senses
    if not items:
        return Counter()
    judgements = (judgement for item in items for judgement in item.judgements)
    answers = [judgement.senses for judgement in judgements if judgement.gold and judgement.senses]
    extra_counts = Counter(name for token in document.tokens for name in token.extra)
    satellite_offsets = {span.begin for item in items for span in item.satellites}
    joined_count = 0
    if "_" in (document.text or ""):
        joined_count = sum("_" in document.quote(token).strip("_") for token in document.tokens)
    return Counter(
        heads=sum(len(item.heads) for item in items),
        heads_with_satellites=sum(bool(item.satellites) for item in items),
        satellites=len(satellite_offsets) + extra_counts[ORPHAN_SATELLITE],
        answered=len(answers),
        answered_with_several=sum(
            sum(not tag.startswith(ALIAS_PREFIX) for tag in tags) > 1 for tags in answers if len(tags) > 1
        ),
        answered_with_u=sum("U" in tags for tags in answers),
        joined_forms=joined_count,
        punctuation=extra_counts[PUNCTUATION],
    )


def _add_metrics(tally: Tally, layers: dict[str, Metrics], options: ReadOptions) -> None:
    layers["senses"]["markup"] = {name: tally[name] for name in _COUNT_TITLES}


def _iter_tables(layer_name: str, layer: Metrics) -> Iterator[Table]:
    rows = [(_COUNT_TITLES[name], count) for name, count in layer["markup"].items() if count]
    yield Table("senses: markup and key", ["what", "count"], rows)


SECTION = Section("senses_markup", _count_document, _add_metrics, _iter_tables, layer_name="senses")
