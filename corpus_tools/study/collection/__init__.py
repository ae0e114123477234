"""`study collect`: parsing of raters' submissions, and merging of their ratings into the corpus."""
