"""The plan of a study: which items are rated together, and by how many raters."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import cycle
from pathlib import Path
from random import Random

from pydantic import BaseModel, PositiveInt, ValidationError

from ..exceptions import DataError, UsageError
from ..options import StrPath
from .stimuli import Stimulus, compute_digest
from .word_lists import read_text_file

PLAN_FILE = "plan.json"
MIN_BATCH_GROUPS, MAX_BATCH_GROUPS = 6, 10


class Plan(BaseModel):
    """The content of `plan.json`.

    A batch is a list of groups, and a group is a list of item keys. Both tasks use the same batches.
    """

    study: str
    raters: PositiveInt
    language: str
    batches: list[list[list[str]]]

    def get_item_keys(self, batch: int) -> list[str]:
        """Return the item keys of `batch`, which is numbered from 1."""
        return [key for group in self.batches[batch - 1] for key in group]

    @property
    def batch_numbers(self) -> range:
        return range(1, len(self.batches) + 1)


def make_plan(stimuli: Mapping[str, Stimulus], raters: int, seed: int, language: str) -> Plan:
    """Distribute the groups of `stimuli` over batches of similar size."""
    keys_by_group = defaultdict(list)
    for key in sorted(stimuli):
        keys_by_group[stimuli[key].group].append(key)
    groups = Random(seed).sample(list(keys_by_group.values()), len(keys_by_group))
    preferred_count = round(2 * len(groups) / (MIN_BATCH_GROUPS + MAX_BATCH_GROUPS))
    min_count, max_count = math.ceil(len(groups) / MAX_BATCH_GROUPS), len(groups) // MIN_BATCH_GROUPS
    batch_count = max(min_count, min(preferred_count, max_count))
    batches: list[list[list[str]]] = [[] for _ in range(batch_count)]
    # Assign groups by descending size in serpentine order, which balances the raters' workload.
    for group, batch in zip(sorted(groups, key=len, reverse=True), cycle(batches + batches[::-1])):
        batch.append(group)
    study_id = compute_digest([sorted(batch) for batch in batches])
    return Plan(study=study_id, raters=raters, language=language, batches=batches)


def find_plan_file(site: StrPath) -> Path:
    """Return the path of the plan. `site` is the site's directory or the plan file itself."""
    path = Path(site, PLAN_FILE) if Path(site).is_dir() else Path(site)
    if not path.is_file():
        raise UsageError(f"{path}: no such file; --site expects the directory that study build wrote")
    return path


def read_plan(site: StrPath) -> Plan:
    path = find_plan_file(site)
    try:
        return Plan.model_validate_json(read_text_file(path))
    except ValidationError as error:
        raise DataError(f"{path} is not a plan from study build: {format_first_error(error)}") from None


def format_first_error(error: ValidationError) -> str:
    details = error.errors()[0]
    return ": ".join(filter(None, (".".join(map(str, details["loc"])), details["msg"])))


def make_link(task: str, batch: int) -> str:
    """Return the URL of `task` and `batch`, relative to the site."""
    return f"index.html?task={task}&batch={batch}"
