"""The `baseline` command: systems that train on one corpus and predict the items of a blinded one."""
