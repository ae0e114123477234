"""The pass over a corpus that adds gold, logs the outcomes and writes the documents."""

from collections.abc import Callable, Generator, Hashable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from ...conversion.api import Conversion, EncodedDocument, encode_document, write_parts
from ...exceptions import DataError
from ...formats import Format
from ...model import Document
from ...options import StrPath
from ...pipeline.corpus import Corpus
from ...table.resolution import HAS_GOLD_KEY, is_gold, resolve_document
from ..matching.annotations import extract_span_layers
from .gold import share_gold_dicts
from .profile import DocumentProfile, build_document_profile, merge_profiles
from .span_voting import SpanAdjudicator
from .tie import AdjudicationLog, Tie
from .voting import AdjudicationOptions, Adjudicator
from .worksheet import WorksheetRow, parse_decisions


class _ProcessedDocument(NamedTuple):
    profile: DocumentProfile | None
    log: AdjudicationLog
    encoded: EncodedDocument | None


class _StalePassError(Exception):
    """A pass found a profile or decisions that it did not apply, so its output must be discarded."""


@dataclass
class GoldPass:
    """Adjudicates `corpus` with the decisions in `rows`. `write_corpus` fills the last three attributes."""

    corpus: Corpus
    options: AdjudicationOptions
    has_profile: bool
    """Whether `options.profile` is that of `corpus`. Otherwise the first pass collects it."""
    rows: Sequence[WorksheetRow]
    stage_worksheet: Callable[[list[Tie]], list[str]]
    """Receives the open ties before the output is committed, and returns the paths of their worksheets."""
    log: AdjudicationLog = field(default_factory=AdjudicationLog)
    open_ties: list[Tie] = field(default_factory=list)
    worksheets: list[str] = field(default_factory=list)

    def write_corpus(self, output: StrPath, target: Format, *, allow_loss: bool, force: bool) -> Conversion:
        """Write the corpus with gold to `output`, and return the result of the conversion.

        A decision is validated against its tie and may create further ties, such as on the label of an
        accepted span. The pass is therefore repeated until no new decision applies.
        """
        encode = partial(encode_document, format_name=target.name, options=self.corpus.options)
        while not self.log.outcomes and any(row.decision for row in self.rows):
            with suppress(_StalePassError):
                list(self._iter_parts(None))
        inputs = self.corpus.list_input_paths()
        while True:
            with suppress(_StalePassError), closing(self._iter_parts(encode)) as parts:
                conversion = Conversion(target.name, str(output))
                write_parts({"": parts}, conversion, inputs, allow_loss=allow_loss, force=force)
                return conversion

    def _iter_parts(
        self, encode: Callable[[Document], EncodedDocument] | None
    ) -> Generator[EncodedDocument, None, None]:
        """Yield each document with gold, unless `encode` is None. Then check the log of the whole corpus."""
        log, profiles = AdjudicationLog(), []
        process_document = partial(_process_document, self.options, encode, has_profile=self.has_profile)
        with closing(self.corpus.map(process_document)) as results:
            for profile, document_log, encoded in results:
                if profile:
                    profiles.append(profile)
                log.update(document_log)
                if encoded:
                    yield encoded
        if not self.has_profile:
            merged = merge_profiles(profiles, self.corpus.options, {})
            self.options, self.has_profile = replace(self.options, profile=merged), True
            if not all(merged.confirms_prediction(profile.predict_profile()) for profile in profiles):
                raise _StalePassError
        self.log = log
        self._check_log()
        if encode:
            self.open_ties = [tie for tie in self.log.ties if tie.key not in self.options.decisions]
            self.worksheets = self.stage_worksheet(self.open_ties)

    def _check_log(self) -> None:
        """Raise `DataError` if nothing was decided, and `_StalePassError` after adding new decisions."""
        log, applied_decisions = self.log, self.options.decisions
        if not log.outcomes:
            message = (
                "there are no annotators' judgements to derive gold from; "
                "if each annotator has separate files, use --annotator-from"
            )
            raise DataError(self.corpus.explain_empty(message))
        decisions = parse_decisions(self.rows, {tie.key: tie for tie in log.ties}, log.field_values)
        if decisions.keys() - applied_decisions.keys():
            self.options = replace(self.options, decisions={**applied_decisions, **decisions})
            raise _StalePassError
        if log.ties and not applied_decisions and any(row.decision for row in self.rows):
            path = self.rows[0].location.file
            raise DataError(
                f"--decisions {path} decides none of this corpus's ties; it may be for another corpus"
            )


def _process_document(
    options: AdjudicationOptions,
    encode: Callable[[Document], EncodedDocument] | None,
    document: Document,
    *,
    has_profile: bool,
) -> _ProcessedDocument:
    """Add gold to `document` and encode it. Without `has_profile`, do so only if that can be predicted."""
    profile = None if has_profile else build_document_profile(document)
    if profile:
        if (prediction := profile.predict_profile()) is None:
            return _ProcessedDocument(profile, AdjudicationLog(), None)
        options = replace(options, profile=prediction)
    log = _adjudicate_document(options, document)
    return _ProcessedDocument(profile, log, encode(document) if encode else None)


def _adjudicate_document(options: AdjudicationOptions, document: Document) -> AdjudicationLog:
    """Add gold to `document` in place, and return the log."""
    for _, items in document.get_items_by_layer():
        for item in items:
            for judgement in item.judgements:
                judgement.gold = is_gold(judgement)
    adjudicator, span_layers = Adjudicator(document, options), extract_span_layers(document)
    shared_dicts: dict[Hashable, Any] = {}
    layers = zip(document.get_items_by_layer(), resolve_document(document).get_items_by_layer(), strict=True)
    for (layer, items), (_, resolved_items) in layers:
        if layer not in span_layers:
            for item, resolved_item in zip(items, resolved_items, strict=True):
                adjudicator.resolve_predefined_item(layer, item, resolved_item)
                share_gold_dicts(item, shared_dicts)
    if (
        options.profile.span_layers
        and (span_adjudicator := SpanAdjudicator(adjudicator, span_layers)).annotators
    ):
        span_adjudicator.resolve_layers()
        document.extra = document.extra | {HAS_GOLD_KEY: "yes"}
    return adjudicator.log
