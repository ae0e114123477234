"""The format conllu."""

from collections import Counter
from functools import partial
from unicodedata import normalize

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.model import Document, SenseItem, SenseJudgement, Span
from support.cli import list_findings
from support.files import SAMPLES
from support.sense_corpora import CONLLU, ISST, SEMCOR, copy_edited_sample, read_senses, write_file
from support.strategies import texts

SENSE_SAMPLE = SAMPLES / "conllu/lago.conllu"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("2\tva\tandare", "2\tva andare", ("not-well-formed", 5)),
        ("3\ta\ta", "3\ta a", ("not-well-formed", 7)),
        ("_\n\n# sent_id = mercato-2", "_\n# sent_id = mercato-2", ("word-out-of-sequence", 13)),
        ("3-4", "3-9", ("word-out-of-sequence", 6)),
    ],
)
def test_validate_reports_one_finding_per_defect(old, new, expected, tmp_path):
    assert list_findings(copy_edited_sample(tmp_path, CONLLU, old, new)) == [expected]


def test_convert_round_trips_through_cupt(tmp_path):
    corpus_tools.convert(SAMPLES / CONLLU, tmp_path / "out.cupt", to="cupt")
    corpus_tools.convert(tmp_path / "out.cupt", tmp_path / "out.conllu", to="conllu")
    assert (tmp_path / "out.conllu").read_bytes() == (SAMPLES / CONLLU).read_bytes()


def read_rows(path):
    return [line.split("\t") for line in path.read_text().split("\n") if line[:1].isdecimal()]


def describe_items(path):
    return sorted(
        ([document.quote(span) for span in item.get_spans()], item.is_multiword, judgement.get_field_values())
        for document in corpus_tools.read(path)
        for item in document.senses
        for judgement in item.judgements
    )


def test_read_takes_senses_and_multiwords_from_misc():
    assert describe_items(SENSE_SAMPLE) == [
        (["Ugo"], False, (("sense", "none:missing-sense"),)),
        (["prende", "parte"], True, (("sense", "lago@sense1"),)),
        (["regata"], False, (("sense", "lago@sense3"),)),
        (["subito"], False, (("sense", "lago@sense2"),)),
    ]


def test_read_distinguishes_correct_space_after_from_space_after(tmp_path):
    content = "1\tSo\t_\t_\t_\t_\t_\t_\t_\tCorrectSpaceAfter=No\n2\t!\t_\t_\t_\t_\t_\t_\t_\t_\n"
    [document] = corpus_tools.read(write_file(tmp_path, "c.conllu", content))
    assert document.text == "So !\n"


def test_read_ignores_the_mwe_attribute_of_treebanks(tmp_path):
    [document] = corpus_tools.read(
        write_file(tmp_path, "c.conllu", "1\tad\t_\t_\t_\t_\t_\t_\t_\tMWE=ad hoc\n")
    )
    assert (document.senses, document.tokens[0].extra) == ([], {"misc": "MWE=ad hoc"})


@pytest.mark.parametrize(
    ("column", "cell", "options"),
    [("SEM:SENSE", "x1", {}), ("LEX", "x1", {"value": "LEX"}), ("MISC", "Lex=x1", {"value": "Lex"})],
)
def test_sense_column_is_read_and_written(column, cell, options, tmp_path):
    source = write_file(
        tmp_path, "c.conllup", f"# global.columns = ID FORM {column}\n1\tLa\t_\n2\tvela\t{cell}\n\n"
    )
    assert read_senses(source, **options) == {"s1.i1": ("x1",)}
    corpus_tools.convert(source, output := tmp_path / "out.conllup", to="conllu", **options)
    assert [row[9:] for row in read_rows(output)] == [["_", "_"], ["_", "x1"]]
    assert read_senses(output) == {"s1.i1": ("x1",)}


def test_read_rejects_a_value_option_that_names_nothing():
    with pytest.raises(corpus_tools.UnreadableError, match="no column or MISC attribute"):
        list(corpus_tools.read(SENSE_SAMPLE, value="Lex"))


@pytest.mark.parametrize("name", [ISST, SEMCOR])
@pytest.mark.parametrize("output_name", ["out.conllu", "out.conllup"])
def test_convert_keeps_senses(name, output_name, tmp_path):
    result = corpus_tools.convert(SAMPLES / name, tmp_path / output_name, to="conllu", allow_loss=True)
    assert describe_items(tmp_path / output_name) == describe_items(SAMPLES / name)
    assert [loss.what for loss in result.lost if not loss.what.startswith(("extras", "metadata"))] == []


