"""The last lines of a batch: what became of its records, and the next step."""

import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from agdr_model.codes import FindingCode
from agdr_model.findings import Finding, format_count, select_errors
from agdr_model.validation import is_missing_value_error

from ..lint.hints import FIX_HINT, UNSAFE_FIX_HINT
from .terminal import escape_control_characters
lazy from ..conversion.fills import format_fill_option

_PARTIAL_OPTION = "--partial"
_INVALID_YAML_CODES = (FindingCode.INVALID_YAML, FindingCode.UNCLOSED_FRONTMATTER)
_MANY_FAILED_RECORDS = 5


class BatchSummary:
    def __init__(self, *, is_check: bool) -> None:
        self.is_check = is_check
        self.state_counts: Counter[str] = Counter()
        self.known_count = 0
        self._severity_counts: Counter[str] = Counter()
        self._remedies: dict[str, None] = {}

    def count_finding(self, finding: Finding, *, is_fatal: bool) -> None:
        """`is_fatal` says that the finding's record was not converted."""
        self._severity_counts[finding.severity] += 1
        if (
            is_fatal
            and finding.severity == "error"
            and (is_missing_value_error(finding) or finding.code in _INVALID_YAML_CODES)
        ):
            option = format_fill_option(finding, in_batch=True)
            was_given = option and any(f"{finding.top_field}=" in argument for argument in sys.argv)
            self._remedies[option if option and not was_given else _PARTIAL_OPTION] = None

    def iterate_lines(self) -> Iterator[str]:
        counts = {state: count for state, count in self.state_counts.items() if state != "log"}
        record_count = sum(counts.values())
        if record_count > 1 or (self.is_check and counts):
            if "checked" in counts or (self.is_check and set(counts) <= {"failed", "skipped"}):
                counts = {"checked": counts.pop("checked", 0) + counts.get("failed", 0), **counts}
            states = [
                f"{counts[state]} {state}" for state in sorted(counts, key=lambda state: state == "skipped")
            ]
            totals = [
                format_count(self._severity_counts[severity], severity) for severity in ("error", "warning")
            ]
            known = f"; {self.known_count} known in the baseline" if self.known_count else ""
            yield f"{', '.join(states)}; {', '.join(totals)}{known}\n"
        remedies = sorted(
            (remedy for remedy in self._remedies if remedy not in sys.argv),
            key=lambda remedy: remedy == _PARTIAL_OPTION,
        )
        if remedies and record_count > 1:
            command = escape_control_characters(shlex.join(["agdr", *sys.argv[1:]]))
            yield f"To convert the failed records, run: {' '.join([command, *remedies])}\n"

    def format_next_step(self, findings: Sequence[Finding]) -> str:
        """Return what to do about the errors of `validate`, or an empty string if there is none."""
        errors = select_errors(findings)
        if not errors or not self.state_counts["failed"]:
            return ""
        hint_counts = Counter(error.hint for error in errors)
        steps = []
        if hint_counts[FIX_HINT]:
            steps.append(f"`agdr fix` repairs {format_count(hint_counts[FIX_HINT], 'error')}")
        elif hint_counts[UNSAFE_FIX_HINT]:
            steps.append(
                f"`agdr fix --unsafe-fixes` repairs {format_count(hint_counts[UNSAFE_FIX_HINT], 'error')}"
            )
        if other_codes := Counter(
            error.code for error in errors if error.hint not in (FIX_HINT, UNSAFE_FIX_HINT)
        ):
            steps.append(f"`agdr explain {other_codes.most_common(1)[0][0]}` gives the remedy")
        if (
            self.state_counts["failed"] >= _MANY_FAILED_RECORDS
            and not self.known_count
            and "--no-baseline" not in sys.argv
        ):
            steps.append("`agdr init` accepts the existing findings and fails only new ones")
        return f"Next: {'; '.join(steps)}.\n"
