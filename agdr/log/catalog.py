"""The records of a log, and the links between them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from agdr_md import Dialect
from agdr_model.fields import DEPRECATED, PROPOSED, SUPERSEDED, Status
from agdr_model.findings import Finding
from agdr_model.identifiers import (
    ID_PREFIX,
    FileName,
    get_number,
    get_record_name,
    is_record_id,
    parse_file_name,
    remove_own_id,
)
from agdr_model.relations import SUPERSEDED_BY, SUPERSEDES
from agdr_model.summary import RecordSummary, decode_summary, encode_summary
lazy from agdr_md import parse_date

from ..io.cache import map_cached
from ..io.paths import get_log_directory, get_record_key
from ..io.sources import InputSource
from ..runner import Runner
from ..settings import Settings

PREVIOUS_STATUS_KEY = "previous-status"


class LogEntry:
    """A record's source with its summary. Entries compare by identity."""

    def __init__(self, source: InputSource, summary: RecordSummary) -> None:
        self.source: InputSource = source
        self.summary: RecordSummary = summary
        self.path: Path = source.path
        self.is_json = source.is_json
        self.stem = get_record_name(source.path)
        self.file_name: FileName = parse_file_name("" if source.line else self.stem)
        self.log_directory: Path = source.path.parent if source.line else get_log_directory(source.path)
        # The key is what a link names.
        self.key: str = summary.id or (f"{self.stem}:{source.line}" if source.line else self.stem)
        self.numbers = {get_number(record_id) for record_id in (summary.id, self.file_name.id) if record_id}

    @property
    def dialect(self) -> Dialect:
        return self.source.registry.get_dialect(self.summary.dialect_name)

    @property
    def name(self) -> str:
        """The id as people write it in the record's dialect."""
        if self.file_name.series and self.summary.id == self.file_name.id:
            return self.stem.removesuffix(self.file_name.slug).rstrip("-_. ")
        return self.key if self.dialect.follows_specification else self.key.replace(ID_PREFIX, "ADR-")

    @property
    def title(self) -> str | None:
        """The title without the record's id."""
        return self.summary.title and remove_own_id(self.summary.title, self.summary.id)

    @property
    def short_label(self) -> str:
        name = (
            self.path.name
            if self.log_directory == self.path.parent
            else f"{self.path.parent.name}/{self.path.name}"
        )
        return f"{name}:{self.source.line}" if self.source.line else name

    @property
    def errors(self) -> list[Finding]:
        return self.source.locate_findings(self.summary.errors)

    @property
    def status_label(self) -> str:
        """The record's own status word, or the dialect's if that does not give the status."""
        status, label = self.summary.status, self.summary.status_label
        if not status:
            return label
        is_default = label.lower() == self.dialect.status_labels[status].lower()
        if is_default and self.dialect.workflow.appends_status and status == SUPERSEDED:
            return self.dialect.status_labels[status]  # as the frontmatter has it, not the appended line
        return (
            label
            if is_default or self.dialect.get_status(label) == status
            else self.dialect.status_labels[status]
        )

    @property
    def is_pending(self) -> bool:
        return (
            self.summary.status == PROPOSED
            and self.summary.status_label.lower() != self.dialect.workflow.approval_status.lower()
        )

    @property
    def is_retired(self) -> bool:
        return self.summary.status in (SUPERSEDED, DEPRECATED)

    @property
    def has_taken_effect(self) -> bool:
        """False for a proposal, and for a record that was turned down."""
        is_discarded_draft = self.dialect.workflow.approval_status and self.summary.status == DEPRECATED
        was_proposal = self.summary.status == SUPERSEDED and self.previous_status == PROPOSED
        return not (self.is_pending or self.summary.is_rejected or is_discarded_draft or was_proposal)

    @property
    def previous_status(self) -> Status | None:
        """The status before a supersession by a proposal, unless the record was in force."""
        label = self.summary.metadata.get(PREVIOUS_STATUS_KEY)
        return self.dialect.get_status(str(label)) if label else None

    @cached_property
    def review_date(self) -> str | None:
        value = self.summary.metadata.get("review-by")
        timestamp = parse_date(value, self.dialect.vocabulary)[0] if isinstance(value, str) else None
        return timestamp and timestamp[:10]

    def get_targets(self, relation: str) -> list[str]:
        return [link.target for link in self.summary.links if link.relation == relation]


