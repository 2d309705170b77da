"""The result of `diff` as text, Markdown or JSON."""

import re
from collections.abc import Iterator

from agdr_md import escape_label
from agdr_model.findings import shorten_text

from ..log.diff import LogDiff, RecordChange
from .reporters import format_json, format_text_findings
from .terminal import escape_control_characters

_MAX_DIFF_WIDTH = 600
_MAX_LISTED_FILES = 5
_VERBS = {
    "added": "Added",
    "removed": "Removed",
    "renamed": "Renamed",
    "changed": "Changed",
    "reformatted": "Formatting only",
}


def format_diff(result: LogDiff, format_name: str) -> str:
    if format_name == "json":
        changes = [
            {
                "kind": change.kind,
                "name": change.name,
                "title": change.title,
                "path": change.path,
                "status": change.status,
                "oldPath": change.old_path,
                "oldStatus": change.old_status,
                "fields": [field._asdict() for field in change.fields],
            }
            for change in result.changes
        ]
        related = [decision._asdict() for decision in result.related]
        return format_json(
            {
                "ref": result.ref,
                "base": result.base,
                "changes": changes,
                "related": related,
                "findings": [finding._asdict() for finding in result.findings],
            }
        )
    if format_name == "markdown":
        return "\n".join(_iterate_markdown_lines(result)) + "\n"
    return "".join(
        escape_control_characters(line) + "\n" for line in _iterate_text_lines(result)
    ) + format_text_findings(result.findings)


def _iterate_details(change: RecordChange) -> Iterator[tuple[str, str]]:
    if change.old_path:
        yield "file", f"{change.old_path} → {change.path}"
    if change.old_status:
        yield "status", f"{change.old_status} → {change.status or 'none'}"
    yield from (
        (field.removeprefix("/"), shorten_text(diff, _MAX_DIFF_WIDTH)) for field, diff in change.fields
    )


def _format_heading(change: RecordChange) -> str:
    status = f" ({change.status})" if change.kind == "added" and change.status else ""
    return f"{change.name} {change.title or ''}".rstrip() + status


def _join_files(files: list[str]) -> str:
    rest = f" and {len(files) - _MAX_LISTED_FILES} more" if len(files) > _MAX_LISTED_FILES else ""
    return ", ".join(files[:_MAX_LISTED_FILES]) + rest


def _iterate_text_lines(result: LogDiff) -> Iterator[str]:
    if not result.changes:
        yield f"No decision changed since the merge base with {result.ref}."
    for change in result.changes:
        yield f"{_VERBS[change.kind]}: {_format_heading(change)}"
        yield from (f"  {label}: {text}" for label, text in _iterate_details(change))
    if result.related:
        yield "Decisions in force that bear on the changed files:"
        yield from (
            f"  {decision.name} {decision.title or ''}: {_join_files(list(decision.files))}"
            for decision in result.related
        )


def _escape_markdown(text: str) -> str:
    """Return `text` as inert Markdown: no link, mention or issue reference."""
    escaped = escape_label(escape_control_characters(text).strip())
    return re.sub(r"(?<!&)[@#](?=\w)|(?<=\w):(?=//)", lambda match: match[0] + "&#8203;", escaped)


def _format_word_diff(text: str) -> str:
    parts = []
    for removed, added, unchanged in re.findall(r"\[-(.*?)-\]|\{\+(.*?)\+\}|((?:(?!\[-|\{\+).)+|.)", text):
        markdown = _escape_markdown(removed or added or unchanged)
        if markdown:
            parts.append(
                f"<del>{markdown}</del>" if removed else markdown if unchanged else f"<ins>{markdown}</ins>"
            )
    return " ".join(parts)


def _iterate_markdown_lines(result: LogDiff) -> Iterator[str]:
    yield from ("## Decisions", "")
    if not result.changes:
        yield f"No decision changed since the merge base with {_escape_markdown(result.ref)}."
    for change in result.changes:
        yield f"- **{_VERBS[change.kind]}:** {_escape_markdown(_format_heading(change))}"
        yield from (
            f"  - {_escape_markdown(label)}: {_format_word_diff(text)}"
            for label, text in _iterate_details(change)
        )
    if result.findings:
        yield from ("", "### Findings", "")
        yield from (
            f"- **{finding.severity.capitalize()}** in {_escape_markdown(finding.location)}: "
            f"{_escape_markdown(finding.message)}"
            for finding in result.findings
        )
    if result.related:
        yield from ("", "### Decisions in force that bear on the changed files", "")
        for decision in result.related:
            yield (
                f"- **{_escape_markdown(decision.name)}** {_escape_markdown(decision.title or '')}: "
                f"{_escape_markdown(_join_files(list(decision.files)))}"
            )
