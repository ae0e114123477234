"""A document's display in a notebook."""

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span
from support.files import SAMPLES


def test_document_html_marks_items_with_their_labels():
    html = next(corpus_tools.read(SAMPLES / "sitent"))._repr_html_()
    assert "NON-GENERIC</small><mark>heron</mark>" in html


def test_document_html_escapes_corpus_text():
    item = OpenItem("i", spans=[Span(0, 3)], judgements=[OpenJudgement(labels={"label": ("<u>",)})])
    html = Document(id="<i>", text="<b> <script>", layers=[OpenLayer("spans", "span", [item])])._repr_html_()
    assert "&lt;u&gt;</small><mark>&lt;b&gt;</mark></span> &lt;script&gt;" in html
    assert "<i>" not in html
