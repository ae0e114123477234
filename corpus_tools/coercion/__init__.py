"""Semantic types, type inventories and verb lemmas of CompLinks, for rules, statistics and baselines."""
