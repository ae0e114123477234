"""`convert --blind` removes everything that reveals an answer."""

import csv
import io
import json
import re
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_tools
from corpus_tools import model
from corpus_tools.formats import list_formats
from corpus_tools.model import TYPED_LAYERS
from corpus_tools.model.traversal import iter_records
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.strategies import any_documents, valid_documents

LEAK_PATTERNS = {
    "semeval-asc": "CompLink|EVENT",
    "glml": "(?i)compType|selection|qType|PHYS",
    "semeval-metonymy": "reading|metotype|notes|government",
    "isst": r"answer|reason|compromise|\.S\.|SP",
    "senseval": "answer|%",
    "senseval-ls": "answer|senseid",
    "semeval-wsd": r"%\d",
    "semcor": "lexsn|wnsn|pn=|rdf=",
    "cupt": r"\d:[A-Z]|\t\d+\n",
    "sitent": "annotation |GENERIC",
}


def read_item_texts(path):
    return sorted(
        (layer, [document.quote(span) for span in spans])
        for document in corpus_tools.read(path)
        for layer, _, spans in document.iter_anchored_items()
        if layer in TYPED_LAYERS
    )


def read_all_text(directory):
    return "".join(
        path.read_text(encoding="utf-8") for path in sorted(directory.rglob("*")) if path.is_file()
    )


@pytest.mark.parametrize("name", LEAK_PATTERNS)
def test_blind_removes_answers_in_the_source_format(name, tmp_path):
    result = run_cli("convert", SAMPLES / name, "--blind", "--to", name, "-o", tmp_path / "test", "--json")
    assert (result.exit_code, result.json["lost"]) == (0, [])
    assert re.search(LEAK_PATTERNS[name], read_all_text(SAMPLES / name))
    assert not re.search(LEAK_PATTERNS[name], read_all_text(tmp_path))
    assert not list(tmp_path.rglob("*key*"))
    assert list_findings(tmp_path / "test") == []
    if name not in ("cupt", "semcor"):  # neither can represent an item without its answer
        assert read_item_texts(tmp_path / "test") == read_item_texts(SAMPLES / name)


@pytest.mark.parametrize(
    "name", ["semeval-asc", "semeval-metonymy", "senseval", "semcor", "wikigenerics", "xml"]
)
def test_blind_keeps_items_and_removes_answers_in_the_native_format(name, tmp_path):
    corpus_tools.convert(SAMPLES / name, tmp_path / "test.jsonl", blind=True)
    assert read_item_texts(tmp_path / "test.jsonl") == read_item_texts(SAMPLES / name)
    assert not re.search('"(judgements|summaries|annotators|sense|group)"', read_all_text(tmp_path))


@given(document=any_documents)
def test_blind_removes_all_judgements_and_unknown_extras(document, tmp_path_factory):
    directory = tmp_path_factory.mktemp("blind")
    corpus_tools.write(document, directory / "gold.jsonl")
    corpus_tools.convert(directory / "gold.jsonl", directory / "test.jsonl", blind=True)
    [blinded] = corpus_tools.read(directory / "test.jsonl")
    assert blinded.text == document.text
    assert not any(
        record.extra or getattr(record, "judgements", None) for record in (blinded, *iter_records(blinded))
    )


def test_blind_removes_notes_senses_and_wrapper_attributes(tmp_path):
    (tmp_path / "gold.xml").write_text(
        '<r label="all coerced" lang="en"><coerced why="coerced">'
        'We <SELECTOR sid="s1" sense="coerced">end</SELECTOR>'
        ' the <TARGET id="t1" type="coerced">wall</TARGET>.<note>coerced</note><!-- coerced -->'
        '<CompLink cid="c" selector_id="s1" relatedToTarget="t1" compType="COERCION"/></coerced></r>'
    )
    result = run_cli(
        "convert", tmp_path / "gold.xml", "--blind", "--keep", "lang", "--to", "semeval-asc", "-o", "-"
    )
    assert "coerc" not in result.stdout.lower()
    assert 'lang="en"' in result.stdout
    assert "the extra why (1)" in result.stderr


