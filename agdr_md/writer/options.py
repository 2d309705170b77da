"""Writes the options. Each one that still exists keeps its nodes."""

import re
from collections.abc import Sequence

from agdr_model.fields import ContentKind, Section
from agdr_model.record import PartialOption

from ..layout.alignment import PlacedNode, assign_nodes_to_indexes, match_strings
from ..layout.checksums import ITEM_SEPARATOR, compute_checksum
from ..layout.fingerprints import get_points, match_options, parse_fingerprint
from ..layout.masks import iterate_content_ids
from ..layout.nodes import POINT_ROLES, LayoutNode, Role, Shape
from ..syntax.escape import escape_label
from ..syntax.inline import extract_plain_text
from .blocks import create_sibling, rewrite_block
from .builder import DocumentBuilder
from .new_options import create_listed_option, create_row, create_subsection, write_new_options
from .option_parts import create_point_nodes, rewrite_cell, rewrite_name
from .text import align_list


def write_options(builder: DocumentBuilder) -> None:
    options = builder.record.options_considered or []
    groups = sorted((node for node in builder.nodes if node.children), key=lambda group: int(group.name))
    if not options:
        if groups:
            builder.remove_nodes(groups)
            builder.remove_section(Section.OPTIONS)
            builder.remove_section(Section.DETAILS)
    elif not groups:
        write_new_options(builder, options)
    else:
        fingerprints = {
            index: fingerprint
            for fingerprint, index in match_options([group.checksum for group in groups], options).items()
        }
        listed_groups = [group for group in groups if group.role is Role.LISTED_OPTION]
        if listed_groups == groups and Section.DETAILS not in builder.dialect.headings:
            # The list is the only place for pros and cons, which go under its items.
            for group in groups:
                group.role = Role.OPTION
            listed_groups = []
        if listed_groups:
            _write_listed_names(builder, listed_groups, fingerprints)
        _write_descriptions(
            builder, [group for group in groups if group.role is Role.OPTION], fingerprints, listed_groups
        )


def _write_listed_names(
    builder: DocumentBuilder, groups: list[LayoutNode], fingerprints: dict[int, str]
) -> None:
    old_indexes = {group.checksum: index for index, group in enumerate(groups)}
    placed_nodes: list[PlacedNode] = []
    for index, option in enumerate(builder.record.options_considered or ()):
        old_index = old_indexes.get(fingerprints.get(index, ""))
        if old_index is not None:
            placed_nodes.append(PlacedNode(old_index, _update_group(builder, groups[old_index], option)))
        elif index not in fingerprints:
            previous_group = placed_nodes[-1].node if placed_nodes else groups[0]
            prefix = create_sibling(previous_group.children[0]).prefix
            placed_nodes.append(PlacedNode(None, create_listed_option(builder, option, prefix)))
    builder.replace_nodes(groups, assign_nodes_to_indexes(len(groups), placed_nodes))


def _write_descriptions(
    builder: DocumentBuilder,
    groups: list[LayoutNode],
    fingerprints: dict[int, str],
    listed_groups: Sequence[LayoutNode],
) -> None:
    old_indexes = {group.checksum: index for index, group in enumerate(groups)}
    placed_nodes: list[PlacedNode] = []
    for index, option in enumerate(builder.record.options_considered or ()):
        old_index = old_indexes.get(fingerprints.get(index, ""))
        if old_index is not None:
            placed_nodes.append(PlacedNode(old_index, _update_group(builder, groups[old_index], option)))
        elif not listed_groups or option.pros or option.cons:
            prototype = placed_nodes[-1].node if placed_nodes else next(iter(groups), None)
            placed_nodes.append(PlacedNode(None, _create_like(builder, prototype, option, index)))
    if groups:
        builder.replace_nodes(groups, assign_nodes_to_indexes(len(groups), placed_nodes))
    elif placed_nodes:
        builder.insert_nodes(
            builder.ensure_section(Section.DETAILS), [placed.node for placed in placed_nodes], Section.DETAILS
        )


