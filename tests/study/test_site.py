"""Tests of `study build`, and of its rating page in a browser."""

import json
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import corpus_tools
from corpus_tools import study
from corpus_tools.model import Document, GenericityItem, Span
from support.cli import run_cli
from support.rating_page import SLIDERS, download_submission, make_url, rate_all_items, swipe_slider


@pytest.mark.parametrize("nouns", [6, 10, 12, 17, 21, 60, 101])
def test_build_puts_6_to_10_complete_groups_in_each_batch(tmp_path, nouns):
    items = [
        GenericityItem(f"i{index}", noun=Span(0, 4), lemma=f"noun{index % nouns}")
        for index in range(nouns * 4)
    ]
    corpus_tools.write(Document(id="d", text="Cats purr.", genericity=items), tmp_path / "c.xml")
    site = study.build(tmp_path / "c.xml", tmp_path / "site")
    assert all(6 <= batch.nouns <= 10 and batch.items == 4 * batch.nouns for batch in site.plan)
    assert sum(batch.items * batch.raters for batch in site.plan) == 2 * 30 * len(items)


@pytest.mark.parametrize(
    ("toml_text", "message"),
    [
        ('[page]\nstrat = "Via"', "page.strat is unknown: did you mean start?"),
        ("[abstractness]\nlabels = ['a']", "a label for each end"),
        ("title = 3", "title must be a quoted string"),
        ("title = Parole", "line 1"),
    ],
)
def test_build_rejects_invalid_instructions(sample_path, tmp_path, toml_text, message):
    (tmp_path / "custom.toml").write_text(toml_text)
    result = run_cli(
        "study", "build", sample_path, "-o", tmp_path / "b", "--instructions", tmp_path / "custom.toml"
    )
    assert result.exit_code == 1
    assert message in result.stderr


def test_study_of_sitent_runs_end_to_end(data_directory, open_url, tmp_path):
    sample_path, site, results, rated = (
        tmp_path / name for name in ("sample.xml", "site", "results", "rated.xml")
    )
    assert (
        run_cli(
            "study", "sample", data_directory / "sitent" / "annotations_xml", "-o", sample_path, "--nouns", 6
        ).exit_code
        == 0
    )
    plan = run_cli("study", "build", sample_path, "-o", site, "--raters", 2, "--json").json["plan"]
    gold = {
        " ".join(document.text.split()): document.genericity[0].judgements[0].genericity
        for document in corpus_tools.read(sample_path)
    }
    assert not any("GENERIC" in file.read_text(encoding="utf-8") for file in site.iterdir())
    orders = set()
    for row in plan:
        for rater_index, (high, low) in enumerate(
            [(["End"], ["Home"]), (["Shift+ArrowRight"], ["Home", "Shift+ArrowRight"])]
        ):
            displayed = []

            def get_keys(sentence, high=high, low=low, displayed=displayed):
                displayed.append(sentence)
                return high if gold[sentence] == ("GENERIC",) else low

            page = open_url(f"{site.as_uri()}/{row['link']}&PROLIFIC_PID=5f{row['task']}{rater_index}")
            page.press("#start", "Enter")
            rate_all_items(page, get_keys)
            assert download_submission(page, results)["finished"]
            assert Counter(displayed) == Counter(list(gold))
            orders.add(tuple(displayed))
    assert len(orders) == 4
    collected = run_cli("study", "collect", sample_path, results, "--site", site, "-o", rated, "--json").json
    assert (collected["added"], collected["need_raters"]) == (4 * len(gold), [])
    assert "5finclusiveness" not in rated.read_text(encoding="utf-8")
    analysis = run_cli("study", "analyze", rated, "--json").json
    assert analysis["rank_sum"]["inclusiveness"]["medians"] == pytest.approx(
        {"GENERIC": 0.8, "NON-GENERIC": 0.05}
    )
    assert analysis["reliability"]["abstractness"]["raters"] == 2
    assert analysis["regression"]["both"]["accuracy"]["mean"] == 1


