"""Writes the title and the Y-statement."""

import re

from agdr_model.fields import Section
from agdr_model.identifiers import replace_number

from ..grammar.titles import find_title_anchor, parse_title_prefix
from ..grammar.y_statement import is_banner, starts_y_statement
from ..layout.checksums import compute_checksum
from ..layout.nodes import TOML_FENCE, LayoutNode, Role, Shape, find_node
from ..metadata.labels import is_labelled
from ..syntax.blocks import Block, BlockKind
from ..syntax.escape import escape_block_start, escape_first_character
from ..syntax.yaml_writer import format_yaml_string
from .builder import DocumentBuilder
lazy from ..syntax.toml_frontmatter import format_toml_value


def write_title(builder: DocumentBuilder) -> None:
    node = find_node(builder.nodes, Role.TITLE)
    title, record_id, options = builder.record.title, builder.record.id, builder.options
    if title is None:
        builder.remove_nodes([node] if node else [])
        return
    is_unchanged = bool(node and node.checksum == compute_checksum(title) and (node.count or options.partial))
    if node and is_unchanged and node.name in ("", record_id):
        node.text = title
        return
    # An existing title without a number does not gain one.
    is_numbered = (
        not node
        or node.name
        or (node.shape is Shape.YAML and not node.count and not options.is_edit)
        or options.is_migration
        or (options.file_name and options.is_edit)
    )
    node = node or _add_title_node(builder)
    prefix = builder.dialect.format_title_prefix(record_id) if is_numbered else ""
    if node.shape is Shape.YAML:
        prefix = "" if title[0].isspace() else prefix
        _write_frontmatter_title(builder, node, prefix + title)
    else:
        prefix = _write_title_heading(builder, node, title, prefix, is_unchanged=is_unchanged)
    node.name = (record_id or "") if prefix else ""


def _add_title_node(builder: DocumentBuilder) -> LayoutNode:
    if builder.dialect.has_frontmatter_title:
        node = LayoutNode(Role.TITLE, Shape.YAML)
        builder.insert_nodes(builder.ensure_frontmatter(), [node], Section.START)
    else:
        node = LayoutNode(Role.TITLE, Shape.HEADING)
        builder.insert_nodes(builder.find_body_start(), [node], Section.TITLE)
    return node


def _write_frontmatter_title(builder: DocumentBuilder, node: LayoutNode, text: str) -> None:
    is_toml = builder.find_fence(TOML_FENCE) is not None
    key = re.match(r"\w*", node.prefix)
    node.prefix = ((key and key[0]) or "title") + (" = " if is_toml else ": ")
    builder.rewrite_node(node, format_toml_value(text) if is_toml else format_yaml_string(text))


def _write_title_heading(
    builder: DocumentBuilder, node: LayoutNode, title: str, prefix: str, *, is_unchanged: bool
) -> str:
    """Rewrite the heading `node`. Return its number prefix, which is `prefix` unless it keeps its own."""
    marker = re.match(r"[ >]*#+[ \t]+", node.prefix)
    old_prefix = node.prefix[marker.end() if marker else 0 :]
    keeps_prefix = node.name == builder.record.id if node.name else bool(old_prefix)
    if node.name and not keeps_prefix and builder.record.id and old_prefix:
        prefix = replace_number(old_prefix, builder.record.id)
    node.prefix = (marker[0] if marker else "# ") + (old_prefix if keeps_prefix else prefix)
    if is_unchanged and marker and node.prefix != marker[0]:
        node.text = title
    else:
        markdown = builder.escape_heading(title, node)
        written_prefix = node.prefix.lstrip("># ")
        if parse_title_prefix(written_prefix + markdown, builder.dialect)[1] > len(written_prefix):
            markdown = _escape_title_prefix(builder, markdown)
        elif not builder.options.escapes_keywords:
            markdown = builder.marked_texts.get(title, markdown)
        if anchor := find_title_anchor(markdown, builder.dialect):
            markdown = markdown.removesuffix(anchor) + anchor.replace("{", "\\{")
        builder.rewrite_node(node, markdown)
    return (old_prefix if node.name else "") if keeps_prefix else prefix


def _escape_title_prefix(builder: DocumentBuilder, markdown: str) -> str:
    """Keep a number at the start of the title from being read as the id."""
    escaped = re.sub(r"^[\w ]+(?=[-.:])", r"\g<0>\\", markdown)
    return escape_first_character(markdown) if parse_title_prefix(escaped, builder.dialect)[1] else escaped


def write_y_statement(builder: DocumentBuilder) -> None:
    node = find_node(builder.nodes, Role.Y_STATEMENT)
    text, vocabulary = builder.record.y_statement, builder.vocabulary
    if text is None:
        if node:
            builder.remove_nodes([node])
            builder.remove_section(Section.Y_STATEMENT)
        return
    if node and node.checksum == compute_checksum(text):
        node.text = text
        return
    is_new = node is None
    node = node or LayoutNode(Role.Y_STATEMENT, Shape.QUOTE)
    markdown = escape_block_start(builder.marked_texts.get(text) or builder.escape_inline(text, node))
    has_usual_start = starts_y_statement(markdown, vocabulary)
    # Under its own heading, any text reads as the Y-statement.
    needs_heading = (
        builder.options.escapes_keywords
        and not has_usual_start
        and builder.find_heading(Section.Y_STATEMENT) is None
    )
    if is_new or needs_heading:
        builder.remove_nodes([node])
        has_section = needs_heading or Section.Y_STATEMENT in builder.dialect.headings
        index = builder.ensure_section(Section.Y_STATEMENT) if has_section else builder.find_title_end()
        builder.insert_nodes(index, [node], Section.Y_STATEMENT)
    if not has_usual_start and (
        is_banner(markdown, vocabulary) or is_labelled(Block(BlockKind.PARAGRAPH, 0, markdown))
    ):
        markdown = escape_first_character(markdown)
    node.shape, node.prefix = Shape.QUOTE, "> "
    builder.rewrite_node(node, markdown)
