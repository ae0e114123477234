import pytest


@pytest.fixture
def in_ratings_directory(data_directory, monkeypatch):
    """Change the working directory to that of the published rating studies."""
    monkeypatch.chdir(data_directory / "ratings")
