"""`label-studio`: the JSON, JSON-MIN, CSV, TSV and storage exports of Label Studio."""

import re

from corpus_tools.formats import Blinding, Format, LazyModule, Reader, Writer
from corpus_tools.reading.file_prefix import FilePrefix

_config_writer = LazyModule(".config_writer", __name__)
_flat_export = LazyModule(".flat_export", __name__)
_reader = LazyModule(".reader", __name__)
_renumbering = LazyModule("corpus_tools.writing.renumbering", __name__)
_stored_annotations = LazyModule(".stored_annotations", __name__)
_writer = LazyModule(".writer", __name__)

_MAX_HEADER_LENGTH = 1 << 14
_ANNOTATIONS_PATTERN = r'"(?:annotations|completions|predictions)"\s*:\s*\['
_TASK_PATTERN = r'"result"\s*:\s*\[|"data"\s*:\s*\{'
_IMPORT_FILE_PATTERN = r'\s*\[\s*\{\s*(?:"id"\s*:\s*\d+\s*,\s*)?"data"\s*:\s*\{'
_STORAGE_PATTERNS = (r'"result"\s*:\s*\[', r'"task"\s*:\s*\{', r'"completed_by"\s*:')


def is_label_studio_file(prefix: FilePrefix) -> bool:
    """Return whether `prefix` starts an export of any type, or a file of tasks to import."""
    if prefix.first_character not in ("[", "{"):
        if "annotation_id" not in prefix.text[:_MAX_HEADER_LENGTH].lower():
            return False
        # With these options, the user describes the file as a plain table.
        is_plain_table = prefix.options.item or prefix.options.annotator
        return not is_plain_table and bool(_flat_export.detect_export_delimiter(prefix))
    text = prefix.text
    if re.search(_ANNOTATIONS_PATTERN, text):
        return bool(re.search(_TASK_PATTERN, text))
    if '"lead_time"' in text and '"annotation_id"' in text:
        return True
    return bool(re.match(_IMPORT_FILE_PATTERN, text)) or all(
        re.search(key, text) for key in _STORAGE_PATTERNS
    )


FORMAT = Format(
    "label-studio",
    "Label Studio: tasks with each annotator's spans, relations, choices and ratings",
    holds="texts with spans without gaps, relations between two spans, and answers on spans and whole texts",
    suffix=".json",
    reader=Reader(
        is_label_studio_file,
        _reader.read_documents,
        _config_writer.find_sidecar_files,
        options=("value",),
        merges_files=True,
        pairs_by_text=True,
    ),
    writer=Writer(_writer.encode_document, _writer.write_tasks, adapt=_stored_annotations.adapt_document),
    blinding=Blinding(remove_labels=_renumbering.remove_annotator_traces),
    checked_against="by label-studio-sdk's validators, in the tests; the server was not run",
)
