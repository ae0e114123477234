"""A small and a large input for every format. Large ones are copies of a real file, where there is one."""

import json
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import corpus_tools

SAMPLES = Path(__file__).parent.parent / "samples"
LARGE_BYTES = 10_000_000
_SUFFIXES = {"jsonl": ".jsonl"}


def get_total_size(path: Path) -> int:
    return sum(file.stat().st_size for file in ([path] if path.is_file() else path.rglob("*.*")))


def _get_copy_numbers(small: Path, byte_count: int = LARGE_BYTES) -> range:
    return range(byte_count // get_total_size(small) + 1)


def _append_newlines(file: Path, count: int) -> None:
    """Make `file` differ from its copies, since identical files are read once."""
    file.write_bytes(file.read_bytes() + b"\n" * count)


def repeat_directory(small: Path, large: Path) -> None:
    for copy in _get_copy_numbers(small):
        for file in shutil.copytree(small, large / str(copy), copy_function=shutil.copyfile).rglob("*.*"):
            if file.is_file() and file.suffix not in (".txt", ".zip"):
                _append_newlines(file, copy)


def repeat_ace_documents(small: Path, large: Path) -> None:
    """Write documents under new ids, each with 30 times the entities of `small`, as in a news article."""
    entities = re.search(r"(?s)<entity .*</entity>\n", markup := small.read_text())[0]
    markup = markup.replace(entities, "".join(entities.replace('ID="', f'ID="{copy}') for copy in range(30)))
    name = small.name.removesuffix(".apf.xml")
    large.mkdir()
    for copy in range(LARGE_BYTES // len(markup)):
        (large / f"{copy}.apf.xml").write_text(markup.replace(name, str(copy)))
        shutil.copyfile(small.with_name(f"{name}.sgm"), large / f"{copy}.sgm")


def repeat_records(body: str, ids: str, small: Path, large: Path, byte_count: int = LARGE_BYTES) -> None:
    """Write `small` with the match of `body` repeated, numbering each match of `ids` by its copy."""

    def repeat_match(match: re.Match[bytes]) -> bytes:
        copy_numbers = range(byte_count // len(match[0]) + 1)
        return b"".join(re.sub(ids.encode(), rb"\g<0>%03d" % copy, match[0]) for copy in copy_numbers)

    large.mkdir()
    (large / small.name).write_bytes(
        re.sub(b"(?s)" + body.encode(), repeat_match, small.read_bytes(), count=1)
    )


def repeat_glml_sentences(small: Path, large: Path, byte_count: int = LARGE_BYTES) -> None:
    """Repeat the sentences of `small` in a root element, without which a bare parse stops at once."""
    repeat_records("The cook.*", _NO_IDS, small, large, byte_count)
    file = large / small.name
    file.write_bytes(file.read_bytes().replace(b"The cook", b"<glml>The cook", 1) + b"</glml>")


def repeat_documents(name: str, small: Path, large: Path) -> None:
    """Write the documents of `small` repeatedly under new ids, in the format `name`."""

    def iter_copies():
        for copy in _get_copy_numbers(small):
            for document in corpus_tools.read(small):
                document.id = f"{copy}/{document.id}"
                document.extra.pop("layout:filename", None)  # SemCor's name for the document
                yield document

    file = "" if name == "sitent" else "corpus" + _SUFFIXES.get(name, ".xml")
    corpus_tools.write(iter_copies(), large / file, to=name, allow_loss=True)
    if name == "sitent":
        for copy, path in enumerate(large.rglob("*.xml")):
            _append_newlines(path, copy)


def repeat_tasks(small: Path, large: Path, byte_count: int = LARGE_BYTES) -> None:
    in_lines = small.suffix == ".jsonl"
    records = list(map(json.loads, small.open())) if in_lines else json.loads(small.read_bytes())
    lines = [
        json.dumps(record | {"id": record["id"] * 1000 + copy})
        for copy in _get_copy_numbers(small, byte_count)
        for record in records
    ]
    large.mkdir()
    (large / small.name).write_text("\n".join(lines) if in_lines else f"[{','.join(lines)}]")


def repeat_participants(small: Path, large: Path) -> None:
    """Write a file for each participant, with a hundred times the sample's trials."""
    trials = json.loads(small.read_bytes())
    repeated_trials = [
        trial | {"stimulus": f"{trial['stimulus']} {copy}"} for copy in range(100) for trial in trials
    ]
    content = json.dumps(repeated_trials)
    large.mkdir()
    for number in range(LARGE_BYTES // len(content)):
        (large / f"{number}.json").write_text(content + "\n" * number)


_NO_IDS = "(?!)"
_ROWS = r"(?<=\n).*\n"
_LINKS = partial(
    repeat_records, r"<sentence.*</sentence>", r'\b(id|[sctnq]id|selector_id|relatedToTarget|sID|nID)="'
)
_CONLL = partial(repeat_records, r"# (newdoc|sent_id|source_sent_id).*", r"(sent_id|newdoc id) = (\S+ \S+ )?")
INPUTS: dict[str, tuple[str, Callable[[Path, Path], None]]] = {
    "xml": ("sitent/annotations_xml/wiki_dukha_people.xml", partial(repeat_documents, "xml")),
    "jsonl": ("sitent/annotations_xml/wiki_dukha_people.xml", partial(repeat_documents, "jsonl")),
    "sitent": ("sitent/annotations_xml/wiki_dukha_people.xml", partial(repeat_documents, "sitent")),
    "wikigenerics": ("sitent/wikigenerics", repeat_directory),
    "ace": ("samples/ace/HARBOUR_01.apf.xml", repeat_ace_documents),
    "isst": ("senses/senseval3-en/english-all-words.xml", partial(repeat_documents, "isst")),
    "senseval": ("senses/senseval3-en/english-all-words.xml", partial(repeat_documents, "senseval")),
    "senseval-ls": ("senses/senseval2-it/lexical_sample_it.xml", partial(repeat_documents, "senseval-ls")),
    "semeval-wsd": ("senses/unified-senseval2/senseval2.data.xml", partial(repeat_documents, "semeval-wsd")),
    "semcor": ("senses/semcor/br-a01.xml", partial(repeat_documents, "semcor")),
    "conllu": ("senses/conllu-it/it_partut-ud-dev.conllu", _CONLL),
    "cupt": ("senses/parseme-it/dev.cupt", _CONLL),
    "conllulex": ("senses/streusle/streusle.ud_dev.conllulex", _CONLL),
    "naf": ("senses/naf/senseval3", repeat_directory),
    "isst-conll": ("samples/isst-conll/treno.conll", partial(repeat_records, ".+", _NO_IDS)),
    "semeval-asc": ("samples/semeval-asc/english-train.xml", _LINKS),
    "glml": ("samples/glml/kitchen.xml", repeat_glml_sentences),
    "semeval-metonymy": (
        "coercion/semeval2007/SemEval.train.xml",
        partial(repeat_records, "<sample .*</sample>", '<sample id="'),
    ),
    "csv": ("samples/csv/simulated-long.csv", partial(repeat_records, _ROWS, r"(?m)^(?=\w)")),
    "qualtrics": (
        "ratings/qualtrics-reprohum/fluency.csv",
        partial(repeat_records, r"(?<=\r\n)20\d\d-.*", ",R_"),
    ),
    "gorilla": ("ratings/gorilla-spanish/task-64w2.csv", partial(repeat_records, _ROWS, r",BLIND,")),
    "mturk": (
        "ratings/mturk-paraphrase/Batch_4041412_batch_results.csv",
        partial(repeat_records, r"\r?\n.*", r'\n"?(?=3)'),
    ),
    "jspsych": ("samples/jspsych/simulated1.json", repeat_participants),
    "label-studio": ("ratings/label-studio-leoka/LEOKA_team_6.json", repeat_tasks),
    "doccano": ("tools/doccano/separations/*.jsonl", repeat_tasks),
    "brat": ("tools/brat/bionlp2011-id", repeat_directory),
    "mae": ("tools/mae/spaceeval", repeat_directory),
    "uima": ("tools/xmi/mulms", repeat_directory),
    "webanno-tsv": ("tools/inception-project/airec-epistemic/curation", repeat_directory),
    "inception": ("tools/inception-project/airec-epistemic", repeat_directory),
    "bio": ("samples/bio/entities.bio", partial(repeat_records, ".+", _NO_IDS)),
}


def find_small_input(name: str, data: Path) -> Path:
    pattern = INPUTS[name][0]
    return next((SAMPLES.parent if pattern.startswith("samples/") else data).glob(pattern))


def create_inputs(name: str, data: Path, temp_directory: Path) -> tuple[Path, Path]:
    small, enlarge = find_small_input(name, data), INPUTS[name][1]
    enlarge(small, large := temp_directory / name)
    if name in ("xml", "jsonl", "isst"):  # the small input is in another format
        corpus_tools.convert(
            small,
            small := temp_directory / f"small-{name}{_SUFFIXES.get(name, '.xml')}",
            to=name,
            allow_loss=True,
        )
    return small, large
