"""Gives a record whose number is duplicated the next free one."""

import re
from functools import partial
from pathlib import Path

from agdr_model.codes import FindingCode
from agdr_model.findings import create_exception, create_warning
from agdr_model.identifiers import (
    format_id,
    get_number,
    get_record_name,
    parse_file_name,
    parse_title_number,
    replace_number,
)
from agdr_model.record import PartialRecord

from ..io.git import list_files_on_other_refs
from ..io.paths import StrPath, get_log_directory, has_own_directory
from ..runner import SERIAL_RUNNER, Runner
from .catalog import LogEntry
from .index_file import find_index_file
from .numbering import find_next_id
from .renaming import create_mention_pattern, list_markdown_files, rename_form, stage_link_updates
from .transaction import Change, LogTransaction, open_log_transaction


def renumber(file: StrPath, *, dir: StrPath | None = None, runner: Runner = SERIAL_RUNNER) -> Change:
    """Rename the file, change its id and update the links to it. Mentions without a link are reported."""
    path = Path(file)
    has_directory = path.is_file() or (len(path.parts) > 1 and get_log_directory(path).is_dir())
    with open_log_transaction(
        dir or (get_log_directory(path) if has_directory else None),
        runner,
        repr(("renumber", path.parts[-2:] if has_own_directory(path) else path.name)),
    ) as log:
        if change := log.get_recovered_change():
            return change
        entry = log.find_entry(str(path), prefers_own=True)
        shared_numbers = _find_shared_numbers(log, entry)
        if not shared_numbers:
            raise create_exception(
                FindingCode.ILLEGAL_MOVE,
                f"no other record has the number of {entry.name}, so it keeps it",
                entry.path,
            )
        # A number that is mistyped only inside the record is replaced by that of its file.
        file_id = entry.file_name.id
        new_id = file_id if file_id and get_number(file_id) not in shared_numbers else find_next_id(log)
        new_stem = replace_number(entry.stem, new_id) if file_id else entry.stem

        def get_new_path(form_path: Path) -> Path:
            return rename_form(
                form_path,
                replace_number(get_record_name(form_path), new_id) if file_id else get_record_name(form_path),
            )

        if new_stem != entry.stem:
            stage_link_updates(log, {entry.path: get_new_path(entry.path)})
        changed = log.edit_record(entry, partial(_replace_id, record_id=new_id), rename=get_new_path)
        _report_mentions(log, format_id(shared_numbers[0]), changed)
        return log.commit_changes(changed.path)


def _find_shared_numbers(log: LogTransaction, entry: LogEntry) -> list[int]:
    """Return the numbers of `entry` that another record has, in the log or on another branch."""
    scope = log.catalog.get_scope(entry)
    shared_numbers = [
        number
        for number in sorted(entry.numbers)
        if any(
            other is not entry and log.catalog.get_scope(other) == scope
            for other in log.catalog.find_entries(format_id(number))
        )
    ]
    file_id = entry.file_name.id
    if shared_numbers or not file_id:
        return shared_numbers
    names = (get_record_name(path) for path in list_files_on_other_refs(entry.log_directory))
    return (
        [get_number(file_id)]
        if any(name != entry.stem and parse_file_name(name).id == file_id for name in names)
        else []
    )


def _replace_id(record: PartialRecord, record_id: str) -> PartialRecord:
    title = record.title
    title_id, end = parse_title_number(title or "", loose=True)
    if title and title_id and title_id == record.id:
        title = replace_number(title[:end], record_id) + title[end:]
    return record.model_copy(update={"id": record_id, "title": title})


def _report_mentions(log: LogTransaction, record_id: str, renumbered: LogEntry) -> None:
    excluded_paths = {
        *(entry.path for entry in log.catalog.find_entries(record_id)),
        find_index_file(log),
        *(Path(finding.path or "") for finding in log.findings),
    }
    # A mention in a link or in a file's name says which record it means.
    pattern = re.compile(rf"\[[^\[\]\n]*\]\([^()\s]*\)|({create_mention_pattern(record_id)})(?!-\w)")
    for path in (path for path in list_markdown_files(log) if path not in excluded_paths):
        for line, text in enumerate(log.read_text(path).split("\n"), 1):
            if any(match[1] for match in pattern.finditer(text)):
                message = f"this mention of {record_id} may mean {renumbered.name} now, and is left as it is"
                log.findings.append(
                    create_warning(
                        FindingCode.UNATTRIBUTED_MENTION, message, line=line, path=log.renames.get(path, path)
                    )
                )
