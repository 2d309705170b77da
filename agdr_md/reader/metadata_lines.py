"""Reads metadata from labelled lines and from small tables."""

import re

from agdr_model.fields import Section

from ..dialects.schema import MetadataLocation
from ..layout import nodes
from ..layout.nodes import LayoutNode, Role, Shape
from ..metadata.keys import FIELD_BY_LABEL, get_label, is_mapped_key, normalize_key
from ..metadata.labels import (
    LABEL,
    LABEL_PATTERN,
    OPENING_LINE,
    is_labelled,
    match_label,
    split_labelled_lines,
)
from ..syntax.blocks import (
    Block,
    BlockKind,
    get_row_line_index,
    iterate_leaf_blocks,
    split_row,
)
from .context import ParseContext
from .frontmatter import read_yaml_block

_NEXT_LABEL = rf"(?m)(?: [|·•] |(?<=\*\*) — | ?<br ?/?> ?)(?={LABEL_PATTERN})"
_NEXT_LOOSE_LABEL = (
    rf"(?m)(?: ?[|｜·•。；　] ?|(?<=\*\*) — | ?<br ?/?> ?|[.,;]? +(?=\*\*))(?={LABEL_PATTERN})"
)
_MAX_TABLE_ROWS = 50
_MAX_LABEL_LENGTH = 200


def is_known_key(context: ParseContext, key: str) -> bool:
    if is_mapped_key(key, context.dialect) or key in context.vocabulary.get_table("labels"):
        return True
    label = normalize_key(key)
    return any(
        label == normalize_key(spec.key)
        for spec in context.dialect.metadata
        if spec.location is not MetadataLocation.FRONTMATTER
    )


def has_metadata(context: ParseContext, block: Block) -> bool:
    for leaf in iterate_leaf_blocks(block):
        if not is_labelled(leaf) and not (
            context.vocabulary.has_loose_rules and leaf.kind is BlockKind.PARAGRAPH
        ):
            continue
        for line in split_labelled_lines(leaf, context.vocabulary):
            label = match_label(line.text, context.vocabulary)
            if OPENING_LINE.match(line.text) or (label and is_known_key(context, label[1])):
                return True
    return False


def read_metadata_block(context: ParseContext, block: Block, section: Section) -> bool:
    """Read a block of labelled lines, or a table of them. Return False if it has no known label."""
    if block.kind is BlockKind.TABLE:
        return read_metadata_table(context, block)
    if not has_metadata(context, block):
        return False
    for leaf in iterate_leaf_blocks(block):
        is_split = is_labelled(leaf) or (context.vocabulary.has_loose_rules and has_metadata(context, leaf))
        for line in split_labelled_lines(leaf, context.vocabulary) if is_split else [leaf]:
            text = line.text.lstrip()
            is_paragraph = line.kind is BlockKind.PARAGRAPH
            if is_paragraph and (match_label(text, context.vocabulary) or OPENING_LINE.match(text)):
                read_labelled_line(context, line)
            else:
                context.add_unmapped_block(line, section)
    return True


def read_metadata_section(context: ParseContext, blocks: list[Block]) -> bool:
    """Read a Metadata section. Return False if it does not start with metadata."""
    if not blocks or not (
        read_yaml_block(context, blocks[0]) or read_metadata_block(context, blocks[0], Section.METADATA)
    ):
        return False
    for block in blocks[1:]:
        if not read_metadata_block(context, block, Section.METADATA):
            context.add_unmapped_block(block, Section.METADATA)
    return True


def read_labelled_line(context: ParseContext, line: Block) -> None:
    """Read a line with one or more labels, such as `Status: Accepted | Date: 2026-01-30`."""
    text = line.text
    pattern = _NEXT_LOOSE_LABEL if context.vocabulary.has_loose_rules else _NEXT_LABEL
    separators = (
        [
            match.span()
            for match in re.finditer(pattern, text)
            if (" · " in match[0] or is_known_key(context, match[1]))
            and match_label(text[match.end() : match.end() + _MAX_LABEL_LENGTH], context.vocabulary)
        ]
        if text.count(":") + text.count("：") > 1 or OPENING_LINE.match(text)
        else []
    )
    ends = [*(start for start, _ in separators), len(text)]
    for (start, label_start), end in zip([(0, 0), *separators], ends, strict=True):
        offset = (
            context.source.get_offset(line.line_index, text, start)
            if start
            else context.source.line_offsets[line.line_index]
        )
        node = LayoutNode(Role.METADATA, Shape.SPAN if start else Shape.LINE, start=offset)
        label = LABEL.match(text, label_start, end) if start else match_label(text[:end], context.vocabulary)
        if not label:
            node.role, node.name = Role.SYNTAX, nodes.OPENING_LINE
            context.nodes.append(node)
            continue
        context.extend_prefix(node, line, label.end())
        # The emphasis may end after the value, as in `**Status: Accepted.**`
        if label[0].count("*") % 2 == 0 and label[0].count("**") != 1:
            value = context.extractor.extract_inline(text[label.end() : end])
        else:
            value = re.split("[:：]", context.extractor.extract_inline(text[label_start:end]), maxsplit=1)[
                -1
            ].lstrip(" ")
        node.text = value.removesuffix("\\")
        context.add_metadata_item(get_label(label[1], context.vocabulary), node.text, node)


def read_metadata_table(context: ParseContext, table: Block) -> bool:
    """Read labels down the first of two columns, or across the header of a single row."""
    rows = table.text.split("\n")
    if len(rows) > _MAX_TABLE_ROWS:
        return False
    cells = [[context.extractor.extract_inline(cell) for cell in split_row(row)] for row in rows]
    is_horizontal = (
        len(rows) == 2
        and len(cells[0]) == len(cells[1])
        and sum(is_known_key(context, key) for key in cells[0]) > 1
    )
    if is_horizontal:
        pairs = list(zip(*cells, strict=True))
    elif all(len(row) == 2 for row in cells):
        pairs = [(key.rstrip(":："), value) for key, value in cells]
    else:
        return False
    has_field = any(get_label(key, context.vocabulary) in FIELD_BY_LABEL for key, _ in pairs)
    if not has_field or not all(key for key, _ in pairs[0 if is_horizontal else 1 :]):
        return False
    row_nodes = [
        context.create_cell_nodes(get_row_line_index(table, index), row) for index, row in enumerate(rows)
    ]
    value_nodes = row_nodes[1] if is_horizontal else [_merge_cells(context, *row) for row in row_nodes]
    if is_horizontal or not is_known_key(context, pairs[0][0]):
        context.add_node(Role.SYNTAX, Shape.ROW, table.line_index)
        if not is_horizontal:
            del pairs[0], value_nodes[0]
    for (key, value), node in zip(pairs, value_nodes, strict=True):
        node.role, node.text = Role.METADATA, value
        context.add_metadata_item(get_label(key, context.vocabulary), value, node)
    return True


def _merge_cells(context: ParseContext, key_node: LayoutNode, value_node: LayoutNode) -> LayoutNode:
    prefix = context.source.text[key_node.start : value_node.start] + value_node.prefix
    return LayoutNode(Role.METADATA, Shape.ROW, prefix=prefix, start=key_node.start)
