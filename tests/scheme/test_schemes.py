import shutil
import tomllib

import pytest

import corpus_tools
from corpus_tools.scheme.flatten import flatten_document
from support.cli import list_findings, run_cli
from support.files import SAMPLES, replace_in_file

SCHEMES = SAMPLES / "schemes"


@pytest.fixture
def schemes_directory(tmp_path):
    return shutil.copytree(SCHEMES, tmp_path / "schemes")


def test_map_turns_brat_relations_into_complinks(tmp_path):
    arguments = SCHEMES / "complinks", "--scheme", SCHEMES / "complinks.toml"
    assert list_findings(*arguments) == []
    layers = run_cli("stats", *arguments, "--json").json["layers"]
    assert list(layers) == ["coercion"]
    assert layers["coercion"]["type_matrix"] == {"ARTIFACT": {"EVENT": 1, "SOUND": 1}, "EVENT": {"EVENT": 1}}
    assert run_cli("convert", *arguments, "-o", tmp_path / "task.xml", "--to", "semeval-asc").exit_code == 0


def test_map_turns_mae_links_into_complinks(tmp_path):
    corpus_tools.convert(SCHEMES / "complinks", tmp_path / "mae", to="mae")
    [document] = corpus_tools.read(tmp_path / "mae", scheme=SCHEMES / "complinks.toml")
    assert [link.judgements[0].target_type for link in document.coercion.complinks] == [
        "EVENT",
        "SOUND",
        "EVENT",
    ]


def test_map_turns_label_studio_sliders_into_noun_ratings():
    document = next(corpus_tools.read(SCHEMES / "sliders", scheme=SCHEMES / "sliders.toml"))
    [item] = document.genericity
    assert (document.quote(item.noun), document.layers) == ("Lions", [])
    assert [(judgement.annotator, judgement.inclusiveness) for judgement in item.judgements] == [
        ("1", 0.92),
        ("2", 0.85),
        ("3", 0.88),
    ]


def test_map_merges_inception_senses_across_annotators():
    arguments = SAMPLES / "inception", "--scheme", SCHEMES / "senses.toml"
    assert list_findings(*arguments) == []
    items = [
        item for document in corpus_tools.read(arguments[0], scheme=arguments[2]) for item in document.senses
    ]
    assert any(item.satellites and len(item.judgements) == 3 for item in items)
    assert [result["field"] for result in run_cli("agree", *arguments, "--json").json["results"]] == ["sense"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("T2 ARTIFACT", "T2 ARTEFACT", [("unknown-label", 4)]),
        ("A2\ttype T2 ARTIFACT", "", [("missing-field", 2), ("incomplete-link", 5)]),
        ("\nR1", "\nA9\tsure T2 no\nR1", [("unknown-field", 5)]),
        ("R1\tCoercion", "R1\tCoersion", [("unknown-label", 5)]),
        ("Arg1:T1 Arg2:T2", "Arg1:T2 Arg2:T2", [("wrong-argument", 5)]),
        ("Argument 16 21\tfence", "Argument 3 21\tfinished the fence", [("overlapping-spans", 2)]),
        ("R3\tSelection", "R3\tCoercion", [("coercion-types-equal", 15)]),
    ],
)
def test_validate_reports_scheme_violations(schemes_directory, old, new, expected):
    replace_in_file(schemes_directory / "complinks/chores.ann", old, new)
    assert (
        list_findings(
            schemes_directory / "complinks",
            "--scheme",
            schemes_directory / "complinks.toml",
            "--ignore",
            "unlinked",
        )
        == expected
    )


def test_validate_reports_an_out_of_range_slider_once(schemes_directory):
    replace_in_file(schemes_directory / "sliders/export.json", '"number": 92', '"number": 920')
    for option in (["--scheme", schemes_directory / "sliders.toml"], ["--scale", "0:100"]):
        assert list_findings(schemes_directory / "sliders", *option) == [("rating-out-of-range", 2)]


