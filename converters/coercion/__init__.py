"""Converters for corpora of type coercion and metonymy."""
