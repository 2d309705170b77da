"""Stages changes to a log under its lock, and commits them together with the index."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from agdr_model.findings import AgdrError, Finding, attach_path
from agdr_model.identifiers import get_record_name
lazy from agdr_json import write_json
lazy from agdr_md import Dialect, Document, LinkTarget, WriteOptions, edit_document, get_label, parse_document
lazy from agdr_model.record import PartialRecord

from ..errors import attach_path_on_error, report_read_failure
from ..io.journal import Journal, commit_changes, recover_directory
from ..io.lock import lock_directory
from ..io.paths import StrPath, get_relative_path
from ..io.reading import read_text
from ..io.sources import InputSource
from ..io.splitting import create_multiple_records_error
from ..runner import Runner
from ..settings import Settings
from .catalog import LogEntry
from .decision_log import DecisionLog
lazy from .index_file import stage_index


class Change(NamedTuple):
    """`path` is the record that the call was about, and `changed` every file that it wrote."""

    path: Path
    changed: list[Path]
    findings: list[Finding]
    messages: Sequence[str] = ()  # what the command tells a person


class _LinkTargets(Mapping[str, "LinkTarget"]):
    """The log's records by id, as seen from one record."""

    def __init__(self, log: DecisionLog, directory: Path) -> None:
        self._log, self._directory = log, directory

    def __getitem__(self, record_id: str) -> LinkTarget:
        entries = self._log.catalog.find_entries(record_id)
        if not entries:
            raise KeyError(record_id)
        entry = next(
            (entry for entry in entries if self._directory in (entry.log_directory, entry.path.parent)),
            entries[0],
        )
        return LinkTarget(get_relative_path(entry.path, self._directory), entry.title or "")

    def __iter__(self) -> Iterator[str]:
        return (entry.summary.id for entry in self._log.catalog.entries if entry.summary.id)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class LogTransaction(DecisionLog):
    """The catalog shows the staged changes. `texts` is keyed by a file's path before any rename."""

    def __init__(
        self, directory: Path, settings: Settings, runner: Runner, operation: str, recovered: Journal | None
    ) -> None:
        super().__init__(directory, settings, runner)
        self.operation = operation
        self.texts: dict[Path, str] = {}
        self.renames: dict[Path, Path] = {}
        self.messages: list[str] = []
        self._recovered = recovered

    def get_recovered_change(self) -> Change | None:
        """Return the change of a killed run of this same call, if opening the log has completed it."""
        if not self._recovered or self._recovered.operation != self.operation:
            return None
        names = [self._recovered.renames.get(name, name) for name in self._recovered.writes]
        return Change(self.directory / self._recovered.subject, [self.directory / name for name in names], [])

    def _get_original_path(self, path: Path) -> Path:
        return next((old for old, new in self.renames.items() if new == path), path)

    def read_text(self, path: Path) -> str:
        path = self._get_original_path(path)
        return self.texts[path] if path in self.texts else read_text(path)

    def stage_record(
        self, path: Path, text: str, format_name: str | None, new_path: Path | None = None
    ) -> LogEntry:
        """Stage a record's text, and with `new_path` its rename. Return its new entry."""
        original_path = self._get_original_path(path)
        self.texts[original_path] = text
        if new_path and new_path != path:
            self.renames[original_path] = new_path
        source = InputSource(
            new_path or path, text=text, format_name=format_name, registry=self.settings.registry
        )
        entry = LogEntry(source, source.read_summary())
        self.catalog = self.create_catalog(
            [*(other for other in self.catalog.files if other.path != path), entry]
        )
        return entry

    def refresh_entry(self, entry: LogEntry) -> LogEntry:
        """Return `entry` as the staged changes leave it."""
        path = self.renames.get(entry.path, entry.path)
        return next(
            other
            for other in self.catalog.files
            if (other.path, other.source.line) == (path, entry.source.line)
        )

    def create_write_options(self, path: Path, status_label: str = "", file_name: str = "") -> WriteOptions:
        return WriteOptions(
            link_targets=_LinkTargets(self, path.parent),
            status_label=status_label,
            file_name=file_name,
            today=date.today().isoformat(),
        )

    def parse_entry(self, entry: LogEntry) -> Document:
        if entry.summary.errors:
            raise AgdrError(entry.errors)
        if entry.source.line:
            raise create_multiple_records_error(entry.source)
        format_name = "json" if entry.is_json else entry.summary.dialect_name
        return entry.source._replace(
            text=self.read_text(entry.path), format_name=format_name
        ).parse_document()

    def edit_record(
        self,
        entry: LogEntry,
        change: Callable[[PartialRecord], PartialRecord],
        metadata: Mapping[str, Any] = frozendict(),
        status_label: str = "",
        rename: Callable[[Path], Path] | None = None,
    ) -> LogEntry:
        """Stage a change to a record's Markdown and JSON forms alike. Return its new entry."""
        entry = self.refresh_entry(entry)
        for form in (*self.catalog.json_forms.get(entry, ()), entry):
            new_path = rename(form.path) if rename else form.path
            document = self.parse_entry(form)
            options = self.create_write_options(
                form.path, status_label, get_record_name(new_path) if rename else ""
            )
            with attach_path_on_error(form.path):
                text = self._format_edit(document, change(document.record), metadata, options, new_path)
            new_entry = self.stage_record(
                form.path, text, None if form.is_json else form.summary.dialect_name, new_path
            )
        return new_entry

    def _format_edit(
        self,
        document: Document,
        record: PartialRecord,
        metadata: Mapping[str, Any],
        options: WriteOptions,
        path: Path,
    ) -> str:
        is_json = document.is_json
        if (
            is_json
            and not document.extras.nodes
            and not document.extras.metadata
            and not any(metadata.values())
            and document.dialect.follows_specification
        ):
            return write_json(replace(document, record=record).build_record())
        if options.status_label and not document.record.status:
            # The user replaces an unknown status knowingly, so it is not preserved under another key.
            metadata = {
                **metadata,
                **{
                    key: None
                    for key in document.extras.metadata
                    if get_label(key, document.dialect.vocabulary) == "status"
                },
            }
        text, findings = edit_document(document, record, metadata, options)
        self.findings += attach_path(findings, path)
        return write_json(parse_document(text, path, document.dialect).build_record()) if is_json else text

    def commit_changes(self, subject: Path, *, creates_index: bool = True) -> Change:
        stage_index(self, creates_index=creates_index)
        return self.create_change(
            subject, commit_changes(self.directory, self.texts, self.renames, self.operation, subject)
        )

    def create_change(self, subject: Path, changed_paths: list[Path]) -> Change:
        return Change(
            subject,
            changed_paths,
            [finding for finding in self.findings if finding.code not in self.settings.ignore],
            self.messages,
        )


@contextmanager
def open_log_transaction(
    directory: StrPath | None,
    runner: Runner,
    operation: str,
    *,
    settings: Settings | None = None,
    new_log_dialect: Dialect | None = None,
    is_read_only: bool = False,
) -> Iterator[LogTransaction]:
    """Lock and read the log. With `new_log_dialect`, a missing log is started in that dialect's directory.

    `operation` describes the call, so that repeating a killed one does not make its change twice.
    """
    settings = settings or Settings.find(directory)
    if new_log_dialect and not directory and not settings.find_log_directory():
        path = settings.root / new_log_dialect.default_directory
    else:
        path = settings.resolve_paths(directory)[0]
    with report_read_failure(path):
        if new_log_dialect and not path.exists():
            path.mkdir(parents=True, exist_ok=True)
        if path.is_file():
            raise create_multiple_records_error(InputSource(path), "a log that is one file cannot be changed")
        with lock_directory(path):
            operation_digest = hashlib.sha256(operation.encode(errors="replace")).hexdigest()
            yield LogTransaction(
                path, settings, runner, operation_digest, None if is_read_only else recover_directory(path)
            )
