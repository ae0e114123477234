"""The written files load in UD's validator and NLTK's corpus readers."""

import nltk
import pytest
from nltk.corpus.reader import SemcorCorpusReader, SensevalCorpusReader
from udtools import Validator

import corpus_tools
from support.files import SAMPLES


class KeyLookup:
    """Replaces WordNet in NLTK's SemCor reader, which then returns the sense keys."""

    lemma_from_key = staticmethod(str)


def list_ud_errors(path):
    state = Validator(lang="ud", level=2, output=None).validate_files([str(path)])
    return (
        []
        if state.passed()
        else [f"{incident.testid}: {incident.message}" for incident in state.error_tracker]
    )


def add_flat_tree(line):
    """Return `line` with a head if it is a word without one: the validator checks little without a tree."""
    cells = line.split("\t")
    if cells[0].isdecimal() and cells[6] == "_":
        cells[6:8] = ("0", "root") if cells[0] == "1" else ("1", "dep")
        cells[3] = "X" if cells[3] == "_" else cells[3]
    return "\t".join(cells)


@pytest.fixture
def nltk_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    return tmp_path


@pytest.mark.parametrize(
    "name",
    [
        "ace",
        "brat",
        "conllulex",
        "cupt",
        "isst",
        "isst-conll",
        "naf",
        "semcor",
        "semeval-wsd",
        "senseval",
        "senseval-ls",
        "sitent",
    ],
)
def test_conllu_passes_the_ud_validator(name, tmp_path):
    corpus_tools.convert(SAMPLES / name, output := tmp_path / "out.conllu", to="conllu", allow_loss=True)
    assert corpus_tools.validate(output).errors == 0
    output.write_text("\n".join(map(add_flat_tree, output.read_text().split("\n"))))
    assert list_ud_errors(output) == []


def test_cupt_has_source_sentence_ids(tmp_path):
    corpus_tools.convert(SAMPLES / "conllu/mercato.conllu", tmp_path / "out.cupt", to="cupt")
    assert [line for line in (tmp_path / "out.cupt").read_text().split("\n") if "sent_id" in line] == [
        "# source_sent_id = . . mercato-1",
        "# source_sent_id = . . mercato-2",
    ]


@pytest.mark.parametrize("name", ["semcor", "senseval", "semeval-wsd", "naf"])
def test_semcor_loads_in_nltk(name, nltk_directory):
    corpus_tools.convert(SAMPLES / name, output := nltk_directory / "out.xml", to="semcor", allow_loss=True)
    reader = SemcorCorpusReader(str(nltk_directory), ["out.xml"], KeyLookup)
    documents = list(corpus_tools.read(output))
    assert len(reader.sents()) == sum(len(document.sentences) for document in documents)
    labels = {chunk.label() for chunk in reader.tagged_chunks(tag="sem") if isinstance(chunk, nltk.Tree)}
    judgements = [item.judgements[0] for document in documents for item in document.senses if item.judgements]
    expected = {judgement.senses[0] for judgement in judgements if len(judgement.senses) == 1}
    assert expected and expected <= labels


@pytest.mark.parametrize("name", ["semcor", "semeval-wsd"])
def test_lexical_sample_loads_in_nltk(name, nltk_directory):
    corpus_tools.convert(
        SAMPLES / name, output := nltk_directory / "out.xml", to="senseval-ls", allow_loss=True
    )
    instances = list(SensevalCorpusReader(str(nltk_directory), ["out.xml"], "utf-8").instances())
    items = [(document, item) for document in corpus_tools.read(output) for item in document.senses]
    assert [instance.context[instance.position] for instance in instances] == [
        document.quote(item.heads[0]) for document, item in items
    ]
    assert [bool(instance.senses) for instance in instances] == [
        any(judgement.senses for judgement in item.judgements) for _, item in items
    ]
