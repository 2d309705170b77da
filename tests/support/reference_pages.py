"""Generates docs/codes.md and docs/commands.md. Run this file to rewrite them."""

from itertools import groupby
from pathlib import Path

from typer.main import get_command

from agdr.cli.app import COMMANDS, create_app
from agdr.lint.explanations import load_explanations

CODES_INTRODUCTION = """# Finding codes

Every error, warning and note has one of these codes, and `agdr explain CODE` prints its row. The severity
depends on the command: `convert` reads a loose heading with a warning, and `validate` reports an error.
[Checks in CI](ci.md#ignoring-findings) shows how to ignore a code.
"""
COMMANDS_INTRODUCTION = """# Commands

This page is generated from `agdr COMMAND --help`. The exit status is 0 for success, 1 for errors or
differences, and 2 for a wrong call or an unreadable path.
"""


def format_row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def format_codes_page():
    parts = [CODES_INTRODUCTION]
    for group, items in groupby(load_explanations().items(), lambda item: item[1].group):
        parts.append(f"\n## {group}\n\n| Code | Reason | Example | Remedy |\n|---|---|---|---|\n")
        parts += [format_row(f"`{code}`", item.reason, item.example, item.remedy) for code, item in items]
    return "".join(parts)


def format_commands_page():
    group = get_command(create_app())
    root_context = group.make_context("agdr", [], resilient_parsing=True, terminal_width=100)
    parts = [COMMANDS_INTRODUCTION]
    for name in COMMANDS:
        context = group.commands[name].make_context(name, [], root_context, resilient_parsing=True)
        parts.append(f"\n## {name}\n\n```text\n{context.get_help()}\n```\n")
    return "".join(parts)


GENERATORS = {"codes.md": format_codes_page, "commands.md": format_commands_page}

if __name__ == "__main__":
    for page_name, format_page in GENERATORS.items():
        (Path(__file__).parents[2] / "docs" / page_name).write_text(format_page(), encoding="utf-8")
