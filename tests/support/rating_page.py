"""Actions on the rating page, in a browser."""

import json

SLIDERS = "input[type=range]"


def make_url(site, query):
    return f"{(site / 'index.html').as_uri()}?{query}"


def download_submission(page, directory):
    with page.expect_download() as pending:
        page.click("#download")
    pending.value.save_as(path := directory / pending.value.suggested_filename)
    return json.loads(path.read_text())


def rate_all_items(page, get_keys=lambda sentence: ["End"]):
    """Rate every item by keyboard, pressing the keys that `get_keys` returns for its sentence."""
    while page.is_visible("#rating"):
        for sentence in page.locator(".sentence").all_text_contents():
            for key in ("Tab", *get_keys(sentence)):
                page.keyboard.press(key)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")


def swipe_slider(page, slider, delta_x, delta_y):
    slider.focus()
    box, cdp_session = slider.bounding_box(), page.context.new_cdp_session(page)
    for step in range(7):
        point = {"x": box["x"] + 100 + step * delta_x, "y": box["y"] + 20 + step * delta_y}
        cdp_session.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if step else "touchStart", "touchPoints": [point]},
        )
    cdp_session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
