"""Adds a record: from a template, or from JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from agdr_md import Dialect, Document, MarkdownExtras, WriteOptions
from agdr_model.codes import FindingCode
from agdr_model.fields import DEPRECATED, PROPOSED, SUPERSEDED, FieldName
from agdr_model.findings import (
    AgdrError,
    create_exception,
    create_note,
    create_warning,
    format_excerpt,
    has_errors,
)
from agdr_model.identifiers import get_record_name
from agdr_model.record import PartialRecord, dump_fields
lazy from agdr_json import read_json
lazy from agdr_md import decode_document

from ..conversion.fills import Fills, parse_fills
from ..errors import create_usage_error, format_migration_hint
from ..formats import resolve_dialect
from ..io.paths import StrPath, convert_to_strings
from ..io.reading import read_text
from ..io.sources import InputSource
from ..io.splitting import create_multiple_records_error
from ..runner import SERIAL_RUNNER, Runner
from ..settings import Settings
from .catalog import LogEntry
from .numbering import choose_record_path, find_latest_entry, find_next_id
from .templates import (
    format_current_time,
    format_new_record,
    get_initial_metadata,
    is_placeholder,
    stage_starter_files,
)
from .transaction import Change, LogTransaction, open_log_transaction
lazy from ..conversion.text import ConversionOptions, convert_document
lazy from ..lint.record_results import check_source
lazy from .rfcs import close_rfc, read_open_rfc
lazy from .transitions import stage_supersession

_NAME_CODES = (FindingCode.FILE_NAME, FindingCode.SLUG_LENGTH)  # the log's own naming takes precedence


def new(
    title: str | None = None,
    *,
    from_json: str | PartialRecord | Mapping[str, Any] | None = None,
    dialect: str | None = None,
    status: str | None = None,
    supersedes: Sequence[str | int] | int = (),
    rfc: str | None = None,
    fill: Mapping[str, str] | None = None,
    dir: StrPath | None = None,
    runner: Runner = SERIAL_RUNNER,
) -> Change:
    """Add a record with the next number.

    `from_json` is a whole record without an id: JSON text, a record or a mapping.
    """
    if from_json is None and not (title or "").strip():
        raise create_usage_error("a new record needs a title", "pass TITLE, or --from-json FILE")
    settings = Settings.find(dir)
    fills = _parse_new_record_fills(fill, settings)
    given_document = None if from_json is None else _read_given_record(from_json)
    named_dialect = resolve_dialect(dialect, settings.registry) if dialect else None
    default_dialect = named_dialect or settings.registry.get_dialect(
        settings.dialect or settings.registry.get_specialised_dialect("agdr").name
    )
    operation = repr(("new", title, given_document and given_document.record, status, supersedes, rfc))
    with open_log_transaction(
        dir, runner, operation, settings=settings, new_log_dialect=default_dialect
    ) as log:
        if change := log.get_recovered_change():
            return change
        _select_dialect(log, named_dialect)
        document = given_document or Document(PartialRecord(), MarkdownExtras(log.dialect))
        references = [*filter(None, [document.record.supersedes]), *convert_to_strings(supersedes)]
        predecessors = dict.fromkeys(log.find_entry(reference, prefers_own=True) for reference in references)
        if title:
            document = document.update_fields(title=" ".join(title.split()))
        entry = _stage_new_record(
            log,
            document.update_fields(supersedes=None),
            fills,
            status,
            rfc,
            is_complete=given_document is not None,
        )
        for predecessor in predecessors:
            stage_supersession(log, log.refresh_entry(predecessor), log.refresh_entry(entry))
        if log.dialect.workflow.reminder and not given_document:
            log.messages += [
                *(
                    line
                    for predecessor in predecessors
                    for line in _list_changed_lines(log, predecessor.path)
                ),
                log.dialect.workflow.reminder,
            ]
        return log.commit_changes(entry.path)


def _parse_new_record_fills(values: Mapping[str, str] | None, settings: Settings) -> Fills:
    fills = parse_fills(values, settings.registry)
    if {FieldName.ID, FieldName.SUPERSEDES} & fills.fields.keys() or fills.fields.get(
        FieldName.STATUS, PROPOSED
    ) != PROPOSED:
        raise create_usage_error(
            "a new record's id, status and links cannot be filled", "use --status and --supersedes"
        )
    return replace(
        fills,
        fields={
            field: value
            for field, value in fills.fields.items()
            if (field, value) != (FieldName.TIMESTAMP, "git")
        },
    )


def _read_given_record(value: str | PartialRecord | Mapping[str, Any]) -> Document:
    if not isinstance(value, str):
        try:
            fields = dump_fields(value) if isinstance(value, PartialRecord) else dict(value)
            value = json.dumps(fields, default=to_jsonable_python)
        except (TypeError, ValueError) as error:
            raise create_exception(FindingCode.INVALID_JSON, f"from_json is not JSON: {error}") from None
    record, source_map, findings = read_json(value, is_new_record=True)
    if record.id:
        findings.append(
            create_warning(
                FindingCode.AMBIGUOUS,
                f"the id {record.id} is replaced by the next free one",
                line=source_map.get_line("/id"),
                field="/id",
            )
        )
    return decode_document(record, source_map, findings)


def _select_dialect(log: LogTransaction, named_dialect: Dialect | None) -> None:
    entries = log.list_own_entries()
    if entries and all(entry.source.line for entry in entries):
        raise create_multiple_records_error(entries[0].source, "the log is one file with several records")
    if not named_dialect:
        return
    if entries and named_dialect.base_name != log.dialect.base_name:
        message = (
            f"the log is in the {log.dialect.name} dialect, so a {named_dialect.name} record would mix two"
        )
        hint = format_migration_hint(log.directory, named_dialect.name)
        raise create_exception(FindingCode.ILLEGAL_MOVE, message, log.directory, hint=hint)
    log.dialect = named_dialect


def _choose_status_label(dialect: Dialect, label: str) -> str:
    """Return the dialect's spelling of `label`. Raise `AgdrError` if a new record cannot have that status."""
    first_label = next(iter(dialect.transitions))
    labels = [first_label, *dialect.transitions[first_label]]
    labels = [
        other
        for other in labels
        if dialect.get_status(other) not in (SUPERSEDED, DEPRECATED) or dialect.is_rejection(other)
    ]
    for other in labels:
        status = dialect.get_status(other)
        if label.lower() == other.lower() or (label.lower() == status and status != DEPRECATED):
            return other
    raise create_exception(
        FindingCode.ILLEGAL_MOVE,
        f"a new {dialect.name} record can be {' or '.join(labels)}, not {format_excerpt(label)}",
    )


