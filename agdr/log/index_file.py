"""Rebuilds the index in its dialect's layout, leaving what people wrote around the tables."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from agdr_md import BOM, IndexSpec, IndexTable, SourceText, find_record_links, remove_code
from agdr_model.codes import FindingCode
from agdr_model.findings import create_note, create_warning
from agdr_model.identifiers import get_record_name

from ..io.paths import get_relative_path, has_own_directory, is_inside
from .decision_log import DecisionLog
from .index_notes import append_notes, collect_notes, merge_rows, split_cells
from .index_rows import EMPTY_TABLE_TEXT, build_rows, format_header, format_row, update_categories

if TYPE_CHECKING:
    from .transaction import LogTransaction

_INDEX_NAMES = ("index.md", "readme.md", "toc.md")
_EXCLUDED_DIRECTORIES = frozenset({".git", "node_modules", "site-packages", "__pycache__"})
_MAX_SEARCHED_FILE_SIZE = 1 << 20


def find_index_file(log: DecisionLog) -> Path:
    """Return the existing index file, preferably the dialect's, or else the path for a new one."""
    expected_name = log.dialect.index.file
    names = sorted(name for name in os.listdir(log.directory) if name.lower() in _INDEX_NAMES)  # noqa: PTH208
    return log.directory / (expected_name if expected_name in names or not names else names[0])


def stage_index(log: LogTransaction, *, creates_index: bool = True) -> bool:
    """Stage the index if it would change. Return False if it is one that agdr does not maintain."""
    spec, path = log.dialect.index, find_index_file(log)
    if not is_inside(path, log.settings.root) and not is_inside(path, log.directory):
        message = "the index is a symbolic link to a file outside the project, and is left alone"
        log.findings.append(create_warning(FindingCode.INDEX_LEFT_ALONE, message, path=path))
        return True
    old_text = log.read_text(path) if path.exists() else None
    if old_text is None and not creates_index:
        return True
    if (
        old_text is not None
        and spec.tables[0].marker
        and (generator := _find_index_generator(log, spec.tables[-1].marker))
    ):
        log.findings.append(
            create_note(
                FindingCode.INDEX_LEFT_ALONE,
                f"a docs build fills the markers: {generator}",
                line=1,
                path=path,
            )
        )
        return True
    is_new = not (old_text and old_text.strip())
    source = SourceText(_format_empty_index(spec) if is_new else old_text or "")
    lines = _rebuild_tables(log, spec, source.lines)
    if lines is None:
        message = f"the index does not have the {log.dialect.name} layout, and is left alone"
        log.findings.append(
            create_warning(
                FindingCode.INDEX_LEFT_ALONE,
                message,
                line=1,
                hint="maintain it by hand, or remove it and run `agdr index`",
                path=path,
            )
        )
        return False
    if is_new or lines != source.lines:
        log.texts[path] = (BOM if source.has_bom else "") + (
            "\r\n" if "\r\n" in (old_text or "") else "\n"
        ).join(lines)
    return True


def list_unindexed_files(log: DecisionLog, index_text: str) -> list[str]:
    linked_names = {get_record_name(Path(unquote(link))) for link, _ in find_record_links(index_text)}
    return [
        get_relative_path(entry.path, log.directory)
        for entry in log.list_own_entries()
        if entry.stem not in linked_names
        and not entry.is_json
        and not (has_own_directory(entry.path) and re.search(rf"{re.escape(entry.stem)}/?\)", index_text))
    ]


def _format_empty_index(spec: IndexSpec) -> str:
    blocks = [f"# {spec.title}", spec.introduction]
    for table in spec.tables:
        blocks += [
            table.heading,
            f"<!-- {table.marker} -->" if table.marker else "\n".join(format_header(table)),
        ]
    return "\n\n".join(filter(None, [*blocks, spec.categories_heading])) + "\n"


