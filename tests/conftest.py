import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers

# So that no test writes a secret for pseudonyms into the user's home.
os.environ["CORPUS_TOOLS_SECRET"] = "for tests"

_NO_DEADLINE = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile(
    "quick", max_examples=50, derandomize=True, phases=[Phase.explicit, Phase.generate], **_NO_DEADLINE
)
settings.register_profile("long", max_examples=3000, derandomize=False, **_NO_DEADLINE)
_PROFILE = os.environ.get("HYPOTHESIS_PROFILE", "quick")
settings.load_profile(_PROFILE)
if _PROFILE == "quick":
    # Hypothesis also draws the constants of the modules imported so far, which depend on the order of the
    # tests. It has no setting for that, and the same seed must give the same examples.
    providers.is_local_module_file = lambda _path: False


@pytest.fixture(scope="session")
def data_directory():
    """Return the directory of real corpora."""
    directory = os.environ.get("CORPUS_TOOLS_DATA")
    if not directory or not Path(directory).is_dir():
        pytest.skip("CORPUS_TOOLS_DATA does not name the directory of real corpora")
    return Path(directory).resolve()


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, driven by Playwright."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("there is no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


def pytest_runtest_setup(item):
    if item.get_closest_marker("encoder") and not find_spec("transformers"):
        pytest.skip("the extra encoder is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"no test may skip in CI: {report.longrepr}"
    return report
