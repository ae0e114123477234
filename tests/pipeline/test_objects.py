"""Documents and DataFrames as input, and how the library's errors name options."""

import tempfile
from copy import deepcopy

import pandas as pd
import pytest

import corpus_tools
from corpus_tools.exceptions import UsageError
from support.files import SAMPLES

LONG = pd.DataFrame(
    {"item": list("aabbcc"), "annotator": ["eva", "tom"] * 3, "rating": [10, 20, 50, None, 90, 80]}
)
WIDE = LONG.pivot(index="item", columns="annotator", values="rating")


def list_ratings(source):
    return sorted(corpus_tools.judgements(source)[["item", "annotator", "value"]].to_numpy().tolist())


@pytest.mark.parametrize("function", [corpus_tools.validate, corpus_tools.stats, corpus_tools.agree])
def test_documents_give_the_same_result_as_their_files(function):
    expected = function(SAMPLES / "sitent").as_dict()
    assert function(corpus_tools.read(SAMPLES / "sitent")).as_dict() == expected | {"files": 0}


def test_documents_are_not_modified(tmp_path):
    documents = list(corpus_tools.read(SAMPLES / "sitent"))
    originals = deepcopy(documents)
    corpus_tools.convert(documents[0], tmp_path / "gold.jsonl", where={"gold": True})
    corpus_tools.adjudicate(documents, tmp_path / "adjudicated.jsonl")
    assert documents == originals


def test_iterator_of_documents_can_be_read_several_times(tmp_path):
    corpus_tools.write_report(corpus_tools.read(SAMPLES / "sitent"), tmp_path / "report.html")
    assert "Krippendorff" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "frame",
    [
        LONG,
        LONG.iloc[::-1],
        LONG.set_index(["item", "annotator"]),
        WIDE,
        WIDE.reset_index(),
        WIDE.rename_axis(None),
        LONG.pivot(index="item", columns="annotator"),
    ],
)
def test_dataframe_is_read_in_memory(frame, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "no such directory")
    assert list_ratings(frame) == LONG.dropna().to_numpy().tolist()


def test_judgement_table_reads_back_as_itself():
    table = corpus_tools.judgements(SAMPLES / "sitent")
    assert corpus_tools.judgements(table).to_csv() == table.to_csv()


def test_encoding_does_not_apply_to_a_dataframe():
    assert len(corpus_tools.judgements(LONG, encoding="utf-16")) == 5


def test_unclear_dataframe_gets_keywords_as_a_hint():
    frame = pd.DataFrame({"x": list("abc"), "y": list("def"), "z": list("ghi")})
    with pytest.raises(corpus_tools.UnreadableError, match=r"item=\['x'\], annotator="):
        corpus_tools.agree(frame)


def test_scale_takes_a_pair():
    assert corpus_tools.validate(LONG, scale=(0, 100)).errors == 0
    assert corpus_tools.validate(LONG, scale=(0, 85)).errors == 1
    with pytest.raises(UsageError, match=r"^`scale` expects"):
        corpus_tools.validate(LONG, scale=(1, 1))


def test_other_input_is_a_usage_error():
    with pytest.raises(UsageError, match="got int"):
        corpus_tools.stats([3])


def test_error_keeps_flags_in_values_and_commands():
    message = '"a --b" in x/--c.csv needs --from (or --skip-invalid):\ncorpus-tools agree t.csv --item word'
    error = UsageError(message)
    assert error.format_message() == message
    assert str(error) == message.replace("--from", "`format`").replace("--skip-invalid", "`skip_invalid`")
