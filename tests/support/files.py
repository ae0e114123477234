"""Paths of the repository, and edits to test inputs."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples"
FIXTURES = ROOT / "tests" / "fixtures"


def replace_in_file(path, old, new):
    """Replace the first occurrence of `old` in the file at `path` with `new`."""
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))
