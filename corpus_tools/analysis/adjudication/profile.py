"""What adjudicating a document depends on in the rest of the corpus: levels, idle annotators and models."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from ...exceptions import DataError, UsageError
from ...messages import join_names, suggest_choice
from ...model import Document, Value, format_number
from ...options import ReadOptions
from ...pipeline.corpus import Corpus
from ...table.conventions import ANONYMOUS_PREFIX, Level, Measurement, infer_level, is_numeral, is_rating_name
from ...table.corpus_context import CorpusContext, UnsetAttributes
from ...table.judgement_table import JudgementTable
from ...table.participation import Participation
from ...table.resolution import resolve_document
from ...table.resolved_table import FieldKey, group_rows_by_field, infer_field_level, resolve_table
from ...table.rows import Row, get_rows
from ...writing.pseudonyms import find_identifiers, find_name_identifiers
from ..matching.annotations import extract_span_layers
from .dawid_skene import DawidSkeneModel, fit_dawid_skene


@dataclass
class CorpusProfile:
    """The facts about an entire corpus that voting needs. `measurements` has the fields that hold numbers."""

    participation: Participation = field(default_factory=Participation)
    span_layers: set[str] = field(default_factory=set)
    attributes: dict[str, UnsetAttributes] = field(default_factory=dict)
    measurements: dict[FieldKey, Measurement] = field(default_factory=dict)
    models: dict[FieldKey, DawidSkeneModel] = field(default_factory=dict)

    def is_averaged(self, key: FieldKey) -> bool:
        """Return whether the gold of the field `key` is the mean of its values."""
        return key in self.measurements and self.measurements[key].level in ("interval", "ratio")

    def confirms_prediction(self, prediction: "CorpusProfile | None") -> bool:
        """Return whether `prediction`, from `DocumentProfile.predict_profile`, gives the same gold."""
        return prediction is not None and all(map(self.is_averaged, prediction.measurements))


class DocumentProfile(NamedTuple):
    """What one document contributes to the profile. `rows` are the annotators' values."""

    rows: list[Row]
    context: CorpusContext
    span_layers: set[str]

    def predict_profile(self) -> CorpusProfile | None:
        """Return what voting on the document is expected to need of the corpus profile.

        Labels of predefined items need nothing, and a field that is named like a rating is averaged. For
        spans and other numbers, the result is None: they depend on the other documents.
        """
        numeric_fields = {(row[1], row[3]) for row in self.rows if not isinstance(row[6], str)}
        if (
            self.span_layers
            or self.context.answer_counts
            or not all(is_rating_name(name) for _, name in numeric_fields)
        ):
            return None
        return CorpusProfile(measurements={key: infer_level(key[1]) for key in numeric_fields})


def read_profile(corpus: Corpus, levels: Mapping[str, Level], *, fit_models: bool) -> CorpusProfile | None:
    """Return the profile of `corpus`, or None if the first pass that adds gold can collect it.

    Args:
        corpus: The corpus to adjudicate.
        levels: The levels that the user stated, by field name. The key "" applies to all other fields.
        fit_models: Whether to fit a Dawid-Skene model to the labels of each field of predefined items.

    Raises:
        UsageError: `levels` names an unknown field, or the level of a field is ambiguous.
        DataError: `fit_models` is set, and no field is suitable.
    """
    table = corpus.read_table()
    if table is None or (corpus.options.pseudonymise and _has_identifiers(table)):
        if not levels and not fit_models:
            return None
        documents = corpus.map(partial(build_document_profile, keep_all_rows=fit_models))
        return merge_profiles(documents, corpus.options, levels, fit_models=fit_models)
    profile, table = CorpusProfile(), resolve_table(table)
    table = table.take(~table.gold) if table.gold.any() else table
    annotators = table.annotator.remove_unused_categories().categories
    profile.participation.judged_counts.update(filter(None, annotators))
    _measure_fields(profile, table, corpus.options, levels, fit_models=fit_models)
    return profile


def build_document_profile(document: Document, *, keep_all_rows: bool = False) -> DocumentProfile:
    """Return the profile of `document`. Without `keep_all_rows`, it has one row for each value of a field."""
    document = resolve_document(document)
    rows = [row for row in get_rows(document) if not row[5]]
    if not keep_all_rows:
        rows = list({(row[1], row[3], row[6]): row for row in rows}.values())
    return DocumentProfile(rows, CorpusContext.from_document(document), set(extract_span_layers(document)))


