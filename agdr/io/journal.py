"""Changes several files so that a killed change is either completed or undone by the next writer.

The journal lists the steps. It is written under its prepared name, and renaming it commits the change.
"""

import json
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, create_error

from ..errors import report_write_failure
from .lock import lock_directory
from .paths import get_relative_path, is_inside
from .reading import read_bytes
from .writing import TEMPORARY_SUFFIX, create_token, replace_file, resolve_symlink, stage_file

PENDING_SUFFIX = ".agdr-pending"
_PREPARED_NAME = f".prepared{PENDING_SUFFIX}"
_COMMITTED_NAME = f".committed{PENDING_SUFFIX}"


class Journal(NamedTuple):
    """Paths are relative to the log directory. `operation` identifies the call that made the change."""

    token: str
    operation: str
    subject: str
    writes: dict[str, int | None]  # the checksum of each target before the change; None if it was absent
    renames: dict[str, str]

    def iterate_staged_files(self, directory: Path) -> Iterable[tuple[Path, Path, int | None]]:
        for index, (name, checksum) in enumerate(self.writes.items()):
            target = directory / name
            yield target.with_name(f".{self.token}-{index}{PENDING_SUFFIX}"), target, checksum


def _compute_file_checksum(path: Path) -> int | None:
    return zlib.crc32(read_bytes(path)) if path.exists() else None


def commit_changes(
    directory: Path, texts: Mapping[Path, str], renames: Mapping[Path, Path], operation: str, subject: Path
) -> list[Path]:
    """Write `texts`, then rename. Return the changed paths. The caller holds the lock of `directory`."""
    old_data = {path: read_bytes(path) if path.exists() else None for path in texts}
    new_data = {path: text.encode() for path, text in texts.items() if text.encode() != old_data[path]}
    if not new_data and not renames:
        return []
    real_directory = directory.resolve()
    journal = Journal(
        create_token(),
        operation,
        get_relative_path(subject, directory),
        {
            get_relative_path(path.resolve(), real_directory): _compute_file_checksum(path)
            for path in new_data
        },
        {
            get_relative_path(old, directory): get_relative_path(new, directory)
            for old, new in renames.items()
        },
    )
    try:
        with report_write_failure(directory):
            stage_file(directory / _PREPARED_NAME, json.dumps(journal).encode(), directory / _PREPARED_NAME)
        for (temporary_path, target, _), (path, data) in zip(
            journal.iterate_staged_files(real_directory), new_data.items(), strict=True
        ):
            with report_write_failure(path):
                target.parent.mkdir(parents=True, exist_ok=True)
                stage_file(target, data, temporary_path)
        with report_write_failure(directory):
            (directory / _PREPARED_NAME).replace(directory / _COMMITTED_NAME)
            _apply_journal(real_directory, journal)
    except BaseException:
        _roll_back({path: old_data[path] for path in new_data}, renames)
        raise
    finally:
        _discard_journal(real_directory, journal)
    return list(dict.fromkeys([*(renames.get(path, path) for path in new_data), *renames.values()]))


def _apply_journal(directory: Path, journal: Journal) -> list[Path]:
    """Perform the remaining steps. Return the targets that are skipped because their checksum has changed."""
    skipped_paths = []
    for temporary_path, target, checksum in journal.iterate_staged_files(directory):
        if not temporary_path.is_file(follow_symlinks=False):
            continue
        if _compute_file_checksum(target) == checksum:
            temporary_path.replace(target)
        else:
            skipped_paths.append(target)
    for old_name, new_name in journal.renames.items():
        old_path, new_path = _get_renamed_entries(directory / old_name, directory / new_name)
        is_in_log = is_inside(old_path.parent, directory) and is_inside(new_path.parent, directory)
        if (
            is_in_log
            and old_path.exists(follow_symlinks=False)
            and not new_path.exists(follow_symlinks=False)
        ):
            old_path.rename(new_path)
    return skipped_paths


def _get_renamed_entries(old_path: Path, new_path: Path) -> tuple[Path, Path]:
    """Return the two files, or their directories if the record is named after its directory."""
    return (old_path.parent, new_path.parent) if old_path.name == new_path.name else (old_path, new_path)


def _roll_back(old_data: Mapping[Path, bytes | None], renames: Mapping[Path, Path]) -> None:
    with suppress(OSError):
        for old_path, new_path in map(_get_renamed_entries, renames, renames.values(), strict=True):
            if not old_path.exists(follow_symlinks=False):
                new_path.rename(old_path)
        for path, data in old_data.items():
            if data is None:
                path.unlink(missing_ok=True)
            elif read_bytes(path) != data:
                replace_file(resolve_symlink(path), data)


def _discard_journal(directory: Path, journal: Journal) -> None:
    temporary_paths = [temporary_path for temporary_path, _, _ in journal.iterate_staged_files(directory)]
    for path in (*temporary_paths, directory / _PREPARED_NAME, directory / _COMMITTED_NAME):
        with suppress(OSError):
            if path.exists(follow_symlinks=False):
                path.unlink()


def _read_journal(path: Path) -> Journal | None:
    if path.is_file(follow_symlinks=False):
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            journal = Journal(*json.loads(read_bytes(path)))
            names = (
                journal.operation,
                journal.subject,
                *journal.writes.keys(),
                *journal.renames.keys(),
                *journal.renames.values(),
            )
            if re.fullmatch("[0-9a-f]+", journal.token) and all(
                isinstance(name, str) and "\0" not in name for name in names
            ):
                return journal
    return None


def find_leftover_files(directory: Path, suffixes: tuple[str, ...] = (PENDING_SUFFIX,)) -> list[Path]:
    return sorted(
        path
        for path in directory.glob(".*")
        if path.name.endswith(suffixes) and not path.is_dir(follow_symlinks=False)
    )


def recover_directory(directory: Path) -> Journal | None:
    """Complete or undo an interrupted change. Return it if it was completed. The caller holds the lock."""
    leftover_paths = find_leftover_files(directory, (PENDING_SUFFIX, TEMPORARY_SUFFIX))
    if not leftover_paths:
        return None
    with report_write_failure(directory):
        committed = _read_journal(directory / _COMMITTED_NAME)
        skipped_paths = _apply_journal(directory.resolve(), committed) if committed else []
        if journal := committed or _read_journal(directory / _PREPARED_NAME):
            _discard_journal(directory.resolve(), journal)
        for path in leftover_paths:
            path.unlink(missing_ok=True)
    if skipped_paths:
        message = "the file was edited after a change to the log was interrupted, so it lacks that change"
        hint = "the other files have it; run the interrupted command again"
        raise AgdrError(
            create_error(
                FindingCode.INTERRUPTED_CHANGE,
                message,
                hint=hint,
                path=directory / get_relative_path(path, directory.resolve()),
            )
            for path in skipped_paths
        )
    return committed


def recover_directories(directories: Iterable[Path]) -> None:
    for directory in dict.fromkeys(directories):
        if find_leftover_files(directory, (PENDING_SUFFIX, TEMPORARY_SUFFIX)):
            with lock_directory(directory):
                recover_directory(directory)
