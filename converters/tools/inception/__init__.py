"""`inception`: the export of an INCEpTION or WebAnno project, zipped or not."""

from corpus_tools.formats import Blinding, Format, LazyModule, Reader
from corpus_tools.reading.file_prefix import FilePrefix

_paths = LazyModule(".paths", __name__)
_reader = LazyModule(".reader", __name__)
_renumbering = LazyModule("corpus_tools.writing.renumbering", __name__)


def is_project_file(prefix: FilePrefix) -> bool:
    return prefix.file.basename.startswith("exportedproject") and prefix.file.suffix == ".json"


FORMAT = Format(
    "inception",
    "An INCEpTION or WebAnno project export: each user an annotator, the curation gold",
    holds="each user's spans, relations, slots and chains, the curation, and the project's tag sets",
    suffix=".zip",
    reader=Reader(is_project_file, _reader.read_documents, _paths.find_sidecar_files),
    blinding=Blinding(remove_labels=_renumbering.remove_annotator_traces),
)
