"""`score` on multiword expressions."""

import pytest

import corpus_tools

HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


@pytest.fixture
def write_cupt(tmp_path):
    """Return a function that writes sentences given as `word/code word`."""

    def write_sentences(name, *sentences):
        lines = [HEADER]
        for sentence in sentences:
            for number, token in enumerate(sentence.split(), 1):
                word, _, code = token.partition("/")
                lines.append(
                    "\t".join([str(number), word, word.removesuffix("s"), *"_______", code or "*"]) + "\n"
                )
            lines.append("\n")
        (tmp_path / name).write_text("".join(lines))
        return tmp_path / name

    return write_sentences


def get_counts(metrics):
    return metrics["correct"], metrics["attempted"], metrics["total"]


def test_score_reproduces_the_parseme_script(data_directory):
    gold, system = (
        data_directory / "senses/parseme-it/dev.cupt",
        data_directory / "evaluation/parseme/simulated-system.cupt",
    )
    mwe, tokens = corpus_tools.score(gold, system).scores.values()
    subsets = mwe, tokens, mwe["categories"]["VID"], mwe["categories"]["LVC.full"], mwe["discontinuous"]
    assert list(map(get_counts, subsets)) == [
        (375, 466, 497),
        (960, 1097, 1235),
        (141, 205, 197),
        (60, 133, 100),
        (119, 122, 162),
    ]


def test_score_matches_tokens_one_to_one_and_ignores_the_category(write_cupt):
    gold = write_cupt("gold.cupt", "a/1:VID b/1 c/1 d/2:IRV e/2", "give/1:VPC it up/1", "no idiom")
    system = write_cupt(
        "system.cupt", "no/1:VID idiom/1", "a/1:VID b/1;2:VID c/2 d/2 e", "give/1:VID it up/1"
    )
    result = corpus_tools.score(gold, system, errors=True)
    mwe, tokens = result.scores.values()
    assert list(map(get_counts, (mwe, tokens, mwe["discontinuous"], mwe["categories"]["VPC"]))) == [
        (1, 4, 3),
        (5, 9, 7),
        (1, 1, 1),
        (0, 0, 1),
    ]
    assert (len(result.errors), "[no] [idiom]" in result.errors[-1]["context"]) == (5, True)
    assert result.intervals["mwe.f1"].resampled == "sentence"


def test_score_finds_unseen_expressions_by_their_lemmas(write_cupt):
    train = write_cupt("train.cupt", "walks/1:LVC takes/1")
    gold = write_cupt("gold.cupt", "take/1:LVC a walk/1", "give/1:VPC up/1")
    system = write_cupt("system.cupt", "take/1:LVC a walk/1", "give up")
    mwe = corpus_tools.score(gold, system, train=train).scores["mwe"]
    assert (get_counts(mwe["seen"]), get_counts(mwe["unseen"])) == ((1, 1, 1), (0, 0, 1))


def test_score_takes_a_system_that_found_nothing_but_not_another_text(write_cupt):
    gold = write_cupt("gold.cupt", "give/1:VPC up/1")
    assert get_counts(corpus_tools.score(gold, write_cupt("empty.cupt", "give up")).scores["mwe"]) == (
        0,
        0,
        1,
    )
    with pytest.raises(corpus_tools.DataError, match="none of the sentences"):
        corpus_tools.score(gold, write_cupt("other.cupt", "take/1:VPC off/1"))
    with pytest.raises(corpus_tools.DataError, match="not one system"):
        corpus_tools.score(
            gold,
            [write_cupt(name, text) for name, text in (("a.cupt", "give up"), ("b.cupt", "give/1:VID up/1"))],
        )
