"""Formats for the tools that train models."""
