"""The methods of `baseline`."""

import sys

import pytest

import corpus_tools
from corpus_tools.model import Document, GenericityItem, GenericityJudgement, SenseItem, SenseJudgement, Span
from support.cli import list_findings, run_cli
from support.files import SAMPLES

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TASKS = {
    "english": ("semeval-asc", "english", "joint_type"),
    "italian": ("semeval-asc", "italian", "joint_type"),
    "names": ("semeval-metonymy", "names", "coarse"),
}


def run_baseline(train, test, output, *options):
    result = run_cli("baseline", "--train", train, "--test", test, "-o", output, *options)
    assert result.exit_code == 0, result.stderr
    return output


def read_answers(path):
    return [
        tuple(value for judgement in item.judgements for _, value in judgement.get_field_values())
        for document in corpus_tools.read(path)
        for _, item, _ in document.iter_anchored_items()
    ]


@pytest.mark.parametrize("task", TASKS)
def test_baseline_predicts_the_same_for_blind_and_labelled_input(task, tmp_path):
    name, stem, subtask = TASKS[task]
    train, gold = (SAMPLES / name / f"{stem}-{subset}.xml" for subset in ("train", "test"))
    corpus_tools.convert(gold, tmp_path / "test.xml", to=name, blind=True)
    recalls = []
    for method in ("majority", "svm"):
        blind = run_baseline(
            train, tmp_path / "test.xml", tmp_path / f"{method}.xml", "--method", method, "--to", name
        )
        labelled = run_baseline(train, gold, tmp_path / f"{method}.jsonl", "--method", method)
        assert read_answers(blind) == read_answers(labelled)
        assert list_findings(blind) == []
        result = corpus_tools.score(gold, blind)
        assert (result.left_out, result.unknown) == ([], [])
        recalls.append(result.scores[subtask].get("micro", result.scores[subtask])["recall"])
    assert recalls[0] < recalls[1]


def test_majority_predicts_a_selection_of_the_most_frequent_type(tmp_path):
    train = SAMPLES / "semeval-asc/english-train.xml"
    assert set(read_answers(run_baseline(train, train, tmp_path / "answers"))) == {
        ("SELECTION", "EVENT", "EVENT")
    }


def test_svm_is_accurate_and_deterministic_on_relocar(data_directory, tmp_path):
    [document] = corpus_tools.read(data_directory / "coercion/relocar")
    mentions = document.coercion.mentions
    for name, subset in (("train", mentions[::2]), ("test", mentions[1::2])):
        document.coercion.mentions = subset
        corpus_tools.write(document, tmp_path / f"{name}.xml")
    outputs = [
        run_baseline(tmp_path / "train.xml", tmp_path / "test.xml", tmp_path / name, "--method", "svm")
        for name in ("one.xml", "two.xml")
    ]
    assert outputs[0].read_bytes() == outputs[1].read_bytes()
    assert corpus_tools.score(tmp_path / "test.xml", outputs[0]).scores["coarse"]["accuracy"] > 0.75


