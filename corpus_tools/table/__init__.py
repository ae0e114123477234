"""The judgement table, which has one row for each value that an annotator or gold gave an item.

`rows` and the `item_*` modules extract data from documents and do not import NumPy. `columns` and
`judgement_table` hold the same rows as arrays.
"""
