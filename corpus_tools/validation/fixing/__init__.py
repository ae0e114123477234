"""`fix`: applies the repairs that rules declare, and writes a copy of the corpus."""
