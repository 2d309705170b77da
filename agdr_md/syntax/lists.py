"""Splits a list into its items."""

import re
from collections.abc import Callable, Iterator

_MARKER = re.compile(
    r"(?! {0,3}([-*])(?:[ \t]*\1){2,}[ \t]*\n)"  # not a thematic break
    r"(?P<marker> {0,3}(?:[-*+]|[0-9]{1,9}[.)]))(?P<padding>[ \t]+(?=[^ \t\n])|(?=[ \t]*\n))"
)
_ENDS_WITHOUT_PARAGRAPH = r"(?:[\s>*+-]|[0-9]+[.)])*+(?:$|#{1,6}\s|```[^`]*$|~~~)"
_CODE_INDENT = 4


def can_interrupt_paragraph(marker: str, text: str) -> bool:
    return bool(text.strip()) and (len(marker) == 1 or int(marker[:-1]) == 1)


def iterate_items(
    source: str, position: int, starts_block: Callable[[int], bool]
) -> Iterator[tuple[int, str, int]]:
    """Yield the start, the text without marker and indentation, and the end of each item at `position`.

    `source` must end with a newline.
    """
    marker_character = ""
    while (item := _MARKER.match(source, position)) and marker_character in ("", item["marker"][-1]):
        marker_character = item["marker"][-1]
        marker_width = len(item["marker"])
        padding = len(item[0].expandtabs(4)) - marker_width
        content_indent = marker_width + (padding if 0 < padding <= _CODE_INDENT else 1)
        position = source.index("\n", item.end()) + 1
        lines = [" " * (marker_width + padding - content_indent) + source[item.end() : position]]
        blank_count = 0
        while line := source[position : source.find("\n", position) + 1]:
            if padding and line.startswith(item[0]):
                break  # the next item, which is what usually follows
            text = line.lstrip(" \t")
            indent = len(line[: -len(text)].expandtabs(4))
            if text == "\n":
                blank_count += 1
            elif indent >= content_indent and not (blank_count and not padding and len(lines) == 1):
                lines.append("\n" * blank_count + " " * (indent - content_indent) + text)
                blank_count = 0
            elif blank_count or starts_block(position) or re.match(_ENDS_WITHOUT_PARAGRAPH, lines[-1]):
                break
            elif text.startswith("="):
                lines.append(" " * _CODE_INDENT + text)  # a lazy continuation line is no setext underline
            else:
                lines.append(line)
            position += len(line)
        yield item.start(), "".join(lines), position
