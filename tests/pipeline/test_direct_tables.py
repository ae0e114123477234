"""`validate` and `stats` give the same result from a table's columns as from its documents."""

import json
import weakref
from unittest import mock

import pytest
from corpus_tools.converters.ratings.common import document_builder, melt, reader
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.exceptions import CorpusToolsError
from corpus_tools.model import OpenJudgement
from corpus_tools.pipeline.corpus import Corpus
from support.files import SAMPLES

SAMPLE_NAMES = [
    "csv/simulated-long.csv",
    "csv/simulated-wide.csv",
    "gorilla",
    "jspsych",
    "mturk",
    "qualtrics",
]
COLUMN_CELLS = {
    "document": ["d1", "d2"],
    "layer": ["first", "second"],
    "item": list("abcdefgh"),
    "field": ["rating", "label"],
    "annotator": ["ann", "bob", "cy", "dee", "eve", "fay", "gold", ""],
    "gold": ["false", "false", "false", "true"],
    "value": ["1", "1", "1", "1", "1", "2", "x", "x|y", ""],
    "seconds": ["3", "4"],
}
HEADERS = [
    ["item", "annotator", "value"],
    ["item", "annotator", "value", "seconds"],
    ["item", "field", "annotator", "value"],
    ["item", "field", "annotator", "value", "seconds"],
    ["document", "layer", "item", "field", "annotator", "gold", "value"],
]


@st.composite
def rating_tables(draw):
    header = draw(st.sampled_from(HEADERS))
    cells = [COLUMN_CELLS[name][: draw(st.integers(1, 12))] for name in header]
    rows = draw(st.lists(st.tuples(*map(st.sampled_from, cells)), min_size=draw(st.integers(1, 40))))
    return "".join(",".join(row) + "\n" for row in [header, *rows])


def compute_results(paths, **options):
    results = []
    for command in (corpus_tools.validate, corpus_tools.stats):
        try:
            result = command(paths, **options)
            results.append((json.dumps(result.as_dict()), result.tables()))
        except CorpusToolsError as error:
            results.append(str(error))
    return results


def assert_paths_agree(paths, **options):
    direct_results = compute_results(paths, **options)
    with mock.patch.object(Corpus, "read_tables", return_value=None):
        assert compute_results(paths, **options) == direct_results


def write_ratings(directory, rows, name="ratings.csv"):
    path = directory / name
    path.write_text("item,annotator,rating\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


@pytest.mark.parametrize("names", [*([name] for name in SAMPLE_NAMES), SAMPLE_NAMES], ids="+".join)
def test_paths_agree_on_samples(names):
    paths = [SAMPLES / name for name in names]
    assert Corpus.from_keywords(paths, {}).read_tables(replaces_documents=True) is not None
    assert_paths_agree(paths)


@settings(deadline=None)
@given(st.lists(rating_tables(), min_size=1, max_size=2), st.sampled_from([(), ["annotator!=bob"]]))
def test_paths_agree_on_generated_tables(tmp_path_factory, tables, where):
    directory = tmp_path_factory.mktemp("tables")
    for index, text in enumerate(tables):
        (directory / f"{index}.csv").write_text(text)
    assert_paths_agree(directory, skip_invalid=True, where=where)


@settings(deadline=None, max_examples=50)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=12))
def test_paths_agree_on_median_rater_count(tmp_path_factory, rater_counts):
    rows = [
        (item, f"r{rater}", item % 3) for item, count in enumerate(rater_counts) for rater in range(count)
    ]
    assert_paths_agree(write_ratings(tmp_path_factory.mktemp("tables"), rows))


@pytest.mark.parametrize(
    "rows",
    [
        [("a", "Ann", 1), ("a", "ann", 2)],
        [("a", "ann", "cafe\u0301"), ("a", "bob", "tea")],
        [("a", "ann", "NA")],
    ],
    ids=["annotator spelling", "decomposed label", "no value"],
)
def test_paths_agree_where_documents_are_needed(tmp_path, rows):
    assert_paths_agree(write_ratings(tmp_path, rows))


def test_validate_and_stats_build_only_suspect_judgements(tmp_path):
    rows = [(item, f"r{rater}", (item + rater) % 7) for item in range(200) for rater in range(5)]
    rows += [(0, "r0", 3), (200, "r1", 2), *((item, "idle", 4) for item in range(5))]
    path = write_ratings(tmp_path, rows)
    with mock.patch.object(document_builder, "OpenJudgement", wraps=OpenJudgement) as constructor:
        assert corpus_tools.stats(path).layers["ratings"]["items"] == 201
        assert constructor.call_count == 0
        findings = corpus_tools.validate(path).findings
    assert [(finding.line, finding.code) for finding in findings] == [
        (1002, "repeated-judgement"),
        (1003, "too-few-ratings"),
        (1004, "constant-rater"),
    ]
    assert 0 < constructor.call_count < 30


@pytest.mark.parametrize("pseudonymise, expected_count", [(None, 4), (True, 3)])
def test_only_published_judgements_of_annotators_share_dicts(tmp_path, pseudonymise, expected_count):
    path = write_ratings(tmp_path, [(item, name, 1) for item in "ab" for name in ("ann", "gold")])
    [document] = Corpus.from_keywords(path, {}, pseudonymise=pseudonymise).iter_documents()
    judgements = [judgement for item in document.layers[0].items for judgement in item.judgements]
    assert [judgement.ratings for judgement in judgements] == [{"rating": 1}] * 4
    assert len({id(judgement.ratings) for judgement in judgements}) == expected_count


def test_columns_are_freed_before_last_document_is_processed(tmp_path):
    references = []

    def melt_and_track(*arguments):
        melted = melt.melt_table(*arguments)
        references.extend(map(weakref.ref, (melted.raw_table, melted.table.number, melted.table.item.codes)))
        return melted

    corpus = Corpus.from_keywords(write_ratings(tmp_path, [("a", "ann", 1), ("b", "bob", 2)]), {})
    with mock.patch.object(reader, "melt_table", melt_and_track):
        [is_freed] = corpus.map(lambda _: [reference() is None for reference in references], parallel=False)
    assert is_freed == [True] * 3


def test_agree_shows_labels_unescaped(tmp_path):
    rows = [("a", "ann", r"S\NP"), ("a", "bob", "N"), ("b", "ann", "N"), ("b", "bob", "N")]
    tables = corpus_tools.agree(write_ratings(tmp_path, rows)).tables()
    labelled_rows = [row for table in tables for row in table.rows if "NP" in str(row)]
    assert len(labelled_rows) == 3
    assert not any("\\\\" in str(cell) for row in labelled_rows for cell in row)
