"""Label parsing shared by the XML, WikiGenerics and UIMA releases of the Situation Entities project."""

from collections.abc import Mapping

from corpus_tools.model import GenericityJudgement
from corpus_tools.model.genericity import LABELS_BY_FIELD
from corpus_tools.reading.records import RecordData, checked_record
from corpus_tools.reading.source import Source

GOLD_ANNOTATOR = "gold"
"""The annotator name that denotes the majority vote."""


def read_judgement(
    annotator: str | None,
    values: Mapping[str, str],
    source_names: Mapping[str, str],
    source: Source,
    line: int,
    item_id: str | None,
) -> GenericityJudgement:
    """Return the judgement in `values`, which maps each field to its colon-separated labels.

    `source_names` maps each field to its name in the file, for findings.
    """
    labels: RecordData = {
        field: tuple(map(str.strip, value.split(":"))) for field, value in values.items() if value.strip()
    }
    is_gold = (annotator or "").strip().lower() == GOLD_ANNOTATOR
    data: RecordData = {"gold": is_gold, "annotator": None if is_gold else annotator or None}
    if all(label in LABELS_BY_FIELD[field] for field in labels for label in labels[field]):
        return GenericityJudgement(**data, **labels, line=line)
    data |= {field: list(labels[field]) for field in labels}  # Invalid labels are removed from the lists.
    judgement = checked_record(GenericityJudgement, data, source, line, item_id, source_names)
    return judgement or GenericityJudgement()
