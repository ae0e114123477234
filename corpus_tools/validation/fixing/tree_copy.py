"""Copies the input files to the output, with the new content of those that were repaired."""

import gzip
import io
import os
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PureWindowsPath

from ...exceptions import DataError
from ...options import StrPath
from ...reading.files import DiskFileSystem, File, ZipFileSystem
from ...writing.output import open_atomic_output


def copy_inputs(
    roots: Sequence[File],
    sidecar_files: Iterable[File],
    new_contents: Mapping[File, bytes],
    output: StrPath,
    *,
    force: bool,
) -> list[Path]:
    """Copy all files at or under `roots` to `output`, and return the new path of each of `roots`.

    `output` is a file if there is one file to copy. Otherwise it stands for the files' common directory.
    """
    files = [file for root in roots for file in (root.list_files() if Path(root.path).is_dir() else [root])]
    files += (file for file in sidecar_files if isinstance(file.file_system, DiskFileSystem))
    files_by_path = {_get_absolute_path(file): file for file in files}
    root_paths = list(map(_get_absolute_path, roots))
    base = Path(os.path.commonpath([*root_paths, *files_by_path]))
    is_directory = base.is_dir()
    contents = _repack_archives(new_contents)
    with open_atomic_output(output, is_directory=is_directory, force=force, inputs=files_by_path) as staged:
        for path, file in files_by_path.items():
            name = path.relative_to(base).as_posix() if is_directory else None
            data = contents[file] if file in contents else path.read_bytes()
            # A single output file is compressed according to its own name.
            is_compressed = not is_directory and path.suffix.lower() == ".gz"
            staged.write(name, gzip.decompress(data) if is_compressed else data)
    return [Path(output, path.relative_to(base)) for path in root_paths]


def _get_absolute_path(file: File) -> Path:
    return Path(os.path.normpath(Path(file.path).absolute()))


def _repack_archives(new_contents: Mapping[File, bytes]) -> dict[File, bytes]:
    """Return `new_contents` with the members of each zip archive replaced by that archive."""
    contents: dict[File, bytes] = {}
    members_by_archive: dict[File, dict[str, bytes]] = {}
    for file, data in new_contents.items():
        if isinstance(file.file_system, DiskFileSystem):
            contents[file] = data
        elif isinstance(file.file_system, ZipFileSystem) and file.file_system.file.suffix == ".zip":
            members_by_archive.setdefault(file.file_system.file, {})[file.path] = data
        else:
            raise DataError(f"{file.name} cannot be replaced in its archive: unpack the archive first")
    archives = {
        archive: _replace_members(archive, members) for archive, members in members_by_archive.items()
    }
    return contents | _repack_archives(archives) if archives else contents


def _replace_members(archive: File, members: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with (
        archive.open() as stream,
        zipfile.ZipFile(io.BytesIO(stream.read())) as original,
        zipfile.ZipFile(buffer, "w") as copy,
    ):
        for member in original.infolist():
            data = members.get(PureWindowsPath(member.filename).as_posix())
            copy.writestr(member, original.read(member) if data is None else data)
    return buffer.getvalue()
