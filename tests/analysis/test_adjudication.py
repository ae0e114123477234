"""`adjudicate`: voting, worksheets and decisions."""

import csv
from statistics import multimode

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.model import Coercion, Document, Mention, ReadingJudgement, SenseItem, SenseJudgement, Span
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.span_builders import ANN, ANN_LI, BO, LI, ROME, TEXT, build_span_document, write_corpus
from support.strategies import any_documents


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_votes(tmp_path, **items):
    rows = (
        f"{item},r{index},{value}\n" for item, values in items.items() for index, value in enumerate(values)
    )
    (tmp_path / "votes.csv").write_text("item,annotator,value\n" + "".join(rows))
    return "votes.csv"


def run_adjudicate(path, *arguments):
    return run_cli("adjudicate", path, "-o", "gold.xml", "--force", "--json", *arguments)


def read_gold_values(path="gold.xml"):
    table = corpus_tools.judgements(path)
    return {(row.item, row.field): row.value for row in table[table.gold].itertuples()}


def read_gold_annotations():
    [document] = corpus_tools.read("gold.xml")
    return [
        ("+".join(map(document.quote, spans)), *(value for _, value in judgement.get_field_values()))
        for _, item, spans in document.iter_anchored_items()
        for judgement in item.judgements
        if judgement.gold
    ]


def read_csv_rows(name="gold.worksheet.csv"):
    with open(name, encoding="utf-8-sig", newline="") as stream:  # noqa: PTH123
        return list(csv.DictReader(stream))