def _stage_new_record(
    log: LogTransaction,
    document: Document,
    fills: Fills,
    status: str | None,
    rfc: str | None,
    *,
    is_complete: bool,
) -> LogEntry:
    dialect = log.dialect
    latest = find_latest_entry(log)
    record_id = (
        None
        if latest and latest.file_name.date and not latest.summary.id and not dialect.follows_specification
        else find_next_id(log)
    )
    path = choose_record_path(
        log, None if latest and latest.file_name.date else record_id, document.record.title or ""
    )
    if path.exists(follow_symlinks=False):
        raise create_exception(
            FindingCode.TARGET_EXISTS,
            "a record with this date and title exists",
            path,
            hint="choose another title",
        )
    label = (
        _choose_status_label(dialect, status or next(iter(dialect.transitions)))
        if status or document.record.status in (None, PROPOSED)
        else ""
    )
    if dialect.workflow.approval_status and not label:
        raise create_exception(
            FindingCode.ILLEGAL_MOVE, f"a new {dialect.name} record cannot be {document.record.status} yet"
        )
    defaults = {
        "timestamp": format_current_time(dialect),
        "status": dialect.get_status(label) if label else None,
    }
    document, _ = fills.fill_document(document.update_fields(id=record_id), None, dialect)
    changes = {
        name: value
        for name, value in defaults.items()
        if value and (document.record.get_field(name) is None or (name == "status" and status))
    }
    notes = [
        create_note(
            FindingCode.DERIVED_VALUE, f"set {name} to {value}, as for any new record", field=f"/{name}"
        )
        for name, value in changes.items()
    ]
    document = replace(document.update_fields(**changes), findings=[*document.findings, *notes])
    if rfc:
        rfc_path, rfc_document = read_open_rfc(log, rfc)
        inherited = {"owner": owner} if (owner := rfc_document.extras.metadata.get("owner")) else {}
        document = document.replace_metadata({**inherited, **document.extras.metadata, "rfc": rfc_path.stem})
        close_rfc(
            log,
            rfc_path,
            rfc_document,
            path,
            dialect.format_title_prefix(record_id).rstrip(": "),
            is_rejected=dialect.is_rejection(label),
        )
    if not log.catalog.entries:
        stage_starter_files(log)
    options = log.create_write_options(path, label, get_record_name(path))
    text = (
        _format_complete_record(log, document, path, options)
        if is_complete
        else format_new_record(log, document, path, options)
    )
    return log.stage_record(path, text, dialect.name)


def _format_complete_record(
    log: LogTransaction, document: Document, path: Path, options: WriteOptions
) -> str:
    """Return the Markdown of `document`. Raise `AgdrError` if `validate` would report an error for it."""
    dialect, registry = log.dialect, log.settings.registry
    initial_values = {
        key: value
        for key, value in get_initial_metadata(dialect, document.extras.metadata).items()
        if not is_placeholder(value)
    }
    document = document.replace_metadata(initial_values | dict(document.extras.metadata))
    text, writer_findings = convert_document(
        document, ConversionOptions(registry, dialect.name), None, options
    )
    findings = [
        finding
        for finding in check_source(InputSource(path, text=text, format_name=dialect.name, registry=registry))
        if finding.code not in _NAME_CODES
    ]
    if has_errors(findings):
        raise AgdrError(
            document.source_map.locate_findings(finding._replace(line=None) for finding in findings)
        )
    log.findings += [finding._replace(path=str(path), line=None) for finding in writer_findings]
    log.findings += [finding._replace(path=str(path)) for finding in findings]
    return text


def _list_changed_lines(log: LogTransaction, path: Path) -> list[str]:
    old_lines = set(read_text(path).splitlines())
    return [
        f"{path}:{number}: {line.rstrip()}"
        for number, line in enumerate(log.read_text(path).split("\n"), 1)
        if line.strip() and line.rstrip("\r") not in old_lines
    ]
