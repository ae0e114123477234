"""Derives gold from annotators' judgements, and writes the ties to a worksheet for a person to decide."""
