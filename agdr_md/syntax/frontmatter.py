"""Locates frontmatter, and describes its entries."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agdr_model.codes import FindingCode
from agdr_model.findings import Finding, create_error

from .source import SourceText

_OPENING_FENCE = re.compile(r"(?:\s|<!--.*?-->)*?(?<![^\r\n])(---|\+\+\+)[ \t]*(?=[\r\n])", re.DOTALL)
_KEY_LINE = re.compile(r"[\w\"'-][^:]*:(?:\s|$)|#[^#]|$")
_MAX_FENCE_OFFSET = 4_000


class Fences(NamedTuple):
    """The line indexes of the opening and the closing fence."""

    opening: int
    closing: int
    is_toml: bool = False


@dataclass(slots=True)
class FrontmatterEntry:
    """A top-level key with its value; without a key, text that is not YAML. Offsets are file offsets."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int
    comment_spans: list[tuple[int, int]] = field(default_factory=list)
    is_invalid: bool = False


def find_fences(source: SourceText, findings: list[Finding]) -> Fences | None:
    """Return the fences of the frontmatter. Append an error to `findings` if it is never closed."""
    opening = _OPENING_FENCE.match(source.text, 0, _MAX_FENCE_OFFSET)
    if not opening:
        return None
    first = source.get_line_number(opening.start(1)) - 1
    is_toml = opening[1] == "+++"
    if (
        not is_toml
        and not _KEY_LINE.match(source.lines[first + 1])
        and (first or source.lines[1].startswith("##"))
    ):
        return None
    closing_fences = ("+++",) if is_toml else ("---", "...")
    for index in range(first + 1, len(source.lines)):
        if source.lines[index].rstrip(" \t") in closing_fences:
            lines = source.lines[first + 1 : index]
            # Two thematic breaks around prose are no frontmatter.
            has_keys = any(":" in line for line in lines) or all(line[:1] in "#" for line in lines)
            return Fences(first, index, is_toml) if has_keys or is_toml else None
    if ":" in source.lines[first + 1] and not is_toml:
        message = "the frontmatter is never closed"
        findings.append(
            create_error(
                FindingCode.UNCLOSED_FRONTMATTER, message, line=first + 1, hint="end it with a line of ---"
            )
        )
    return None


def remove_frontmatter(text: str) -> str:
    """Return the body of `text`, with LF line ends."""
    source = SourceText(text)
    fences = find_fences(source, [])
    return "\n".join(source.lines[fences.closing + 1 if fences else 0 :])
