"""`wikigenerics`: the tables of WikiGenerics 2.0, one clause per row."""

import re

from corpus_tools.formats import Format, LazyModule, Reader
from corpus_tools.reading.file_prefix import FilePrefix

_reader = LazyModule(".reader", __name__)


def is_wikigenerics_table(prefix: FilePrefix) -> bool:
    """Return whether an early line of `prefix` has the cells `segmentid`, `text` and a label column."""
    for line in map(str.lower, prefix.lines[:10]):
        if "segmentid" in line:
            names = {cell.strip('" ') for cell in re.split("[\t,;]", line)}
            if names >= {"segmentid", "text"} and re.search(r"_(np|cl)\b", line):
                return True
    return False


FORMAT = Format(
    "wikigenerics",
    "WikiGenerics 2.0: tables of clauses with genericity labels",
    holds="clauses with each annotator's genericity and habituality",
    suffix=".csv",
    reader=Reader(is_wikigenerics_table, _reader.read_documents, has_signature=True),
)
