"""Agreement and scores where annotators chose their own spans."""

from dataclasses import astuple, replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.model import Document, SenseItem, SenseJudgement, Span
from support.cli import run_cli
from support.files import SAMPLES
from support.span_builders import ANN, ANN_LI, BO, LI, ROME, TEXT, build_span_document, write_corpus


def get_f1(layer):
    return {name: estimate.value for name, estimate in layer.f1.items()}


def test_span_f1_counts_exact_and_overlapping_matches(tmp_path):
    left = [(*ANN_LI, "PER"), (*BO, "PER"), (*ROME, "LOC")]
    right = [(*ANN, "PER"), (*LI, "PER"), (*BO, "PER"), (*ROME, "ORG")]
    result = corpus_tools.agree(write_corpus(tmp_path, build_span_document(A=left, B=right)))
    [layer], [field] = result.spans, result.results
    assert list(get_f1(layer).values()) == pytest.approx([2 / 7, 4 / 7, 4 / 7, 6 / 7])
    assert [(row.label, row.exact, row.overlap) for row in layer.labels] == [
        ("PER", 0.4, 0.8),
        ("LOC", 0, 0),
        ("ORG", 0, 0),
    ]
    assert (field.coefficients["agreement"].value, field.excluded["single-judgement"]) == (0.5, 3)
    assert field.disputed[0].text == "Ann Li met Bo in [Rome] today."


def test_span_f1_compares_only_the_annotators_of_a_document(tmp_path):
    shared = build_span_document("both", A=[(*BO, "PER")], B=[(*BO, "PER")])
    [layer] = corpus_tools.agree(
        write_corpus(tmp_path, shared, build_span_document("alone", A=[(*BO, "PER")]))
    ).spans
    assert (get_f1(layer)["exact"], layer.excluded["single-annotator-document"]) == (1, 1)
    [layer] = corpus_tools.agree(
        write_corpus(tmp_path, shared, build_span_document("empty", A=[(*BO, "PER")], B=[]))
    ).spans
    assert get_f1(layer)["exact"] == pytest.approx(2 / 3)


def test_span_f1_matches_stacked_spans_and_excludes_duplicates(tmp_path):
    left, right = [(*ROME, "LOC"), (*ROME, "ORG"), (*ROME, "ORG")], [(*ROME, "ORG"), (*ROME, "LOC")]
    result = corpus_tools.agree(write_corpus(tmp_path, build_span_document(A=left, B=right)))
    assert set(get_f1(result.spans[0]).values()) == {1}
    assert (result.results[0].coefficients["alpha"].value, result.spans[0].excluded["repeated"]) == (1, 1)


@pytest.mark.parametrize(
    ("first_span", "argument_indices", "expected"),
    [(ANN_LI, (0, 1), (1, 1)), (ANN, (0, 1), (0, 1)), (ANN_LI, (1, 0), (0, 0))],
)
def test_relations_match_by_arguments_and_direction(tmp_path, first_span, argument_indices, expected):
    left = [(*ANN_LI, "PER"), (*BO, "PER"), ("met", 0, 1)]
    right = [(*first_span, "PER"), (*BO, "PER"), ("met", *argument_indices)]
    [layer] = corpus_tools.agree(
        write_corpus(tmp_path, build_span_document(A=left, B=right)), field="relations"
    ).spans
    assert (get_f1(layer)["exact"], get_f1(layer)["overlap"]) == expected


def test_agree_merges_typed_items_with_the_same_spans(tmp_path):
    def build_item(item_id, annotator, offsets, *senses):
        return SenseItem(
            item_id, words=[Span(*offsets)], judgements=[SenseJudgement(annotator, senses=senses)]
        )

    items = [build_item("1", "A", BO, "x"), build_item("2", "A", ROME, "y"), build_item("3", "A", ANN, "x")]
    items += [build_item("4", "B", ROME, "y", "z"), build_item("5", "B", BO, "x")]
    result = corpus_tools.agree(write_corpus(tmp_path, Document(id="d", text=TEXT, senses=items)))
    assert (result.results[0].items, result.results[0].level) == (3, "masi")
    assert get_f1(result.spans[0])["exact_unlabelled"] == 0.8


