"""Applies `--scale` to the ratings from annotation tools. Table readers apply it themselves."""

from ..model import Document, format_number
from ..model.genericity import DIMENSIONS
from ..reading.source import Source
from .checker import report_out_of_range


def apply_scale(document: Document, scale: tuple[float, float], source: Source) -> None:
    """Report and remove ratings outside `scale`, and rescale inclusiveness and abstractness to [0, 1]."""
    low, high = scale
    for item in (item for layer in document.layers for item in layer.items):
        for judgement in item.judgements:
            for field, rating in list(judgement.ratings.items()):
                if not low <= rating <= high:
                    line = judgement.line or item.line
                    report_out_of_range(source, line, item.id, field, format_number(rating), scale)
                    del judgement.ratings[field]
                elif field.lower() in DIMENSIONS:
                    judgement.ratings[field] = (rating - low) / (high - low)
