"""The checks that only `validate` runs: levels 1 and 2 of the validators of UD and PARSEME."""
