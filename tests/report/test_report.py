import pytest

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer, Span
from support.cli import run_cli
from support.files import SAMPLES


@pytest.fixture
def open_report(browser, tmp_path):
    """Return a function that builds and opens a report, and fails on a request, script error or overflow."""

    def open_page(*arguments, exit_code=0, width=1100):
        assert run_cli("report", *arguments, "-o", tmp_path / "report.html").exit_code == exit_code
        page, problems = browser.new_page(viewport={"width": width, "height": 800}), []
        page.on(
            "request", lambda request: request.url.endswith("report.html") or problems.append(request.url)
        )
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda problem: problems.append(problem))
        page.goto((tmp_path / "report.html").as_uri())
        assert problems == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    return open_page


def test_report_of_sitent_fits_a_phone_and_filters_disputed_items(open_report, data_directory, tmp_path):
    page = open_report(data_directory / "sitent/annotations_xml", width=360)
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
    text = page.inner_text("body")
    assert (
        "0 errors, 5 warnings" in text
        and "46,031" in text
        and "0.669" in text
        and str(data_directory) not in text
    )
    assert page.locator(".finding mark").count() >= 10

    rows = page.locator("#disputed li:visible")
    table = corpus_tools.judgements(data_directory / "sitent/annotations_xml").query("not gold")
    is_disputed = table.groupby(["field", "document", "item"]).value.nunique() > 1
    assert (rows.count(), page.inner_text("output")) == (15, f"Showing 15 of {is_disputed.sum():,}")
    assert len({row.split(" · ")[1].split("_")[0] for row in rows.locator(".location").all_inner_texts()}) > 3
    page.select_option("select", "genericity: aspect")
    assert page.inner_text("output") == f"Showing 15 of {is_disputed['aspect'].sum():,}"
    page.fill("input", rows.nth(3).locator(".location bdi").last.inner_text().upper())
    assert 1 <= rows.count() < 15


def test_report_highlights_head_satellite_and_gap_of_a_multiword(open_report):
    page = open_report(SAMPLES / "isst")
    example = page.locator(".example").first
    assert example.locator(".highlight small").all_inner_texts() == ["head", "satellite"]
    assert example.locator(".gap").inner_text().strip()
    assert "Senses for each lemma" in page.locator("figcaption").all_inner_texts()


def test_report_displays_complink_types_and_noun_ratings(open_report):
    page = open_report(SAMPLES / "xml")
    captions = page.locator(".highlight small").all_inner_texts()
    assert "selector wants EVENT" in captions
    assert not any("target" in caption for caption in captions)
    assert page.locator(".slider").first.locator("i").count() == 2
    assert {
        "CompLinks by source and target type",
        "Inclusiveness against abstractness",
        "inclusiveness: items' mean ratings, by gold label",
    } <= set(page.locator("figcaption").all_inner_texts())


def test_report_of_unreadable_corpus_has_findings_and_no_charts(open_report):
    page = open_report(SAMPLES / "broken", exit_code=1)
    assert page.locator(".finding").count() == 4 and page.locator("figure").count() == 0
    assert page.locator(".finding", has_text="15-18").locator("mark").inner_text().strip() == "be"
    assert "did you mean GENERIC?" in page.text_content("#findings")


def test_report_escapes_corpus_text_and_keeps_its_direction(open_report, tmp_path):
    markup = '</svg></style><script>alert(1)</script><img src="x" onerror="alert(2)"> $x^{$ \0'
    items = [
        OpenItem(name, spans=[Span(0, 4)], judgements=[OpenJudgement(annotator, labels={markup: (label,)})])
        for name, annotator, label in ((markup, markup, markup), ("b", "B", "שלום"))
    ]
    document = Document(id=markup, text="שלום עולם ומלואו <b>", layers=[OpenLayer(markup, "span", items)])
    corpus_tools.write(document, tmp_path / "a.jsonl")
    page = open_report(tmp_path / "a.jsonl", "--title", markup[:-1])
    assert (page.locator("script:not(#disputes)").count(), page.locator("img, .passage b").count()) == (1, 0)
    assert "<script>alert(1)</script>" in page.inner_text("h1")
    assert page.locator(".passage").first.evaluate("element => getComputedStyle(element).direction") == "rtl"


def test_report_omits_worker_ids_without_keep_ids():
    workers = corpus_tools.stats(SAMPLES / "mturk").annotators
    assert workers[0] not in run_cli("report", SAMPLES / "mturk", "-o", "-").stdout
    assert workers[0] in run_cli("report", SAMPLES / "mturk", "-o", "-", "--keep-ids").stdout


def test_report_gives_fields_without_a_coefficient_one_line(open_report, data_directory):
    page = open_report(data_directory / "tools/inception-project/inceptalytics-pos")
    assert "0.813" in page.locator(".headline", has_text="coarseValue").inner_text()
    assert "undefined" not in " ".join(page.locator("#summary, #agreement section").all_inner_texts())


@pytest.fixture
def label_table(tmp_path):
    """A table in which four annotators agree, and the fifth takes every other cat for a dog."""
    rows = ["item,text,annotator,label"]
    for item in range(20):
        label, text = ("cat", f"A cat sat {item}") if item % 2 else ("bird", f"We located it {item}")
        rows += (f"{item},{text},student_annotator_{number},{label}" for number in range(1, 5))
        outlier_label = "dog" if item % 4 == 1 or item == 0 else label
        rows.append(f"{item},{text},student_annotator_5,{outlier_label}")
    (path := tmp_path / "labels.csv").write_text("\n".join(rows))
    return path


def test_summary_names_agreement_confusion_and_outlier(open_report, label_table):
    page = open_report(label_table, width=320)
    headline = page.inner_text(".headline")
    assert f"{corpus_tools.agree(label_table).results[0].coefficients['alpha'].value:.3f}" in headline
    assert "cat with dog (83% of disagreements)" in headline
    assert "student_annotator_5 (agreement with the rest: 0.700" in headline
    matrix = page.locator("figure", has_text="each pair")
    assert matrix.locator("th bdi").all_inner_texts()[-2:] == ["student_annotator_4", "student_annotator_5"]
    assert sum(map(bool, matrix.locator("tbody td").all_inner_texts())) == 5 * 4


def test_disputed_items_are_searched_by_word_and_name_annotators(open_report, label_table):
    page = open_report(label_table)
    assert page.inner_text("output") == "Showing 6 of 6"
    page.fill("input", "CAT")
    assert page.inner_text("output") == "Showing 5 of 5"
    assert "dog by student_annotator_5" in page.locator("#disputed li").first.inner_text()


def test_report_plots_multiword_categories(open_report):
    assert "Multiwords by category" in open_report(SAMPLES / "cupt").locator("figcaption").all_inner_texts()


def test_report_does_not_call_an_alpha_with_a_wide_interval_reliable(open_report):
    assessments = open_report(SAMPLES / "sitent", width=320).locator("#summary .tag").all_inner_texts()
    assert assessments == ["too little data"] * 4


def test_report_cuts_excerpts_at_line_breaks_too(open_report, tmp_path):
    text = "abcdefghijk\n" * 41
    item = OpenItem("a", spans=[Span(240, 251)], judgements=[OpenJudgement("A", labels={"label": ("X",)})])
    corpus_tools.write(
        Document(id="d", text=text, layers=[OpenLayer("spans", "span", [item])]), tmp_path / "a.xml"
    )
    words = open_report(tmp_path / "a.xml").inner_text(".example").split()
    first, last = words.index("…"), len(words) - 1 - words[::-1].index("…")
    assert (words[first + 1], words[last - 1]) == ("abcdefghijk", "abcdefghijk")