def test_senses_round_trip_through_cupt(tmp_path):
    corpus_tools.convert(SENSE_SAMPLE, tmp_path / "out.cupt", to="cupt")
    assert describe_items(tmp_path / "out.cupt") == describe_items(SENSE_SAMPLE)


@given(
    annotations=st.lists(
        st.tuples(st.sets(st.integers(0, 3), min_size=1), texts.filter(bool).map(partial(normalize, "NFC"))),
        min_size=1,
        max_size=4,
    )
)
@example(annotations=[({0}, "\x0c"), ({1}, "casa\xa0"), ({2}, "\\u00a0")])
def test_write_keeps_overlapping_items_with_any_sense_id(tmp_path_factory, annotations):
    items = [
        SenseItem(
            f"i{number}",
            words=[Span(2 * index, 2 * index + 1) for index in sorted(indices)],
            judgements=[SenseJudgement(None, True, (sense,))],
        )
        for number, (indices, sense) in enumerate(annotations)
    ]
    output = tmp_path_factory.mktemp("any") / "out.conllu"
    corpus_tools.write(Document(id="d", text="a b c d", senses=items), output, to="conllu")
    assert Counter(read_senses(output).values()) == Counter((sense,) for _, sense in annotations)


def test_blind_removes_senses_from_words_and_ranges(tmp_path):
    content = SENSE_SAMPLE.read_text().replace("alla" + "\t_" * 8, "alla" + "\t_" * 7 + "\tWSD=lago@sense9")
    source = write_file(tmp_path, "in.conllu", content)
    corpus_tools.convert(source, output := tmp_path / "out.conllu", to="conllu", blind=True)
    assert "sense" not in output.read_text()
    assert [len(document.senses) for document in corpus_tools.read(output)] == [4]


def test_convert_writes_other_tags_to_xpos(tmp_path):
    markup = (
        '<contextfile><context><s><wf pos="NNS">Cats</wf><wf pos="IN">of</wf></s></context></contextfile>'
    )
    corpus_tools.convert(write_file(tmp_path, "s.xml", markup), tmp_path / "out.conllu", to="conllu")
    assert [row[3:5] for row in read_rows(tmp_path / "out.conllu")] == [["NOUN", "NNS"], ["ADP", "IN"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Otters\nDr. Lee's otter (a pup) doesn't weigh 1.5 kg. \"It swims!\" It is well-fed, e.g. daily.",
            [
                "Otters",
                "Dr. Lee 's otter ( a pup ) does n't weigh 1.5 kg .",
                '" It swims ! "',
                "It is well-fed , e.g. daily .",
            ],
        ),
        ("L'acqua scorre\nnell'orto di\nUgo\n\nFine", ["L' acqua scorre nell' orto di Ugo", "Fine"]),
    ],
)
def test_write_segments_untokenized_text(text, expected, tmp_path):
    corpus_tools.write(Document(id="d", text=text), tmp_path / "out.conllu", to="conllu")
    [document] = corpus_tools.read(tmp_path / "out.conllu")
    assert [
        " ".join(
            document.quote(token) for token in document.tokens if sentence.begin <= token.begin < sentence.end
        )
        for sentence in document.sentences
    ] == expected


def test_elexis_has_the_published_counts_and_round_trips(data_directory, tmp_path):
    source = data_directory / "senses/elexis-it/elexis-wsd-it_corpus.conllu"
    [document] = corpus_tools.read(source)
    assert (len(document.sentences), len(document.tokens)) == (2024, 39039)
    word_counts = Counter()
    for item in document.senses:
        for judgement in item.judgements:
            word_counts[judgement.reason or "sense"] += len(item.get_spans())
    assert word_counts == {"sense": 15776, "missing-sense": 2601}
    multiwords = [item for item in document.senses if item.is_multiword]
    assert (len(multiwords), sum(len(item.get_spans()) for item in multiwords)) == (281, 607)
    corpus_tools.convert(source, tmp_path / "out.conllu", to="conllu")
    word_rows = (
        [row for row in read_rows(path) if "-" not in row[0]] for path in (source, tmp_path / "out.conllu")
    )
    assert next(word_rows) == next(word_rows)
    result = corpus_tools.validate(source, lexicon=source.with_name("elexis-wsd-it_sense-inventory.tsv"))
    assert [finding.line for finding in result.findings if finding.severity == "error"] == [
        6141,
        6143,
        6146,
        12613,
        34272,
    ]
