"""Checks that a blind test set is not written next to the answers of an earlier conversion."""

from pathlib import Path

from ..exceptions import DataError, UsageError
from ..formats import Format
from ..model import Document
from ..options import StrPath
from ..pipeline.corpus import Corpus, filter_unreadable_findings
from ..table.rows import get_rows
from ..writing.output import remove_gzip_suffix


def reject_earlier_answers(output: StrPath, target: Format) -> None:
    """Raise `UsageError` if the directory `output` holds answers, or a key file belongs to `output`."""
    path = Path(output)
    if output == "-":
        return
    if path.is_dir():
        answer_files = _filter_key_files(list(path.rglob("*key*"))) or _find_annotated_files(path, target)
    elif target.reader and target.reader.find_sidecar_files:
        stem = remove_gzip_suffix(path.name).removesuffix(".xml").removesuffix(".data")
        siblings = [file for file in path.parent.glob("*key*") if file.name.startswith(stem + ".")]
        answer_files = _filter_key_files([file for file in siblings if file != path])
    else:
        return
    if answer_files:
        raise UsageError(f"{min(answer_files)} would reveal the answers: move it, or choose another --output")


def _filter_key_files(files: list[Path]) -> list[str]:
    return [str(file) for file in files if "key" in file.name.split(".")]


def _find_annotated_files(directory: Path, target: Format) -> list[str]:
    """Return the first file in `directory` that has judgements, or that cannot be checked for them."""
    if target.reader is None and (files := list(directory.rglob("*" + target.suffix))):
        return [str(min(files))]
    try:
        corpus = Corpus.from_keywords(directory, {"jobs": 1})
    except DataError:  # no file has a known format
        return []
    for result in corpus.iter_results(_has_answers, parallel=False):
        if any(result.results):
            return [result.file]
        if unreadable_findings := filter_unreadable_findings(result.findings):
            return [unreadable_findings[0].file]
    return []


def _has_answers(document: Document) -> bool:
    has_spans = any(layer.items for layer in document.layers if layer.kind != "row")
    return has_spans or bool(get_rows(document))
