"""What all writers share: atomic output, CSV and XML escaping, and pseudonyms."""
