"""The `adjudicate` command: gold by majority, mean or Dawid-Skene, with a worksheet for the ties."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, count
from pathlib import Path
from typing import Literal, Unpack, cast, get_args

from ...conversion.api import get_target_format
from ...conversion.publication import open_published_corpus
from ...exceptions import UsageError
from ...messages import suggest_choice
from ...options import OptionKeywords, Paths, StrPath
from ...table.conventions import Level
from ...writing.output import open_atomic_output
from .gold_pass import GoldPass
from .profile import CorpusProfile, read_profile
from .result import Adjudication, AnnotatorAccuracy, OpenTie
from .tie import Tie
from .voting import AdjudicationOptions
from .worksheet import read_worksheet, serialize_worksheet

Method = Literal["majority", "dawid-skene"]
_LEVELS = ("nominal", "ordinal", "interval", "ratio")


def adjudicate(
    paths: Paths,
    output: StrPath,
    *,
    method: Method = "majority",
    threshold: float | None = None,
    level: str | Sequence[str] | Mapping[str, str] = (),
    skip_untouched: bool = False,
    decisions: StrPath | Sequence[StrPath] = (),
    worksheet: StrPath | None = None,
    replace_gold: bool = False,
    absolute: bool = False,
    vote: bool = False,
    to: str | None = None,
    allow_loss: bool = False,
    force: bool = False,
    keep_ids: bool = False,
    **options: Unpack[OptionKeywords],
) -> Adjudication:
    """Write a corpus with gold added to its judgements, and write the ties to a worksheet.

    Args:
        paths: The files, directories or archives to read.
        output: The path to write the corpus to.
        method: How labels are aggregated. `dawid-skene` weighs annotators by their estimated confusion.
        threshold: With `dawid-skene`, the confidence below which an item goes to the worksheet.
        level: The level of measurement of numbers, as `LEVEL`, `FIELD=LEVEL` or a mapping from field names.
            Nominal and ordinal numbers are voted on, and others are averaged.
        skip_untouched: Whether an annotator who marked nothing in a document has no vote there.
        decisions: The worksheets that a person has filled in.
        worksheet: The path to write the ties to. The default is in the directory of `output`.
        replace_gold: Whether to replace existing gold.
        absolute: Whether a label needs more than half of the votes, and not just the most.
        vote: Whether numbers are voted on as categories instead of averaged.
        to: The output format. The default is inferred from `output`.
        allow_loss: Whether to write even if the format cannot represent some annotation.
        force: Whether to overwrite an existing output.
        keep_ids: Whether to keep crowd workers' ids instead of pseudonymising them.
        **options: The reading options of the command line, as keywords.

    Returns:
        The count of each outcome, and the ties that remain open.

    Raises:
        UsageError: An option is invalid, integers may be classes or ratings and `level` does not say which,
            or an output would overwrite a file that must be kept.
        DataError: The input cannot be read or has no annotators' judgements, or a decision is invalid.
        LossError: The format cannot represent some annotation, and `allow_loss` is not set.
    """
    _check_method(method, threshold, absolute=absolute)
    levels = _parse_levels(level, vote=vote)
    output_format = get_target_format(output, to)
    decision_paths = [decisions] if isinstance(decisions, str | os.PathLike) else list(decisions)
    corpus = open_published_corpus(paths, options, keep_ids=keep_ids)
    rows = [row for path in decision_paths for row in read_worksheet(path)]
    _reject_worksheet_output(output, decision_paths)
    profile = read_profile(corpus, levels, fit_models=method == "dawid-skene")
    worksheet_by_key = {row.key: row.location.file for row in rows}
    settings = AdjudicationOptions(
        replace_gold,
        absolute,
        threshold or 0,
        skip_untouched,
        set(worksheet_by_key),
        profile or CorpusProfile(),
    )
    with ExitStack() as stack:

        def stage_worksheet(ties: list[Tie]) -> list[str]:
            """Stage a worksheet of those `ties` that none lists yet, and return the paths that list any."""
            listed_keys = (tie.key for tie in ties if tie.key in worksheet_by_key)
            worksheets = list(dict.fromkeys(worksheet_by_key[key] for key in listed_keys))
            if new_ties := [tie for tie in ties if tie.key not in worksheet_by_key]:
                worksheet_path = _choose_worksheet_path(worksheet, output, decision_paths)
                staged = stack.enter_context(
                    open_atomic_output(worksheet_path, force=force, inputs=corpus.list_input_paths())
                )
                staged.write(None, serialize_worksheet(new_ties))
                worksheets.append(str(worksheet_path))
            _reject_worksheet_output(output, worksheets)
            return worksheets

        gold_pass = GoldPass(corpus, settings, profile is not None, rows, stage_worksheet)
        conversion = gold_pass.write_corpus(output, output_format, allow_loss=allow_loss, force=force)
    log, profile = gold_pass.log, gold_pass.options.profile
    profile.participation.record_idle_annotators(corpus.read_summary)
    if profile.span_layers:
        profile.participation.record_untouched_documents(corpus.read_summary, is_skipped=skip_untouched)
    if profile.models and profile.span_layers:
        corpus.read_summary.add_note(
            "Spans that annotators chose, and their labels, were decided by majority."
        )
    return Adjudication(
        conversion.output,
        conversion.format,
        conversion.documents,
        _nest_outcomes(log.outcomes),
        [OpenTie.from_tie(tie) for tie in gold_pass.open_ties],
        gold_pass.worksheets,
        len({row.key for row in rows if row.decision} - gold_pass.options.decisions.keys()),
        conversion.lost,
        conversion.omitted,
        method,
        sorted(profile.participation.judged_counts),
        _nest_levels(profile),
        _list_accuracies(profile),
        sorted(log.unlikely_gold, key=lambda row: row.probability),
        read_summary=corpus.read_summary,
    )


def _check_method(method: str, threshold: float | None, *, absolute: bool) -> None:
    if method not in get_args(Method):
        raise UsageError(f"--method cannot be {method!r}: {suggest_choice(method, get_args(Method))}")
    if threshold is not None and method != "dawid-skene":
        raise UsageError("--threshold needs --method dawid-skene; for a stricter majority, use --absolute")
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"--threshold expects a probability between 0 and 1, got {threshold}")
    if absolute and method != "majority":
        raise UsageError("--absolute needs --method majority; with dawid-skene, use --threshold")


def _parse_levels(level: str | Sequence[str] | Mapping[str, str], *, vote: bool) -> dict[str, Level]:
    """Return the stated levels by field name. The key "" applies to all other fields."""
    if not isinstance(level, Mapping):
        level = dict(entry.rpartition("=")[::2] for entry in ([level] if isinstance(level, str) else level))
    for name in level.values():
        if name not in _LEVELS:
            raise UsageError(f"--level cannot be {name!r}: {suggest_choice(name, _LEVELS)}")
    if vote and level.get("") in ("interval", "ratio"):
        raise UsageError(
            f"--vote contradicts --level {level['']}; name a field, as in --level FIELD=interval"
        )
    return cast(dict[str, Level], ({"": "nominal"} if vote else {}) | dict(level))


def _reject_worksheet_output(output: StrPath, worksheets: Sequence[StrPath]) -> None:
    if any(Path(output).resolve() == Path(path).resolve() for path in worksheets):
        raise UsageError(f"--output {output} is also the path of a worksheet")


def _choose_worksheet_path(worksheet: StrPath | None, output: StrPath, decision_paths: list[StrPath]) -> Path:
    """Return the path of a new worksheet. One with decisions is never overwritten, even with `force`."""
    # Only the format's suffix is removed, so that gold.v1.xml and gold.v2.xml get different worksheets.
    name = re.sub(r"(?i)(?<=.)\.[a-z]+(\.gz)?$", "", Path(output).name)
    stem = "worksheet" if output == "-" else f"{name}.worksheet"
    base_path = Path(worksheet) if worksheet else Path(output).parent / f"{stem}.csv"
    used_paths = {Path(path).resolve() for path in decision_paths}
    candidates = chain(
        [base_path], (base_path.with_stem(f"{base_path.stem}-{number}") for number in count(2))
    )
    path = next(candidate for candidate in candidates if candidate.resolve() not in used_paths)
    if path.is_file() and any(row.decision for row in read_worksheet(path)):
        raise UsageError(
            f"{path} contains decisions: pass it with --decisions, or choose another --worksheet"
        )
    return path


def _nest_levels(profile: CorpusProfile) -> dict[str, dict[str, str]]:
    levels: dict[str, dict[str, str]] = {}
    for (layer, field), measurement in profile.measurements.items():
        levels.setdefault(layer, {})[field] = measurement.level
    return levels


def _list_accuracies(profile: CorpusProfile) -> list[AnnotatorAccuracy]:
    return [
        AnnotatorAccuracy(*key, annotator, *model.accuracies[annotator])
        for key, model in profile.models.items()
        for annotator in sorted(model.accuracies, key=lambda name: (model.accuracies[name][1], name))
    ]


def _nest_outcomes(outcomes: Counter[tuple[str, str, str]]) -> dict[str, dict[str, dict[str, int]]]:
    layers: defaultdict[str, dict[str, dict[str, int]]] = defaultdict(dict)
    for (layer, field, outcome), outcome_count in outcomes.items():
        if outcome_count:
            layers[layer].setdefault(field, {})[outcome] = outcome_count
    return dict(layers)
