"""The number and the file name of a new record."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from agdr_md import find_record_links
from agdr_model.identifiers import (
    MARKDOWN_SUFFIXES,
    create_slug,
    format_id,
    get_number,
    get_record_name,
    parse_file_name,
    replace_number,
)

from ..io.git import list_files_ever_added
from ..io.paths import get_log_directory, has_own_directory
from ..io.reading import read_text
from ..io.record_names import is_template_name
from ..settings import USUAL_DIRECTORIES
from .catalog import LogEntry
from .decision_log import DecisionLog
from .index_file import find_index_file


def find_latest_entry(log: DecisionLog) -> LogEntry | None:
    """Return the last record that is named as most of the log is: by number, or by date."""
    entries = [entry for entry in log.list_own_entries() if not entry.source.line]
    numbered = [entry for entry in entries if entry.file_name.id]
    dated = [entry for entry in entries if entry.file_name.date]
    if len(dated) > len(numbered):
        return max(dated, key=lambda entry: entry.file_name.date or "")
    if not numbered:
        return None
    (series, _), *_ = Counter(entry.file_name.series for entry in numbered).most_common(1)
    return max(
        (entry for entry in numbered if entry.file_name.series == series),
        key=lambda entry: max(entry.numbers),
    )


def find_next_id(log: DecisionLog) -> str:
    """Return the id after the highest in the records, the file names, the index and git."""
    entries_by_directory = defaultdict(set)
    for entry in log.catalog.files:
        entries_by_directory[entry.log_directory].update(entry.numbers)
    numbers = entries_by_directory.pop(log.directory, set())
    # A subdirectory that repeats one of the log's numbers is another log. Any other continues this one.
    shared_directories = {
        directory
        for directory, others in entries_by_directory.items()
        if log.settings.join_subfolders or numbers.isdisjoint(others)
    }
    numbers = numbers.union(*(entries_by_directory[directory] for directory in shared_directories))
    index_path = find_index_file(log)
    paths = (
        [Path(link) for link, _ in find_record_links(read_text(index_path)) if "../" not in link]
        if index_path.exists()
        else []
    )
    paths += list_files_ever_added(log.directory, _list_former_directories(log))
    paths += [Path(name) for name in os.listdir(log.directory)]  # noqa: PTH208
    other_logs = entries_by_directory.keys() - shared_directories
    highest = max(numbers, default=0)
    return format_id(max([highest, *_iterate_higher_numbers(log, set(paths), highest, other_logs)]) + 1)


def _list_former_directories(log: DecisionLog) -> list[Path]:
    """Return the usual log directories that do not exist now, if `log` is the project's own."""
    project_log = log.settings.find_log_directory()
    if not project_log or project_log.resolve() != log.directory.resolve():
        return []
    return [path for name in USUAL_DIRECTORIES if not (path := log.settings.root / name).exists()]


def _iterate_higher_numbers(
    log: DecisionLog, paths: Iterable[Path], minimum: int, other_logs: set[Path]
) -> Iterable[int]:
    for path in paths:
        record_id = parse_file_name(get_record_name(path)).id
        if (
            not record_id
            or get_number(record_id) <= minimum
            or path.suffix not in (*MARKDOWN_SUFFIXES, ".json", ".rst", ".adoc")
        ):
            continue
        if get_log_directory(log.directory / path) not in other_logs and not is_template_name(
            get_record_name(path), log.settings.registry
        ):
            yield get_number(record_id)


def create_record_slug(log: DecisionLog, title: str) -> str:
    """Return the slug of `title`. One that is cut short does not end in a word such as "for"."""
    words = create_slug(title, max_words=log.dialect.max_slug_words or None).split("-")
    if "-".join(words) != create_slug(title, len(title) * 4):
        while len(words) > 1 and words[-1] in log.dialect.vocabulary.get_words("stop_words"):
            words.pop()
    return "-".join(words)


def choose_record_path(log: DecisionLog, record_id: str | None, title: str) -> Path:
    """Return the path of a new record, named like the log's latest one.

    `record_id` is None in a log named by date.
    """
    slug = create_record_slug(log, title)
    if is_template_name(f"0001-{slug}", log.settings.registry):
        slug += "-choice"  # every command would skip the file as a template
    latest = find_latest_entry(log)
    has_own_names = (
        log.dialect.name != log.dialect.base_name
        and log.dialect.file_name != log.settings.registry.get_dialect(log.dialect.base_name).file_name
    )
    if record_id and (not latest or has_own_names or latest.is_json):
        return log.directory / log.dialect.format_file_name(record_id, slug)
    if not latest:
        return log.directory / f"{slug}.md"
    prefix = latest.stem.removesuffix(latest.file_name.slug)
    if record_id:
        prefix = replace_number(prefix, record_id)
    else:
        prefix = re.sub(
            r"\d{4}(-?)\d\d-?\d\d",
            lambda old: date.today().strftime(f"%Y{old[1]}%m{old[1]}%d"),
            prefix,
            count=1,
        )
    separator = prefix[len(prefix.rstrip("-_. ")) :].strip()[:1] or "-"
    stem = (
        prefix.rstrip("-_. ")
        + separator
        + (slug.replace("-", "_") if "_" in latest.file_name.slug and separator == "_" else slug)
    )
    if has_own_directory(latest.path):
        return log.directory / stem / latest.path.name
    return log.directory / (stem + latest.path.suffix)
