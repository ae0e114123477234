"""brat, MAE, Label Studio and doccano: the writers, and round trips through the native formats."""

import json
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_tools
from corpus_tools.model import Argument, Document, OpenItem, OpenJudgement, OpenLayer, Span
from support.cli import list_findings, run_cli
from support.files import SAMPLES
from support.strategies import any_documents
from support.tool_exports import add_ground_truth

OUTPUT_NAMES = {"brat": "out", "mae": "out", "label-studio": "out.json", "doccano": "out.jsonl"}
REAL_CORPORA = [
    ("brat", "tools/brat/tutorial-news"),
    ("brat", "tools/brat/bionlp2011-id"),
    ("brat", "tools/brat/nerel"),
    ("mae", "tools/mae/mae-samples"),
    ("mae", "tools/mae/mae-iaa"),
    ("mae", "tools/mae/medtator-olea/ann_xml"),
    ("mae", "tools/mae/spaceeval/ANC"),
    ("doccano", "tools/doccano/bsner-bw"),
    ("doccano", "tools/doccano/cbdb-kinship"),
    ("doccano", "tools/doccano/separations"),
    ("doccano", "tools/doccano/doccano-examples"),
    ("label-studio", "ratings/label-studio-mwe"),
    ("label-studio", "ratings/label-studio-leoka"),
]


def parse_files(format_name, directory):
    """Return the contents of the `format_name` files in `directory`, parsed with the standard library."""
    if format_name == "doccano":
        return [
            json.loads(line) for file in directory.glob("*.jsonl") for line in file.read_bytes().splitlines()
        ]
    if format_name == "label-studio":
        tasks = {
            task["id"]: task for file in directory.glob("*.json") for task in json.loads(file.read_bytes())
        }
        return add_ground_truth(list(tasks.values()))
    contents = {}
    for file in directory.rglob("*.ann" if format_name == "brat" else "*.xml"):
        if format_name == "brat":
            lines = Counter(line.rstrip() for line in file.read_bytes().splitlines() if line.strip())
            contents[file.name] = lines, file.with_suffix(".txt").read_bytes()
        else:
            root = ElementTree.parse(file).getroot()
            tags = {tag.get("id"): (tag.tag, tag.attrib) for tag in root.find("TAGS")}
            contents[file.name] = root.tag, [child.tag for child in root], root.findtext("TEXT"), tags
    return contents


def convert_round_trip(format_name, directory, native_name, tmp_path):
    corpus_tools.convert(directory, tmp_path / native_name, keep_ids=True)
    output = tmp_path / "restored" / OUTPUT_NAMES[format_name]
    assert not corpus_tools.convert(tmp_path / native_name, output, to=format_name, keep_ids=True).lost
    return output.parent


@pytest.mark.parametrize(("format_name", "directory"), REAL_CORPORA)
def test_round_trip_preserves_real_files(format_name, directory, data_directory, tmp_path):
    expected = parse_files(format_name, data_directory / directory)
    restored_directory = convert_round_trip(format_name, data_directory / directory, "native.xml", tmp_path)
    assert expected
    assert parse_files(format_name, restored_directory) == expected
    assert (
        corpus_tools.validate(restored_directory).errors
        == corpus_tools.validate(data_directory / directory).errors
    )


@pytest.mark.parametrize("native_name", ["native.xml", "native.jsonl"])
@pytest.mark.parametrize("format_name", OUTPUT_NAMES)
def test_round_trip_preserves_samples(format_name, native_name, tmp_path):
    restored_directory = convert_round_trip(format_name, SAMPLES / format_name, native_name, tmp_path)
    assert parse_files(format_name, restored_directory) == parse_files(format_name, SAMPLES / format_name)
    assert list_findings(restored_directory) == list_findings(SAMPLES / format_name) == []


@pytest.mark.parametrize("target", OUTPUT_NAMES)
@pytest.mark.parametrize("source", [*OUTPUT_NAMES, "sitent", "xml"])
def test_written_files_conform_to_generated_config(source, target, tmp_path):
    corpus_tools.convert(SAMPLES / source, tmp_path / OUTPUT_NAMES[target], to=target, allow_loss=True)
    result = corpus_tools.validate(tmp_path)
    assert result.documents
    assert not result.read_summary.passed_over
    if target != "doccano":  # doccano has no fields, so spans that differ only in fields become duplicates.
        assert result.findings == []


@pytest.mark.parametrize("target", ["brat", "mae", "label-studio"])
def test_convert_preserves_plain_spans_and_relations(target, tmp_path):
    assert not corpus_tools.convert(SAMPLES / "doccano", tmp_path / OUTPUT_NAMES[target], to=target).lost


