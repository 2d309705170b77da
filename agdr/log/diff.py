"""What changed in the decisions between a git revision and the working tree."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from agdr_md import Document
from agdr_model.codes import FindingCode
from agdr_model.comparison import compare, format_word_diff
from agdr_model.fields import FieldName
from agdr_model.findings import AgdrError, Finding, create_error, create_exception, create_warning, has_errors
from agdr_model.identifiers import format_id, get_number
from agdr_model.summary import RecordSummary

from ..io.paths import StrPath, find_repository_root, get_absolute_path, get_relative_path, is_inside
from ..io.reading import read_bytes
from ..io.sources import InputSource
from ..lint.baseline import BASELINE_FILE_NAME
from ..pairing import pair_by_keys
from ..runner import SERIAL_RUNNER, Runner
from .catalog import LogEntry
from .code_links import find_cited_ids, find_named_paths, is_path_mentioned
from .decision_log import DecisionLog, open_log
from .revisions import (
    AddedLine,
    find_log_at,
    list_changed_files,
    list_record_blobs,
    read_sources,
    resolve_commits,
)


class FieldChange(NamedTuple):
    """`field` is a JSON pointer, or "other content". `diff` is `[-removed-]{+added+}`."""

    field: str
    diff: str


class RecordChange(NamedTuple):
    """`old_path` is set if the file was renamed, and `old_status` if the status changed."""

    kind: Literal["added", "removed", "renamed", "changed", "reformatted"]
    name: str
    title: str | None
    path: str
    status: str | None
    old_path: str | None = None
    old_status: str | None = None
    fields: Sequence[FieldChange] = ()


class RelatedDecision(NamedTuple):
    """A decision in force that names the changed `files`, or that they cite."""

    name: str
    title: str | None
    path: str
    files: Sequence[str]


@dataclass
class LogDiff:
    ref: str
    base: str
    changes: list[RecordChange] = field(default_factory=list)
    related: list[RelatedDecision] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not has_errors(self.findings)


def diff(ref: str, *, dir: StrPath | None = None, runner: Runner = SERIAL_RUNNER) -> LogDiff:
    """Compare the log in the working tree with its merge base with `ref`.

    It is not `ok` if a new number is taken on `ref`.
    """
    log = open_log(dir, runner)
    root = find_repository_root(log.directory.resolve())
    if not root:
        raise create_exception(FindingCode.GIT_FAILED, "the log is not in a git repository", log.directory)
    commit, base = resolve_commits(root, ref)
    old_directory, old_blobs = find_log_at(log, root, base)
    # Only the records that differ from the working tree are read from git.
    entries_by_path = {entry.path: entry for entry in log.catalog.files if not entry.source.line}
    names, added_lines = list_changed_files(root, base)
    changed_paths = {get_absolute_path(root / name) for name in names}
    unchanged_paths = {
        path for path in old_blobs.keys() & entries_by_path.keys() if str(path.resolve()) not in changed_paths
    }
    old_entries = [
        LogEntry(entries_by_path[path].source, entries_by_path[path].summary) for path in unchanged_paths
    ]
    old_entries += _read_entries(
        log, root, {path: blob for path, blob in old_blobs.items() if path not in unchanged_paths}
    )
    old_entries = log.create_catalog(
        [entry for entry in old_entries if entry.source.is_record(entry.summary)]
    ).entries
    predecessors = pair_by_keys(log.catalog.entries, old_entries, _PAIRING_KEYS)
    result = LogDiff(ref, base)
    for entry in log.catalog.entries:
        if entry not in predecessors:
            result.changes.append(
                RecordChange("added", entry.name, entry.title, str(entry.path), entry.status_label or None)
            )
        elif entry.path not in unchanged_paths and (change := _compare_entries(predecessors[entry], entry)):
            result.changes.append(change)
    paired_entries = set(predecessors.values())
    result.changes += [
        RecordChange("removed", entry.name, entry.title, str(entry.path), entry.status_label or None)
        for entry in old_entries
        if entry not in paired_entries
    ]
    ref_blobs = list_record_blobs(log, log.directory, root, commit)
    added_paths = {entry.path for entry in log.catalog.entries if entry not in predecessors}
    # A file with the same name on both sides is the same record only if it has the same title.
    ref_entries = _read_entries(log, root, {path: ref_blobs[path] for path in added_paths & ref_blobs.keys()})
    ref_entries += [
        LogEntry(InputSource(path), RecordSummary(log.dialect.base_name))
        for path in ref_blobs
        if path not in added_paths
    ]
    result.findings += _report_taken_numbers(log, predecessors, ref_entries, old_blobs.keys(), ref)
    code_files = {
        name
        for name in names
        if not any(is_inside(root / name, directory) for directory in (log.directory, old_directory))
        and not name.endswith(BASELINE_FILE_NAME)
    }
    result.related += _find_related_decisions(log, root, sorted(code_files))
    result.findings += _report_stale_citations(
        log, root, [line for line in added_lines if line.path in code_files]
    )
    result.findings = [finding for finding in result.findings if finding.code not in log.settings.ignore]
    return result


def _read_entries(log: DecisionLog, root: Path, blobs: dict[Path, str]) -> list[LogEntry]:
    return (
        [LogEntry(source, source.read_summary()) for source in read_sources(log, root, blobs)]
        if blobs
        else []
    )


# Each returns a key that two versions of a record share, or None. The most reliable comes first.
_PAIRING_KEYS: tuple[Callable[[LogEntry], Hashable], ...] = (
    lambda entry: (entry.path, entry.key) if entry.source.line else entry.path,
    lambda entry: entry.file_name.slug and (entry.log_directory, entry.file_name.slug),
    lambda entry: entry.title,
    lambda entry: entry.summary.id and (entry.log_directory, entry.summary.id),
)


def _read_normalised_text(source: InputSource) -> str:
    with suppress(AgdrError):
        return source.read_text().replace("\r\n", "\n")
    return ""


def _compare_entries(old: LogEntry, new: LogEntry) -> RecordChange | None:
    old_path = str(old.path) if old.path != new.path else None
    change = RecordChange("renamed", new.name, new.title, str(new.path), new.status_label or None, old_path)
    if _read_normalised_text(old.source) == _read_normalised_text(new.source):
        return change if old_path else None
    old_document, new_document = old.source.try_parse_document(), new.source.try_parse_document()
    if not old_document or not new_document:
        return change._replace(
            kind="changed", fields=[FieldChange("other content", "one version cannot be read")]
        )
    differences = compare(old_document.record, new_document.record, exact=False)
    fields = [
        FieldChange(difference.field, difference.diff)
        for difference in differences
        if difference.top_field != FieldName.STATUS
    ]
    old_parts, new_parts = (_list_other_content(document) for document in (old_document, new_document))
    if Counter(old_parts) != Counter(new_parts):
        fields.append(
            FieldChange("other content", format_word_diff(" ".join(old_parts), " ".join(new_parts)))
        )
    has_new_status = (
        old.summary.status != new.summary.status or old.status_label.lower() != new.status_label.lower()
    )
    change = change._replace(
        old_status=(old.status_label or "none") if has_new_status else None, fields=fields
    )
    if old_path:
        return change
    return change._replace(kind="changed" if fields or has_new_status else "reformatted")


def _list_other_content(document: Document) -> list[str]:
    """Return the text of each unmapped part without marks. The status word is reported separately."""
    texts = (
        " ".join(re.sub(r"[*_`#|]|(?<!\S)>|(?<!\S)[-+](?=\s)", " ", part.identity).split())
        for part in document.iterate_unmapped_parts()
    )
    return [text for text in texts if not (text.startswith("status ") and len(text.split()) == 2)]


def _report_taken_numbers(
    log: DecisionLog,
    predecessors: dict[LogEntry, LogEntry],
    ref_entries: Sequence[LogEntry],
    base_paths: Collection[Path],
    ref: str,
) -> Iterator[Finding]:
    taken: dict[tuple[Hashable, int], list[LogEntry]] = defaultdict(list)
    for ref_entry in ref_entries:
        for number in ref_entry.numbers:
            taken[log.catalog.get_scope(ref_entry), number].append(ref_entry)
    current_paths = {entry.path for entry in log.catalog.files}
    for entry in log.catalog.entries:
        for number in entry.numbers - (predecessors[entry].numbers if entry in predecessors else set()):
            # A record that this branch has renamed or removed no longer takes its number.
            others = [
                other
                for other in taken[log.catalog.get_scope(entry), number]
                if (
                    other.stem != entry.stem
                    or (other.title not in (None, entry.title) and not entry.source.line)
                )
                and (other.path in current_paths or other.path not in base_paths)
            ]
            if others:
                message = f"{format_id(number)} is the number of {others[0].short_label} on {ref}"
                yield create_error(
                    FindingCode.NUMBER_TAKEN,
                    message,
                    line=entry.summary.id_line,
                    field="/id",
                    hint=f"run `agdr renumber {entry.path}`",
                    path=entry.path,
                )


def _find_related_decisions(log: DecisionLog, root: Path, names: Sequence[str]) -> Iterator[RelatedDecision]:
    if not names:
        return
    citing_files = defaultdict(set)
    for name in names:
        if (root / name).is_file(follow_symlinks=False):
            for record_id in find_cited_ids(read_bytes(root / name).decode(errors="replace")):
                citing_files[get_number(record_id)].add(name)
    paths = [PurePosixPath(name) for name in names]
    for entry in log.catalog.entries:
        if log.catalog.is_in_force(entry) is not False:
            named_paths = find_named_paths(entry, root)
            files = {str(path) for path in paths if is_path_mentioned(named_paths, path)}.union(
                *(citing_files[number] for number in entry.numbers)
            )
            if files:
                yield RelatedDecision(entry.name, entry.title, str(entry.path), sorted(files))


def _report_stale_citations(log: DecisionLog, root: Path, lines: Sequence[AddedLine]) -> Iterator[Finding]:
    for line in lines:
        for record_id in dict.fromkeys(find_cited_ids(line.text)):
            entries = log.catalog.find_entries(record_id)
            if not entries:
                message = f"this line cites {record_id}, which is not in the log"
            elif all(
                log.catalog.is_in_force(entry) is False
                and (entry.is_retired or log.catalog.get_successors(entry))
                for entry in entries
            ):
                current = log.catalog.find_current_entry(entries[0])
                state = (
                    f"superseded; {current.name} is in force" if current else entries[0].status_label.lower()
                )
                message = f"this line cites {entries[0].name}, which is {state}"
            else:
                continue
            yield create_warning(
                FindingCode.STALE_CITATION,
                message,
                line=line.number,
                path=get_relative_path(root / line.path, Path.cwd()),
            )
