"""The `stats` command: counts and distributions of a corpus, optionally for each group."""
