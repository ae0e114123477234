"""`validate` on CoNLL-U, beside UD's validator at level 2."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from timing import Case, make_command

COPIES = 20


def iter_cases(data: Path, temp_directory: Path) -> Iterator[Case]:
    small = data / "senses/conllu-it/it_isdt-ud-test.conllu"
    content = small.read_text(encoding="utf-8")
    copies = (
        re.sub(r"(?m)^# (sent_id|newdoc id) = ", rf"\g<0>{number}-", content) for number in range(COPIES)
    )
    (large := temp_directory / "treebank.conllu").write_text("".join(copies), encoding="utf-8")
    for size, path, goal in (("small", small, None), ("large", large, 0.2)):
        peer_command = [sys.executable, "-m", "udtools.cli", "--lang", "it", "--level", "2", str(path)]
        yield Case(f"check conllu, {size}", make_command("validate", path), "udvalidate", peer_command, goal)