def _summarize_source(source: InputSource) -> list[Any]:
    return encode_summary(source.read_summary())


def read_entries(sources: Sequence[InputSource], settings: Settings, runner: Runner) -> list[LogEntry]:
    """Return an entry for each of `sources` that is a record."""
    summaries = map(decode_summary, map_cached("summary", _summarize_source, sources, settings, runner))
    return [
        LogEntry(source, summary)
        for source, summary in zip(sources, summaries, strict=True)
        if source.is_record(summary)
    ]


class Catalog:
    """`entries` has each record once: its JSON form counts only if there is no Markdown.

    Numbers are unique within a scope: one directory and one file name prefix.
    """

    def __init__(self, files: Iterable[LogEntry], *, joins_subdirectories: bool = False) -> None:
        self.files = list(files)
        self.joins_subdirectories = joins_subdirectories
        self.json_forms: dict[LogEntry, list[LogEntry]] = defaultdict(list)
        self.entries = sorted(self._merge_json_forms(), key=self._get_sort_key)
        self._entries_by_name: dict[int | str, list[LogEntry]] = defaultdict(list)
        for entry in self.entries:
            names: list[int | str] = [entry.key if entry.source.line else entry.stem, *entry.numbers]
            for name in names:
                self._entries_by_name[name].append(entry)
        self._successors: dict[LogEntry, list[LogEntry]] = defaultdict(list)
        self.supersessions: list[tuple[LogEntry, LogEntry]] = []  # each successor with its predecessor
        for entry in self.entries:
            for link in entry.summary.links:
                if link.relation in (SUPERSEDES, SUPERSEDED_BY) and (
                    other := self.resolve_link(entry, link.target)
                ):
                    self._add_supersession(
                        *((entry, other) if link.relation == SUPERSEDES else (other, entry))
                    )

    @cached_property
    def entries_by_location(self) -> dict[str, LogEntry]:
        return {entry.source.location: entry for entry in self.entries}

    def _merge_json_forms(self) -> list[LogEntry]:
        """Return the entries without each JSON form, which matches its Markdown by name, or id and title."""
        if not any(entry.is_json for entry in self.files):
            return self.files
        markdown_entries: dict[Hashable, LogEntry] = {}
        for entry in reversed(self.files):
            for key in (
                ()
                if entry.is_json
                else (entry.stem, entry.summary.id, (entry.summary.id, entry.summary.title))
            ):
                markdown_entries[self._get_directory(entry), key] = entry
        entries: list[LogEntry] = []
        for entry in self.files:
            keys: list[Hashable] = [entry.stem] if entry.is_json else []
            if entry.is_json and entry.summary.id:
                keys.append(
                    (entry.summary.id, entry.summary.title) if entry.file_name.slug else entry.summary.id
                )
            matches = [
                markdown_entries[scoped_key]
                for key in keys
                if (scoped_key := (self._get_directory(entry), key)) in markdown_entries
            ]
            (self.json_forms[matches[0]] if matches else entries).append(entry)
        return entries

    def _get_directory(self, entry: LogEntry) -> Path | None:
        return None if self.joins_subdirectories else entry.log_directory

    def get_scope(self, entry: LogEntry) -> Hashable:
        return self._get_directory(entry), entry.file_name.series

    def _get_sort_key(self, entry: LogEntry) -> tuple[Any, ...]:
        directory = self._get_directory(entry)
        return (
            str(directory),
            entry.file_name.series,
            not entry.numbers,
            min(entry.numbers, default=0),
            entry.stem,
            entry.source.line or 0,
        )

    def _add_supersession(self, successor: LogEntry, predecessor: LogEntry) -> None:
        if successor not in self._successors[predecessor]:
            self._successors[predecessor].append(successor)
            self.supersessions.append((successor, predecessor))

    def find_entries(self, target: str) -> list[LogEntry]:
        """Return the records that an id or a file stem may mean."""
        return self._entries_by_name.get(get_number(target) if is_record_id(target) else target, [])

    def resolve_link(self, origin: LogEntry, target: str) -> LogEntry | None:
        """Return the record that a link from `origin` names.

        That is the one at the link's path, or one in the scope of `origin`, or else the only other one.
        """
        candidates = self.find_entries(target)
        url = origin.summary.link_urls.get(target, "")
        if "://" in url:  # it may be in another repository
            candidates = [entry for entry in candidates if entry.stem == get_record_name(PurePosixPath(url))]
        elif url:
            key = get_record_key(origin.path.parent / url)
            candidates = [entry for entry in candidates if get_record_key(entry.path) == key] or candidates
        if len(candidates) < 2:
            return candidates[0] if candidates else None
        scope = self.get_scope(origin)
        return next((entry for entry in candidates if self.get_scope(entry) == scope), None) or next(
            (entry for entry in candidates if entry.log_directory == origin.log_directory), None
        )

    def get_successors(self, entry: LogEntry) -> list[LogEntry]:
        """Return the records that supersede `entry`, as either side says."""
        return self._successors.get(entry, [])

    def has_link(self, entry: LogEntry, other: LogEntry, relation: str | None = None) -> bool:
        return any(
            relation in (None, link.relation) and other in self.find_entries(link.target)
            for link in entry.summary.links
        )

    def list_later_entries(self, entry: LogEntry) -> list[LogEntry]:
        """Return the records to which a chain of supersessions leads from `entry`, the nearest first."""
        later_entries = list(self.get_successors(entry))
        seen = set(later_entries)
        for later in later_entries:
            new_entries = [successor for successor in self.get_successors(later) if successor not in seen]
            seen.update(new_entries)
            later_entries += new_entries
        return later_entries

    def is_in_force(self, entry: LogEntry) -> bool | None:
        """Return whether the decision holds now, or None if it has no known status and no successor."""
        successors = self.get_successors(entry)
        if (
            entry.summary.status == DEPRECATED
            or entry.is_pending
            or any(successor.has_taken_effect for successor in successors)
        ):
            return False
        if entry.summary.status == SUPERSEDED:
            # It holds until a successor takes effect, if it held before.
            return bool(successors) and entry.previous_status not in (PROPOSED, DEPRECATED)
        return True if entry.summary.status else None

    def find_current_entry(self, entry: LogEntry) -> LogEntry | None:
        """Return the record in force that has replaced `entry`, directly or through others."""
        if self.is_in_force(entry) is False:
            return next(
                (later for later in self.list_later_entries(entry) if self.is_in_force(later) is not False),
                None,
            )
        return None

    def find_supersession_loops(self) -> list[LogEntry]:
        """Return the records that are on a loop of supersessions."""
        remaining_counts = {entry: len(self.get_successors(entry)) for entry in self.entries}
        predecessors = defaultdict(list)
        for successor, predecessor in self.supersessions:
            predecessors[successor].append(predecessor)
        # Removing the records without a successor, repeatedly, leaves only loops and what leads into them.
        removable = [entry for entry, count in remaining_counts.items() if not count]
        while removable:
            for predecessor in predecessors.get(removable.pop(), ()):
                remaining_counts[predecessor] -= 1
                if not remaining_counts[predecessor]:
                    removable.append(predecessor)
        return [
            entry
            for entry, count in remaining_counts.items()
            if count and entry in self.list_later_entries(entry)
        ]
