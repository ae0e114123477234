"""Small brat, MAE and doccano exports, and views of what is read from them."""

import json

import corpus_tools
from support.cli import run_cli

TEXT = "Ann and Bo Li met"


def read_items(path, **options):
    """Return the items of all open layers at `path`, by id."""
    documents = corpus_tools.read(path, **options)
    return {item.id: item for document in documents for layer in document.layers for item in layer.items}


def get_labels(item):
    return item.judgements[0].labels


def write_brat(directory, *lines, text=TEXT, config=None, newline="\n"):
    (directory / "x.txt").write_bytes(text.encode())
    (directory / "x.ann").write_bytes("".join(line + newline for line in lines).encode())
    if config:
        (directory / "annotation.conf").write_text(config)
    return directory


def write_mae(directory, *tags, text=TEXT, dtd=None):
    lines = ["<Task>", f"<TEXT><![CDATA[{text}]]></TEXT><TAGS>", *tags, "</TAGS></Task>"]
    (directory / "x.xml").write_text("\n".join(lines), "utf-8")
    if dtd:
        (directory / "task.dtd").write_text(f'<!ENTITY name "Task">\n{dtd}')
    return directory


def write_doccano(directory, *records):
    """Write `records` as JSON lines. A string is written verbatim."""
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    (directory / "x.jsonl").write_text("\n".join(lines))
    return directory / "x.jsonl"


def assert_json_round_trip(file, format_name):
    """Assert that the JSON in `file` is unchanged by a conversion to native XML and back."""
    native_file, restored_file = file.parent / "native.xml", file.with_stem("restored")
    corpus_tools.convert(file, native_file, keep_ids=True)
    corpus_tools.convert(native_file, restored_file, to=format_name, keep_ids=True)
    expected = json.loads(file.read_text())
    assert json.loads(restored_file.read_text()) == (
        add_ground_truth(expected) if format_name == "label-studio" else expected
    )


def add_ground_truth(tasks):
    """Return `tasks` with the flag that the writer gives every annotation."""
    for task in tasks:
        for annotation in task["annotations"]:
            annotation.setdefault("ground_truth", False)
    return tasks


def assert_corpus_counts(path, document_count, item_counts, most_frequent_label, finding_counts):
    """Assert the statistics and findings of the corpus at `path`. `item_counts` has one count per layer."""
    statistics = run_cli("stats", path, "--json").json
    layers = statistics["layers"]
    assert statistics["documents"] == document_count
    assert [
        layers[name]["items"] for name in ("spans", "relations", "events") if name in layers
    ] == item_counts
    assert next(iter(layers["spans"]["fields"]["label"]["values"].items())) == most_frequent_label
    assert corpus_tools.validate(path).counts == finding_counts
