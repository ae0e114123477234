"""Pseudonyms for the identifiers that reach the page through file names and findings."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from markupsafe import escape

from ..findings import Finding
from ..pipeline.corpus import Corpus
from ..writing.pseudonyms import (
    PSEUDONYM_PATTERN,
    IdentifierReplacer,
    find_identifiers,
    find_path_identifiers,
    make_pseudonym,
)


def pseudonymise_page(page: str, corpus: Corpus, findings: Iterable[Finding]) -> str:
    """Return the HTML `page` without the identifiers in the paths of `corpus` and in `findings`."""
    paths = [file.name for file in corpus.list_files()] + corpus.read_summary.passed_over
    identifiers: set[str] = set()
    for finding in findings:
        paths.append(finding.file)
        identifiers.update(find_identifiers(f"{finding.message} {finding.hint} {finding.item}"))
    file_names = {PurePosixPath(path.removesuffix(".gz")) for path in paths}
    for path in file_names:
        identifiers.update(find_path_identifiers(str(path.with_suffix(""))))
    identifiers.update(find_path_identifiers(str(Path.cwd())))  # the title of the input `.`
    replacements = {str(escape(identifier)): make_pseudonym(identifier) for identifier in identifiers}
    # A file or directory that is named after a rater would reveal the pseudonym, whatever the id looks like.
    if pseudonyms := set(PSEUDONYM_PATTERN.findall(page)):
        for path in file_names:
            if (pseudonym := make_pseudonym(path.stem)) in pseudonyms:
                replacements[str(escape(path.name))] = pseudonym + path.suffix
            if (pseudonym := make_pseudonym(path.parent.name)) in pseudonyms:
                name = escape(path.name)
                replacements[f"{escape(path.parent.name)}/{name}"] = f"{pseudonym}/{name}"
    return IdentifierReplacer(replacements).replace_identifiers(page)
