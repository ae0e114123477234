"""Turns the `systems` argument of `compare` into named inputs."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Union

from ...exceptions import UsageError
from ...options import Paths

Systems = Union[Paths, Iterable[Paths], Mapping[str, Paths]]  # noqa: UP007


def list_system_sources(systems: Systems, gold: Paths) -> dict[str, Paths]:
    """Return each system's input by name. A lone directory stands for its entries, other than `gold`."""
    if isinstance(systems, Mapping):
        return {str(name): source for name, source in systems.items()}
    is_single = isinstance(systems, str | os.PathLike) or hasattr(systems, "columns")
    sources: list[Paths] = [systems] if is_single else list(systems)  # type: ignore[list-item, arg-type]
    if len(sources) == 1 and isinstance(sources[0], str | os.PathLike) and Path(sources[0]).is_dir():
        gold_paths = gold if isinstance(gold, list | tuple) else [gold]
        excluded = {Path(path).resolve() for path in gold_paths if isinstance(path, str | os.PathLike)}
        entries = sorted(Path(sources[0]).iterdir())
        sources = [entry for entry in entries if _is_system(entry) and entry.resolve() not in excluded]
    paths = [Path(source) if isinstance(source, str | os.PathLike) else None for source in sources]
    for get_name in (_get_stem, lambda path: path.name, lambda path: path.parent.name, str):
        names = [get_name(path) if path else f"system {number}" for number, path in enumerate(paths, 1)]
        if len(set(filter(None, names))) == len(names):
            return dict(zip(names, sources, strict=True))
    raise UsageError(f"{max(names, key=names.count)} is passed twice as a system")


def _is_system(entry: Path) -> bool:
    return not entry.name.lower().startswith((".", "~$", "readme", "license", "__macosx"))


def _get_stem(path: Path) -> str:
    return path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
