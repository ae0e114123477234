"""Pseudonyms, and the creation of the secret that they are keyed with."""

import re
import stat

import pytest

from corpus_tools.exceptions import UsageError
from corpus_tools.writing.pseudonyms import SECRET_VARIABLE, _load_or_create_secret, make_pseudonym


@pytest.fixture
def secret_path(tmp_path, monkeypatch):
    monkeypatch.delenv(SECRET_VARIABLE)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    return tmp_path / "corpus-tools/secret"


def test_first_pseudonym_creates_a_private_secret(secret_path):
    assert re.fullmatch("rater-[0-9a-f]{12}", make_pseudonym("A1"))
    assert re.fullmatch("[0-9a-f]{64}\n", secret_path.read_text())
    assert stat.S_IMODE(secret_path.stat().st_mode) == 0o600
    assert list(secret_path.parent.iterdir()) == [secret_path]


def test_pseudonym_is_stable_until_the_secret_is_deleted(secret_path):
    first_pseudonym = make_pseudonym("A1")
    _load_or_create_secret.cache_clear()  # as in a new process
    assert make_pseudonym("A1") == first_pseudonym != make_pseudonym("A2")
    secret_path.unlink()
    _load_or_create_secret.cache_clear()
    assert make_pseudonym("A1") != first_pseudonym


def test_secret_variable_replaces_the_secret_file(secret_path, monkeypatch):
    expected = make_pseudonym("A1")
    monkeypatch.setenv(SECRET_VARIABLE, secret_path.read_text().strip())
    secret_path.unlink()
    _load_or_create_secret.cache_clear()
    assert make_pseudonym("A1") == expected and not secret_path.exists()


def test_error_names_the_variable_if_the_secret_cannot_be_saved(secret_path):
    secret_path.parent.write_text("a file instead of the directory")
    with pytest.raises(UsageError, match=SECRET_VARIABLE):
        make_pseudonym("A1")
