"""Determines the split of each document from its path or its metadata."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from corpus_tools.exceptions import UsageError
from corpus_tools.text import get_common_prefix_length

from .rows import SPLIT_METADATA_KEYS, DocumentRows

SPLIT_NAMES = ("train", "validation", "test")
_SPLIT_BY_WORD = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def group_by_split(documents: Sequence[DocumentRows]) -> dict[str, list[DocumentRows]]:
    """Return `documents` by split. The paths decide, else the metadata, and else all are in `train`.

    Raises:
        UsageError: Only some of the documents have a split.
    """
    paths = _get_relative_paths([document.file for document in documents])
    splits = [_find_split_in_path(paths[document.file]) for document in documents]
    if not all(splits):
        # A word such as "test" in the names of only some files is a coincidence, unless it is the whole name.
        exact_splits = [_SPLIT_BY_WORD.get(paths[document.file][0].split(".")[0]) for document in documents]
        splits = [
            split or _find_split_in_metadata(document.metadata)
            for split, document in zip(exact_splits, documents, strict=True)
        ]
    if any(splits) and not all(splits):
        document = documents[splits.index(None)]
        raise UsageError(
            f"the document {document.id} of {document.file or 'the input'} has no split, but others have: "
            "name its file or directory train, dev or test, or run corpus-tools split --to huggingface"
        )
    groups: dict[str, list[DocumentRows]] = {name: [] for name in SPLIT_NAMES}
    for split, document in zip(splits, documents, strict=True):
        groups[split or "train"].append(document)
    return {name: group for name, group in groups.items() if group}


def _get_relative_paths(files: list[str]) -> dict[str, tuple[str, ...]]:
    """Return the lower-case components of each of `files`, below the directory that contains them all."""
    components = {file: PurePosixPath(file.lower()).parts or ("",) for file in set(files)}
    common_depth = get_common_prefix_length(parts[:-1] for parts in components.values())
    return {file: parts[common_depth:] for file, parts in components.items()}


def _find_split_in_path(components: tuple[str, ...]) -> str | None:
    for component in components:
        words = re.split(r"[\W_]+", component)
        if len(splits := {_SPLIT_BY_WORD[word] for word in words if word in _SPLIT_BY_WORD}) == 1:
            return splits.pop()
    return None


def _find_split_in_metadata(metadata: dict[str, str]) -> str | None:
    splits = (_SPLIT_BY_WORD.get(metadata.get(key, "").lower()) for key in SPLIT_METADATA_KEYS)
    return next(filter(None, splits), None)
