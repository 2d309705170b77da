"""Converts one record, text to text."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import NamedTuple, get_args

from agdr_json import write_json
from agdr_md import (
    DEFAULT_NAME,
    Dialect,
    DialectRegistry,
    Document,
    Keep,
    WriteOptions,
    adapt_metadata,
    find_unmet_requirements,
    is_same_format,
    write_markdown,
)
from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, attach_path, format_excerpt, has_errors
from agdr_model.identifiers import remove_own_id
from agdr_model.validation import find_missing_values

from ..errors import attach_path_on_error, create_usage_error
from ..formats import JSON, JSON_FORMATS, JSON_LINES, MARKDOWN, parse_text, resolve_dialect
from ..io.paths import STDIN_PATH, StrPath
from ..io.sources import InputSource
from ..io.splitting import refuse_multiple_records
from ..settings import Settings
from .fills import Fills, format_fill_option, parse_fills


class Result(NamedTuple):
    text: str
    findings: list[Finding]


@dataclass(frozen=True)
class ConversionOptions:
    """Without `to`, Markdown becomes JSON and JSON becomes AgDR Markdown."""

    registry: DialectRegistry
    to: str | None = None
    keep: Keep = "all"
    fills: Fills = field(default_factory=Fills)
    partial: bool = False
    strict: bool = False  # a warning stops the record, unless its code is in `ignored_codes`
    ignored_codes: Collection[str] = ()
    keeps_title: bool = False  # even where the target dialect puts the title's id before it again

    def __post_init__(self) -> None:
        if self.keep not in get_args(Keep.__value__):
            raise create_usage_error(f"keep is all, content or none, not {format_excerpt(self.keep)}")

    def get_target_name(self, *, is_json_source: bool) -> str:
        if self.to:
            return DEFAULT_NAME if self.to == MARKDOWN else self.to
        return DEFAULT_NAME if is_json_source else JSON

    def find_target_dialect(self, document: Document) -> Dialect | None:
        """Return the dialect to write, or None for JSON. A record's own dialect needs no settings."""
        name = self.get_target_name(is_json_source=document.is_json)
        if name in JSON_FORMATS:
            return None
        return document.dialect if name == document.dialect.name else resolve_dialect(name, self.registry)

    def raise_on_errors(self, findings: list[Finding]) -> list[Finding]:
        """Return `findings`, unless one stops the record."""
        if self.strict:
            findings = [
                finding.with_severity("error")
                if finding.severity == "warning" and finding.code not in self.ignored_codes
                else finding
                for finding in findings
            ]
        if has_errors(findings):
            raise AgdrError(findings)
        return findings


def prepare_document(
    document: Document, options: ConversionOptions, dialect: Dialect | None, path: PurePath | None
) -> tuple[Document, list[Finding]]:
    """Return the record as it is to be written, and the findings so far. `dialect` is None for JSON."""
    findings = list(document.findings)
    if dialect and not dialect.follows_specification:
        findings = [finding for finding in findings if finding.code != FindingCode.STATUS_MAPPED]
    if options.partial:
        findings = [
            finding.with_severity("warning") if finding.severity == "error" else finding
            for finding in findings
        ]
    is_migration = dialect and not is_same_format(document.dialect, dialect)
    document, dropped_findings = document.reduce_extras(options.keep)
    document, fill_findings = options.fills.fill_document(document, path, dialect)
    findings += dropped_findings + fill_findings
    if dialect and is_migration:
        document, derived_findings = adapt_metadata(document, dialect)
        findings += derived_findings
        title = document.record.title
        # A bare number at the start of a title may be a part of it.
        if title and not title[0].isdigit() and dialect.has_numbered_titles and not options.keeps_title:
            document = document.update_fields(title=remove_own_id(title, document.record.id))
    missing = (
        find_unmet_requirements(document.record, document.extras.metadata, dialect)
        if dialect
        else find_missing_values(document.record)
    )
    for finding in document.source_map.locate_findings(missing):
        findings.append(
            finding._replace(severity="warning", hint=None) if options.partial else _add_remedies(finding)
        )
    return document, options.raise_on_errors(findings)


def _add_remedies(finding: Finding) -> Finding:
    fill = f", or supply it with {option}" if (option := format_fill_option(finding)) else ""
    return finding._replace(hint=f"{finding.hint}{fill}; --partial converts the record as it is")


def convert_document(
    document: Document,
    options: ConversionOptions,
    path: PurePath | None = None,
    write_options: WriteOptions | None = None,
) -> Result:
    dialect = options.find_target_dialect(document)
    document, findings = prepare_document(document, options, dialect, path)
    if not dialect:
        return Result(write_json(document.build_record(), single_line=options.to == JSON_LINES), findings)
    write_options = replace(write_options or WriteOptions(), partial=options.partial)
    text, writer_findings = write_markdown(document.record, document.extras, dialect, write_options)
    return Result(
        text, options.raise_on_errors(findings + document.source_map.locate_findings(writer_findings))
    )


def parse_single_record(
    text: str, path: PurePath | None, format_name: str | None, registry: DialectRegistry
) -> Document:
    """Read `text`, which must not be a file of several records."""
    refuse_multiple_records(
        InputSource(Path(path or STDIN_PATH), text=text, format_name=format_name, registry=registry)
    )
    return parse_text(text, path, format_name, registry)


def convert(
    text: str,
    to: str | None = None,
    *,
    source: str | None = None,
    keep: Keep = "all",
    fill: Mapping[str, str] | None = None,
    partial: bool = False,
    path: StrPath | None = None,
    settings: Settings | None = None,
) -> Result:
    """Convert a record to the format `to`. `source` overrides the detection of its format.

    `path` is not read: it names the file in findings, and is a hint for the dialect and the id.
    Raise `AgdrError` if the record is invalid, or is incomplete without `partial`.
    """
    name = PurePath(path) if path else None
    registry = (settings or Settings.find()).registry
    options = ConversionOptions(registry, to, keep, parse_fills(fill, registry), partial)
    with attach_path_on_error(name):
        result = convert_document(parse_single_record(text, name, source, registry), options, name)
    return Result(result.text, attach_path(result.findings, name))
