"""Decides the target file of each record of a batch."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from agdr_md import Dialect, is_same_format
from agdr_model.identifiers import (
    MAX_SLUG_LENGTH,
    create_slug,
    format_id,
    get_number,
    get_stem,
    remove_own_id,
)
from agdr_model.summary import RecordSummary

from ..formats import JSON_FORMATS
from ..io.discovery import discover_records
from ..io.paths import get_log_directory, get_record_key
from ..io.sources import InputSource
from ..log.catalog import Catalog, LogEntry
from ..settings import Settings
from .text import ConversionOptions

_MAX_FREE_SLUG_LENGTH = 200

type _ExistingFiles = dict[tuple[bool, str | None], list[InputSource]]  # by whether it is JSON, and by id


@dataclass
class OutputPlan:
    """`targets` is keyed by source location. The other mappings are keyed by `get_record_key`."""

    sources: Sequence[InputSource] = ()
    output_directory: Path | None = None
    targets: dict[str, Path] = field(default_factory=dict)
    migrated_targets: dict[str, Path] = field(default_factory=dict)
    assigned_ids: dict[str, str] = field(default_factory=dict)  # of records that had none
    sources_by_id: dict[tuple[Path, str], InputSource] = field(default_factory=dict)  # within a log directory

    @cached_property
    def catalog(self) -> Catalog:
        """The links between the sources, read when a record first needs them."""
        return Catalog(LogEntry(source, source.read_summary()) for source in self.sources)

    def add_migration(self, source: InputSource, target: Path, record_id: str) -> None:
        self.targets[source.location] = self.migrated_targets[get_record_key(source.path)] = target
        self.sources_by_id.setdefault((get_log_directory(source.path), record_id), source)


def plan_directory(
    sources: Sequence[InputSource], output_directory: Path, options: ConversionOptions, *, update: bool
) -> OutputPlan:
    plan = OutputPlan(sources, output_directory)
    logs: dict[tuple[Path, Path, str], list[InputSource]] = defaultdict(list)
    existing_files: _ExistingFiles | None = None
    for source in sources:
        name = options.get_target_name(is_json_source=source.is_json)
        is_json_target = name in JSON_FORMATS
        suffix = ".agdr.json" if is_json_target else ".md"
        directory = output_directory / source.get_subdirectory()
        if source.has_own_file:
            target = directory / (get_stem(source.path.name) + suffix)
            is_mdx = not is_json_target and (
                source.path.suffix == ".mdx" or (update and target.with_suffix(".mdx").exists())
            )
            plan.targets[source.location] = target.with_suffix(".mdx") if is_mdx else target
            if name in options.registry.names:
                logs[
                    get_log_directory(source.path),
                    output_directory / source.get_subdirectory(of_log=True),
                    name,
                ].append(source)
            continue
        summary = source.read_summary()
        dialect = (
            options.registry.get_dialect(name)
            if name in options.registry.names
            else options.registry.get_dialect()
        )
        if update and existing_files is None:
            existing_files = _index_existing_files(output_directory, options)
        # A record without a file name may have been retitled, so its id finds its file.
        existing_file = _choose_existing_file(
            (existing_files or {}).get((is_json_target, summary.id), []), summary, output_directory
        )
        plan.targets[source.location] = existing_file or directory / (
            _create_stem(source, summary, dialect) + suffix
        )
    for (_, directory, name), log_sources in logs.items():
        _plan_migration(plan, log_sources, directory, options.registry.get_dialect(name))
    return plan


def _index_existing_files(directory: Path, options: ConversionOptions) -> _ExistingFiles:
    sources = (
        discover_records(directory, Settings(registry=options.registry)).sources if directory.is_dir() else []
    )
    files: _ExistingFiles = defaultdict(list)
    for source in sources:
        if source.has_own_file and (record_id := source.file_name.id or source.read_summary().id):
            files[source.is_json, record_id].append(source)
    return files


def _choose_existing_file(
    sources: Sequence[InputSource], summary: RecordSummary, directory: Path
) -> Path | None:
    """Return the file of the record `summary` among `sources`, which have its id.

    A subdirectory may be another log, so a file there must also have the record's title or date.
    """
    for source in sorted(sources, key=lambda source: get_log_directory(source.path) != directory):
        if get_log_directory(source.path) == directory:
            return source.path
        other = source.read_summary()
        if other.title == summary.title or (summary.date and other.date == summary.date):
            return source.path
    return None


def _create_stem(source: InputSource, summary: RecordSummary, dialect: Dialect) -> str:
    title = remove_own_id(summary.title, summary.id) if summary.title else f"record {source.line or ''}"
    slug = create_slug(title, max_words=dialect.max_slug_words or None)
    return get_stem(dialect.format_file_name(summary.id, slug)) if summary.id else slug


def _format_file_name(dialect: Dialect, record_id: str, source: InputSource) -> str:
    slug = create_slug(
        source.file_name.slug,
        MAX_SLUG_LENGTH if dialect.workflow.enforces_file_names else _MAX_FREE_SLUG_LENGTH,
    )
    name = dialect.format_file_name(record_id, slug)
    return get_stem(name) + ".mdx" if source.path.suffix == ".mdx" else name


def _is_native(source: InputSource, summary: RecordSummary, dialect: Dialect) -> bool:
    is_unreadable = summary.errors and not summary.title
    return bool(is_unreadable or is_same_format(source.registry.get_dialect(summary.dialect_name), dialect))


def _plan_migration(plan: OutputPlan, sources: list[InputSource], directory: Path, dialect: Dialect) -> None:
    """Give the records of one log that change their dialect the file names of `dialect`."""
    # Reading every record twice is slow, and a log whose first record has another dialect is migrated whole.
    is_migration = not _is_native(sources[0], sources[0].read_summary(), dialect)
    unnumbered: list[tuple[str, InputSource]] = []
    for source in sources:
        if record_id := source.file_name.id:
            target = directory / _format_file_name(dialect, record_id, source)
            if (
                is_migration
                or target == plan.targets[source.location]
                or not _is_native(source, source.read_summary(), dialect)
            ):
                plan.add_migration(source, target, record_id)
            continue
        summary = source.read_summary()
        if _is_native(source, summary, dialect) or not source.is_record(summary):
            continue
        if summary.id:
            plan.add_migration(source, directory / _format_file_name(dialect, summary.id, source), summary.id)
        elif source.root or len(sources) > 1:
            unnumbered.append((source.get_sort_date(summary), source))
    log_directory = get_log_directory(sources[0].path)
    highest_number = max(
        (get_number(record_id) for path, record_id in plan.sources_by_id if path == log_directory), default=0
    )
    for number, (_, source) in enumerate(
        sorted(unnumbered, key=lambda item: (item[0], item[1].path)), highest_number + 1
    ):
        record_id = plan.assigned_ids[get_record_key(source.path)] = format_id(number)
        plan.add_migration(source, directory / _format_file_name(dialect, record_id, source), record_id)
