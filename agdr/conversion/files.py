"""Converts files and directories."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from agdr_md import DEFAULT_NAME, Document, Keep, WriteOptions, is_same_format
from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, attach_path, create_exception

from ..errors import create_usage_error
from ..formats import JSON_FORMATS, JSON_LINES, get_suffix_format, resolve_format_name
from ..io.batches import catch_record_errors, is_single_record
from ..io.discovery import discover_records
from ..io.journal import recover_directories
from ..io.paths import (
    Paths,
    StrPath,
    convert_to_paths,
    convert_to_strings,
    get_absolute_path,
    get_log_directory,
    get_record_key,
)
from ..io.reading import read_text
from ..io.sources import InputSource
from ..io.writing import write_file
from ..runner import SERIAL_RUNNER, Outcome, Runner
from ..settings import Settings
from .fills import Fills, parse_fills
from .migration import LinkMover, MigratedLinkTargets, renumber_for_migration
from .output_plan import OutputPlan, plan_directory
from .text import ConversionOptions, Result, convert_document
from .update import update_json_lines, update_target


def convert_files(
    paths: Paths,
    output: StrPath | None = None,
    *,
    to: str | None = None,
    source: str | None = None,
    keep: Keep = "all",
    fill: Mapping[str, str] | Fills | None = None,
    partial: bool = False,
    update: bool = False,
    strict: bool = False,
    ignore: Collection[str] = (),
    settings: Settings | None = None,
    runner: Runner = SERIAL_RUNNER,
) -> Iterator[Outcome]:
    """Convert each record and yield its outcome. Nothing is converted until the outcomes are iterated.

    Without `output`, one record or JSON Lines is returned as the outcomes' `text`. With `strict`, a
    warning whose code is not in `ignore` stops its record.
    """
    paths = convert_to_paths(paths)
    settings = settings or Settings.find_for_paths(paths)
    target = Path(output) if output and str(output) != "-" else None
    is_directory = bool(target and (target.is_dir() or str(output).endswith(("/", os.sep))))
    suffix_format = get_suffix_format(target) if target and not is_directory else None
    discovered = discover_records(paths, settings, source)
    discovered.warn_of_unsplit_text()
    is_single = len(paths) == 1 and is_single_record(discovered.sources)
    target_name = _resolve_target_name(to or suffix_format, discovered.sources, settings)
    if suffix_format and (suffix_format in JSON_FORMATS) != (target_name in JSON_FORMATS):
        raise create_usage_error(
            f"{target} is not a name for a file in the format {target_name}", "change -o or --to"
        )
    if target_name:
        discovered.select_one_form(prefers_json=target_name == DEFAULT_NAME)
    if target and suffix_format:
        discovered.exclude_paths(
            {
                item.path
                for item in discovered.sources
                if item.root and _fold_path(item.path) == _fold_path(target)
            }
        )
    sources = discovered.sources
    fills = parse_fills(fill, settings.registry).prepare_batch(
        sources, is_single_record=is_single_record(sources)
    )
    options = ConversionOptions(
        settings.registry, target_name, keep, fills, partial, strict, set(convert_to_strings(ignore))
    )
    if target_name == JSON_LINES:
        if is_directory:
            raise create_usage_error("JSON Lines is one file", "pass --output FILE.jsonl, or no --output")
        outcomes = runner.map(
            catch_record_errors(_ConversionJob(options, OutputPlan(), update=update)), sources
        )
        return discovered.append_skipped_outcomes(
            _write_json_lines(outcomes, target, sources, options, update=update) if target else outcomes,
            paths,
        )
    if target and (is_directory or not is_single):
        if not is_directory and (suffix_format or target.exists()):
            raise create_usage_error(
                f"several records cannot go to the one file {target}", "pass --output DIRECTORY or --to jsonl"
            )
        plan = plan_directory(sources, target, options, update=update)
    elif len(sources) > 1:
        raise create_usage_error(
            f"--output is required for {len(sources)} input records; pass --output DIRECTORY or --to jsonl"
        )
    else:
        plan = OutputPlan(sources, targets={item.location: target for item in sources if target})
    recover_directories(path.parent for path in plan.targets.values())
    return discovered.append_skipped_outcomes(
        runner.map(catch_record_errors(_ConversionJob(options, plan, update=update)), sources), paths
    )


def _resolve_target_name(name: str | None, sources: Sequence[InputSource], settings: Settings) -> str | None:
    """Return the canonical `name`. JSON may name a project's dialect that these settings lack."""
    if name and name not in (*JSON_FORMATS, *settings.registry.names):
        document = sources[0].try_parse_document() if sources and sources[0].is_json else None
        if document and document.dialect.name == name:
            return name
    return name and resolve_format_name(name, settings.registry)


def _fold_path(path: Path) -> str:
    """Return one string for all paths that some file system treats as the same file."""
    return get_absolute_path(path).casefold()


