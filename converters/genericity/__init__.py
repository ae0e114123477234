"""Formats of corpora that are annotated for genericity and situation entity types."""
