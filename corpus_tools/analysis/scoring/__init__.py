"""The `score` command: compares a system's answers with gold, using the metrics of the task's scorer."""