def test_convert_counts_unsupported_items_as_lost(tmp_path):
    result = run_cli("convert", SAMPLES / "brat", "-o", tmp_path / "out.jsonl", "--to", "doccano", "--json")
    lost = {loss["what"]: loss["count"] for loss in result.json["lost"]}
    assert result.exit_code == 1
    assert lost["spans and rows"] == 1  # The discontinuous span.
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("target", "pattern"), [("brat", r"(\w+)/\w+\.ann"), ("mae", r"_(\w+)\.xml")])
def test_write_creates_separate_files_per_annotator(target, pattern, tmp_path):
    corpus_tools.convert(SAMPLES / "label-studio", tmp_path / "out", to=target, allow_loss=True)
    documents = list(corpus_tools.read(tmp_path / "out", annotator_from=pattern))
    assert [(document.id, document.annotators) for document in documents] == [
        (f"710{index}", ("1", "2")) for index in (1, 2, 3)
    ]


@pytest.mark.parametrize("target", ["mae", "label-studio", "doccano"])
def test_write_to_stdout_omits_config(target):
    result = run_cli("convert", SAMPLES / "brat", "-o", "-", "--to", target, "--allow-loss")
    assert "Mira Osei" in result.stdout
    assert run_cli("validate", "-", input=result.stdout).exit_code == 0


@pytest.mark.parametrize("target", OUTPUT_NAMES)
def test_write_preserves_labels_and_slots_of_foreign_layers(target, tmp_path):
    def make_item(item_id, begin, end, value, *arguments):
        return OpenItem(
            item_id, None, [Span(begin, end)], list(arguments), [OpenJudgement(labels={"kind": (value,)})]
        )

    items = [make_item("1", 0, 3, "PER"), make_item("2", 4, 9, "ACT", Argument("1", "agent"))]
    document = Document(id="d", text="Ann waved", layers=[OpenLayer("Frames", "span", items)])
    corpus_tools.write(document, tmp_path / OUTPUT_NAMES[target], to=target, allow_loss=True)
    (restored,) = corpus_tools.read(tmp_path)
    assert [item.judgements[0].labels["label"] for item in restored.layers[0].items] == [("PER",), ("ACT",)]
    (link,) = [item for layer in restored.layers for item in layer.items if item.arguments]
    assert link.arguments[-1].target == restored.layers[0].items[0].id


@st.composite
def annotated_texts(draw):
    text = draw(
        st.text('ab \t&<]>"é👩\u2028', min_size=1, max_size=12).filter(lambda text: "]]>" not in text)
    )
    ranges = draw(st.lists(st.tuples(*[st.integers(0, len(text))] * 2).map(sorted), max_size=4))
    return text, [(begin, end, draw(st.sampled_from(["A", "Zoe_2", "B-x"]))) for begin, end in ranges]


@pytest.mark.parametrize("target", OUTPUT_NAMES)
@given(annotated_text=annotated_texts())
def test_round_trip_preserves_offsets(target, annotated_text, tmp_path_factory):
    text, spans = annotated_text
    items = [
        OpenItem(f"s{index}", None, [Span(begin, end)], [], [OpenJudgement(labels={"label": (label,)})])
        for index, (begin, end, label) in enumerate(spans)
    ]
    directory = tmp_path_factory.mktemp("offsets")
    document = Document(id="d", text=text, layers=[OpenLayer("spans", "span", items)])
    corpus_tools.write(document, directory / OUTPUT_NAMES[target], to=target)
    (restored,) = corpus_tools.read(directory)
    restored_items = [item for layer in restored.layers for item in layer.items]
    assert restored.text == text
    assert [
        (item.spans[0].begin, item.spans[0].end, *item.judgements[0].labels["label"])
        for item in restored_items
    ] == spans


@pytest.mark.parametrize("target", OUTPUT_NAMES)
@given(document=any_documents, is_same_format=st.booleans())
def test_write_produces_readable_files_for_any_document(target, document, is_same_format, tmp_path_factory):
    directory = tmp_path_factory.mktemp("any")
    document.text = document.text or ""
    document.origin = target if is_same_format else document.origin
    corpus_tools.write(document, directory / OUTPUT_NAMES[target], to=target, allow_loss=True)
    result = corpus_tools.validate(directory)
    assert result.documents
    assert "not-well-formed" not in result.counts


@pytest.mark.parametrize("target", ["brat", "mae", "webanno-tsv"])
def test_write_omits_document_without_text(target, tmp_path):
    documents = [Document(id="full", text="Ann"), Document(id="bare", metadata={"topic": "x"})]
    assert corpus_tools.write(documents, tmp_path / "out", to=target, allow_loss=True).lost
    assert [document.id for document in corpus_tools.read(tmp_path / "out")] == ["full"]
