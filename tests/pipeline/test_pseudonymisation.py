"""E-mail addresses and worker ids in the output of any format."""

import pytest

import corpus_tools
from corpus_tools.model import Document, OpenItem, OpenJudgement, OpenLayer
from corpus_tools.writing.pseudonyms import make_pseudonym
from support.cli import run_cli

IDENTIFIERS = ["eva.berg@example.org", "A3K9Q2M7XW4TZB", "5e9c01ab23cd45ef67890a1b"]


def convert_document(document, directory, **options):
    corpus_tools.convert(document, directory / "out.jsonl", **options)
    return next(corpus_tools.read(directory / "out.jsonl"))


@pytest.mark.parametrize("identifier", IDENTIFIERS)
@pytest.mark.parametrize(("command", "name"), [("convert", "out.xml"), ("report", "out.html")])
def test_annotator_from_a_path_gets_a_pseudonym(tmp_path, identifier, command, name):
    (directory := tmp_path / "in" / identifier).mkdir(parents=True)
    (directory / "a.txt").write_text("Dogs bark.")
    (directory / "a.ann").write_text(
        "T1\tAnimal 0 4\tCats\n" if command == "report" else "T1\tAnimal 0 4\tDogs\n"
    )
    arguments = [command, tmp_path / "in", "--annotator-from", "/in/([^/]+)/", "-o", tmp_path / name]
    run_cli(*arguments)
    content = (tmp_path / name).read_text()
    assert identifier not in content and make_pseudonym(identifier) in content
    run_cli(*arguments, "--force", "--keep-ids")
    assert identifier in (tmp_path / name).read_text()


@pytest.mark.parametrize("identifier", IDENTIFIERS)
def test_identifier_in_ids_and_extras_gets_a_pseudonym(tmp_path, identifier):
    def build_document(name):
        judgement = OpenJudgement("A", labels={"label": ("x",)}, extra={"worker_id": name})
        layer = OpenLayer("rows", "row", [OpenItem(f"{name}/1", judgements=[judgement])])
        return Document(id=f"{name}/d", metadata={"note": f"ask {name}."}, layers=[layer])

    assert convert_document(build_document(identifier), tmp_path) == build_document(
        make_pseudonym(identifier)
    )


def test_text_corpus_ids_and_requested_attributes_are_kept(tmp_path):
    document = Document(
        id="APW19980213.1310",
        text="Write to info@example.org.",
        extra={"title": "info@example.org", "record": "0123456789abcdef01234567"},
        metadata={"contact": "lab@example.org"},
    )
    assert convert_document(document, tmp_path, keep_columns="contact") == document


@pytest.mark.parametrize("worker_id", [IDENTIFIERS[2], "kx17"])
def test_report_does_not_reveal_a_pseudonym_by_a_file_name(tmp_path, worker_id):
    header = "trial_type,stimulus,response,trial_index,time_elapsed\n"
    for name, response in ((worker_id, 10), ("other", 30)):
        rows = (f"html-slider-response,S{index % 5}.,{response + index},{index},0\n" for index in range(6))
        (tmp_path / f"{name}.csv").write_text(header + "".join(rows))
    page = run_cli("report", tmp_path, "-o", "-").stdout
    assert f"{worker_id}.csv" not in page and f"{make_pseudonym(worker_id)}.csv" in page
