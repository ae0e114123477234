"""The rating page saves only what a rater set, under that rater's id."""

import pytest

from corpus_tools import study
from support.rating_page import SLIDERS, download_submission, make_url

PHONE = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } })"""


@pytest.fixture(scope="module")
def link(sample_path, tmp_path_factory):
    site = tmp_path_factory.mktemp("page") / "site"
    study.build(sample_path, site, send_to="lab@example.org")
    return make_url(site, "task=inclusiveness&batch=1")


def start_rating(page, rater):
    page.fill("#rater", rater)
    page.press("#start", "Enter")
    return page


def rate_nouns(page, count):
    for _ in range(count):
        for slider in page.locator(SLIDERS).all():
            slider.press("End")
        page.press("#next", "Enter")


def stop_and_download(page, directory):
    page.click("#stop")
    return download_submission(page, directory)


def test_space_twice_on_next_leaves_skipped_slider_unrated(link, open_url):
    page = start_rating(open_url(link), "a")
    for index in (0, 2, 3):
        page.locator(SLIDERS).nth(index).press("End")
    for key in ("Tab", "Space", "Space"):
        page.keyboard.press(key)
    assert page.is_visible("#incomplete")
    assert page.locator(".unrated").count() == 1


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "touch"])
@pytest.mark.parametrize("button", ["#start", "#next"])
@pytest.mark.parametrize("target", [SLIDERS, ".labels span"])
def test_double_click_on_button_sets_no_slider(link, open_url, device, button, target):
    page = open_url(f"{link}&rater=a", **device)
    if button == "#next":
        page.press("#start", "Enter")
        for slider in page.locator(SLIDERS).all():
            slider.press("End")
    page.locator(button).scroll_into_view_if_needed()
    box = page.locator(button).bounding_box()
    x, y = box["x"] + 10, box["y"] + 10
    # After the first click, the next screen has the target exactly where the button was.
    page.evaluate(
        """([selector, x, y]) => addEventListener("click", () => setTimeout(() => {
            const style = `position: fixed; left: ${x - 10}px; top: ${y - 10}px; z-index: 9`;
            document.querySelector(selector).style = style;
        }), { once: true })""",
        [target, x, y],
    )
    click = page.touchscreen.tap if device else page.mouse.click
    click(x, y)
    page.wait_for_selector(f"{target}[style]")
    # On a busy machine, the two clicks could be further apart than a double click.
    page.evaluate("Object.defineProperty(navigationClick, 'timeStamp', { value: Infinity })")
    click(x, y)
    assert page.locator(".unrated").count() == 4
    page.wait_for_timeout(900)
    click(x, y)
    assert page.locator(".unrated").count() == 3


def test_scroll_keys_scroll_and_change_no_slider(link, open_url, tmp_path):
    page = start_rating(open_url(link, viewport={"width": 800, "height": 400}), "a")
    for key in ("PageDown", "ArrowDown", "PageUp", "ArrowUp"):
        page.locator(SLIDERS).nth(1).press(key)
    page.locator(SLIDERS).nth(0).click()
    for key in ("End", "Home", "PageDown"):
        page.keyboard.press(key)
    assert page.evaluate("scrollY") > 300
    assert list(stop_and_download(page, tmp_path)["ratings"].values()) == pytest.approx([0.5], abs=0.01)


def test_browser_history_never_switches_rater(link, open_url, tmp_path):
    page = start_rating(open_url(link), "first")
    rate_nouns(page, 3)
    page.goto(f"{link}&visit=2")
    start_rating(page, "second")
    for _ in range(4):
        page.go_back()
        assert page.inner_text("#identity-name") == "second"
    page.reload()
    assert page.inner_text("#identity-name") == "second"
    page.click("#change-rater")
    start_rating(page, "first")
    assert page.inner_text("#count") == "Noun 4 of 6"
    submission = stop_and_download(page, tmp_path)
    assert (submission["rater"], len(submission["ratings"])) == ("first", 12)
    assert page.is_visible("#change-rater")


def test_older_tab_keeps_ratings_of_newer_tab(link, open_url, tmp_path):
    older = start_rating(open_url(link), "a")
    newer = older.context.new_page()
    newer.goto(link)
    rate_nouns(start_rating(newer, "a"), 5)
    older.locator(SLIDERS).first.press("Home")
    ratings = stop_and_download(older, tmp_path)["ratings"]
    assert sorted(ratings.values()) == [0] + [1] * 19


def test_ids_in_other_scripts_get_distinct_file_names(link, open_url, tmp_path):
    raters = ["王伟", "李娜", "Иван", "Олег", "a b", "a_b"]
    page = open_url(link)
    for rater in raters:
        assert stop_and_download(start_rating(page, rater), tmp_path)["rater"] == rater
        page.click("#change-rater")
    assert len(list(tmp_path.iterdir())) == len(raters)


def test_browser_back_goes_to_previous_noun(link, open_url):
    page = start_rating(open_url(link), "a")
    rate_nouns(page, 3)
    page.reload()
    for number in (3, 2):
        page.go_back()
        page.wait_for_selector(f"text=Noun {number} of 6")
    assert page.locator(".unrated").count() == 0


def test_download_is_confirmed_and_later_correction_counts(sample_path, link, open_url, tmp_path):
    page = start_rating(open_url(link), "a")
    rate_nouns(page, 6)
    assert "lab@example.org" in page.inner_text("#send-to")
    assert not page.is_visible("#downloaded")
    download_submission(page, tmp_path / "results/1")
    assert "inclusiveness-1-a.json" in page.inner_text("#downloaded")
    page.click("#correct")
    page.locator(SLIDERS).first.press("Home")
    page.press("#next", "Enter")
    assert not page.is_visible("#downloaded")
    download_submission(page, tmp_path / "results/2")
    study.build(sample_path, tmp_path / "site")
    study.collect(sample_path, tmp_path / "results", tmp_path / "rated.xml", site=tmp_path / "site")
    assert (tmp_path / "rated.xml").read_text().count('inclusiveness="0"') == 1


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_label_and_slider_follow_text_direction(sample_path, open_url, tmp_path, direction):
    (tmp_path / "wording.toml").write_text(f'direction = "{direction}"')
    study.build(sample_path, tmp_path / "site", instructions=tmp_path / "wording.toml")
    page = start_rating(open_url(make_url(tmp_path / "site", "task=inclusiveness"), **PHONE), "a")
    page.locator("li").nth(0).get_by_text("most", exact=True).tap()
    page.locator(SLIDERS).nth(1).tap(position={"x": 2, "y": 20})
    page.locator(SLIDERS).nth(2).press("Shift+ArrowRight")
    expected = [0.667, 0, 0.6] if direction == "ltr" else [0.667, 1, 0.4]
    assert list(stop_and_download(page, tmp_path)["ratings"].values()) == pytest.approx(expected, abs=0.002)


def test_header_does_not_cover_target_noun_on_a_phone(link, open_url):
    page = start_rating(open_url(link, **PHONE), "a")
    page.tap("#next")
    is_on_top = """noun => {
        const { x, y, width, height } = noun.getClientRects()[0];
        return document.elementFromPoint(x + width / 2, y + height / 2) === noun;
    }"""
    assert page.locator("mark").first.evaluate(is_on_top)
    page.locator("mark").nth(1).evaluate("noun => noun.scrollIntoView()")
    assert page.locator("mark").nth(1).evaluate(is_on_top)


def test_page_works_with_blocked_storage(link, open_url, tmp_path):
    page = open_url(link)
    page.add_init_script(BLOCK_STORAGE)
    page.reload()
    rate_nouns(start_rating(page, "a"), 2)
    assert "do not reload" in page.inner_text("#notice")
    page.click("#change-rater")
    assert len(stop_and_download(start_rating(page, "a"), tmp_path)["ratings"]) == 8
