"""Merges hand-typed labels that differ only in case or Unicode form, such as `Yes` and `yes`."""

import unicodedata
from collections import Counter, defaultdict

import numpy as np

from corpus_tools.table.columns import CategoricalColumn, Mask


def normalize_label_case(
    labels: CategoricalColumn, fields: CategoricalColumn, row_mask: Mask
) -> tuple[CategoricalColumn, dict[int, str]]:
    """Replace each label within `row_mask` with the variant that is most frequent in its field.

    Return the new column, and the original label of each changed row by row index.
    """
    variant_counts = Counter(map(_normalize_label, labels.categories))
    rows = np.flatnonzero(
        row_mask & labels.build_mask(lambda label: variant_counts[_normalize_label(label)] > 1)
    )
    cells = list(zip(rows.tolist(), fields.codes[rows].tolist(), labels.codes[rows].tolist(), strict=True))
    frequencies: defaultdict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    for (field, code), count in Counter(cell[1:] for cell in cells).items():
        frequencies[field, _normalize_label(labels.categories[code])][code] = count
    most_frequent = {
        (field, code): counts.most_common(1)[0][0]
        for (field, _), counts in frequencies.items()
        for code in counts
    }
    codes, original_labels = labels.codes.copy(), {}
    for row, field, code in cells:
        if most_frequent[field, code] != code:
            codes[row], original_labels[row] = most_frequent[field, code], labels.categories[code]
    return CategoricalColumn(labels.categories, codes), original_labels


def _normalize_label(label: str) -> str:
    """Return `label` in NFC and case-folded. A single letter is a code, so its case is kept."""
    composed = unicodedata.normalize("NFC", label)
    return composed.casefold() if len(composed) > 1 else composed
