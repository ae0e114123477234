"""`convert` and `write` store what they are given, in the form that the output's name implies."""

import csv
import gzip
import shutil

import numpy as np
import pandas as pd
import pytest

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span
from support.cli import list_findings, run_cli
from support.files import SAMPLES


def build_document(span, judgement):
    item = OpenItem("T1", spans=[span], judgements=[judgement])
    return Document(id="d", text='Owls hunt, "mostly".', layers=[OpenLayer("spans", "span", [item])])


def test_loss_is_checked_when_input_and_output_share_a_format(tmp_path):
    for annotator in ("ann", "bob"):
        (tmp_path / "in" / annotator).mkdir(parents=True)
        shutil.copy(SAMPLES / "semeval-metonymy/names-test.xml", tmp_path / "in" / annotator)
    with pytest.raises(corpus_tools.LossError) as error:
        corpus_tools.convert(
            tmp_path / "in", tmp_path / "out.xml", to="semeval-metonymy", annotator_from="(ann|bob)/"
        )
    assert {loss.what: loss.count for loss in error.value.conversion.lost}["reading labels"] == 5


@pytest.mark.parametrize(
    ("name", "expected"),
    [("doccano", ["quotations that contradict their offsets"]), ("jsonl", []), ("xml", [])],
)
def test_dropped_quotation_that_contradicts_its_offsets_is_loss(name, expected, tmp_path):
    document = build_document(Span(1, 5, "Owls"), OpenJudgement(labels={"label": ("BIRD",)}))
    conversion = corpus_tools.write(document, tmp_path / "out", to=name, allow_loss=True)
    assert [loss.what for loss in conversion.lost] == expected


@pytest.mark.parametrize("file_name", ["out.xml", "out.jsonl"])
@pytest.mark.parametrize("span", [Span(0.0, 4.0), Span(np.int64(0), np.int32(4), np.str_("Owls"))])
def test_write_stores_the_coerced_values(span, file_name, tmp_path):
    judgement = OpenJudgement(np.str_("A"), np.False_, ratings={"size": np.float32(0.5), "age": np.int64(2)})
    corpus_tools.write(build_document(span, judgement), tmp_path / file_name)
    assert list_findings(tmp_path / file_name) == []
    [document] = corpus_tools.read(tmp_path / file_name)
    [item] = document.layers[0].items
    assert (document.quote(item.spans[0]), item.judgements[0].ratings) == ("Owls", {"size": 0.5, "age": 2})


def test_upper_case_gz_suffix_is_compressed(tmp_path):
    corpus_tools.convert(SAMPLES / "sitent", tmp_path / "X.XML.GZ")
    assert gzip.decompress((tmp_path / "X.XML.GZ").read_bytes()).startswith(b"<?xml")
    assert len(list(corpus_tools.read(tmp_path / "X.XML.GZ"))) == 2


def test_tsv_has_tabs_and_ends_with_offsets_and_sentence(tmp_path):
    corpus_tools.write(
        build_document(Span(0, 4), OpenJudgement("A", labels={"label": ("a,\tb",)})), tmp_path / "t.tsv"
    )
    with (tmp_path / "t.tsv").open(encoding="utf-8-sig", newline="") as stream:
        header, row = csv.reader(stream, delimiter="\t")
    assert header[6:] == ["value", "text", "target", "lemma", "pos", "begin", "end", "sentence"]
    assert row[6:] == ["a,\tb", "Owls", "", "", "", "0", "4", 'Owls hunt, "mostly".']


@pytest.mark.parametrize("file_name", ["out.jsonl", "out.csv", "out.parquet"])
def test_write_takes_a_dataframe(file_name, tmp_path):
    frame = pd.DataFrame({"item": ["007", "007", "8"], "annotator": ["A", "B", "A"], "rating": [1.5, 2, 3]})
    corpus_tools.write(frame, tmp_path / file_name)
    table = corpus_tools.judgements(tmp_path / file_name)
    assert table[["item", "annotator", "value"]].to_numpy().tolist() == frame.to_numpy().tolist()


def test_force_refuses_to_leave_a_stale_key_file(tmp_path):
    arguments = ("--to", "senseval", "-o", tmp_path / "out.xml", "--force", "--allow-loss")
    run_cli("convert", SAMPLES / "senseval", *arguments)
    assert run_cli("convert", SAMPLES / "senseval", *arguments).exit_code == 0
    result = run_cli("convert", SAMPLES / "brat", *arguments)
    assert result.exit_code == 2
    assert "out.key is left from an earlier output" in result.stderr


def test_output_without_any_document_is_refused(tmp_path):
    source = SAMPLES / "csv/simulated-long.csv"
    result = run_cli("convert", source, "--to", "brat", "--allow-loss", "-o", tmp_path / "out")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "no document fits the format" in result.stderr
