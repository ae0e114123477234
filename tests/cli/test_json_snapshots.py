"""Pins the keys and values that every command prints with `--json` on the samples.

Set `UPDATE_SNAPSHOTS=1` to rewrite the snapshots after an intended change, and review their diff.
"""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest

from support.cli import run_cli
from support.files import SAMPLES

SNAPSHOT_DIRECTORY = Path(__file__).parent / "snapshots"
PROSE_KEYS = {"message", "hint", "explanation", "description", "holds", "why"}
SAMPLE_PATHS = sorted(
    f"samples/{path.name}"
    for path in SAMPLES.iterdir()
    if path.is_dir() and path.name not in ("__pycache__", "evaluation", "schemes", "senses", "study")
)
ASC, METONYMY = "samples/semeval-asc/english", "samples/semeval-metonymy/names"

# The commands of one scenario run in order, in one directory.
SCENARIOS = {
    Path(path).name: [
        f"validate {path}",
        f"stats {path}",
        f"agree {path}",
        f"convert {path} -o converted.jsonl",
        f"adjudicate {path} -o gold.jsonl",
    ]
    for path in SAMPLE_PATHS
} | {
    "listings": ["formats", "rules"],
    "options": [
        "stats samples/sitent --by genre",
        "stats samples/isst --lexicon samples/senses/lexicon.xml",
        "convert samples/xml -o clauses --to sitent --allow-loss",
        "convert samples/semeval-wsd -o blind.jsonl --blind",
        "report samples/sitent -o report.html",
    ],
    "scoring": [
        "score --gold samples/isst --system samples/senses/answers --sensemap samples/senses/sensemap",
        f"baseline --train {ASC}-train.xml --test {ASC}-test.xml -o complinks.xml",
        f"score --gold {ASC}-test.xml --system complinks.xml",
        f"baseline --train {METONYMY}-train.xml --test {METONYMY}-test.xml -o names.xml",
        f"score --gold {METONYMY}-test.xml --system names.xml",
        "score --gold samples/brat --system samples/brat",
    ],
    "study": [
        "study sample samples/study/corpus.jsonl -o sample.xml --nouns 6",
        "study build sample.xml -o site --raters 3",
        "study collect sample.xml samples/study/results --site site -o rated.xml",
        "study analyze rated.xml -o analysis --concreteness samples/study/concreteness.txt",
    ],
}


def normalize_json(value):
    """Round floats and mask prose, so that a snapshot pins only keys and statistics."""
    if isinstance(value, dict):
        return {key: "…" if key in PROSE_KEYS else normalize_json(child) for key, child in value.items()}
    if isinstance(value, list):
        return [normalize_json(child) for child in value]
    return round(value, 5) if isinstance(value, float) else value


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_json_output_matches_snapshot(scenario, tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    actual = {}
    for command in SCENARIOS[scenario]:
        result = run_cli(*shlex.split(command), "--json")
        output = normalize_json(result.json) if result.stdout else None
        actual[command] = {"exit_code": result.exit_code, "output": output}

    snapshot = SNAPSHOT_DIRECTORY / f"{scenario}.json"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        lines = (f"{json.dumps(command)}: {json.dumps(entry)}" for command, entry in actual.items())
        snapshot.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    assert actual == json.loads(snapshot.read_text("utf-8"))
