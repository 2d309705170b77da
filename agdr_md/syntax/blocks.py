"""The block tree, and operations on it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

COMMENT = re.compile(r"<!--(?:-?>|.*?(?:-->|\Z))", re.DOTALL)
ITEM_MARKER = r"[ \t]*(?:[-*+]|\d+[.)])[ \t]*"
_PIPE = re.compile(r"(?<!\\)\|")


class BlockKind(StrEnum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    LIST = "list"
    ITEM = "item"
    QUOTE = "quote"
    CODE = "code"
    TABLE = "table"
    HTML = "html"
    RULE = "rule"
    DEFINITION = "definition"
    MDX = "mdx"  # an import, export, comment or component without text


@dataclass(slots=True)
class Block:
    """`text` is inline Markdown, code, or a table's rows without the delimiter row."""

    kind: BlockKind
    line_index: int
    text: str = ""
    level: int = 0
    children: list[Block] = field(default_factory=list)
    label_length: int = 0  # of a leading label that names the block's field, such as `**Decision:** `

    @property
    def first_paragraph_text(self) -> str:
        """The text of this paragraph or of the paragraph that this item or quote starts with."""
        first = self.children[0] if self.children else self
        return first.text if first.kind is BlockKind.PARAGRAPH else ""

    @property
    def is_comment(self) -> bool:
        return self.kind is BlockKind.HTML and not COMMENT.sub("", self.text).strip()

    @property
    def is_non_text(self) -> bool:
        return self.kind in (BlockKind.RULE, BlockKind.DEFINITION, BlockKind.MDX) or self.is_comment


def find_cell_spans(row: str) -> list[tuple[int, int]]:
    """Return the start and end of each cell of a table row, padding included."""
    pipes = [match.start() for match in _PIPE.finditer(row)]
    spans = list(zip([0] + [pipe + 1 for pipe in pipes], [*pipes, len(row)], strict=True))
    if pipes and not row[pipes[-1] + 1 :].strip():
        spans.pop()
    if len(spans) > 1 and not row[: pipes[0]].strip():
        del spans[0]
    return spans


def split_row(row: str) -> list[str]:
    return [row[start:end].strip(" \t").replace("\\|", "|") for start, end in find_cell_spans(row)]


def get_header_cells(table: Block) -> list[str]:
    return split_row(table.text.partition("\n")[0])


def get_row_line_index(table: Block, row_index: int) -> int:
    """Return the line of a row. The delimiter row lies between rows 0 and 1."""
    return table.line_index + row_index + min(row_index, 1)


def iterate_leaf_blocks(block: Block) -> Iterator[Block]:
    if not block.children:
        yield block
    for child in block.children:
        yield from iterate_leaf_blocks(child)


def split_paragraph(paragraph: Block, starts_part: Callable[[str], object]) -> list[Block]:
    """Return `paragraph` split before each line for which `starts_part` is true."""
    if paragraph.kind is not BlockKind.PARAGRAPH:
        return [paragraph]
    parts: dict[int, list[str]] = {}
    lines: list[str] = []
    for line_index, line in enumerate(paragraph.text.removesuffix("\n").split("\n"), paragraph.line_index):
        if not parts or starts_part(line.lstrip(" \t")):
            lines = parts[line_index] = [line.lstrip(" \t")]
        else:
            lines.append(line)
    return [Block(BlockKind.PARAGRAPH, line_index, "\n".join(lines)) for line_index, lines in parts.items()]
