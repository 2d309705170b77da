"""A record's text, split into lines."""

import re
from bisect import bisect_right
from itertools import accumulate

BOM = "\ufeff"
_LINE_END = r"\r\n?|\n"


class SourceText:
    """`text` has no byte-order mark, and LF line ends unless the file mixes several kinds."""

    def __init__(self, text: str) -> None:
        self.has_bom = text.startswith(BOM)
        text = text.removeprefix(BOM)
        line_ends = re.findall(_LINE_END, text) if "\r" in text else []
        self.newline = "\n"
        if len(set(line_ends)) == 1:
            self.newline = line_ends[0]
            text = text.replace(self.newline, "\n")
            line_ends = []
        self.text = text
        if line_ends:
            self.lines = re.split(_LINE_END, text)
            lengths = [len(line) + len(end) for line, end in zip(self.lines, line_ends, strict=False)]
        else:
            self.lines = text.split("\n")
            lengths = [len(line) + 1 for line in self.lines[:-1]]
        self.line_offsets = [0, *accumulate(lengths)]

    def get_line_number(self, offset: int) -> int:
        """Return the one-based number of the line at `offset`."""
        return bisect_right(self.line_offsets, offset)

    def get_offset(self, line_index: int, block_text: str, position: int) -> int:
        """Return the file offset of `block_text[position]`, for a block that starts on `line_index`.

        A block's lines lack the prefixes of enclosing lists and quotes, so this counts from the line's end.
        """
        line_index += block_text.count("\n", 0, position)
        line_end = block_text.find("\n", position)
        if line_end < 0:
            line_end = len(block_text)
        return self.line_offsets[line_index] + max(0, len(self.lines[line_index]) - (line_end - position))


def skip_pattern(pattern: str, text: str, position: int) -> int:
    """Return the end of the match of `pattern` at `position`, or `position` if there is none."""
    match = re.compile(pattern).match(text, position)
    return match.end() if match else position
