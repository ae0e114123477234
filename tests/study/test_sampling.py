import re
import sys
from collections import Counter, defaultdict
from random import Random

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools import study
from corpus_tools.model import Document, GenericityItem, GenericityJudgement, Span, Token
from corpus_tools.study.sampling.balancing import build_pools, draw_groups
from corpus_tools.study.sampling.candidates import NounMention
from corpus_tools.study.sentence_context import NounContext
from support.cli import run_cli
from support.files import SAMPLES

CORPUS = SAMPLES / "study" / "corpus.jsonl"
NORMS = SAMPLES / "study" / "concreteness.txt"
CATS = "+Cats purr. A +cat has claws. My -cat slept. The -cats next door fought. "


def make_document(annotated_text, name="d"):
    """Return a document. A word after + is GENERIC, after - NON-GENERIC, and after ± both, in two clauses."""
    text, items = "", []
    for part in re.split(r"([-+±]\w+)", annotated_text):
        for label in {"+": ["GENERIC"], "-": ["NON-GENERIC"], "±": ["GENERIC", "NON-GENERIC"]}.get(
            part[:1], []
        ):
            gold = GenericityJudgement(gold=True, genericity=(label,))
            noun = Span(len(text), len(text) + len(part) - 1)
            items.append(GenericityItem(f"n{len(items)}", noun=noun, judgements=[gold]))
        text += part.lstrip("+-±")
    return Document(id=name, text=text, genericity=items)


def run_sample(directory, documents, *options):
    corpus_tools.write(documents, directory / "corpus.xml")
    result = run_cli(
        "study", "sample", directory / "corpus.xml", "-o", directory / "sample.xml", "--json", *options
    )
    assert result.exit_code == 0, result.stderr
    return result.json, [document.text for document in corpus_tools.read(directory / "sample.xml")]


def test_sample_draws_over_500_balanced_nouns_from_sitent(data_directory, tmp_path):
    source, output = data_directory / "sitent" / "annotations_xml", tmp_path / "sample.jsonl"
    assert run_cli("study", "sample", source, "-o", output, "--nouns", 501).exit_code == 0
    groups, sentences = defaultdict(Counter), set()
    for document in corpus_tools.read(output):
        (item,) = document.genericity
        groups[item.lemma][item.judgements[0].genericity] += 1
        sentences.add(" ".join(document.text.lower().split()))
        raw_text = (
            (data_directory / "sitent" / "raw_text" / f"{document.metadata['source_document']}.txt")
            .read_bytes()
            .decode()
        )
        assert raw_text.startswith(document.text, int(document.metadata["source_offset"]))
        assert item.noun.text.islower() or not any(map(str.isalpha, document.text[: item.noun.begin]))
    labels = sum(groups.values(), Counter())
    assert len(groups) == 501
    assert all(len(group) == 2 and 4 <= group.total() <= 8 for group in groups.values())
    assert len(sentences) == labels.total()
    assert labels["GENERIC",] == labels["NON-GENERIC",]
    assert not groups.keys() & {"it", "they", "someone", "be", "america", "clinton", "cats"}
    assert run_cli("validate", output, "--strict").exit_code == 0


