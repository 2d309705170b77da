"""One input record, and the ways to read it."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from agdr_md import BUILT_IN_NAMES, BUILT_IN_REGISTRY, DialectRegistry
from agdr_model.fields import FieldName
from agdr_model.findings import AgdrError, Finding, attach_path, select_errors
from agdr_model.identifiers import FileName, get_record_name, parse_file_name
from agdr_model.relations import get_links
from agdr_model.summary import RecordSummary, compute_evidence
lazy from agdr_md import (
    Document,
    ParseContext,
    build_document,
    find_link_urls,
    get_label,
    get_metadata_values,
    parse_body,
    parse_metadata,
    summarize_record,
)

from ..errors import attach_path_on_error
from ..formats import is_json_text, parse_text, resolve_dialect
from .paths import STDIN_PATH, get_log_directory, has_own_directory
from .reading import READ_LIMIT, decode_text, read_bytes

_MIN_EVIDENCE = 2
_MIN_README_EVIDENCE = 3  # a README with only a "Decisions" heading is an index


class InputSource(NamedTuple):
    """A file, a line of JSON Lines, a record in a file of several, or standard input.

    `root` is the directory under which it was found, or None if it was named. `line` is its first line
    if it is a part of a file.
    """

    path: Path
    root: Path | None = None
    line: int | None = None
    offset: int = 0
    size: int = READ_LIMIT
    text: str | None = None
    format_name: str | None = None
    registry: DialectRegistry = BUILT_IN_REGISTRY

    @property
    def is_json(self) -> bool:
        return is_json_text(self.text or "", self.path, self.format_name)

    @property
    def location(self) -> str:
        return f"{self.path}:{self.line}" if self.line else str(self.path)

    @property
    def has_own_file(self) -> bool:
        return not self.line and self.path != STDIN_PATH

    @property
    def file_name(self) -> FileName:
        return parse_file_name("" if self.line else get_record_name(self.path))

    def get_subdirectory(self, *, of_log: bool = False) -> Path:
        """Return the directory of the file, or with `of_log` that of its log, relative to `root`."""
        directory = (
            get_log_directory(self.path) if of_log and self.path.parent != self.root else self.path.parent
        )
        return directory.relative_to(self.root, walk_up=True) if self.root else Path()

    def get_sort_date(self, summary: RecordSummary) -> str:
        """Return the date by which unnumbered records are ordered. Undated records come last."""
        return self.file_name.date or summary.date or date.max.isoformat()

    def read_text(self) -> str:
        return (
            decode_text(read_bytes(self.path, self.offset, self.size), self.path)
            if self.text is None
            else self.text
        )

    def parse_metadata(self, text: str | None = None) -> ParseContext:
        """Run the first reading stage on Markdown."""
        dialect = resolve_dialect(self.format_name, self.registry) if self.format_name else None
        return parse_metadata(
            self.read_text() if text is None else text,
            None if self.line else self.path,
            dialect,
            self.registry,
        )

    def parse_document(self) -> Document:
        with attach_path_on_error(self.path):
            path = None if self.line else self.path
            return parse_text(
                self.read_text(),
                path,
                self.format_name or ("json" if self.is_json else None),
                self.registry,
                self.line or 1,
            )

    def parse_record(self) -> Document | None:
        """Return the document, or None if the source is not a record."""
        if self.is_json or self.is_certain_record:
            document = self.parse_document()
            return (
                document if self.is_certain_record or self.is_record(summarize_document(document)) else None
            )
        with attach_path_on_error(self.path):
            text = self.read_text()
            context = self.parse_metadata(text)
            return (
                build_document(parse_body(context), text)
                if self.is_record(summarize_record(context))
                else None
            )

    def read_summary(self) -> RecordSummary:
        """Return the summary. That of an unreadable record has only its id and errors."""
        try:
            return (
                summarize_document(self.parse_document())
                if self.is_json
                else summarize_record(self.parse_metadata())
            )
        except AgdrError as error:
            return self.summarize_failure(error)

    def summarize_failure(self, error: AgdrError) -> RecordSummary:
        errors = tuple(finding._replace(path=None) for finding in error.findings)
        return RecordSummary(
            self.registry.get_dialect().name, self.file_name.id, errors=errors, evidence=_MIN_README_EVIDENCE
        )

    @property
    def is_certain_record(self) -> bool:
        """Whether it was named, or has a number or date in its name, and so is a record whatever it holds."""
        is_named = not self.root and not has_own_directory(self.path)
        return bool(is_named or self.file_name.id or self.file_name.date or (self.line and not self.is_json))

    def is_record(self, summary: RecordSummary) -> bool:
        return self.is_certain_record or has_record_evidence(summary, self.path)

    def locate_findings(self, findings: Iterable[Finding]) -> list[Finding]:
        """Return `findings` with this source's path, and with lines counted from the start of its file."""
        if self.line and not self.is_json:
            offset = self.line - 1
            findings = [
                finding._replace(line=(finding.line or 1) + offset)
                if finding.path in (None, str(self.path))
                else finding
                for finding in findings
            ]
        return attach_path(findings, self.path)

    def try_parse_document(self) -> Document | None:
        """Return the document, or None on an error, which is reported when the record is processed."""
        with suppress(AgdrError):
            return self.parse_document()
        return None


def has_record_evidence(summary: RecordSummary, path: Path) -> bool:
    return summary.evidence >= (_MIN_README_EVIDENCE if has_own_directory(path) else _MIN_EVIDENCE)


def summarize_document(document: Document) -> RecordSummary:
    """Return the summary of a record that has been read in full, as JSON is."""
    record, dialect, source_map = document.record, document.dialect, document.source_map
    metadata = {
        get_label(key, dialect.vocabulary): value
        for key, value in reversed(list(document.extras.metadata.items()))
    }
    stated_status = metadata.get("status")
    status_label = document.extras.status_labels.get(record.status or "") or (
        stated_status if not record.status and isinstance(stated_status, str) else ""
    )
    present_fields = [field for field in FieldName if record.get_field(field) is not None]
    return RecordSummary(
        dialect.name if dialect.name in BUILT_IN_NAMES else dialect.base_name,
        record.id,
        record.title,
        record.status,
        status_label or record.status or "",
        dialect.is_rejection(status_label),
        (record.timestamp or "")[:10] or None,
        {
            link: source_map.get_line("/supersedes" if link.target == record.supersedes else "/related") or 1
            for link in get_links(record)
        },
        {**get_metadata_values(record), **metadata},
        source_map.get_line("/id") or 1,
        source_map.get_line("/status") or 1,
        tuple(select_errors(document.findings)),
        compute_evidence(present_fields),
        find_link_urls(document.extras.metadata.values(), dialect.vocabulary),
    )
