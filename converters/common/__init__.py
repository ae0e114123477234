"""Helpers that converters of several families share."""
