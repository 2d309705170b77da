"""Copies an approved record's technical debt to the project's debt file."""

import os
from pathlib import Path

from agdr_md import escape_inline

from ..io.paths import find_repository_root, format_relative_link
from ..lint.rules.workflow import find_labelled_text
from .catalog import LogEntry
from .transaction import LogTransaction


def stage_technical_debt(log: LogTransaction, entry: LogEntry) -> None:
    dialect = entry.dialect
    debt = find_labelled_text(log.parse_entry(entry).record.consequences or [], dialect.workflow.debt_label)
    if not debt or debt in dialect.vocabulary.get_words("nothing"):
        return
    directory = log.directory.resolve()
    is_default_directory = directory.parts[-2:] == Path(dialect.default_directory).parts
    root = find_repository_root(directory) or (
        directory.parent.parent if is_default_directory else log.settings.root.resolve()
    )
    path = (root if log.directory.is_absolute() else Path(os.path.relpath(root))) / dialect.workflow.debt_file
    text = log.read_text(path) if path.exists() else "# Technical Debt\n"
    newline = "\r\n" if "\r\n" in text else "\n"
    line = (
        f"- [{entry.name}]({format_relative_link(entry.path.resolve(), path.parent.resolve())}): "
        f"{escape_inline(' '.join(debt.split()))}"
    )
    if line not in text:
        ends_with_item = text.rstrip().rpartition("\n")[2].startswith("- ")
        log.texts[path] = (
            text.rstrip("\r\n") + (newline if ends_with_item else newline + newline) + line + newline
        )
