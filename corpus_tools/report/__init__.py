"""`report`: the results of `validate`, `stats` and `agree` as one self-contained HTML page."""