@dataclass
class _ConversionJob:
    options: ConversionOptions
    plan: OutputPlan
    update: bool

    @cached_property
    def _locations_by_target(self) -> dict[str, list[str]]:
        locations = defaultdict(list)
        for location, target in self.plan.targets.items():
            locations[_fold_path(target)].append(location)
        return locations

    @cached_property
    def _source_paths(self) -> set[str]:
        return {_fold_path(source.path) for source in self.plan.sources}

    def __call__(self, source: InputSource) -> Outcome:
        target = self.plan.targets.get(source.location)
        name = self.options.get_target_name(is_json_source=source.is_json)
        options = replace(self.options, to=name)
        # The target is read before the source, so that a change to both in between is detected.
        existing_text = read_text(target) if target and target.is_file() else None
        mover = LinkMover(self.plan, source)
        is_moved = self.plan.migrated_targets and name in options.registry.names
        document = (
            mover.parse_record(options.registry.get_dialect(name)) if is_moved else source.parse_record()
        )
        if not document:
            return Outcome(source.path, "skipped")
        if not target:
            text, findings = convert_document(document, options, source.path)
            return Outcome(source.path, "converted", findings, None, text)
        if others := [
            location
            for location in self._locations_by_target[_fold_path(target)][:2]
            if location != source.location
        ]:
            message = f"this record and {others[0]} would both go to {target}"
            raise create_exception(
                FindingCode.TARGET_COLLISION,
                message,
                line=source.line if source.is_json else None,
                hint="convert them separately, or rename one",
            )
        result = self._convert_to_target(
            replace(document, findings=[*document.findings, *mover.findings]),
            options,
            source,
            target,
            existing_text,
        )
        outcome = _write_target(source.path, target, existing_text, result, update=self.update)
        mover.copy_images()
        return outcome

    def _convert_to_target(
        self,
        document: Document,
        options: ConversionOptions,
        source: InputSource,
        target: Path,
        existing_text: str | None,
    ) -> Result:
        dialect = options.find_target_dialect(document)
        write_options = None
        if (
            dialect
            and not is_same_format(document.dialect, dialect)
            and get_record_key(source.path) in self.plan.migrated_targets
        ):
            document = renumber_for_migration(self.plan, document, source, dialect)
            write_options = WriteOptions(
                file_name=target.name,
                link_targets=MigratedLinkTargets(self.plan, get_log_directory(source.path)),
            )
        if existing_text is None:
            return convert_document(document, options, source.path, write_options)
        is_source = _fold_path(target) in self._source_paths or (
            source.path.exists() and target.samefile(source.path)
        )
        if self.update and not is_source:
            return update_target(document, options, source.path, target, existing_text)
        result = convert_document(document, options, source.path, write_options)
        if is_source and result.text != existing_text:
            hint = "write to another directory, or give the direction with --to"
            raise create_exception(
                FindingCode.TARGET_EXISTS, f"{target} is itself a source, and would change", hint=hint
            )
        return result


def _write_target(
    source_path: Path, target: Path, existing_text: str | None, result: Result, *, update: bool
) -> Outcome:
    if result.text == existing_text:
        return Outcome(source_path, "unchanged", result.findings, target)
    if existing_text is not None and not update:
        raise create_exception(
            FindingCode.TARGET_EXISTS,
            f"{target} exists and would change",
            hint="--update changes it, and keeps what only it holds",
        )
    write_file(target, result.text, existing_text)
    return Outcome(source_path, "converted", result.findings, target)


def _write_json_lines(
    outcomes: Iterator[Outcome],
    target: Path,
    sources: Sequence[InputSource],
    options: ConversionOptions,
    *,
    update: bool,
) -> Iterator[Outcome]:
    """Yield `outcomes` without their text, and write that to `target`."""
    lines = []
    for outcome in outcomes:
        if outcome.text:
            lines.append(outcome.text)
        yield outcome._replace(text=None, target=target if outcome.text else None)
    if not lines:
        return
    try:
        recover_directories([target.parent])
        result = Result("".join(lines), [])
        if not target.is_file():
            write_file(target, result.text)
            return
        if any(_fold_path(source.path) == _fold_path(target) for source in sources):
            raise create_exception(
                FindingCode.TARGET_EXISTS, f"{target} is itself a source", hint="write to another file"
            )
        old_sources = discover_records(target, Settings(registry=options.registry), JSON_LINES).sources
        if update:
            result = update_json_lines(old_sources, lines, options)
        if result.text != "".join([source.read_text() for source in old_sources]):
            if not update:
                raise create_exception(
                    FindingCode.TARGET_EXISTS,
                    f"{target} exists and would change",
                    hint="--update changes it, and keeps what only it holds",
                )
            write_file(target, result.text)
        yield Outcome(target, "log", result.findings)
    except AgdrError as error:
        yield Outcome(target, "log", attach_path(error.findings, target))
