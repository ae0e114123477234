"""Removes from documents in memory what a table's reader omits when it reads for a writer."""

import json
from contextlib import suppress
from typing import Any

from ..messages import join_names
from ..model import Document, OpenItem
from ..model.extra_keys import UNPUBLISHED_KEY
from ..options import OptionKeywords, Paths
from ..pipeline.corpus import Corpus
from ..pipeline.objects import copy_documents, list_inputs
from ..results.base import ReadSummary
from ..writing.pseudonyms import PSEUDONYM_PATTERN, make_pseudonym


def open_published_corpus(paths: Paths, options: OptionKeywords, *, keep_ids: bool) -> Corpus:
    """Return the corpus at `paths` for a command that writes it. The caller's documents are not modified."""
    inputs: Any = list_inputs(paths)
    summary = ReadSummary()
    for index, element in enumerate(inputs):
        if isinstance(element, Document) and UNPUBLISHED_KEY in element.extra:
            inputs[index] = remove_unpublished(next(copy_documents([element])), summary, keep_ids=keep_ids)
    corpus = Corpus.from_keywords(inputs, options, pseudonymise=not keep_ids)
    for note in summary.get_notes():
        corpus.read_summary.add_note(note)
    return corpus


def remove_unpublished(document: Document, summary: ReadSummary, *, keep_ids: bool) -> Document:
    """Remove what `UNPUBLISHED_KEY` lists from `document` in place, note it in `summary`, and return it."""
    listed: dict[str, Any] = {}
    with suppress(KeyError, TypeError, ValueError):
        listed = dict(json.loads(document.extra.pop(UNPUBLISHED_KEY)))
    extras, fields = listed.get("extras", []), listed.get("fields", [])
    if extras or fields:
        for layer in document.layers:
            layer.items = [item for item in layer.items if _remove_columns(item, extras, fields)]
        summary.add_note(
            f"Left out columns that may be about raters ({join_names([*extras, *fields])}); "
            "pass keep_columns to read() to keep them."
        )
    if listed.get("worker_ids") and not keep_ids:
        _replace_annotators(document)
        summary.add_note("Worker ids were replaced with pseudonyms; --keep-ids keeps them.")
    return document


def _remove_columns(item: OpenItem, extras: list[str], fields: list[str]) -> bool:
    """Remove `extras` and `fields` from `item`, and return False if that removed its last judgement."""
    item.extra = {name: value for name, value in item.extra.items() if name not in extras}
    had_judgements, kept_judgements = bool(item.judgements), []
    for judgement in item.judgements:
        had_values = bool(judgement.labels or judgement.ratings)
        judgement.extra = {name: value for name, value in judgement.extra.items() if name not in extras}
        judgement.labels = {name: value for name, value in judgement.labels.items() if name not in fields}
        judgement.ratings = {name: value for name, value in judgement.ratings.items() if name not in fields}
        if judgement.labels or judgement.ratings or not had_values:
            kept_judgements.append(judgement)
    item.judgements = kept_judgements
    return bool(kept_judgements) or not had_judgements


def _replace_annotators(document: Document) -> None:
    items = (item for _, layer_items in document.get_items_by_layer() for item in layer_items)
    judgements = [judgement for item in items for judgement in item.judgements]
    names = filter(None, {judgement.annotator for judgement in judgements}.union(document.annotators))
    pseudonyms = {name: make_pseudonym(name) for name in names if not PSEUDONYM_PATTERN.fullmatch(name)}
    for judgement in judgements:
        judgement.annotator = pseudonyms.get(judgement.annotator or "", judgement.annotator)
    document.annotators = tuple(pseudonyms.get(name, name) for name in document.annotators)
    if any(name in document.id for name in pseudonyms):
        document.id = "ratings"