SPANS = st.sets(
    st.tuples(st.integers(0, 20), st.integers(1, 7)).map(lambda span: (span[0], sum(span))), min_size=1
)


@given(left=SPANS, right=SPANS)
def test_overlap_matching_is_maximal(tmp_path_factory, left, right):
    from scipy.optimize import linear_sum_assignment

    overlaps = np.array(
        [[begin < other_end and other_begin < end for other_begin, other_end in right] for begin, end in left]
    )
    max_matches = overlaps[linear_sum_assignment(overlaps, maximize=True)].sum()
    document = build_span_document(A=[(*span, "X") for span in left], B=[(*span, "X") for span in right])
    [layer] = corpus_tools.agree(write_corpus(tmp_path_factory.mktemp("spans"), document)).spans
    assert get_f1(layer)["overlap"] == pytest.approx(2 * max_matches / (len(left) + len(right)))
    assert get_f1(layer)["exact"] == pytest.approx(2 * len(left & right) / (len(left) + len(right)))
    assert layer.pairs[0].coefficients == layer.f1


def test_span_f1_handles_5000_annotators_of_one_document(tmp_path):
    annotations = {f"r{number}": [(*(ANN if number % 2 else ANN_LI), "PER")] for number in range(5000)}
    [layer] = corpus_tools.agree(write_corpus(tmp_path, build_span_document(**annotations))).spans
    assert (get_f1(layer)["exact"], get_f1(layer)["overlap"]) == pytest.approx((2499 / 4999, 1))


def test_agree_suggests_annotator_from_for_unnamed_annotators():
    assert "--annotator-from" in run_cli("agree", SAMPLES / "mae").stderr


def test_agree_takes_mae_annotators_from_file_names(data_directory):
    arguments = data_directory / "tools/mae/mae-iaa", "--annotator-from", r"_(a\d)\.xml", "--json"
    layers = run_cli("agree", *arguments).json["spans"]
    assert [(layer["marks"], layer["annotators"], layer["documents"]) for layer in layers] == [
        (152, 5, 4),
        (57, 5, 4),
    ]
    # a2 has no file for one document, and agrees with a1 on the other three.
    assert layers[0]["pairs"][0]["coefficients"]["exact"]["value"] == 1


def test_span_f1_excludes_a_second_pass_in_label_studio(data_directory):
    [layer] = corpus_tools.agree(data_directory / "ratings/label-studio-leoka").spans
    assert (layer.marks + layer.excluded["repeated"], layer.excluded["repeated"]) == (2626, 19)


def score_documents(tmp_path, gold, system, **options):
    return corpus_tools.score(
        write_corpus(tmp_path, *gold), write_corpus(tmp_path, *system, name="system.jsonl"), **options
    )


def get_counts(scores):
    return [(score["correct"], score["attempted"], score["total"]) for score in scores.values()]


def test_score_matches_spans_and_relations(tmp_path):
    gold = [build_span_document(gold=[(*ANN_LI, "PER"), (*BO, "PER"), (*ROME, "LOC"), ("met", 0, 1)])]
    system = [
        build_span_document(S=[(*ANN, "PER"), (*BO, "PER"), (*ROME, "ORG"), ("met", 0, 1), (*LI, "PER")])
    ]
    result = score_documents(tmp_path, gold, system)
    assert get_counts(result.layers["spans"]["scores"]) == [(1, 4, 3), (2, 4, 3), (2, 4, 3), (3, 4, 3)]
    assert get_counts(result.layers["spans"]["labels"]["PER"]) == [(1, 3, 2), (2, 3, 2)]
    assert get_counts(result.scores)[:2] == [(1, 5, 4), (3, 5, 4)]
    assert get_counts(score_documents(tmp_path, gold, system, field="relations").scores)[:2] == [
        (0, 1, 1),
        (1, 1, 1),
    ]


