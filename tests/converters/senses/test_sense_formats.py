"""Behaviour that the sense formats share: newlines, and results on real corpora."""

import shutil

import pytest

import corpus_tools
from support.cli import run_cli
from support.files import SAMPLES
from support.sense_corpora import ALL_WORDS_KEY, CUPT


@pytest.mark.parametrize("name", [ALL_WORDS_KEY, CUPT])
@pytest.mark.parametrize("newline", ["\r", "\r\n"])
def test_read_accepts_cr_and_crlf_newlines(name, newline, tmp_path):
    shutil.copytree((SAMPLES / name).parent, tmp_path / "copy")
    file = tmp_path / "copy" / (SAMPLES / name).name
    file.write_bytes(file.read_bytes().replace(b"\n", newline.encode()))
    assert list(corpus_tools.read(file.parent)) == list(corpus_tools.read((SAMPLES / name).parent))


# Documents, sentences, tokens, items, multiwords; then heads, satellites, key lines, several tags, U lines.
EXPECTED_COUNTS = {
    "senseval2-it/lexical_sample_it.xml": (83, None, None, 3889, 0, 3895, 0, 3889, 123, 0),
    "senseval2-en": (3, None, 5836, 2473, 61, 2473, 78, 2473, 108, 89),
    "senseval3-en": (3, None, 5929, 2081, 113, 2081, 131, 2041, 68, 34),
    "semeval2007-t07": (5, 245, None, 2269, 73, 2269, 0, 2269, 1451, 0),
    "semeval2015-it": (4, 135, 2730, 1197, 78, None, 0, 1197, 414, 0),
    "unified-senseval2": (3, 242, 5766, 2282, 66, 2282, 0, 2282, 103, 0),
    "semcor/br-a01": (1, 90, 1815 + 256, 1024, 107, 1024, 0, 1024, 0, 0),
    "parseme-it": (1, 917, 31220, 500, 500),
    "conllu-it/it_partut-ud-dev.conllu": (None, 156, 2984),
    "conllu-it/it_isdt-ud-test.conllu": (None, 482, 10417),
}

# For each rule code: the number of findings, and the line of one of them.
EXPECTED_FINDINGS = {
    "senseval2-it/lexical_sample_it.xml": {
        "several-heads": (6, 359),
        "malformed-key-line": (123, 294),
        "key-mismatch": (6, 1257),
        "misplaced-answer": (4, 2002),
    },
    "senseval2-en": {"duplicate-satellite-id": (9, 927), "orphan-satellite": (8, 332)},
    "senseval3-en": {"missing-key-line": (40, 20)},
}


@pytest.mark.parametrize("path", EXPECTED_COUNTS)
def test_stats_counts_real_corpora(path, data_directory):
    stats = run_cli("stats", data_directory / "senses" / path, "--json").json
    actual = [stats["documents"], stats["sentences"], stats["tokens"]]
    if layer := stats["layers"].get("senses"):
        names = "heads", "satellites", "answered", "answered_with_several", "answered_with_u"
        actual += [layer["items"], layer["multiwords"], *map(layer["markup"].get, names)]
    pairs = [pair for pair in zip(actual, EXPECTED_COUNTS[path], strict=False) if pair[1] is not None]
    assert [count for count, _ in pairs] == [count for count in EXPECTED_COUNTS[path] if count is not None]


@pytest.mark.parametrize("path", EXPECTED_COUNTS)
def test_validate_reports_only_the_known_defects_of_real_corpora(path, data_directory):
    result = corpus_tools.validate(data_directory / "senses" / path)
    expected = EXPECTED_FINDINGS.get(path, {})
    assert result.counts == {code: count for code, (count, _) in expected.items()}
    assert {(code, line) for code, (_, line) in expected.items()} <= {
        (finding.code, finding.line) for finding in result.findings
    }
