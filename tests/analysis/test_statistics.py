"""`stats`: groups, the summary table, and the display of results."""

import shutil

import pytest

import corpus_tools
from corpus_tools.exceptions import UsageError
from corpus_tools.model import Document, SenseItem, SenseJudgement, Span
from corpus_tools.results.rendering import format_cell
from corpus_tools.results.table import Proportion
from support.cli import run_cli
from support.files import SAMPLES
from support.span_builders import BO, ROME, TEXT, build_span_document, write_corpus


def write_labels(tmp_path, *labels):
    path = tmp_path / "t.csv"
    path.write_text(
        "item,annotator,label\n" + "".join(f"i{index},A,{label}\n" for index, label in enumerate(labels))
    )
    return path


def test_sense_corpora_are_grouped_by_directory(tmp_path):
    for sample, split in (("semeval-wsd", "train"), ("senseval", "train"), ("cupt", "test")):
        shutil.copytree(SAMPLES / sample, tmp_path / split, dirs_exist_ok=True)
    result = corpus_tools.stats(tmp_path, by="folder", show="summary")
    summary = result.to_pandas().set_index("folder")
    assert (list(summary.index), len(result.tables())) == (["test", "train", "total"], 1)
    assert summary.loc["total", "senses items"] == summary["senses items"].iloc[:2].sum()
    assert summary.loc["train", "documents"] == 2


def test_gold_spans_are_counted_apart(tmp_path):
    document = build_span_document(gold=[(*BO, "PER")], A=[(*BO, "PER"), (*ROME, "LOC")], B=[(*BO, "PER")])
    [row] = corpus_tools.stats(write_corpus(tmp_path, document)).to_pandas("summary").to_dict("records")
    assert (row["spans items, gold"], row["spans items, annotators"]) == (1, 3)


def test_tables_are_picked_by_title():
    result = run_cli(
        "stats", SAMPLES / "sitent", "--show", "habituality", "--show", "corpus", "--table", "latex"
    )
    assert result.stdout.count(r"\begin{table}") == 2
    with pytest.raises(UsageError, match="genericity: habituality"):
        corpus_tools.stats(SAMPLES / "sitent", show="nothing")


@pytest.mark.parametrize("step", [1, -1])
def test_tied_senses_are_counted_and_favour_no_annotator(tmp_path, step):
    items = [
        SenseItem(
            f"w{index}",
            "bank",
            "N",
            heads=[Span(*BO)],
            judgements=[
                SenseJudgement(name, senses=(f"bank.N.{sense}",))
                for name, sense in zip("AB", senses, strict=True)
            ][::step],
        )
        for index, senses in enumerate(["11", "12", "13"])
    ]
    layer = corpus_tools.stats(write_corpus(tmp_path, Document(id="d", text=TEXT, senses=items))).layers[
        "senses"
    ]
    assert (layer["ties"], layer["tagged"]["nouns"], layer["lemmas"][0]["senses"]) == (2, 3, {"bank.N.1": 1})


def test_tables_show_labels_as_written(tmp_path):
    path = write_labels(tmp_path, "S\\NP", "a\x1bb")
    assert " S\\NP " in run_cli("stats", path).stdout
    assert "a\\x1bb" in run_cli("stats", path, "--table", "csv").stdout


def test_result_has_a_short_repr_and_escaped_html(tmp_path):
    result = corpus_tools.stats(write_labels(tmp_path, "<script>", *(f"label{index}" for index in range(50))))
    assert repr(result).startswith("Statistics(documents=1, ")
    assert len(repr(result)) < 200
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script>" not in result._repr_html_()
    assert len(result.to_pandas("ratings: label")) == 51


def test_rounding_gives_no_negative_zero():
    assert [format_cell(cell) for cell in (-0.0004, Proportion(-0.0004), -0.0006)] == [
        "0.000",
        "0.0%",
        "-0.001",
    ]


def test_judgements_can_include_item_properties(tmp_path):
    item = SenseItem(
        "w", "Bo", "N", heads=[Span(*BO)], judgements=[SenseJudgement(name, senses=("x",)) for name in "AB"]
    )
    path = write_corpus(tmp_path, Document(id="d", text=TEXT, senses=[item]))
    table = corpus_tools.judgements(path, include=["text", "lemma", "pos"])
    assert table.iloc[:, -4:].to_numpy().tolist() == [["x", "Bo", "Bo", "N"]] * 2
    with pytest.raises(UsageError, match="did you mean lemma"):
        corpus_tools.judgements(path, include="lema")
