"""Files on disk, in archives and in memory, behind one interface."""

import gzip
import io
import os
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any, NamedTuple, Protocol, Self

from ..options import StrPath
from .limits import MAX_ARCHIVE_DEPTH, MAX_FILE_BYTES, LimitError, check_expansion

READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error)
_MAX_OPEN_ARCHIVES = 8
_BUFFER_BYTES = 1 << 16  # a line may be a whole document


class _OpenZip(NamedTuple):
    zip_file: zipfile.ZipFile
    members: dict[str, zipfile.ZipInfo]


class ArchiveCache(dict[Hashable, _OpenZip]):
    """The open archives of one file system, least recently used first. It is pickled empty."""

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()


class FileSystem(Protocol):
    """A container of files, addressed by paths with forward slashes."""

    def open(self, path: str) -> IO[bytes]: ...

    def get_size(self, path: str) -> int | None:
        """Return the size in bytes of the file at `path`, or None if there is no such file."""

    def walk(self, directory: str) -> Iterable[str]:
        """Return the paths of the files under `directory`, at any depth."""

    def get_display_name(self, path: str) -> str: ...


@dataclass(frozen=True, slots=True)
class File:
    """A picklable reference to a file or directory. A `.gz` file is decompressed when it is read."""

    file_system: FileSystem
    path: str

    @staticmethod
    def from_path(path: StrPath) -> "File":
        return File(
            DiskFileSystem(), Path(os.path.normpath(path) if ".." not in os.fspath(path) else path).as_posix()
        )

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """The name that messages show for the file."""
        return self.file_system.get_display_name(self.path)

    @property
    def basename(self) -> str:
        basename = self.path.rpartition("/")[2]
        return basename[: -len(".gz")] if basename.lower().endswith(".gz") else basename

    @property
    def is_compressed(self) -> bool:
        return self.path.lower().endswith((".gz", ".tgz"))

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.basename)[0]  # noqa: PTH122, RUF100

    @property
    def suffix(self) -> str:
        """The suffix in lower case, ignoring `.gz`."""
        return posixpath.splitext(self.basename)[1].lower()  # noqa: PTH122, RUF100

    @property
    def size(self) -> int:
        return self.file_system.get_size(self.path) or 0

    def open(self) -> IO[bytes]:
        stream = self.file_system.open(self.path)
        return io.BufferedReader(_LimitedGzipReader(stream, self.size)) if self.is_compressed else stream

    def find_sibling(self, *candidates: str) -> "File | None":
        """Return the first existing one of `candidates`, relative to this file's directory, or its `.gz`."""
        directory = posixpath.dirname(self.path)
        for candidate in candidates:
            path = posixpath.normpath(posixpath.join(directory, candidate))
            for variant in (path, path + ".gz"):
                if self.file_system.get_size(variant) is not None:
                    return File(self.file_system, variant)
        return None

    def list_files(self) -> list["File"]:
        """Return all files in this directory or archive, at any depth, sorted by path."""
        file_system, directory = (
            (ZipFileSystem(self), "")
            if self.file_system.get_size(self.path) is not None
            else (self.file_system, self.path)
        )
        return [File(file_system, path) for path in sorted(file_system.walk(directory))]

    @property
    def directory(self) -> "File":
        return File(self.file_system, posixpath.dirname(self.path) or ".")


@dataclass(frozen=True, slots=True)
class DiskFileSystem:
    """The operating system's files. `display_name` is shown for a temporary copy of standard input."""

    display_name: str | None = None
    archive_cache: ArchiveCache = field(default_factory=ArchiveCache, compare=False, repr=False)

    def open(self, path: str) -> IO[bytes]:
        return open(path, "rb", buffering=_BUFFER_BYTES)  # noqa: PTH123

    def get_size(self, path: str) -> int | None:
        try:
            status = os.stat(path)  # noqa: PTH116
        except (OSError, ValueError):
            return None
        return status.st_size if stat.S_ISREG(status.st_mode) else None

    def walk(self, directory: str) -> Iterator[str]:
        visited = set()
        for parent, subdirectories, names in os.walk(directory, onerror=_raise_error, followlinks=True):
            real_path = os.path.realpath(parent)
            if real_path in visited:  # a symlink to a directory that was already visited
                subdirectories.clear()
                continue
            visited.add(real_path)
            subdirectories[:] = sorted(name for name in subdirectories if not _is_hidden(name))
            prefix = "" if parent == "." else Path(parent).as_posix() + "/"
            yield from (prefix + name for name in names if not _is_hidden(name))

    def get_display_name(self, path: str) -> str:
        # A file name that is not valid in the system's encoding could not be printed or stored.
        return self.display_name or os.fsencode(path).decode(errors="replace")


