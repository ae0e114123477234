"""Checks documents against rules and collects the findings.

Every rule is a `findings.Rule`. Readers and loaders report the rules that a file breaks while it is read.
Any other rule has one check function in a module of `rules`, attached to it by `registry.register_check`.
"""
