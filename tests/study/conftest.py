import pytest

from corpus_tools import study
from support.files import SAMPLES


@pytest.fixture(scope="module")
def sample_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "sample.xml"
    study.sample(SAMPLES / "study" / "corpus.jsonl", path, nouns=6)
    return path


@pytest.fixture
def open_url(browser):
    """Return a function that opens a URL in a new context. Script errors and external requests fail."""
    problems, contexts = [], []

    def open_page(url, **device):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda request: (
                request.url.startswith(url.partition("index.html")[0]) or problems.append(request)
            ),
        )
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
