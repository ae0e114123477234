"""Benchmarks of `study analyze` against GridSearchCV, and of the other steps against parsing alone."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from timing import Case, make_command, make_script_command

import corpus_tools
from corpus_tools import study
from corpus_tools.study.stimuli import build_stimuli

GRID_SEARCH_SCRIPT = """
import sys
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_validate
items = pd.read_csv(sys.argv[1])
grid = {"solver": ["newton-cg", "lbfgs", "liblinear", "sag", "saga"], "C": [0.001, 0.01, 0.1, 1, 10]}
inner, outer = (StratifiedKFold(count, shuffle=True, random_state=0) for count in (5, 10))
search = GridSearchCV(LogisticRegression(random_state=0), grid, cv=inner)
for columns in (["inclusiveness"], ["abstractness"], ["inclusiveness", "abstractness"]):
    scores = cross_validate(search, items[columns].to_numpy(), items.label.to_numpy() == "GENERIC", cv=outer,
                            scoring=["accuracy", "precision", "recall", "f1"])
    print(columns, scores["test_accuracy"].mean())
"""
LEMMATISE_SCRIPT = """
import pathlib, sys
import sentencex, simplemma
from lxml import etree
for path in pathlib.Path(sys.argv[1], "annotations_xml").glob("*.xml"):
    text = pathlib.Path(sys.argv[1], "raw_text", path.stem + ".txt").read_text()
    sentencex.get_sentence_boundaries("en", text)
    [simplemma.lemmatize(noun.text, "en") for noun in etree.parse(path).iter("mainReferent") if noun.text]
"""
PARSE_SCRIPT = """
import json, sys
from lxml import etree
etree.parse(sys.argv[1])
[json.loads(line) for path in sys.argv[2:] for line in open(path)]
"""


def iter_cases(data_directory: Path, scratch_directory: Path) -> Iterator[Case]:
    corpus = data_directory / "sitent" / "annotations_xml"
    sample, site, results, rated = (
        scratch_directory / name for name in ("s.xml", "site", "results.jsonl", "r.xml")
    )
    study.sample(corpus, sample, nouns=70)
    study.build(sample, site)
    simulate_submissions(sample, site, results)
    study.collect(sample, results, rated, site=site, keep_ids=True)
    study.analyze(rated, scratch_directory / "analysis")
    grid_search = make_script_command(GRID_SEARCH_SCRIPT, scratch_directory / "analysis" / "items.csv")
    output_options = "-o", scratch_directory / "again.xml", "--force"
    yield Case(
        "study analyze, 70 nouns", make_command("study", "analyze", rated), "GridSearchCV", grid_search, 0.5
    )
    yield Case(
        "study analyze, 70 nouns, one process",
        make_command("study", "analyze", rated, "-j1"),
        "GridSearchCV",
        grid_search,
        None,
    )
    yield Case(
        "study sample, SitEnt",
        make_command("study", "sample", corpus, *output_options),
        "lxml, sentencex and simplemma",
        make_script_command(LEMMATISE_SCRIPT, data_directory / "sitent"),
        4,
    )
    yield Case(
        "study build, 70 nouns",
        make_command("study", "build", sample, "-o", site, "--force"),
        "bare parse",
        make_script_command(PARSE_SCRIPT, sample),
        None,
    )
    yield Case(
        "study collect, 30 raters an item",
        make_command("study", "collect", sample, results, "--site", site, "--keep-ids", *output_options),
        "bare parse",
        make_script_command(PARSE_SCRIPT, sample, results),
        None,
    )


def simulate_submissions(sample: Path, site: Path, results: Path) -> None:
    """Write a submission for each planned rater to `results`. GENERIC items get higher mean ratings."""
    gauss, plan = random.Random(0).gauss, json.loads((site / "plan.json").read_text())
    stimuli = build_stimuli(corpus_tools.read(sample), "en")
    with results.open("w") as stream:
        for task, effect_size in (("inclusiveness", 0.28), ("abstractness", 0.17)):
            for batch, groups in enumerate(plan["batches"], 1):
                means = {
                    key: gauss(
                        0.35 + effect_size * ("GENERIC" in stimuli[key].item.judgements[0].genericity), 0.18
                    )
                    for group in groups
                    for key in group
                }
                for rater in range(plan["raters"]):
                    ratings = {
                        key: round(min(1, max(0, gauss(mean, 0.22))), 3) for key, mean in means.items()
                    }
                    submission = {"study": plan["study"], "rater": f"{task}-{batch}-{rater}", "task": task}
                    print(
                        json.dumps(submission | {"batch": batch, "finished": True, "ratings": ratings}),
                        file=stream,
                    )
