"""Converters for corpora of word senses and multiwords, and for the treebanks that contain them."""
