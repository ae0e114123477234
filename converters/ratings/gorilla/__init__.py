"""`gorilla`: the event log of a task, in which only some rows are responses."""

from corpus_tools.formats import Format, LazyModule
from corpus_tools.reading.file_prefix import FilePrefix

from ..common.reader_factory import build_reader
from ..common.recognition import has_columns

_layout = LazyModule(".layout", __name__)


def is_gorilla_export(prefix: FilePrefix) -> bool:
    """Return whether `prefix` has the columns of an event log or questionnaire of either builder."""
    names = ("zonetype", "responsetype", "questionkey")
    return any(has_columns(prefix, "participantprivateid", "response", name) for name in names)


FORMAT = Format(
    "gorilla",
    "Gorilla: the event log of a task (CSV, TSV, .xlsx)",
    holds="each participant's ratings",
    suffix=".csv",
    reader=build_reader(_layout.DIALECT, is_gorilla_export),
)