def test_blind_keeps_unlabelled_links_for_crossing_pairs(tmp_path):
    elements = "".join(
        f'<SELECTOR sid="s{number}">v{number}</SELECTOR> <TARGET id="t{number}">n{number}</TARGET> '
        for number in (1, 2)
    )
    links = "".join(
        f'<CompLink cid="c{number}" selector_id="s{number}" '
        f'relatedToTarget="t{3 - number}" compType="COERCION"/>'
        for number in (1, 2)
    )
    (tmp_path / "gold.xml").write_text(f"<s>{elements}{links}</s>")
    corpus_tools.convert(tmp_path / "gold.xml", tmp_path / "test.xml", to="semeval-asc", blind=True)
    assert read_item_texts(tmp_path / "test.xml") == [("coercion", ["v1", "n2"]), ("coercion", ["v2", "n1"])]
    assert "COERCION" not in (tmp_path / "test.xml").read_text()


def test_blind_rejects_a_key_file_next_to_the_output(tmp_path):
    arguments = ("convert", SAMPLES / "senseval", "--to", "senseval", "-o", tmp_path / "test.xml")
    run_cli(*arguments)
    result = run_cli(*arguments, "--blind", "--force")
    assert result.exit_code == 2
    assert "test.key would reveal the answers" in result.stderr


def test_blind_replaces_semcor_lemmas_that_are_name_classes(data_directory, tmp_path):
    corpus_tools.convert(data_directory / "senses/semcor/br-a01", tmp_path / "test.xml", blind=True)
    [document] = corpus_tools.read(tmp_path / "test.xml")
    assert document.senses[0].lemma == document.tokens[1].lemma == "fulton_county_grand_jury"


def test_blind_renumbers_and_sorts_mae_items(tmp_path):
    tags = '<BIRD id="B0" spans="9~13" text="wren"/><PLACE id="P0" spans="0~5" text="marsh"/>'
    link = '<SEEN_AT id="S0" fromID="B0" fromText="wren" toID="P0" toText="marsh"/>'
    source = tmp_path / "gold.xml"
    source.write_text(
        f"<Sightings><TEXT><![CDATA[marsh: a wren]]></TEXT><TAGS>{tags}{link}</TAGS></Sightings>"
    )
    corpus_tools.convert(
        source, tmp_path / "test.jsonl", blind=True, format="mae", keep=["spans", "relations"]
    )
    [document] = corpus_tools.read(tmp_path / "test.jsonl")
    marsh, wren, relation = (item for layer in document.layers for item in layer.items)
    assert [(item.id, document.quote(item.spans[0])) for item in (marsh, wren)] == [
        ("i1", "marsh"),
        ("i2", "wren"),
    ]
    assert (relation.id, [argument.target for argument in relation.arguments]) == ("i3", ["i2", "i1"])
    assert not re.search("BIRD|PLACE|SEEN_AT|[BPS]0", (tmp_path / "test.jsonl").read_text())


@pytest.mark.parametrize(("origin", "expected"), [("senseval-ls", {"docsrc": "BNC"}), ("not-installed", {})])
def test_blind_keeps_only_the_safe_extras_of_the_origin(origin, expected, tmp_path):
    document = corpus_tools.Document(id="d", origin=origin, extra={"docsrc": "BNC", "hint": "x"})
    corpus_tools.write(document, tmp_path / "gold.jsonl")
    corpus_tools.convert(tmp_path / "gold.jsonl", tmp_path / "test.jsonl", blind=True)
    assert [blinded.extra for blinded in corpus_tools.read(tmp_path / "test.jsonl")] == [expected]


WRITABLE_FORMATS = [corpus_format.name for corpus_format in list_formats() if corpus_format.writer]


def read_tree(directory):
    return {
        str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*") if path.is_file()
    }


def replace_answers(document, other):
    """Return the task of `document` with other judgements, item order, metadata, spans and relations."""
    changed = deepcopy(document)
    coercion = changed.coercion
    for items, judgement in (
        (changed.genericity, model.GenericityJudgement("Z", genericity=("EXPLETIVE",))),
        (changed.senses, model.SenseJudgement("Z", senses=("dog.N.7",))),
        (coercion.complinks, model.CompLinkJudgement("Z", comp_type="SELECTION")),
        (coercion.mentions, model.ReadingJudgement("Z", reading="metonymic")),
    ):
        items.reverse()
        for item in items:
            item.judgements = [] if item.judgements else [judgement]
            item.extra = {"note": "unsure"}
    row = model.OpenItem("text", judgements=[model.OpenJudgement("Z", labels={"label": ("spam",)})])
    changed.layers = [*other.layers, model.OpenLayer("document", "row", [row])]
    changed.metadata, changed.annotators = {"topic": "spam"}, ("Z",)
    return changed


