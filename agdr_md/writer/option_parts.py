"""Writes an option's name, pros and cons."""

import re
from functools import partial
from itertools import pairwise

from ..grammar.cells import BREAK, get_item_separators, join_cell, split_cell
from ..grammar.option_labels import escape_labels, find_name_end, get_column_role
from ..layout.nodes import CELL, PAIRED_CELL, LayoutNode, Role, Shape
from ..syntax.blocks import ITEM_MARKER
from ..syntax.entities import has_keyword_escape
from ..syntax.escape import escape_first_character
from ..syntax.inline import TextExtractor
from ..vocabulary.vocabulary import ENGLISH
from .blocks import rewrite_block
from .builder import DocumentBuilder


def rewrite_name(
    builder: DocumentBuilder, node: LayoutNode, name: str, *, is_described: bool = False
) -> LayoutNode:
    """Write `name` in `node`. `is_described` says that a description follows on the same line."""
    bold_end = re.search(r"[.:：。]?\*\*$", node.mask) if node.mask.startswith("**") else None
    node.role = Role.NAME
    marked_name = builder.marked_texts.get(name)
    if node.shape is Shape.HEADING:
        node.prefix = node.prefix or "### "
        markdown = marked_name or builder.escape_heading(name, node)
        is_misread = builder.options.escapes_keywords or get_column_role(markdown, builder.vocabulary)
        if is_misread and not has_keyword_escape(markdown[:20]):
            markdown = escape_first_character(markdown)
        return builder.rewrite_node(node, markdown)
    if node.shape is Shape.ITEM:
        markdown = escape_labels(rewrite_block(builder, node, name).text, builder.vocabulary)
        name_end = find_name_end(markdown, builder.vocabulary) if builder.vocabulary.has_loose_rules else None
        # Bold marks delimit a name that is followed by a description, or that seems to contain one.
        if not (bold_end and is_described) and name_end in (None, len(markdown)):
            return builder.rewrite_node(node, markdown)
    elif marked_name and node.shape is not Shape.PARAGRAPH:
        return builder.rewrite_node(node, marked_name.replace("|", "\\|"))
    is_cell = node.shape not in (Shape.ITEM, Shape.PARAGRAPH)
    text = builder.escape_inline(name, node, in_cell=is_cell, escape_all="*" in name)
    punctuation = bold_end[0].removesuffix("**") if bold_end and is_described else ""
    is_alphanumeric = name and (name[0] + name.replace(" ", "") + name[-1]).isalnum()
    if is_alphanumeric or (
        name
        and TextExtractor().extract_inline(f"**{text}**".replace("\\|", "|")) == name
        and "\n" not in name
    ):
        return builder.rewrite_node(node, f"**{text}{punctuation}**")
    markdown = builder.escape_inline(name, node, in_cell=is_cell)
    return builder.rewrite_node(node, markdown if is_cell else escape_first_character(markdown))


def rewrite_cell(builder: DocumentBuilder, node: LayoutNode, items: list[str]) -> LayoutNode:
    """Write `items` in `node`, which is a table cell or a labelled line."""
    is_in_table = "|" in node.prefix

    def join_with_breaks() -> str:
        return BREAK.join(
            [
                builder.marked_texts.get(item) or builder.escape_inline(item, node, escape_all=True)
                for item in items
            ]
        )

    markdown = None
    if any(item in builder.marked_texts for item in items):
        broken = join_with_breaks()
        joined = broken if node.name == PAIRED_CELL else broken.replace(BREAK, get_item_separators(items)[0])
        markdown = next(
            (
                cell
                for cell in (joined, broken, broken + BREAK)
                if split_cell(cell, builder.vocabulary) == items
            ),
            None,
        )
    if markdown is None:
        escape = partial(builder.escape_inline, node=node, in_cell=True)
        markdown = join_cell(items, escape, breaks_only=node.name == PAIRED_CELL) if items else ""
    elif is_in_table:
        markdown = markdown.replace("|", "\\|")
    if not is_in_table and escape_labels(markdown, builder.vocabulary) != markdown:
        markdown = escape_labels(join_with_breaks() + BREAK, builder.vocabulary)
    return builder.rewrite_node(node, markdown)


def _copy_point_nodes(builder: DocumentBuilder, role: Role, items: list[str]) -> list[LayoutNode]:
    """Return `items` with the label and the shape of another subsection's, or no nodes if there is none."""
    groups = (group for group in builder.extras.nodes if group.shape in (Shape.SUBSECTION, Shape.DETAILS))
    for previous, node in (pair for group in groups for pair in pairwise(group.children)):
        if (
            node.role is not role
            or node.shape not in (Shape.ITEM, Shape.LINE, Shape.PARAGRAPH)
            or node.name == PAIRED_CELL
        ):
            continue
        has_label = previous.role is Role.SYNTAX and previous.name == role
        nodes = [LayoutNode(Role.SYNTAX, previous.shape, role, previous.prefix)] if has_label else []
        if node.name:
            shape = Shape.ITEM if re.match(rf"{ITEM_MARKER}(?<= )", node.prefix) else Shape.PARAGRAPH
            return [*nodes, rewrite_cell(builder, LayoutNode(role, shape, CELL, node.prefix), items)]
        return nodes + [
            rewrite_block(builder, LayoutNode(role, node.shape, prefix=node.prefix), item) for item in items
        ]
    return []


def create_point_nodes(
    builder: DocumentBuilder,
    role: Role,
    items: list[str],
    *,
    parent: LayoutNode | None = None,
    continues_line: bool = False,
) -> list[LayoutNode]:
    """Return new nodes for pros or cons, like those of the record's other options or else of its dialect.

    `parent` is the node of the option's name. A dialect's prefix that starts with a space continues a line.
    """
    dialect = builder.dialect
    prefix = dialect.pros_prefix if role is Role.PROS else dialect.cons_prefix
    if not items:
        return []
    if not builder.is_new and builder.language != ENGLISH:
        word = builder.vocabulary.get_words(role).get_phrase(role, builder.language)
        prefix = f"**{word}:** " if word else prefix
    if parent and parent.shape is Shape.ITEM:
        word = prefix.strip("*: ") if prefix.startswith("**") else role.capitalize()
        node = LayoutNode(role, Shape.ITEM, CELL, f"{' ' * max(2, len(parent.prefix))}- {word}: ")
    elif not builder.is_new and (nodes := _copy_point_nodes(builder, role, items)):
        return nodes
    elif prefix.startswith(dialect.bullet):
        return [rewrite_block(builder, LayoutNode(role, Shape.ITEM, prefix=prefix), item) for item in items]
    elif builder.options.is_migration and not dialect.option_heading:
        label = LayoutNode(Role.SYNTAX, Shape.PARAGRAPH, role, prefix.rstrip())
        return [
            label,
            *(
                rewrite_block(builder, LayoutNode(role, Shape.ITEM, prefix=dialect.bullet), item)
                for item in items
            ),
        ]
    elif prefix.startswith(" ") and continues_line:
        node = LayoutNode(role, Shape.SPAN, CELL, prefix)
    else:
        node = LayoutNode(role, Shape.PARAGRAPH, CELL, prefix.lstrip(" ·"))
    return [rewrite_cell(builder, node, items)]
