"""Writes the list fields and the decision. Unchanged strings keep their nodes."""

import re
from collections.abc import Sequence

from ..layout.alignment import PlacedNode, Run, assign_nodes_to_indexes, group_insertions, match_strings
from ..layout.nodes import SECTION_BY_ROLE, LayoutNode, Role, Shape
from .blocks import create_sibling, rewrite_block
from .builder import DocumentBuilder

_BLOCK_SEPARATOR = r"(?<=[^\n])\n\n(?=[^\n])"
_PLAIN_SHAPES = (Shape.ITEM, Shape.PARAGRAPH, Shape.LINE)
_LINE_SHAPES = (Shape.ITEM, Shape.ROW)  # one of these is a line of the decision, not a block


def write_text_field(builder: DocumentBuilder, role: Role) -> None:
    section = SECTION_BY_ROLE[role]
    old_nodes = [node for node in builder.nodes if node.role is role]
    value: str | list[str] | None = builder.record.get_field(role)
    if value is None:
        builder.remove_nodes(old_nodes)
        if old_nodes or role is not Role.DECISION:
            builder.remove_section(section)
        return
    if isinstance(value, str):
        placed_nodes = _align_decision(builder, old_nodes, value)
    elif role in builder.dialect.prose_fields:
        placed_nodes = align_list(builder, old_nodes, value, LayoutNode(role, Shape.PARAGRAPH))
    else:
        placed_nodes = align_list(
            builder, old_nodes, value, LayoutNode(role, Shape.ITEM, prefix=builder.dialect.bullet)
        )
    if old_nodes:
        groups = assign_nodes_to_indexes(len(old_nodes), placed_nodes)
        if (
            placed_nodes
            and placed_nodes[0].node is not old_nodes[0]
            and _lacks_heading(builder, old_nodes[0], placed_nodes[0].node)
        ):
            groups[0].insert(0, builder.create_heading(section))
        builder.replace_nodes(old_nodes, groups)
    if not old_nodes or not placed_nodes:
        builder.insert_nodes(
            builder.ensure_section(section), [placed.node for placed in placed_nodes], section
        )


def _lacks_heading(builder: DocumentBuilder, old_first: LayoutNode, new_first: LayoutNode) -> bool:
    """Return whether the replaced first string was the heading or had the label that started its section."""
    if old_first.shape is not Shape.HEADING and old_first.prefix == new_first.prefix:
        return False
    preceding_nodes = builder.nodes[: builder.nodes.index(old_first)]
    return all(
        node.role is not Role.SECTION or node.section is not old_first.section for node in preceding_nodes
    )


def align_list(
    builder: DocumentBuilder, old_nodes: list[LayoutNode], values: Sequence[str], default: LayoutNode
) -> list[PlacedNode]:
    """Return a node for each of `values`. A new one is like its predecessor, or else like `default`."""
    placed_nodes: list[PlacedNode] = []
    prototype = next((node for node in old_nodes if node.shape in _PLAIN_SHAPES), None)
    runs = group_insertions(match_strings(old_nodes, values), len(old_nodes))
    for run in runs:
        if run.old_index is not None:
            old_nodes[run.old_index].text = run.values[0]
            placed_nodes.append(PlacedNode(run.old_index, old_nodes[run.old_index]))
            continue
        indexes = _pair_displaced(old_nodes, run)
        for value, index in zip(run.values, indexes, strict=True):
            if placed_nodes and placed_nodes[-1].node.shape in _PLAIN_SHAPES:
                prototype = placed_nodes[-1].node
            if index is not None:
                node = old_nodes[index].copy()
            else:
                node = (
                    create_sibling(prototype)
                    if prototype
                    else LayoutNode(default.role, default.shape, default.name, default.prefix)
                )
            placed_nodes.append(PlacedNode(index, rewrite_block(builder, node, value)))
    return placed_nodes


def _pair_displaced(old_nodes: Sequence[LayoutNode], run: Run) -> list[int | None]:
    """Return the index of the displaced node that each new string takes over, or None."""
    indexes: list[int | None] = list(run.displaced_indexes)
    if len(indexes) != len(run.values):
        indexes = [index for index in run.displaced_indexes if old_nodes[index].shape in _PLAIN_SHAPES]
    return (indexes + [None] * len(run.values))[: len(run.values)]


