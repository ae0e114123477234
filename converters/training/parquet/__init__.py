"""`parquet`: the judgement table, with each item's text, offsets and sentence."""

from corpus_tools.formats import Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import FilePrefix

_judgement_view = LazyModule("...common.judgement_view", __name__)
_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)

_MAGIC_BYTES = b"PAR1"


def is_parquet_table(prefix: FilePrefix) -> bool:
    is_parquet = prefix.data.startswith(_MAGIC_BYTES) and b"\0" in prefix.data
    return is_parquet and bool(_reader.is_accepted_table(prefix))


FORMAT = Format(
    "parquet",
    "The judgements table, and tables of ratings, as Apache Parquet",
    holds="one row for each label or rating, with the item's text, offsets and sentence",
    suffix=".parquet",
    reader=Reader(
        is_parquet_table,
        _reader.read_documents,
        reads_files_together=True,
        read_table=_reader.read_table,
        list_columns=_reader.list_columns,
        options=("item", "annotator", "value"),
    ),
    checked_against="pandas.read_parquet, in the tests",
    writer=Writer(
        _writer.encode_document, _writer.write_table, count_omitted=_judgement_view.count_omissions
    ),
)
