"""Helpers that the converters for annotation tools share."""
