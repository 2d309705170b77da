"""Writes a new string in the shape of the block that it replaces."""

import re
from functools import partial

from ..layout.masks import apply_mask
from ..layout.nodes import SECTION_BY_ROLE, LayoutNode, Shape
from ..metadata.labels import LABEL
from ..syntax.blocks import ITEM_MARKER, find_cell_spans
from ..syntax.escape import escape_block_start, escape_inline, format_code_block
from ..syntax.inline import TextExtractor
from ..syntax.live_marks import escape_around_marks
from .builder import DocumentBuilder

_TEXT_PLACEHOLDER = "\0"


def rewrite_block(builder: DocumentBuilder, node: LayoutNode, text: str) -> LayoutNode:
    """Write `text` in the shape of `node`, or as a paragraph if that shape cannot hold it."""
    markdown = None
    if node.shape is Shape.ITEM:
        markdown = _format_item(builder, node, text)
    elif not text:
        node.shape, node.prefix, markdown = Shape.ITEM, builder.dialect.bullet.rstrip(), ""
    elif node.shape is Shape.HEADING and node.prefix and "\n" not in text:
        # A heading that started a section, such as Decision Drivers, does not do so under another name.
        level = builder.dialect.headings.get(SECTION_BY_ROLE[node.role], "").count("#")
        if node.prefix.count("#") <= level:
            node.prefix = "#" * (level + 1) + " "
        markdown = builder.escape_heading(text, node)
    elif node.shape is Shape.QUOTE:
        # GitHub shows an alert only if its marker has a line of its own.
        markdown = re.sub(r"^(\[![A-Z]+\]) ", r"\1\n> ", builder.escape_block(text, node, "> "))
        node.prefix = "> "
    elif node.shape is Shape.CODE and "\r" not in text:
        node.prefix, markdown = "", format_code_block(text, node.prefix.strip().lstrip("`~").replace("`", ""))
    elif node.shape in (Shape.ROW, Shape.TABLE):
        markdown = _format_table(node, text)
    elif node.shape is Shape.HTML and "h" in node.live_marks:
        markdown = builder.escape_block(text, node)
    if markdown is None:
        has_label = node.shape is Shape.PARAGRAPH and (
            LABEL.fullmatch(node.prefix) or re.fullmatch(r"\*\*[^*]+\*\*\s+", node.prefix)
        )
        node.prefix, node.suffix = node.prefix if has_label else "", ""
        if node.shape is not Shape.LINE:
            node.shape = Shape.PARAGRAPH
        markdown = builder.escape_block(text, node)
    return builder.rewrite_node(node, markdown)


def _format_item(builder: DocumentBuilder, node: LayoutNode, text: str) -> str:
    if not text:
        node.prefix = node.prefix.rstrip()
    elif node.prefix[-1:] not in " \t" and node.prefix[-1].isascii():
        node.prefix += " "
    if text in builder.marked_texts:
        return escape_block_start(builder.marked_texts[text])
    marker = re.match(ITEM_MARKER, node.prefix)
    return builder.escape_block(text, node, " " * max(len(marker[0].expandtabs(4)) if marker else 0, 2))


def _format_table(node: LayoutNode, text: str) -> str | None:
    """Return tab-separated `text` as table rows, or None if it is no table.

    A cell that fits its old marks keeps them.
    """
    rows = [line.split("\t") for line in text.split("\n")]
    if node.shape is Shape.TABLE and len(rows[0]) < 2:
        return None
    template = apply_mask(node.mask, _TEXT_PLACEHOLDER * len(text) * 2) + node.suffix
    # The mask copies the line breaks from the old text, where they were between two rows.
    templates = re.split(rf"\n|(?<=[ -]\|){_TEXT_PLACEHOLDER}(?=\|)", template)
    delimiter_row = templates.pop(1).rstrip(_TEXT_PLACEHOLDER) if len(templates) > 1 else None
    lines = []
    for cells, template in zip(rows, templates + [""] * len(rows), strict=False):
        cell_templates = [template[start:end] for start, end in find_cell_spans(template)] + [""] * len(cells)
        lines.append(
            "|" + "|".join(map(partial(_format_cell, node), cells, cell_templates, strict=False)) + "|"
        )
    if delimiter_row is not None:
        fits = re.fullmatch(r"[|: -]+", delimiter_row) and len(find_cell_spans(delimiter_row)) == len(rows[0])
        lines.insert(1, delimiter_row if fits else "|" + "---|" * len(rows[0]))
    node.prefix = node.suffix = ""
    return "\n".join(lines)


def _format_cell(node: LayoutNode, text: str, template: str) -> str:
    if template.count(_TEXT_PLACEHOLDER) == len(text):
        characters = iter(text)
        cell = re.sub(_TEXT_PLACEHOLDER, lambda _: next(characters), template.removesuffix(" ") + " ")
        if TextExtractor().extract_row(f"|{cell}|") == text and not re.search(r"<[A-Za-z/]|~~|!\[", text):
            return cell
    return f" {escape_around_marks(text, node.live_marks, partial(escape_inline, in_cell=True))} "


def create_sibling(node: LayoutNode) -> LayoutNode:
    """Return an empty node to follow `node`, with the next item marker if it is an item."""
    prefix = (
        re.sub(r"\d+", lambda number: str(int(number[0]) + 1), node.prefix, count=1)
        if node.shape is Shape.ITEM
        else ""
    )
    return LayoutNode(node.role, node.shape, node.name, prefix)
