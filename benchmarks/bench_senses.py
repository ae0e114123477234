"""Reading the formats for word senses and multiwords that another package reads too."""

import re
from collections.abc import Iterator
from pathlib import Path

from timing import Case, make_command, make_read_workload, make_script_workloads

import corpus_tools

COPIES = 20

# Each peer reads the file or directory `path`, and builds every sentence or instance.
NLTK = """
import os, nltk
from nltk.corpus.reader import SemcorCorpusReader, SensevalCorpusReader
directory, names = (path, '.*') if os.path.isdir(path) else (os.path.dirname(path), [os.path.basename(path)])
nltk.data.path.append(directory)
"""
NLTK_SEMCOR = (
    NLTK
    + """
class NoWordNet:  # spares NLTK a look-up that we do not make either
    lemma_from_key = staticmethod(str)
for _ in SemcorCorpusReader(directory, names, NoWordNet).tagged_sents(tag='both'): pass
"""
)
NLTK_SENSEVAL = NLTK + "for _ in SensevalCorpusReader(directory, names, 'utf-8').instances(): pass"
CONLLU = "import conllu\nfor _ in conllu.parse_incr(open(path, encoding='utf-8')): pass"


def iter_cases(data: Path, temp_directory: Path) -> Iterator[Case]:
    for name, small, large, peer, code in _iter_inputs(data / "senses", temp_directory):
        for size, path in (("small", small), ("large", large)):
            peer_command, peer_workload = make_script_workloads(code, path)
            yield Case(f"read {name}, {size}, library", make_read_workload(path), peer, peer_workload, 0.5)
            yield Case(f"validate {name}, {size}", make_command("validate", path), peer, peer_command, None)


def _iter_inputs(data: Path, temp_directory: Path) -> Iterator[tuple[str, Path, Path, str, str]]:
    semcor = data / "semcor/br-a01.xml"
    (directory := temp_directory / "semcor").mkdir()
    for number in range(2 * COPIES):
        content = semcor.read_bytes().replace(b"br-a01", b"br-a%d" % number)
        (directory / f"br-a{number}.xml").write_bytes(content)
    yield "semcor", semcor, directory, "NLTK", NLTK_SEMCOR

    # NLTK stops at an instance with two heads, and reads no key, so both sides get the rest without one.
    documents = list(corpus_tools.read(data / "senseval2-it/lexical_sample_it.xml"))
    for document in documents:
        document.senses = [item for item in document.senses if len(item.heads) == 1]
        del document.extra["layout:key"]
    samples = temp_directory / "sample-small.xml", temp_directory / "sample-large.xml"
    for path, selected in zip(samples, (documents[:8], documents), strict=True):
        corpus_tools.write(selected, path, to="senseval-ls", allow_loss=True)
    yield "senseval-ls", *samples, "NLTK", NLTK_SENSEVAL

    for name, path in (("conllu", "conllu-it/it_partut-ud-dev.conllu"), ("cupt", "parseme-it/dev.cupt")):
        content = re.sub(b"# newdoc.*\n", b"", (data / path).read_bytes())
        copies = (
            re.sub(rb"sent_id = (\S+ \S+ )?", rb"\g<0>%d-" % copy, content)
            for copy in range(4_000_000 // len(content))
        )
        (large := temp_directory / f"large.{name}").write_bytes(b"".join(copies))
        yield name, data / path, large, "conllu", CONLLU
