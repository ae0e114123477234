"""`diff` and `concordance`."""

import pytest

import corpus_tools
from support.cli import run_cli
from support.files import SAMPLES
from support.span_builders import ANN, build_span_document, write_corpus


def write_brat(directory, text, *spans):
    directory.mkdir()
    (directory / "d.txt").write_text(text)
    lines = (
        f"T{number}\t{label} {text.index(words)} {text.index(words) + len(words)}\t{words}\n"
        for number, (label, words) in enumerate(spans, 1)
    )
    (directory / "d.ann").write_text("".join(lines))
    return directory


@pytest.mark.parametrize(
    ("sample", "to"),
    [
        *((sample, "jsonl") for sample in ("sitent", "isst", "mturk", "label-studio", "inception")),
        ("sitent", "csv"),
        ("sitent", "parquet"),
        ("senseval", "isst"),
        ("semeval-wsd", "conllu"),
        ("semeval-asc/english-train.xml", "glml"),
        ("semeval-metonymy/names-train.xml", "brat"),
        ("csv/simulated-wide.csv", "csv"),
    ],
)
def test_diff_of_one_corpus_in_two_formats_is_empty(sample, to, tmp_path):
    corpus_tools.convert(SAMPLES / sample, tmp_path / "out" / f"corpus.{to}", to=to, allow_loss=True)
    result = run_cli("diff", SAMPLES / sample, tmp_path / "out", "--json")
    assert (result.exit_code, result.json["changes"]) == (0, [])


def test_diff_matches_renumbered_items_by_position(tmp_path):
    text = "A grey heron saw two coots and a teal in the pond."
    old = write_brat(
        tmp_path / "old", text, ("BIRD", "heron"), ("BIRD", "coots"), ("BIRD", "teal"), ("PLACE", "pond")
    )
    new = write_brat(
        tmp_path / "new", text, ("PLACE", "pond"), ("NUMBER", "two"), ("DUCK", "teal"), ("BIRD", "grey heron")
    )
    result = corpus_tools.diff(old, new)
    assert (result.added, result.removed, result.changed, result.moved) == (1, 1, 1, 1)
    [change] = (change for change in result.changes if change.kind == "changed")
    assert (change.old, change.new) == ("BIRD", "DUCK")
    assert "[teal]" in change.context
    assert run_cli("diff", old, new).exit_code == 1


def test_diff_reports_edited_text_but_not_the_spans_that_it_shifts(tmp_path):
    spans = ("BIRD", "heron"), ("PLACE", "pond")
    old = write_brat(tmp_path / "old", "A heron stood in the pond.", *spans)
    new = write_brat(tmp_path / "new", "A very tall heron stood in the pond.", *spans)
    [change] = corpus_tools.diff(old, new).changes
    assert (change.kind, change.new.split()[:2]) == ("text changed", ["very", "tall"])


def test_diff_counts_values_of_removed_document(tmp_path):
    first, second = corpus_tools.read(SAMPLES / "sitent")
    corpus_tools.write(first, tmp_path / "new.xml")
    result = corpus_tools.diff(SAMPLES / "sitent", tmp_path / "new.xml")
    assert (result.changes[0].kind, result.changes[0].document) == ("document removed", second.id)
    table = corpus_tools.judgements(SAMPLES / "sitent")
    assert (result.added, result.removed) == (0, (table.document == second.id).sum())


def test_diff_matches_renumbered_rows_by_text(tmp_path):
    (tmp_path / "old.csv").write_text("item,text,rater,label\n1,Dogs bark.,a,G\n2,Fido ran.,a,S\n")
    (tmp_path / "new.csv").write_text("item,text,rater,label\n1,Fido ran.,a,G\n2,Dogs bark.,a,G\n")
    [change] = corpus_tools.diff(tmp_path / "old.csv", tmp_path / "new.csv").changes
    assert (change.context, change.old, change.new) == ("Fido ran.", "S", "G")


def test_concordance_shows_selected_items_in_context(tmp_path):
    path = write_brat(tmp_path / "d", "A heron stood in the pond.", ("BIRD", "heron"), ("PLACE", "pond"))
    [line] = corpus_tools.concordance(path, where="label=BIRD").lines
    assert (line.left, line.words, line.right, line.values) == (
        "A",
        "heron",
        "stood in the pond.",
        {"label": ["BIRD"]},
    )


def test_diff_accepts_option_that_only_one_version_uses(tmp_path):
    (tmp_path / "old.csv").write_text("thing,rater,label\n1,a,G\n2,a,S\n")
    corpus_tools.convert(tmp_path / "old.csv", tmp_path / "new.xml", item="thing")
    assert corpus_tools.diff(tmp_path / "old.csv", tmp_path / "new.xml", item="thing").changes == []
    assert run_cli("diff", tmp_path / "new.xml", tmp_path / "new.xml", "--item", "thing").exit_code == 2


def test_diff_in_worker_processes_equals_diff_in_one_process(tmp_path):
    for version in ("old", "new"):
        (tmp_path / version).mkdir()
        for number in range(3):  # each file is large enough to be a task of its own
            label = "PLACE" if (version, number) == ("new", 1) else "PERSON"
            text = f"Ann {number} " + "word " * 150_000
            document = build_span_document(f"d{number}", text, first=[(*ANN, label)])
            write_corpus(tmp_path / version, document, name=f"{number}.jsonl")
    parallel, serial = (corpus_tools.diff(tmp_path / "old", tmp_path / "new", jobs=jobs) for jobs in (2, 1))
    assert [(change.document, change.new) for change in parallel.changes] == [("d1", "PLACE")]
    assert parallel.as_dict() == serial.as_dict()
