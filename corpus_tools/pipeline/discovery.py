"""Discovery of the input files under the user's paths, and detection of their formats."""

import os
import posixpath
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..exceptions import UsageError
from ..findings import Finding
from ..formats import get_reader, list_formats
from ..messages import join_names
from ..options import ReadOptions, StrPath
from ..reading.file_prefix import PREFIX_BYTES, FilePrefix
from ..reading.files import READ_ERRORS, DiskFileSystem, File, is_tar
from ..reading.rules import NOT_WELL_FORMED, UNKNOWN_FORMAT, UNREADABLE_FILE
from ..reading.source import ENCODING_HINT, describe_read_error
from ..text import get_common_prefix_length
from .copies import find_copies
from .objects import is_dataframe_file

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

# A file with one of these suffixes is meant as input, so it is reported, not skipped, if it is broken.
_CORPUS_SUFFIXES = (".xml", ".xmi", ".jsonl", ".zip", ".tar", ".tgz")
# gzip, bzip2, xz, Zstandard, 7-Zip and RAR.
_COMPRESSION_SIGNATURES = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!")


@dataclass(slots=True)
class InputFile:
    """A file to read. `id` is the id for a document that the file does not name."""

    file: File
    format: str
    id: str = ""
    shares_format: bool = False
    """Whether other inputs have the same format."""
    annotator: str | None = None


@dataclass
class InputDiscovery:
    """Classifies files as inputs, sidecar files, unreadable files (`findings`) or skipped files."""

    options: ReadOptions
    inputs: list[InputFile] = field(default_factory=list)
    sidecar_files: set[File] = field(default_factory=set)
    copies: set[File] = field(default_factory=set)
    """The files that are not read, because they are byte-identical to an input."""
    findings: list[Finding] = field(default_factory=list)
    skipped_files: list[str] = field(default_factory=list)
    _unrecognised: list[tuple[File, Finding | None, bool]] = field(default_factory=list)
    _spool_directories: list["TemporaryDirectory[str]"] = field(default_factory=list)
    _disk: DiskFileSystem = field(default_factory=DiskFileSystem)
    """Shared by all paths, so that one cache limits the number of open archives."""

    def __post_init__(self) -> None:
        format_names = (
            [self.options.format]
            if self.options.format
            else [corpus_format.name for corpus_format in list_formats() if corpus_format.reader]
        )
        self._readers = {name.lower(): get_reader(name) for name in format_names}
        self._format_tiers: list[list[str]] = [[], [], []]
        for name, reader in self._readers.items():
            self._format_tiers[0 if reader.has_signature else 2 if reader.is_fallback else 1].append(name)

    def add_paths(self, paths: Iterable[StrPath | File]) -> None:
        seen_paths: set[tuple[Path, str]] = set()  # a file that two paths lead to is read once
        resolve_directory = cache(lambda directory: Path(directory).resolve())
        for path in paths:
            root = self.resolve_path(path)
            if is_dataframe_file(root):
                self.inputs.append(InputFile(root, self.options.format or "csv"))
                continue
            is_directory = Path(root.path).is_dir()
            try:
                files = root.list_files() if is_directory else [root]
            except OSError as error:
                self.findings.append(describe_read_error(File.from_path(error.filename or root.path), error))
                continue
            real_paths = {
                file: (resolve_directory(file.directory.path), posixpath.basename(file.path))
                for file in files
            }
            self.add_files(
                [file for file in files if real_paths[file] not in seen_paths],
                is_explicit_path=not is_directory,
            )
            seen_paths.update(real_paths.values())

    def add_files(self, files: Iterable[File], *, is_explicit_path: bool = False) -> None:
        """Classify `files`. With `is_explicit_path`, a file of unknown format is an error, not skipped."""
        for file in files:
            if file in self.sidecar_files:
                continue
            try:
                self._add_file(file, is_explicit_path=is_explicit_path)
            except READ_ERRORS as error:
                self._unrecognised.append((file, describe_read_error(file, error), is_explicit_path))

    def finalize_inputs(self) -> None:
        """Remove sidecars and copies from `inputs`, classify other files and assign ids. Call it last."""
        if not (self.inputs or any(finding for _, finding, _ in self._unrecognised)):
            self._add_unrecognised_tables()
        self.inputs = [input_file for input_file in self.inputs if input_file.file not in self.sidecar_files]
        self.copies = find_copies(((entry.file, entry.format) for entry in self.inputs), self.options)
        self.inputs = [input_file for input_file in self.inputs if input_file.file not in self.copies]
        corpus_suffixes = {(input_file.file.directory, input_file.file.suffix) for input_file in self.inputs}
        for file, finding, is_explicit_path in self._unrecognised:
            if file in self.sidecar_files:
                continue
            if is_explicit_path:
                hint = "name it with --from; corpus-tools formats lists them"
                unknown_format = UNKNOWN_FORMAT.create_finding(
                    file.name, 1, "the file is of no known format", hint
                )
                self.findings.append(finding or unknown_format)
            elif finding and (
                file.suffix in _CORPUS_SUFFIXES or (file.directory, file.suffix) in corpus_suffixes
            ):
                self.findings.append(finding)
            else:
                self.skipped_files.append(file.name)
        _assign_ids(self.inputs)

    def _add_unrecognised_tables(self) -> None:
        """Add the unrecognised files that a format accepts as explicit paths, as `csv` accepts any table."""
        entries, self._unrecognised = self._unrecognised, []
        for entry in entries:
            if self._detect_formats(FilePrefix(entry[0], self.options, is_explicit_path=True)):
                self.add_files([entry[0]], is_explicit_path=True)
            else:
                self._unrecognised.append(entry)

    def _add_file(self, file: File, *, is_explicit_path: bool) -> None:
        if file.file_system.get_size(file.path) is None:  # a broken link, a pipe or a device
            raise OSError("it is not an ordinary file")
        prefix = FilePrefix(file, self.options, is_explicit_path=is_explicit_path)
        if is_tar(prefix.data):
            self.add_files(file.list_files())
            return
        format_names = self._detect_formats(prefix)
        if not format_names and (
            file.suffix == ".zip" or (is_explicit_path and prefix.data.startswith(b"PK\x03\x04"))
        ):
            self.add_files(file.list_files())
            return
        finding = None if format_names else _diagnose_unrecognised(prefix)
        if not format_names and self.options.format and is_explicit_path:
            accepts_empty_file = get_reader(self.options.format).accepts_empty_file
            if not finding or (accepts_empty_file and not prefix.text.strip()):
                format_names = list(self._readers)
        if len(format_names) == 1:
            self.inputs.append(InputFile(file, format_names[0]))
            if find_sidecars := self._readers[format_names[0]].find_sidecar_files:
                self.sidecar_files.update(
                    sidecar for sidecar in find_sidecars(file, self.options) if sidecar != file
                )
        elif format_names:
            message = f"the file could be {join_names(format_names, 'or')}"
            self.findings.append(UNKNOWN_FORMAT.create_finding(file.name, 1, message, "choose with --from"))
        else:
            self._unrecognised.append((file, finding, is_explicit_path))

    def _detect_formats(self, prefix: FilePrefix) -> list[str]:
        """Return the formats that recognise `prefix`: those with a signature, else others, else fallbacks."""
        for names in self._format_tiers:
            if matches := [name for name in names if self._readers[name].recognise(prefix)]:
                return matches
        return []

    def resolve_path(self, path: StrPath | File) -> File:
        """Return the file or directory at `path`. A stream is copied to a file that this object owns."""
        if isinstance(path, File):
            return path
        if path != "-" and (Path(path).is_file() or Path(path).is_dir()) and path != "":
            return File(self._disk, File.from_path(path).path)
        if path != "-" and not Path(path).is_fifo():
            is_sample = Path(path).parts[:1] == ("samples",) and not Path("samples").exists()
            hint = "; run corpus-tools samples" if is_sample else ""
            raise UsageError(f"{path}: no such file or directory{hint}")
        return self._spool_stream(path)

    def _spool_stream(self, path: StrPath) -> File:
        """Copy a stream to a file, because it is read twice: to detect its format, and to parse it."""
        import shutil
        from tempfile import TemporaryDirectory

        self._spool_directories.append(TemporaryDirectory(prefix="corpus-tools-"))
        spool_path = Path(self._spool_directories[-1].name, "stdin")
        with spool_path.open("wb") as spool_stream:
            if path == "-":
                shutil.copyfileobj(sys.stdin.buffer, spool_stream)
            else:
                with Path(path).open("rb") as stream:
                    shutil.copyfileobj(stream, spool_stream)
        with spool_path.open("rb") as stream:
            is_gzip = stream.read(2) == b"\x1f\x8b"
        if is_gzip:
            spool_path = spool_path.rename(spool_path.with_suffix(".gz"))
        return File(DiskFileSystem("<stdin>" if path == "-" else str(path)), spool_path.as_posix())


