"""`bio` is read in its common variants, and written as spaCy and seqeval expect it."""

import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span
from support.cli import list_findings
from support.files import SAMPLES

TEXT = "Dr. Ada Lee's lab is in New York.\r\n\r\nThe  pro-EU café shut."
ENTITIES = [(4, 11, "PER"), (24, 32, "LOC"), (46, 48, "ORG")]


def build_document(text, entities):
    items = [
        OpenItem(
            f"T{index}", spans=[Span(begin, end)], judgements=[OpenJudgement(labels={"label": (label,)})]
        )
        for index, (begin, end, label) in enumerate(entities)
    ]
    return Document(id="d", text=text, layers=[OpenLayer("spans", "span", items)])


def read_entities(path):
    return [
        (document.quote(spans[0]), item.judgements[0].labels["label"][0])
        for document in corpus_tools.read(path)
        for _, item, spans in document.iter_anchored_items()
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Ada B-PER\nLee I-PER\nleft O\nRome B-LOC\n",
        "\ufeffAda\tB-PER\r\nLee\tI-PER\r\nleft\tO\r\nRome\tB-LOC",
        "-DOCSTART- -X- -X- O\n\nAda NNP I-NP I-PER\nLee NNP I-NP I-PER\nleft VBD I-VP O\n"
        "Rome NNP I-NP I-LOC\n",
        "Ada B-PER\nLee E-PER\nleft O\nRome S-LOC\n",
        "Ada B-PER\nLee L-PER\n# O\nRome U-LOC\n",
        "# sent_id = 1\n1\tAda\tB-PER\n2\tLee\tI-PER\n3\tleft\tO\n4\tRome\tB-LOC\n",
    ],
)
def test_variants_give_the_same_entities(content, tmp_path):
    (tmp_path / "train.txt").write_bytes(content.encode())
    assert read_entities(tmp_path) == [("Ada Lee", "PER"), ("Rome", "LOC")]
    assert list_findings(tmp_path) == []


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a B-X\nb O\nc I-X\nd I-X\n", [("ill-formed-tags", 3)]),
        ("a B-X\nb I-Y\n\nc I-Y\n", [("ill-formed-tags", 2), ("ill-formed-tags", 4)]),
        ("a S-X\nb B-X\nc O\n", [("ill-formed-tags", 2)]),
        ("a B-X\nb PER\nc d O\n", [("schema-violation", 2), ("schema-violation", 3)]),
    ],
)
def test_ill_formed_rows_are_findings(content, expected, tmp_path):
    (tmp_path / "a.bio").write_text(content)
    assert list_findings(tmp_path / "a.bio") == expected


def test_sample_is_written_back_unchanged(tmp_path):
    corpus_tools.convert(SAMPLES / "bio", tmp_path / "out.bio", to="bio")
    assert (tmp_path / "out.bio").read_bytes() == (SAMPLES / "bio/entities.bio").read_bytes()


@given(text=st.text("ab .'\n#é-\u00a0", min_size=1, max_size=20), data=st.data())
def test_disjoint_spans_are_written_without_loss(text, data, tmp_path_factory):
    offsets = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    entities = [(begin, end, "X") for begin, end in pairwise(offsets) if text[begin:end].strip()]
    path = tmp_path_factory.mktemp("bio") / "out.bio"
    corpus_tools.write(build_document(text, entities), path, to="bio")
    assert [words.replace(" ", "") for words, _ in read_entities(path)] == [
        "".join(text[begin:end].split()) for begin, end, _ in entities
    ]


def test_overlap_is_counted_as_loss_and_the_longer_span_is_kept(tmp_path):
    document = build_document(TEXT, [(28, 32, "CITY"), (24, 32, "LOC")])
    conversion = corpus_tools.write(document, tmp_path / "out.bio", to="bio", allow_loss=True)
    assert {loss.what: loss.count for loss in conversion.lost}["spans and rows"] == 1
    assert read_entities(tmp_path / "out.bio") == [("New York", "LOC")]


def test_spacy_convert_accepts_the_output(tmp_path):
    spacy = pytest.importorskip("spacy")
    corpus_tools.write([build_document(TEXT, ENTITIES)] * 2, tmp_path / "out.conll", to="bio")
    subprocess.run([sys.executable, "-m", "spacy", "convert", tmp_path / "out.conll", tmp_path], check=True)
    documents = spacy.tokens.DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("en").vocab)
    expected = [(TEXT[begin:end], label) for begin, end, label in ENTITIES]
    assert [[(span.text, span.label_) for span in document.ents] for document in documents] == [expected] * 2


def test_seqeval_accepts_the_output_as_strict_iob2(tmp_path):
    scheme = pytest.importorskip("seqeval.scheme")
    corpus_tools.write(build_document(TEXT, ENTITIES), tmp_path / "out.bio", to="bio")
    sentences = (tmp_path / "out.bio").read_text(encoding="utf-8").strip().split("\n\n")[1:]
    tags = [[line.split()[-1] for line in sentence.splitlines()] for sentence in sentences]
    entities = scheme.Entities(tags, scheme.IOB2).entities
    assert [[entity.tag for entity in sentence] for sentence in entities] == [["PER", "LOC"], ["ORG"]]
