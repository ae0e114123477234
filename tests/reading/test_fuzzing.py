"""Any bytes give documents or a located finding. HYPOTHESIS_PROFILE=long runs many more examples."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.findings import RULES
from corpus_tools.formats import list_formats
from support.files import SAMPLES

FUZZ_TOKENS = [
    *(character.encode() for character in '\n\t ",;|_*<>/&[]{}\0\r²😺'),
    *b'-1 0 1e999 nan 1000000000000 null true [] {} "" 1.5 \\ud800 &#1;'.split(),
    *(b"", b"\xff", b"9" * 30, b"9" * 5000),
]
TARGET_PATTERNS = {
    "word": rb"\w+",
    "value": rb'"[^"]*"|\[[^][]*\]|\{[^{}]*\}',
    "insert": rb".",
    "drop": rb".*\n",
    "repeat": rb".*\n",
    "truncate": rb".",
}
mutation_lists = st.lists(
    st.tuples(
        st.sampled_from(["word", *TARGET_PATTERNS]),
        st.randoms(use_true_random=True),
        st.sampled_from(FUZZ_TOKENS),
    ),
    min_size=1,
    max_size=3,
)


def apply_mutations(content, mutations):
    for operation, random, token in mutations:
        if matches := list(re.finditer(TARGET_PATTERNS[operation], content)):
            match = random.choice(matches)
            replacement = {"insert": token + match[0], "drop": b"", "repeat": match[0] * 2}.get(
                operation, token
            )
            tail = b"" if operation == "truncate" else replacement + content[match.end() :]
            content = content[: match.start()] + tail
    return content


@pytest.mark.parametrize("format_name", [entry.name for entry in list_formats() if entry.reader])
@given(file_index=st.integers(0, 1000), mutations=mutation_lists)
@example(file_index=0, mutations=[])
def test_mutated_sample_gives_documents_or_located_findings(format_name, file_index, mutations):
    with TemporaryDirectory() as directory:
        corpus = shutil.copytree(SAMPLES / format_name, Path(directory, "corpus"))
        files = sorted(path for path in corpus.rglob("*") if path.is_file())
        file = files[file_index % len(files)]
        file.write_bytes(apply_mutations(file.read_bytes(), mutations))
        try:
            validation = corpus_tools.validate(corpus)
        except corpus_tools.DataError as error:
            # The only accepted failure: the mutation made the sample's one input unrecognisable.
            assert mutations and str(error).startswith("no file of a known format")
            assert corpus_tools.validate(file).findings
            return
        assert all(finding.file and finding.line >= 1 for finding in validation.findings)

        documents = list(corpus_tools.read(corpus, skip_invalid=True))
        assert len(documents) == validation.documents
        assert documents or (mutations and validation.findings)
        try:
            assert list(corpus_tools.read(corpus)) == documents
        except corpus_tools.UnreadableError as error:
            assert mutations and error.findings[0].code in validation.counts
        else:
            # Only `validate` checks an export against its own scheme, which can give `unknown-label`.
            assert not any(RULES[code].unreadable for code in validation.counts if code != "unknown-label")
        corpus_tools.stats(corpus, skip_invalid=True).tables()

        # Readers create records without validation, so `write` is what checks them against the model.
        try:
            corpus_tools.write(documents, Path(directory, "stored.jsonl"))
        except corpus_tools.DataError as error:
            assert "lone surrogate" in str(error)
