"""Remove what an export records about its annotators, apart from their judgements, before it is published."""

from collections.abc import Collection
from typing import Any

from corpus_tools.reading.source import Source


def remove_rater_details(record: dict[str, Any], allowed_keys: Collection[str], source: Source) -> None:
    """Delete the keys of `record` that neither `allowed_keys` nor the option `keep_columns` lists.

    The non-empty values are counted in `source`. Nothing is deleted unless the command pseudonymises.
    """
    if source.options.pseudonymise:
        for key in [key for key in record if key not in allowed_keys]:
            if key not in source.options.keep_columns and record.pop(key):
                source.excluded_counts[f"values of {key}, which --keep-column would publish"] += 1
