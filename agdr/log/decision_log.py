"""A log's directory with its records."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path, PurePath

from agdr_md import BUILT_IN_NAMES, Dialect
from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, create_exception, format_excerpt
from agdr_model.identifiers import get_record_name, parse_file_name

from ..errors import create_no_records_error
from ..io.discovery import discover_records
from ..io.paths import StrPath, get_absolute_path, get_relative_path
from ..io.reading import read_text
from ..runner import Runner
from ..settings import Settings
from .catalog import Catalog, LogEntry, read_entries


class DecisionLog:
    """The records in `directory` and its subdirectories."""

    def __init__(self, directory: Path, settings: Settings, runner: Runner) -> None:
        self.directory, self.settings, self.runner = directory, settings, runner
        discovered = discover_records(directory, settings, uses_dialect_setting=True)
        self.findings = [finding for finding in discovered.findings if finding.severity != "note"]
        # JSON Lines in a log directory is an export of it.
        self.sources = [
            source for source in discovered.sources if not (source.line and source.is_json and source.root)
        ]

    @cached_property
    def catalog(self) -> Catalog:
        return self.create_catalog(read_entries(self.sources, self.settings, self.runner))

    def create_catalog(self, entries: Sequence[LogEntry]) -> Catalog:
        return Catalog(entries, joins_subdirectories=self.settings.join_subfolders)

    def list_own_entries(self) -> list[LogEntry]:
        """Return the records without those of other logs in subdirectories, unless there are only such."""
        entries = self.catalog.entries
        if self.settings.join_subfolders:
            return entries
        return [entry for entry in entries if entry.log_directory == self.directory] or entries

    @cached_property
    def dialect(self) -> Dialect:
        return self.detect_dialect() or self.settings.registry.get_specialised_dialect(BUILT_IN_NAMES[0])

    def detect_dialect(self) -> Dialect | None:
        """Return the dialect in the settings, of most records, or of an empty log's index or marker file."""
        registry = self.settings.registry
        if name := self.settings.get_dialect_name(self.directory):
            return registry.get_dialect(name)
        if counts := Counter(
            entry.summary.dialect_name for entry in reversed(self.list_own_entries()) if entry.summary.title
        ):
            return registry.get_dialect(counts.most_common(1)[0][0])
        file_names = {path.name for path in self.directory.glob("*.md")}
        dialects = [registry.get_specialised_dialect(name) for name in BUILT_IN_NAMES]
        for dialect in dialects:
            table = dialect.index.tables[-1]
            marker = table.marker or table.heading
            if (
                marker
                and dialect.index.file in file_names
                and marker in read_text(self.directory / dialect.index.file)
            ):
                return dialect
        return next(
            (
                dialect
                for dialect in dialects
                if dialect.directory_marker_file
                and (self.settings.root / dialect.directory_marker_file).is_file()
            ),
            None,
        )

    def find_entry(self, reference: str | int, *, prefers_own: bool = False) -> LogEntry:
        """Return the record that `7`, `AgDR-0007`, a file's stem or its path names.

        Raise `AgdrError` unless there is exactly one.
        """
        candidates = self._find_candidates(str(reference))
        if prefers_own and len(candidates) > 1:
            candidates = [
                entry
                for entry in candidates
                if entry.log_directory == self.directory and not entry.file_name.series
            ] or candidates
        if len(candidates) > 1:
            names = ", ".join(
                get_relative_path(entry.path, self.directory)
                + (f":{entry.source.line}" if entry.source.line else "")
                for entry in candidates
            )
            message = f"{format_excerpt(reference)} may be any of {names}"
            raise create_exception(
                FindingCode.DUPLICATE_ID,
                message,
                self.directory,
                hint="name the file, or run `agdr renumber FILE`",
            )
        if not candidates:
            raise create_exception(
                FindingCode.UNKNOWN_RECORD,
                f"there is no record {format_excerpt(reference)}",
                self.directory,
                hint="`agdr list` shows them",
            )
        return candidates[0]

    def _find_candidates(self, reference: str) -> list[LogEntry]:
        stem = get_record_name(PurePath(reference))
        name = parse_file_name(stem)
        candidates = self.catalog.find_entries(stem)
        if not candidates and name.id and not name.slug:
            candidates = [
                entry
                for entry in self.catalog.find_entries(name.id)
                if name.series in ("", entry.file_name.series)
            ]
        if len(candidates) > 1 and len(PurePath(reference).parts) > 1:
            directories = {get_absolute_path(Path(base, reference).parent) for base in ("", self.directory)}
            candidates = [
                entry
                for entry in candidates
                if not directories.isdisjoint(
                    map(get_absolute_path, (entry.path.parent, entry.log_directory))
                )
            ]
        return candidates


def open_log(directory: StrPath | None, runner: Runner) -> DecisionLog:
    """Return the log in `directory`, or the project's."""
    settings = Settings.find(directory)
    return DecisionLog(settings.resolve_paths(directory)[0], settings, runner)


def read_log(directory: StrPath | None, runner: Runner) -> DecisionLog:
    """Return the log with its catalog read. Raise `AgdrError` if it has no record."""
    log = open_log(directory, runner)
    if not log.catalog.entries:
        raise AgdrError([*log.findings, create_no_records_error(log.directory)])
    return log
