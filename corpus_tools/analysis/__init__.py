"""Statistics, agreement, adjudication, scoring and baselines.

The metrics are computed from the judgement table, so each is implemented once for all layers.
"""
