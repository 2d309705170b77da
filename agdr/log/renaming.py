"""Renames records, and rewrites the project's links to them."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from agdr_md import FileLink, rewrite_links
from agdr_model.findings import AgdrError
from agdr_model.identifiers import (
    MARKDOWN_SUFFIXES,
    get_number_text,
    get_record_name,
    get_stem,
    parse_file_name,
    replace_number,
)

from ..io.discovery import iterate_files
from ..io.paths import (
    format_relative_link,
    get_absolute_path,
    get_log_directory,
    get_relative_path,
    has_own_directory,
    is_inside,
)
from ..lint.baseline import BASELINE_FILE_NAME, format_baseline, read_baseline
from .transaction import LogTransaction


def create_mention_pattern(record_id: str) -> str:
    return rf"(?i:\bag?dr[- ]?)0*{get_number_text(record_id)}\b"


def list_markdown_files(log: LogTransaction) -> list[Path]:
    """Return the project's Markdown files, those of the log under the paths that the log has for them."""
    own_paths = {
        path.resolve(): path for path in iterate_files(log.directory) if path.suffix in MARKDOWN_SUFFIXES
    }
    project_paths = iterate_files(log.settings.root) if is_inside(log.directory, log.settings.root) else ()
    other_paths = (
        path
        for path in project_paths
        if path.suffix in MARKDOWN_SUFFIXES
        and path.resolve() not in own_paths
        and path.is_file()
        and is_inside(path, log.settings.root)
    )
    return [*own_paths.values(), *other_paths]


def stage_link_updates(log: LogTransaction, renames: Mapping[Path, Path]) -> None:
    """Stage the updated links to the keys of `renames`, and their entries in the baseline."""
    targets = {get_absolute_path(old): new for old, new in renames.items()}
    stems = {get_record_name(old): get_record_name(new) for old, new in renames.items()}
    log_directories = set(map(get_log_directory, renames))
    # A stem with a number and a slug is unambiguous, so it is replaced outside links too.
    distinct_stems = [re.escape(stem) for stem in stems if parse_file_name(stem).slug not in ("", stem)]
    entries = {entry.path: entry for entry in log.catalog.files}
    for path in list_markdown_files(log):
        try:
            old_text = log.read_text(path)
        except AgdrError as error:
            log.findings += [
                finding._replace(severity="warning", hint="its links were not checked")
                for finding in error.findings
            ]
            continue
        text = rewrite_links(old_text, partial(_move_link, path.parent, targets, stems))
        if distinct_stems and get_log_directory(path) in log_directories:
            text = re.sub(
                rf"(?<![\w/-])(?:{'|'.join(distinct_stems)})(?![\w-])", lambda match: stems[match[0]], text
            )
        if text != old_text and path in entries and not entries[path].source.line:
            log.stage_record(path, text, entries[path].summary.dialect_name)
        elif text != old_text:
            log.texts[path] = text
    _stage_baseline(log, renames)


def _move_link(
    directory: Path, targets: Mapping[str, Path], stems: Mapping[str, str], link: FileLink
) -> FileLink:
    if link.is_wikilink:
        parent, separator, stem = link.path.rpartition("/")
        return link._replace(path=parent + separator + stems.get(stem, stem))
    old_path = directory / unquote(link.path)
    target = targets.get(get_absolute_path(old_path))
    if not target:
        return link
    label = link.label.replace(get_record_name(old_path), get_record_name(target))
    old_id, new_id = (parse_file_name(get_record_name(path)).id for path in (old_path, target))
    if old_id and new_id:
        pattern = rf"{create_mention_pattern(old_id)}|^0*{get_number_text(old_id)}\b"
        label = re.sub(pattern, lambda match: replace_number(match[0], new_id), label, count=1)
    return FileLink(
        ("./" if link.path.startswith("./") else "") + format_relative_link(target, directory), label
    )


def _stage_baseline(log: LogTransaction, renames: Mapping[Path, Path]) -> None:
    root = log.settings.root
    baseline = read_baseline(root)
    names = {get_relative_path(old, root): get_relative_path(new, root) for old, new in renames.items()}
    if not names.keys().isdisjoint(baseline):
        log.texts[root / BASELINE_FILE_NAME] = format_baseline(
            {names.get(name, name): counts for name, counts in baseline.items()}
        )


def rename_form(path: Path, stem: str) -> Path:
    """Return the path of a record's Markdown or JSON file after the record takes the name `stem`."""
    if has_own_directory(path):
        return path.parent.with_name(stem) / path.name
    return path.with_name(stem + path.name.removeprefix(get_stem(path.name)))


def stage_renames(log: LogTransaction, renames: Mapping[Path, Path]) -> None:
    """Stage the rename of each record, with its JSON form and the links to it.

    One without an id takes its file's.
    """
    stage_link_updates(log, renames)
    for entry in [entry for entry in log.catalog.entries if entry.path in renames]:
        stem = get_stem(renames[entry.path].name)
        for form in (*log.catalog.json_forms.get(log.refresh_entry(entry), ()), entry):
            if form.stem == entry.stem:
                log.stage_record(
                    form.path,
                    log.read_text(form.path),
                    None if form.is_json else form.summary.dialect_name,
                    rename_form(form.path, stem),
                )
