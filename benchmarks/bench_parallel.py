"""Start-up on one small file, and one large file on two workers against one process."""

import re
import shutil

from bench_sitent import IMPORTS
from timing import Case, make_command, make_script_command

import corpus_tools

TREEBANK_COPIES = 30


def write_treebank(source, path):
    """Write `TREEBANK_COPIES` copies of the CoNLL-U file `source` to `path`, each with distinct ids."""
    text = source.read_text(encoding="utf-8")
    with path.open("w", encoding="utf-8") as stream:
        for copy in range(TREEBANK_COPIES):
            stream.write(re.sub(r"(?m)^(# (?:sent_id|newdoc id) = )", rf"\g<1>{copy}-", text))


def iter_cases(data, temp_directory):
    from distributed import LocalCluster

    small = shutil.copy(data / "sitent/annotations_xml/wiki_blobfish.xml", temp_directory / "blobfish.xml")
    treebank = data / "senses/conllu-it/it_isdt-ud-test.conllu"
    large_paths = {name: temp_directory / f"large.{name}" for name in ("conllu", "xml", "jsonl")}
    write_treebank(treebank, large_paths["conllu"])
    for name in ("xml", "jsonl"):
        corpus_tools.convert(small, small_native := temp_directory / f"small.{name}")
        validate = make_command("validate", small_native)
        yield Case(f"validate one small {name} file", validate, "imports", make_script_command(IMPORTS), 1.8)
        corpus_tools.convert(large_paths["conllu"], large_paths[name])

    with LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        for name, path in large_paths.items():
            for command in ("validate", "stats"):
                arguments = make_command(command, path)
                serial = [*arguments, "-j1"]
                yield Case(f"{command} one large {name} file", [*arguments, "-j2"], "-j1", serial, 1 / 1.5)
            on_cluster = [*arguments, "--scheduler", cluster.scheduler_address]
            yield Case(f"stats one large {name} file, on Dask", on_cluster, "-j1", serial, None)
