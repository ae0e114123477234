"""The entry point of `diff`."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import takewhile
from operator import attrgetter, eq
from typing import Unpack

from ...formats import check_reader_options
from ...model import TYPED_LAYERS, Document
from ...options import ExecutionOptions, Invocation, OptionKeywords, Paths, ReadOptions
from ...pipeline.corpus import Corpus
from ...reading.gc_control import pause_gc
from ...scheme.flatten import flatten_document
from ...table.item_context import build_item_excerpts
from .entries import Entry, extract_entries, normalize_text, pair_by_keys, pair_entries
from .result import Change, ChangeKind, Diff
from .versions import DocumentVersion, is_identical, read_versions

_TEXT_EXCERPT_WORDS = 8


def diff(old: Paths, new: Paths, *, keep_ids: bool = False, **options: Unpack[OptionKeywords]) -> Diff:
    """Compare two versions of a corpus, which may be in different formats.

    Documents are matched by id and text, and items by position and text, so renumbering is no change.
    White space is ignored.

    Args:
        old: The earlier version.
        new: The later version.
        keep_ids: Whether to compare raters' real ids instead of the pseudonyms that `convert` writes.
        **options: The options that all commands share. They apply to both versions.

    Returns:
        The counts of added, removed and changed judgement values, and each change with its context.

    Raises:
        UsageError: A path does not exist, or an option is invalid.
        UnreadableError: An input cannot be read and `skip_invalid` is not set.
    """
    read_options = ReadOptions.from_keywords(options, pseudonymise=not keep_ids)
    execution = ExecutionOptions.from_keywords(options)
    old_corpus, new_corpus = (Corpus(paths, read_options, execution) for paths in (old, new))
    format_names = {group.format for corpus in (old_corpus, new_corpus) for group in corpus.input_groups}
    configured_options = options.get("invocation", Invocation()).configured_options
    check_reader_options(read_options, sorted(format_names - {""}), configured_options)
    with pause_gc():
        old_versions, new_versions = read_versions(old_corpus), read_versions(new_corpus)
        keys: list[Callable[[DocumentVersion], Hashable]] = [
            attrgetter("id", "text_digest"),
            attrgetter("text_digest"),
            attrgetter("id"),
        ]
        if len(old_versions) == len(new_versions) == 1:  # such as two tables, named after their files
            keys = [lambda _version: True]
        changes: list[Change] = []
        for pair in pair_by_keys(old_versions, new_versions, keys):
            if not is_identical(*pair):
                documents = (version.load_document() if version else None for version in pair)
                changes += _iter_document_changes(*documents)
    counts = Counter(change.kind for change in changes if change.field or change.kind == "moved")
    totals = counts["added"], counts["removed"], counts["changed"], counts["moved"]
    return Diff(*totals, changes, read_summary=old_corpus.read_summary + new_corpus.read_summary)


def _iter_document_changes(old: Document | None, new: Document | None) -> Iterator[Change]:
    if old is None or new is None:
        document = old or new
        assert document
        yield Change("document removed" if old else "document added", document.id)
        old, new = old or Document(id=document.id), new or Document(id=document.id)
    if (
        old.text == new.text
        and old.get_items_by_layer() == new.get_items_by_layer()
        and old.coercion == new.coercion
    ):
        return
    # A view such as `csv` has no text, which is no change of the text.
    is_same_text = (
        old.text is None or new.text is None or normalize_text(old.text) == normalize_text(new.text)
    )
    if not is_same_text:
        yield _describe_text_change(old, new)
    if _has_typed_layers(old) != _has_typed_layers(new) and (new if _has_typed_layers(old) else old).layers:
        old, new = flatten_document(old), flatten_document(new)  # as an annotation tool's format stores them
    get_excerpts = cache(lambda is_new: build_item_excerpts(new if is_new else old))
    for old_entry, new_entry in pair_entries(
        extract_entries(old), extract_entries(new), is_same_text=is_same_text
    ):
        entry = new_entry or old_entry
        assert entry
        if not entry.values and not (old_entry and new_entry) and (old.text is None) != (new.text is None):
            continue  # a view has no row for a judgement without values
        for change in _iter_entry_changes(new.id, old_entry, new_entry, is_same_text=is_same_text):
            change.layer, change.item, change.annotator = entry.layer, entry.item_id, entry.annotator
            change.context = get_excerpts(new_entry is not None)[entry.layer, entry.item_id]
            if change.kind == "moved":
                assert old_entry
                change.old = get_excerpts(False)[entry.layer, old_entry.item_id]
            yield change


def _has_typed_layers(document: Document) -> bool:
    return any(name in TYPED_LAYERS for name, _ in document.get_items_by_layer())


def _iter_entry_changes(
    document_id: str, old: Entry | None, new: Entry | None, *, is_same_text: bool
) -> Iterator[Change]:
    old_values, new_values = (dict(entry.values) if entry else {} for entry in (old, new))
    if old is None or new is None:
        if not old_values and not new_values:
            yield Change("removed" if old else "added", document_id)
    elif old.position and new.position:
        if old.position != new.position and (is_same_text or old.words != new.words):
            yield Change("moved", document_id)
    elif old.words and new.words and old.words != new.words and not (old.position or new.position):
        yield Change("text changed", document_id)
    for field in old_values | new_values:
        old_value, new_value = old_values.get(field), new_values.get(field)
        if old_value != new_value:
            kind: ChangeKind = "added" if old_value is None else "removed" if new_value is None else "changed"
            yield Change(kind, document_id, field=field, old=old_value, new=new_value)


def _describe_text_change(old: Document, new: Document) -> Change:
    """Return the words of both texts from the first difference on."""
    old_words, new_words = (old.text or "").split(), (new.text or "").split()
    index = sum(takewhile(bool, map(eq, old_words, new_words)))
    old_excerpt, new_excerpt = (
        " ".join(words[index : index + _TEXT_EXCERPT_WORDS]) for words in (old_words, new_words)
    )
    context = " ".join(new_words[max(index - _TEXT_EXCERPT_WORDS, 0) : index])
    return Change("text changed", new.id, old=old_excerpt, new=new_excerpt, context=context)
