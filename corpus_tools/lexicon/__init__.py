"""Sense inventories: parses sense ids, and reads the wordnets and sensemaps that define them."""

from .loader import load_lexicon, read_lexicon
from .wordnet import Inheritance, Lexicon, Sense, Synset

__all__ = ["Inheritance", "Lexicon", "Sense", "Synset", "load_lexicon", "read_lexicon"]
