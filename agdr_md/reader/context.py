"""The state that the reader's steps share."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agdr_model import limits
from agdr_model.codes import FindingCode
from agdr_model.fields import ContentKind, Section
from agdr_model.findings import Finding, create_warning
from agdr_model.relations import Link

from ..dialects.schema import Dialect
from ..grammar.headings import HeadingMatch
from ..layout.nodes import CELL, LayoutNode, Role, Shape
from ..metadata.values import MetadataItem
from ..syntax.blocks import Block, BlockKind, find_cell_spans
from ..syntax.inline import TextExtractor
from ..syntax.source import SourceText
from ..vocabulary.vocabulary import Vocabulary

_MARKER_BY_SHAPE = {
    Shape.ITEM: re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)])(?:[ \t]+|$))?"),
    Shape.HEADING: re.compile(r" *(?:> ?(?=#))?(?:#+[ \t]*)?"),
    Shape.QUOTE: re.compile(r"(?: *> ?)?"),
}
SHAPE_BY_BLOCK_KIND = {kind: Shape(kind.value) for kind in BlockKind if kind.value in Shape}


@dataclass(slots=True)
class Part:
    """A heading with the blocks under it.

    A part without `match` is a custom section, unless it is a preamble.
    """

    heading: Block | None
    match: HeadingMatch | None
    blocks: list[Block]
    is_preamble: bool = False

    @property
    def section(self) -> Section | None:
        return self.match.section if self.match else None


class OptionValues(NamedTuple):
    name: str
    pros: list[str]
    cons: list[str]


@dataclass
class ParseContext:
    """One record while it is read. `lines` has the one-based line of each value, by JSON pointer."""

    source: SourceText
    dialect: Dialect
    extractor: TextExtractor
    blocks: list[Block]
    findings: list[Finding]
    has_valid_frontmatter: bool = False  # it has every key that the AgDR specification requires
    parts: list[Part] = field(default_factory=list)
    nodes: list[LayoutNode] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=lambda: {"": 1})
    # The first stage
    items: list[MetadataItem] = field(default_factory=list)
    item_nodes: dict[str, LayoutNode] = field(default_factory=dict)  # by key
    comment_spans: dict[int, list[tuple[int, int]]] = field(default_factory=dict)  # by their node's start
    unmapped_blocks: list[tuple[Section, Block]] = field(default_factory=list)
    mentioned_links: dict[Link, int] = field(default_factory=dict)  # in a Links section, with their lines
    values: dict[str, str] = field(default_factory=dict)  # the metadata fields
    source_keys: dict[str, str] = field(default_factory=dict)  # the key of the item that gave each of them
    status_label: str = ""
    links: dict[Link, int] = field(default_factory=dict)  # with their lines
    block_values: dict[str, Any] = field(default_factory=dict)  # the JSON under `## AgDR Extensions`
    title: str | None = None
    y_statement: str | None = None
    # The second stage
    list_roles: set[Role] = field(default_factory=set)  # the list fields that have a section
    decision_blocks: list[str] = field(default_factory=list)
    options: list[OptionValues] = field(default_factory=list)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.dialect.vocabulary

    @property
    def infers_values(self) -> bool:
        """Whether text may be read as something other than its field. Under valid frontmatter it never is."""
        return self.vocabulary.has_loose_rules and not self.has_valid_frontmatter

    def get_line(self, node: LayoutNode) -> int:
        return self.source.get_line_number(node.start)

    def create_node(
        self, role: Role, shape: Shape, line_index: int, text: str = "", name: str = ""
    ) -> LayoutNode:
        """Return a node that starts at a line, with the line's block marker as its prefix."""
        marker = (
            _MARKER_BY_SHAPE[shape].match(self.source.lines[line_index])
            if shape in _MARKER_BY_SHAPE
            else None
        )
        return LayoutNode(
            role,
            shape,
            name,
            marker[0] if marker else "",
            text=text,
            start=self.source.line_offsets[line_index],
        )

    def add_node(
        self, role: Role, shape: Shape, line_index: int, text: str = "", name: str = ""
    ) -> LayoutNode:
        node = self.create_node(role, shape, line_index, text, name)
        self.nodes.append(node)
        return node

    def extend_prefix(self, node: LayoutNode, block: Block, position: int) -> None:
        """Make the prefix of `node` reach to `block.text[position]`."""
        node.prefix = self.source.text[
            node.start : self.source.get_offset(block.line_index, block.text, position)
        ]

    def create_cell_nodes(self, line_index: int, row: str) -> list[LayoutNode]:
        """Return a syntax node for each cell of `row`, with the pipe and the padding as its prefix."""
        line = self.source.lines[line_index]
        indent = len(line) - len(row)
        nodes: list[LayoutNode] = []
        for cell_start, cell_end in find_cell_spans(row):
            node_start = indent + cell_start - 1 if nodes else 0
            cell = row[cell_start:cell_end]
            padding = len(cell) - len(cell.lstrip(" \t")) if cell.strip(" \t") else min(len(cell), 1)
            prefix = line[node_start : indent + cell_start + padding]
            start = self.source.line_offsets[line_index] + node_start
            nodes.append(
                LayoutNode(Role.SYNTAX, Shape.SPAN if nodes else Shape.ROW, CELL, prefix, start=start)
            )
        return nodes

    def create_unmapped_node(
        self, block: Block, section: Section, kind: ContentKind = ContentKind.TEXT
    ) -> LayoutNode:
        start = self.source.line_offsets[block.line_index]
        if block.kind is BlockKind.RULE:
            return LayoutNode(Role.SYNTAX, Shape.RULE, start=start)
        if block.kind is BlockKind.DEFINITION:
            return LayoutNode(
                Role.DEFINITION, Shape.DEFINITION, text=block.text, start=start, section=section
            )
        shape = Shape.ITEM if block.kind is BlockKind.ITEM else Shape.CONTENT
        return LayoutNode(
            Role.CONTENT,
            shape,
            ContentKind.COMMENT if block.is_comment else kind,
            start=start,
            section=section,
        )

    def add_unmapped_block(
        self, block: Block, section: Section, kind: ContentKind = ContentKind.TEXT
    ) -> None:
        self.nodes.append(self.create_unmapped_node(block, section, kind))
        self.unmapped_blocks.append((section, block))

    def add_metadata_item(self, key: str, value: Any, node: LayoutNode) -> None:
        """Add an item and its node. A repeated `key` is numbered, as in `status (2)`."""
        limits.check_count(
            len(self.items) + 1, limits.METADATA_KEYS, "metadata keys and lines", self.get_line(node)
        )
        node.name, number = key, 1
        while node.name in self.item_nodes:
            number += 1
            node.name = f"{key} ({number})"
        self.item_nodes[node.name] = node
        self.items.append(MetadataItem(node.name, value))
        self.nodes.append(node)

    def report_spec_deviation(
        self, code: FindingCode, message: str, line: int, pointer: str, hint: str | None = None
    ) -> None:
        """Append a warning if the dialect follows the AgDR specification."""
        if self.dialect.follows_specification:
            self.findings.append(create_warning(code, message, line=line, field=pointer, hint=hint))