def test_page_persists_only_touched_sliders_on_a_phone(sample_path, open_url, tmp_path):
    study.build(sample_path, tmp_path / "site")
    phone = {"viewport": {"width": 320, "height": 600}, "is_mobile": True, "has_touch": True}
    page = open_url(
        make_url(tmp_path / "site", "task=inclusiveness&batch=1&PROLIFIC_PID={{%PROLIFIC_PID%}}"), **phone
    )
    page.fill("#rater", " ada ")
    page.tap("#start")
    sentences = page.locator(".sentence").all_text_contents()
    assert page.locator("mark").count() == page.locator(".unrated").count() == 4
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.locator(SLIDERS).nth(0).tap()  # the very middle, where the hidden thumb rests
    page.locator(SLIDERS).nth(1).tap(position={"x": 2, "y": 20})
    swipe_slider(page, page.locator(SLIDERS).nth(2), 0, -20)  # only scrolls
    swipe_slider(page, page.locator(SLIDERS).nth(3), 25, 0)
    page.tap("#next")
    assert page.is_visible("#incomplete")
    page.reload()
    assert page.locator(".sentence").all_text_contents() == sentences
    assert page.locator(".unrated").count() == 1
    page.tap("#stop")
    submission = download_submission(page, tmp_path)
    assert (submission["rater"], submission["finished"]) == ("ada", False)
    assert list(submission["ratings"].values()) == pytest.approx([0.5, 0, 1], abs=0.01)
    page.goto(make_url(tmp_path / "site", "task=abstractness&batch=1&PROLIFIC_PID=ada"))
    assert "other task" in page.inner_text("main")
    page.goto(make_url(tmp_path / "site", "task=abstractness&batch=7"))
    assert "link is not complete" in page.inner_text("main")


def test_page_records_mouse_click_and_drag(sample_path, open_url, tmp_path):
    study.build(sample_path, tmp_path / "site")
    page = open_url(make_url(tmp_path / "site", "task=abstractness&rater=a"))
    page.click("#start")
    page.locator(SLIDERS).nth(0).click()
    page.locator(SLIDERS).nth(1).drag_to(page.locator("#noun"), target_position={"x": 1, "y": 1})
    page.locator(SLIDERS).nth(2).hover()
    page.click("#stop")
    assert list(download_submission(page, tmp_path)["ratings"].values()) == pytest.approx([0.5, 0], abs=0.01)


def test_page_retries_failed_post_with_same_submission(sample_path, open_url, tmp_path):
    posts = []

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            posts.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(503 if len(posts) < 3 else 204)
            self.end_headers()

    site = tmp_path / "site"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        base_url = f"http://127.0.0.1:{server.server_port}"
        study.build(sample_path, site, post_to=f"{base_url}/results", completion_url=f"{base_url}/done")
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            page = open_url(f"{base_url}/index.html?PROLIFIC_PID=p1")
            page.click("#start")
            rate_all_items(page, lambda sentence: ["Space"])
            page.wait_for_selector("#retry")
            page.reload()
            page.wait_for_selector("#retry")
            assert not page.is_visible("#complete")
            page.click("#retry")
            page.wait_for_selector("#complete")
            page.reload()
            assert download_submission(page, tmp_path) == json.loads(posts[0])
        finally:
            server.shutdown()
    assert posts == [posts[0]] * 3
    (tmp_path / "posts.log").write_bytes(b"".join(posts))
    collection = study.collect(sample_path, tmp_path / "posts.log", tmp_path / "rated.xml", site=site)
    assert (collection.added, len(collection.repeated)) == (24, 2)


def test_build_escapes_corpus_text_and_translations(open_url, tmp_path):
    text = "Il gatto </script><b>{{ 7 * 7 }}</b> ${e://Field/x} & 😀."
    item = GenericityItem("i", noun=Span(3, 8), lemma="<i>gatto")
    corpus_tools.write(
        Document(id="d", text=text, sentences=[Span(0, len(text))], genericity=[item]), tmp_path / "c.xml"
    )
    (tmp_path / "it.toml").write_text('language = "it"\n[page]\nstart = "<b>Inizia"\n')
    study.build(tmp_path / "c.xml", tmp_path / "site", instructions=tmp_path / "it.toml")
    page = open_url(make_url(tmp_path / "site", "task=inclusiveness&rater=a"))
    assert (page.get_attribute("html", "lang"), page.inner_text("#start")) == ("it", "<b>Inizia")
    page.click("#start")
    assert (page.inner_text(".sentence"), page.inner_text("mark")) == (text, "gatto")
    assert page.locator("b, i").count() == 0
    survey = (tmp_path / "site" / "qualtrics.qsf").read_text()
    assert not any(markup in survey for markup in ("${", "<b>", "<i>"))
