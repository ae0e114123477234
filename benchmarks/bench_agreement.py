"""Coefficients on simulated ratings, in memory and from a file; `agree` and `adjudicate` on SitEnt."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
import pingouin
from nltk.metrics import AnnotationTask
from timing import Case, make_command, make_script_command

from corpus_tools.analysis.agreement import arrays, icc
from corpus_tools.analysis.agreement.reliability_data import ReliabilityData

KRIPPENDORFF_SCRIPT = """
import sys, krippendorff, pandas as pd
table = pd.read_csv(sys.argv[1]).pivot(index="annotator", columns="item", values="value")
print(krippendorff.alpha(table.to_numpy(), level_of_measurement="interval"))
"""
PINGOUIN_SCRIPT = """
import sys, pandas as pd, pingouin
print(pingouin.intraclass_corr(pd.read_csv(sys.argv[1]), "item", "annotator", "value"))
"""
SITENT_SCRIPT = """
import sys, pathlib, krippendorff, pandas as pd
from lxml import etree
rows = pd.DataFrame(
    {"item": element.getparent().get("instanceid"), **element.attrib}
    for file in pathlib.Path(sys.argv[1]).glob("*.xml")
    for element in etree.parse(file).iter("annotation")
).query("annotator != 'gold'").replace("", None)
for field in ("seType", "mainReferentGenericity", "habituality", "mainVerbAspectualClass"):
    labels = rows[field].map(lambda label: frozenset(label.split(":")), na_action="ignore")
    codes = rows.assign(code=labels.factorize()[0]).query("code >= 0")
    table = codes.pivot_table(index="annotator", columns="item", values="code", aggfunc="first")
    print(krippendorff.alpha(table.to_numpy(), level_of_measurement="nominal"))
"""


def simulate_ratings(item_count: int, rater_count: int, point_count: int | None) -> pd.DataFrame:
    """Return ratings on a scale of `point_count` points, or continuous ratings if it is None."""
    rng = np.random.default_rng(0)
    values = 1 / (1 + np.exp(rng.normal(size=(item_count, 1)) + rng.normal(size=(item_count, rater_count))))
    return pd.DataFrame(
        {
            "item": np.arange(item_count).repeat(rater_count),
            "annotator": np.tile(np.arange(rater_count), item_count),
            "value": np.ceil(values.ravel() * point_count).astype(int) if point_count else values.ravel(),
        }
    )


def compute_six_iccs(items: np.ndarray, raters: np.ndarray, ratings: np.ndarray) -> object:
    data = ReliabilityData.from_arrays(items, ratings, "interval")
    data.annotator_codes, data.annotators = raters, list(map(str, range(raters.max() + 1)))
    return icc.estimate_one_way(data), icc.estimate_two_way(data)


def write_simulated_spans(path: Path, annotator_count: int) -> Path:
    """Write a doccano export of 3 texts, in each of which every annotator marked 3 random runs of words."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        for index in range(3):
            runs = rng.integers((0, 1), (32, 8), (3 * annotator_count, 2)).tolist()
            annotations = [
                {
                    "label": 1,
                    "start_offset": 5 * start,
                    "end_offset": 5 * (start + size) - 1,
                    "user": row // 3,
                }
                for row, (start, size) in enumerate(runs)
            ]
            print(
                json.dumps({"id": index, "text": "word " * 40 + str(index), "annotations": annotations}),
                file=file,
            )
    return path


def iter_in_memory_cases(item_count: int, rater_count: int, point_count: int) -> Iterator[Case]:
    """Yield cases in which each library gets its native input shape. No alpha has an interval."""
    frame, size = (
        simulate_ratings(item_count, rater_count, point_count),
        f"{item_count:,} × {rater_count}, {point_count} points",
    )
    item, value = frame["item"].to_numpy(), frame["value"].to_numpy(float)
    table = value.reshape(item_count, rater_count).T.copy()
    for level in ("nominal", "interval"):
        peer_workload = partial(krippendorff.alpha, table, level_of_measurement=level)
        yield Case(
            f"{level} alpha, {size}",
            partial(arrays.alpha, item, value, level, None),
            "krippendorff",
            peer_workload,
            0.1,
        )
    rows = list(frame[["annotator", "item", "value"]].itertuples(index=False, name=None))
    workload = partial(arrays.alpha, item, value, "nominal", None)
    yield Case(f"nominal alpha, {size}", workload, "NLTK", lambda: AnnotationTask(rows).alpha(), 1 / 3)
    yield Case(
        f"six ICCs with intervals, {size}",
        partial(compute_six_iccs, item, frame["annotator"].to_numpy(), value),
        "pingouin",
        partial(pingouin.intraclass_corr, frame, "item", "annotator", "value"),
        0.5,
    )


def build_crowd_case(item_count: int, rater_count: int, pool_size: int) -> Case:
    """Return a case in which each item has different raters, as in most rating studies."""
    frame = simulate_ratings(item_count, rater_count, 7)
    frame["annotator"] = (frame["annotator"] + frame["item"] * rater_count) % pool_size
    table = frame.pivot(index="annotator", columns="item", values="value").to_numpy()
    workload = partial(
        arrays.alpha, frame["item"].to_numpy(), frame["value"].to_numpy(float), "interval", None
    )
    peer_workload = partial(krippendorff.alpha, table, level_of_measurement="interval")
    return Case(
        f"interval alpha, {item_count:,} × {rater_count} of {pool_size} raters",
        workload,
        "krippendorff",
        peer_workload,
        0.1,
    )


def iter_cases(data_directory: Path, temporary_directory: Path) -> Iterator[Case]:
    yield from iter_in_memory_cases(324, 30, 101)
    yield from iter_in_memory_cases(33_334, 30, 7)
    yield build_crowd_case(33_334, 30, 600)
    small_table = data_directory / "ratings/reference/krippendorff_4x12.csv"
    peer_name = "pandas, krippendorff"
    yield Case(
        "agree, 41 ratings",
        make_command("agree", small_table),
        peer_name,
        make_script_command(KRIPPENDORFF_SCRIPT, small_table),
        0.5,
    )
    likert, sliders = temporary_directory / "likert.csv", temporary_directory / "sliders.csv"
    simulate_ratings(33_334, 30, 7).to_csv(likert, index=False)
    simulate_ratings(33_334, 30, None).to_csv(sliders, index=False)
    peer_workload = make_script_command(KRIPPENDORFF_SCRIPT, likert)
    yield Case(
        "agree, a million ratings of 7 points", make_command("agree", likert), peer_name, peer_workload, 0.5
    )
    workload, peer_workload = (
        make_command("agree", write_simulated_spans(temporary_directory / f"{count}.jsonl", count), "--brief")
        for count in (1000, 100)
    )
    yield Case("agree --brief, spans of 1,000 annotators", workload, "100 annotators", peer_workload, 10)
    workload, peer_workload = make_command("agree", sliders), make_script_command(PINGOUIN_SCRIPT, sliders)
    yield Case("agree, a million distinct ratings", workload, "pandas, pingouin", peer_workload, 0.5)
    sitent = data_directory / "sitent/annotations_xml"
    peer_workload = make_script_command(SITENT_SCRIPT, sitent)
    yield Case("agree, SitEnt", make_command("agree", sitent), f"lxml, {peer_name}", peer_workload, 0.5)
    output_arguments = ["-o", temporary_directory / "gold.jsonl", "--force"]
    workload = make_command("adjudicate", sitent, "--replace-gold", *output_arguments)
    yield Case(
        "adjudicate, SitEnt", workload, "convert", make_command("convert", sitent, *output_arguments), None
    )
