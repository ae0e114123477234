"""The proportion of a corpus's senses that the lexicon contains, and the entries that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ....lexicon import load_lexicon
from ....lexicon.item_senses import get_entry_key, normalize_senses
from ....lexicon.sense_ids import parse_pos
from ....messages import join_names
from ....model import Document
from ....options import ReadOptions
from ....results.table import Table, compute_proportion
from ....table.item_properties import quote_spans
from ....table.resolution import find_leading_judgements
from .base import MAX_DISPLAYED_ROWS, Metrics, Section, Tally

_STATUSES = ("found", "missing", "unchecked")


def _count_document(document: Document, options: ReadOptions) -> Tally:
    tally: Tally = Counter()
    if not document.senses or not (lexicon := load_lexicon(options.resources)):
        return tally
    judged_items = (
        (item, judgement)
        for item in document.senses
        for judgement in find_leading_judgements(item.judgements)
    )
    for item, judgement in judged_items:
        if not judgement.senses and judgement.reason == "missing-sense":
            lemma = item.lemma or quote_spans(document, item.get_spans())
            tally["requested", None, lemma, parse_pos(item.pos), f"{document.id} {item.id}"] += 1
        for sense in normalize_senses(judgement.senses):
            status = lexicon.get_coverage(sense, item.lemma, item.pos)
            if status == "missing":
                tally[status, sense, *get_entry_key(sense, item), f"{document.id} {item.id}"] += 1
            else:
                tally[status, sense, None, None, None] += 1
    return tally


def _add_metrics(tally: Tally, layers: dict[str, Metrics], options: ReadOptions) -> None:
    if not (lexicon := load_lexicon(options.resources)):
        return
    sense_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    missing_entries: dict[object, Metrics] = {}
    for (status, sense, lemma, pos, location), count in tally.items():
        sense_counts[status][sense] += count
        if location:
            # `sense` is None where the annotator found no suitable sense in the lexicon.
            if (key := sense or (lemma, pos)) not in missing_entries:
                entry = {"lemma": lemma, "pos": pos, "sense": sense, "count": 0, "first": location}
                missing_entries[key] = entry | {
                    "lexicon_has": lexicon.list_sense_ids(lemma or "", pos, sense or "")
                }
            missing_entries[key]["count"] += count
    tags = {status: sense_counts[status].total() for status in _STATUSES}
    layers["senses"]["lexicon"] = {
        "coverage": compute_proportion(tags["found"], tags["found"] + tags["missing"])
        if not tags["unchecked"]
        else None,
        "tags": tags,
        "senses": {status: len(sense_counts[status]) for status in _STATUSES},
        "missing": sorted(
            missing_entries.values(), key=lambda entry: (-entry["count"], entry["lemma"] or "")
        ),
    }


def _iter_tables(layer_name: str, layer: Metrics) -> Iterator[Table]:
    if not (metrics := layer.get("lexicon")):
        return
    tags, senses = metrics["tags"], metrics["senses"]
    rows = [
        (status, tags[status], compute_proportion(tags[status], sum(tags.values())), senses[status])
        for status in _STATUSES
        if tags[status] or status != "unchecked"
    ]
    note = "Unchecked: the lexicon has no ids of their kind." if tags["unchecked"] else None
    yield Table("senses: lexicon coverage", ["in the lexicon", "tags", "%", "distinct senses"], rows, note)
    missing_rows = [
        (
            entry["lemma"] or "",
            entry["pos"] or "",
            entry["sense"] or "(a new sense)",
            join_names(entry["lexicon_has"], max_items=3) or "no entry",
            entry["first"],
            entry["count"],
        )
        for entry in metrics["missing"]
    ]
    columns = ["lemma", "pos", "sense", "the lexicon has", "first at", "tags"]
    yield Table("senses: missing from the lexicon", columns, missing_rows, max_rows=MAX_DISPLAYED_ROWS)


SECTION = Section("lexicon_coverage", _count_document, _add_metrics, _iter_tables, layer_name="senses")
