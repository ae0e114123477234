"""Loading lexicons, and scoring senses."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import wn.lmf
from lxml import etree
from timing import Case, make_command, make_script_command

import corpus_tools
from corpus_tools.lexicon import read_lexicon

_PLAIN_SCORER = """
import sys
def read(path):
    with open(path) as lines:
        return {tuple(fields[:2]): fields[2:] for fields in map(str.split, lines) if len(fields) > 2}
key, answers = map(read, sys.argv[1:])
print(sum(sense in key.get(id, ()) and 1 / len(senses) for id, senses in answers.items() for sense in senses))
"""


def iter_cases(data: Path, temp_directory: Path) -> Iterator[Case]:
    senses = data / "senses"
    yield from _iter_lexicon_cases(senses, temp_directory)
    yield from _iter_scoring_cases(senses / "senseval2-en", temp_directory)


def _iter_lexicon_cases(senses: Path, temp_directory: Path) -> Iterator[Case]:
    small = senses / "lexicons/mini-lmf-1.0.xml"
    large = _write_enlarged(
        small, temp_directory / "lmf.xml", r"(?s)<Lexicon .*</Lexicon>", 'test-|writtenForm="', 4000
    )
    for size, path in (("small", small), ("large", large)):
        peer_workload = partial(wn.lmf.load, path, progress_handler=None)
        yield Case(f"read_lexicon, WN-LMF, {size}", partial(read_lexicon, path), "wn", peer_workload, 0.5)
    corpus = Path(__file__).parent.parent / "samples/xml"
    peer_workload = make_script_command(
        "import sys, wn.lmf; wn.lmf.load(sys.argv[1], progress_handler=None)", large
    )
    yield Case(
        "validate --lexicon, WN-LMF, large",
        make_command("validate", corpus, "--lexicon", large),
        "wn",
        peer_workload,
        0.5,
    )

    small = senses / "senseval2-it/italwordnet/verbs/verbs.xml"
    large = _write_enlarged(
        small, temp_directory / "iwn.xml", r"(?s)<EXPORT.*</EXPORT>", ' LEMMA="| ID="', 40
    )
    for size, path, goal in (("small", small, None), ("large", large, 4)):
        peer_workload = partial(etree.parse, path)
        yield Case(
            f"read_lexicon, ItalWordNet, {size}",
            partial(read_lexicon, path),
            "lxml parse",
            peer_workload,
            goal,
        )

    for name, file, start in (
        ("index.sense", "index.sense.excerpt", r"(?m)^(?=.)"),
        ("OMW tab", "wn-data-ita.tab", "lemma\t"),
    ):
        small = senses / "lexicons" / file
        large = _write_enlarged(small, temp_directory / file, r"(?s)(?<=\n).+", start, 10)
        for size, path, goal in (("small", small, None), ("large", large, 4)):
            workload = partial(read_lexicon, path)
            yield Case(
                f"read_lexicon, {name}, {size}", workload, "split lines", partial(_split_lines, path), goal
            )


def _iter_scoring_cases(task: Path, temp_directory: Path) -> Iterator[Case]:
    small = task / "key", task / "answers/SMUaw-"
    large = [
        _write_enlarged(path, temp_directory / path.name, r"(?s).+", r"\bd(?=\d\d\b)", 100) for path in small
    ]
    for size, (key, answers), goal in (("small", small, None), ("large", large, 4)):
        workload = make_command("score", "--gold", key, "--system", answers)
        peer = "a plain script, fine score only"
        yield Case(
            f"score, senses, {size}", workload, peer, make_script_command(_PLAIN_SCORER, key, answers), goal
        )
        call = partial(corpus_tools.score, key, answers, sensemap=task / "sensemap")
        yield Case(
            f"score(), three grains, {size}", call, "split lines", partial(_split_lines, key, answers), goal
        )


def _write_enlarged(small: Path, large: Path, body: str, before_names: str, copy_count: int) -> Path:
    """The file with many copies of its body, each with its own names."""

    def repeat_match(match: re.Match[str]) -> str:
        return "".join(re.sub(before_names, rf"\g<0>{copy}", match[0]) for copy in range(copy_count))

    large.write_text(re.sub(body, repeat_match, small.read_text(encoding="utf-8"), count=1), encoding="utf-8")
    return large


def _split_lines(*paths: Path) -> object:
    return [line.split() for path in paths for line in path.read_text(encoding="utf-8").split("\n")]
