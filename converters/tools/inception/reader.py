"""Reads a project export, merging the files of all users for each document."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from corpus_tools.exceptions import UnreadableError
from corpus_tools.findings import Rule
from corpus_tools.model import Document
from corpus_tools.reading.file_prefix import FilePrefix
from corpus_tools.reading.files import READ_ERRORS, File
from corpus_tools.reading.rules import UNREADABLE_FILE
from corpus_tools.reading.source import Source, describe_read_error
from corpus_tools.table.resolution import HAS_GOLD_KEY

from .. import uima, webanno_tsv
from ..common.rater_details import remove_rater_details
from ..common.standoff import AnnotatorKey
from ..uima import reader as uima_reader
from ..webanno_tsv import reader as tsv_reader
from .annotator_merge import VersionMerger
from .paths import (
    CURATION,
    INITIAL,
    PSEUDO_USERS,
    get_user_name,
    group_files_by_document,
    is_curation,
    list_project_files,
)
from .project import Project, get_string

WORK_UNREADABLE = Rule(
    "work-unreadable",
    "warning",
    "A user's work on a document is missing from the export, or is only in a form that cannot be read, such "
    "as a .ser file. It is left out, and counted.",
)

_EXPORT_HINT = "export the project again with UIMA CAS XMI as its secondary format"
_UNREADABLE_REASON = "users' documents that are missing or unreadable, as in .ser files"
_PLAIN_TEXT_FORMATS = ("text", "textlines", "pretokenized-textlines")
_READABLE_SUFFIXES = (".xmi", ".json", ".tsv")


def read_documents(source: Source) -> Iterator[Document]:
    project = Project(source)
    source.scheme = project.build_scheme()
    try:
        files_by_document = group_files_by_document(source.file)
        text_files = dict(list_project_files(source.file, "source"))
    except READ_ERRORS as error:
        raise UnreadableError([describe_read_error(source.file, error)]) from error
    _check_readable_files(source, project, [file for group in files_by_document.values() for file in group])
    for name in dict.fromkeys([*project.documents, *files_by_document]):
        reader = _DocumentReader(source, project, name)
        yield reader.read_document(files_by_document.get(name, []), text_files.get(name))


def _check_readable_files(source: Source, project: Project, files: list[File]) -> None:
    """Stop reading if `project` has annotation, but none of it is in `files` in a readable format."""
    if any(file.suffix in (*_READABLE_SUFFIXES, ".zip") for file in files):
        return
    if any(file.stem != INITIAL for file in files):
        message = "all annotation in this export is in .ser files, which only Java reads, or in other formats"
        source.fail(UNREADABLE_FILE, 1, message, _EXPORT_HINT)
    states = (state for by_user in project.annotation_states.values() for state in by_user.values())
    if not files and any(state.is_opened for state in states):
        message = "the project lists annotated documents, but there is no annotation directory beside it"
        source.fail(UNREADABLE_FILE, 1, message, "read the export's zip, or restore its layout")


class _DocumentReader:
    def __init__(self, source: Source, project: Project, name: str) -> None:
        self.source, self.project = source, project
        self.settings = project.documents.get(name)
        self.annotation_states = project.annotation_states.get(name, {})
        self.id = posixpath.join(posixpath.dirname(source.id), name)
        self.has_broken_archive = False

    def read_document(self, files: list[File], source_text_file: File | None) -> Document:
        by_user = self._group_by_user(files)
        initial = [file for name in PSEUDO_USERS for file in by_user.pop(name, [])]
        active_users = {user for user, state in self.annotation_states.items() if state.is_opened}
        active_users -= {*PSEUDO_USERS, CURATION}
        merger = VersionMerger(Document(id=self.id), self.project)
        users = sorted({*by_user, *active_users}, key=lambda user: (user != CURATION, user))
        read_users, unread_users = [], []
        for user in users:
            if reason := self._get_exclusion_reason(user):
                self.source.excluded_counts[reason] += 1
            elif self._merge_user(merger, user, by_user.get(user, [])):
                read_users.append(user)
            else:
                unread_users.append(user)
        text_files = chain(initial, *(files for user, files in by_user.items() if user not in unread_users))
        document = merger.document
        if document.text is None and (file := next(filter(self._is_readable, text_files), None)):
            with self.source.catch_read_errors():
                merger.set_text(self._read_version(file), self.source.open_sidecar(file))
        self._restore_text(document, source_text_file)
        # A user whose file was not read is not listed: they would appear to have annotated nothing.
        annotators = [user for user in read_users if user != CURATION] or unread_users
        document.annotators = tuple(user for user in annotators if user != CURATION)
        if CURATION in read_users:
            document.extra[HAS_GOLD_KEY] = "yes"
        self._add_states(document, unread_users)
        return document

    def _get_exclusion_reason(self, user: str) -> str | None:
        """Return why the work of `user` on this document is not read, or None if it is."""
        if user == CURATION or (annotation_state := self.annotation_states.get(user)) is None:
            return None
        if not annotation_state.is_opened:
            return "files of users who had not opened the document or were locked out"
        if annotation_state.is_unfinished and not self.source.options.include_unfinished:
            return "users' unfinished documents, which --include-unfinished would read"
        return None

    def _group_by_user(self, files: list[File]) -> dict[str, list[File]]:
        by_user: dict[str, list[File]] = {}
        for file in files:
            try:
                members = file.list_files() if file.suffix == ".zip" else [file]
            except READ_ERRORS as error:
                self.source.findings.append(describe_read_error(file, error))
                self.has_broken_archive = True
                continue
            is_curated = is_curation(self.source.file, file)
            for member in (entry for entry in members if entry.basename.lower() != "typesystem.xml"):
                user = CURATION if is_curated else get_user_name(member, self.annotation_states)
                by_user.setdefault(user, []).append(member)
        return by_user

    def _merge_user(self, merger: VersionMerger, user: str, files: list[File]) -> bool:
        if file := next(filter(self._is_readable, files), None):
            with self.source.catch_read_errors():
                annotator_key = AnnotatorKey(gold=True) if user == CURATION else AnnotatorKey(user)
                merger.add_version(self._read_version(file), annotator_key, self.source.open_sidecar(file))
                return True
        elif not self.has_broken_archive:  # a broken zip does not tell whose it is, and has its finding
            subject = "the curation" if user == CURATION else f"the work of {user}"
            problem = (
                f"is only in {files[-1].basename}, which cannot be read" if files else "is not in the export"
            )
            location = self.source.open_sidecar(files[-1]) if files else self.source
            location.report(WORK_UNREADABLE, 1, f"{subject} on {self.id} {problem}", _EXPORT_HINT, value=user)
            self.source.excluded_counts[_UNREADABLE_REASON] += 1
        return False

    def _is_readable(self, file: File) -> bool:
        """Return whether `file` is XMI, JSON CAS or TSV. A corrupt file counts, so that it is reported."""
        if file.suffix not in _READABLE_SUFFIXES:
            return False
        try:
            prefix = FilePrefix(file, self.source.options)
        except READ_ERRORS:
            return True
        return (
            file.suffix == ".xmi"
            or not prefix.first_character
            or webanno_tsv.is_tsv_file(prefix)
            or uima.is_uima_file(prefix)
        )

    def _read_version(self, file: File) -> Document:
        source = replace(self.source.open_sidecar(file), id=self.id)
        if file.suffix == ".tsv":
            return next(tsv_reader.read_documents(source))
        version, *other_views = uima_reader.read_views(source, self.project.types)
        self.source.excluded_counts["further views of users' documents"] += len(other_views)
        return version

    def _restore_text(self, document: Document, source_text_file: File | None) -> None:
        """Use the source text: TSV drops space between sentences, and an unopened document has no CAS."""
        if not source_text_file or get_string(self.settings, "format") not in _PLAIN_TEXT_FORMATS:
            return
        try:
            text = self.source.open_sidecar(source_text_file).read_text()
        except UnreadableError:
            return  # the annotation does not depend on it
        if document.text is None or (
            len(text) >= len(document.text)
            and not text[len(document.text) :].strip()
            and document.sentences
            and all(text[span.begin : span.end] == document.quote(span) for span in document.sentences)
        ):
            document.text = text

    def _add_states(self, document: Document, unread_users: list[str]) -> None:
        if state := get_string(self.settings, "state"):
            document.metadata["state"] = state
        for user, annotation_state in self.annotation_states.items():
            details = annotation_state._asdict()
            remove_rater_details(details, (), self.source)
            document.extra |= {f"{name}:{user}": value for name, value in details.items() if value}
        document.extra |= {f"unreadable:{user}": "true" for user in unread_users}
