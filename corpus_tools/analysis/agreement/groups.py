"""Collects the judgements of each group of `agree --by`, in the same pass as those of the whole corpus."""

from collections import defaultdict
from functools import partial

from ...exceptions import UsageError
from ...model import Document
from ...options import ReadOptions
from ...pipeline.corpus import Corpus
from ..statistics.grouping import format_key_hint, split_by_group
from .collect import DocumentJudgements, extract_judgements


def extract_groups(
    corpus: Corpus, key: str
) -> tuple[list[DocumentJudgements], dict[str, list[DocumentJudgements]]]:
    """Return the judgements of each document of `corpus`, and their subsets for each value of `key`.

    Raises:
        UsageError: No document or item has `key`.
    """
    extracts = []
    groups: defaultdict[str, list[DocumentJudgements]] = defaultdict(list)
    available_keys: set[str] = set()
    for extract, subsets, document_keys in corpus.map(partial(_extract_subsets, key, corpus.options)):
        extracts.append(extract)
        available_keys |= document_keys
        for name, subset in subsets.items():
            groups[name].append(subset)
    if available_keys and key.lower() not in map(str.lower, available_keys):
        raise UsageError(
            f"--by: no document or item has the key {key}: {format_key_hint(key, available_keys)}"
        )
    return extracts, dict(sorted(groups.items()))


def _extract_subsets(
    key: str, options: ReadOptions, document: Document
) -> tuple[DocumentJudgements, dict[str, DocumentJudgements], set[str]]:
    extract = extract_judgements(document)
    groups, available_keys = split_by_group(document, key, options)
    subsets = {}
    for name, subset in groups.items():
        # Whoever worked on the document worked on each group of its items, even if they marked none.
        subsets[name] = extract if subset is document else extract_judgements(subset)
        subsets[name].spans.annotators.update(extract.spans.annotators)
        subsets[name] = subsets[name]._replace(context=extract.context)
    return extract, subsets, available_keys
