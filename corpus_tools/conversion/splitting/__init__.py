"""The `split` command: divides a corpus into seeded train, dev and test sets."""
