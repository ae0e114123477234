"""`split` keeps documents, groups and identical texts whole, and balances sizes and labels."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.coercion.verbs import iter_links_with_verbs
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span
from support.cli import list_findings, run_cli
from support.files import SAMPLES

NAMES = ("train", "dev", "test")


def build_document(number, labels, text=None, **metadata):
    items = [
        OpenItem(
            f"T{index}", spans=[Span(0, 4)], judgements=[OpenJudgement(gold=True, labels={"label": (label,)})]
        )
        for index, label in enumerate(labels)
    ]
    layers = [OpenLayer("spans", "span", items)]
    return Document(id=f"d{number}", text=text or f"Text {number}", metadata=metadata, layers=layers)


def write_corpus(directory, documents):
    corpus_tools.write(documents, directory / "corpus.jsonl")
    return directory / "corpus.jsonl"


def read_splits(directory):
    return {name: list(corpus_tools.read(directory / f"{name}.jsonl")) for name in NAMES}


def read_ids(directory):
    return {
        name: sorted(document.id for document in documents)
        for name, documents in read_splits(directory).items()
    }


def test_split_follows_the_ratio_and_the_seed(tmp_path):
    documents = [build_document(number, "A") for number in range(50)]
    source = write_corpus(tmp_path, documents)
    result = run_cli("split", source, "-o", tmp_path / "a", "--json")
    assert [size["documents"] for size in result.json["splits"].values()] == [40, 5, 5]
    corpus_tools.split(source, tmp_path / "other-seed", seed=1)
    corpus_tools.write(documents[::-1], source, force=True)
    corpus_tools.split(source, tmp_path / "reversed", ratio=(8, 1, 1))
    assert read_ids(tmp_path / "a") == read_ids(tmp_path / "reversed") != read_ids(tmp_path / "other-seed")


@settings(max_examples=25)
@given(keys=st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=15), seed=st.integers(0, 9))
def test_documents_groups_and_identical_texts_stay_whole(keys, seed, tmp_path_factory):
    directory = tmp_path_factory.mktemp("split")
    documents = [
        build_document(
            number, "AB"[: 1 + number % 2], f"Text{' ' * (1 + number % 2)}{text}", author=str(author)
        )
        for number, (text, author) in enumerate([*keys, (20, 20), (21, 21), (22, 22)])
    ]
    corpus_tools.split(write_corpus(directory, documents), directory / "out", group="author", seed=seed)
    splits = read_splits(directory / "out").values()
    written = [document for split in splits for document in split]
    assert sorted(written, key=lambda document: int(document.id[1:])) == documents
    for get_key in (lambda document: document.text.split()[1], lambda document: document.metadata["author"]):
        assert sum(len(set(map(get_key, split))) for split in splits) == len(set(map(get_key, documents)))


def test_stratify_balances_documents_with_skewed_labels(tmp_path):
    random = Random(0)
    documents = [
        build_document(
            number, random.choices("ABC", [random.random() ** 3 for _ in "ABC"], k=random.randint(5, 60))
        )
        for number in range(200)
    ]
    result = corpus_tools.split(write_corpus(tmp_path, documents), tmp_path / "out", stratify="label")
    counts = {
        name: Counter(corpus_tools.judgements(tmp_path / f"out/{name}.jsonl")["value"]) for name in NAMES
    }
    assert counts == {name: size.labels for name, size in result.splits.items()}
    for label in "ABC":
        shares = [counts[name][label] / counts[name].total() for name in NAMES]
        assert max(shares) - min(shares) < 0.01
    assert result.splits["test"].share == pytest.approx(0.1, abs=0.01)


def test_table_is_split_by_item(tmp_path):
    rows = [
        f"i{number},Sentence {number // 2},{rater},{'AB'[number < 20]}\n"
        for number in range(40)
        for rater in "xy"
    ]
    (tmp_path / "table.csv").write_text("item,text,annotator,label\n" + "".join(rows))
    corpus_tools.split(tmp_path / "table.csv", tmp_path / "out", stratify="label")
    splits = [document.layers[0].items for [document] in read_splits(tmp_path / "out").values()]
    assert [len(items) for items in splits] == [32, 4, 4]
    assert [len({item.text for item in items}) for items in splits] == [16, 2, 2]
    assert len(corpus_tools.judgements(tmp_path / "out")) == 80


@pytest.mark.parametrize(
    ("sample", "group"), [("semeval-asc", "verb"), ("csv/genericity-means.csv", "lemma")]
)
def test_sentences_keep_their_items_and_offsets(sample, group, tmp_path):
    def count_items(path):
        return Counter(
            (item.id, *map(document.quote, spans))
            for document in corpus_tools.read(path)
            for _, item, spans in document.iter_anchored_items()
        )

    corpus_tools.split(SAMPLES / sample, tmp_path / "out", group=group)
    assert count_items(tmp_path / "out") == count_items(SAMPLES / sample)
    assert list_findings(tmp_path / "out") == []
    groups = [
        {verb for document in documents for _, verb in iter_links_with_verbs(document)}
        | {item.lemma for document in documents for item in document.genericity}
        for documents in read_splits(tmp_path / "out").values()
    ]
    assert all(groups)
    assert sum(map(len, groups)) == len(set().union(*groups))


@pytest.mark.parametrize(
    ("options", "exit_code", "message"),
    [
        (["--ratio", "80"], 2, "--ratio expects"),
        (["--ratio", "nan:1:1"], 2, "--ratio expects"),
        (["--ratio", "1:0:0"], 2, "--ratio expects"),
        (["--stratify", "situation"], 2, "did you mean situation_type?"),
        (["--group", "genres"], 2, "did you mean genre?"),
        ([], 1, "2 indivisible parts, too few for 3 splits"),
        (["--ratio", "1:1", "--to", "bio"], 1, "--allow-loss goes ahead"),
    ],
)
def test_invalid_request_writes_nothing(options, exit_code, message, tmp_path):
    result = run_cli("split", SAMPLES / "sitent", "-o", tmp_path / "out", *options)
    assert (result.exit_code, list(tmp_path.iterdir())) == (exit_code, [])
    assert message in result.stderr


def test_force_never_leaves_a_document_in_two_splits(tmp_path):
    source = write_corpus(tmp_path, [build_document(number, "A") for number in range(20)])
    arguments = ("split", source, "-o", tmp_path / "out", "--to", "brat", "--allow-loss", "--force")
    assert [run_cli(*arguments).exit_code for _ in range(2)] == [0, 0]
    result = run_cli(*arguments, "--seed", 1)
    assert (result.exit_code, len(list(tmp_path.glob("out/*/*.ann")))) == (2, 20)
    assert "left from an earlier output" in result.stderr
