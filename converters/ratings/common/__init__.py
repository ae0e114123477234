"""Helpers shared by the readers of ratings tables.

    file -> RawTable (named columns) -> TableLayout (column roles) -> MeltedTable -> documents or judgements

A format declares only a `TableDialect`: which rows are ratings, and the role of each column. Format detection
needs neither NumPy nor Arrow, so `sniffing`, `rater_columns` and their imports must not import `raw_table`.
"""
