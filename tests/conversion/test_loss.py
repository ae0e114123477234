"""For every format in the registry, the loss table of `convert` lists exactly what the output lacks."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.conversion.fingerprints import extract_facts
from corpus_tools.conversion.loss import UNWRITTEN_DOCUMENTS
from corpus_tools.formats import list_formats
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span, split_labels
from corpus_tools.pipeline.corpus import Corpus
from support.files import SAMPLES
from support.strategies import any_documents, valid_documents

READABLE = {format_.name: format_ for format_ in list_formats() if format_.reader}
TARGETS = {
    name: format_ for name, format_ in READABLE.items() if format_.writer and not format_.writer.count_omitted
}
REDUCED_EXAMPLES = settings(max_examples=settings().max_examples // 3)
TYPED_LAYERS = ("genericity", "senses", "coercion")
ORACLE_CATEGORIES = (
    "texts",
    "sentences",
    "tokens",
    "POS tags of tokens",
    "names of annotators",
    "gold marks",
)
ORACLE_SUFFIXES = ("labels", "ratings")


def get_lost_counts(conversion):
    return {loss.what: loss.count for loss in conversion.lost if loss.what != UNWRITTEN_DOCUMENTS}


def convert_and_read_back(source, target, directory):
    """Convert the path `source`, and return the loss table and the documents in the output."""
    suffix = TARGETS[target].suffix
    output = Path(directory, target, "out" if TARGETS[target].writer.writes_directory else "out" + suffix)
    try:
        conversion = corpus_tools.convert(source, output, to=target, allow_loss=True, keep_ids=True)
    except corpus_tools.DataError as error:
        if "no document fits the format" not in str(error):
            raise
        with pytest.raises(corpus_tools.LossError) as refusal:
            corpus_tools.convert(source, output, to=target, keep_ids=True)
        return get_lost_counts(refusal.value.conversion), []
    try:
        # Annotators who agree get byte-identical files, which would be read once.
        with mock.patch("corpus_tools.pipeline.discovery.find_copies", return_value=set()):
            documents = list(corpus_tools.read(output))
    except corpus_tools.DataError:  # the format of a file without annotation may be undetectable
        paths = [output] if output.is_file() else output.rglob("*" + suffix)
        documents = [
            document
            for path in paths
            for document in corpus_tools.read(path, format=target, skip_invalid=True)
        ]
    return get_lost_counts(conversion), documents


def write_native(documents, directory):
    corpus_tools.write(documents, path := Path(directory, "source.jsonl"))
    return path


def normalize_text(text):
    return "".join(character for character in text if character != "_" and not character.isspace())


def iter_annotations(document):
    """Yield (category, key) pairs. This is the oracle, so it uses nothing from `corpus_tools.conversion`."""
    if document.text and document.text.strip():
        yield "texts", normalize_text(document.text)
    for name, value in document.metadata.items():
        yield f"metadata ({name})", value
    for sentence in document.sentences:
        yield "sentences", normalize_text(document.quote(sentence))
    for token in document.tokens:
        yield "tokens", (form := normalize_text(document.quote(token)))
        if token.pos:
            yield "POS tags of tokens", (form, token.pos)
    for layer_name, item, spans in document.iter_anchored_items():
        text = normalize_text("".join(map(document.quote, spans))) or normalize_text(
            getattr(item, "text", "") or ""
        )
        for summary in item.get_summaries():
            yield "means of ratings", (text, summary.field, summary.mean, summary.sd, summary.count)
        for judgement in item.judgements:
            is_bare_row = layer_name not in TYPED_LAYERS and not (item.text or item.spans or item.arguments)
            has_extras = any(not name.startswith("layout:") for name in judgement.extra)
            is_empty = not (judgement.gold or judgement.get_field_values() or has_extras)
            if is_bare_row and is_empty and judgement.annotator in document.annotators:
                continue
            if judgement.annotator:
                yield "names of annotators", (text, judgement.annotator)
            if judgement.gold:
                yield "gold marks", text
            for field, value in judgement.get_field_values():
                if isinstance(value, str):
                    yield f"{field} labels" if layer_name in TYPED_LAYERS else "labels", (text, value)
                else:
                    yield "ratings", (text, field, value)


def iter_values(document):
    """Yield each single label or number with the letters that it annotates, regardless of its layer."""
    for _, item, spans in document.iter_anchored_items():
        letters = "".join(filter(str.isalnum, "".join(map(document.quote, spans))))
        for judgement in item.judgements:
            for _, value in judgement.get_field_values():
                for label in split_labels(value) if isinstance(value, str) else [value]:
                    yield "values", (letters, label)


def count_missing(extract, expected_documents, actual_documents):
    """Count, by category, the pairs that `extract` returns for the expected but not the actual documents."""
    expected, actual = (
        sum((Counter(extract(document)) for document in documents), Counter())
        for documents in (expected_documents, actual_documents)
    )
    return Counter(category for category, _ in (expected - actual).elements())


def match_documents(expected, actual, target, directory):
    """Return each of `expected` in a list, with the documents of `actual` that it was written as.

    Formats rename, divide and drop documents, so each is converted alone to learn which copies are its own.
    """
    if len(expected) == 1 or TARGETS[target].native:
        return [(expected, actual)]
    unmatched, matches = list(actual), []
    for document in expected:
        with TemporaryDirectory(dir=directory) as own_directory:
            copies = convert_and_read_back(write_native(document, own_directory), target, own_directory)[1]
        matches.append(([document], []))
        for copy in copies:
            annotations = Counter(iter_annotations(copy))
            index = [Counter(iter_annotations(other)) for other in unmatched].index(annotations)
            matches[-1][1].append(unmatched.pop(index))
    assert not unmatched
    return matches


def adapt_documents(documents, target):
    return list(map(TARGETS[target].writer.adapt or (lambda document: document), documents))


def is_oracle_category(category):
    if category.startswith("extras"):
        return False
    return (
        category in ORACLE_CATEGORIES or category.endswith(ORACLE_SUFFIXES) or category.startswith("metadata")
    )


def assert_loss_is_exact(source, documents, target, directory):
    """Convert `source`, which contains `documents`, and compare the loss table with the output."""
    lost, actual = convert_and_read_back(source, target, directory)
    # Over the whole corpus, what one document gains would mask what another loses.
    matches = match_documents(adapt_documents(documents, target), actual, target, directory)

    def count_missing_by_document(extract):
        return sum((count_missing(extract, *match) for match in matches), Counter())

    covered = {category: count for category, count in lost.items() if is_oracle_category(category)}
    assert covered == count_missing_by_document(iter_annotations)
    if count_missing_by_document(iter_values):
        assert any(category.endswith(ORACLE_SUFFIXES) for category in lost)
    # For the other categories: the in-memory read-back must agree with the files on disk.
    assert lost == count_missing_by_document(extract_facts)
    if TARGETS[target].native:
        assert (actual, lost) == (documents, {})


@pytest.mark.parametrize("target", TARGETS)
@REDUCED_EXAMPLES
@given(document=valid_documents(), source=st.sampled_from(list(TARGETS)))
def test_convert_reports_exact_loss_for_generated_documents(target, document, source):
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        if documents := convert_and_read_back(write_native(document, first), source, first)[1][:1]:
            assert_loss_is_exact(write_native(documents, second), documents, target, second)


def read_sample(name):
    """Return the documents as a command that writes a corpus reads them: without columns about raters."""
    return list(Corpus.from_keywords(SAMPLES / name, {}, pseudonymise=False).iter_documents())


@pytest.mark.parametrize("target", TARGETS)
def test_convert_reports_all_loss_for_the_combined_samples(target, tmp_path):
    documents = [document for source in READABLE for document in read_sample(source)]
    for index, document in enumerate(documents):
        document.id = f"{document.id}-{index}"
    lost, actual = convert_and_read_back(write_native(documents, tmp_path), target, tmp_path)
    expected = adapt_documents(documents, target)
    # A gain in one document can mask a loss in another, so the table may count more than is missing.
    assert not count_missing(iter_annotations, expected, actual) - Counter(lost)
    # The comments of a CoNLL file change when the line that starts a document is added.
    assert set(count_missing(extract_facts, expected, actual) - Counter(lost)) <= {"extras (comments)"}


@pytest.mark.parametrize("source", READABLE)
def test_convert_reports_exact_loss_for_every_pair_of_formats(source, tmp_path):
    documents = read_sample(source)
    for target in TARGETS:
        assert_loss_is_exact(SAMPLES / source, documents, target, tmp_path)


@pytest.mark.parametrize("target", TARGETS)
@REDUCED_EXAMPLES
@given(document=any_documents)
def test_convert_accepts_every_schema_valid_document(target, document):
    with TemporaryDirectory() as directory:
        assert_loss_is_exact(write_native(document, directory), [document], target, directory)


def test_convert_writes_nothing_if_loss_is_not_allowed(tmp_path):
    item = OpenItem("T1", spans=[Span(0, 4)], judgements=[OpenJudgement("A", labels={"label": ("BIRD",)})])
    document = Document(id="d", text="wren", layers=[OpenLayer("spans", "span", [item])])
    source = write_native(document, tmp_path)
    with pytest.raises(corpus_tools.LossError) as raised:
        corpus_tools.convert(source, tmp_path / "out.conllu", to="conllu")
    lost = {loss.what: loss.count for loss in raised.value.conversion.lost}
    assert (lost["spans and rows"], lost["labels"], lost["names of annotators"]) == (1, 1, 1)
    assert list(tmp_path.iterdir()) == [source]