@pytest.mark.parametrize("name", WRITABLE_FORMATS)
@settings(max_examples=8)
@given(document=valid_documents(), other=valid_documents())
def test_blind_output_is_identical_for_two_sets_of_answers(name, document, other, tmp_path_factory):
    trees = []
    for answers in (document, replace_answers(document, other)):
        directory = tmp_path_factory.mktemp("blind")
        corpus_tools.write(answers, directory / "gold.jsonl")
        output = directory / "release" / "output"
        corpus_tools.convert(directory / "gold.jsonl", output, to=name, blind=True, allow_loss=True)
        trees.append(read_tree(output.parent))
    assert trees[0] == trees[1] != {}


def write_brat(directory, annotations):
    directory.mkdir(parents=True)
    (directory / "d.txt").write_text("Ann met Bob in Rome.\n")
    (directory / "d.ann").write_text(annotations)
    return directory


@settings(max_examples=10)
@given(order=st.permutations([(0, 3, "Ann"), (8, 11, "Bob"), (15, 19, "Rome")]), label=st.sampled_from("XY"))
def test_kept_spans_are_numbered_by_position(order, label, tmp_path_factory):
    directory = tmp_path_factory.mktemp("keep")
    lines = [
        f"T{number}\t{label} {begin} {end}\t{word}\n" for number, (begin, end, word) in enumerate(order, 1)
    ]
    source = write_brat(directory / "gold", "".join(lines) + "R1\tIn Arg1:T1 Arg2:T2\n")
    corpus_tools.convert(source, directory / "test", to="brat", blind=True, keep="spans")
    expected = "T1\tSpan 0 3\tAnn\nT2\tSpan 8 11\tBob\nT3\tSpan 15 19\tRome\n"
    assert (directory / "test/d.ann").read_text() == expected


def test_blind_removes_spans_and_relations(tmp_path):
    source = write_brat(tmp_path / "gold", "T1\tPER 0 3\tAnn\nT2\tLOC 15 19\tRome\nR1\tIn Arg1:T1 Arg2:T2\n")
    result = run_cli("convert", source, "--blind", "--to", "brat", "-o", tmp_path / "test")
    assert (tmp_path / "test/d.ann").read_text() == ""
    assert "the layer spans (2)" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--keep", "spans"], "--keep applies only to --blind"),
        (["--blind", "--keep", "span"], "did you mean spans?"),
        (["--blind", "--keep", "relations"], "add --keep spans"),
    ],
)
def test_invalid_keep_is_a_usage_error(options, message, tmp_path):
    result = run_cli("convert", SAMPLES / "brat", *options, "-o", tmp_path / "test.jsonl")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_metadata_is_removed_from_all_documents_unless_kept(tmp_path):
    def build_task(number, choice):
        result = {"from_name": "pick", "to_name": "text", "type": "choices", "value": {"choices": [choice]}}
        data = {"text": f"Bank {number}.", "option_a": "river", "option_b": "money", "verdict": choice}
        return {"id": number, "data": data, "annotations": [{"completed_by": 1, "result": [result]}]}

    source = tmp_path / "tasks.json"
    source.write_text(json.dumps([build_task(1, "river"), build_task(2, "money")]))
    for keep, expected in (([], {}), (["option_a", "option_b"], {"option_a": "river", "option_b": "money"})):
        corpus_tools.convert(source, tmp_path / "test.jsonl", blind=True, keep=keep, force=True)
        documents = list(corpus_tools.read(tmp_path / "test.jsonl"))
        assert [(document.metadata, document.layers) for document in documents] == [(expected, [])] * 2