def _update_group(builder: DocumentBuilder, group: LayoutNode, option: PartialOption) -> LayoutNode:
    name = option.name or ""
    checksum = compute_checksum(name)
    old_checksum = parse_fingerprint(group.checksum).name
    is_renamed = old_checksum != checksum
    for index, node in enumerate(group.children):
        is_described = any(
            following.shape is Shape.SPAN and following.role is Role.CONTENT
            for following in group.children[index + 1 : index + 2]
        )
        if node.role is Role.NAME and node.checksum == checksum:
            node.text = name
        elif node.role is Role.NAME:
            rewrite_name(builder, node, name, is_described=is_described)
        elif node.name == ContentKind.NAME and is_renamed:
            _rename_listed_name(builder, node, old_checksum, name, is_described=is_described)
    if group.role is Role.OPTION:
        for role in POINT_ROLES:
            _update_points(builder, group, role, get_points(option, role))
    return group


def _rename_listed_name(
    builder: DocumentBuilder, node: LayoutNode, old_checksum: str, name: str, *, is_described: bool
) -> None:
    """Put `name` in a list item that words the option's name differently from its description.

    A link that has the old name as its label keeps its target. An item with words of its own stays.
    """
    entry = builder.content.get(next(iterate_content_ids(node.mask), None))
    markdown = entry.markdown if entry else ""
    for link in re.finditer(r"\[([^\[\]]+)\](?=[(\[])", markdown):
        if entry and compute_checksum(extract_plain_text(link[1])) == old_checksum:
            markdown = markdown[: link.start(1)] + escape_label(name) + markdown[link.end(1) :]
            builder.content[entry.id] = entry.model_copy(update={"markdown": markdown})
            return
    listed_words, name_words = (set(re.findall(r"[^\W_]+", text.lower())) for text in (markdown, name))
    if len(listed_words - name_words) < 2 or builder.options.escapes_keywords:
        node.prefix, node.mask = node.prefix or builder.dialect.bullet, "****" if is_described else ""
        rewrite_name(builder, node, name, is_described=is_described)


def _update_points(builder: DocumentBuilder, group: LayoutNode, role: Role, items: list[str]) -> None:
    old_nodes = [node for node in group.children if node.role is role]
    if not old_nodes:
        group.children += create_point_nodes(builder, role, items, parent=group.children[0])
    elif any(node.name for node in old_nodes):
        _update_cells(builder, old_nodes, items)
    else:
        placed_nodes = align_list(builder, old_nodes, items, old_nodes[0])
        replacements = dict(
            zip(old_nodes, assign_nodes_to_indexes(len(old_nodes), placed_nodes), strict=True)
        )
        group.children = [
            node for old_node in group.children for node in replacements.get(old_node, (old_node,))
        ]


def _update_cells(builder: DocumentBuilder, nodes: list[LayoutNode], items: list[str]) -> None:
    runs = match_strings(nodes, items, ITEM_SEPARATOR)
    if [run.old_index for run in runs] == [index for index, node in enumerate(nodes) if node.count]:
        for run in runs:
            nodes[run.old_index or 0].text = ITEM_SEPARATOR.join(run.values)
        return
    # The cells are filled from the top, and the last one takes the rest.
    old_nodes = [node.copy() for node in nodes]
    for index, node in enumerate(nodes):
        cell_runs = runs[index:] if index == len(nodes) - 1 else runs[index : index + 1]
        values = [value for run in cell_runs for value in run.values]
        old_index = cell_runs[0].old_index if len(cell_runs) == 1 else None
        if old_index is not None and old_nodes[old_index].name == node.name:
            node.mask, node.text = old_nodes[old_index].mask, ITEM_SEPARATOR.join(values)
        elif node.shape is Shape.ITEM and not node.name and len(values) == 1:
            rewrite_block(builder, node, values[0])
        else:
            rewrite_cell(builder, node, values)


def _create_like(
    builder: DocumentBuilder, prototype: LayoutNode | None, option: PartialOption, index: int
) -> LayoutNode:
    """Return a new option in the form of its neighbour `prototype`."""
    if not prototype:
        return create_subsection(builder, option, index)
    if prototype.shape is Shape.ROW:
        return create_row(builder, option, [node.role for node in prototype.children])
    first = prototype.children[0]
    if prototype.shape is Shape.ITEM:
        group = create_listed_option(builder, option, create_sibling(first).prefix)
        for role in POINT_ROLES:
            group.children += create_point_nodes(
                builder, role, get_points(option, role), parent=group.children[0]
            )
        return group
    group = create_subsection(builder, option, index, marker=first.prefix.partition(" ")[0])
    if first.shape is Shape.PARAGRAPH:
        group.children[0] = rewrite_name(builder, LayoutNode(Role.NAME, Shape.PARAGRAPH), option.name or "")
    return group
