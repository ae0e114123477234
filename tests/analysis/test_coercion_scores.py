"""`score` on CompLinks and metonymy."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

import corpus_tools
from support.cli import run_cli
from support.files import SAMPLES

TYPES = st.sampled_from(["EVENT", "ARTIFACT", "SOUND", "TIME_PERIOD"])
PAIRS = st.tuples(TYPES, TYPES)
SUBTASKS = {
    "comp_type": lambda source, target: "SELECTION" if source == target else "COERCION",
    "source_type": lambda source, target: source,
    "target_type": lambda source, target: target,
    "joint_type": lambda source, target: f"{source} to {target}",
}


def format_sentence(number, pair, noun="fence", reuse_ids=False):
    index = 1 if reuse_ids else number
    words = f'We <SELECTOR sid="s{index}">finished</SELECTOR> the <TARGET id="t{index}">{noun}</TARGET>.\n'
    return f"<s>{words}{format_link(index, pair) if pair else ''}</s>\n"


def format_link(index, pair):
    return (
        f'<CompLink cid="c{index}" selector_id="s{index}" relatedToTarget="t{index}" '
        f'compType="{SUBTASKS["comp_type"](*pair)}" sourceType="{pair[0]}" targetType="{pair[1]}"/>\n'
    )


def score_elements(directory, gold, system, root="r"):
    for name, elements in (("gold.xml", gold), ("system.xml", system)):
        (directory / name).write_text(f"<{root}>{''.join(elements)}</{root}>")
    return corpus_tools.score(directory / "gold.xml", directory / "system.xml")


@given(rows=st.lists(st.tuples(PAIRS, st.none() | PAIRS), max_size=25), first=st.tuples(PAIRS, PAIRS))
def test_complink_scores_agree_with_scikit_learn(rows, first, tmp_path_factory):
    rows = [first, *rows]
    gold = [format_sentence(index, pair) for index, (pair, _) in enumerate(rows)]
    system = [format_sentence(index, pair) for index, (_, pair) in enumerate(rows) if pair][::-1]
    scores = score_elements(tmp_path_factory.mktemp("scores"), gold, system).scores
    for subtask, get_label in SUBTASKS.items():
        expected = [get_label(*pair) for pair, _ in rows]
        predicted = [get_label(*pair) if pair else "(no answer)" for _, pair in rows]
        classes = sorted({*expected, *predicted} - {"(no answer)"})
        for key, average, labels in (
            ("micro", "micro", classes),
            ("macro", "macro", classes),
            ("macro_gold", "macro", sorted(set(expected))),
        ):
            reference = precision_recall_fscore_support(
                expected, predicted, labels=labels, average=average, zero_division=0
            )
            actual = [scores[subtask][key][name] for name in ("precision", "recall", "f1")]
            assert actual == pytest.approx(reference[:3])
        labels = [*classes, "(no answer)"]
        confusion = scores[subtask]["confusion"]
        matrix = [[confusion.get(row, {}).get(column, 0) for column in labels] for row in labels]
        assert matrix == confusion_matrix(expected, predicted, labels=labels).tolist()


ITEMS = [("fence", ("ARTIFACT", "EVENT")), ("race", ("EVENT", "EVENT")), ("novel", ("DOCUMENT", "EVENT"))]


@pytest.mark.parametrize("reuse_ids", [False, True])
def test_score_aligns_dropped_reordered_and_renumbered_sentences(reuse_ids, tmp_path):
    gold = [format_sentence(index, pair, noun, reuse_ids) for index, (noun, pair) in enumerate(ITEMS)]
    system = [
        format_sentence(index, pair, noun, reuse_ids) for index, (noun, pair) in enumerate(ITEMS[:0:-1])
    ]
    result = score_elements(tmp_path, gold, [*system, format_sentence(9, ITEMS[0][1], "wall", reuse_ids)])
    micro = result.scores["joint_type"]["micro"]
    assert (micro["correct"], micro["attempted"], micro["total"]) == (2, 2, 3)
    assert (result.ignored, len(result.left_out), len(result.unknown)) == ({"unknown-item": 1}, 1, 1)


def test_score_matches_links_without_text_and_keeps_the_first_answer(tmp_path):
    gold = [format_sentence(index, pair, noun) for index, (noun, pair) in enumerate(ITEMS)]
    result = score_elements(
        tmp_path,
        gold,
        [format_link(2, ("document", "Event")), format_link(2, ITEMS[0][1]), format_link(7, ITEMS[0][1])],
    )
    assert result.scores["joint_type"]["micro"]["precision"] == 1
    assert (result.ignored, result.unknown) == ({"unknown-item": 1, "repeated-answer": 1}, ["c7"])


def test_score_matches_no_answer_from_another_corpus(tmp_path):
    directory = SAMPLES / "semeval-asc"
    result = run_cli(
        "score", "--gold", directory / "english-test.xml", "--system", directory / "italian-test.xml"
    )
    assert "Ignored 12 unknown items" in result.stderr
    assert "left out 12 items" in result.stderr


def format_samples(*readings):
    attributes = (
        reading if reading in ("literal", "mixed", "metonymic", "") else f'metonymic" metotype="{reading}'
        for reading in readings
    )
    return [
        f'<sample id="s{index}"><par><annot><org reading="{reading}">Fiat</org></annot></par></sample>'
        for index, reading in enumerate(attributes)
    ]


def test_score_reports_metonymy_at_three_levels(tmp_path):
    gold = format_samples("literal", "mixed", "othermet", "othermet", "metonymic", "literal", "literal")
    system = format_samples("literal", "othermet", "othermet", "object-for-name", "othermet", "mixed", "")
    scores = score_elements(tmp_path, gold, system, "sampletexts").scores
    assert {level: metrics["accuracy"] for level, metrics in scores.items()} == {
        "coarse": 5 / 6,
        "medium": 4 / 6,
        "fine": 3 / 6,
    }
    assert (scores["fine"]["coverage"], scores["fine"]["recall"]) == (6 / 7, 3 / 7)
