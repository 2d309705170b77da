"""Prints the results of `list`, `search` and `show`: plain if piped, and with rich on a terminal."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

lazy from rich.console import Console
lazy from rich.markdown import Markdown
lazy from rich.table import Table
lazy from rich.text import Text

lazy from agdr_md import remove_frontmatter

from ..log.queries import Row
from .terminal import escape_control_characters, escape_lines, write_output

_STYLE_BY_STATUS = {"proposed": "blue", "executed": "green", "superseded": "yellow", "deprecated": "red"}
_MAX_STATUS_WIDTH = 20
_MAX_TEXT_WIDTH = 100


def _format_cells(row: Row) -> list[str]:
    status = "unreadable" if row["error"] else (row["statusWord"] or "-")[:_MAX_STATUS_WIDTH]
    title = row["title"] or Path(row["path"]).name
    remark = row["error"] or (
        f"superseded; {row['replacedBy']} is in force" if row.get("replacedBy") else row["remark"]
    )
    return [
        escape_control_characters(cell)
        for cell in (row["name"], status, row["date"] or "-", f"{title} ({remark})" if remark else title)
    ]


def print_rows(rows: Sequence[Row], format_name: str) -> None:
    if format_name == "json":
        write_output(json.dumps(rows, indent=2, ensure_ascii=False) + "\n")
    elif sys.stdout.isatty():
        _print_table(rows)
    else:
        cells = list(map(_format_cells, rows))
        widths = [max((len(row[column]) for row in cells), default=0) for column in range(3)]
        for row, (*short_cells, title) in zip(rows, cells, strict=True):
            excerpt = f"    {escape_control_characters(row['excerpt'])}\n" if row.get("excerpt") else ""
            sys.stdout.write(
                "  ".join([*map(str.ljust, short_cells, widths, strict=True), title]) + "\n" + excerpt
            )


def _print_table(rows: Sequence[Row]) -> None:
    if not rows:
        return
    console = Console(highlight=False)
    table = Table(box=None, pad_edge=False, expand=True, header_style="bold underline")
    shows_dates = console.width >= 70
    table.add_column("ID", no_wrap=True, max_width=console.width // 4)
    table.add_column("Status", no_wrap=True, max_width=12)
    if shows_dates:
        table.add_column("Date", no_wrap=True, style="dim")
    table.add_column(
        "Title", ratio=1, no_wrap="excerpt" not in rows[0] and not any(row["remark"] for row in rows)
    )
    for row in rows:
        name, status, date, title = _format_cells(row)
        summary = Text(title, "bold" if "excerpt" in row else "")
        if row.get("excerpt"):
            summary = Text.assemble(
                summary, "\n", (escape_control_characters(row["excerpt"]), "not bold dim")
            )
        cells = [
            Text(name),
            Text(status, _STYLE_BY_STATUS.get(row["status"], "dim")),
            *([Text(date)] if shows_dates else []),
            summary,
        ]
        table.add_row(*cells)
    console.print(table)


def print_record(text: str, *, is_brief: bool) -> None:
    if not sys.stdout.isatty() or text.lstrip("\ufeff \n").startswith("{"):
        write_output(text)
        return
    console = Console(highlight=False)
    width = min(console.width, _MAX_TEXT_WIDTH)
    text = escape_lines(text.removeprefix("\ufeff"))
    body = "" if is_brief else remove_frontmatter(text)
    header = Text(re.sub(r"(?m)^(?:---|\+\+\+)\n", "", text.removesuffix(body)).rstrip())
    header.highlight_regex(r"(?m)^[^:\n]+:", "bold" if is_brief else "dim")
    if header:
        console.print(header, width=width)
    if body:
        # rich drops HTML and decodes entities, so `<` and control characters are made literal first.
        body = re.sub(
            r"&#(?:0*(?:[0-9]|[12][0-9]|3[01]|12[7-9]|1[3-5][0-9])|[xX]0*(?:[01]?[0-9a-fA-F]|7[fF]|[89][0-9a-fA-F]));",
            " ",
            body,
        )
        console.print(Markdown(body, hyperlinks=False), width=width)
