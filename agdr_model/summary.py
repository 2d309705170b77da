"""What a log needs to know of a record. It holds only JSON values, and needs no Pydantic."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .codes import FindingCode
from .fields import FieldName, Status
from .findings import Finding
from .relations import Link

_EVIDENCE_BY_FIELD: dict[str, int] = {
    FieldName.ID: 1,
    FieldName.STATUS: 1,
    FieldName.CONTEXT: 1,
    FieldName.OPTIONS_CONSIDERED: 1,
    FieldName.CONSEQUENCES: 1,
    FieldName.DECISION: 2,
    FieldName.Y_STATEMENT: 2,
}


class RecordSummary(NamedTuple):
    """The result of the first reading stage. An unreadable record has only `id` and `errors`."""

    dialect_name: str
    id: str | None = None
    title: str | None = None
    status: Status | None = None
    status_label: str = ""  # the source's status word, or the text that maps to no status
    is_rejected: bool = False  # retired without having been in force
    date: str | None = None
    links: Mapping[Link, int] = frozendict()  # with the line of each
    metadata: Mapping[str, Any] = frozendict()  # by normalised key
    id_line: int = 1
    status_line: int = 1
    errors: tuple[Finding, ...] = ()
    evidence: int = 0  # the result of `compute_evidence`
    link_urls: Mapping[str, str] = frozendict()  # by target, of links to another directory or host


def compute_evidence(present_fields: Iterable[str]) -> int:
    """Return a score for how much a file with `present_fields` resembles a record."""
    return sum(_EVIDENCE_BY_FIELD.get(field, 0) for field in present_fields)


def encode_summary(summary: RecordSummary) -> list[Any]:
    """Return `summary` as a JSON array."""
    links = [[*link, line] for link, line in summary.links.items()]
    changes = {"links": links, "metadata": dict(summary.metadata), "link_urls": dict(summary.link_urls)}
    return list((summary._asdict() | changes).values())


def decode_summary(values: Sequence[Any]) -> RecordSummary:
    summary: Any = RecordSummary(*values)
    links = {Link(relation, target): line for relation, target, line in summary.links}
    errors = tuple(decode_findings(summary.errors))
    return RecordSummary(*values)._replace(links=links, errors=errors)


def decode_findings(arrays: Iterable[Sequence[Any]]) -> list[Finding]:
    return [Finding(FindingCode(code), *values) for code, *values in arrays]
