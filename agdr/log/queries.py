"""Reads a log: a row for each record, ten lines of one, or all of it."""

from collections.abc import Callable, Iterable
from datetime import date
from pathlib import PurePath
from typing import Any

from agdr_model.codes import FindingCode
from agdr_model.fields import SUPERSEDED
from agdr_model.findings import AgdrError, Finding, create_warning, format_excerpt, shorten_text
from agdr_model.identifiers import get_record_name, parse_file_name
from agdr_model.relations import SUPERSEDED_BY, SUPERSEDES
lazy from agdr_md import format_status_mapping_hint

from ..errors import create_no_records_error
from ..io.cache import prune_cache
from ..io.paths import StrPath
from ..runner import SERIAL_RUNNER, Runner
from .catalog import LogEntry
from .decision_log import DecisionLog, open_log, read_log
from .filters import Conditions, Filters

type Row = dict[str, Any]  # a JSON object
type WarningHandler = Callable[[Finding], object] | None

_MAX_LINE_WIDTH = 240


def list_records(
    *,
    status: str | None = None,
    in_force: bool = False,
    text: str | None = None,
    due: bool = False,
    since: str | date | None = None,
    where: Conditions = None,
    path: StrPath | None = None,
    limit: int | None = None,
    dir: StrPath | None = None,
    on_warning: WarningHandler = None,
    runner: Runner = SERIAL_RUNNER,
) -> list[Row]:
    """Return a row for each record that passes the filters. `on_warning` takes each warning about the log."""
    filters = Filters(
        status=status, in_force=in_force, text=text, due=due, since=since, where=where, path=path, limit=limit
    )
    log = read_log(dir, runner)
    entries = filters.select_entries(log)[:limit]
    report_warnings(log, entries if in_force else (), on_warning)
    return [create_row(log, entry) for entry in entries]


def report_warnings(log: DecisionLog, entries: Iterable[LogEntry], on_warning: WarningHandler) -> None:
    """Report the log's unread files, and each of `entries` whose status is not understood."""
    findings = list(log.findings)
    for entry in entries:
        if entry.summary.status_label and not entry.summary.status:
            message = (
                f"status {format_excerpt(entry.status_label)} is not understood, so the record is listed as "
                "possibly in force"
            )
            hint = format_status_mapping_hint(entry.status_label)
            findings += entry.source.locate_findings(
                [
                    create_warning(
                        FindingCode.UNKNOWN_STATUS,
                        message,
                        line=entry.summary.status_line,
                        field="/status",
                        hint=hint,
                    )
                ]
            )
    for finding in findings:
        if on_warning and finding.code not in log.settings.ignore:
            on_warning(finding)


def _format_remark(log: DecisionLog, entry: LogEntry) -> str | None:
    """Return why the record is in force, or is not, although its status says otherwise."""
    successors = log.catalog.get_successors(entry)
    if not successors:
        return None
    names = ", ".join(successor.name for successor in successors)
    if entry.summary.status == SUPERSEDED and log.catalog.is_in_force(entry):
        return (
            f"in force until {names} is accepted"
            if any(successor.is_pending or successor.previous_status for successor in successors)
            else f"in force: {names} never took effect"
        )
    if not entry.is_retired and any(successor.has_taken_effect for successor in successors):
        return f"superseded by {names}"
    return None


def create_row(log: DecisionLog, entry: LogEntry) -> Row:
    summary = entry.summary
    return {
        "id": summary.id,
        "name": entry.name,
        "title": entry.title,
        "status": summary.status,
        "statusWord": entry.status_label or None,
        "date": summary.date,
        "inForce": log.catalog.is_in_force(entry),
        "supersedes": entry.get_targets(SUPERSEDES),
        "supersededBy": [successor.key for successor in log.catalog.get_successors(entry)],
        "reviewBy": entry.review_date,
        "dialect": summary.dialect_name if summary.title or not summary.errors else None,
        "path": str(entry.path),
        "error": f"line {entry.errors[0].line or 1}: {summary.errors[0].message}" if summary.errors else None,
        "remark": _format_remark(log, entry),
        "metadata": dict(sorted(summary.metadata.items())),
    }


def show(
    record: str | int, *, brief: bool = False, dir: StrPath | None = None, runner: Runner = SERIAL_RUNNER
) -> str:
    """Return a record's text, or with `brief` a summary of at most ten lines."""
    log = open_log(dir, runner)
    if not brief:
        # If a file name has the reference, no other file needs to be read.
        name = parse_file_name(get_record_name(PurePath(str(record))))
        sources = [
            source
            for source in log.sources
            if source.file_name == name or (name.id and not name.slug and source.file_name.id == name.id)
        ]
        if len(sources) == 1 and not name.series and len(PurePath(str(record)).parts) == 1:
            prune_cache(log.settings, runner)
            return sources[0].read_text()
    if not log.catalog.entries:
        raise AgdrError([create_no_records_error(log.directory)])
    entry = log.find_entry(record)
    return _format_brief(log, entry) if brief else entry.source.read_text()


def _format_brief(log: DecisionLog, entry: LogEntry) -> str:
    if entry.summary.errors:
        raise AgdrError(entry.errors)
    record, metadata = entry.source.parse_document().record, entry.summary.metadata
    links = [
        f"{link.relation.replace('-', ' ')} {link.target}"
        for link in entry.summary.links
        if link.relation != SUPERSEDED_BY
    ]
    links += [f"superseded by {successor.key}" for successor in log.catalog.get_successors(entry)]
    lines = {
        entry.name: entry.title or "(no title)",
        "Status": ", ".join(
            filter(
                None, [entry.status_label or "none stated", entry.summary.date, _format_remark(log, entry)]
            )
        ),
        "Links": "; ".join(links),
        "Summary": record.y_statement or metadata.get("summary") or metadata.get("decision"),
        "Context": "" if record.y_statement else " ".join(record.context or ()),
        "Options": "; ".join(option.name or "" for option in record.options_considered or ()),
        "Decision": record.decision,
        "Consequences": "; ".join(record.consequences or ()),
        "File": entry.source.location,
    }
    return "".join(
        f"{name}: {shorten_text(value, 3 * _MAX_LINE_WIDTH if name == 'Summary' else _MAX_LINE_WIDTH)}\n"
        for name, value in lines.items()
        if value
    )
