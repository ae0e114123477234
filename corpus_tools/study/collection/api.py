"""The entry point of `study collect`."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Unpack

from ...conversion.api import write_documents
from ...exceptions import DataError, UnreadableError, UsageError
from ...findings import Finding
from ...messages import format_count, join_names
from ...model import LAYOUT_PREFIX, GenericityJudgement
from ...model.genericity import DIMENSIONS
from ...options import FilePaths, OptionKeywords, StrPath
from ...pipeline.corpus import Corpus
from ...pipeline.input_groups import DocumentResult
from ...reading.files import File
from ...reading.source import Source
from ...writing.pseudonyms import make_pseudonym
from ..output import get_native_format
from ..plan import Plan, find_plan_file, make_link, read_plan
from ..stimuli import Stimulus, build_stimuli, compute_digest
from .result import CollectionResult, IncompleteBatch, SubmissionSummary, UnderratedItem
from .screening import flag_careless_raters
from .submissions import Submission, SubmissionPayload, list_result_files, read_submissions

_FINGERPRINT_KEY = LAYOUT_PREFIX + "submission"
_MAX_DISPLAYED_FINDINGS = 10

NamedSubmissions = list[tuple[Submission, str]]
"""Submissions, each with the name under which its rater is written."""
ExistingRatings = dict[tuple[str, int], dict[str, dict[str, float]]]
"""The ratings in a corpus, by task and batch, then by rater, then by item key."""


def collect(
    path: FilePaths,
    results: FilePaths,
    output: StrPath,
    *,
    site: StrPath,
    keep_unfinished: bool = False,
    exclude_rater: str | Sequence[str] = (),
    exclude_flagged: bool = False,
    keep_ids: bool = False,
    force: bool = False,
    **options: Unpack[OptionKeywords],
) -> CollectionResult:
    """Add the ratings in result files to a study's corpus.

    Args:
        path: The corpus that `site` was built from, or an earlier output of `collect`.
        results: Files, directories or zip archives of submissions or Qualtrics exports.
        output: The `.xml` or `.jsonl` file to write.
        site: The directory that `build` wrote, or its plan file.
        keep_unfinished: Whether to count incomplete submissions.
        exclude_rater: The ids or pseudonyms of raters to leave out, even if `path` has their ratings.
        exclude_flagged: Whether to leave out all raters whose submissions look careless.
        keep_ids: Whether to write raters' real ids instead of pseudonyms.
        force: Whether to overwrite an existing `output`.
        **options: Read and execution options.

    Returns:
        The counts of submissions and ratings, and the batches and items that still need raters.

    Raises:
        UsageError: A path is invalid, or `output` exists and `force` is false.
        DataError: The corpus does not match `site`, or `results` has invalid or no submissions.
    """
    target = get_native_format(output)
    plan, corpus = read_plan(site), Corpus.from_keywords(path, options)
    documents = list(corpus.iter_documents())
    stimuli = build_stimuli(documents, plan.language)
    if any(key not in stimuli for batch in plan.batch_numbers for key in plan.get_item_keys(batch)):
        raise DataError(f"{site} was built from another corpus, or a sentence or id has changed since")
    results = [results] if isinstance(results, str | os.PathLike) else list(results)
    files = list_result_files(results)
    submissions = _read_result_files(files, plan, corpus)
    if not submissions:
        raise DataError(f"no submission found in {join_names(map(str, results))}")

    result = CollectionResult(str(output), len(submissions), read_summary=corpus.read_summary)
    named_submissions = [
        (submission, submission.payload.rater if keep_ids else make_pseudonym(submission.payload.rater))
        for submission in submissions
    ]
    _update_rater_names(named_submissions, stimuli)
    existing = _index_ratings(plan, stimuli)
    accepted = list(_filter_submissions(named_submissions, existing, result, keep_unfinished=keep_unfinished))
    result.flagged = flag_careless_raters([submission.payload for submission, _ in accepted])
    raters = [exclude_rater] if isinstance(exclude_rater, str) else list(exclude_rater)
    if exclude_flagged:
        raters += (flagged.rater for flagged in result.flagged)
    result.excluded = list(dict.fromkeys(raters))
    excluded_names = _remove_raters(result.excluded, named_submissions, stimuli)
    for submission, rater_name in accepted:
        if rater_name in excluded_names:
            continue
        result.counted += 1
        result.added += _add_ratings(submission.payload, rater_name, existing, stimuli)
    for stimulus in stimuli.values():
        # Sort, so that the output does not depend on the order of the results.
        stimulus.item.judgements.sort(key=lambda judgement: (not judgement.gold, judgement.annotator or ""))
    _record_missing_ratings(plan, stimuli, result)
    inputs = [*corpus.list_input_paths(), find_plan_file(site), *results]
    write_documents(documents, output, target, force=force, inputs=inputs)
    return result


def _read_result_files(files: Mapping[File, bool], plan: Plan, corpus: Corpus) -> list[Submission]:
    submissions: list[Submission] = []
    findings: list[Finding] = []
    excluded_counts: Counter[str] = Counter()
    for file, is_explicit_path in files.items():
        source = Source(file, corpus.options, findings=findings, excluded_counts=excluded_counts)
        with source.catch_read_errors():
            file_submissions = read_submissions(source, plan, is_explicit_path=is_explicit_path)
            if file_submissions is None:
                corpus.read_summary.passed_over.append(file.name)
            else:
                corpus.read_summary.files += 1
                submissions += file_submissions
    try:
        corpus.accept_result(DocumentResult[None]([], findings, excluded_counts))
    except UnreadableError as error:  # its default hint is to run validate, which does not read these files
        details = "\n".join(map(str, error.findings[:_MAX_DISPLAYED_FINDINGS]))
        count = format_count(len(error.findings), "error")
        raise DataError(f"the results have {count}; --skip-invalid leaves them out\n{details}") from None
    return submissions


def _index_ratings(plan: Plan, stimuli: Mapping[str, Stimulus]) -> ExistingRatings:
    existing: ExistingRatings = {
        (task, batch): defaultdict(dict) for task in DIMENSIONS for batch in plan.batch_numbers
    }
    for (task, batch), ratings_by_rater in existing.items():
        for key in plan.get_item_keys(batch):
            for judgement in stimuli[key].item.judgements:
                rating = getattr(judgement, task)
                if judgement.annotator and not judgement.gold and rating is not None:
                    ratings_by_rater[judgement.annotator].setdefault(key, rating)
    return existing


def _filter_submissions(
    submissions: NamedSubmissions,
    existing: ExistingRatings,
    result: CollectionResult,
    *,
    keep_unfinished: bool,
) -> Iterable[tuple[Submission, str]]:
    """Yield the submissions that count, with their rater names. Record the others in `result`."""

    def get_sort_key(pair: tuple[Submission, str]) -> tuple[bool, str, int, float]:
        """Put the first complete attempt first and, within an attempt, its latest correction."""
        payload = pair[0].payload
        return not pair[0].complete, payload.started, -len(payload.ratings), -(payload.seconds or 0)

    task_by_rater = {rater: task for (task, _), raters in existing.items() for rater in raters}
    seen_assignments = set()
    for submission, rater_name in sorted(submissions, key=get_sort_key):
        payload = submission.payload
        assignment = payload.rater, payload.task, payload.batch
        summary = SubmissionSummary(*assignment, len(payload.ratings), submission.file, submission.line)
        previous_ratings = existing[payload.task, payload.batch].get(rater_name, {})
        is_superseded = len(previous_ratings) >= len(payload.ratings) and previous_ratings != payload.ratings
        if assignment in seen_assignments or is_superseded:
            result.repeated.append(summary)
            continue
        seen_assignments.add(assignment)
        if not submission.complete:
            result.unfinished.append(summary)
            if not keep_unfinished:
                continue
        if task_by_rater.setdefault(rater_name, payload.task) == payload.task:
            yield submission, rater_name
        else:
            result.second_task.append(summary)


def _remove_raters(
    raters: Collection[str], submissions: NamedSubmissions, stimuli: Mapping[str, Stimulus]
) -> set[str]:
    """Remove the ratings of `raters` from the items, and return the names that they are written under."""
    known_names = {name for _, name in submissions} | {
        judgement.annotator for stimulus in stimuli.values() for judgement in stimulus.item.judgements
    }
    names: set[str] = set()
    for rater in raters:
        if rater not in known_names and make_pseudonym(rater) not in known_names:
            raise UsageError(f"--exclude-rater {rater!r} matches no rater of this study")
        names.add(rater if rater in known_names else make_pseudonym(rater))
    for item in (stimulus.item for stimulus in stimuli.values()):
        item.judgements = [judgement for judgement in item.judgements if judgement.annotator not in names]
    return names


def _compute_fingerprint(payload: SubmissionPayload) -> str:
    """Return a hash that identifies a submission without its rater's id."""
    return compute_digest([payload.task, payload.started, sorted(payload.ratings.items())])


