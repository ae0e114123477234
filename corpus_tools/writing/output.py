"""The destination of a writer's files. Output is staged, so that it appears completely or not at all."""

import gzip
import io
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO
from urllib.parse import quote

from ..exceptions import DataError, UsageError
from ..options import StrPath
from .chunks import EncodedBytes, iter_chunks
from .csv import BOM

# Characters and names that would escape the directory, hide a file, or be refused by some file system.
_UNSAFE_NAME_PATTERN = re.compile(r'[\0-\x1f\\:*?"<>|]|^[.~]|^_(?=_MACOSX$)|[. ]$')
_MAX_NAME_BYTES = 200


def remove_gzip_suffix(name: str) -> str:
    """Return the file name `name` without a final `.gz`, in any case."""
    return name[:-3] if name.lower().endswith(".gz") else name


def get_suffix(path: StrPath) -> str:
    """Return the suffix of `path` in lower case, ignoring `.gz`."""
    return PurePath(remove_gzip_suffix(str(path))).suffix.lower()


class Output:
    """The files of one output, addressed by paths relative to its directory.

    `name` is the name of the output file that the user requested, or None if the output is a directory.
    """

    def __init__(self, name: str | None) -> None:
        self.name = name
        self.is_stream = False
        """Whether the output is a stream, which cannot include optional sidecar files."""
        self.summarize: Callable[[], str] | None = None
        """Returns the statistics and agreement of the corpus as Markdown, for a format that documents it."""
        self.represented_categories: set[str] = set()
        """The categories of `Writer.count_omitted` that this output shows after all."""
        self._stem_counts: dict[str, int] = {}

    def open(self, path: str | None = None) -> AbstractContextManager[IO[bytes]]:
        """Create the file at `path`, which defaults to `name`, and open it for binary writing."""
        raise NotImplementedError

    def write(self, path: str | None, content: str | bytes) -> None:
        if isinstance(content, str):
            # Readers drop one BOM, so a text that itself starts with that character needs another.
            content = (BOM + content if content.startswith(BOM) else content).encode()
        with self.open(path) as stream:
            stream.write(content)

    def get_sidecar_path(self, suffix: str) -> str:
        """Return `name` with its suffix replaced by `suffix`, such as that of a key file."""
        return PurePosixPath(remove_gzip_suffix(self.name or "corpus")).stem + suffix

    def get_subdirectory_prefix(self, name: str) -> str:
        """Return the path prefix for the subdirectory `name`. It is empty if the output is a single file."""
        return "" if self.name else name + "/"

    def allocate_document_stem(self, document_id: str) -> str:
        """Return a safe, unique path without suffix for the files of the document `document_id`."""
        if self.name:
            if self._stem_counts:
                raise UsageError(
                    f"{self.name} can hold only one document of this format: give -o a directory"
                )
            stem = self.get_sidecar_path("")
        else:
            stem = "/".join(map(_sanitize_name, document_id.split("/", 8)))
        use_count = self._stem_counts[stem.casefold()] = self._stem_counts.get(stem.casefold(), 0) + 1
        return stem if use_count == 1 else self.allocate_document_stem(f"{document_id[:80]}~{use_count}")


class MemoryOutput(Output):
    def __init__(self, name: str | None) -> None:
        super().__init__(name)
        self.contents: dict[str, bytes] = {}

    @contextmanager
    def open(self, path: str | None = None) -> Iterator[IO[bytes]]:
        stream = io.BytesIO()
        yield stream
        self.contents[path or self.name or ""] = stream.getvalue()


class NestedOutput(Output):
    """One of several corpora in the directory `parent`: the file `name` or, if None, `subdirectory`."""

    def __init__(self, parent: Output, subdirectory: str, name: str | None) -> None:
        super().__init__(name)
        self._parent, self._prefix = parent, "" if name else subdirectory + "/"
        self.represented_categories = parent.represented_categories

    def open(self, path: str | None = None) -> AbstractContextManager[IO[bytes]]:
        return self._parent.open(self._prefix + (path or self.name or ""))


class _StagedOutput(Output):
    def __init__(self, name: str | None, staging_directory: Path) -> None:
        super().__init__(name)
        self._staging_directory = staging_directory
        self.paths: dict[str, None] = {}

    @contextmanager
    def open(self, path: str | None = None) -> Iterator[IO[bytes]]:
        path = path or self.name or ""
        if self.name and path == remove_gzip_suffix(self.name):
            path = self.name
        self.paths[path] = None
        file = self._staging_directory / path
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb") as stream:
            if path == self.name and path != remove_gzip_suffix(path):
                with gzip.GzipFile("", "wb", 6, stream, mtime=0) as gzip_stream:
                    yield gzip_stream  # type: ignore[misc]
            else:
                yield stream