def _diagnose_unrecognised(prefix: FilePrefix) -> Finding | None:
    """Return a finding if a file that no format recognises is empty, binary or truncated."""
    name = prefix.file.name
    if not prefix.text.strip():
        return UNREADABLE_FILE.create_finding(name, 1, "the file is empty", "export or download it again")
    if prefix.root_tag is None and "\0" in prefix.text:
        if prefix.data.startswith(_COMPRESSION_SIGNATURES):
            hint = "extract it first; only .zip, .tar, .tar.gz and .gz are read in place"
            return UNREADABLE_FILE.create_finding(name, 1, "the file is a compressed archive", hint)
        return UNREADABLE_FILE.create_finding(name, 1, "the file holds binary data, not text", ENCODING_HINT)
    if (
        prefix.file.suffix in (".xml", ".xmi")
        and len(prefix.data) < PREFIX_BYTES
        and not re.search("</|/>", prefix.text)
    ):
        return NOT_WELL_FORMED.create_finding(
            name, 1, "the file contains no complete element", "it may be truncated"
        )
    return None


def _resolve_parts(directory: str) -> list[str]:
    """Return the components of the real path of `directory`, a display name, in any locale."""
    real_path = Path(os.fsdecode(directory.encode(errors="replace"))).resolve()
    return [os.fsencode(part).decode(errors="replace") for part in real_path.parts]


def _assign_ids(inputs: list[InputFile]) -> None:
    """Set each id to the file's path, without suffix, relative to the common directory of its format."""
    inputs_by_format = defaultdict(list)
    for input_file in inputs:
        inputs_by_format[input_file.format].append(input_file)
    for group in inputs_by_format.values():
        directories = {posixpath.dirname(input_file.file.name) for input_file in group}
        directory_parts = {directory: _resolve_parts(directory) for directory in directories}
        common_depth = get_common_prefix_length(directory_parts.values())
        for input_file in group:
            stem = input_file.file.stem.encode(errors="surrogateescape").decode(errors="replace")
            input_file.id = "/".join(
                (*directory_parts[posixpath.dirname(input_file.file.name)][common_depth:], stem)
            )
    id_counts = Counter(input_file.id for input_file in inputs)
    for input_file in inputs:
        if id_counts[input_file.id] > 1:
            input_file.id += input_file.file.suffix
        input_file.shares_format = len(inputs_by_format[input_file.format]) > 1
