"""Formats of rating studies: generic tables, and the exports of survey and crowdsourcing platforms."""
