"""Extreme corpus shapes, each compared with a tenth of its size. Linear scaling keeps the ratio below 10."""

import json
import random

from timing import Case, make_command


def serialize_document(name, items):
    return json.dumps({"format": "corpus-tools/1", "id": name, "text": "word " * 200, **items}) + "\n"


def build_item(index, judgements):
    begin = index % 200 * 5
    return {"id": f"w{index}", "heads": [{"begin": begin, "end": begin + 4}], "judgements": judgements}


def build_judgement(annotator, sense):
    return {"annotator": f"rater {annotator}", "senses": [f"word.N.{sense + 1}"]}


def write_one_huge_document(directory, size, draw_integer):
    items = [
        build_item(index, [build_judgement(annotator, draw_integer(3)) for annotator in range(2)])
        for index in range(size * 4)
    ]
    (directory / "a.jsonl").write_text(serialize_document("a", {"senses": items}))


def write_tiny_files(directory, size, draw_integer):
    for index in range(size):
        item = build_item(index, [build_judgement(annotator, draw_integer(3)) for annotator in range(2)])
        (directory / f"{index}.jsonl").write_text(serialize_document(str(index), {"senses": [item]}))


def write_many_annotators(directory, size, draw_integer):
    items = [
        build_item(
            index,
            [build_judgement((index + annotator) % (size // 10), draw_integer(3)) for annotator in range(5)],
        )
        for index in range(size)
    ]
    (directory / "a.jsonl").write_text(serialize_document("a", {"senses": items}))


def write_distinct_senses(directory, size, draw_integer):
    items = [
        build_item(index, [build_judgement(annotator, index + draw_integer(2)) for annotator in range(2)])
        for index in range(size)
    ]
    (directory / "a.jsonl").write_text(serialize_document("a", {"senses": items}))


def write_invalid_items(directory, size, draw_integer):
    items = "".join(
        f'<item id="a">\n<noun begin="1" end="3" text="x{index}"/>\n<judgement genericity="GENRIC"/></item>\n'
        for index in range(size)
    )
    content = f'<document id="a"><text>some words</text><genericity>{items}</genericity></document>'
    (directory / "a.xml").write_text(f'<corpus format="corpus-tools/1">{content}</corpus>')


SHAPES = {
    "one document of 200,000 items": write_one_huge_document,
    "50,000 tiny files": write_tiny_files,
    "5,000 annotators": write_many_annotators,
    "50,000 distinct senses": write_distinct_senses,
    "150,000 findings in 150,000 lines": write_invalid_items,
}


def iter_cases(_data_directory, temporary_directory):
    for title, write_corpus in SHAPES.items():
        large, small = (
            temporary_directory / write_corpus.__name__,
            temporary_directory / f"{write_corpus.__name__}-tenth",
        )
        for directory, size in ((large, 50_000), (small, 5_000)):
            directory.mkdir()
            write_corpus(directory, size, random.Random(0).randrange)
        commands = [["validate", "--json"]]
        if write_corpus is not write_invalid_items:
            commands += [["stats"], ["agree"], ["convert", "-o", temporary_directory / "out.xml", "--force"]]
        for name, *arguments in commands:
            yield Case(
                f"{name} {title}",
                make_command(name, large, *arguments),
                "a tenth of it",
                make_command(name, small, *arguments),
                10,
            )
