"""What the index says of each record."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from agdr_md import IndexTable, escape_inline, escape_label, find_record_links
from agdr_model.identifiers import get_digits, parse_file_name
from agdr_model.json_values import iterate_scalars

from ..io.paths import format_relative_link
from ..io.sources import InputSource
from .catalog import LogEntry

if TYPE_CHECKING:
    from .transaction import LogTransaction

EMPTY_TABLE_TEXT = "(none yet)"
_RFC_NUMBER = r"(?i)rfc-(\d+)"
_MAX_UNKNOWN_STATUS_LENGTH = 40

type RowValues = Mapping[str, str]


def _join_scalars(value: Any) -> str:
    return " ".join(", ".join(iterate_scalars(value)).split())


def _format_cell(value: Any) -> str:
    return escape_inline(_join_scalars(value), in_cell=True) if value else ""


def _format_digits(entry: LogEntry) -> str:
    return get_digits(entry.summary.id) if entry.summary.id else entry.file_name.date or "—"


def _format_link(log: LogTransaction, entry: LogEntry) -> str:
    return f"[ADR-{_format_digits(entry)}]({format_relative_link(entry.path, log.directory)})"


def _get_record_values(log: LogTransaction, entry: LogEntry) -> dict[str, str]:
    """Return the values that an `IndexTable` column can name."""
    successors = log.catalog.get_successors(entry) if entry.is_retired else []
    status = _format_cell(entry.status_label[:_MAX_UNKNOWN_STATUS_LENGTH])
    successor_links = ", ".join(_format_link(log, successor) for successor in successors)
    title = escape_label(
        _join_scalars(
            entry.title or (f"{entry.path.name} (unreadable)" if entry.summary.errors else entry.stem)
        )
    )
    return {
        "digits": _format_digits(entry),
        "file": format_relative_link(entry.path, log.directory),
        "title": title,
        "marked_title": f"{title} (proposed)" if entry.is_pending else title,
        "status": status,
        "status_with_successor": f"{status} by {successor_links}" if successors else status,
        "date": entry.summary.date or "",
        "successor": ", ".join(f"ADR-{_format_digits(successor)}" for successor in successors),
        "impact": _format_cell(entry.summary.metadata.get("impact")),
        "owner": _format_cell(entry.summary.metadata.get("owner")),
    }


def _get_rfc_values(log: LogTransaction, path: Path) -> RowValues:
    source = InputSource(
        path, text=log.read_text(path), format_name=log.dialect.name, registry=log.settings.registry
    )
    entry = LogEntry(source, source.read_summary())
    metadata = entry.summary.metadata
    decisions = log.catalog.find_entries(str(metadata.get("decision")))
    number = re.match(_RFC_NUMBER, path.name)
    return _get_record_values(log, entry) | {
        "digits": number[1] if number else "",
        "title": _format_cell(
            re.sub(rf"{_RFC_NUMBER}[\s:.—–-]+", "", entry.summary.title or entry.stem, count=1)
        ),
        "comments_close": _format_cell(
            next((value for key, value in metadata.items() if "comment" in key), None)
        ),
        "decision": _format_link(log, decisions[0]) if decisions else _format_cell(metadata.get("decision")),
    }


def build_rows(table: IndexTable, log: LogTransaction) -> list[list[str]]:
    """Return the cells of each row of `table`."""
    rows: Sequence[RowValues]
    if table.rows == "rfcs":
        rows = [_get_rfc_values(log, path) for path in sorted(log.directory.glob("rfc-[0-9]*.md"))]
    else:
        rows = [
            _get_record_values(log, entry)
            for entry in log.list_own_entries()
            if table.rows in ("all", "retired" if entry.is_retired else "current")
        ]
    cells = [[column.format_map(row) for column in table.columns.values()] for row in rows]
    return cells[::-1] if log.dialect.index.newest_first else cells


def format_row(cells: Sequence[str]) -> str:
    return "|" + "".join([f" {cell} |" if cell else " |" for cell in cells])


def format_header(table: IndexTable) -> list[str]:
    delimiter = "|".join("---" if table.marker else "-" * (len(name) + 2) for name in table.columns)
    return [format_row(list(table.columns)), f"|{delimiter}|"]


def update_categories(log: LogTransaction, lines: Sequence[str]) -> list[str]:
    """Return the list by category.

    Existing items stay in position; a new record goes under its category or first impact.
    """
    current_entries = {entry.path.name: entry for entry in log.list_own_entries() if not entry.is_retired}
    titles = {
        entry.path.name: _format_cell(entry.title) for entry in log.list_own_entries() if entry.is_retired
    }
    groups: dict[str, list[str]] = defaultdict(list, {"": []})
    heading = ""
    listed_files = set()
    for line in lines:
        file = next((Path(unquote(link)).name for link, _ in find_record_links(line)), "")
        if line.startswith("### "):
            heading = line
            groups.setdefault(heading, [])
        elif (
            file in current_entries
            or _has_note(line, titles.get(file))
            or not (line.startswith(("- [", "* [")) and parse_file_name(file).id)
        ):
            groups[heading].append(line)
            listed_files.add(file)
    for file, entry in current_entries.items():
        if file not in listed_files:
            _add_to_category(log, groups, entry)
    result: list[str] = []
    for heading, group in groups.items():
        if any(line.startswith(("- ", "* ")) for line in group):
            group[:] = [line for line in group if line != EMPTY_TABLE_TEXT]
        elif heading and not any(line.strip() for line in group):
            group[:] = [EMPTY_TABLE_TEXT, ""]
        if heading:
            result += [heading] if result and not result[-1] else ["", heading]
        result += group
    return result


def _has_note(item: str, title: str | None) -> bool:
    """Return whether a list item has words after its record's `title`."""
    return bool(title and re.search(r"\w", item.partition(f"): {title}")[2]))


def _add_to_category(log: LogTransaction, groups: dict[str, list[str]], entry: LogEntry) -> None:
    category = _format_cell(
        entry.summary.metadata.get("category") or entry.summary.metadata.get("impact")
    ).partition(",")[0]
    category = (
        "Uncategorised" if not category or category[0] in "\\<{[" else category[0].upper() + category[1:]
    )
    heading = next((heading for heading in groups if category.lower() in heading.lower()), f"### {category}")
    group = groups[heading] = groups[heading] or ["", ""]
    end = max((index + 1 for index, line in enumerate(group) if line.strip()), default=1)
    group.insert(
        end,
        f"- [ADR-{_format_digits(entry)}](./{format_relative_link(entry.path, log.directory)}): "
        f"{_format_cell(entry.title)}",
    )