def _update_rater_names(named_submissions: NamedSubmissions, stimuli: Mapping[str, Stimulus]) -> None:
    """Rename the raters collected earlier with `keep_ids` or another secret to their current names."""
    name_by_fingerprint = {
        _compute_fingerprint(submission.payload): name
        for submission, name in named_submissions
        if submission.payload.started
    }
    current_names = {name for _, name in named_submissions}
    judgements = [judgement for stimulus in stimuli.values() for judgement in stimulus.item.judgements]
    new_names = {
        judgement.annotator: name_by_fingerprint[fingerprint]
        for judgement in judgements
        if (fingerprint := judgement.extra.get(_FINGERPRINT_KEY, "")) in name_by_fingerprint
        and judgement.annotator not in current_names
    }
    for judgement in judgements:
        judgement.annotator = new_names.get(judgement.annotator, judgement.annotator)


def _add_ratings(
    payload: SubmissionPayload, rater_name: str, existing: ExistingRatings, stimuli: Mapping[str, Stimulus]
) -> int:
    """Add the ratings of `payload` that the items lack, and return their count.

    The first new judgement stores the submission's fingerprint.
    """
    previous_ratings = existing[payload.task, payload.batch].get(rater_name, {})
    new_keys = sorted(payload.ratings.keys() - previous_ratings.keys())
    for key in new_keys:
        extra = {_FINGERPRINT_KEY: _compute_fingerprint(payload)} if key == new_keys[0] else {}
        judgement = GenericityJudgement(rater_name, extra=extra)
        setattr(judgement, payload.task, payload.ratings[key])
        stimuli[key].item.judgements.append(judgement)
    return len(new_keys)


def _record_missing_ratings(plan: Plan, stimuli: Mapping[str, Stimulus], result: CollectionResult) -> None:
    """Add the incomplete batches and the underrated items to `result`."""
    for (task, batch), ratings_by_rater in _index_ratings(plan, stimuli).items():
        keys = sorted(plan.get_item_keys(batch), key=lambda key: stimuli[key].item.id)
        received = sum(len(ratings) == len(keys) for ratings in ratings_by_rater.values())
        if (missing := plan.raters - received) > 0:
            result.missing.append(IncompleteBatch(task, batch, received, missing, make_link(task, batch)))
        counts = Counter(key for ratings in ratings_by_rater.values() for key in ratings)
        for key in keys:
            if (needed := plan.raters - counts[key]) > 0:
                ids = stimuli[key].document.id, stimuli[key].item.id
                result.need_raters.append(UnderratedItem(*ids, task, counts[key], needed))
