"""Decides which field of the system answers which field of gold."""

from collections import Counter
from collections.abc import Collection

from ...model import TYPED_LAYERS
from ...table.conventions import is_gold_name
from ...table.judgement_table import JudgementTable
from ...table.resolved_table import group_rows_by_field

FieldTables = dict[str, JudgementTable]
_UNNAMED_FIELD = "value"


def split_by_field(table: JudgementTable) -> FieldTables:
    """Return the rows of each field by its name, or by `layer.field` if several layers have it."""
    groups = group_rows_by_field(table)
    name_counts = Counter(field for _, field in groups)
    return {
        f"{layer}.{field}" if name_counts[field] > 1 else field: table if rows is None else table.take(rows)
        for (layer, field), rows in groups.items()
    }


def pair_fields(
    gold: FieldTables, system: FieldTables, gold_fields: Collection[str]
) -> dict[str, tuple[str, str]]:
    """Return the gold field and the system field of each pair, by the name that it is reported under.

    Fields pair by name. If none does, a table's only field answers the only one of `gold`, as the column
    `label` answers `truth`. `gold_fields` includes the fields that `--field` excludes from `gold`.
    """
    system_names = {name.casefold(): name for name in system}
    pairs = {name: (name, system_names[name.casefold()]) for name in gold if name.casefold() in system_names}
    if pairs or len(gold) != 1 or len(system) != 1:
        return pairs
    [(gold_name, gold_table)], [(system_name, system_table)] = gold.items(), system.items()
    are_typed = gold_table.layer[0] in TYPED_LAYERS and system_table.layer[0] in TYPED_LAYERS
    if are_typed or system_name in gold_fields:
        return {}
    is_unnamed = is_gold_name(gold_name) or gold_name == _UNNAMED_FIELD
    return {system_name if is_unnamed else gold_name: (gold_name, system_name)}
