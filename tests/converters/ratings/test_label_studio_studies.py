"""Rating studies that were collected with Label Studio."""

import pytest

from support import ratings


@pytest.mark.parametrize(
    ("arguments", "counts", "coefficients"),
    [
        ("label-studio-mwe --field quality1", (347, 343, 5), {}),
        ("label-studio-mwe --field quality2", (350, 346, 5), {}),
        ("label-studio-leoka --field category", (330, 130, 3), {"alpha": 0.071133}),
    ],
)
def test_agree_matches_reference_values(in_ratings_directory, arguments, counts, coefficients):
    ratings.assert_agreement(arguments, counts, coefficients)
