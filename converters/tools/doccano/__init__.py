"""`doccano`: the JSONL export of doccano, in the record layouts of its various versions."""

import re

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import PREFIX_BYTES, FilePrefix

_annotator_files = LazyModule(".annotator_files", __name__)
_flatten = LazyModule("corpus_tools.scheme.flatten", __name__)
_reader = LazyModule(".reader", __name__)
_renumbering = LazyModule("corpus_tools.writing.renumbering", __name__)
_writer = LazyModule(".writer", __name__)

_TEXT_PATTERN = r'"(?:text|data)"\s*:\s*"'
_LIST_PATTERN = r'"(?:labels?|entities|annotations|cats)"\s*:\s*\['
_OTHER_FORMAT_PATTERN = (
    r'"lead_time"\s*:|"format"\s*:\s*"corpus-tools/|"result"\s*:\s*\[|"data"\s*:\s*\{|"trial_type"|"%TYPE'
)
_LEADING_TEXT_PATTERN = r'\s*\{\s*(?:"id"\s*:\s*\d+\s*,\s*)?' + _TEXT_PATTERN


def is_doccano_file(prefix: FilePrefix) -> bool:
    """Return whether `prefix` has a text with a list of labels, or starts with a text that fills it."""
    if prefix.first_character not in ("{", "["):
        return False
    text = prefix.text
    if not re.search(_TEXT_PATTERN, text) or re.search(_OTHER_FORMAT_PATTERN, text):
        return False
    is_truncated = len(prefix.data) == PREFIX_BYTES and "\n" not in text
    return bool(re.search(_LIST_PATTERN, text) or (is_truncated and re.match(_LEADING_TEXT_PATTERN, text)))


FORMAT = Format(
    "doccano",
    "doccano: one text a line, with its spans, relations and categories",
    holds="texts with spans without gaps, relations between two spans, and categories, all as bare labels",
    suffix=".jsonl",
    reader=Reader(
        is_doccano_file,
        _reader.read_documents,
        _annotator_files.find_sidecar_files,
        pairs_by_text=True,
        split_file=_reader.split_file,
    ),
    writer=Writer(_writer.encode_document, _writer.write_files, adapt=_flatten.flatten_document),
    blinding=Blinding(remove_labels=_renumbering.remove_annotator_traces),
    checked_against="against the source of doccano's importer, which was not run; the tests check its rules",
)