@dataclass(frozen=True, slots=True)
class ZipFileSystem:
    """A zip or tar archive, which is read in place and never extracted to disk."""

    file: File

    def open(self, path: str) -> IO[bytes]:
        zip_file, members = self._get_open_zip()
        try:
            return zip_file.open(members[path])
        except RuntimeError as error:  # a password, or a compression method that Python lacks
            raise OSError("it is encrypted, or uses an unsupported compression method") from error

    def get_size(self, path: str) -> int | None:
        member = self._get_open_zip().members.get(path)
        return member.file_size if member else None

    def walk(self, directory: str) -> Iterable[str]:
        return _filter_paths(directory, self._get_open_zip().members)

    def get_display_name(self, path: str) -> str:
        return f"{self.file.name}/{path}"

    def _get_open_zip(self) -> _OpenZip:
        outermost, paths = self.file, [self.file.path]
        while isinstance(outermost.file_system, ZipFileSystem):
            outermost = outermost.file_system.file
            paths.append(outermost.path)
        if len(paths) > MAX_ARCHIVE_DEPTH:
            raise LimitError(f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        assert isinstance(outermost.file_system, DiskFileSystem | MemoryFileSystem)
        cache = outermost.file_system.archive_cache
        key = (os.getpid(), *paths)  # forked processes would share the file offset, so each opens its own
        open_zip = cache.pop(key) if key in cache else _open_zip(self.file, outermost.size)
        cache[key] = open_zip
        if len(cache) > _MAX_OPEN_ARCHIVES:
            del cache[next(iter(cache))]
        return open_zip


@dataclass(frozen=True, slots=True, eq=False)
class MemoryFileSystem:
    """Files in memory, such as output that is read back to measure loss."""

    contents: dict[str, bytes]
    archive_cache: ArchiveCache = field(default_factory=ArchiveCache, repr=False)

    def open(self, path: str) -> IO[bytes]:
        return io.BytesIO(self.contents[path])

    def get_size(self, path: str) -> int | None:
        return len(self.contents[path]) if path in self.contents else None

    def walk(self, directory: str) -> Iterable[str]:
        return _filter_paths(directory, self.contents)

    def get_display_name(self, path: str) -> str:
        return path


def _open_zip(file: File, outermost_size: int) -> _OpenZip:
    try:
        with file.open() as stream:
            is_tar_file = is_tar(stream.read(512))
        if is_tar_file:
            zip_file = _repack_tar(file, outermost_size)
        elif isinstance(file.file_system, DiskFileSystem) and not file.is_compressed:
            zip_file = zipfile.ZipFile(file.path)
        else:
            with file.open() as stream:
                zip_file = zipfile.ZipFile(io.BytesIO(stream.read()))
    except (NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile(str(error)) from error
    check_expansion(outermost_size, sum(member.file_size for member in zip_file.infolist()))
    members = {}
    for member in zip_file.infolist():
        path = PureWindowsPath(member.filename)  # parses both kinds of slash, and drive letters
        if path.anchor or ".." in path.parts:
            raise LimitError(f"its member {member.filename} points out of the archive")
        if not member.filename.endswith(("/", "\\")) and not any(map(_is_hidden, path.parts)):
            members[path.as_posix()] = member
    return _OpenZip(zip_file, members)


def is_tar(start: bytes) -> bool:
    """Return whether the file whose first decompressed bytes are `start` is a POSIX or GNU tar archive."""
    return start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:265]


def _repack_tar(file: File, outermost_size: int) -> zipfile.ZipFile:
    """Return the members of the tar archive `file` as a zip file in memory, which has random access."""
    import tarfile

    content, total_size = io.BytesIO(), 0
    try:
        with (
            zipfile.ZipFile(content, "w") as zip_file,
            file.open() as stream,
            tarfile.open(fileobj=stream, mode="r|", errors="replace") as archive,
        ):
            for member in archive:
                total_size += zip_file.getinfo(member.linkname).file_size if member.islnk() else member.size
                check_expansion(outermost_size, total_size)
                if total_size > MAX_FILE_BYTES:
                    raise LimitError(f"a tar archive may unpack to {MAX_FILE_BYTES >> 30} GiB; extract it")
                if member.islnk():
                    zip_file.writestr(member.name, zip_file.read(member.linkname))
                elif member.issym():  # as in a zip file, a symbolic link is not followed
                    zip_file.writestr(member.name, member.linkname)
                elif member_stream := archive.extractfile(member):
                    zip_file.writestr(member.name, member_stream.read())
            while stream.read(1 << 20):  # verifies the gzip checksum
                pass
    except (tarfile.TarError, KeyError) as error:
        raise OSError(f"it is a damaged tar archive: {error}") from error
    return zipfile.ZipFile(content)


class _LimitedGzipReader(io.RawIOBase):
    def __init__(self, compressed_stream: IO[bytes], compressed_size: int) -> None:
        self._compressed_stream, self._compressed_size = compressed_stream, compressed_size
        self._stream = gzip.GzipFile(fileobj=compressed_stream, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        check_expansion(self._compressed_size, self._stream.tell())
        return count

    def close(self) -> None:
        self._compressed_stream.close()
        super().close()


def _filter_paths(directory: str, paths: Iterable[str]) -> Iterator[str]:
    return (path for path in paths if PurePosixPath(path).is_relative_to(directory))


def _is_hidden(name: str) -> bool:
    # Includes the lock files of Word and Excel, and the metadata that macOS adds to an archive.
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _raise_error(error: OSError) -> None:
    raise error
