"""`csv`: reads tables of ratings, and writes the judgement table with each item's text and position."""

from corpus_tools.formats import Format, LazyModule, Writer

from ..common.reader_factory import build_reader

_generic_layout = LazyModule("..common.generic_layout", __name__)
_judgement_view = LazyModule("...common.judgement_view", __name__)
_recognition = LazyModule(".recognition", __name__)
_writer = LazyModule(".writer", __name__)

FORMAT = Format(
    "csv",
    "Tables of ratings (CSV, TSV, .xlsx), and the judgements table",
    holds="one row for each label or rating, with the item's text, offsets and sentence",
    suffix=".csv",
    reader=build_reader(_generic_layout.GENERIC_DIALECT, _recognition.is_ratings_table, is_fallback=True),
    writer=Writer(
        _writer.encode_document, _writer.write_table, count_omitted=_judgement_view.count_omissions
    ),
)
