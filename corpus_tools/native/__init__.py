"""The native format in its two equivalent serializations, `xml` and `jsonl`, and their schemas."""
