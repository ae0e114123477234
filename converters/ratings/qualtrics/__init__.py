"""`qualtrics`: a survey's responses, one submission per row, below two or three header rows."""

from dataclasses import replace

from corpus_tools.formats import Format, LazyModule
from corpus_tools.reading.file_prefix import FilePrefix

from ..common.reader_factory import build_reader
from ..common.recognition import has_columns

_layout = LazyModule(".layout", __name__)
_responses = LazyModule(".responses", __name__)


def recognise_file(prefix: FilePrefix) -> bool:
    has_key_column = any(has_columns(prefix, name) for name in ("startdate", "responseid", "v1"))
    return has_key_column and bool(_responses.is_qualtrics_export(prefix))


FORMAT = Format(
    "qualtrics",
    "Qualtrics: the responses to a survey (CSV, TSV, .xlsx)",
    holds="each respondent's ratings",
    suffix=".csv",
    reader=replace(
        build_reader(_layout.DIALECT, recognise_file), read_submissions=_responses.iter_submissions
    ),
)
