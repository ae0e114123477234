"""Input that exceeds the limits of docs/limits.md is rejected quickly, under memory and CPU limits."""

import gzip
import io
import json
import resource
import subprocess
import sys
import zipfile

import pytest

import corpus_tools
from support.cli import run_cli
from support.files import SAMPLES

SEGMENT_TEMPLATE = '<segment instanceid="a" begin="0" end="{end}"><text>{text}</text></segment>'


def build_sitent_xml(doctype="", text="a", end=1):
    return f"{doctype}<document>{SEGMENT_TEMPLATE.format(end=end, text=text)}</document>".encode()


def build_zip(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def build_entity_expansion():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    return build_sitent_xml(f'<!DOCTYPE document [<!ENTITY e0 "ha">{entities}]>', "&e10;")


def build_nested_zips():
    content = build_zip("a.xml", build_sitent_xml())
    for _ in range(5):
        content = build_zip("a.zip", content)
    return content


OVER_LIMIT_BUILDERS = {
    "entities.xml": build_entity_expansion,
    "wide-entity.xml": lambda: build_sitent_xml(
        f'<!DOCTYPE document [<!ENTITY a "{"a" * 50_000}">]>', "&a;" * 50_000
    ),
    "external.xml": lambda: build_sitent_xml('<!DOCTYPE document [<!ENTITY a SYSTEM "secret.txt">]>', "&a;"),
    "deep.xml": lambda: build_sitent_xml(text="<a>" * 100_000 + "</a>" * 100_000),
    "deep.jsonl": lambda: b'{"format":"corpus-tools/1","id":' + b"[" * 100_000,
    "bomb.zip": lambda: build_zip("a.xml", build_sitent_xml(text="a" * 100_000_000)),
    "bomb.xml.gz": lambda: gzip.compress(build_sitent_xml(text="a" * 100_000_000)),
    "escape.zip": lambda: build_zip("../a.xml", build_sitent_xml()),
    "nested.zip": build_nested_zips,
}


def run_with_resource_limits(*arguments):
    def set_resource_limits():
        resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    command = [sys.executable, "-m", "corpus_tools", *arguments]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=set_resource_limits)


@pytest.mark.parametrize("name", OVER_LIMIT_BUILDERS)
def test_validate_rejects_input_over_a_limit(tmp_path, name):
    (tmp_path / "secret.txt").write_text("swordfish")
    (tmp_path / name).write_bytes(OVER_LIMIT_BUILDERS[name]())
    process = run_with_resource_limits("validate", tmp_path / name, "--json")
    assert (process.returncode, json.loads(process.stdout)["counts"]) == (1, {"limit-exceeded": 1})
    assert "swordfish" not in process.stdout


def test_parser_reads_dtd_only_from_corpus_directory(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "words.dtd").write_text('<!ENTITY % word "a"><!ENTITY a "%word;">')
    (path := tmp_path / "corpus/a.xml").write_bytes(
        build_sitent_xml('<!DOCTYPE document SYSTEM "../words.dtd">', "&a;")
    )
    assert "words.dtd: put that file in the same directory" in run_cli("validate", path).stdout
    (tmp_path / "words.dtd").rename(tmp_path / "corpus/words.dtd")
    assert next(corpus_tools.read(path)).genericity[0].clause.text == "a"


WRITABLE_FORMATS = [entry["name"] for entry in run_cli("formats", "--json").json["formats"] if entry["write"]]


@pytest.mark.parametrize("target", WRITABLE_FORMATS)
def test_writer_handles_huge_offset_and_parent_directory_id(tmp_path, target):
    document = json.loads((SAMPLES / "jsonl/three-layers.jsonl").read_text(encoding="utf-8"))
    document["id"] = "../../x"
    document["senses"][0]["heads"][0]["end"] = document["genericity"][0]["clause"]["end"] = 10**12
    (path := tmp_path / "in.jsonl").write_text(json.dumps(document))
    (output_directory := tmp_path / "a/b/c").mkdir(parents=True)
    assert (
        run_cli("convert", path, "-o", output_directory / "out", "--to", target, "--allow-loss").exit_code
        == 0
    )
    written_files = [file for file in tmp_path.rglob("*") if file.is_file() and file != path]
    assert written_files and all(
        file.is_relative_to(output_directory) and file.stat().st_size < 100_000 for file in written_files
    )


def test_validate_handles_json_near_recursion_limit(tmp_path):
    path, outcomes = tmp_path / "a.jsonl", set()
    for depth in range(700, 1700):
        path.write_text('{"id":1,"text":"a","label":[],"x":' + "[" * depth + "]" * depth + "}")
        outcomes.add(tuple(corpus_tools.validate(path, format="doccano").counts))
    assert () in outcomes and outcomes <= {(), ("limit-exceeded",)}
