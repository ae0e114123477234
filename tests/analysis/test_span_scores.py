"""`score` on spans: empty gold, wrong items and several systems."""

import pytest

import corpus_tools

TEXTS = {"d1": "Ann met Bo in Rome.", "d2": "The sun rose."}


@pytest.fixture
def write_brat(tmp_path):
    def write_documents(name, **spans_by_document):
        (tmp_path / name).mkdir(parents=True)
        for document, text in TEXTS.items():
            lines = (
                f"T{number}\t{label} {text.index(word)} {text.index(word) + len(word)}\t{word}\n"
                for number, (word, label) in enumerate(spans_by_document.get(document, {}).items(), 1)
            )
            (tmp_path / name / f"{document}.txt").write_text(text)
            (tmp_path / name / f"{document}.ann").write_text("".join(lines))
        return tmp_path / name

    return write_documents


def test_false_positives_count_where_adjudication_left_no_gold(write_brat, tmp_path):
    write_brat("in/ann", d1={"Bo": "PER"}, d2={"The": "PER", "sun": "PER", "rose": "LOC"})
    for name in ("bob", "cy"):
        write_brat(f"in/{name}", d1={"Bo": "PER"})
    gold = tmp_path / "gold.xml"
    corpus_tools.adjudicate(tmp_path / "in", gold, annotator_from=r"(\w+)/d\d\.")
    exact = corpus_tools.score(gold, gold, system_annotator="ann").scores["exact"]
    assert (exact["precision"], exact["f1"]) == (0.25, 0.4)


def test_score_lists_missed_spurious_and_relabelled_spans(write_brat):
    gold = write_brat("gold", d1={"Ann": "PER", "Bo": "PER", "Rome": "LOC"})
    system = write_brat("system", d1={"Ann": "PER", "Rome": "ORG"}, d2={"sun": "LOC"})
    result = corpus_tools.score(gold, system, errors=True, by="document")
    assert [(error["gold"], error["system"], error["context"]) for error in result.errors] == [
        ("PER", "", "Ann met [Bo] in Rome."),
        ("LOC", "ORG", "Ann met Bo in [Rome]."),
        ("", "LOC", "The [sun] rose."),
    ]
    assert [group["exact.f1"].value for group in result.groups.values()] == [0.4, 0]


def test_where_selects_the_spans_of_both_sides(write_brat):
    gold = write_brat("gold", d1={"Ann": "PER", "Rome": "LOC"})
    system = write_brat("system", d1={"Ann": "PER", "Bo": "LOC"}, d2={"sun": "PER"})
    exact = corpus_tools.score(gold, system, where=["label=PER"]).scores["exact"]
    assert (exact["correct"], exact["attempted"], exact["total"]) == (1, 2, 1)


def test_score_rejects_two_systems_for_one_text(write_brat):
    gold, first, second = (
        write_brat(name, d1={word: "PER"}) for name, word in (("g", "Bo"), ("a", "Bo"), ("b", "Ann"))
    )
    with pytest.raises(corpus_tools.DataError, match="not one system"):
        corpus_tools.score(gold, [first, second])
