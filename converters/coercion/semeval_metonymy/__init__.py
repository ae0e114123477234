"""`semeval-metonymy`: the samples of SemEval-2007 Task 8, and ReLocaR's abbreviated markup for them."""

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import FilePrefix

from .dialects import DIALECT, SEMEVAL_ROOT, TITLE

_reader = LazyModule(".reader", __name__)
_writer = LazyModule(".writer", __name__)


def recognise_file(prefix: FilePrefix) -> bool:
    has_samples = "sample" in prefix.tags[:2] and ("loc" in prefix.tags or "annot" in prefix.tags)
    return prefix.root_tag == SEMEVAL_ROOT or has_samples


FORMAT = Format(
    "semeval-metonymy",
    "SemEval-2007 Task 8 and ReLocaR: names with a literal, metonymic or mixed reading",
    holds="samples of text, and names in them with one reading and metonymy type each",
    suffix=".xml",
    reader=Reader(recognise_file, _reader.read_documents),
    writer=Writer(_writer.encode_document, _writer.assemble_parts, writes_directory=True),
    blinding=Blinding(frozenset({TITLE, DIALECT})),
    requires_metonymy_type=lambda document: DIALECT not in document.extra,
)
