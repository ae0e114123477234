"""Writes the files that are made from the code: python docs/generate.py"""

import json
from pathlib import Path

import corpus_tools
from corpus_tools.formats import list_formats
from corpus_tools.native.schema import build_json_schema

ROOT = Path(__file__).parent.parent
GENERATED_NOTICE = "<!-- Made by docs/generate.py. -->"


def render_table(*rows: tuple[str, ...]) -> str:
    cells = [[cell.replace("|", "\\|").replace("<", "&lt;") for cell in row] for row in rows]
    cells.insert(1, ["---"] * len(rows[0]))
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def render_rules_page() -> str:
    rows = [
        (f"`{rule.code}`", f"{rule.severity}, stops" if rule.unreadable else rule.severity, rule.explanation)
        for rule in corpus_tools.rules()
    ]
    return f"""{GENERATED_NOTICE}
# Rules

`validate` exits with 1 if it finds an error, or with `--strict` a warning. `--ignore CODE` skips a rule.
A rule that *stops* finds what cannot be read at all: other commands stop there, unless `--skip-invalid` has
them leave it out and count it. With any other finding, every command still works.

{render_table(("code", "severity", "what it means"), *rows)}"""


def render_formats_page() -> str:
    rows = [
        (
            f"`{entry.name}`",
            entry.description,
            " and ".join(name for name, part in (("read", entry.reader), ("written", entry.writer)) if part),
            entry.holds,
            "" if entry.native else "yes" if entry.released_files else "no",
        )
        for entry in list_formats()
    ]
    return f"""{GENERATED_NOTICE}
# Formats

A file's format is recognised from its content, and `--from` overrides that. A format that was not tested on
released files is built from its paper or manual alone. More on each family:
[our own](format.md), [Situation Entities](formats/sitent.md), [word senses](formats/senses.md),
[coercion](formats/coercion.md), [ratings](formats/ratings.md),
[brat, MAE, Label Studio and doccano](formats/tools.md), [UIMA and INCEpTION](formats/uima.md).

{render_table(("name", "what it is", "is", "holds", "tested on released files"), *rows)}"""


def render_files() -> dict[Path, str]:
    return {
        ROOT / "docs/rules.md": render_rules_page(),
        ROOT / "docs/formats.md": render_formats_page(),
        ROOT / "schemas/corpus.schema.json": json.dumps(build_json_schema(), indent=2) + "\n",
    }


if __name__ == "__main__":
    for path, content in render_files().items():
        path.write_text(content, encoding="utf-8")
