"""A gigabyte of SitEnt in one file and in many. Each should stay under 500 MB. It takes several minutes."""

import os

from timing import Case, make_command

import corpus_tools

_BYTES = 10**9


def iter_cases(data, temp_directory):
    corpus = data / "sitent/annotations_xml"
    corpus_tools.convert(corpus, single := temp_directory / "once.xml")
    start, _, remainder = single.read_bytes().partition(b"  <document ")
    body = b"  <document " + remainder.removesuffix(b"</corpus>\n")
    copies = _BYTES // len(body) + 1
    with (temp_directory / "one.xml").open("wb") as file:
        file.write(start)
        file.writelines(
            body.replace(b'<document id="', b'<document id="%d/' % copy) for copy in range(copies)
        )
        file.write(b"</corpus>\n")
    files = list(corpus.iterdir())
    directory_count = _BYTES // sum(file.stat().st_size for file in files) + 1
    for copy in range(directory_count):
        for directory in ("annotations_xml", "raw_text"):
            (copy_directory := temp_directory / f"many/{copy}/{directory}").mkdir(parents=True)
            for file in (data / "sitent" / directory).iterdir():
                (copy_directory / file.name).symlink_to(file)
    for title, large, small, copy_count in (
        ("one file", "one.xml", single, copies),
        ("many files", "many", corpus, directory_count),
    ):
        for name, *arguments in (["validate"], ["stats"], ["convert", "-o", os.devnull, "--to", "jsonl"]):
            yield Case(
                f"{name} 1 GB in {title}",
                make_command(name, temp_directory / large, *arguments),
                f"1/{copy_count} of it",
                make_command(name, small, *arguments),
                copy_count,
            )
