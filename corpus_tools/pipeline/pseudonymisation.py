"""Pseudonyms in place of e-mail addresses and worker ids, in every part of a document but its text."""

import re
from collections.abc import Iterable, Iterator

from ..model import Document
from ..model.traversal import iter_records, map_strings
from ..writing.chunks import iter_json_chunks
from ..writing.pseudonyms import (
    IdentifierReplacer,
    find_identifiers,
    find_name_identifiers,
    find_path_identifiers,
    make_pseudonym,
)

_TEXT_FIELDS = ("text", "lemma")
_PERSON_KEY = r"(?:worker|turker|prolific|participant|subject|respondent|annotator|rater|user).?(?:p?id)?"
_PERSON_KEY_PATTERN = re.compile(rf"{_PERSON_KEY}$", re.IGNORECASE)
_URL_PARAMETER_PATTERN = re.compile(rf"{_PERSON_KEY}=(\w+)", re.IGNORECASE)
# Maps each lower-case hexadecimal digit to `0`, so that a substring search finds a Prolific id.
_HEX_DIGITS = bytes.maketrans(b"123456789abcdef", b"0" * 15)


def pseudonymise_document(document: Document, annotators: Iterable[str], kept_names: Iterable[str]) -> int:
    """Replace the personal identifiers in `document`, and return their number.

    Offsets depend on the text, so it is never changed. An identifier that occurs in it is corpus data, and
    is replaced only if it is one of `annotators`. Extras and metadata in `kept_names` keep their values.
    """
    identifiers = {identifier for name in annotators for identifier in find_name_identifiers(name)}
    if not identifiers and not _may_have_identifiers(document):
        return 0
    strings: set[str] = set()
    map_strings(document, lambda string: strings.add(string) or string, skipped_fields=_TEXT_FIELDS)  # type: ignore[func-returns-value]
    candidates = {identifier for string in strings for identifier in _iter_candidates(string)}
    candidates.update(find_path_identifiers(document.id) if document.id in document.file else ())
    texts = [document.text or ""]
    kept_keys = {name.casefold() for name in kept_names}
    attribute_maps = [document.extra, document.metadata]
    for record in iter_records(document):
        texts.append(getattr(record, "text", None) or "")
        attribute_maps.append(record.extra)
    for attributes in attribute_maps:
        for key, value in attributes.items():
            if _PERSON_KEY_PATTERN.search(key):
                identifiers.update(find_name_identifiers(value))
    if candidates - identifiers:
        identifiers |= candidates.difference(find_path_identifiers("\n".join(texts)))
    if not identifiers:
        return 0
    replacer = IdentifierReplacer({identifier: make_pseudonym(identifier) for identifier in identifiers})
    replacements = {string: replacer.replace_identifiers(string) for string in strings}
    for attributes in attribute_maps:
        kept_values = {key: value for key, value in attributes.items() if key.casefold() in kept_keys}
        replaced = map_strings(attributes, lambda string: replacements.get(string, string)) | kept_values
        attributes.clear()
        attributes.update(replaced)
    map_strings(document, replacements.__getitem__, skipped_fields=(*_TEXT_FIELDS, "extra", "metadata"))
    return len(identifiers)


def _iter_candidates(string: str) -> Iterator[str]:
    """Yield the identifiers in `string`. A Prolific id looks like any database id, so it needs a key."""
    yield from find_identifiers(string)
    if "=" in string:
        for value in _URL_PARAMETER_PATTERN.findall(string):
            yield from find_name_identifiers(value)


def _may_have_identifiers(document: Document) -> bool:
    """Return False if a quick search of the serialized `document` rules out every identifier."""
    try:
        chunks = iter_json_chunks(document, exclude_defaults=False, exclude={"text"}, warnings=False)
        return any(map(_may_contain_identifier, chunks))
    except ValueError:  # a lone surrogate, or a value of another type
        return True


def _may_contain_identifier(data: bytes) -> bool:
    return (
        b"0" * 24 in data.translate(_HEX_DIGITS)
        or re.search(rb"A[0-9A-Z]{9}(?<![A-Z]{10})|A[A-Z]{9,19}\d", data) is not None
        or re.search(rb"@(?<=[^\s\"]@)[^\s\"]{1,255}\.", data) is not None
    )