def test_score_pairs_documents_by_their_text(tmp_path):
    span = [(*BO, "PER")]
    gold = [
        build_span_document("a", gold=span),
        build_span_document("empty", TEXT + "!"),
        build_span_document("missed", TEXT + "?", gold=span),
    ]
    gold.append(build_span_document("uncurated", TEXT + ";", A=span))
    system = [
        build_span_document("1", TEXT + "!", S=span),
        build_span_document("2", S=span),
        build_span_document("3", TEXT + ";", S=span),
    ]
    result = score_documents(tmp_path, gold, system)
    assert get_counts(result.scores)[0] == (1, 2, 2)
    assert (result.left_out, result.ignored) == (["missed"], {"unknown-document": 1})


def test_score_rejects_offsets_into_a_different_text(tmp_path):
    with pytest.raises(corpus_tools.DataError, match="differ in the text"):
        score_documents(
            tmp_path,
            [build_span_document(gold=[(*BO, "PER")])],
            [build_span_document(text=" " + TEXT, S=[(*BO, "PER")])],
        )


def test_score_is_perfect_for_a_corpus_against_its_conversion(data_directory, tmp_path):
    corpus = data_directory / "tools/doccano/cbdb-kinship"
    corpus_tools.convert(corpus, tmp_path / "brat", to="brat", allow_loss=True)
    scores = run_cli("score", "--gold", corpus, "--system", tmp_path / "brat", "--json").json["scores"]
    assert set(get_counts(scores)) == {(435, 435, 435)}


def test_spans_with_several_annotators_are_predefined_items(tmp_path):
    document = build_span_document(A=[(*BO, "PER")], B=[(*ROME, "LOC")], C=[], D=[], E=[])
    for item, annotator in zip(document.layers[0].items, "CD", strict=True):
        item.judgements.append(replace(item.judgements[0], annotator=annotator))
    path = write_corpus(tmp_path, document)
    assert corpus_tools.agree(path).spans == []
    assert corpus_tools.adjudicate(path, tmp_path / "gold.xml").layers == {
        "spans": {"label": {"unanimous": 2}}
    }


def test_label_agreement_says_that_it_covers_only_identical_offsets(tmp_path):
    document = build_span_document(A=[(*ANN, "PER"), (*BO, "PER")], B=[(*ANN_LI, "ORG"), (*BO, "PER")])
    stdout = run_cli("agree", write_corpus(tmp_path, document), "--brief").stdout
    assert "spans: label, only on the 1 span marked with identical offsets" in stdout


def test_unitizing_alpha_reproduces_krippendorff_2004(tmp_path):
    # The example's continuum starts at 150.
    left = [(75, 145, "c"), (220, 250, "c"), (30, 90, "k"), (150, 200, "k")]
    right = [(70, 150, "c"), (205, 225, "c"), (250, 270, "c"), *left[2:]]
    for labels, expected in (("ck", 0.8591), ("c", 0.7286), ("k", 1)):
        spans = {
            name: [span for span in row if span[2] in labels] for name, row in (("A", left), ("B", right))
        }
        [layer] = corpus_tools.agree(
            write_corpus(tmp_path, build_span_document(text="x" * 300, **spans))
        ).spans
        assert layer.alpha_unitizing.value == pytest.approx(expected, abs=5e-4)


def compute_naive_unitizing_alpha(units_by_annotator, length):
    """Return unitizing alpha for one label, by enumerating all pairs of units and gaps."""
    observed = 0
    for left, right in permutations(units_by_annotator, 2):
        for begin, end in left:
            distances = [(begin - b) ** 2 + (end - e) ** 2 for b, e in right if b < end and begin < e]
            observed += sum(distances) if distances else 2 * (end - begin) ** 2
    gaps = [gap for units in units_by_annotator for gap in np.diff([0, *np.ravel(units), length])[::2]]
    sizes = [end - begin for units in units_by_annotator for begin, end in units]
    expected = sum(
        (len(sizes) - 1) * (2 * size**3 - 3 * size**2 + size) / 3
        + size**2 * sum(gap - size + 1 for gap in gaps if gap >= size)
        for size in sizes
    )
    count = len(units_by_annotator)
    expected *= (
        2 / length / (count * length * (count * length - 1) - sum(size * (size - 1) for size in sizes))
    )
    return 1 - observed / (count * (count - 1) * length**2) / expected


