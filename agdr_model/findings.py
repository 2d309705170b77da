"""The diagnostic type, and the exception that carries diagnostics."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from .codes import FindingCode

Severity = Literal["error", "warning", "note"]


class Finding(NamedTuple):
    """A diagnostic with its location and remedy. `field` is a JSON pointer; `line` counts from 1."""

    code: FindingCode
    severity: Severity
    message: str
    path: str | None = None
    line: int | None = None
    field: str | None = None
    hint: str | None = None

    def with_severity(self, severity: Severity) -> Finding:
        return self._replace(severity=severity)

    @property
    def location(self) -> str:
        """`path:line`, or the path alone if the line is unknown."""
        path = self.path or "<text>"
        return f"{path}:{self.line}" if self.line else path

    @property
    def top_field(self) -> str:
        """The first token of the JSON pointer, or an empty string."""
        return (self.field or "/").split("/")[1]

    def __str__(self) -> str:
        hint = f"\n  hint: {self.hint}" if self.hint else ""
        return f"{self.location}: {self.severity}[{self.code}] {self.message}{hint}"


class FindingFactory(NamedTuple):
    """Creates findings of one severity."""

    severity: Severity

    def __call__(
        self,
        code: FindingCode,
        message: str,
        *,
        line: int | None = None,
        field: str | None = None,
        hint: str | None = None,
        path: object = None,
    ) -> Finding:
        return Finding(code, self.severity, message, None if path is None else str(path), line, field, hint)


create_error = FindingFactory("error")
create_warning = FindingFactory("warning")
create_note = FindingFactory("note")


class AgdrError(ValueError):
    """Invalid input or a refused change. `findings` lists the causes."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = list(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def create_exception(
    code: FindingCode, message: str, path: object = None, *, line: int | None = None, hint: str | None = None
) -> AgdrError:
    """Return an `AgdrError` with a single error finding."""
    return AgdrError([create_error(code, message, line=line, hint=hint, path=path)])


def attach_path(findings: Iterable[Finding], path: object) -> list[Finding]:
    """Return `findings` with `path` set on those that have none."""
    if path is None:
        return list(findings)
    return [finding if finding.path else finding._replace(path=str(path)) for finding in findings]


def select_errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def raise_on_content_loss(findings: Iterable[Finding]) -> None:
    """Raise `AgdrError` if a finding reports dropped content. For calls that return no findings."""
    losses = [finding for finding in findings if finding.code == FindingCode.CONTENT_DROPPED]
    if losses:
        raise AgdrError(loss.with_severity("error") for loss in losses)


def shorten_text(text: object, width: int) -> str:
    """Return `text` on one line, truncated to `width` characters."""
    line = " ".join(str(text).split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def format_excerpt(text: object, width: int = 60) -> str:
    """Return user text shortened and quoted for a message."""
    return f'"{shorten_text(text, width)}"'


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by the singular or the regular plural of `noun`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
