"""`mae`: the XML of MAE and MedTator, with the task's DTD."""

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import PREFIX_BYTES, FilePrefix

_dtd_reader = LazyModule(".dtd_reader", __name__)
_flatten = LazyModule("corpus_tools.scheme.flatten", __name__)
_reader = LazyModule(".reader", __name__)
_renumbering = LazyModule("corpus_tools.writing.renumbering", __name__)
_writer = LazyModule(".writer", __name__)


def is_mae_file(prefix: FilePrefix) -> bool:
    """Return whether the root element in `prefix` starts with `TEXT` and `TAGS`."""
    tags = prefix.tags[1:4]
    # A long text fills the prefix before `TAGS` begins.
    return "TEXT" in tags and ("TAGS" in tags or (tags == ["TEXT"] and len(prefix.data) == PREFIX_BYTES))


FORMAT = Format(
    "mae",
    "MAE and MedTator: a text with its tags and links, and the task DTD",
    holds="a text with spans, tags without text and links, each with a type and attributes",
    suffix=".xml",
    reader=Reader(is_mae_file, _reader.read_documents, _dtd_reader.find_sidecar_files),
    writer=Writer(
        _writer.encode_document, _writer.write_files, writes_directory=True, adapt=_flatten.flatten_document
    ),
    blinding=Blinding(remove_labels=_renumbering.remove_annotator_traces),
    checked_against="by running MAE's DTD loader, XML parser and id handler on the converted samples; "
    "the tests check their rules",
)
