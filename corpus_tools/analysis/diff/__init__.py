"""`diff`: what changed between two versions of a corpus."""
