"""Documents that `read` returned are written without what a table's reader would not publish."""

import pytest

import corpus_tools


@pytest.mark.parametrize("write", [corpus_tools.write, corpus_tools.convert])
def test_documents_from_memory_are_written_like_their_table(tmp_path, write):
    table = tmp_path / "ratings.csv"
    table.write_text("item,annotator,rating,remark\na,A,1,tired\na,B,2,\nb,A,3,at work\nb,B,4,\n")
    documents = list(corpus_tools.read(table))
    conversion = write(documents, tmp_path / "from-memory.jsonl")
    corpus_tools.convert(table, tmp_path / "from-file.jsonl")
    assert (tmp_path / "from-memory.jsonl").read_bytes() == (tmp_path / "from-file.jsonl").read_bytes()
    assert "remark" in " ".join(conversion.get_notes())
    assert documents[0].layers[0].items[0].judgements[0].extra == {"remark": "tired"}
