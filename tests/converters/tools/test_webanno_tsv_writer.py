"""The rules that INCEpTION imposes on a WebAnno TSV file that it imports."""

import corpus_tools
from support.tool_exports import write_brat


def test_write_puts_comment_in_first_sentence_header(tmp_path):
    content = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.A|b\n\n\n#Draft\n#Text=Hi\n1-1\t0-2\tHi\tx\t\n"
    (tmp_path / "x.tsv").write_text(content)
    corpus_tools.convert(tmp_path / "x.tsv", tmp_path / "out", to="webanno-tsv")
    assert (tmp_path / "out/x.tsv").read_text() == content


def test_write_uses_names_that_inception_allows(tmp_path):
    write_brat(tmp_path, "T1\tP 0 3\tAnn", "A1\tClass T1 x")
    corpus_tools.convert(tmp_path / "x.ann", tmp_path / "out", to="webanno-tsv", allow_loss=True)
    assert "#T_SP=webanno.custom.Spans|label|ClassFeature\n" in (tmp_path / "out/x.tsv").read_text()
