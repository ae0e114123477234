"""The base class of command results, their tables, and the rendering of tables."""
