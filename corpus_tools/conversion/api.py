"""Writes a corpus in a target format. `analysis.release` has the public entry points."""

import glob
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..exceptions import DataError, UsageError
from ..formats import Format, get_format, get_writer
from ..messages import format_count, join_names, suggest_choice
from ..model import Document
from ..options import ReadOptions, StrPath
from ..pipeline.corpus import Corpus
from ..reading.files import File
from ..results.base import Result
from ..results.table import Table
from ..writing.output import NestedOutput, get_suffix, open_atomic_output
from .blinding import blind_for_release, get_keepable_names
from .earlier_answers import reject_earlier_answers
from .id_leaks import ORIGINAL_IDS, HiddenLabel, reject_id_leaks
from .loss import UNWRITTEN_DOCUMENTS, measure_loss

_FORMAT_BY_SUFFIX = {".xml": "xml", ".jsonl": "jsonl", ".csv": "csv", ".tsv": "csv", ".parquet": "parquet"}


class EncodedDocument(NamedTuple):
    """An encoded document, with the counts of what the format cannot represent and blinding removed."""

    part: Any
    missing_counts: Mapping[str, int]
    blinded: Mapping[str, int]
    keepable_names: Collection[str]
    hidden_labels: list[HiddenLabel]


@dataclass
class Loss:
    """A row of the loss table: a category of annotation (`what`), its count, and the reason (`why`)."""

    what: str
    count: int
    why: str


@dataclass
class Conversion(Result):
    """The result of `convert` and `write`.

    `lost` is annotation that the format cannot represent. `omitted` is annotation that a view format does
    not show, and `blinded` counts what `blind` removed; neither counts as loss.
    """

    format: str
    output: str
    written: bool = False
    documents: int = 0
    lost: list[Loss] = field(default_factory=list)
    omitted: list[Loss] = field(default_factory=list)
    blinded: Counter[str] = field(default_factory=Counter)

    def tables(self) -> list[Table]:
        if not self.lost:
            return []
        title = "Lost" if self.written else "Would be lost"
        rows = [(loss.what, loss.count) for loss in self.lost]
        return [Table(f"{title} in {self.format}", ["what", "count"], rows, note=self.lost[0].why + ".")]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if self.omitted:
            omitted = join_names(f"{loss.what} ({loss.count:,})" for loss in self.omitted)
            yield f"{self.format} is a view, and omits {omitted}. xml and jsonl keep everything."
        if self.written and self.blinded:
            blinded = join_names(f"{category} ({count:,})" for category, count in self.blinded.items())
            yield f"Blinding took out {blinded}."
            if any(category.startswith("the ") for category in self.blinded):
                yield "--keep NAME retains a metadata key, an extra or a layer."
        if self.written and self.output != "-":
            yield f"Wrote {format_count(self.documents, 'document')} to {self.output} as {self.format}."


class LossError(DataError):
    """The target format cannot represent all annotation, so nothing was written. See `conversion.lost`."""

    def __init__(self, conversion: Conversion) -> None:
        super().__init__(conversion)
        self.conversion = conversion

    def format_message(self) -> str:
        lost = "; ".join(f"{loss.what}: {loss.count:,}" for loss in self.conversion.lost)
        return (
            f"nothing was written, because {self.conversion.format} cannot hold all of this corpus ({lost})"
        )


def write_documents(
    documents: Iterable[Document],
    output: StrPath,
    target: Format,
    *,
    allow_loss: bool = False,
    force: bool = False,
    inputs: Iterable[StrPath] = (),
    summarize: Callable[[], str] | None = None,
) -> Conversion:
    """Stream `documents` to `output` in this process. The paths in `inputs` are never overwritten."""
    parts = map(partial(encode_document, format_name=target.name, options=ReadOptions()), documents)
    conversion = Conversion(target.name, str(output))
    return write_parts(
        {"": parts}, conversion, inputs, allow_loss=allow_loss, force=force, summarize=summarize
    )


def write_corpus(
    corpus: Corpus,
    output: StrPath,
    target: Format,
    *,
    allow_loss: bool = False,
    force: bool = False,
    blind: bool = False,
    keep: Collection[str] = (),
    summarize: Callable[[], str] | None = None,
) -> Conversion:
    """Write `corpus`, encoding each document possibly in a worker process."""
    if blind:
        reject_earlier_answers(output, target)
    encode = partial(encode_document, format_name=target.name, options=corpus.options, blind=blind, keep=keep)
    conversion = Conversion(target.name, str(output), read_summary=corpus.read_summary)
    inputs = corpus.list_input_paths()
    with closing(corpus.map(encode)) as parts:
        parts_by_name = {"": _check_blinding(parts, keep)}
        return write_parts(
            parts_by_name, conversion, inputs, allow_loss=allow_loss, force=force, summarize=summarize
        )


def has_format_suffix(output: StrPath) -> bool:
    """Return whether the suffix of `output` determines the format."""
    return get_suffix(output) in _FORMAT_BY_SUFFIX


