"""Label Studio and doccano records in which arbitrary values are replaced."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_tools
from support.files import SAMPLES

json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 9)
    | st.floats()
    | st.sampled_from(["", "labels", "rating", "é"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "label", ""]), inner),
    max_leaves=4,
)


def iter_locations(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from iter_locations(value[key])


@pytest.mark.parametrize(
    ("format_name", "file"), [("label-studio", "reviews.json"), ("doccano", "ferries.jsonl")]
)
@given(data=st.data())
def test_read_gives_document_or_finding_for_any_json_value(format_name, file, data, tmp_path_factory):
    text = (SAMPLES / format_name / file).read_text()
    record = json.loads(text)[1] if format_name == "label-studio" else json.loads(text.splitlines()[0])
    for _ in range(2):
        container, key = data.draw(st.sampled_from(list(iter_locations(record))))
        container[key] = data.draw(json_values)
    (path := tmp_path_factory.mktemp("mutated") / file).write_text(json.dumps(record))
    result = corpus_tools.validate(path, format=format_name)
    assert result.documents or result.findings
    options = {"format": format_name, "skip_invalid": True}
    assert corpus_tools.write(corpus_tools.read(path, **options), path.with_name("valid.xml")).written
    assert corpus_tools.convert(path, path.with_stem("back"), to=format_name, **options).written


@pytest.mark.parametrize("label", [{"id": -1, "": False}, ["a", None], True, 2.5, 7, "news"])
def test_convert_keeps_properties_of_each_doccano_category(label, tmp_path):
    categories = [{"label": label, "id": [None, 2.5], "": []}, {"label": label, "id": 2}]
    (path := tmp_path / "in.jsonl").write_text(json.dumps({"text": "a", "annotations": categories}))
    corpus_tools.convert(path, tmp_path / "out.jsonl", format="doccano", to="doccano")
    written = json.loads((tmp_path / "out.jsonl").read_text())["annotations"]
    assert [category["id"] for category in written] == [[None, 2.5], 2]


@pytest.mark.parametrize("label", [None, ""])
def test_validate_reports_doccano_category_without_label(label, tmp_path):
    record = {"text": "a", "annotations": [{"label": label, "id": 1}]}
    (path := tmp_path / "in.jsonl").write_text(json.dumps(record))
    [finding] = corpus_tools.validate(path, format="doccano").findings
    assert finding.message.startswith("expected a span or a label in annotations")