def test_svm_generalizes_to_unseen_nouns_through_hypernyms(tmp_path):
    classes = {"ARTIFACT": ["wall", "fence", "hut"], "EVENT": ["race", "match", "duel"]}
    entries = "".join(
        f'<LexicalEntry id="w-{noun}"><Lemma writtenForm="{noun}" partOfSpeech="n"/>'
        f'<Sense id="s-{noun}" synset="{noun}"/></LexicalEntry><Synset id="{noun}" ili="" partOfSpeech="n">'
        f'<SynsetRelation relType="hypernym" target="{name}"/></Synset>'
        for name, nouns in classes.items()
        for noun in nouns
    )
    root_synsets = "".join(f'<Synset id="{name}" ili="" partOfSpeech="n"/>' for name in classes)
    (tmp_path / "wn.xml").write_text(
        f'<LexicalResource><Lexicon id="x">{entries}{root_synsets}</Lexicon></LexicalResource>'
    )
    for file, subset in (("train", slice(2)), ("test", slice(2, 3))):
        sentences = (
            f'We <SELECTOR sid="s">end</SELECTOR> a <TARGET id="t">{noun}</TARGET>.<CompLink cid="c" '
            f'selector_id="s" relatedToTarget="t" sourceType="{name}" targetType="EVENT"/>\n'
            for name, nouns in classes.items()
            for noun in nouns[subset]
        )
        (tmp_path / file).write_text("".join(sentences))
    options = ("--method", "svm", "--lexicon", tmp_path / "wn.xml")
    output = run_baseline(tmp_path / "train", tmp_path / "test", tmp_path / "answers.xml", *options)
    assert read_answers(output) == [("COERCION", "ARTIFACT", "EVENT"), ("SELECTION", "EVENT", "EVENT")]


def write_sense_corpus(path, *rows):
    items = [
        SenseItem(
            f"w{index}",
            lemma,
            pos,
            heads=[Span(index, index + 1)],
            judgements=[SenseJudgement(gold=True, senses=(sense,))],
        )
        for index, (lemma, pos, sense) in enumerate(map(str.split, rows))
    ]
    corpus_tools.write(corpus_tools.Document(id="d", text="abcdefgh", senses=items), path)
    return path


def test_majority_predicts_the_most_frequent_sense_by_lemma_and_pos(tmp_path):
    train = write_sense_corpus(
        tmp_path / "train.xml", "run N n1", "run V v1", "run V v2", "run V v2", "walk N U", "hop N n1"
    )
    test = write_sense_corpus(tmp_path / "test.xml", "run V v1", "run NOUN n1", "hop V v1", "swim V v1")
    key = run_baseline(train, test, tmp_path / "answers.key")
    assert key.read_text() == "d w0 v2\nd w1 n1\n"
    fine = corpus_tools.score(test, key).scores["fine"]
    assert (fine["correct"], fine["attempted"], fine["total"]) == (1, 2, 4)


@pytest.mark.parametrize("name", ["senseval", "senseval-ls", "semeval-wsd", "semcor", "isst"])
@pytest.mark.parametrize("output", ["answers.key", "answers.xml"])
def test_sense_predictions_can_be_scored_for_every_format(name, output, tmp_path):
    result = corpus_tools.score(
        SAMPLES / name, run_baseline(SAMPLES / name, SAMPLES / name, tmp_path / output)
    )
    assert result.scores["fine"]["precision"] > 0.4
    assert not result.ignored.get("unknown-instance")


@pytest.mark.parametrize(
    ("train", "test", "method", "message"),
    [
        ("senseval", "senseval", "svm", "no svm baseline for senses"),
        ("senseval", "glml", "majority", "no answers for CompLinks; it has them for senses"),
        ("glml", "brat", "majority", "the test corpus has no items"),
    ],
)
def test_baseline_writes_nothing_if_it_cannot_predict(train, test, method, message, tmp_path):
    files = ("--train", SAMPLES / train, "--test", SAMPLES / test, "-o", tmp_path / "answers.xml")
    result = run_cli("baseline", *files, "--method", method)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert message in result.stderr


def test_svm_names_the_missing_optional_dependency(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "corpus_tools.analysis.baselines.svm", raising=False)
    monkeypatch.setitem(sys.modules, "sklearn.svm", None)
    files = ("--train", SAMPLES / "glml", "--test", SAMPLES / "glml", "-o", tmp_path / "answers.xml")
    assert "[svm]" in run_cli("baseline", *files, "--method", "svm").stderr


