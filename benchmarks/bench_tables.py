"""The commands on a long CSV of simulated ratings on a 7-point scale. The memory goals are in the names."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
from pyarrow import csv as arrow_csv
from timing import Case, make_command, make_script_command

VALUE_COUNTS_SCRIPT = """
import sys, krippendorff, pandas as pd
counts = pd.read_csv(sys.argv[1]).groupby(["item", "rating"]).size().unstack(fill_value=0)
print(krippendorff.alpha(value_counts=counts.to_numpy(), value_domain=counts.columns.to_numpy()))
"""


def write_ratings(path: Path, item_count: int, rater_count: int, pool_size: int | None = None) -> Path:
    """Write `rater_count` ratings of each item. With `pool_size`, ids are words and the rows are shuffled."""
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(item_count, 1)) + rng.normal(size=(item_count, rater_count))
    ratings = np.ceil(7 / (1 + np.exp(logits.ravel()))).astype(np.int8)
    items, annotators = np.divmod(np.arange(len(ratings)), rater_count)
    if pool_size:
        annotators = np.char.add("rater", ((annotators + items * rater_count) % pool_size).astype(str))
        items = np.char.add("item", items.astype(str))
    table = pa.table({"item": items, "annotator": annotators, "rating": ratings})
    table = table.take(rng.permutation(len(table))) if pool_size else table
    with path.open("wb") as file:
        file.write(",".join(table.column_names).encode() + b"\n")
        arrow_csv.write_csv(table, file, arrow_csv.WriteOptions(include_header=False, quoting_style="none"))
    return path


def write_workbook(path: Path, *, has_stray_cell: bool) -> Path:
    """Write three ratings and, with `has_stray_cell`, a space in the last row of the sheet."""
    workbook = openpyxl.Workbook()
    for row in (("item", "annotator", "rating"), ("a", "A", 1), ("a", "B", 2), ("b", "A", 3)):
        workbook.active.append(row)
    if has_stray_cell:
        workbook.active["Z1048576"] = " "
    workbook.save(path)
    return path


def build_agreement_case(name: str, path: Path) -> Case:
    workload, peer_workload = (
        make_command("agree", path, "--brief"),
        make_script_command(VALUE_COUNTS_SCRIPT, path),
    )
    return Case(f"agree --brief, {name}", workload, "pandas groupby, krippendorff", peer_workload, 0.75)


def iter_cases(data_directory: Path, temp_directory: Path) -> Iterator[Case]:
    stray = write_workbook(temp_directory / "stray.xlsx", has_stray_cell=True)
    clean = write_workbook(temp_directory / "clean.xlsx", has_stray_cell=False)
    name = "validate a workbook with a stray cell (1 s)"
    yield Case(name, make_command("validate", stray), "without it", make_command("validate", clean), None)
    tables = {
        "1 million ratings": write_ratings(temp_directory / "complete.csv", 33_334, 30),
        "1 million shuffled, 5 an item": write_ratings(temp_directory / "crowd.csv", 200_000, 5, 2000),
    }
    for name, path in tables.items():
        yield build_agreement_case(name, path)
        brief = make_command("agree", path, "--brief")
        for command in ("validate", "stats"):
            yield Case(f"{command}, {name} (300 MB)", make_command(command, path), "agree --brief", brief, 2)
    name, path = next(iter(tables.items()))
    for command in ("convert", "adjudicate"):
        workload = make_command(command, path, "-o", temp_directory / "output.jsonl", "--force")
        yield Case(
            f"{command}, {name} (400 MB)",
            workload,
            "agree --brief",
            make_command("agree", path, "--brief"),
            None,
        )
    path = write_ratings(temp_directory / "large.csv", 333_334, 30)
    yield build_agreement_case("10 million ratings (the peer's MB)", path)