def fill_in_decisions(*decisions, name="gold.worksheet.csv", delimiter=","):
    rows = [
        row | {"decision": decision} for row, decision in zip(read_csv_rows(name), decisions, strict=True)
    ]
    with open(name, "w", encoding="utf-8", newline="") as stream:  # noqa: PTH123
        writer = csv.DictWriter(stream, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(reversed(rows))
    return "--decisions", name


def test_majority_vote_keeps_every_judgement_and_leaves_ties_open(tmp_path):
    result = run_adjudicate(write_votes(tmp_path, a="xxx", b="xyy", c="xy", d="x", e="xxyz")).json
    assert read_gold_values() == {
        ("a", "value"): "x",
        ("b", "value"): "y",
        ("d", "value"): "x",
        ("e", "value"): "x",
    }
    assert result["layers"] == {"ratings": {"value": {"unanimous": 1, "majority": 2, "open": 1, "single": 1}}}
    assert [(row["item"], row["votes"]) for row in read_csv_rows()] == [("c", "x: r0; y: r1")]
    assert (~corpus_tools.judgements("gold.xml").gold).sum() == 13
    assert [tie["item"] for tie in run_adjudicate("votes.csv", "--absolute").json["ties"]] == ["c", "e"]


def test_adjudicate_summarizes_ratings_with_mean_sd_and_count(tmp_path):
    run_adjudicate(write_votes(tmp_path, a=[1, 1, 4], b=[2]), "--level", "interval")
    [document] = corpus_tools.read("gold.xml")
    means = [
        (summary.mean, summary.sd, summary.count)
        for item in document.layers[0].items
        for summary in item.summaries
    ]
    assert means == [pytest.approx((2, 3**0.5, 3)), (2, None, 1)]
    assert not (tmp_path / "gold.worksheet.csv").exists()
    run_adjudicate("votes.csv", "--vote")
    assert read_gold_values() == {("a", "value"): 1, ("b", "value"): 2}


@pytest.mark.parametrize("delimiter", ",;\t")
def test_decisions_tolerate_changes_by_a_spreadsheet(tmp_path, delimiter):
    path = write_votes(tmp_path, a=["True", "False"], b=["+x", "y"], c=["y", "True"], d=["y", "+x"])
    run_adjudicate(path)
    assert read_csv_rows()[1]["choices"] == "'+x or y"
    result = run_adjudicate(path, *fill_in_decisions("TRUE", " +X ", "new:z", "", delimiter=delimiter)).json
    assert list(read_gold_values().values()) == ["True", "+x", "z"]
    assert ([tie["item"] for tie in result["ties"]], result["worksheets"]) == (["d"], ["gold.worksheet.csv"])


def test_decisions_are_read_from_a_workbook(tmp_path):
    import openpyxl

    run_adjudicate(write_votes(tmp_path, a=[1, 2.5]), "--vote")
    workbook = openpyxl.Workbook()
    for row in (["My decisions"], ["Key", "Decision"], [read_csv_rows()[0]["key"], 2.5]):
        workbook.active.append(row)
    workbook.save("decided.xlsx")
    run_adjudicate("votes.csv", "--vote", "--decisions", "decided.xlsx")
    assert read_gold_values() == {("a", "value"): 2.5}


def test_typo_in_a_decision_is_reported_with_its_line(tmp_path):
    run_adjudicate(write_votes(tmp_path, a=["generic", "specific"]))
    result = run_adjudicate("votes.csv", *fill_in_decisions("genric"))
    assert result.exit_code == 1
    assert 'gold.worksheet.csv:2: no annotator gave "genric" (did you mean generic?)' in result.stderr


def test_worksheet_is_utf8_regardless_of_the_corpus_encoding(tmp_path):
    (tmp_path / "votes.csv").write_text("item,annotator,value\na,A,é\na,B,è\n", encoding="latin-1")
    run_adjudicate("votes.csv", "--encoding", "latin-1")
    run_adjudicate("votes.csv", "--encoding", "latin-1", *fill_in_decisions("é"))
    assert read_gold_values() == {("a", "value"): "é"}
    assert "save it as CSV UTF-8" in run_adjudicate("votes.csv", "--decisions", "votes.csv").stderr


def test_worksheet_with_decisions_is_not_overwritten(tmp_path):
    run_adjudicate(write_votes(tmp_path, a="xy"))
    fill_in_decisions("x")
    assert "contains decisions" in run_adjudicate("votes.csv").stderr
    assert read_csv_rows()[0]["decision"] == "x"


def test_adjudicate_rejects_the_worksheet_of_another_corpus(tmp_path):
    run_adjudicate(write_votes(tmp_path, a="xy"))
    assert "decides none" in run_adjudicate(write_votes(tmp_path, b="xy"), *fill_in_decisions("x")).stderr


def test_existing_gold_is_replaced_only_on_request(tmp_path):
    judgements = [
        SenseJudgement(gold=True, senses=("old",)),
        *(SenseJudgement(annotator, senses=("new",)) for annotator in "AB"),
    ]
    path = write_corpus(
        tmp_path,
        Document(id="d", text=TEXT, senses=[SenseItem("w", words=[Span(*BO)], judgements=judgements)]),
    )
    assert "--replace-gold" in run_adjudicate(path).stderr
    assert read_gold_values() == {("w", "sense"): "old"}
    run_adjudicate(path, "--replace-gold")
    assert read_gold_values() == {("w", "sense"): "new"}


def test_decision_on_a_typed_field_must_be_a_valid_label(tmp_path):
    literal, metonymic = {"reading": "literal"}, {"reading": "metonymic", "metonymy_type": "place-for-people"}
    mentions = [
        Mention(
            name,
            spans=[Span(*ROME)],
            judgements=[ReadingJudgement(f"r{index}", **fields) for index, fields in enumerate(readings)],
        )
        for name, readings in {"a": [literal, literal, metonymic], "b": [literal, metonymic]}.items()
    ]
    path = write_corpus(tmp_path, Document(id="d", text=TEXT, coercion=Coercion(mentions=mentions)))
    run_adjudicate(path)
    assert read_gold_values() == {("a", "reading"): "literal"}
    assert "reading cannot be" in run_adjudicate(path, *fill_in_decisions("new:figurative")).stderr
    run_adjudicate(path, *fill_in_decisions("metonymic"))
    assert read_gold_values()["b", "metonymy_type"] == "place-for-people"


def test_adjudicate_accepts_spans_and_relations_by_majority(tmp_path):
    document = build_span_document(
        A=[(*ANN_LI, "PER", "negated"), (*BO, "PER"), ("met", 0, 1), (*ROME, "LOC")],
        B=[(*BO, "ORG"), (*ANN_LI, "PER"), ("met", 1, 0)],
        C=[(*ANN_LI, "PER"), (*BO, "PER"), ("met", 1, 0)],
    )
    assert run_adjudicate(write_corpus(tmp_path, document)).json["ties"] == []
    assert read_gold_annotations() == [("Ann Li", "PER"), ("Bo", "PER"), ("Ann Li+Bo", "met")]
    assert list_findings("gold.xml") == []


def write_rival_spans(tmp_path):
    return write_corpus(
        tmp_path, build_span_document(A=[(*ANN, "PER")], B=[(*ANN_LI, "PER")], C=[(*LI, "PER")])
    )


@pytest.mark.parametrize(
    ("decision", "expected"),
    [("2", ["Ann Li"]), ("Ann Li", ["Ann Li"]), ("1 + 3", ["Ann", "Li"]), ("None", [])],
)
def test_rival_boundaries_become_one_question(tmp_path, decision, expected):
    run_adjudicate(path := write_rival_spans(tmp_path))
    [row] = read_csv_rows()
    assert (row["votes"], row["choices"]) == ("1 [Ann]: A; 2 [Ann Li]: B; 3 [Li]: C", "1 or 2 or 3 or none")
    assert run_adjudicate(path, *fill_in_decisions(decision)).json["ties"] == []
    assert read_gold_annotations() == [(quote, "PER") for quote in expected]


@pytest.mark.parametrize(("decision", "message"), [("1 2", "overlap: choose one"), ("yes", "from 1 to 3")])
def test_invalid_choice_of_boundary_is_reported_with_its_line(tmp_path, decision, message):
    run_adjudicate(path := write_rival_spans(tmp_path))
    result = run_adjudicate(path, *fill_in_decisions(decision))
    assert "gold.worksheet.csv:2" in result.stderr
    assert message in result.stderr


def test_worksheet_of_the_first_release_decides_each_boundary(tmp_path):
    (tmp_path / "old.csv").write_text(
        "key,decision\nqc463d2c033fa6d,no\nqfe0ac1df587220,Yes\nq739f473d3bf128,no\n"
    )
    assert run_adjudicate(write_rival_spans(tmp_path), "--decisions", "old.csv").json["ties"] == []
    assert read_gold_annotations() == [("Ann Li", "PER")]


def test_versions_of_gold_get_different_worksheets(tmp_path):
    path = write_votes(tmp_path, a="xy")
    worksheets = [
        corpus_tools.adjudicate(path, name).worksheets for name in ("gold.v1.xml", "gold.v2.xml.gz")
    ]
    assert worksheets == [["gold.v1.worksheet.csv"], ["gold.v2.worksheet.csv"]]


@pytest.mark.parametrize("input_name", ["corpus.jsonl", "first.xml"])
def test_relation_is_gold_only_once_its_arguments_are(tmp_path, input_name):
    left, right = ([(*ANN, "PER"), (*BO, label), ("met", 0, 1)] for label in ("PER", "ORG"))
    run_adjudicate(write_corpus(tmp_path, build_span_document(A=left, B=right)))
    assert read_gold_annotations() == [("Ann", "PER")]
    (tmp_path / "gold.xml").rename("first.xml")
    run_adjudicate(input_name, *fill_in_decisions("per"))
    assert read_gold_annotations() == [("Ann", "PER"), ("Bo", "PER"), ("Ann+Bo", "met")]


def test_decision_can_create_another_tie(tmp_path):
    path = write_corpus(
        tmp_path,
        build_span_document(A=[(*BO, "PER")], B=[(*BO, "ORG")], C=[(*ROME, "LOC")], D=[(*ANN, "PER")]),
    )
    run_adjudicate(path)
    first_decisions = fill_in_decisions("yes")
    assert run_adjudicate(path, *first_decisions).json["worksheets"] == ["gold.worksheet-2.csv"]
    run_adjudicate(path, *first_decisions, *fill_in_decisions("ORG", name="gold.worksheet-2.csv"))
    assert read_gold_annotations() == [("Bo", "ORG")]


def test_adjudicate_does_not_restore_spans_that_a_curator_rejected(tmp_path):
    path = write_corpus(
        tmp_path, build_span_document(gold=[(*ROME, "LOC")], A=[(*BO, "PER")], B=[(*BO, "PER")])
    )
    run_adjudicate(path)
    assert read_gold_annotations() == [("Rome", "LOC")]
    run_adjudicate(path, "--replace-gold")
    assert read_gold_annotations() == [("Bo", "PER")]


def test_adjudicate_rejects_one_document_in_several_annotator_files(tmp_path):
    write_corpus(tmp_path, build_span_document(A=[(*BO, "PER")]), name="A.jsonl")
    write_corpus(tmp_path, build_span_document(B=[(*BO, "ORG")]), name="B.jsonl")
    assert "--annotator-from" in run_adjudicate("A.jsonl", "B.jsonl").stderr


def test_worksheet_is_not_written_if_the_output_exists(tmp_path):
    (tmp_path / "gold.xml").write_text("existing")
    assert run_cli("adjudicate", write_votes(tmp_path, a="xy"), "-o", "gold.xml").exit_code == 2
    assert not (tmp_path / "gold.worksheet.csv").exists()


def test_adjudicate_pseudonymises_worker_ids_in_corpus_and_worksheet(data_directory, tmp_path):
    batch = next((data_directory / "ratings/mturk-paraphrase").glob("*.csv"))
    worker = read_csv_rows(batch)[0]["WorkerId"]
    for arguments, is_published in (((), False), (("--keep-ids",), True)):
        run_adjudicate(batch, *arguments)
        for name in ("gold.xml", "gold.worksheet.csv"):
            assert (worker in (tmp_path / name).read_text()) == is_published


def test_new_gold_of_the_sample_is_valid():
    assert run_adjudicate(SAMPLES / "sitent", "--replace-gold").exit_code == 0
    assert run_cli("validate", "gold.xml").exit_code == 0


def get_judging_annotators(document):
    """Return the named annotators who gave any item of `document` a value."""
    return {
        judgement.annotator
        for _, items in document.get_items_by_layer()
        for item in items
        for judgement in item.judgements
        if judgement.annotator and not judgement.gold and judgement.get_field_values()
    }


def read_annotator_rows(path):
    # pandas represents a missing annotator as None or as NaN, depending on the other rows.
    return corpus_tools.judgements(path).query("not gold").fillna({"annotator": ""}).to_dict("records")


@given(document=any_documents, replace_gold=st.booleans(), vote=st.booleans())
@example(document=build_span_document(A=[(*BO, "PER")], B=[(*BO, "PER")]), replace_gold=False, vote=False)
def test_adjudicate_preserves_the_judgements_of_any_document(tmp_path_factory, document, replace_gold, vote):
    directory = tmp_path_factory.mktemp("any")
    path, output = write_corpus(directory, document), directory / "gold.jsonl"
    agreement = run_cli("agree", path)
    if agreement.exit_code != 0:
        assert len(get_judging_annotators(document)) < 2, agreement.stderr
        assert (agreement.exit_code, "to compare" in agreement.stderr) == (1, True), agreement.stderr
    arguments = [flag for flag, is_set in (("--replace-gold", replace_gold), ("--vote", vote)) if is_set]
    result = run_cli("adjudicate", path, "-o", output, *arguments, *([] if vote else ["--level", "interval"]))
    if result.exit_code != 0:
        assert not get_judging_annotators(document), result.stderr
        assert (result.exit_code, "no annotators' judgements" in result.stderr) == (1, True)
        assert not output.exists()
        return
    assert read_annotator_rows(output) == read_annotator_rows(path)


@given(votes=st.lists(st.text("xyz", min_size=1, max_size=5), min_size=1, max_size=5))
def test_adjudicate_gives_every_item_its_plurality_label_or_a_tie(tmp_path_factory, votes):
    directory = tmp_path_factory.mktemp("votes")
    items = {f"i{index}": labels for index, labels in enumerate(votes)}
    result = corpus_tools.adjudicate(directory / write_votes(directory, **items), directory / "gold.xml")
    modes = {item: multimode(labels) for item, labels in items.items()}
    expected = {(item, "value"): labels[0] for item, labels in modes.items() if len(labels) == 1}
    assert read_gold_values(directory / "gold.xml") == expected
    assert [tie.item for tie in result.ties] == [item for item, labels in modes.items() if len(labels) > 1]


def test_worksheet_key_is_that_of_the_first_release_if_a_line_break_cuts_the_context(tmp_path):
    text = " some more\nwords are\nhere" * 20
    span = (200, 213, "PER")
    document = build_span_document(text=text, A=[span, (*ANN, "PER")], B=[(*ANN, "PER")])
    corpus_tools.adjudicate(write_corpus(tmp_path, document), "gold.xml")
    assert [row["key"] for row in read_csv_rows()] == ["q35fe3b6a54162e"]