def write_genericity_corpus(path, nouns):
    """Write a generic and a specific sentence for each of `nouns`, with simulated ratings."""
    documents = []
    for noun in nouns:
        for text, begin, label, rating in (
            (f"All {noun}s need water.", 4, "GENERIC", 0.9),
            (f"Yesterday my {noun} ran away.", 13, "NON-GENERIC", 0.1),
        ):
            judgements = [
                GenericityJudgement(gold=True, genericity=(label,)),
                GenericityJudgement("a", inclusiveness=rating - 0.05),
                GenericityJudgement("b", inclusiveness=rating + 0.05),
            ]
            item = GenericityItem("g", Span(0, len(text)), noun=Span(begin, text.index(" ", begin)))
            item.judgements = judgements
            documents.append(Document(id=f"{noun}-{label}", text=text, genericity=[item]))
    corpus_tools.write(documents, path)
    return path


@pytest.mark.parametrize("method", ["majority", "svm", pytest.param("encoder", marks=pytest.mark.encoder)])
def test_baseline_predicts_genericity_labels_and_ratings(method, tmp_path):
    train = write_genericity_corpus(tmp_path / "train.xml", ["dog", "cat", "goat", "duck", "pig", "frog"])
    test = write_genericity_corpus(tmp_path / "test.xml", ["cow"])
    options = ["--method", method, *(["--model", SMALL_ENCODER] if method == "encoder" else [])]
    answers = read_answers(run_baseline(train, test, tmp_path / "answers.xml", *options))
    if method == "majority":
        assert answers == [("GENERIC", pytest.approx(0.5))] * 2
    else:
        expected = [("GENERIC", 0.9), ("NON-GENERIC", 0.1)]
        assert answers == [(label, pytest.approx(rating, abs=0.25)) for label, rating in expected]


@pytest.mark.encoder
def test_encoder_tells_senses_apart_by_context(tmp_path):
    def write_sentences(name, sentences):
        documents = []
        for index, (text, sense) in enumerate(sentences):
            span, gold = (
                Span(text.index("bank"), text.index("bank") + 4),
                SenseJudgement(gold=True, senses=(sense,)),
            )
            item = SenseItem(f"i{index}", "bank", "n", heads=[span], judgements=[gold])
            documents.append(Document(id=str(index), text=text, senses=[item]))
        corpus_tools.write(documents, tmp_path / name)
        return tmp_path / name

    train = [("The bank raised its loan rates.", "money"), ("She paid cash into the bank.", "money")]
    train += [("Reeds grow on the river bank.", "shore"), ("They fished from the muddy bank.", "shore")]
    test = [("He sat on the bank of the stream.", "shore"), ("The bank refused my mortgage.", "money")]
    paths = write_sentences("train.xml", train), write_sentences("test.xml", test), tmp_path / "answers.xml"
    corpus_tools.baseline(*paths, method="encoder", model=SMALL_ENCODER)
    assert read_answers(paths[2]) == [("shore",), ("money",)]


@pytest.mark.parametrize("task", ["english", "names"])
@pytest.mark.encoder
def test_encoder_fits_coercion_training_data_and_reports_progress(task, tmp_path):
    name, stem, _ = TASKS[task]
    train, calls = SAMPLES / name / f"{stem}-train.xml", []
    options = {"method": "encoder", "model": SMALL_ENCODER, "progress": lambda *counts: calls.append(counts)}
    corpus_tools.baseline(train, train, tmp_path / "answers.xml", **options)
    assert [answer[0] for answer in read_answers(tmp_path / "answers.xml")] == [
        answer[0] for answer in read_answers(train)
    ]
    assert calls[-1][0] == calls[-1][1] <= len(read_answers(train))


@pytest.mark.encoder
def test_baseline_rejects_model_that_cannot_be_loaded(tmp_path):
    arguments = ["--train", SAMPLES / "sitent", "--test", SAMPLES / "sitent", "-o", tmp_path / "out.xml"]
    result = run_cli("baseline", *arguments, "--method", "encoder", "--model", tmp_path)
    assert result.exit_code == 2
    assert "cannot be loaded" in result.stderr
