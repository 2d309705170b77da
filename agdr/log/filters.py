"""The filters that `list` and `search` share."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from pathlib import Path, PurePosixPath

from agdr_model.fields import PROPOSED, STATUSES, SUPERSEDED
from agdr_model.findings import format_excerpt
lazy from agdr_md import get_label
lazy from agdr_model.json_values import iterate_scalars

from ..errors import create_usage_error
from ..io.paths import StrPath, find_repository_root, get_relative_path
from ..io.reading import read_bytes
from .catalog import LogEntry
from .decision_log import DecisionLog
lazy from .code_links import find_cited_ids, find_named_paths, is_path_mentioned

type Predicate = Callable[[LogEntry], object]
type Conditions = Mapping[str, str] | Sequence[str] | None  # by key, or as `KEY=VALUE`


@dataclass(frozen=True, kw_only=True)
class Filters:
    status: str | None = None
    in_force: bool = False
    since: str | date | None = None
    where: Conditions = None
    text: str | None = None
    due: bool = False
    path: StrPath | None = None
    limit: int | None = None

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 0:
            raise create_usage_error(f"invalid --limit {self.limit}; expected 0 or more")

    def select_entries(self, log: DecisionLog) -> list[LogEntry]:
        """Return the records that pass every filter but `limit`. One that cannot be read passes them all."""
        predicates = list(self._iterate_predicates(log))
        return [
            entry
            for entry in log.catalog.entries
            if entry.summary.errors or all(predicate(entry) for predicate in predicates)
        ]

    def _iterate_predicates(self, log: DecisionLog) -> Iterator[Predicate]:
        if self.status:
            yield _create_status_predicate(log, self.status.lower())
        if self.in_force:
            yield lambda entry: log.catalog.is_in_force(entry) is not False
        if self.due:
            today = date.today().isoformat()
            yield lambda entry: not entry.is_retired and entry.review_date and entry.review_date <= today
        if self.since:
            since = _parse_since(self.since)
            yield lambda entry: (entry.summary.date or entry.file_name.date or "") >= since
        for key, value in _parse_conditions(self.where):
            yield partial(_has_metadata_value, get_label(key, log.dialect.vocabulary), value)
        if self.text:
            words = self.text.casefold().split()
            yield lambda entry: all(
                map(f"{entry.title} {entry.source.read_text()}".casefold().__contains__, words)
            )
        if self.path:
            yield _create_path_predicate(log, Path(self.path))


def _create_status_predicate(log: DecisionLog, label: str) -> Predicate:
    if not log.dialect.get_status(label) and all(
        entry.status_label.lower() != label for entry in log.catalog.entries
    ):
        raise create_usage_error(
            f"no record can have the status {format_excerpt(label)}",
            f"try {', '.join(log.dialect.transitions)}",
        )

    def has_status(entry: LogEntry) -> bool:
        dialect, own_label = entry.dialect, entry.status_label.lower()
        if label == own_label or (
            label in STATUSES and label == entry.summary.status and (label != PROPOSED or entry.is_pending)
        ):
            return True
        if label == SUPERSEDED and not entry.summary.status and log.catalog.find_current_entry(entry):
            return True
        # "accepted" finds "Adopted" and "Akzeptiert", but not another status that the dialect distinguishes.
        is_distinct = own_label in map(str.lower, dialect.transitions) and label in map(
            str.lower, dialect.transitions
        )
        is_same_kind = dialect.is_rejection(label) == entry.summary.is_rejected
        return (
            bool(entry.summary.status)
            and label not in STATUSES
            and not is_distinct
            and is_same_kind
            and dialect.get_status(label) == entry.summary.status
        )

    return has_status


def _parse_since(value: str | date) -> str:
    text = str(value)
    with suppress(ValueError):
        return datetime.fromisoformat(text).date().isoformat()
    for date_format in ("%Y-%m", "%Y"):
        with suppress(ValueError):
            return date.strptime(text, date_format).isoformat()
    raise create_usage_error(f"invalid --since {format_excerpt(text)}; expected YYYY-MM-DD")


def _parse_conditions(conditions: Conditions) -> list[tuple[str, str]]:
    if isinstance(conditions, Mapping):
        return list(conditions.items())
    pairs = [
        condition.partition("=")
        for condition in ([conditions] if isinstance(conditions, str) else conditions or ())
    ]
    for key, separator, _ in pairs:
        if not separator or not key:
            raise create_usage_error(f"--where takes KEY=VALUE, not {format_excerpt(key)}")
    return [(key, value) for key, _, value in pairs]


def split_metadata_value(value: object) -> list[str]:
    """Return the items of a list, or of a comma-separated string."""
    return [
        item
        for text in iterate_scalars(value)
        for part in re.split(r"[,;、]", text)
        if (item := part.strip(" []@#"))
    ]


def _has_metadata_value(label: str, expected: str, entry: LogEntry) -> bool:
    aliases = {"deciders": "decision-makers", "decision-makers": "deciders", "tags": "labels", "tag": "tags"}
    value = entry.summary.metadata.get(label) or entry.summary.metadata.get(aliases.get(label, ""))
    items = [*iterate_scalars(value), *split_metadata_value(value)]
    return expected.strip(" @#").casefold() in map(str.casefold, items) or expected.casefold() in map(
        str.casefold, items
    )


def _create_path_predicate(log: DecisionLog, path: Path) -> Predicate:
    root = find_repository_root(log.directory.resolve()) or log.settings.root
    relative_path = PurePosixPath(get_relative_path(path, root))
    if relative_path.parts[:1] == ("..",) or (not path.exists() and (root / path).exists()):
        relative_path = PurePosixPath(path.as_posix())
    file = path if path.is_file() else root / relative_path
    text = read_bytes(file).decode(errors="replace") if file.is_file() else ""
    cited_entries = {
        entry for record_id in find_cited_ids(text) for entry in log.catalog.find_entries(record_id)
    }
    return lambda entry: (
        entry in cited_entries or is_path_mentioned(find_named_paths(entry, root), relative_path)
    )
