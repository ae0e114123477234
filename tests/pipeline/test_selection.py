"""`--where` and `--missing` on documents, and options that no reader uses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.exceptions import UsageError
from corpus_tools.model import Argument, Document, OpenItem, OpenJudgement, OpenLayer, Span
from corpus_tools.table.rows import get_rows
from support.cli import run_cli
from support.files import SAMPLES

TABLE = "item,annotator,rating\na,A,0.0\na,B,2\na,C,3\nb,A,4\nb,B,0\nb,C,5\n"


def build_judgement(annotator, label, **ratings):
    return OpenJudgement(annotator, annotator is None, {"label": (label,)}, ratings)


def build_documents():
    spans = [
        OpenItem("s1", spans=[Span(0, 3)], judgements=[build_judgement("A", "PER", confidence=1.0)]),
        OpenItem("s2", spans=[Span(4, 8)], judgements=[build_judgement("A", "LOC")]),
        OpenItem("s3", spans=[Span(0, 3)], judgements=[build_judgement("B", "PER", confidence=2.0)]),
        OpenItem("s4", spans=[Span(0, 3)], judgements=[build_judgement(None, "PER")]),
    ]
    relation = OpenItem(
        "r1", arguments=[Argument("s1"), Argument("s2")], judgements=[build_judgement("A", "in")]
    )
    row = OpenItem("x", judgements=[build_judgement("B", "yes")], extra={"batch": "7"})
    return [
        Document(
            id="one",
            text="Eva Rome",
            metadata={"genre": "news"},
            annotators=("A", "B"),
            layers=[OpenLayer("spans", "span", spans), OpenLayer("relations", "relation", [relation])],
        ),
        Document(
            id="two", metadata={"genre": "blog"}, annotators=("B",), layers=[OpenLayer("rows", "row", [row])]
        ),
    ]


def list_judged_items(**options):
    documents = corpus_tools.read(build_documents(), **options)
    return " ".join(dict.fromkeys(row[2] for document in documents for row in get_rows(document)))


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("annotator=B", "s3 x"),
        ("annotator!=A", "s3 s4 x"),
        ("gold=true", "s4"),
        ("layer=relations", "r1"),
        ("layer!=spans", "x"),
        ("field=confidence", "s1 s3"),
        ("document=two", "x"),
        ("genre!=blog", "s1 s2 s3 s4 r1"),
        ("label!=LOC", "s1 s3 s4 x"),
        ("confidence=2", "s3"),
        ("batch=7.0", "x"),
        (["label=LOC", "label=yes"], "s2 x"),
        ({"label": ["PER", "yes"], "annotator": "B"}, "s3 x"),
        ({"gold": False, "label!": "PER", "document": "one"}, "s2 r1"),
    ],
)
def test_where_selects_judgements_and_leaves_a_valid_corpus(where, expected):
    assert list_judged_items(where=where) == expected
    assert corpus_tools.validate(build_documents(), where=where).errors == 0


def test_where_removes_other_fields_and_annotators():
    (document,) = corpus_tools.read(build_documents(), where=["annotator=A", "field=confidence"])
    assert document.annotators == ("A",)
    assert get_rows(document) == [("one", "spans", "s1", "confidence", "A", False, 1.0)]


@pytest.mark.parametrize("sample", ["sitent", "semcor", "glml", "semeval-metonymy", "semeval-wsd"])
def test_where_partitions_the_fields_of_typed_layers(sample):
    def read_rows(**options):
        return {
            row for document in corpus_tools.read(SAMPLES / sample, **options) for row in get_rows(document)
        }

    rows = read_rows()
    field = min(row[3] for row in rows)
    assert read_rows(where=f"field={field}") == {row for row in rows if row[3] == field}
    assert read_rows(where=f"field!={field}") == {row for row in rows if row[3] != field}


def test_where_selects_sense_items_by_lemma():
    lemma = next(corpus_tools.read(SAMPLES / "semeval-wsd")).senses[0].lemma
    documents = corpus_tools.read(SAMPLES / "semeval-wsd", where={"lemma": lemma})
    assert {item.lemma for document in documents for item in document.senses} == {lemma}


def test_convert_exports_gold_alone_without_loss(tmp_path):
    result = run_cli("convert", SAMPLES / "sitent", "--where", "gold=true", "-o", tmp_path / "gold.jsonl")
    assert result.exit_code == 0 and "judgements that --where leaves out" in result.stderr
    expected = [
        row for document in corpus_tools.read(SAMPLES / "sitent") for row in get_rows(document) if row[5]
    ]
    assert [row for document in corpus_tools.read(tmp_path) for row in get_rows(document)] == expected != []


@pytest.fixture(scope="module")
def table_path(tmp_path_factory):
    (path := tmp_path_factory.mktemp("table") / "t.csv").write_text(TABLE)
    return path


@given(st.sets(st.sampled_from(["annotator!=A", "rating!=0", "item=a", "gold=false", "layer=ratings"])))
def test_where_gives_the_same_rows_on_a_table_and_on_its_documents(table_path, where):
    direct = corpus_tools.judgements(table_path, where=sorted(where))
    from_documents = corpus_tools.judgements(corpus_tools.read(table_path), where=sorted(where))
    assert direct.to_csv() == from_documents.to_csv()


@pytest.mark.parametrize("command", ["validate", "stats", "agree"])
@pytest.mark.parametrize(
    ("where", "message"), [("anotator!=A", "did you mean annotator?"), ("annotator=zzz", "matches nothing")]
)
def test_misspelt_condition_is_a_usage_error(command, where, message):
    result = run_cli(command, SAMPLES / "sitent", "--where", where)
    assert result.exit_code == 2 and message in result.stderr


def test_convert_writes_nothing_for_an_unknown_key(tmp_path):
    result = run_cli("convert", SAMPLES / "sitent", "--where", "zzz!=1", "-o", tmp_path / "out.jsonl")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])


def test_missing_removes_values_and_counts_them():
    assert list_judged_items(missing=["yes", "in"]) == "s1 s2 s3 s4"
    result = corpus_tools.validate(build_documents(), missing=2, scale=(0, 1))
    assert (result.errors, result.read_summary.set_aside) == (0, {"values that --missing names": 1})


@pytest.mark.parametrize("option", ["--item", "--annotator", "--value", "--key"])
def test_option_that_no_reader_uses_is_a_usage_error(option):
    result = run_cli("stats", SAMPLES / "sitent", option, SAMPLES / "README.md")
    assert result.exit_code == 2 and f"{option} does not apply to sitent" in result.stderr


def test_library_error_names_the_keyword():
    with pytest.raises(UsageError, match=r"^`item` does not apply"):
        corpus_tools.stats(SAMPLES / "sitent", item="word")


def test_configured_option_need_not_apply_to_every_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus-tools.toml").write_text('item = "word"')
    assert run_cli("stats", SAMPLES / "sitent").exit_code == 0


def test_top_level_setting_reaches_a_study_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus-tools.toml").write_text('seed = "not a number"')
    result = run_cli("study", "sample", SAMPLES / "sitent", "-o", "out.jsonl")
    assert result.exit_code == 2 and "'not a number' is not a valid integer" in result.stderr
