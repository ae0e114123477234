"""From paths to documents: file discovery, format detection, and distribution of the work over processes."""
