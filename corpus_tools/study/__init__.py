"""The four steps of a genericity rating study: `sample`, `build`, `collect` and `analyze`."""

from .analysis.api import analyze
from .collection.api import collect
from .sampling.api import sample
from .site.api import build

__all__ = ["analyze", "build", "collect", "sample"]
