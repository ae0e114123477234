"""`fix`, `diff`, `concordance` and `validate --consistency` on SitEnt, each within 3 times `validate`."""

from timing import Case, make_command

import corpus_tools


def iter_cases(data_directory, temp_directory):
    corpus, edited = data_directory / "sitent/annotations_xml", temp_directory / "edited.jsonl"
    documents = list(corpus_tools.read(corpus))
    for document in documents[::10]:
        del document.genericity[0]
    corpus_tools.write(documents, edited)
    commands = {
        "fix": ["fix", corpus, "-o", temp_directory / "repaired", "--force"],
        "diff, a tenth of the documents edited": ["diff", corpus, edited],
        "concordance": ["concordance", corpus, "--where", "genericity=GENERIC"],
        "validate --consistency": ["validate", corpus, "--consistency"],
    }
    for name, arguments in commands.items():
        yield Case(name, make_command(*arguments), "validate", make_command("validate", corpus), 3)