def _rebuild_tables(log: LogTransaction, spec: IndexSpec, old_lines: Sequence[str]) -> list[str] | None:
    """Return the lines with each table rebuilt, or None if a table that is needed is absent."""
    lines = list(old_lines)
    known_ids = {entry.summary.id for entry in log.list_own_entries()}
    notes: dict[str, str] = {}
    for table in spec.tables:
        if table.rows in ("current", "retired") and (span := _find_span(table, lines)):
            # The other table's records, in this table's columns, for comparison with its old cells.
            other_rows = build_rows(
                table._replace(rows="retired" if table.rows == "current" else "current"), log
            )
            notes |= collect_notes(table, lines[span][2:], other_rows, log.dialect.vocabulary)
    for table in spec.tables:
        rows = append_notes(table, build_rows(table, log), notes)
        span = _find_span(table, lines)
        if not span:
            if table.rows in ("all", "current") or (rows and not table.marker):
                return None
            continue
        row_lines = merge_rows(table, lines[span][2:], rows, known_ids, log.dialect.vocabulary)
        if not rows and table.rows in ("current", "retired"):
            row_lines.insert(0, format_row([EMPTY_TABLE_TEXT] + [""] * (len(table.columns) - 1)))
        if not lines[span] or not _have_same_cells(row_lines, lines[span][2:]):
            lines[span] = [
                *(lines[span][:2] or format_header(table)),
                *row_lines,
                *([""] if table.marker and span.stop >= len(lines) else []),
            ]
    if spec.categories_heading and spec.categories_heading in lines:
        start = lines.index(spec.categories_heading) + 1
        end = next(
            (index for index in range(start, len(lines)) if re.match(r"#{1,2} |---", lines[index])),
            len(lines),
        )
        lines[start:end] = update_categories(log, lines[start:end])
    return lines


def _have_same_cells(left: Sequence[str], right: Sequence[str]) -> bool:
    return len(left) == len(right) and all(
        row == other or split_cells(row) == split_cells(other) for row, other in zip(left, right, strict=True)
    )


def _find_span(table: IndexTable, lines: Sequence[str]) -> slice | None:
    return _find_marked_table(table, lines) if table.marker else _find_table(table, lines)


def _find_marked_table(table: IndexTable, lines: Sequence[str]) -> slice | None:
    start = next(
        (index + 1 for index, line in enumerate(lines) if line.strip() == f"<!-- {table.marker} -->"), None
    )
    if start is None:
        return None
    return slice(
        start,
        next(
            (index for index in range(start, len(lines)) if not lines[index].lstrip().startswith("|")),
            len(lines),
        ),
    )


def _find_table(table: IndexTable, lines: Sequence[str]) -> slice | None:
    """Return the lines of the first table with the columns of `table`, outside code."""
    expected_columns = [name.lower() for name in table.columns]
    text = "\n".join(lines)
    prose_lines = remove_code(text).split("\n") if "```" in text or "<!--" in text or "~~~" in text else lines
    for index, line in enumerate(prose_lines[:-1]):
        if "|" in line and "-" in prose_lines[index + 1] and split_cells(line.lower()) == expected_columns:
            return slice(
                index,
                next((end for end in range(index + 2, len(lines)) if "|" not in lines[end]), len(lines)),
            )
    return None


def _find_index_generator(log: DecisionLog, marker: str) -> Path | None:
    """Return a file of the project, other than Markdown, that names `marker`."""
    root = log.settings.root if is_inside(log.directory, log.settings.root) else log.directory
    for directory, subdirectories, names in root.walk():
        subdirectories[:] = (
            []
            if "pyvenv.cfg" in names
            else [name for name in subdirectories if name not in _EXCLUDED_DIRECTORIES]
        )
        for path in (
            directory / name for name in names if name[0] != "." and not name.endswith((".md", ".agdr.json"))
        ):
            is_searchable = (
                path.is_file() and path.stat().st_size < _MAX_SEARCHED_FILE_SIZE and os.access(path, os.R_OK)
            )
            if is_searchable and marker.encode() in path.read_bytes():
                return path
    return None