def _align_decision(builder: DocumentBuilder, old_nodes: list[LayoutNode], decision: str) -> list[PlacedNode]:
    """Return the nodes for the lines of `decision`, in which an empty line separates two blocks."""
    runs = group_insertions(
        _split_extended_blocks(old_nodes, match_strings(old_nodes, decision.split("\n"))), len(old_nodes)
    )
    placed_nodes: list[PlacedNode] = []
    for position, run in enumerate(runs):
        if run.old_index is not None:
            old_nodes[run.old_index].text = "\n".join(run.values)
            placed_nodes.append(PlacedNode(run.old_index, old_nodes[run.old_index]))
            continue
        lines = list(run.values)
        next_index = runs[position + 1].old_index if position + 1 < len(runs) else None
        predecessor = placed_nodes[-1].node if placed_nodes and lines[0] else None
        successor = old_nodes[next_index] if next_index is not None and lines[-1] else None
        start = 1 if placed_nodes and not lines[0] else 0
        end = len(lines) - 1 if next_index is not None and not lines[-1] else len(lines)
        if text := "\n".join(lines[start:end]):
            placed_nodes += _create_decision_nodes(
                builder, old_nodes, run._replace(values=[text]), predecessor, successor
            )
    return placed_nodes


def _split_extended_blocks(old_nodes: Sequence[LayoutNode], runs: Sequence[Run]) -> list[Run]:
    """Treat a block that has gained an adjacent line as edited."""
    has_text = [run.old_index is not None or bool(run.values[0]) for run in runs]
    result: list[Run] = []
    for position, run in enumerate(runs):
        is_extended = (position and has_text[position - 1]) or any(has_text[position + 1 : position + 2])
        if run.old_index is None or not is_extended or old_nodes[run.old_index].shape in _LINE_SHAPES:
            result.append(run)
        else:
            result += [Run(None, [value]) for value in run.values]
    return result


def _create_decision_nodes(
    builder: DocumentBuilder,
    old_nodes: list[LayoutNode],
    run: Run,
    predecessor: LayoutNode | None,
    successor: LayoutNode | None,
) -> list[PlacedNode]:
    """Return nodes for the new text of `run`. `predecessor` and `successor` are lines that it adjoins."""
    unused_indexes = list(reversed(run.displaced_indexes))
    is_code = (
        len(unused_indexes) == 1
        and old_nodes[unused_indexes[0]].shape is Shape.CODE
        and not predecessor
        and not successor
    )
    blocks = list(run.values) if is_code else re.split(_BLOCK_SEPARATOR, run.values[0])
    placed_nodes: list[PlacedNode] = []
    for position, block in enumerate(blocks):
        adjacent_node = (predecessor if position == 0 else None) or (
            successor if position == len(blocks) - 1 else None
        )
        prototype = adjacent_node or (old_nodes[unused_indexes[-1]] if unused_indexes else None)
        would_extend_list = (
            placed_nodes
            and prototype
            and placed_nodes[-1].node.shape is prototype.shape
            and not adjacent_node
        )
        if prototype and prototype.shape in _LINE_SHAPES and not would_extend_list and all(block.split("\n")):
            for line in _group_lines(block, [old_nodes[index] for index in reversed(unused_indexes)]):
                index = (
                    unused_indexes.pop()
                    if unused_indexes and old_nodes[unused_indexes[-1]].shape is prototype.shape
                    else None
                )
                prototype = create_sibling(prototype) if index is None else old_nodes[index].copy()
                placed_nodes.append(PlacedNode(index, rewrite_block(builder, prototype, line)))
            continue
        index = (
            unused_indexes.pop()
            if unused_indexes and old_nodes[unused_indexes[-1]].shape not in _LINE_SHAPES
            else None
        )
        node = LayoutNode(Role.DECISION, Shape.PARAGRAPH) if index is None else old_nodes[index].copy()
        if (
            node.shape in (Shape.HEADING, Shape.CODE)
            and len(blocks) != len(run.displaced_indexes)
            and not is_code
        ):
            node.shape, node.prefix = Shape.PARAGRAPH, ""
        placed_nodes.append(PlacedNode(index, rewrite_block(builder, node, block)))
    return placed_nodes


def _group_lines(block: str, displaced_nodes: Sequence[LayoutNode]) -> list[str]:
    """Return the lines of `block`, or `block` whole if it replaces one item with as many lines."""
    lines = block.split("\n")
    is_one_item = (
        len(displaced_nodes) == 1
        and displaced_nodes[0].shape is Shape.ITEM
        and displaced_nodes[0].count == len(lines)
    )
    return [block] if is_one_item else lines
