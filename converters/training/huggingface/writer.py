"""Writes the Parquet file of each split, all with the same columns, and the dataset card."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from corpus_tools.exceptions import DataError
from corpus_tools.model.id_generator import IdGenerator
from corpus_tools.results.rendering import render_table
from corpus_tools.results.table import Table
from corpus_tools.writing.output import Output

from ...common.judgement_view import OFFSET_COLUMNS, Cell
from ..common.value_columns import build_value_column
from .rows import DOCUMENTS_WITHOUT_ITEMS, SPLIT_METADATA_KEYS, DocumentRows, ItemRow
from .splits import group_by_split

_COLUMN_DESCRIPTIONS = {
    "document": "The id of the document.",
    "layer": "The annotation layer.",
    "item": "The id of the item in its document.",
    "text": "The text of the item.",
    "target": "The noun or argument that the item is about.",
    "lemma": "The lemma of the item.",
    "pos": "The part of speech of the item.",
    "begin": "The first offset in the text of the document, in Unicode code points.",
    "end": "The last offset, exclusive.",
    "sentence": "The sentences that contain the item.",
}


class _Column(NamedTuple):
    name: str
    description: str
    values: pa.Array


def write_dataset(parts: Iterable[DocumentRows], output: Output) -> None:
    """Write `data/SPLIT.parquet` for each split in `parts`, and `README.md`."""
    splits = group_by_split([document for document in parts if document.rows])
    if not splits:
        raise DataError("the corpus has neither items nor texts, so the dataset would have no rows")
    rows: list[tuple[DocumentRows, ItemRow]] = []
    row_ranges = {}
    for name, documents in splits.items():
        all_rows = [(document, row) for document in documents for row in document.rows]
        split_rows = [(document, row) for document, row in all_rows if row.id is not None] or all_rows
        row_ranges[name] = range(len(rows), len(rows) + len(split_rows))
        rows += split_rows
    if len(rows) == sum(len(document.rows) for documents in splits.values() for document in documents):
        output.represented_categories.add(DOCUMENTS_WITHOUT_ITEMS)
    columns = _build_columns(rows)
    table = pa.table({column.name: column.values for column in columns})
    for name, row_range in row_ranges.items():
        with output.open(f"data/{name}.parquet") as stream:
            pq.write_table(table.slice(row_range.start, len(row_range)), stream, row_group_size=1 << 17)
    sizes = [(name, len(splits[name]), len(row_range)) for name, row_range in row_ranges.items()]
    output.write("README.md", _render_card(sizes, columns, output.summarize() if output.summarize else ""))


def _build_columns(rows: Sequence[tuple[DocumentRows, ItemRow]]) -> list[_Column]:
    item_values: dict[str, Sequence[Cell]] = {
        "document": [document.id for document, _ in rows],
        "layer": [row.layer for _, row in rows],
        "item": [row.id for _, row in rows],
        **{name: [row.cells[index] for _, row in rows] for index, name in enumerate(rows[0][0].item_columns)},
    }
    columns = [
        _Column(
            name,
            _COLUMN_DESCRIPTIONS.get(name, "Inherited from the lexicon."),
            pa.array(values, pa.int64() if name in OFFSET_COLUMNS else pa.string()),
        )
        for name, values in item_values.items()
        if name in ("document", "text") or any(value is not None for value in values)
    ]
    gold_keys = {(row.layer, field) for _, row in rows for field in row.gold_values}
    pooled_keys = {(row.layer, field) for _, row in rows for field in row.pooled_values} - gold_keys
    for field in sorted({field for _, field in gold_keys | pooled_keys}):
        values = [
            (row.gold_values if (row.layer, field) in gold_keys else row.pooled_values).get(field)
            for _, row in rows
        ]
        descriptions = [
            description
            for description, keys in (
                ("The gold value.", gold_keys),
                ("In a layer without gold, the mean rating or the unanimous label.", pooled_keys),
            )
            if any(name == field for _, name in keys)
        ]
        columns.append(_Column(field, " ".join(descriptions), build_value_column(values)))
    if gold_keys and not all(has_gold := [bool(row.gold_values) for _, row in rows]):
        columns.append(_Column("gold", "Whether the item has a gold value.", pa.array(has_gold, pa.bool_())))
    if any(judgements := [row.judgements for _, row in rows]):
        description = "Each annotator's values, as JSON."
        columns.append(_Column("judgements", description, pa.array(judgements, pa.string())))
    metadata_keys = {key for document, _ in rows for key in document.metadata}
    # The source's own split may contradict the one that a row is in.
    for key in sorted(metadata_keys.difference(SPLIT_METADATA_KEYS)):
        metadata = pa.array([document.metadata.get(key) for document, _ in rows], pa.string())
        columns.append(_Column(key, "Metadata of the document.", metadata))
    name_generator = IdGenerator()
    return [column._replace(name=name_generator.generate_id(column.name)) for column in columns]


def _render_card(sizes: list[tuple[str, int, int]], columns: list[_Column], summary: str) -> str:
    data_files = "".join(f"  - split: {name}\n    path: data/{name}.parquet\n" for name, _, _ in sizes)
    tables = [
        Table("Splits", ["split", "documents", "rows"], sizes),
        Table("Columns", ["column", "content"], [(column.name, column.description) for column in columns]),
    ]
    sections = [
        f"---\nconfigs:\n- config_name: default\n  data_files:\n{data_files}---\n",
        "# Dataset card\n\nEach row is one item. Open this directory with `datasets.load_dataset`.\n",
        *(render_table(table, "markdown") for table in tables),
        summary,
    ]
    return "\n".join(filter(None, sections))