def test_row_ids_and_order_do_not_depend_on_the_answers(tmp_path):
    outputs = []
    for rows in ("Fido,A,A,A,B\nDogs,B,B,B,B\n", "Dogs,A,A,B,A\nFido,B,B,B,A\n"):
        (tmp_path / "wide.csv").write_text("token,verdict,rater 1,rater 2,rater 3\n" + rows)
        outputs.append(
            run_cli("convert", tmp_path / "wide.csv", "--blind", "--to", "jsonl", "-o", "-").stdout
        )
    assert outputs[0] == outputs[1]
    assert [item["id"] for item in json.loads(outputs[0])["layers"][0]["items"]] == ["Dogs", "Fido"]


def test_blind_csv_has_a_row_for_each_item(tmp_path):
    (tmp_path / "in.csv").write_text("item,text,annotator,label\ni1,Owls hunt.,x,GEN\ni2,It rains.,x,SPEC\n")
    result = run_cli("convert", tmp_path / "in.csv", "--blind", "--to", "csv", "-o", "-")
    rows = [(row["item"], row["text"], row["value"]) for row in csv.DictReader(io.StringIO(result.stdout))]
    assert rows == [("i1", "Owls hunt.", ""), ("i2", "It rains.", "")]
    assert "items with no value" not in result.stderr


def test_blind_removes_pos_tags_that_annotators_set(tmp_path):
    (tmp_path / "pos.tsv").write_text(
        "#FORMAT=WebAnno TSV 3.3\n"
        "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue|coarseValue\n\n\n"
        "#Text=Owls\n1-1\t0-4\tOwls\tNNS\tNOUN\t\n"
    )
    result = run_cli("convert", tmp_path / "pos.tsv", "--blind", "--to", "jsonl", "-o", "-")
    assert json.loads(result.stdout)["tokens"] == [{"begin": 0, "end": 4}]


@pytest.mark.parametrize("name", ["brat", "huggingface"])
def test_blind_refuses_a_directory_with_earlier_answers(name, tmp_path):
    source = write_brat(tmp_path / "gold", "T1\tPER 0 3\tAnn\n")
    corpus_tools.convert(source, tmp_path / "release/old", to=name)
    before = read_tree(tmp_path)
    result = run_cli("convert", source, "--blind", "--force", "--to", name, "-o", tmp_path / "release")
    assert (result.exit_code, read_tree(tmp_path)) == (2, before)
    assert "would reveal the answers" in result.stderr


def test_blind_can_replace_an_earlier_test_set(tmp_path):
    source = write_brat(tmp_path / "gold", "T1\tPER 0 3\tAnn\n")
    for _ in range(2):
        assert corpus_tools.convert(source, tmp_path / "release", to="brat", blind=True, force=True).written


def test_blind_removes_the_words_that_a_range_key_chose(data_directory, tmp_path):
    source = data_directory / "senses/semeval2015-it"
    for keep, has_items in (((), False), ("senses", True)):
        corpus_tools.convert(source, tmp_path / "test.jsonl", blind=True, keep=keep, force=True)
        assert any(document.senses for document in corpus_tools.read(tmp_path / "test.jsonl")) == has_items


def test_column_kept_from_a_composite_id_does_not_depend_on_the_judgements(tmp_path):
    outputs = []
    for rows in ("A,Fido,A,A,B\nB,Dogs,B,B,B\nB,Owls,B,A,B\n", "A,Fido,x,x,y\nB,Dogs,y,y,y\nB,Owls,y,x,y\n"):
        (tmp_path / "wide.csv").write_text("kind,noun,rater 1,rater 2,rater 3\n" + rows)
        arguments = ("--item", "kind", "--item", "noun", "--blind", "--to", "jsonl", "-o", "-")
        outputs.append(run_cli("convert", tmp_path / "wide.csv", *arguments).stdout)
    assert outputs[0] == outputs[1]
    assert [item["id"] for item in json.loads(outputs[0])["layers"][0]["items"]] == ["Dogs", "Fido", "Owls"]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_blind_refuses_a_table_of_annotators_spans(tmp_path, suffix):
    view = tmp_path / f"view.{suffix}"
    corpus_tools.convert(write_brat(tmp_path / "gold", "T7\tPER 0 3\tAnn\n"), view)
    arguments = ("convert", view, "--blind", "--to", "jsonl", "-o", "-")
    result = run_cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--keep spans" in result.stderr
    [layer] = json.loads(run_cli(*arguments, "--keep", "spans").stdout)["layers"]
    assert layer["items"] == [{"id": "i1", "text": "Ann"}]


