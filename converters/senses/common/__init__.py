"""Code that the sense formats share: tokenized text, key files, and heads with satellites."""
