"""`jspsych`: one trial per row (CSV) or object (JSON), usually in one file per participant."""

import re

from corpus_tools.formats import Format, LazyModule
from corpus_tools.reading.file_prefix import FilePrefix

from ..common.reader_factory import build_reader
from ..common.recognition import has_columns

_layout = LazyModule(".layout", __name__)

_REQUIRED_KEYS = ("trial_type", "trial_index", "time_elapsed")


def is_jspsych_export(prefix: FilePrefix) -> bool:
    """Return whether `prefix` has the keys (JSON) or columns (CSV) that every trial has."""
    if prefix.first_character in ("[", "{"):
        has_keys = all(re.search(rf'"{key}"\s*:\s*["\d]', prefix.text) for key in _REQUIRED_KEYS[:2])
        return has_keys and "corpus-tools/" not in prefix.text[:200]
    return has_columns(prefix, *(key.replace("_", "") for key in _REQUIRED_KEYS))


FORMAT = Format(
    "jspsych",
    "jsPsych: the trials of an experiment (CSV or JSON)",
    holds="each participant's ratings",
    suffix=".csv",
    reader=build_reader(_layout.DIALECT, is_jspsych_export),
    released_files=False,
)
