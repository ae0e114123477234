"""Decodes the prefix of an XML file in the encoding that it declares."""

import codecs
import re
from contextlib import suppress

from corpus_tools.reading.file_prefix import FilePrefix


def decode_xml_prefix(prefix: FilePrefix) -> str:
    """Return `prefix` decoded by `--encoding`, its BOM or its XML declaration."""
    encoding = None if prefix.options.encoding else detect_declared_encoding(prefix)
    return prefix.data.decode(encoding, "replace") if encoding else prefix.text


def detect_declared_encoding(prefix: FilePrefix) -> str | None:
    if match := re.match(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)", prefix.data):
        with suppress(LookupError, UnicodeError):
            if b"<".decode(encoding := match[1].decode()) == "<" and codecs.lookup(encoding).name != "utf-8":
                return encoding
    return None
