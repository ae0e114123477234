"""Helpers for tests that run the command line in a subprocess, with workers."""

import sys
import time

from support.files import SAMPLES

CLI_COMMAND = [sys.executable, "-m", "corpus_tools"]


def write_large_corpus(directory):
    """Write a corpus that is large enough for workers. Its ids repeat, so most segments have a finding."""
    content = (SAMPLES / "sitent/annotations_xml/blog_pond.xml").read_bytes()
    prolog, _, body = content.partition(b"<document>")
    segments = body.rpartition(b"</document>")[0]
    for index in range(60):
        root = b"<document><!-- %d -->%s</document>" % (index, segments * 100)  # no file is a copy of another
        (directory / f"{index}.xml").write_bytes(prolog + root)
    return directory


def wait_until(condition):
    """Poll `condition` for up to 60 seconds, and return its first true value."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value
