"""The `agree` command: agreement coefficients, and diagnostics that locate the disagreement."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack, get_args

from ...exceptions import DataError, UsageError
from ...messages import suggest_choice
from ...options import OptionKeywords, Paths, ReadOptions
from ...pipeline.corpus import Corpus
from ...table.conventions import Level, Measurement
from ...table.judgement_table import JudgementTable
from ...table.resolved_table import FieldKey, group_rows_by_field, infer_field_level
from .candidates import check_candidate_names, remove_candidate_spans, run_candidate_tests
from .collect import DocumentJudgements, collect_judgements, combine_judgements
from .field_agreement import compute_field_agreement
from .options import DEFAULT_EPSILON, AgreementOptions, RepeatPolicy, ResamplingUnit
from .result import Agreement, GroupAgreement
from .spans import SpanLayer, compute_span_agreement


def agree(
    paths: Paths,
    *,
    field: str | Sequence[str] | None = None,
    level: Level | None = None,
    repeats: RepeatPolicy = "first",
    order: Sequence[str] = (),
    target: float = 0.8,
    seed: int = 0,
    disputed: int = 10,
    all_pairs: bool = False,
    brief: bool = False,
    by: str | None = None,
    candidate: str | Sequence[str] = (),
    epsilon: float | None = None,
    skip_untouched: bool = False,
    resample: ResamplingUnit = "document",
    **options: Unpack[OptionKeywords],
) -> Agreement:
    """Measure the agreement between the annotators of a corpus.

    Args:
        paths: The files, directories or archives to read.
        field: The fields to measure, each as `FIELD`, `LAYER` or `LAYER.FIELD`. The default is all.
        level: The level of measurement. The default is inferred from the values.
        repeats: Which of an annotator's judgements of one item count: the first, their mean, or all.
        order: The labels from lowest to highest, for ordinal alpha.
        target: The reliability for which the required number of raters is computed.
        seed: The seed that assigns over 1,000 resampled items or documents to blocks.
        disputed: The maximum number of disputed items, documents and passages to list for each field.
        all_pairs: Whether to compare all pairs of annotators, and not only the most active.
        brief: Whether to omit everything but the coefficients.
        by: The key to group by, as in `stats`.
        candidate: The annotators, such as models, to test as replacements for one of the others.
        epsilon: The share of items by which a candidate may trail an annotator. The default is 0.1.
        skip_untouched: Whether to leave a document out for an annotator who marked nothing in it.
        resample: The independent unit of the intervals, where the items lie in several documents.
        **options: The reading options of the command line, as keywords.

    Returns:
        The coefficients and diagnostics of each field and span layer.

    Raises:
        UsageError: An option is invalid, or `field`, `by` or `candidate` matches nothing.
        DataError: The input cannot be read, or has no annotators' judgements.
    """
    _check_choice("--level", level or "nominal", get_args(Level))
    _check_choice("--repeats", repeats, get_args(RepeatPolicy))
    _check_choice("--resample", resample, get_args(ResamplingUnit))
    if not 0 < target < 1:
        raise UsageError(f"--target expects a reliability between 0 and 1, got {target}")
    order = [order] if isinstance(order, str) else order
    order = order[0].split(",") if len(order) == 1 else order
    candidates = [candidate] if isinstance(candidate, str) else list(dict.fromkeys(candidate))
    if epsilon is not None and not candidates:
        raise UsageError("--epsilon needs --candidate")
    epsilon = DEFAULT_EPSILON if epsilon is None else epsilon
    if not 0 <= epsilon < 1:
        raise UsageError(f"--epsilon expects a share from 0 to below 1, got {epsilon}")
    settings = AgreementOptions(
        level,
        repeats,
        order,
        target,
        seed,
        disputed,
        all_pairs,
        brief,
        candidates,
        epsilon,
        skip_untouched,
        resample,
    )
    fields = [field] if isinstance(field, str) else field or ()
    corpus = Corpus.from_keywords(paths, options)
    result = compute_agreement(corpus, fields, settings, by)
    if not result.results and not result.spans:
        raise DataError(corpus.explain_empty(_explain_empty_result(corpus, candidates)))
    return result


def _explain_empty_result(corpus: Corpus, candidates: Sequence[str]) -> str:
    message = "there are no annotators' judgements to compare"
    if candidates:
        return f"{message} besides those of --candidate; give the people's files too"
    basenames = [file.basename for file in corpus.list_files()]
    if len(set(basenames)) < len(basenames) and not corpus.options.annotator_from:
        return f"{message}; if each annotator has a directory, add --annotator-from '([^/]+)/[^/]+$'"
    if corpus.read_summary.set_aside or corpus.read_summary.skipped:
        return f"{message} after the exclusions, and gold never counts as an annotator"
    return (
        f"{message}, and gold never counts as an annotator; "
        "if each annotator has separate files, use --annotator-from"
    )


def _check_choice(option: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise UsageError(f"{option} cannot be {value!r}: {suggest_choice(value, choices)}")


def compute_agreement(
    corpus: Corpus,
    fields: Sequence[str] = (),
    settings: AgreementOptions | None = None,
    by: str | None = None,
) -> Agreement:
    """Return the agreement on `fields` of `corpus`. The result is empty if there is nothing to compare."""
    settings = settings or AgreementOptions()
    combine = partial(combine_judgements, fields=fields, skip_untouched=settings.skip_untouched)
    groups: dict[str, list[DocumentJudgements]] = {}
    if by:
        from .groups import extract_groups

        extracts, groups = extract_groups(corpus, by)
        table, layers = combine(extracts, summary=corpus.read_summary)
    else:
        table, layers = collect_judgements(corpus, fields, skip_untouched=settings.skip_untouched)
    check_candidate_names(settings.candidates, table, layers)
    tables = _split_fields(table)
    keys = _select_fields(
        [*tables, *((name, layer.label_field or "") for name, layer in layers.items())], fields
    )
    # The people's judgements of the whole corpus decide a field's level, in each group too.
    measurements = {
        key: _infer_measurement(people, corpus.options, settings)
        for key, rows in tables.items()
        if key in keys and len(people := _remove_candidates(rows, settings.candidates))
    }
    layer_names = {name for name, layer in layers.items() if (name, layer.label_field or "") in keys}

    def measure_group(tables: dict[FieldKey, JudgementTable], layers: dict[str, SpanLayer]) -> GroupAgreement:
        group = GroupAgreement([], [])
        for key, rows in tables.items():
            if key in measurements and len(people := _remove_candidates(rows, settings.candidates)):
                result = compute_field_agreement(people, measurements[key], settings)
                result.identical_spans_only = result.layer in layers
                result.candidates = run_candidate_tests(rows, measurements[key], settings)
                group.results.append(result)
        group.spans = [
            compute_span_agreement(remove_candidate_spans(layer, settings.candidates), settings)
            for name, layer in layers.items()
            if name in layer_names
        ]
        return group

    whole = measure_group(tables, layers)
    agreement = Agreement(whole.results, whole.spans, by, read_summary=corpus.read_summary)
    for name, group_extracts in groups.items():
        table, layers = combine(group_extracts)
        agreement.groups[name] = measure_group(_split_fields(table), layers)
    return agreement


def _split_fields(table: JudgementTable) -> dict[FieldKey, JudgementTable]:
    return {
        key: table if rows is None else table.take(rows) for key, rows in group_rows_by_field(table).items()
    }


def _remove_candidates(table: JudgementTable, candidates: Sequence[str]) -> JudgementTable:
    return table.take(~table.annotator.build_mask(candidates.__contains__)) if candidates else table


def _select_fields(keys: list[FieldKey], requested_names: Sequence[str]) -> set[FieldKey]:
    if not keys or not requested_names:
        return set(keys)
    return {key for name in requested_names for key in _match_fields(keys, name)}


def _match_fields(keys: list[FieldKey], name: str) -> list[FieldKey]:
    """Return the `keys` that `name` refers to. A field precedes a layer: `genericity` is the name of both."""
    for normalize in (str, str.casefold):
        for template in ("{1}", "{0}.{1}", "{0}"):
            if matches := [key for key in keys if normalize(name) == normalize(template.format(*key))]:
                return matches
    known_names = list(dict.fromkeys(field or layer for layer, field in keys))
    raise UsageError(f"--field {name!r} matches no judged field: {suggest_choice(name, known_names)}")


def _infer_measurement(
    table: JudgementTable, options: ReadOptions, settings: AgreementOptions
) -> Measurement:
    """Return the level of the field in `table`. At `--level ordinal`, a scheme may give the labels' order."""
    order = settings.order
    if settings.level == "ordinal" and not order and options.resources.scheme:
        from ...scheme.loader import load_scheme

        scheme, layer = load_scheme(options.resources).scheme, table.layer[0]
        rules = scheme.layers[layer].fields.get(table.field[0]) if scheme and layer in scheme.layers else None
        order = getattr(rules, "labels", None) or ()
    return infer_field_level(table, options, settings.level, order)
