"""`webanno-tsv`: version 3 of the table that WebAnno and INCEpTION export, one token a row."""

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import FilePrefix

_flatten = LazyModule("corpus_tools.scheme.flatten", __name__)
_reader = LazyModule(".reader", __name__)
_renumbering = LazyModule("corpus_tools.writing.renumbering", __name__)
_writer = LazyModule(".writer", __name__)

SIGNATURE = "#FORMAT=WebAnno TSV "


def is_tsv_file(prefix: FilePrefix) -> bool:
    return prefix.first_character == "#" and prefix.text.lstrip().startswith(SIGNATURE + "3")


FORMAT = Format(
    "webanno-tsv",
    "WebAnno TSV 3, from WebAnno or INCEpTION",
    holds="tokens, sentences, and one annotator's unbroken spans, relations, slots and chains, with one "
    "label in each field",
    suffix=".tsv",
    reader=Reader(is_tsv_file, _reader.read_documents, has_signature=True),
    writer=Writer(
        _writer.encode_document, _writer.write_files, writes_directory=True, adapt=_flatten.flatten_document
    ),
    blinding=Blinding(remove_labels=_renumbering.remove_annotator_traces),
    checked_against="against the source of INCEpTION, which was not run; the tests check its rules",
)
