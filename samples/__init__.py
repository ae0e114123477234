"""Small corpora, which `corpus-tools samples` copies for a user who has no checkout."""
