"""Collects a command's findings, prints them with a summary, and sets its exit status."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from types import TracebackType
from typing import Self

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, create_note, format_count, format_excerpt

from ..errors import UNIGNORABLE_CODES, USAGE_CODES, create_usage_error
from ..io.paths import Paths
from ..runner import Outcome, Runner
from ..settings import Settings
from .progress import ProgressBar
from .reporters import MACHINE_REPORTERS, format_statistics, format_text_findings
from .summary import BatchSummary
from .terminal import escape_control_characters, supports_colour, write_output

_SHOWN_COUNTS = {"error": 10, "warning": 3, "note": 3}  # of one kind, before the rest are only counted
_ALWAYS_SHOWN_CODES = (
    FindingCode.CONTENT_DROPPED,
    FindingCode.DEFINITION_DROPPED,
    FindingCode.FIELD_REMOVED,
    FindingCode.NUMBERED,
    FindingCode.RENAMED,
    FindingCode.UNKNOWN_STATUS,
)
_MAX_WORKER_COUNT = 16


class FindingPrinter:
    """A context manager that prints and exits when its block ends.

    A command that checks prints every finding to standard output. Any other prints to standard error, and
    counts repeated findings.
    """

    def __init__(
        self,
        format_name: str = "text",
        ignored_codes: Sequence[str] | None = None,
        *,
        strict: bool = False,
        verbose: bool = False,
        is_check: bool = False,
    ) -> None:
        self.format_name, self.strict, self.verbose = format_name, strict, verbose
        self.ignored_codes = set(ignored_codes or ())
        self.stream = sys.stdout if is_check else sys.stderr
        self.summary = BatchSummary(is_check=is_check)
        self.shows_statistics = self.suggests_next_step = False
        self.exit_status = 0
        self._findings: list[Finding] = []
        self._shows_repeats = is_check or verbose or format_name != "text"
        self._paths_by_kind: dict[tuple[str, FindingCode, str], list[str]] = defaultdict(list)
        self._progress_bar = ProgressBar()

    def create_runner(self, *, no_cache: bool = False) -> Runner:
        progress = self._progress_bar.update_count if sys.stderr.isatty() else None
        return Runner(min(os.process_cpu_count() or 1, _MAX_WORKER_COUNT), progress, cache=not no_cache)

    def load_settings(self, paths: Paths | None) -> Settings:
        for code in self.ignored_codes:
            if code not in FindingCode:
                raise create_usage_error(
                    f"{format_excerpt(code)} is not a finding code", "`agdr explain` lists them"
                )
        settings = Settings.find_for_paths(paths)
        self.ignored_codes.update(settings.ignore)
        return settings

    def add_finding(self, finding: Finding, *, is_fatal: bool = False) -> None:
        """A fatal finding says why something was not done, so it cannot be ignored if it is an error."""
        is_unignorable = finding.severity == "error" and (is_fatal or finding.code in UNIGNORABLE_CODES)
        if finding.code in self.ignored_codes and not is_unignorable:
            return
        if self.strict and finding.severity == "warning":
            finding = finding.with_severity("error")
        self.summary.count_finding(finding, is_fatal=is_fatal)
        if finding.severity == "error":
            self.exit_status = max(self.exit_status, 2 if finding.code in USAGE_CODES else 1)
        if self._shows_repeats or not self._count_repeat(finding):
            self._findings.append(finding)

    def add_findings(self, findings: Iterable[Finding], *, are_fatal: bool = False) -> None:
        for finding in findings:
            self.add_finding(finding, is_fatal=are_fatal)

    def _count_repeat(self, finding: Finding) -> bool:
        """Count `finding`, and return whether enough of its kind are shown already."""
        paths = self._paths_by_kind[finding.severity, finding.code, finding.top_field]
        paths.append(finding.path or "")
        return (
            len(paths) > _SHOWN_COUNTS[finding.severity]
            and paths[0] != finding.path
            and finding.code not in _ALWAYS_SHOWN_CODES
        )

    def add_outcomes(self, outcomes: Iterable[Outcome], *, are_errors_fatal: bool = False) -> None:
        """Count `outcomes`, add their findings, and write their texts to standard output."""
        for outcome in outcomes:
            self.summary.state_counts[outcome.state] += 1
            self.add_findings(
                outcome.findings, are_fatal=are_errors_fatal and outcome.state in ("failed", "log")
            )
            if outcome.state == "skipped" and self.verbose:
                self.add_finding(
                    create_note(FindingCode.SKIPPED, "not a record, or not needed", path=outcome.source)
                )
            if outcome.text:
                write_output(outcome.text)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, error_type: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._progress_bar.stop_display()
        if isinstance(error, AgdrError):
            self.shows_statistics = False
            self.add_findings(error.findings, are_fatal=True)
        elif error:
            return
        sys.stdout.flush()
        self.stream.write("".join(self._iterate_output()))
        self.stream.flush()
        sys.exit(self.exit_status)

    def _iterate_output(self) -> Iterator[str]:
        if self.shows_statistics:
            yield format_statistics(self._findings, self.format_name)
        elif self.format_name == "text":
            yield format_text_findings(
                self._findings, uses_colour=supports_colour(self.stream), separates_files=self.stream.isatty()
            )
            yield from self._iterate_repeat_counts()
        else:
            yield MACHINE_REPORTERS[self.format_name](self._findings)
        if self.format_name in ("text", "github"):
            yield from self.summary.iterate_lines()
        if self.format_name == "text" and self.suggests_next_step:
            yield self.summary.format_next_step(self._findings)

    def _iterate_repeat_counts(self) -> Iterator[str]:
        for (severity, code, field), paths in self._paths_by_kind.items():
            hidden_paths = [path for path in paths[_SHOWN_COUNTS[severity] :] if path != paths[0]]
            if hidden_paths and code not in _ALWAYS_SHOWN_CODES:
                subject = f" on {escape_control_characters(field)}" if field else ""
                yield (
                    f"{severity}[{code}]{subject}: {len(hidden_paths)} more in "
                    f"{format_count(len(set(hidden_paths)), 'file')}; -v lists them\n"
                )