def get_target_format(output: StrPath, to: str | None) -> Format:
    """Return the writable format that `to` names, or else the one that the suffix of `output` implies."""
    name = to or _FORMAT_BY_SUFFIX.get(get_suffix(output))
    if name is None:
        suffixes = join_names(_FORMAT_BY_SUFFIX, "or")
        raise UsageError(f"cannot infer the format of {output}: use the suffix {suffixes}, or --to")
    get_writer(name)  # raises UsageError for a read-only format
    return get_format(name)


def _check_blinding(parts: Iterable[EncodedDocument], keep: Collection[str]) -> Iterator[EncodedDocument]:
    """Yield `parts`. Then raise `UsageError` if none has a name in `keep`, or if their ids reveal labels."""
    known_names: set[str] = set()
    hidden_labels: list[HiddenLabel] = []
    for part in parts:
        known_names.update(part.keepable_names)
        hidden_labels += part.hidden_labels
        yield part
    for name in keep:
        if name not in known_names and name != ORIGINAL_IDS:
            hint = f": {suggest_choice(name, sorted(known_names))}" if known_names else ""
            raise UsageError(f"--keep: no document has a metadata key, extra or layer {name}{hint}")
    reject_id_leaks(hidden_labels)


def encode_document(
    document: Document,
    *,
    format_name: str,
    options: ReadOptions,
    blind: bool = False,
    keep: Collection[str] = (),
) -> EncodedDocument:
    """Blind `document` if requested, encode it, and measure what the encoding lacks."""
    target, writer = get_format(format_name), get_writer(format_name)
    keepable_names = get_keepable_names(document) if keep else ()
    blinded, hidden_labels = blind_for_release(document, keep) if blind else (Counter[str](), [])
    document = writer.adapt(document) if writer.adapt else document
    part = writer.encode(document, options)
    if writer.count_omitted:
        missing_counts = writer.count_omitted(document)
    else:
        missing_counts = measure_loss(document, part, target) if target.reader and not target.native else {}
    if blind and document.origin == target.name and not writer.count_omitted:
        # Some formats mark an item only by its answer, so their own test sets have no such items.
        blinded, missing_counts = blinded + Counter(missing_counts), {}
    return EncodedDocument(part, missing_counts, blinded, keepable_names, hidden_labels)


def _list_sidecar_patterns(output: StrPath, target: Format, inputs: list[StrPath]) -> list[str]:
    """Return a glob for each file that is named after the existing file `output`, and read along with it."""
    path = Path(output)
    if not (path.is_file() and target.reader and target.reader.find_sidecar_files):
        return []
    input_paths = {Path(input_path).resolve() for input_path in inputs}
    sidecars = target.reader.find_sidecar_files(File.from_path(path), ReadOptions())
    return [
        glob.escape(sidecar.name)
        for sidecar in (Path(file.path).resolve() for file in sidecars)
        if sidecar.name.startswith(path.name.partition(".")[0] + ".") and sidecar not in input_paths
    ]


def write_parts(
    parts_by_name: Mapping[str, Iterable[EncodedDocument]],
    conversion: Conversion,
    inputs: Iterable[StrPath],
    *,
    allow_loss: bool,
    force: bool,
    summarize: Callable[[], str] | None = None,
    replaced_patterns: Iterable[str] = (),
) -> Conversion:
    """Write encoded documents atomically, and record their counts and losses in `conversion`.

    Each key of `parts_by_name` names a corpus within the directory `conversion.output`. The empty key is
    that output itself. `open_atomic_output` describes `inputs`, `force` and `replaced_patterns`.
    """
    target, writer = get_format(conversion.format), get_writer(conversion.format)
    missing_counts: Counter[str] = Counter()

    def iter_counted_parts(parts: Iterable[EncodedDocument]) -> Iterator[Any]:
        for part, counts, blinded, *_ in parts:
            conversion.documents += 1
            missing_counts.update(counts)
            conversion.blinded.update(blinded)
            yield part

    is_directory = any(parts_by_name) or (
        writer.writes_directory and (writer.holds_splits or get_suffix(conversion.output) != target.suffix)
    )
    inputs = list(inputs)
    if force and not is_directory:
        replaced_patterns = _list_sidecar_patterns(conversion.output, target, inputs)
    with open_atomic_output(
        conversion.output,
        is_directory=is_directory,
        force=force,
        inputs=inputs,
        replaced_patterns=replaced_patterns,
    ) as output:
        output.summarize = summarize
        for name, parts in parts_by_name.items():
            file_name = None if writer.writes_directory else name + target.suffix
            writer.assemble(
                iter_counted_parts(parts), NestedOutput(output, name, file_name) if name else output
            )
        reason = f"{target.name} holds {target.holds}"
        losses = [
            Loss(category, count, reason)
            for category, count in missing_counts.items()
            if count and category not in output.represented_categories
        ]
        (conversion.omitted if writer.count_omitted else conversion.lost).extend(losses)
        if conversion.lost and not allow_loss:
            raise LossError(conversion)
        if unwritten_count := missing_counts[UNWRITTEN_DOCUMENTS]:
            conversion.documents -= unwritten_count
            if not conversion.documents:
                raise DataError(f"nothing was written, because no document fits the format: {reason}")
    conversion.written = True
    return conversion
