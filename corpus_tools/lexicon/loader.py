"""Detects the format of lexicon files, and loads them once in a run."""

import os
from pathlib import Path

from ..exceptions import DataError, UnreadableError, UsageError
from ..options import FilePaths, ReadOptions, Resources, StrPath
from ..reading.file_prefix import FilePrefix
from ..reading.files import READ_ERRORS, File
from ..reading.gc_control import pause_gc
from ..reading.source import Source, describe_read_error
from .wordnet import Lexicon

_SUPPORTED_FORMATS = (
    "an ItalWordNet export, WN-LMF, an OMW tab file, WordNet's index.sense, or a table with the columns "
    "lemma, pos, sense_id and definition"
)


def read_lexicon(paths: FilePaths) -> Lexicon:
    """Read one or more wordnets into a single lexicon.

    Args:
        paths: Files, directories or archives in these formats: ItalWordNet, WN-LMF, OMW tab, `index.sense`,
            or a table of lemma, POS, sense id and definition.

    Returns:
        The merged lexicon.

    Raises:
        UsageError: A path does not exist.
        DataError: A path contains no lexicon, or a lexicon cannot be read.
    """
    lexicon = Lexicon()
    with pause_gc():
        for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
            try:
                _add_path(path, lexicon)
            except UnreadableError as error:
                raise DataError(f"the lexicon cannot be read: {error.format_message()}") from error
    return lexicon


def load_lexicon(resources: Resources) -> Lexicon | None:
    """Return the lexicon that `--lexicon` names, reading it once in a run, or None without that option."""
    paths = resources.lexicon
    return resources.load_once("lexicon", lambda: read_lexicon(paths)) if paths else None


def _add_path(path: StrPath, lexicon: Lexicon) -> None:
    if not Path(path).exists():
        raise UsageError(f"{path}: no such file or directory")
    root = File.from_path(path)
    try:
        files = root.list_files() if Path(path).is_dir() or root.suffix == ".zip" else [root]
        recognised = [_add_file(file, lexicon) for file in files]
    except READ_ERRORS as error:
        raise UnreadableError([describe_read_error(root, error)]) from error
    if not any(recognised):
        raise DataError(f"{path} is not a lexicon in a supported format: use {_SUPPORTED_FORMATS}")


def _add_file(file: File, lexicon: Lexicon) -> bool:
    """Add `file` to `lexicon` if its format is supported, and return whether it is."""
    from .italwordnet import is_italwordnet, read_italwordnet
    from .lmf import is_lmf, read_lmf
    from .omw import is_omw, read_omw
    from .sense_index import is_sense_index, read_sense_index
    from .sense_table import is_sense_table, read_sense_table

    prefix = FilePrefix(file, ReadOptions())  # --encoding applies to the corpus only.
    for is_format, read_format in (
        (is_italwordnet, read_italwordnet),
        (is_lmf, read_lmf),
        (is_omw, read_omw),
        (is_sense_index, read_sense_index),
        (is_sense_table, read_sense_table),
    ):
        if is_format(prefix):
            read_format(Source(file, ReadOptions(), findings=lexicon.findings), lexicon)
            return True
    return False