def merge_profiles(
    documents: Iterable[DocumentProfile],
    options: ReadOptions,
    levels: Mapping[str, Level],
    *,
    fit_models: bool = False,
) -> CorpusProfile:
    """Return the profile of the corpus of `documents`. See `read_profile` for the arguments and errors."""
    profile = CorpusProfile()
    rows: list[Row] = []
    context = CorpusContext(profile.participation)
    for document in documents:
        rows += document.rows
        context.update(document.context)
        profile.span_layers |= document.span_layers
    profile.attributes = context.find_attributes()
    table = context.mark_scales(JudgementTable.from_rows(rows))
    _measure_fields(profile, table, options, levels, fit_models=fit_models)
    return profile


def _measure_fields(
    profile: CorpusProfile,
    table: JudgementTable,
    options: ReadOptions,
    levels: Mapping[str, Level],
    *,
    fit_models: bool,
) -> None:
    """Add the measurement and, with `fit_models`, the model of each field of `table` to `profile`."""
    rows_by_field = group_rows_by_field(table)
    field_names = [name for _, name in rows_by_field]
    for name in sorted(levels.keys() - {"", *field_names}):
        raise UsageError(f"--level: no annotator judged {name}: {suggest_choice(name, field_names)}")
    for key, rows in rows_by_field.items():
        field_table = table if rows is None else table.take(rows)
        level = levels.get(key[1], levels.get(""))
        if measurement := _measure_numbers(field_table, options, level):
            if measurement.level == "ambiguous" and not fit_models:
                raise UsageError(_describe_ambiguity(field_table, options))
            if measurement.level == "ambiguous":
                measurement = Measurement("nominal", "--method dawid-skene estimates classes")
            profile.measurements[key] = measurement
        has_model = fit_models and key[0] not in profile.span_layers and not profile.is_averaged(key)
        if has_model and (model := _fit_model(field_table)):
            profile.models[key] = model
    if fit_models and rows_by_field and not profile.models:
        raise DataError(
            "--method dawid-skene needs labels that several annotators gave the same predefined items; "
            "for spans and ratings, use --method majority, or --vote if the numbers are classes"
        )


def _has_identifiers(table: JudgementTable) -> bool:
    """Return whether `table` has a name or label that the documents will have as a pseudonym."""
    strings = (*table.layer.categories, *table.field.categories, *table.label.categories)
    return any(list(find_name_identifiers(name)) for name in table.annotator.categories) or any(
        list(find_identifiers(string)) for string in strings
    )


def _measure_numbers(table: JudgementTable, options: ReadOptions, level: Level | None) -> Measurement | None:
    """Return the level of the field in `table`, or None unless each value is a number or a numeral."""
    labels = table.label.take(np.isnan(table.number)).remove_unused_categories().categories
    return infer_field_level(table, options, level) if all(map(is_numeral, labels)) else None


def _describe_ambiguity(table: JudgementTable, options: ReadOptions) -> str:
    """Return the error for a field whose integers may be classes or ratings, with a command for each."""
    name, values = table.field[0], join_names(map(format_number, np.unique(table.number)))
    message = f"{name} holds the integers {values}, which may be classes or ratings; state which"
    if not options.command:
        return (
            f"{message}: level={{{name!r}: 'nominal'}} votes, level={{{name!r}: 'interval'}} takes the mean"
        )
    roles = [("--item", options.item), ("--value", options.value), ("--annotator", [options.annotator or ""])]
    role_words = [word for flag, columns in roles for column in columns if column for word in (flag, column)]
    command = [*options.command, *role_words, "--level"]
    return (
        f"{message}.\n"
        f"For classes, by vote:  {shlex.join([*command, f'{name}=nominal'])}\n"
        f"For ratings, by mean:  {shlex.join([*command, f'{name}=interval'])}"
    )


def _fit_model(table: JudgementTable) -> DawidSkeneModel | None:
    """Return the model of the field in `table`, or None if no item has two judgements."""
    item_keys = table.document.codes.astype(np.int64) * len(table.item.categories) + table.item.codes
    distinct_items, item_codes = np.unique(item_keys, return_inverse=True)
    if len(distinct_items) == len(table):
        return None
    annotators = table.annotator.remove_unused_categories()
    if any(not name or name.startswith(ANONYMOUS_PREFIX) for name in annotators.categories):
        raise DataError(
            f"--method dawid-skene weighs each annotator, but the judgements of {table.field[0]} do not name "
            "theirs: pass --annotator or --annotator-from, or use --method majority"
        )
    is_label = np.isnan(table.number)
    labels = table.label.take(is_label).remove_unused_categories()
    numbers, number_codes = np.unique(table.number[~is_label], return_inverse=True)
    value_codes = np.empty(len(table), np.intp)
    value_codes[is_label], value_codes[~is_label] = labels.codes, len(labels.categories) + number_codes
    values: list[Value] = [*labels.categories, *numbers.tolist()]
    return fit_dawid_skene(item_codes, annotators.codes, value_codes, annotators.categories, values)
