"""`study sample`: selection of common nouns, each in sentences of both gold labels."""