@pytest.mark.parametrize("seed", range(5))
def test_unitizing_alpha_matches_a_naive_computation(tmp_path, seed):
    rng = np.random.default_rng(seed)
    units = [
        np.sort(rng.choice(41, 2 * count, replace=False)).reshape(-1, 2).tolist() for count in (1, 3, 4, 6)
    ]
    spans = {f"r{index}": [(*unit, "X") for unit in row] for index, row in enumerate(units)}
    [layer] = corpus_tools.agree(write_corpus(tmp_path, build_span_document(text="x" * 40, **spans))).spans
    assert layer.alpha_unitizing.value == pytest.approx(compute_naive_unitizing_alpha(units, 40))


@pytest.mark.parametrize("annotator_count", [20, 21])
def test_pooled_f1_of_many_annotators_is_the_sum_over_their_pairs(tmp_path, annotator_count):
    rng = np.random.default_rng(0)
    spans = {
        f"r{index}": [
            (begin, begin + 1 + size, "XY"[size % 2]) for begin, size in rng.integers(0, 9, (3, 2)).tolist()
        ]
        for index in range(annotator_count)
    }
    spans["copy"] = spans["r0"]
    [layer] = corpus_tools.agree(write_corpus(tmp_path, build_span_document(**spans))).spans
    weights = [pair.items for pair in layer.pairs]
    for measure, value in get_f1(layer).items():
        pair_values = [pair.coefficients[measure].value for pair in layer.pairs]
        assert value == pytest.approx(np.average(pair_values, weights=weights))
    assert not layer.overlap_sampled


def test_span_diagnostics_name_who_missed_or_bounded_differently(tmp_path):
    usual = [(*ANN_LI, "PER"), (*BO, "PER")]
    disputed = build_span_document("disputed", A=usual, B=usual, C=[(*ANN, "PER")])
    agreed = build_span_document("agreed", TEXT + "!", A=usual, B=usual, C=usual)
    [layer] = corpus_tools.agree(write_corpus(tmp_path, agreed, disputed)).spans
    missed, bounded = layer.disputed
    assert (missed.kind, missed.missed_by, missed.marks[0].text) == (
        "missed",
        ["C"],
        TEXT.replace("Bo", "[Bo]"),
    )
    assert [(mark.offsets, mark.annotators) for mark in bounded.marks] == [
        ([ANN_LI], ["A", "B"]),
        ([ANN], ["C"]),
    ]
    assert astuple(layer.against_the_rest[0]) == ("C", 3, 1, 1)
    assert [(row.document, row.exact) for row in layer.disputed_documents] == [("disputed", 0.4)]
    assert layer.resampled == "document"


def test_candidates_are_no_part_of_span_agreement(tmp_path):
    document = build_span_document(A=[(*BO, "PER")], B=[(*BO, "PER")], model=[(*ROME, "LOC")])
    [layer] = corpus_tools.agree(write_corpus(tmp_path, document), candidate="model").spans
    assert (layer.annotator_names, get_f1(layer)["exact"]) == (["A", "B"], 1)


def test_overlaps_are_sampled_where_a_passage_has_too_many_variants(tmp_path):
    offsets = np.array([(begin, begin + size) for begin in range(60) for size in range(1, 21)])
    spans = {f"r{index}": [(*span, "X")] for index, span in enumerate(offsets.tolist())}
    path = write_corpus(tmp_path, build_span_document(text="x" * 80, **spans))
    [layer] = corpus_tools.agree(path, brief=True).spans
    is_before_end = offsets[:, :1] < offsets[:, 1]
    expected = (is_before_end & is_before_end.T)[np.triu_indices(len(offsets), 1)].mean()
    assert (layer.overlap_sampled, get_f1(layer)["overlap"]) == (True, pytest.approx(expected, abs=0.002))
