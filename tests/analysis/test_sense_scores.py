"""`score` on word senses, and the selection of the annotator."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

import corpus_tools
from corpus_tools.model import Document, SenseItem, SenseJudgement, Span
from support.cli import run_cli
from support.files import SAMPLES

ITALIAN, ENGLISH = "senseval2-it/", "senseval2-en/"
GOLD = {
    ITALIAN: ("key", "lexical_sample_it.xml"),
    ENGLISH: ("key", "eng-all-words.test.xml"),
    "semeval2007-t07/": ("dataset21.test.key", "eng-coarse-all-words.xml"),
    "unified-senseval2/": ("senseval2.gold.key.txt", "senseval2.data.xml"),
}
PUBLISHED = [
    (ITALIAN, "answers/final.jhu.italian", 3889, 3889, [1371, 1644, 1639]),
    (ITALIAN, "answers/irst-ita-sample-final", 3725, 3889, [1512, 1801, 1794.5]),
    (ENGLISH, "answers/SMUaw-", 2473, 2473, [1705, 1726]),
    (ENGLISH, "answers/david_fa-UNED-AW-U", 2446, 2473, [1358, 1383]),
    (ENGLISH, "answers/agirre2-ehu-dlist-all", 1256, 2473, [718.5, 732.5]),
    (ENGLISH, "answers/woody-IIT1", 288, 2473, [82.67, 84.67]),
    ("semeval2007-t07/", "fs_baseline.key", 2269, 2269, [1790]),
    ("unified-senseval2/", "MFS_semcor.senseval2.key", 2203, 2282, [1471]),
]


@pytest.fixture
def run_score(tmp_path):
    """Return a function that writes gold, a system and optionally a sensemap, and runs `score` on them."""

    def write_and_score(gold, system, sensemap=None, *options):
        for name, text in (("gold", gold), ("system", system), ("sensemap", sensemap)):
            if isinstance(text, list):
                corpus_tools.write(text, tmp_path / name, to="jsonl", force=True)
            elif text is not None:
                (tmp_path / name).write_bytes(text.encode())
            options += () if text is None else (f"--{name}", tmp_path / name)
        return run_cli("score", *options, "--json")

    return write_and_score


def get_correct_counts(result):
    return [metrics["correct"] for metrics in result.json["scores"].values()]


def make_document(name, **answers):
    items = [
        SenseItem(item, lemma="arte", heads=[Span(0, 4)], judgements=judgements)
        for item, judgements in answers.items()
    ]
    return Document(id=name, text="arte", senses=items)


def make_judgement(*senses, annotator=None, **fields):
    return SenseJudgement(annotator, gold=annotator is None, senses=senses, **fields)


@pytest.mark.parametrize("as_corpus", [False, True])
@pytest.mark.parametrize(("task", "answers", "attempted", "total", "expected"), PUBLISHED)
def test_score_reproduces_published_results(
    data_directory, task, answers, attempted, total, expected, as_corpus
):
    directory = data_directory / "senses" / task
    sensemap = ["--sensemap", directory / "sensemap"] if len(expected) > 1 else []
    gold = directory / GOLD[task][as_corpus]
    result = run_cli("score", "--gold", gold, "--system", directory / answers, *sensemap, "--json")
    assert get_correct_counts(result)[: len(expected)] == pytest.approx(expected, abs=0.005)
    fine = result.json["scores"]["fine"]
    assert (fine["attempted"], fine["total"]) == (attempted, total)
    assert sum(metrics["fine"]["correct"] for metrics in result.json["by_pos"].values()) == pytest.approx(
        fine["correct"]
    )


def test_score_uses_the_italian_key_with_restored_lemmas(data_directory, tmp_path):
    directory = data_directory / "senses" / ITALIAN
    lines = map(str.split, (directory / "key").read_text().splitlines())
    repaired = (
        f"{lemma} {instance} " + " ".join(f"{lemma}_{sense.rpartition('_')[2]}" for sense in senses)
        for lemma, instance, *senses in lines
    )
    (tmp_path / "key").write_text("\n".join(repaired))
    result = corpus_tools.score(
        tmp_path / "key", directory / PUBLISHED[0][1], sensemap=directory / "sensemap"
    )
    assert [metrics["correct"] for metrics in result.scores.values()] == [1399, 1660, 1655]


@pytest.mark.parametrize(
    ("answer", "expected_credit", "attempted"),
    [
        ("a b", 0.5, 1),
        ("a a", 1, 1),
        ("a/0.9 b", 0.5, 1),
        ("a/0.25 b/0.25", 0.25, 0.5),
        ("a/75 b/25", 0.75, 1),
        ("a/0", 0, 0),
        ("b !! a", 0, 1),
    ],
)
def test_score_normalizes_weights(run_score, answer, expected_credit, attempted):
    fine = run_score("d d.1 a a\nd d.2 a\n", f"d d.1 {answer}\n").json["scores"]["fine"]
    assert (fine["correct"], fine["attempted"], fine["recall"]) == (
        expected_credit,
        attempted,
        expected_credit / 2,
    )


@pytest.mark.parametrize(
    ("key", "answer", "expected"),
    [
        ("top", "leaf", [0, 1, 1]),
        ("middle", "top", [0, 1, 0.5]),
        ("leaf", "top", [0, 1, 0.125]),
        ("middle other", "top", [0, 1, 1]),
        ("middle", "other", [0, 1, 0]),
        ("U", "U", [1, 1, 1]),
        ("top", "unlisted", [0, 0, 0]),
    ],
)
def test_score_credits_each_grain(run_score, key, answer, expected):
    sensemap = "\ufefftop\r\nleaf 4 middle 2 top\r\rother\t2\ttop"
    assert get_correct_counts(run_score(f"d d.1 {key}", f"d d.1 {answer}", sensemap)) == expected


def test_score_counts_ignored_answers_by_reason(run_score):
    result = run_score("d d.1 a\nd d.2 a\nd d.3 a\n", "d d.1 a\nd d.1 b\nd d.2\nd d.9 a\nd\ne d.3 a\n").json
    assert result["ignored"] == {
        "repeated-instance": 1,
        "no-sense": 1,
        "unknown-instance": 2,
        "malformed-line": 1,
    }
    assert (result["scores"]["fine"]["precision"], result["unanswered"]) == (1, 2)


def test_score_explains_unmatched_instances(run_score):
    result = run_score("d d.1 a\n", "e e.1 a\n")
    assert get_correct_counts(result) == [0]
    assert '"d.1", and the system\'s "e.1"' in result.stderr


def test_score_explains_senses_of_another_inventory(run_score):
    assert (
        'gold has "art%1:06:00::", the system has "art.n.01"'
        in run_score("d d.1 art%1:06:00::", "d d.1 art.n.01").stderr
    )


def test_score_merges_sensemap_cycles_and_rejects_malformed_lines(run_score):
    assert get_correct_counts(run_score("d d.1 a", "d d.1 c", "a 1 b\nb 1 a\nc 1 b\n")) == [0, 1, 1]
    malformed = run_score("d d.1 a", "d d.1 a", "a 1 b\nc b\n")
    assert (malformed.exit_code, "sensemap:2: error malformed-sensemap" in malformed.stderr) == (1, True)


def test_score_equates_spaces_and_underscores_in_multiwords(run_score):
    gold = [make_document("d", w1=[make_judgement("fare arte.V.1")])]
    assert get_correct_counts(run_score(gold, "d w1 fare_arte.V.2", "fare arte.V.2 1 fare arte.V.1")) == [
        0,
        1,
        1,
    ]


def test_score_prefixes_sense_numbers_with_the_lemma(run_score):
    assert get_correct_counts(run_score("arte arte.1 arte_4\n", "arte arte.1 4\n")) == [1]
    assert get_correct_counts(run_score("arte arte.1 38201\n", "arte arte.1 38202\n", "38202 1 38201")) == [
        0,
        1,
        1,
    ]


def test_score_ignores_gold_judgements_in_system_input(run_score):
    corpus = [
        make_document(
            "d", w1=[make_judgement("a"), make_judgement("b", annotator="svm")], w2=[make_judgement("a")]
        )
    ]
    fine = run_score(corpus, corpus).json["scores"]["fine"]
    assert (fine["correct"], fine["attempted"], fine["total"]) == (0, 1, 2)


def test_score_requires_an_option_for_several_annotators(run_score):
    corpus = [make_document("d", w1=[make_judgement("a", annotator="A"), make_judgement("b", annotator="B")])]
    assert "--gold-annotator" in run_score(corpus, corpus).stderr
    assert "--system-annotator" in run_score("d w1 a", corpus).stderr
    assert get_correct_counts(
        run_score(corpus, corpus, None, "--gold-annotator", "A", "--system-annotator", "A")
    ) == [1]
    assert run_score("d w1 a", corpus, None, "--system-annotator", "C").exit_code == 2


def test_score_distinguishes_equal_item_ids_by_document(run_score):
    gold = [make_document("x/d", w1=[make_judgement("a")]), make_document("x/e", w1=[make_judgement("b")])]
    assert get_correct_counts(run_score(gold, "e w1 b\nd w1 a\n")) == [2]
    assert run_score(gold, [make_document("f", w1=[make_judgement("a")])]).json["ignored"] == {
        "instance-in-several-documents": 1
    }


def test_score_ignores_gold_items_without_a_sense(run_score):
    result = run_score(
        [make_document("d", w1=[make_judgement("a")], w2=[make_judgement(reason="jargon")])],
        "d w1 a\nd w2 a\n",
    ).json
    assert (result["scores"]["fine"]["f1"], result["ignored"]) == (1, {"no-sense-in-gold": 1})


def test_score_reads_keys_from_gzip_and_standard_input(tmp_path):
    (tmp_path / "key.gz").write_bytes(gzip.compress(b"d d.1 a\n"))
    assert get_correct_counts(
        run_cli("score", "--gold", tmp_path / "key.gz", "--system", "-", "--json", input="d d.1 a")
    ) == [1]


def test_score_does_not_use_the_gold_key_for_the_system(tmp_path):
    sample = '<corpus><lexelt item="arte"><instance id="arte.1">{}<context><head>arte</head></context>'
    sample += "</instance></lexelt></corpus>"
    (tmp_path / "key").write_text("arte arte.1 arte_1\n")
    (tmp_path / "test.xml").write_text(sample.format(""))
    (tmp_path / "run.xml").write_text(sample.format('<answer instance="arte.1" senseid="arte_2"/>'))
    for gold in ("key", "test.xml"):
        assert corpus_tools.score(tmp_path / gold, tmp_path / "run.xml").scores["fine"]["correct"] == 0
    assert corpus_tools.score(tmp_path / "test.xml", tmp_path / "test.xml").scores["fine"]["correct"] == 1


def test_score_selects_the_layer_by_field():
    arguments = ("--gold", SAMPLES / "xml", "--system", SAMPLES / "jsonl")
    assert run_cli("score", *arguments, "--field", "Sense", "--json").json["scores"]["fine"]["f1"] == 1
    assert "did you mean" in run_cli("score", *arguments, "--field", "sens").stderr


_SENSES = st.lists(st.sampled_from("abcde"), min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.tuples(_SENSES, _SENSES), min_size=1), st.dictionaries(*[st.sampled_from("abcde")] * 2))
def test_mixed_score_lies_between_fine_and_coarse(tmp_path_factory, pairs, parents):
    directory = tmp_path_factory.mktemp("keys")
    for side in (0, 1):
        (directory / str(side)).write_text(
            "".join(f"d d.{index} {pair[side]}\n" for index, pair in enumerate(pairs))
        )
    (directory / "map").write_text("".join(f"{child} 2 {parent}\n" for child, parent in parents.items()))
    scores = corpus_tools.score(directory / "0", directory / "1", sensemap=directory / "map").scores
    fine, coarse, mixed = (round(scores[grain]["recall"], 9) for grain in ("fine", "coarse", "mixed"))
    assert 0 <= fine <= mixed <= coarse <= 1


def write_lexical_sample(path, *senses):
    answers = (
        f'<answer instance="arte.{index}" senseid="{sense}"/>' if sense else ""
        for index, sense in enumerate(senses)
    )
    instances = (
        f'<instance id="arte.{index}">{answer}<context><head>arte</head></context></instance>'
        for index, answer in enumerate(answers)
    )
    path.write_text(f'<corpus><lexelt item="arte">{"".join(instances)}</lexelt></corpus>')
    return path


def test_score_never_reads_the_system_as_the_key_of_gold(tmp_path):
    gold, key = write_lexical_sample(tmp_path / "test.xml", "a", "b"), tmp_path / "test.key"
    key.write_text("arte arte.0 a\narte arte.1 a\n")
    assert corpus_tools.score(gold, key).scores["fine"]["f1"] == 0.5
    assert corpus_tools.score(key, gold).scores["fine"]["f1"] == 0.5
    (tmp_path / "other").write_text(key.read_text())
    with pytest.raises(corpus_tools.DataError, match="key-mismatch"):
        corpus_tools.score(gold, tmp_path / "other")
    with pytest.raises(corpus_tools.DataError, match="which is the system"):
        corpus_tools.score(write_lexical_sample(gold, "", ""), key)


def test_score_joins_parts_of_one_key_but_not_two_systems(run_score, tmp_path):
    (tmp_path / "second").write_text("d d.2 a\n")
    arguments = None, "--system", tmp_path / "second"
    assert get_correct_counts(run_score("d d.1 a\nd d.2 a\n", "d d.1 a\n", *arguments)) == [2]
    assert "not one system" in run_score("d d.1 a\nd d.2 a\n", "d d.1 a\nd d.2 b\n", *arguments).stderr


@pytest.mark.parametrize("system", ["d,d.1,a\nd,d.2,a\n", "item,sense\nd.1,a\nd.2,a\n"])
def test_score_takes_senses_saved_as_csv(tmp_path, system):
    (tmp_path / "key").write_text("d d.1 a\nd d.2 b\n")
    (tmp_path / "run.csv").write_text(system)
    assert corpus_tools.score(tmp_path / "key", tmp_path / "run.csv").scores["fine"]["f1"] == 0.5


def test_score_selects_and_splits_the_lines_of_a_key(run_score):
    gold, system = (
        "art.n art.1 a\nsee.v see.1 b\nsee.v see.2 b\n",
        "art.n art.1 a\nsee.v see.1 b\nsee.v see.2 c\n",
    )
    assert run_score(gold, system, None, "--where", "lemma=see").json["scores"]["fine"]["f1"] == 0.5
    groups = run_score(gold, system, None, "--by", "lemma").json["groups"]
    assert [group["fine.macro.f1"]["value"] for group in groups.values()] == pytest.approx([1, 1 / 3])


@given(st.lists(st.tuples(*[st.sampled_from("abcd")] * 2), min_size=1))
def test_macro_f1_agrees_with_scikit_learn(tmp_path_factory, pairs):
    directory, sides = tmp_path_factory.mktemp("keys"), list(zip(*pairs, strict=True))
    for name, senses in zip("gs", sides, strict=True):
        (directory / name).write_text("".join(f"d d.{index} {sense}\n" for index, sense in enumerate(senses)))
    macro = corpus_tools.score(directory / "g", directory / "s").scores["fine"]["macro"]
    assert macro["f1"] == pytest.approx(f1_score(*sides, average="macro"))
