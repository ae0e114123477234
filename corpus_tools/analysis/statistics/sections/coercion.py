"""CompLinks by verb and by types, as the task paper counts them, and the readings of names."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ....coercion.types import get_canonical_type
from ....coercion.verbs import iter_links_with_verbs
from ....model import CompLinkJudgement, Document, ReadingJudgement
from ....options import ReadOptions
from ....results.table import Table, compute_proportion
from ....table.conventions import NONE_VALUE
from ....table.resolution import find_leading_judgements
from ....text import remove_whitespace
from .base import Metrics, Section, Tally

_COUNT_TITLES = {
    "selectors": "selectors",
    "targets": "targets",
    "complinks": "CompLinks",
    "coercions": "coercions",
    "qlinks": "QLinks",
    "mentions": "names",
    "distinct_names": "distinct names",
    "ties": "tied, and left out of the tables by type",
}
_READING_KEYS = ("category", "reading", "metonymy_type", "names")
_MAX_DISPLAYED_ROWS = 40
_MAX_MATRIX_COLUMNS = 40


def _count_document(document: Document, options: ReadOptions) -> Tally:
    coercion = document.coercion
    tally: Tally = Counter()
    for attribute in ("selectors", "targets", "complinks", "qlinks", "mentions"):
        if records := getattr(coercion, attribute):
            tally["records", attribute] = len(records)
    for link, verb in iter_links_with_verbs(document):
        judgement, *tied_judgements = find_leading_judgements(link.judgements) or [CompLinkJudgement()]
        if tied_judgements:
            tally["records", "ties"] += 1
            continue
        types = (
            get_canonical_type(name) if name else NONE_VALUE
            for name in (judgement.source_type, judgement.target_type)
        )
        tally["link", verb, *types, judgement.comp_type == "COERCION"] += 1
    for mention in coercion.mentions:
        reading, *tied_readings = find_leading_judgements(mention.judgements) or [ReadingJudgement()]
        if tied_readings:
            tally["records", "ties"] += 1
        else:
            labels = (mention.category, reading.reading, reading.metonymy_type)
            tally["reading", *(label or NONE_VALUE for label in labels)] += 1
        tally["name", remove_whitespace("".join(map(document.quote, mention.spans)))] += 1
    return tally


def _add_metrics(tally: Tally, layers: dict[str, Metrics], options: ReadOptions) -> None:
    layer = layers["coercion"]
    layer |= {name: tally["records", name] for name in _COUNT_TITLES}
    verbs: defaultdict[str, Counter[str]] = defaultdict(Counter)
    type_pairs: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    matrix: defaultdict[str, Counter[str]] = defaultdict(Counter)
    readings = []
    for (category, *key), count in sorted(tally.items()):
        if category == "name":
            layer["distinct_names"] += bool(key[0])
        elif category == "reading":
            readings.append(dict(zip(_READING_KEYS, (*key, count), strict=True)))
        elif category == "link":
            verb, source, target, is_coercion = key
            counts = {"links": count, "coercions": count if is_coercion else 0}
            layer["coercions"] += counts["coercions"]
            verbs[verb].update(counts)
            if (source, target) != (NONE_VALUE, NONE_VALUE):
                type_pairs[verb, source, target].update(counts)
                matrix[source][target] += count
    layer["verbs"] = {verb: dict(counts) for verb, counts in verbs.items()}
    layer["type_pairs"] = [
        {"verb": verb, "source": source, "target": target, **counts}
        for (verb, source, target), counts in type_pairs.items()
    ]
    layer["type_matrix"] = {source: dict(sorted(matrix[source].items())) for source in sorted(matrix)}
    layer["readings"] = readings


def _iter_tables(layer_name: str, layer: Metrics) -> Iterator[Table]:
    count_rows = [(title, layer[name]) for name, title in _COUNT_TITLES.items() if layer[name]]
    yield Table("coercion: items", ["what", "count"], count_rows)
    if layer["verbs"]:
        rows = [
            (verb, *counts.values(), compute_proportion(counts["coercions"], counts["links"]))
            for verb, counts in layer["verbs"].items()
        ]
        yield Table(
            "coercion: verbs", ["verb", "links", "coercions", "%"], rows, max_rows=_MAX_DISPLAYED_ROWS
        )
    if matrix := layer["type_matrix"]:
        rows = [tuple(type_pair.values()) for type_pair in layer["type_pairs"]]
        yield Table(
            "coercion: verbs and types", list(layer["type_pairs"][0]), rows, max_rows=_MAX_DISPLAYED_ROWS
        )
        targets = sorted({target for row in matrix.values() for target in row})
        if len(targets) <= _MAX_MATRIX_COLUMNS:
            rows = [(source, *(row.get(target, 0) for target in targets)) for source, row in matrix.items()]
            yield Table(
                "coercion: source by target type", ["source", *targets], rows, max_rows=_MAX_DISPLAYED_ROWS
            )
    if any(entry["reading"] != NONE_VALUE for entry in layer["readings"]):
        rows = [tuple(entry.values()) for entry in layer["readings"]]
        columns = ["class", "reading", "metonymy type", "names"]
        yield Table("coercion: names", columns, rows, max_rows=_MAX_DISPLAYED_ROWS)


SECTION = Section("coercion", _count_document, _add_metrics, _iter_tables, layer_name="coercion")