def test_validate_checks_typed_layers_against_the_scheme(tmp_path):
    (scheme := tmp_path / "s.toml").write_text(
        '[layers.genericity]\nopen = true\nfields.aspect.labels = ["DYNAMIC", "STATIVE"]'
    )
    assert list_findings(SAMPLES / "sitent", "--scheme", scheme) == [("unknown-label", 6)]
    assert {code for code, _ in list_findings(SAMPLES / "isst", "--scheme", scheme)} == {"unknown-layer"}


@pytest.mark.parametrize(
    ("old", "new", "line", "expected_hint"),
    [
        ("overlap = false", "overlap = no", 4, "TOML"),
        ("overlap = false", "overlaps = false", 4, "did you mean overlap?"),
        ("overlap = false", 'overlap = "sometimes"', 4, "boolean"),
        ('on = ["Verb"], required', 'on = ["Verb"], requierd', 8, "did you mean required?"),
        ('labels = ["Verb", "Argument"]', 'labels = "Verb"', 7, "list"),
        ('from = ["Verb"]', 'from = ["Vreb"]', 13, "did you mean Verb?"),
        ('target = ["Argument"]', 'target = ["Argumnet"]', 17, "did you mean Argument?"),
        ("comp_type =", "comptype =", 19, "did you mean comp_type?"),
    ],
)
def test_validate_reports_a_scheme_error_at_its_line(schemes_directory, old, new, line, expected_hint):
    replace_in_file(scheme := schemes_directory / "complinks.toml", old, new)
    [finding] = corpus_tools.validate(schemes_directory / "complinks", scheme=scheme).findings
    assert (finding.code, finding.file, finding.line) == ("bad-scheme", str(scheme), line)
    assert expected_hint in finding.hint
    result = run_cli("stats", schemes_directory / "complinks", "--scheme", scheme, "--skip-invalid")
    assert result.exit_code == 1 and f"complinks.toml:{line}" in result.stderr


@pytest.mark.parametrize(
    "name", ["brat", "mae", "label-studio", "inception", "doccano", "csv", "xml", "isst"]
)
def test_inferred_scheme_accepts_its_corpus(tmp_path, name):
    (scheme := tmp_path / "s.toml").write_text(
        run_cli("schema", "--infer", SAMPLES / name).stdout, encoding="utf-8"
    )
    assert tomllib.loads(scheme.read_text(encoding="utf-8"))["layers"]
    assert list_findings(SAMPLES / name, "--scheme", scheme) == list_findings(SAMPLES / name)


@pytest.mark.parametrize("name", ["sitent", "isst", "semeval-asc", "glml", "semeval-metonymy"])
def test_builtin_scheme_restores_flattened_layers(tmp_path, name):
    corpus_tools.write(map(flatten_document, corpus_tools.read(SAMPLES / name)), tmp_path / "flat.xml")
    assert (
        corpus_tools.stats(tmp_path / "flat.xml", scheme="corpus-tools").layers
        == corpus_tools.stats(SAMPLES / name).layers
    )


def test_read_merges_annotator_files_into_one_document(tmp_path):
    for name in ("ann", "bo", "gold"):
        shutil.copytree(SCHEMES / "complinks", tmp_path / f"by-{name}")
    replace_in_file(tmp_path / "by-bo/chores.ann", "T2 ARTIFACT", "T2 SOUND")
    options = {"annotator_from": r"by-(\w+)/", "scheme": SCHEMES / "complinks.toml"}
    [document] = corpus_tools.read(tmp_path, **options)
    judgements = document.coercion.complinks[0].judgements
    assert (document.annotators, len(document.coercion.complinks)) == (("ann", "bo"), 3)
    assert [(judgement.annotator, judgement.gold, judgement.source_type) for judgement in judgements] == [
        ("ann", False, "ARTIFACT"),
        ("bo", False, "SOUND"),
        (None, True, "ARTIFACT"),
    ]
    replace_in_file(tmp_path / "by-bo/chores.txt", "Sunday", "Monday")
    [finding] = corpus_tools.validate(tmp_path, **options).findings
    assert (finding.code, finding.file) == ("texts-differ", str(tmp_path / "by-bo/chores.ann"))
