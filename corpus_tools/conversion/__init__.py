"""The `convert` command: writes a corpus in another format, measures the loss, and blinds test sets."""