def test_sample_is_determined_by_seed(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        run_cli("study", "sample", CORPUS, "-o", tmp_path / f"{name}.xml", "--nouns", 4, "--seed", seed)
    a, b, c = ((tmp_path / f"{name}.xml").read_bytes() for name in "abc")
    assert a == b != c


@pytest.mark.parametrize(
    "extra_text",
    [
        "+They purr. +They hiss. -They slept. -They fought.",
        "+Bill is a name. We like +Bill. Then -Bill left. We saw -Bill. A +bill came.",
        "+Walking helps. +Walks help. The -walk ended. The -walks ended.",
        "+Dogs bark. A +dog bites. My -dog slept. The ±dog which barks won.",
        "+Dogs bark. A +dog bites. My -dog slept. My  -dog slept.",
        "+Dogs bark. A +dog bites. My -dog slept. The -dog won. The +dog won.",
        "+Dogs bark. A +dog bites. My -dog slept.\n\nThe -dog and I\n\nThe end.",
        "+Dogs bark. A +dog bites. My -dog slept. [[File:a.jpg|thumb|A black -dog]].",
    ],
    ids=["pronoun", "name", "gerund", "two labels", "repeat", "disputed copy", "heading", "markup"],
)
def test_sample_excludes_ineligible_mentions(tmp_path, extra_text):
    result, _ = run_sample(tmp_path, make_document(CATS + extra_text), "--nouns", 1)
    assert (result["qualifying"], result["groups"][0]["noun"]) == (1, "cat")


def test_sample_keeps_wrapped_sentence_and_drops_heading(tmp_path):
    long_sentence = "When the storm had passed over the hills to the north of\r\nLondon, my -cat slept."
    _, texts = run_sample(
        tmp_path, make_document(CATS.replace("My -cat slept.", f"\n\nPets\n{long_sentence}")), "--nouns", 1
    )
    assert long_sentence.replace("-", "") in texts


def test_sample_uses_annotated_tags_and_lemmas(tmp_path):
    tagged = make_document(
        "+Abc x. +Abd y. X -Abe. Y -Abf. +Dogs bark. A +dog bites. My -dog slept. The -dog won."
    )
    for index, item in enumerate(tagged.genericity):
        lemma, pos = ("ab", "NOUN") if index < 4 else ("dog", "PROPN")
        tagged.tokens.append(Token(item.noun.begin, item.noun.end, lemma=lemma, pos=pos))
    tagged.sentences = [Span(*match.span()) for match in re.finditer(r"\w[^.]*\.", tagged.text)]
    result, _ = run_sample(tmp_path, tagged, "--nouns", 1, "--language", "xx")
    assert (result["qualifying"], result["groups"][0]["noun"]) == (1, "ab")


@pytest.mark.parametrize(
    ("language", "text", "noun"),
    [
        (
            "it",
            "I +gatti dormono. Un +gatto salta. Il mio -gatto uscì. I due -gatti tornarono. -Lui rise.",
            "gatto",
        ),
        ("de", "+Hunde bellen. Ein +Hund beißt. Mein -Hund schlief. Die -Hunde kamen. -Er lachte.", "Hund"),
    ],
)
def test_sample_lemmatises_other_languages(tmp_path, language, text, noun):
    result, texts = run_sample(tmp_path, make_document(text), "--nouns", 1, "--language", language)
    assert (result["groups"][0]["noun"], len(texts)) == (noun, 4)


def test_sample_reports_maximum_noun_count(tmp_path):
    (tmp_path / "not.txt").write_text("\ufeffGoat  # too easy\r\nriver, violin\r\n", encoding="utf-8")
    arguments = "study", "sample", CORPUS, "-o", tmp_path / "s.xml", "--exclude", tmp_path / "not.txt"
    result = run_cli(*arguments)
    assert result.exit_code == 1
    assert "--nouns 5 is the maximum" in result.stderr
    assert not (tmp_path / "s.xml").exists()
    assert run_cli(*arguments, "--nouns", 5).exit_code == 0


@pytest.mark.parametrize(
    "reformat",
    [
        str,
        lambda text: (
            "My norms\r\n\r\n" + text.upper().replace("\t", ";").replace(".", ",").replace(",M", ".M")
        ),
    ],
)
def test_sample_matches_concrete_share_of_corpus(tmp_path, reformat):
    (tmp_path / "norms.csv").write_text(reformat(NORMS.read_text()))
    options = "--nouns", 5, "--concreteness", tmp_path / "norms.csv", "--json"
    result = run_cli("study", "sample", CORPUS, "-o", tmp_path / "s.xml", *options).json
    assert result["corpus_concrete_share"] == 5 / 8
    assert Counter(group["concreteness"] for group in result["groups"]) == {"concrete": 3, "abstract": 2}


def test_sample_reads_norms_from_workbook(tmp_path):
    pd.read_table(NORMS).to_excel(tmp_path / "norms.xlsx", index=False)
    result = study.sample(CORPUS, tmp_path / "s.xml", nouns=5, concreteness=tmp_path / "norms.xlsx")
    assert result.corpus_concrete_share == 5 / 8


def test_sample_errors_name_their_cause(tmp_path, monkeypatch):
    def get_error_output(path, *options):
        return run_cli("study", "sample", path, "-o", tmp_path / "s.xml", *options).stderr

    without_text = make_document(CATS)
    without_text.text = None
    corpus_tools.write(without_text, tmp_path / "bare.xml")
    (tmp_path / "norms.txt").write_text("Word,Conc.M\ngoat,high\n")
    assert "--text" in get_error_output(tmp_path / "bare.xml")
    assert "norms.txt:2" in get_error_output(CORPUS, "--concreteness", tmp_path / "norms.txt")
    assert "for the language xx" in get_error_output(CORPUS, "--language", "xx")
    monkeypatch.setitem(sys.modules, "sentencex", None)
    assert "[study]" in get_error_output(CORPUS)


@given(
    st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=1, max_size=7),
    st.integers(0, 7),
    st.integers(0, 9),
)
@example(label_counts=[(1, 3), (3, 1), (2, 2)], group_count=1, seed=0)
def test_draw_groups_minimises_imbalance(label_counts, group_count, seed):
    mentions = [
        NounMention(f"noun{noun}", label, NounContext(f"{noun} {label} {index} ", "x", ".", 0), "d", "i", {})
        for noun, counts in enumerate(label_counts)
        for label, count in zip(("GENERIC", "NON-GENERIC"), counts, strict=True)
        for index in range(count)
    ]
    pools = build_pools(mentions)
    assert len(pools) == sum(generic + non_generic >= 4 for generic, non_generic in label_counts)
    group_count %= len(pools) + 1
    reachable = {(0, 0)}
    for generic, non_generic in label_counts:
        imbalances = {
            a - b for a in range(1, generic + 1) for b in range(1, non_generic + 1) if 4 <= a + b <= 8
        }
        reachable |= {
            (count + 1, total + imbalance) for count, total in reachable for imbalance in imbalances
        }
    groups = draw_groups([(pools, group_count)], Random(seed))
    imbalance = sum(1 if mention.label == "GENERIC" else -1 for group in groups for mention in group)
    assert abs(imbalance) <= max(1, min(abs(total) for count, total in reachable if count == group_count))
