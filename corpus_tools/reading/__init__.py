"""What all readers share: files and archives, decoding, XML, JSON, delimited text, key files and rules."""