@contextmanager
def open_atomic_output(
    target: StrPath,
    *,
    is_directory: bool = False,
    force: bool = False,
    inputs: Iterable[StrPath] = (),
    replaced_patterns: Iterable[str] = (),
) -> Iterator[Output]:
    """Stage files next to `target`, and move them into place if the block ends without an exception.

    The `target` `-` is standard output. With `force`, files with the same names are replaced and others are
    kept. A file in `inputs` is never replaced. An existing file in the output's directory that matches a glob
    in `replaced_patterns` must be replaced, because it would be mistaken for a part of this output.
    """
    path = Path(target)
    inputs = list(inputs)
    try:
        is_stream = target == "-" or path.is_char_device() or path.is_fifo()
        if is_stream:
            base_directory, name = None, "corpus"
        else:
            _check_target(path, inputs, is_directory=is_directory, force=force)
            path = path.resolve()
            name = path.name
            base_directory = next(candidate for candidate in (path, *path.parents) if candidate.is_dir())
        with TemporaryDirectory(".partial", ".corpus-tools-", base_directory) as temporary_directory:
            staging_directory = Path(temporary_directory, "new")
            staging_directory.mkdir()
            output = _StagedOutput(None if is_directory and not is_stream else name, staging_directory)
            output.is_stream = is_stream
            yield output
            if is_stream:
                _copy_to_stream(staging_directory, list(output.paths), target)
            elif is_directory and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                staging_directory.rename(path)
            else:
                directory = path if is_directory else path.parent
                # Move the main file last, so that it never exists without its sidecar files.
                paths = sorted(output.paths, key=lambda relative_path: relative_path == name)
                moves = {
                    staging_directory / relative_path: directory / relative_path for relative_path in paths
                }
                _check_files(moves.values(), inputs, force=force)
                _reject_stale_files(directory, replaced_patterns, set(moves.values()))
                _move_files(moves, Path(temporary_directory))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"{target} cannot be written: {error.strerror or error}") from error
    except UnicodeEncodeError as error:
        surrogate = ascii(error.object[error.start])
        raise DataError(
            f"the corpus contains the lone surrogate {surrogate}, which cannot be written"
        ) from error


def one_file(header: str = "", footer: str = "") -> Callable[[Iterable[EncodedBytes], Output], None]:
    """Create the `assemble` function of a format whose file is the concatenation of its documents.

    Args:
        header: The text before the first document.
        footer: The text after the last document.

    Returns:
        A function for `Writer` that writes the encoded documents to one file.
    """

    def assemble(parts: Iterable[EncodedBytes], output: Output) -> None:
        with output.open() as stream:
            stream.write(header.encode())
            for part in parts:
                stream.writelines(iter_chunks(part))
            stream.write(footer.encode())

    return assemble


def _sanitize_name(name: str) -> str:
    name = name.encode(errors="replace")[:_MAX_NAME_BYTES].decode(errors="ignore").replace("/", "_")
    escaped_name = _UNSAFE_NAME_PATTERN.sub(lambda match: f"%{ord(match[0]):02X}", name)
    if len(escaped_name.encode()) > _MAX_NAME_BYTES:
        return quote(escaped_name)[:_MAX_NAME_BYTES]
    return escaped_name or "%"


def _check_target(path: Path, inputs: list[StrPath], *, is_directory: bool, force: bool) -> None:
    if not is_directory:
        _check_files([path], inputs, force=force)
    elif path.exists() and not path.is_dir():
        raise UsageError(f"{path} is a file, but this output is a directory")
    elif path.exists() and not force and any(path.iterdir()):
        raise UsageError(f"{path} exists and is not empty; --force writes into it")


def _check_files(files: Iterable[Path], inputs: list[StrPath], *, force: bool) -> None:
    existing = [file for file in files if file.exists()]
    input_identities = (
        {_get_file_identity(Path(path)) for path in inputs if Path(path).exists()} if existing else set()
    )
    for file in existing:
        if file.is_dir():
            raise UsageError(f"{file} is a directory, but this output is a file")
        if _get_file_identity(file) in input_identities:
            raise UsageError(f"{file} is an input, and an input is never overwritten")
        if not force:
            raise UsageError(f"{file} exists; --force replaces it")


def _reject_stale_files(directory: Path, patterns: Iterable[str], new_files: set[Path]) -> None:
    for pattern in patterns:
        for file in sorted(directory.glob(pattern)):
            if file.is_file() and file not in new_files:
                raise UsageError(
                    f"{file} is left from an earlier output, and would be mixed with this one: "
                    "remove that output, or choose another --output"
                )


def _get_file_identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino


def _move_files(moves: dict[Path, Path], temporary_directory: Path) -> None:
    """Move each key of `moves` to its value. After a failure, restore the previous files."""
    completed_moves: list[tuple[Path, Path | None]] = []
    try:
        for move_number, (staged, destination) in enumerate(moves.items(), 1):
            destination.parent.mkdir(parents=True, exist_ok=True)
            backup = temporary_directory / str(move_number) if destination.exists() else None
            if backup:
                shutil.copymode(destination, staged)
            # The last move needs no rollback, so a single file is replaced atomically.
            if move_number < len(moves):
                completed_moves.append((destination, backup))
                if backup:
                    destination.rename(backup)
            staged.replace(destination)
    except BaseException:
        for destination, backup in reversed(completed_moves):
            if backup is None:
                destination.unlink(missing_ok=True)
            elif backup.exists():
                backup.replace(destination)
        raise


def _copy_to_stream(staging_directory: Path, paths: list[str], target: StrPath) -> None:
    if len(paths) != 1:
        raise UsageError(f"this output is {len(paths)} files, which one stream cannot hold: give -o a path")
    with (staging_directory / paths[0]).open("rb") as staged:
        if target == "-":
            shutil.copyfileobj(staged, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with Path(target).open("wb") as stream:
                shutil.copyfileobj(staged, stream)
