"""The second stage: the body sections, and the record."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from agdr_model.fields import OPTIONS_POINTER, FieldName, Section
from agdr_model.findings import Finding
from agdr_model.record import PartialRecord, validate_record
from agdr_model.relations import split_links
from agdr_model.source_map import SourceMap

from ..layout.nodes import LIST_ROLES, POINT_ROLES, Role
from .context import ParseContext
from .heading_reports import report_near_headings, report_unknown_headings
from .metadata_stage import add_section_heading, locate_limit_errors
from .options.selection import read_options
from .text_sections import demote_placeholder_decision, read_decision, read_list_section

_OPTION_SECTIONS = (Section.OPTIONS, Section.DETAILS)
_TEXT_SECTIONS = (Section.CONTEXT, Section.DECISION, Section.CONSEQUENCES, Section.ARTIFACTS)


class ParsedRecord(NamedTuple):
    """A record without its layout. It lacks the `agdr.markdown` extension."""

    record: PartialRecord
    source_map: SourceMap
    findings: list[Finding]
    context: ParseContext


def parse_body(context: ParseContext) -> ParsedRecord:
    """Run the second stage on the result of the first. Raise `AgdrError` only past a limit."""
    with locate_limit_errors(context):
        _read_body_sections(context)
    if context.infers_values:
        demote_placeholder_decision(context)
    context.nodes.sort(key=lambda node: node.start)
    report_unknown_headings(context)
    report_near_headings(context)
    context.findings.sort(key=lambda finding: finding.line or 0)
    record = validate_record(PartialRecord, dict(_iterate_fields(context)))
    return ParsedRecord(record, SourceMap(lambda: _find_lines(context)), context.findings, context)


def _read_body_sections(context: ParseContext) -> None:
    section_counts = Counter(part.section for part in context.parts if part.match and not part.match.is_part)
    for part in context.parts:
        match, blocks = part.match, part.blocks
        if not match or match.section not in (*_TEXT_SECTIONS, *_OPTION_SECTIONS):
            continue
        if part.heading:
            # Among several sections of one field, a heading that says more than the field's name is its text.
            is_text = match.is_part or (
                section_counts[match.section] > 1
                and re.search(r"[^\W_]", part.heading.text[match.name_end :])
            )
            if is_text and match.section in _TEXT_SECTIONS:
                blocks = [part.heading, *blocks]
            else:
                add_section_heading(context, part.heading, match)
        if match.section is Section.DECISION:
            read_decision(context, blocks)
        elif match.section in _TEXT_SECTIONS:
            read_list_section(context, match.section, blocks)
    if option_parts := [part for part in context.parts if part.section in _OPTION_SECTIONS]:
        read_options(context, option_parts)


def _iterate_fields(context: ParseContext) -> Iterator[tuple[str, object]]:
    yield from context.values.items()
    yield from context.block_values.items()
    for field, text in (
        (FieldName.TITLE, context.title),
        (FieldName.Y_STATEMENT, context.y_statement),
        (FieldName.DECISION, "\n\n".join(context.decision_blocks)),
    ):
        if text:
            yield field, text
    for role in LIST_ROLES:
        strings = [node.text for node in context.nodes if node.role is role]
        if strings or role in context.list_roles:
            yield role.value, strings
    if context.options:
        options = [
            {key: value for key, value in option._asdict().items() if value} for option in context.options
        ]
        yield FieldName.OPTIONS_CONSIDERED, options
    related = list(context.block_values.get(FieldName.RELATED, ()))
    for link in split_links(context.links)[1]:
        item = {"rel": link.relation, "type": link.target_type, "id": link.target}
        if item not in context.block_values.get(FieldName.RELATED, ()):
            context.lines[f"/related/{len(related)}"] = context.links[link]
            context.lines.setdefault("/related", context.links[link])
            related.append(item)
    if related:
        yield FieldName.RELATED, related


def _find_lines(context: ParseContext) -> dict[str, int]:
    """Return the line of every value. Those of list items and options are looked up only on demand."""
    lines = dict(context.lines)
    for role in LIST_ROLES:
        for index, node in enumerate(node for node in context.nodes if node.role is role):
            lines[f"/{role}/{index}"] = context.get_line(node)
            lines.setdefault(f"/{role}", context.get_line(node))
    groups = [node for node in context.nodes if node.children]
    for group in sorted(groups, key=lambda group: group.role is Role.OPTION):
        pointer = f"{OPTIONS_POINTER}/{group.name}"
        lines[pointer] = context.get_line(group)
        lines.setdefault(OPTIONS_POINTER, lines[pointer])
        lines.update(
            {
                f"{pointer}/{node.role}": context.get_line(node)
                for node in reversed(group.children)
                if node.role in POINT_ROLES
            }
        )
    return lines
