"""Aligns the spans and relations that annotators chose, for agreement, adjudication and scoring."""
