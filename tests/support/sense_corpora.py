"""Paths of the sense samples, relative to `SAMPLES`, and helpers to edit and read corpora."""

import shutil

import corpus_tools
from support.files import SAMPLES, replace_in_file

ISST, ALL_WORDS, ALL_WORDS_KEY = "isst/borgo.xml", "senseval/lighthouse.xml", "senseval/lighthouse.key"

LEXICAL_SAMPLE, LEXICAL_SAMPLE_KEY = "senseval-ls/campione.xml", "senseval-ls/campione.key"

UNIFIED, SEMCOR = "semeval-wsd/orchard.data.xml", "semcor/ferry"

CONLLU, CUPT = "conllu/mercato.conllu", "cupt/gita.cupt"


def copy_edited_sample(directory, name, old, new):
    """Copy the directory of the sample `name` to `directory`, and replace `old` with `new` in that file."""
    shutil.copytree((SAMPLES / name).parent, directory, dirs_exist_ok=True)
    replace_in_file(directory / (SAMPLES / name).name, old, new)
    return directory


def write_file(directory, name, content, encoding="utf-8"):
    (directory / name).write_text(content, encoding)
    return directory / name


def read_senses(path, **options):
    items = (item for document in corpus_tools.read(path, **options) for item in document.senses)
    return {item.id: judgement.senses for item in items for judgement in item.judgements}
