"""Creates the nodes of options that have none: table rows, subsections or list items."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from agdr_model.extension import UnmappedContent
from agdr_model.fields import ContentKind, Section
from agdr_model.record import PartialOption
from agdr_model.validation import find_missing_values

from ..layout.fingerprints import get_points, match_options
from ..layout.masks import format_content_step
from ..layout.nodes import CELL, POINT_ROLES, LayoutNode, Role, Shape
from ..syntax.escape import escape_inline
from .builder import DocumentBuilder
from .option_parts import create_point_nodes, rewrite_cell, rewrite_name

_MAX_ROW_LENGTH = 600  # in a migration, longer rows become subsections


def create_listed_option(builder: DocumentBuilder, option: PartialOption, prefix: str = "") -> LayoutNode:
    name = rewrite_name(
        builder, LayoutNode(Role.NAME, Shape.ITEM, prefix=prefix or builder.dialect.bullet), option.name or ""
    )
    return LayoutNode(Role.LISTED_OPTION, Shape.ITEM, children=[name])


def create_subsection(
    builder: DocumentBuilder,
    option: PartialOption,
    index: int,
    notes: Sequence[UnmappedContent] = (),
    marker: str = "",
) -> LayoutNode:
    letter = ascii_uppercase[index] if index < len(ascii_uppercase) else index % 100
    prefix = (builder.dialect.option_heading or "### ").format(letter=letter).replace("###", marker or "###")
    children = [rewrite_name(builder, LayoutNode(Role.NAME, Shape.HEADING, prefix=prefix), option.name or "")]
    for note in notes:
        label = f"**{escape_inline(note.column, escape_all=True)}**: " if note.column else ""
        node = LayoutNode(Role.CONTENT, Shape.CONTENT, prefix=label, mask=format_content_step(note.id))
        if note.kind is ContentKind.TEXT and builder.vocabulary.has_loose_rules:
            builder.content[note.id] = note.model_copy(
                update={"markdown": _detach_description(note.markdown)}
            )
        children.append(node)
    children += create_point_nodes(builder, Role.PROS, option.pros or [])
    children += create_point_nodes(builder, Role.CONS, option.cons or [], continues_line=bool(option.pros))
    return LayoutNode(Role.OPTION, Shape.SUBSECTION, children=children)


def _detach_description(markdown: str) -> str:
    """Return a list item's description without its leading separator and its indentation."""
    if not re.match(r" ?[—–:.,;：] ?| - | [\w(]", markdown):
        return textwrap.dedent(markdown)
    first_line, newline, rest = re.sub(r"^ ?(?:[—–:.,;：]|- )? ?", "", markdown).partition("\n")
    return first_line + newline + textwrap.dedent(rest)


def create_row(
    builder: DocumentBuilder,
    option: PartialOption,
    roles: Sequence[Role],
    cells: Mapping[int, UnmappedContent] = frozendict(),
) -> LayoutNode:
    nodes = []
    for index, role in enumerate(roles):
        node = LayoutNode(Role.SYNTAX, Shape.SPAN if index else Shape.ROW, CELL, "| ", suffix=" ")
        if role is Role.NAME:
            rewrite_name(builder, node, option.name or "")
        elif role in POINT_ROLES:
            node.role = role
            rewrite_cell(builder, node, get_points(option, role))
        elif index in cells:
            node.role, node.mask = Role.CONTENT, format_content_step(cells[index].id)
        nodes.append(node)
    nodes[-1].suffix = " |"
    return LayoutNode(Role.OPTION, Shape.ROW, children=nodes)


def write_new_options(builder: DocumentBuilder, options: Sequence[PartialOption]) -> None:
    """Write all options in the dialect's form, with the content that belongs to each."""
    entries = [entry for entry in builder.extras.content if entry.option]
    indexes = match_options([entry.option for entry in entries], options)
    notes: list[list[UnmappedContent]] = [[] for _ in options]
    for entry in entries:
        if entry.option in indexes:
            notes[indexes[entry.option]].append(entry)
    start = builder.ensure_section(Section.OPTIONS)
    if not builder.dialect.option_heading and _suits_table(builder, options):
        builder.insert_nodes(start, _create_table(builder, options, notes), Section.OPTIONS)
        return
    subsections = [
        create_subsection(builder, option, index, notes[index]) for index, option in enumerate(options)
    ]
    has_descriptions = any(len(subsection.children) > 1 for subsection in subsections)
    has_details = Section.DETAILS in builder.dialect.headings
    if not has_details and (has_descriptions or builder.dialect.option_heading):
        builder.insert_nodes(start, subsections, Section.OPTIONS)
        return
    builder.insert_nodes(
        start, [create_listed_option(builder, option) for option in options], Section.OPTIONS
    )
    if has_descriptions:
        builder.insert_nodes(builder.ensure_section(Section.DETAILS), subsections, Section.DETAILS)


def _suits_table(builder: DocumentBuilder, options: Sequence[PartialOption]) -> bool:
    """Return False in a migration whose table would have empty cells or very long rows."""
    if (
        not builder.options.is_migration
        or builder.options.prefers_table
        or not builder.vocabulary.has_loose_rules
        or not all(option.name for option in options)
    ):
        return True
    if not all(option.pros and option.cons for option in options):
        return False
    row_lengths = (sum(map(len, [*(option.pros or ()), *(option.cons or ())])) for option in options)
    # The specification requires a table, so a record that conforms in every other respect gets one.
    requires_table = builder.dialect.follows_specification and not find_missing_values(builder.record)
    return requires_table or max(row_lengths) <= _MAX_ROW_LENGTH


def _create_table(
    builder: DocumentBuilder, options: Sequence[PartialOption], notes: Sequence[Sequence[UnmappedContent]]
) -> list[LayoutNode]:
    """Return the table with its extra columns, then a subsection for each option that has notes."""
    roles = [Role.NAME, *POINT_ROLES]
    extra_columns = list(
        dict.fromkeys(note.column for entries in notes for note in entries if note.kind is ContentKind.CELL)
    )
    columns = ["Option", "Pros", "Cons", *(escape_inline(column, in_cell=True) for column in extra_columns)]
    header = f"| {' | '.join(columns)} |\n|{'|'.join('-' * (len(column) + 2) for column in columns)}|"
    rows = [LayoutNode(Role.SYNTAX, Shape.ROW, prefix=header)]
    subsections = []
    for option, entries in zip(options, notes, strict=True):
        cells = {
            len(roles) + extra_columns.index(note.column): note
            for note in reversed(entries)
            if note.kind is ContentKind.CELL
        }
        rows.append(create_row(builder, option, roles + [Role.CONTENT] * len(extra_columns), cells))
        cell_ids = {cell.id for cell in cells.values()}
        if other_notes := [note for note in entries if note.id not in cell_ids]:
            subsections.append(create_subsection(builder, PartialOption(name=option.name), 0, other_notes))
    return rows + subsections
