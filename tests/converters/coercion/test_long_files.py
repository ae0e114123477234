"""Long CompLink and metonymy files are read in parts, which together equal the uncut document."""

import pytest

import corpus_tools

SENTENCE_COUNT = 40
COERCION = "corpus_tools.converters.coercion"


def format_text(number, id_number):
    selector, target = (
        f'<SELECTOR sid="s{id_number}">read</SELECTOR>',
        f'<TARGET id="t{id_number}">book</TARGET>',
    )
    return f"Reader {number} will {selector} the {target} today.\n"


def format_link(id_number, attributes=""):
    ends = f'selector_id="s{id_number}" relatedToTarget="t{id_number}"'
    return f'<CompLink {ends} compType="COERCION" sourceType="ARTIFACT" targetType="EVENT"{attributes}/>\n'


def format_sentences(template, *, restart_ids=False):
    id_numbers = [1] * SENTENCE_COUNT if restart_ids else range(SENTENCE_COUNT)
    return "".join(
        template.format(text=format_text(number, id_number), link=format_link(id_number))
        for number, id_number in enumerate(id_numbers)
    )


WRAPPED = format_sentences("<sentence>{text}{link}</sentence>\n")
TEST_FILE = format_sentences("<sentence>{text}</sentence>\n")
LAYOUTS = {
    "wrapped": f"<asc lang='en'><header/>{WRAPPED}</asc>",
    "one line": f"<asc>{WRAPPED}</asc>".replace("\n", ""),
    "nested": f"<corpus><text genre='news'>{WRAPPED}</text></corpus>",
    "other wrapper": format_sentences("<item>{text}{link}</item>\n"),
    "link after wrapper": f"<asc>{format_sentences('<s>{text}</s>{link}')}</asc>",
    "bare": format_sentences("{text}{link}"),
    "restarting ids": format_sentences("{text}{link}", restart_ids=True),
    "test file": f"<asc>{TEST_FILE}</asc>",
    "bare test file": format_sentences("{text}\n"),
}


def lower_limits(monkeypatch):
    monkeypatch.setattr(f"{COERCION}.common.complinks.parts.MAX_PART_ENDPOINTS", 20)
    monkeypatch.setattr(f"{COERCION}.common.complinks.link_scan._MAX_RECENT_ENDPOINTS", 6)
    monkeypatch.setattr(f"{COERCION}.semeval_metonymy.reader.MAX_PART_SAMPLES", 2)
    monkeypatch.setattr("corpus_tools.reading.xml_parser._LAST_EXACT_LINE", 0)
    monkeypatch.setattr("corpus_tools.reading.xml_parser._BATCH_ELEMENTS", 7)


def write_corpus(directory, markup):
    (path := directory / "long.xml").write_text(markup)
    return path


def list_records(documents):
    """Return the sentences and the links, without the offsets and ids that depend on the part."""
    sentences = [
        (document.quote(span), span.extra, span.line) for document in documents for span in document.sentences
    ]
    links = [
        (link.id, link.line, link.judgements, [(document.quote(span), span.line) for span in spans])
        for document in documents
        for _, link, spans in document.iter_anchored_items()
    ]
    return sentences, links


@pytest.mark.parametrize("layout", LAYOUTS)
def test_parts_have_the_records_of_the_uncut_file(layout, tmp_path, monkeypatch):
    path = write_corpus(tmp_path, LAYOUTS[layout])
    [expected] = corpus_tools.read(path)
    lower_limits(monkeypatch)
    parts = list(corpus_tools.read(path))
    assert [part.id for part in parts] == ["long", "long#2", "long#3", "long#4"]
    assert [len(part.sentences) for part in parts] == [10] * 4
    assert list_records(parts) == list_records([expected])
    assert all(part.metadata == expected.metadata for part in parts)
    assert corpus_tools.validate(path).findings == []


