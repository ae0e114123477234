"""The markup of `semeval-asc` and `glml`, which differ mainly in element and attribute names."""

from functools import partial

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer

from .dialects import SOURCE_ID, CompLinkDialect, recognise_file

_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)


def build_complink_format(dialect: CompLinkDialect, description: str, holds: str) -> Format:
    """Return the format that reads and writes `dialect`."""
    return Format(
        dialect.name,
        description,
        holds=holds,
        suffix=".xml",
        reader=Reader(partial(recognise_file, dialect), _reader.read_documents),
        writer=Writer(
            partial(_writer.encode_document, dialect),
            partial(_writer.assemble_parts, dialect),
            writes_directory=True,
        ),
        released_files=False,
        blinding=Blinding(frozenset({"lemma", "verb", SOURCE_ID})),
    )
