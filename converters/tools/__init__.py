"""Converters for the export formats of annotation tools."""
