"""One module for each command. Its `run_command` is the click command of the same name."""
