"""The source line of each field value."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from .findings import Finding


class SourceMap:
    """Maps JSON pointers to lines. `find_lines` is called on the first lookup."""

    def __init__(self, find_lines: Callable[[], Mapping[str, int]] = dict) -> None:
        self._find_lines = find_lines

    @cached_property
    def _lines(self) -> Mapping[str, int]:
        return self._find_lines()

    def get_line(self, pointer: str) -> int | None:
        """Return the line of the value at `pointer`, or else of its nearest ancestor."""
        while pointer and pointer not in self._lines:
            pointer = pointer.rpartition("/")[0]
        return self._lines.get(pointer)

    def locate_findings(self, findings: Iterable[Finding]) -> list[Finding]:
        """Return `findings`, with a line on each one that has only a pointer."""
        located_findings = []
        for finding in findings:
            if finding.line or finding.field is None:
                located_findings.append(finding)
            else:
                located_findings.append(finding._replace(line=self.get_line(finding.field)))
        return located_findings
