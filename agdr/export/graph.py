"""Draws a log's supersessions and relations."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
lazy from textwrap import wrap

from agdr_model.codes import FindingCode
from agdr_model.findings import create_warning
from agdr_model.relations import ACTIVE_BY_PASSIVE, SUPERSEDES, SUPERSESSIONS

from ..errors import create_usage_error
from ..io.paths import StrPath
from ..log.catalog import Catalog, LogEntry
from ..log.decision_log import read_log
from ..log.queries import WarningHandler, report_warnings
from ..runner import SERIAL_RUNNER, Runner

_MERMAID_MAX_EDGES = 500
_MERMAID_MAX_CHARACTERS = 50_000
_LABEL_WIDTH = 36
# Mermaid finds its `direction` statement even inside a label, and strips a semicolon after `style…:…#`.
_MERMAID_SPECIAL = re.compile(r"[^\w .,/()'·…+?!-]|(?<=direction) ")


class Edge(NamedTuple):
    origin: LogEntry
    relation: str
    target: LogEntry


def collect_edges(catalog: Catalog) -> list[Edge]:
    """Return each link between two records once, in the active voice."""
    edges = [Edge(successor, SUPERSEDES, predecessor) for successor, predecessor in catalog.supersessions]
    for entry in catalog.entries:
        for link in entry.summary.links:
            if link.relation not in SUPERSESSIONS and (other := catalog.resolve_link(entry, link.target)):
                active_relation = ACTIVE_BY_PASSIVE.get(link.relation)
                edges.append(
                    Edge(other, active_relation, entry)
                    if active_relation
                    else Edge(entry, link.relation, other)
                )
    return list(dict.fromkeys(edges))


def _find_connected_entries(start: LogEntry, edges: Sequence[Edge]) -> set[LogEntry]:
    adjacent_entries = defaultdict(list)
    for edge in edges:
        adjacent_entries[edge.origin].append(edge.target)
        adjacent_entries[edge.target].append(edge.origin)
    connected, pending = {start}, [start]
    while pending:
        new_entries = set(adjacent_entries[pending.pop()]) - connected
        connected |= new_entries
        pending += new_entries
    return connected


def graph(
    format: str = "mermaid",
    *,
    record: str | int | None = None,
    dir: StrPath | None = None,
    on_warning: WarningHandler = None,
    runner: Runner = SERIAL_RUNNER,
) -> str:
    """Return the log as `mermaid` or `dot`; with `record`, only that record's connected component."""
    if format not in ("mermaid", "dot"):
        raise create_usage_error(f"a graph is mermaid or dot, not {format}")
    log = read_log(dir, runner)
    entries, edges = log.catalog.entries, collect_edges(log.catalog)
    if record is not None:
        connected = _find_connected_entries(log.find_entry(record), edges)
        entries = [entry for entry in entries if entry in connected]
        edges = [edge for edge in edges if edge.origin in connected]
    node_ids = {entry: f"r{index}" for index, entry in enumerate(entries)}
    retired_entries = {
        entry for entry in entries if entry.is_retired or log.catalog.find_current_entry(entry)
    }
    format_graph = _format_dot if format == "dot" else _format_mermaid
    text = format_graph(node_ids, edges, retired_entries)
    if format == "mermaid" and (len(edges) > _MERMAID_MAX_EDGES or len(text) > _MERMAID_MAX_CHARACTERS):
        message = (
            f"the graph has {len(edges):,} edges and {len(text):,} characters, and Mermaid refuses more "
            f"than {_MERMAID_MAX_EDGES} or {_MERMAID_MAX_CHARACTERS:,}; use --format dot, or name one record"
        )
        log.findings.append(create_warning(FindingCode.GRAPH_TOO_LARGE, message, path=log.directory))
    report_warnings(log, (), on_warning)
    return text


def _format_label_lines(entry: LogEntry) -> list[str]:
    title = entry.title or ""
    if not title.isprintable():
        title = "".join(character if character.isprintable() else " " for character in title)
    status = entry.status_label if entry.summary.status else ""
    if entry.summary.errors:
        status = "unreadable"
    title_lines = (
        wrap(title, _LABEL_WIDTH, max_lines=4, placeholder=" …")
        if len(title) > _LABEL_WIDTH
        else filter(None, [title])
    )
    return [f"{entry.name} · {status}" if status else entry.name, *title_lines]


def _escape_mermaid(text: str) -> str:
    # With no literal colon in a label, Mermaid's rule for `style` lines cannot match inside it.
    return _MERMAID_SPECIAL.sub(lambda match: f"#{ord(match[0])};", text)


def _format_mermaid(
    node_ids: dict[LogEntry, str], edges: Sequence[Edge], retired_entries: set[LogEntry]
) -> str:
    lines = ["flowchart LR"]
    for entry, node_id in node_ids.items():
        label = "<br>".join(map(_escape_mermaid, _format_label_lines(entry)))
        lines.append(f'  {node_id}["{label}"]' + (":::retired" if entry in retired_entries else ""))
    for origin, relation, target in edges:
        arrow = "-->" if relation == SUPERSEDES else "-.->"
        lines.append(f'  {node_ids[origin]} {arrow}|"{_escape_mermaid(relation)}"| {node_ids[target]}')
    return "\n".join([*lines, "  classDef retired stroke-dasharray: 4 4, opacity: 0.7", ""])


def _quote_dot(*lines: str) -> str:
    escaped_lines = (
        re.sub(r'["\\]', r"\\\g<0>", " ".join(line.split())).replace("&", "&amp;") for line in lines
    )
    return '"' + "\\n".join(escaped_lines) + '"'


def _format_dot(node_ids: dict[LogEntry, str], edges: Sequence[Edge], retired_entries: set[LogEntry]) -> str:
    lines = ["digraph decisions {", "  rankdir=LR;", '  node [shape=box, fontname="sans-serif"];']
    for entry, node_id in node_ids.items():
        style = ", style=dashed, color=gray50" if entry in retired_entries else ""
        lines.append(f"  {node_id} [label={_quote_dot(*_format_label_lines(entry))}{style}];")
    for origin, relation, target in edges:
        style = "" if relation == SUPERSEDES else ", style=dashed"
        lines.append(f"  {node_ids[origin]} -> {node_ids[target]} [label={_quote_dot(relation)}{style}];")
    return "\n".join([*lines, "}", ""])