@pytest.mark.parametrize(
    ("markup", "sentence_counts"),
    [
        (TEST_FILE + format_sentences("{link}"), [40]),
        (format_sentences("{link}") + TEST_FILE, [40]),
        (format_sentences("<s>{link}{text}</s>"), [40]),
        (WRAPPED + format_link(15, ' annotator="late"'), [10, 30]),
        (WRAPPED.replace('selector_id="s3"', 'selector_id="typo"'), [10] * 4),
        (TEST_FILE.replace("</sentence>", format_link(0) + "</sentence>", 1), [10] * 4),
    ],
    ids=["links last", "links first", "link before its text", "late link", "dangling link", "one answer"],
)
def test_no_cut_separates_a_link_from_its_ends(markup, sentence_counts, tmp_path, monkeypatch):
    path = write_corpus(tmp_path, f"<asc>{markup}</asc>")
    expected = list(corpus_tools.read(path))
    lower_limits(monkeypatch)
    parts = list(corpus_tools.read(path))
    assert [len(part.sentences) for part in parts] == sentence_counts
    assert list_records(parts) == list_records(expected)


def test_a_late_syntax_error_precedes_the_first_part(tmp_path, monkeypatch):
    lower_limits(monkeypatch)
    path = write_corpus(tmp_path, f"<asc>{WRAPPED}<sentence></asc>")
    result = corpus_tools.validate(path)
    assert [(finding.code, finding.line) for finding in result.findings] == [("not-well-formed", 121)]
    assert result.documents == 0


def format_samples(sample_ids):
    sample = '<sample number="{}"><loc reading="met">Peru</loc> won.\n</sample>\n'
    return f"<data>{''.join(map(sample.format, sample_ids))}</data>"


@pytest.mark.parametrize("output_name", ["out.xml", "out"])
@pytest.mark.parametrize(
    ("name", "markup"),
    [("semeval-asc", LAYOUTS["wrapped"]), ("semeval-metonymy", format_samples(range(5)))],
    ids=["semeval-asc", "semeval-metonymy"],
)
def test_convert_joins_the_parts(name, markup, output_name, tmp_path, monkeypatch):
    path = write_corpus(tmp_path, markup)
    corpus_tools.convert(path, tmp_path / "expected.xml", to=name)
    lower_limits(monkeypatch)
    corpus_tools.convert(path, output := tmp_path / output_name, to=name)
    [file] = output.iterdir() if output.is_dir() else [output]
    assert file.read_bytes() == (tmp_path / "expected.xml").read_bytes()


def test_validate_finds_a_sample_id_of_an_earlier_part(tmp_path, monkeypatch):
    lower_limits(monkeypatch)
    result = corpus_tools.validate(write_corpus(tmp_path, format_samples([1, 2, 3, 4, 1])))
    assert result.documents == 3
    assert [(finding.code, finding.line) for finding in result.findings] == [("duplicate-instance-id", 9)]


def format_submission(numbers, *, with_text=True, restart_ids=False):
    """Return answers for the sentences `numbers`, of which every fourth has a wrong target type."""
    sentences = []
    for number in numbers:
        id_number = 1 if restart_ids else number
        link = format_link(id_number).replace("EVENT", "EVENT" if number % 4 else "SOUND")
        sentences.append(
            f"<sentence>{format_text(number, id_number)}{link}</sentence>\n" if with_text else link
        )
    return f"<asc>{''.join(sentences)}</asc>"


@pytest.mark.parametrize(
    ("layout", "submission", "expected_correct_count"),
    [
        ("wrapped", format_submission(range(40)), 30),
        ("wrapped", format_submission(range(40), with_text=False), 30),
        ("wrapped", format_submission(reversed(range(40))), 30),
        ("wrapped", format_submission(range(4, 40)), 27),
        ("wrapped", format_submission(range(32, 40)), 6),
        ("restarting ids", format_submission(range(40), restart_ids=True), 30),
        ("restarting ids", format_submission(range(4, 40), restart_ids=True), 27),
    ],
    ids=["complete", "links only", "reversed", "no start", "one part", "restarting", "restarting, no start"],
)
def test_score_of_parts_equals_that_of_the_uncut_files(
    layout, submission, expected_correct_count, tmp_path, monkeypatch
):
    gold = write_corpus(tmp_path, LAYOUTS[layout])
    (system := tmp_path / "system.xml").write_text(submission)
    expected = corpus_tools.score(gold, system)
    assert expected.scores["target_type"]["micro"]["recall"] == expected_correct_count / SENTENCE_COUNT
    lower_limits(monkeypatch)
    result = corpus_tools.score(gold, system)
    for subtask, scores in expected.scores.items():
        assert result.scores[subtask] == scores