@pytest.mark.parametrize("offset_columns", ["begin,end", "start,end", "start_offset,end_offset"])
def test_blind_refuses_a_span_table_without_a_layer_column(tmp_path, offset_columns):
    rows = "T1,Rome,0,4,a,LOC\nT1,Rome,0,4,b,LOC\nT2,Anne,0,4,a,PER\nT3,Bob,5,8,b,PER\n"
    (tmp_path / "spans.csv").write_text(f"item,text,{offset_columns},annotator,label\n{rows}")
    arguments = ("convert", tmp_path / "spans.csv", "--blind", "--to", "jsonl", "-o", "-")
    result = run_cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    [layer] = json.loads(run_cli(*arguments, "--keep", "ratings").stdout)["layers"]
    assert layer["items"] == [
        {"id": "i1", "text": "Anne"},
        {"id": "i2", "text": "Rome"},
        {"id": "i3", "text": "Bob"},
    ]


def test_blind_keeps_rows_that_show_a_given_span_in_context(tmp_path):
    rows = "w1,Owls hunt.,0,4,a,GEN\nw2,Rain fell.,0,4,a,SPEC\n"
    (tmp_path / "in.csv").write_text(f"item,text,start,end,annotator,label\n{rows}")
    result = run_cli("convert", tmp_path / "in.csv", "--blind", "--to", "jsonl", "-o", "-")
    assert [item["id"] for item in json.loads(result.stdout)["layers"][0]["items"]] == ["w1", "w2"]


def write_labelled_texts(path, ids, labels):
    if path.suffix == ".csv":
        rows = [f"{row_id},Text {row_id}.,a,{label}\n" for row_id, label in zip(ids, labels, strict=True)]
        path.write_text("item,text,annotator,label\n" + "".join(rows))
        return
    documents = []
    for document_id, label in zip(ids, labels, strict=True):
        row = model.OpenItem("row", judgements=[model.OpenJudgement("a", labels={"label": (label,)})])
        layers = [model.OpenLayer("document", "row", [row])]
        documents.append(model.Document(id=document_id, text="Some text.", layers=layers))
    corpus_tools.write(documents, path)


@pytest.mark.parametrize("name", ["gold.csv", "gold.jsonl"])
@pytest.mark.parametrize(
    ("ids", "labels", "message"),
    [
        (["1_POS", "2_NEG", "3_POS"], ["pos", "neg", "pos"], "contains its label"),
        ([f"d{number}" for number in range(40)], ["pos"] * 20 + ["neg"] * 20, "grouped by label"),
        ([f"d{number}" for number in range(40)], ["pos", "pos", "neg", "neg", "neg"] * 8, None),
        (["d1", "d2", "d3", "d4"], ["pos", "pos", "neg", "neg"], None),
    ],
)
def test_blind_refuses_ids_or_an_order_that_reveal_the_labels(tmp_path, name, ids, labels, message):
    write_labelled_texts(tmp_path / name, ids, labels)
    arguments = ("convert", tmp_path / name, "--blind", "-o", tmp_path / "test.jsonl")
    if message:
        result = run_cli(*arguments)
        assert (result.exit_code, (tmp_path / "test.jsonl").exists()) == (2, False)
        assert message in result.stderr
        arguments += ("--keep", "original-ids")
    assert run_cli(*arguments).exit_code == 0


def test_blind_refuses_words_that_are_grouped_by_sense(tmp_path):
    def build_document(number, sense):
        judgement = model.SenseJudgement(gold=True, senses=(sense,))
        item = model.SenseItem(f"line.{number}", heads=[model.Span(0, 4)], judgements=[judgement])
        return model.Document(id=f"d{number}", text="line", senses=[item])

    corpus_tools.write([build_document(n, f"line{n % 2}") for n in range(40)], tmp_path / "mixed.jsonl")
    assert corpus_tools.convert(tmp_path / "mixed.jsonl", tmp_path / "a.jsonl", blind=True).written
    corpus_tools.write([build_document(n, f"line{n // 20}") for n in range(40)], tmp_path / "sorted.jsonl")
    with pytest.raises(corpus_tools.UsageError, match="grouped by sense"):
        corpus_tools.convert(tmp_path / "sorted.jsonl", tmp_path / "b.jsonl", blind=True)
