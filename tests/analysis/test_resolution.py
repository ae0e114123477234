"""`stats`, `agree`, `adjudicate` and `score` count the same judgements."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer
from corpus_tools.table.resolution import CHOICE_FIELDS_KEY, REPEATS_REASON, SCALE_FIELDS_KEY
from support.cli import run_cli
from support.span_builders import ANN, BO, ROME, build_span_document, write_corpus

CUPT_WORDS = ("He", "gave", "up", "and", "took", "part")


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def build_row_document(items, layer_extra=None):
    rows = [OpenItem(f"i{index}", judgements=judgements) for index, judgements in enumerate(items)]
    return Document(id="d", layers=[OpenLayer("rows", "row", rows, extra=layer_extra or {})])


def read_gold(path):
    return corpus_tools.judgements(path).query("gold").value.tolist()


@settings(max_examples=25)
@given(
    items=st.lists(
        st.lists(
            st.tuples(st.sampled_from(["A", "B", "C", "Final"]), st.sampled_from(["x", "y", ""])), max_size=6
        ),
        max_size=4,
    ),
    has_choices=st.booleans(),
    suffix=st.sampled_from(["jsonl", "csv"]),
)
def test_commands_count_the_same_judgements(tmp_path_factory, items, has_choices, suffix):
    items = [[("A", "x"), ("B", "y"), ("Final", "x")], *items]
    has_choices &= suffix != "csv"
    first_values = [
        {name: value or "(none)" for name, value in reversed(votes) if value or has_choices}
        for votes in items
    ]
    votes_by_item = [[value for name, value in values.items() if name != "Final"] for values in first_values]
    expected_counts = Counter(value for votes in votes_by_item for value in votes)
    expected_names = sorted({name for values in first_values for name in values} - {"Final"})
    directory = tmp_path_factory.mktemp("resolution")
    path = directory / f"corpus.{suffix}"
    judgements = [
        [OpenJudgement(name, labels={"tag": (value,)} if value else {}) for name, value in votes]
        for votes in items
    ]
    corpus_tools.write(
        build_row_document(judgements, {CHOICE_FIELDS_KEY: '["tag"]'} if has_choices else {}), path
    )

    assert corpus_tools.stats(path).layers["rows"]["fields"]["tag"]["values"] == expected_counts
    [agreement] = corpus_tools.agree(path, brief=True).results
    assert (agreement.judgements, agreement.annotator_names) == (expected_counts.total(), expected_names)
    adjudication = corpus_tools.adjudicate(path, directory / "gold.jsonl", replace_gold=True)
    outcomes = Counter(adjudication.layers["rows"]["tag"])
    assert outcomes["single"] == sum(len(votes) == 1 for votes in votes_by_item)
    assert outcomes["unanimous"] == sum(len(votes) > 1 and len(set(votes)) == 1 for votes in votes_by_item)
    assert sum(outcomes[name] for name in ("single", "unanimous", "majority", "open")) == agreement.items
    scored = [values for values in first_values if "Final" in values]
    score = corpus_tools.score(gold=path, system=path, system_annotator="A").as_dict()["scores"]["labels"][
        "tag"
    ]
    assert score["accuracy"] == pytest.approx(
        sum(row.get("A") == row["Final"] for row in scored) / len(scored)
    )


@settings(max_examples=25)
@given(
    marks=st.fixed_dictionaries(
        {
            name: st.lists(
                st.tuples(st.sampled_from([ANN, BO, ROME]), st.booleans()),
                max_size=3,
                unique_by=lambda mark: mark[0],
            )
            for name in "ABC"
        }
    )
)
def test_commands_count_the_same_spans(tmp_path_factory, marks):
    marks["A"] = marks["A"] or [(ANN, True)]
    annotations = {
        name: [(*span, "PER", "negated") if is_negated else (*span, "PER") for span, is_negated in spans]
        for name, spans in marks.items()
    }
    directory = tmp_path_factory.mktemp("spans")
    path = write_corpus(directory, build_span_document(**annotations))
    statistics, adjudication = corpus_tools.stats(path), corpus_tools.adjudicate(path, directory / "gold.xml")
    assert statistics.annotators == adjudication.annotator_names == [name for name in "ABC" if marks[name]]
    agreement = {result.field: result.judgements for result in corpus_tools.agree(path, brief=True).results}
    assert agreement == {
        name: field["judgements"] for name, field in statistics.layers["spans"]["fields"].items()
    }
    assert set(agreement.values()) == {sum(map(len, marks.values()))}
    for name in statistics.annotators:
        scores = corpus_tools.score(path, path, gold_annotator="A", system_annotator=name).scores["exact"]
        expected, predicted = ({span for span, _ in marks[side]} for side in ("A", name))
        assert (scores["total"], scores["attempted"]) == (len(expected), len(predicted))
        assert scores["correct"] == len(expected & predicted)


def test_class_codes_are_voted_on(tmp_path):
    (tmp_path / "t.csv").write_text("item,annotator,label\na,A,0\na,B,0\na,C,2\n")
    corpus_tools.adjudicate("t.csv", "gold.xml")
    assert read_gold("gold.xml") == ["0"]
    corpus_tools.adjudicate("t.csv", "mean.xml", level="interval")
    assert read_gold("mean.xml") == [pytest.approx(2 / 3)]


def test_ambiguous_integers_stop_adjudicate_until_the_level_is_stated(tmp_path):
    (tmp_path / "t.csv").write_text("item,annotator,value\na,A,1\na,B,1\na,C,4\n")
    result = run_cli("adjudicate", "t.csv", "-o", "gold.xml")
    assert (result.exit_code, (tmp_path / "gold.xml").exists()) == (2, False)
    commands = [line.partition("corpus-tools ")[2].split() for line in result.stderr.splitlines()[-2:]]
    for command, expected in zip(commands, (1, 2), strict=True):
        assert run_cli(*command, "--force").exit_code == 0
        assert read_gold("gold.xml") == [expected]


def test_declared_scale_is_averaged(tmp_path):
    judgements = [OpenJudgement(name, ratings={"quality": value}) for name, value in (("A", 1), ("B", 2))]
    path = write_corpus(tmp_path, build_row_document([judgements], {SCALE_FIELDS_KEY: '["quality"]'}))
    corpus_tools.adjudicate(path, "gold.xml")
    assert read_gold("gold.xml") == [1.5]


def test_likert_wordings_are_ordinal(tmp_path):
    wordings = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    alphas = []
    for values, options in ((wordings, {}), (range(5), {"level": "ordinal"})):
        rows = (
            f"i{index},{values[left]},{values[right]}\n"
            for index, (left, right) in enumerate([(0, 1), (4, 3), (2, 2), (3, 1)])
        )
        (tmp_path / "t.csv").write_text("item,rater1,rater2\n" + "".join(rows))
        [result] = corpus_tools.agree("t.csv", **options).results
        alphas.append((result.level, result.coefficients["alpha"].value))
    assert alphas[0] == alphas[1]


def test_stats_counts_the_first_of_repeated_ratings(tmp_path):
    (tmp_path / "t.csv").write_text("item,annotator,rating\na,A,1\na,A,1\na,A,2\na,B,5\n")
    result = corpus_tools.stats("t.csv").as_dict()
    assert (result["layers"]["ratings"]["fields"]["rating"]["mean"], result["set_aside"]) == (
        3,
        {REPEATS_REASON: 2},
    )


def test_idle_annotator_is_excluded_and_counted(tmp_path):
    path = write_corpus(tmp_path, build_span_document(A=[(*BO, "PER")], B=[(*BO, "PER")], admin=[], guest=[]))
    agreement, adjudication = corpus_tools.agree(path), corpus_tools.adjudicate(path, "gold.xml")
    assert (agreement.spans[0].f1["exact"].value, read_gold("gold.xml")) == (1, ["PER"])
    for result in (agreement, adjudication, corpus_tools.stats(path)):
        assert result.read_summary.set_aside == {
            "annotators with no annotation in any document (admin and guest)": 2
        }


def write_untouched_document(tmp_path):
    documents = [
        replace(build_span_document(A=[(*BO, "PER")], B=[(*BO, "PER")], C=[(*BO, "PER")]), id="d1"),
        replace(build_span_document(A=[(*ROME, "LOC")], B=[], C=[]), id="d2"),
    ]
    corpus_tools.write(documents, tmp_path / "corpus.jsonl")
    return "corpus.jsonl"


def test_untouched_document_counts_unless_it_is_skipped(tmp_path):
    path = write_untouched_document(tmp_path)
    assert "B marked nothing in 1 of 2 documents" in run_cli("agree", path).stderr
    assert corpus_tools.agree(path).spans[0].f1["exact"].value == pytest.approx(0.75)
    assert corpus_tools.agree(path, skip_untouched=True).spans[0].f1["exact"].value == 1
    corpus_tools.adjudicate(path, "gold.xml", skip_untouched=True)
    assert read_gold("gold.xml") == ["PER", "LOC"]


def test_document_whose_spans_were_all_rejected_is_scored(tmp_path):
    corpus_tools.adjudicate(write_untouched_document(tmp_path), "gold.xml")
    result = run_cli("score", "--gold", "gold.xml", "--system", "gold.xml", "--system-annotator", "A")
    assert "exact 1 2 1 0.500" in " ".join(result.stdout.split())


def test_empty_choice_can_become_gold(tmp_path):
    judgements = [OpenJudgement("A", labels={"flag": ("spam",)}), OpenJudgement("B"), OpenJudgement("C")]
    path = write_corpus(tmp_path, build_row_document([judgements], {CHOICE_FIELDS_KEY: '["flag"]'}))
    corpus_tools.adjudicate(path, "gold.xml")
    assert read_gold("gold.xml") == ["(none)"]


@pytest.mark.parametrize(("extra", "expected"), [({}, 0), ({"layout:symmetric": "yes"}, 1)])
def test_arguments_of_a_symmetric_relation_have_no_order(tmp_path, extra, expected):
    spans = [(*ANN, "PER"), (*BO, "PER")]
    document = build_span_document(A=[*spans, ("met", 0, 1)], B=[*spans, ("met", 1, 0)])
    for item in document.layers[1].items:
        item.extra = extra
    assert corpus_tools.agree(write_corpus(tmp_path, document)).spans[1].f1["exact"].value == expected


def write_cupt_files(tmp_path, **cells_by_annotator):
    for name, cells in cells_by_annotator.items():
        rows = (
            f"{number}\t{word}\t{word}\tX\t_\t_\t0\troot\t_\t_\t{cell}\n"
            for number, (word, cell) in enumerate(zip(CUPT_WORDS, cells.split(), strict=True), 1)
        )
        (tmp_path / "in" / name).mkdir(parents=True)
        (tmp_path / "in" / name / "text.cupt").write_text(
            "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
            f"# source_sent_id = . . s1\n# text = {' '.join(CUPT_WORDS)}\n{''.join(rows)}\n"
        )
    return "in", "--annotator-from", r"(\w+)/text"


def test_agree_compares_the_categories_of_expressions(tmp_path):
    arguments = write_cupt_files(tmp_path, A="* 1:VID 1 * 2:VID 2", B="* 1:VPC.full 1 * 2:VID 2")
    f1 = run_cli("agree", *arguments, "--json").json["spans"][0]["f1"]
    assert (f1["exact"]["value"], f1["exact_unlabelled"]["value"]) == (0.5, 1)


def test_adjudicate_writes_only_accepted_expressions_to_cupt(tmp_path):
    arguments = write_cupt_files(
        tmp_path, A="* 1:VID 1 * 2:VID 2", B="* 1:VPC.full 1 * * *", C="* 1:VPC.full 1 * * *"
    )
    assert run_cli("adjudicate", *arguments, "-o", "gold.cupt", "--to", "cupt", "--allow-loss").exit_code == 0
    [document] = corpus_tools.read("gold.cupt")
    assert [item.category for item in document.senses] == ["VPC.full"]
    run_cli("adjudicate", *arguments, "-o", "gold.xml")
    run_cli("adjudicate", "gold.xml", "-o", "again.xml", "--replace-gold")
    assert corpus_tools.stats("again.xml").layers["senses"]["fields"]["category"]["gold"] == {"VPC.full": 1}
