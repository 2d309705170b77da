"""Reads the pros and cons under one option: labelled lines, lists, or a small table."""

import re
from collections.abc import Sequence
from itertools import pairwise

from agdr_model.fields import ContentKind, Section

from ...grammar.cells import split_cell
from ...grammar.option_labels import (
    find_labels,
    get_column_role,
    match_verdict,
    starts_with_any_label,
    starts_with_label,
)
from ...layout.checksums import ITEM_SEPARATOR
from ...layout.nodes import CELL, PAIRED_CELL, LayoutNode, Role, Shape
from ...metadata.labels import has_unclosed_bold
from ...syntax.blocks import Block, BlockKind, get_row_line_index, split_paragraph, split_row
from ..context import SHAPE_BY_BLOCK_KIND, ParseContext


def set_node_items(node: LayoutNode, role: Role, items: list[str], name: str = CELL) -> None:
    node.role, node.name, node.text, node.count = role, name, ITEM_SEPARATOR.join(items), len(items)


class ProsConsReader:
    """Collects the nodes under an option's name, and the items that they give."""

    def __init__(self, context: ParseContext) -> None:
        self.context = context
        self.vocabulary = context.vocabulary
        self.nodes: list[LayoutNode] = []
        self.points: dict[Role, list[str]] = {}
        self._announced_role: Role | None = None  # set by a label with nothing after it

    def _add_items(self, node: LayoutNode, role: Role, items: list[str], name: str) -> None:
        set_node_items(node, role, items, name)
        self.nodes.append(node)
        if items:
            self.points.setdefault(role, []).extend(items)

    def _add_content(self, block: Block) -> None:
        self.nodes.append(self.context.create_unmapped_node(block, Section.OPTIONS))

    def _split_cell(self, source: str, *, breaks_only: bool = False) -> list[str]:
        return split_cell(source, self.vocabulary, self.context.extractor, breaks_only=breaks_only)

    def _find_marker_roles(self, blocks: Sequence[Block]) -> dict[int, Role]:
        """Return the role of each list, by its line index, where `+` items are followed by `-` items."""
        roles: dict[int, Role] = {}
        if not self.vocabulary.has_loose_rules:
            return roles
        for pair in pairwise(blocks):
            if all(block.kind is BlockKind.LIST for block in pair):
                markers = [self.context.source.lines[block.line_index].lstrip()[0] for block in pair]
                if markers == ["+", "-"]:
                    roles[pair[0].line_index], roles[pair[1].line_index] = Role.PROS, Role.CONS
        return roles

    def read_blocks(self, blocks: Sequence[Block]) -> None:
        marker_roles = self._find_marker_roles(blocks)
        for block in blocks:
            role, self._announced_role = self._announced_role, None
            is_paragraph = block.kind is BlockKind.PARAGRAPH
            if block.kind is BlockKind.LIST:
                for item in block.children:
                    self._read_item(item, role or marker_roles.get(block.line_index))
            elif (is_paragraph or block.level) and (announced_role := self._find_announced_role(block)):
                self.nodes.append(
                    self.context.create_node(
                        Role.SYNTAX, SHAPE_BY_BLOCK_KIND[block.kind], block.line_index, name=announced_role
                    )
                )
                self._announced_role = announced_role
            elif is_paragraph and role and not any(find_labels(block.text, self.vocabulary)):
                node = self.context.create_node(role, Shape.PARAGRAPH, block.line_index)
                self._add_items(node, role, self._split_cell(block.text), CELL)
            elif is_paragraph:
                for line in split_paragraph(block, lambda text: starts_with_any_label(text, self.vocabulary)):
                    self.read_labelled_text(line)
            elif block.kind is not BlockKind.TABLE or not self._read_table(block):
                self._add_content(block)

    def _find_announced_role(self, block: Block) -> Role | None:
        """Return the role if `block` is only a word for pros or cons. In "Cons: —" the dash is an item."""
        role = get_column_role(block.text.strip(), self.vocabulary)
        has_item = role and self.vocabulary.has_loose_rules and re.search(r":\** +[!-~—–]", block.text)
        return None if has_item and not block.level else role

    def _read_item(self, item: Block, role: Role | None) -> None:
        text = item.first_paragraph_text
        verdict = match_verdict(text, self.vocabulary)
        if verdict:
            role = verdict.role
            paragraph = Block(
                BlockKind.PARAGRAPH, item.children[0].line_index, text, label_length=verdict.end
            )
            item = Block(item.kind, item.line_index, children=[paragraph, *item.children[1:]])
        elif (
            text
            and not role
            and (starts_with_label(text, self.vocabulary) or get_column_role(text.strip(), self.vocabulary))
        ):
            self.read_blocks(item.children)
            return
        plain_text = self.context.extractor.extract_block(item) if role else ""
        if not role or not plain_text:
            self._add_content(item)
            return
        node = self.context.create_node(role, Shape.ITEM, item.line_index)
        if verdict:
            self.context.extend_prefix(node, item.children[0], verdict.end)
        self._add_items(node, role, [plain_text], "")

    def read_labelled_text(self, paragraph: Block, start: int = 0) -> None:
        """Read `… Pros: a, b · Cons: c` from `start` on. Text before the first label is content."""
        text, source = paragraph.text, self.context.source
        labels = [
            label
            for label in find_labels(text, self.vocabulary, start)
            if not has_unclosed_bold(text[label.start : label.end])
        ]

        def get_offset(position: int) -> int:
            return (
                source.get_offset(paragraph.line_index, text, position)
                if position
                else source.line_offsets[paragraph.line_index]
            )

        def add_text_content(position: int, shape: Shape) -> None:
            self.nodes.append(
                LayoutNode(
                    Role.CONTENT, shape, ContentKind.TEXT, start=get_offset(position), section=Section.OPTIONS
                )
            )

        ends = [*(label.start for label in labels), len(text)]
        if text[start : ends[0]].strip():
            add_text_content(start, Shape.SPAN if start else Shape.CONTENT)
        for label, end in zip(labels, ends[1:], strict=True):
            node = LayoutNode(
                label.role, Shape.SPAN if label.start else Shape.LINE, start=get_offset(label.start)
            )
            self.context.extend_prefix(node, paragraph, label.end)
            if items := self._split_cell(text[label.end : end]):
                self._add_items(node, label.role, items, CELL)
            elif text[label.end : end].strip():
                add_text_content(label.start, Shape.CONTENT)
            else:
                node.role, node.name = Role.SYNTAX, label.role
                self._announced_role = label.role
                self.nodes.append(node)

    def _read_table(self, table: Block) -> bool:
        """Read a table whose columns are all pros or cons. Return whether `table` is one."""
        header, *rows = table.text.split("\n")
        roles = [role for cell in split_row(header) if (role := get_column_role(cell, self.vocabulary))]
        if any(len(split_row(row)) > len(roles) for row in (header, *rows)):
            return False
        self.nodes.append(self.context.create_node(Role.SYNTAX, Shape.ROW, table.line_index))
        for index, row in enumerate(rows, 1):
            nodes = self.context.create_cell_nodes(get_row_line_index(table, index), row)
            for role, node, cell in zip(roles, nodes, split_row(row), strict=False):
                # With several rows, the author has already split the items.
                self._add_items(node, role, self._split_cell(cell, breaks_only=len(rows) > 1), PAIRED_CELL)
        return True
