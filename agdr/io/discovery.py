"""Finds the records among files and directories. Every command uses this module."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agdr_model.codes import FindingCode
from agdr_model.findings import Finding, create_warning

from ..errors import create_no_records_error, report_read_failure
from ..formats import (
    JSON_FORMATS,
    JSON_LINES,
    MARKDOWN,
    get_suffix_format,
    resolve_format_name,
)
from ..runner import Outcome
from ..settings import Settings
from .paths import STDIN_PATH, Paths, convert_to_paths, get_record_key, has_own_directory
from .reading import read_text
from .record_names import is_json_record_name, is_record_name
from .sources import InputSource
from .splitting import (
    create_record_sources,
    find_embedded_records,
    read_stdin_sources,
    report_unsplit_text,
    split_json_lines,
)

_EXCLUDED_DIRECTORIES = ("node_modules", "_templates", "templates", "site-packages", "__pycache__")
_UNREAD_SUFFIXES = (".adoc", ".asciidoc", ".rst", ".org", ".txt", ".mdown", ".mkd")
_RECORD_KEY = rb'vnd\.agdr|"missing"|"yStatement"'


@dataclass
class DiscoveryResult:
    sources: list[InputSource] = field(default_factory=list)
    skipped_paths: list[Path] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def exclude_paths(self, paths: set[Path]) -> None:
        self.sources = [source for source in self.sources if source.path not in paths]
        self.skipped_paths += sorted(paths)

    def select_one_form(self, *, prefers_json: bool = False) -> None:
        """Skip the JSON of each record that has both forms; with `prefers_json`, skip the Markdown."""
        if len({source.is_json for source in self.sources}) > 1:
            keys = {get_record_key(source.path) for source in self.sources if source.is_json == prefers_json}
            self.exclude_paths(
                {
                    source.path
                    for source in self.sources
                    if source.root and source.is_json != prefers_json and get_record_key(source.path) in keys
                }
            )

    def warn_of_unsplit_text(self) -> None:
        """For a conversion, whose output lacks the text between the records of a file."""
        self.findings = [
            finding._replace(severity="warning", hint="it is not converted; copy it by hand")
            if finding.code == FindingCode.MULTIPLE_RECORDS
            else finding
            for finding in self.findings
        ]

    def append_skipped_outcomes(
        self, outcomes: Iterable[Outcome], paths: Sequence[Path], *, allows_empty: bool = False
    ) -> Iterator[Outcome]:
        """Yield `outcomes`, those of the skipped files, and an error if there was no record."""
        has_record = False
        for outcome in outcomes:
            has_record |= outcome.state not in ("skipped", "log")
            yield outcome
        yield from (Outcome(path, "skipped") for path in self.skipped_paths)
        findings = (
            self.findings
            if has_record or allows_empty
            else [*self.findings, create_no_records_error(", ".join(map(str, paths)))]
        )
        if findings:
            yield Outcome(Path(), "log", findings)


def discover_records(
    paths: Paths,
    settings: Settings,
    format_name: str | None = None,
    *,
    uses_dialect_setting: bool = False,
    recursive: bool = True,
) -> DiscoveryResult:
    """Return the records under `paths`, in order. `format_name` overrides the detection of their format."""
    result = DiscoveryResult()
    format_name = format_name and resolve_format_name(format_name, settings.registry)
    for path in dict.fromkeys(convert_to_paths(paths)):
        if str(path) == "-":
            result.sources += read_stdin_sources(
                InputSource(STDIN_PATH, format_name=format_name, registry=settings.registry)
            )
            continue
        with report_read_failure(path):
            root = path if path.is_dir() else None
            path.stat()
            dialect_name = uses_dialect_setting and settings.get_dialect_name(path)
            for file in iterate_files(path, recursive=recursive) if root else [path]:
                name = format_name
                if (
                    uses_dialect_setting
                    and settings.dialect
                    and not name
                    and get_suffix_format(file) == MARKDOWN
                ):
                    name = dialect_name or settings.get_dialect_name(file)
                _add_file(result, InputSource(file, root, format_name=name, registry=settings.registry))
    return result


def is_excluded_name(name: str) -> bool:
    return name.startswith(".") or name in _EXCLUDED_DIRECTORIES


def iterate_files(directory: Path, *, recursive: bool = True) -> Iterator[Path]:
    """Yield the files under `directory` by name, without hidden ones, templates and installed packages."""
    with os.scandir(directory) as listing:
        entries = sorted(
            (entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing if entry.name[0] != "."
        )
    yield from (directory / name for name, is_directory in entries if not is_directory)
    for name, is_directory in entries:
        if is_directory and recursive and not is_excluded_name(name):
            yield from iterate_files(directory / name)


def _add_file(result: DiscoveryResult, source: InputSource) -> None:
    path, suffix_format = source.path, get_suffix_format(source.path)
    if _is_skipped(source, suffix_format):
        result.skipped_paths.append(path)
        if path.suffix.lower() in _UNREAD_SUFFIXES and (source.file_name.id or source.file_name.date):
            message = f"the name is that of a record, but {path.suffix} files are not read"
            result.findings.append(
                create_warning(FindingCode.UNREAD_RECORD, message, hint="convert it to Markdown", path=path)
            )
    elif JSON_LINES in (suffix_format, source.format_name):
        result.sources += split_json_lines(source)
    else:
        if not suffix_format and not source.format_name:
            source = source._replace(text=read_text(path))
        if records := find_embedded_records(source):
            result.sources += create_record_sources(source, records)
            result.findings += report_unsplit_text(source, records)
        else:
            result.sources.append(source)


def _is_skipped(source: InputSource, suffix_format: str | None) -> bool:
    path = source.path
    is_other_side = source.format_name and (source.format_name in JSON_FORMATS) != (
        suffix_format in JSON_FORMATS
    )
    if source.root and (not suffix_format or is_other_side):
        return True
    if suffix_format == MARKDOWN:
        is_log_index = (
            has_own_directory(path)
            and path.parent == source.root
            and not (source.file_name.id or source.file_name.date)
        )
        return is_log_index or not is_record_name(path, source.registry)
    if not source.root or is_json_record_name(path):
        return False
    with path.open("rb") as file:  # it may be other data, such as package.json
        return not re.search(_RECORD_KEY, file.read(1 << 16))
