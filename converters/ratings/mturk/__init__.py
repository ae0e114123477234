"""`mturk`: the results of a Mechanical Turk batch, one assignment per row."""

from corpus_tools.formats import Format, LazyModule
from corpus_tools.reading.file_prefix import FilePrefix

from ..common.reader_factory import build_reader
from ..common.recognition import has_column_prefix, has_columns

_layout = LazyModule(".layout", __name__)


def is_mturk_export(prefix: FilePrefix) -> bool:
    """Return whether `prefix` has the columns of a batch results file."""
    if has_columns(prefix, "hitid", "workerid", "assignmentstatus"):
        return True
    # A table that was derived from a batch keeps its ids, but not the prefix of its answers.
    return has_columns(prefix, "hitid", "workerid", "assignmentid") and has_column_prefix(prefix, "answer.")


FORMAT = Format(
    "mturk",
    "Mechanical Turk: the results of a batch",
    holds="each worker's answers for each HIT",
    suffix=".csv",
    reader=build_reader(_layout.DIALECT, is_mturk_export),
)
