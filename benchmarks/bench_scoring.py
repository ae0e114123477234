"""Benchmarks of `score` against pandas with scikit-learn, and of `compare` against runs of `score`."""

from functools import partial

import numpy as np
from bench_report import run_sequentially
from timing import Case, make_command, make_script_command

PANDAS_SCORE = """
import sys
import pandas as pd
from sklearn.metrics import classification_report, confusion_matrix
table = pd.read_csv(sys.argv[1]).merge(pd.read_csv(sys.argv[2]), on="item")
print(classification_report(table.truth, table.label), confusion_matrix(table.truth, table.label))
"""
SYSTEM_COUNT = 10


def write_labels(directory, item_count, system_count, class_names):
    """Write a gold table and `system_count` shuffled tables of simulated labels, and return their paths."""
    generator = np.random.default_rng(0)
    directory.mkdir()
    gold = generator.integers(len(class_names), size=item_count)
    paths = [directory / f"{index}.csv" for index in range(1 + system_count)]
    for index, path in enumerate(paths):
        is_random = generator.random(item_count) < (0.2 + index / 100 if index else 0)
        codes = np.where(is_random, generator.integers(len(class_names), size=item_count), gold).tolist()
        rows = (
            f"i{item},{class_names[codes[item]]}\n" for item in generator.permutation(item_count).tolist()
        )
        path.write_text(f"item,{'label' if index else 'truth'}\n{''.join(rows)}")
    return paths


def iter_cases(data_directory, scratch_directory):
    words = ["anger", "fear", "joy", "sadness", "surprise"]
    for name, class_names in (("words", words), ("class codes", range(5))):
        gold, system = write_labels(scratch_directory / name, 1_000_000, 1, class_names)
        yield Case(
            f"score 1 million labels, as {name}",
            make_command("score", "--gold", gold, "--system", system),
            "pandas and scikit-learn",
            make_script_command(PANDAS_SCORE, gold, system),
            1,
        )
    for item_count in (2_000, 20_000):
        gold, *systems = write_labels(scratch_directory / str(item_count), item_count, SYSTEM_COUNT, words)
        commands = (make_command("score", "--gold", gold, "--system", system) for system in systems)
        yield Case(
            f"compare {SYSTEM_COUNT} systems on {item_count:,} labels, by macro F1",
            make_command("compare", "--gold", gold, *systems, "--measure", "macro.f1"),
            f"{SYSTEM_COUNT} runs of score",
            partial(run_sequentially, *commands),
            2,
        )
