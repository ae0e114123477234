"""`sitent`: the XML of the Situation Entities corpus, with its raw text and its two tables of metadata."""

from corpus_tools.formats import Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import FilePrefix

_paths = LazyModule(".paths", __name__)
_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)


def is_sitent_file(prefix: FilePrefix) -> bool:
    """Return whether `prefix` starts a `<document>` that has segments or is empty."""
    return prefix.root_tag == "document" and ("segment" in prefix.tags or len(prefix.tags) == 1)


FORMAT = Format(
    "sitent",
    "Situation Entities: clauses with each annotator's labels, and gold",
    holds="clauses with main verb, main referent and four labels, the raw text, and genre and fold",
    suffix=".xml",
    reader=Reader(is_sitent_file, _reader.read_documents, _paths.find_sidecar_files, options=("text",)),
    writer=Writer(_writer.encode_document, _writer.write_release, writes_directory=True),
)
