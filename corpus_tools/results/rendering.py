"""Rendering of a table as terminal text, Markdown, LaTeX, CSV or HTML."""

import html
import re
import shutil
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from ..text import escape_unprintable
from ..writing.csv import format_csv_row
from .table import Cell, Proportion, Table

_MIN_WRAP_WIDTH = 24
_LATEX_ESCAPES = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "…": r"\ldots{}",
}


def render_table(table: Table, style: str | None, *, is_only_table: bool = True) -> str:
    """Render `table` in `style`. If `style` is None, render text that is truncated to `table.max_rows`.

    CSV starts with the title unless `is_only_table` is set.
    """
    if style == "csv":
        title = [] if is_only_table else [[table.title]]
        rows = (map(_format_csv_value, row) for row in [*title, table.columns, *table.rows])
        return "".join(map(format_csv_row, rows)).replace("\r\n", "\n")
    displayed_rows = table.rows[: table.max_rows] if style in (None, "html") else table.rows
    cells = [
        [escape_unprintable(name) for name in table.columns],
        *([format_cell(cell) for cell in row] for row in displayed_rows),
    ]
    right_aligned = [
        not any(isinstance(row[index], str) for row in displayed_rows) for index in range(len(table.columns))
    ]
    note = table.note
    if hidden_count := len(table.rows) - len(displayed_rows):
        option = "to_pandas(title)" if style == "html" else "--table text"
        note = f"… and {hidden_count:,} more; {option} shows them. {note or ''}".strip()
    renderers = {"markdown": _render_markdown, "latex": _render_latex, "html": _render_html}
    render = renderers.get(style or "", _render_text)
    return render(escape_unprintable(table.title), cells, right_aligned, escape_unprintable(note or ""))


def format_cell(cell: Cell) -> str:
    if isinstance(cell, Proportion):
        return f"{cell:z.1%}"
    if isinstance(cell, float):
        return f"{cell:z,.3f}"
    return "" if cell is None else escape_unprintable(cell) if isinstance(cell, str) else f"{cell:,}"


def _format_csv_value(cell: Cell) -> Cell:
    if isinstance(cell, Proportion):
        return f"{100 * cell:.10g}%"
    return escape_unprintable(cell) if isinstance(cell, str) else cell


def _render_html(title: str, cells: list[list[str]], right_aligned: Sequence[bool], note: str) -> str:
    sides = ["right" if is_right_aligned else "left" for is_right_aligned in right_aligned]

    def render_row(row: list[str], tag: str) -> str:
        return "".join(
            f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
            for cell, side in zip(row, sides, strict=True)
        )

    body = "".join(f"<tr>{render_row(row, 'td')}</tr>" for row in cells[1:])
    return (
        f"<table><caption>{html.escape(title)}</caption><thead><tr>{render_row(cells[0], 'th')}</tr></thead>"
        f"<tbody>{body}</tbody></table>" + (f"<p>{html.escape(note)}</p>" if note else "")
    )


def _render_text(title: str, cells: list[list[str]], right_aligned: Sequence[bool], note: str) -> str:
    # The layout is computed here because rich takes about a millisecond for each row.
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    terminal_width = shutil.get_terminal_size((120, 0)).columns
    widest_index = widths.index(max(widths))
    if " " in "".join(row[widest_index] for row in cells[1:]):
        widths[widest_index] = min(
            widths[widest_index],
            max(_MIN_WRAP_WIDTH, terminal_width - sum(widths) + widths[widest_index] - 2 * len(widths)),
        )
    lines = [title]
    for row in (cells[0], ["─" * width for width in widths], *cells[1:]):
        wrapped = [
            textwrap.wrap(cell, width) if len(cell) > width else [cell]
            for cell, width in zip(row, widths, strict=True)
        ]
        for parts in zip_longest(*wrapped, fillvalue=""):
            paddings = [" " * (width - cell_len(part)) for part, width in zip(parts, widths, strict=True)]
            padded_parts = (
                padding + part if is_right_aligned else part + padding
                for part, padding, is_right_aligned in zip(parts, paddings, right_aligned, strict=True)
            )
            lines.append(("  " + "  ".join(padded_parts)).rstrip())
    lines += textwrap.wrap(
        note, terminal_width, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
    return "\n".join(lines) + "\n"


def _render_markdown(title: str, cells: list[list[str]], right_aligned: Sequence[bool], note: str) -> str:
    def escape_markdown(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)

    rows = [[escape_markdown(cell) for cell in row] for row in cells]
    rows.insert(1, ["---:" if is_right_aligned else "---" for is_right_aligned in right_aligned])
    body = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"**{escape_markdown(title)}**\n\n{body}" + (f"\n{escape_markdown(note)}\n" if note else "")


def _render_latex(title: str, cells: list[list[str]], right_aligned: Sequence[bool], note: str) -> str:
    escapes = str.maketrans(_LATEX_ESCAPES)
    header, *body = (" & ".join(cell.translate(escapes) for cell in row) + r" \\" for row in cells)
    lines = [
        r"\begin{table}",
        r"\centering",
        r"\begin{tabular}{"
        + "".join("r" if is_right_aligned else "l" for is_right_aligned in right_aligned)
        + "}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\caption{" + f"{title}. {note}".strip().translate(escapes) + "}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
