"""One module or package per external format, registered in the entry-point group `corpus_tools.formats`."""
