"""Matches a field's strings to the nodes that showed them, after additions, deletions and moves."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from .checksums import compute_checksum
from .nodes import LayoutNode

_MAX_DISTINCT_COUNTS = 32


class Run(NamedTuple):
    """The strings that the node at `old_index` shows, or new strings with the nodes that they displace."""

    old_index: int | None
    values: Sequence[str]
    displaced_indexes: Sequence[int] = ()


class PlacedNode(NamedTuple):
    old_index: int | None
    node: LayoutNode


def match_strings(
    nodes: Sequence[LayoutNode],
    values: Sequence[str],
    separator: str = "\n",
) -> list[Run]:
    """Split `values` into runs that an unused node shows, and single strings that none shows."""
    unused_indexes: dict[str, deque[int]] = defaultdict(deque)
    for index, node in enumerate(nodes):
        if node.count:
            unused_indexes[node.checksum].append(index)
    counts = sorted({node.count for node in nodes} - {0})[:_MAX_DISTINCT_COUNTS][::-1]
    runs = []
    position = expected_index = 0
    while position < len(values):
        while expected_index < len(nodes) and not nodes[expected_index].count:
            expected_index += 1
        run = Run(None, values[position : position + 1])
        for count in (nodes[expected_index].count, *counts) if expected_index < len(nodes) else counts:
            strings = values[position : position + count]
            candidates = unused_indexes.get(compute_checksum(separator.join(strings)))
            if not candidates:
                continue
            index = expected_index if expected_index in candidates else candidates[0]
            if nodes[index].count == count == len(strings):
                candidates.remove(index)
                run = Run(index, strings)
                expected_index = index + 1
                break
        runs.append(run)
        position += len(run.values)
    return runs


def find_longest_increasing_subsequence(indexes: Sequence[int | None]) -> set[int]:
    """Return the positions in `indexes` of a longest increasing subsequence, ignoring None."""
    tail_indexes: list[int] = []
    tail_positions: list[int] = []
    predecessors: dict[int, int | None] = {}
    for position, index in enumerate(indexes):
        if index is not None:
            length = bisect_left(tail_indexes, index)
            predecessors[position] = tail_positions[length - 1] if length else None
            tail_indexes[length : length + 1] = [index]
            tail_positions[length : length + 1] = [position]
    positions = set()
    current = tail_positions[-1] if tail_positions else None
    while current is not None:
        positions.add(current)
        current = predecessors[current]
    return positions


def assign_nodes_to_indexes(index_count: int, placed_nodes: Sequence[PlacedNode]) -> list[list[LayoutNode]]:
    """Return a list of nodes for each old index, so that what lay between the old nodes stays in position.

    A node that has not moved keeps its index, and every other node joins the preceding one.
    """
    unmoved_positions = find_longest_increasing_subsequence([placed.old_index for placed in placed_nodes])
    index = (placed_nodes[min(unmoved_positions)].old_index or 0) if unmoved_positions else 0
    groups: list[list[LayoutNode]] = [[] for _ in range(index_count)]
    for position, (old_index, node) in enumerate(placed_nodes):
        if position in unmoved_positions and old_index is not None:
            index = old_index
        groups[index].append(node)
    return groups


def group_insertions(runs: Sequence[Run], node_count: int) -> list[Run]:
    """Join consecutive new strings into one run, with the unused old nodes that were in their position."""
    used_indexes = {run.old_index for run in runs}
    grouped_runs: list[Run] = []
    previous_index = -1
    new_values: list[str] = []
    for run in [*runs, Run(node_count, ())]:
        if run.old_index is None:
            new_values += run.values
            continue
        if new_values:
            end = previous_index + 1
            while end < node_count and end not in used_indexes:
                end += 1
            displaced_indexes = range(previous_index + 1, end)
            used_indexes.update(displaced_indexes)
            grouped_runs.append(Run(None, new_values, displaced_indexes))
        previous_index, new_values = run.old_index, []
        grouped_runs.append(run)
    return grouped_runs[:-1]
