"""The unsafe fix: gives misnamed records the file names of their dialect."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from agdr_model.codes import FindingCode
from agdr_model.findings import Finding, create_note
from agdr_model.identifiers import MAX_SLUG_LENGTH, create_slug, format_id, get_number, get_stem

from ..io.paths import get_log_directory, has_own_directory
from ..io.sources import InputSource
from ..log.numbering import find_next_id
from ..log.renaming import rename_form, stage_renames
from ..log.transaction import LogTransaction, open_log_transaction
from ..runner import Runner
from ..settings import Settings
from .hints import UNSAFE_FIX_HINT
from .record_results import check_source
from .validation import is_ignored


def rename_misnamed_records(
    sources: Sequence[InputSource], settings: Settings, runner: Runner, *, is_dry_run: bool
) -> tuple[dict[Path, Path], list[Finding]]:
    """Rename each record that breaks a file name rule, with the links to it.

    Return the new paths and a note for each.
    """
    paths_by_directory = defaultdict(list)
    for source in sources:
        if source.has_own_file and not has_own_directory(source.path):
            findings = source.locate_findings(check_source(source))
            if any(
                finding.hint == UNSAFE_FIX_HINT and not is_ignored(finding, settings, ())
                for finding in findings
            ):
                paths_by_directory[get_log_directory(source.path)].append(source.path)
    new_paths: dict[Path, Path] = {}
    notes = []
    for directory, paths in paths_by_directory.items():
        with open_log_transaction(
            directory, runner, f"fix {paths}", settings=settings, is_read_only=is_dry_run
        ) as transaction:
            renames = _choose_names(transaction, paths)
            if not is_dry_run:
                stage_renames(transaction, renames)
                notes += transaction.commit_changes(directory, creates_index=False).findings
        new_paths |= renames
    verb = "would rename" if is_dry_run else "renamed"
    return new_paths, notes + [
        create_note(FindingCode.RENAMED, f"{verb} the file to {new.name}", path=old)
        for old, new in new_paths.items()
    ]


def _choose_names(transaction: LogTransaction, paths: Sequence[Path]) -> dict[Path, Path]:
    entries = [entry for entry in transaction.catalog.entries if entry.path in paths]
    next_number = get_number(find_next_id(transaction))
    renames: dict[Path, Path] = {}
    for entry in sorted(entries, key=lambda entry: (entry.source.get_sort_date(entry.summary), entry.stem)):
        record_id = entry.file_name.id or entry.summary.id
        if not record_id:
            record_id = format_id(next_number)
            next_number += 1
        max_length = MAX_SLUG_LENGTH if entry.dialect.workflow.has_short_slugs else 4 * MAX_SLUG_LENGTH
        slug = create_slug(entry.file_name.slug or entry.title or "", max_length)
        new_path = rename_form(entry.path, get_stem(entry.dialect.format_file_name(record_id, slug)))
        if not new_path.exists(follow_symlinks=False) and new_path not in renames.values():
            renames[entry.path] = new_path
    return renames
