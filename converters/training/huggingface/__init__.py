"""`huggingface`: a directory for `datasets.load_dataset`, with a Parquet file for each split and a card."""

from corpus_tools.formats import Format, LazyModule, Writer

_rows = LazyModule(".rows", __name__)
_writer = LazyModule(".writer", __name__)


FORMAT = Format(
    "huggingface",
    "A dataset for the Hugging Face datasets library, with splits and a dataset card",
    holds="one flat row for each item, with its text, offsets, sentence and values",
    suffix=".parquet",
    checked_against="load_dataset of datasets 5.3, in the tests",
    writer=Writer(
        _rows.encode_document,
        _writer.write_dataset,
        writes_directory=True,
        count_omitted=_rows.count_omitted,
        holds_splits=True,
    ),
)
