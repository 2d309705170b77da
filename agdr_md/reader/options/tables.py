"""Extracts options from the rows of a table."""

from collections.abc import Iterator

from agdr_model.codes import FindingCode
from agdr_model.fields import OPTIONS_POINTER, ContentKind, Section
from agdr_model.findings import create_warning, format_excerpt

from ...grammar.cells import split_cell
from ...grammar.option_labels import get_column_role, is_counter_only
from ...layout.nodes import POINT_ROLES, Role, Shape
from ...syntax.blocks import Block, get_header_cells, get_row_line_index, split_row
from ..context import ParseContext
from .candidate import OptionCandidate
from .pros_cons import set_node_items

_STANDARD_COLUMNS = {"Option", "Pros", "Cons"}


def _get_columns(context: ParseContext, table: Block) -> list[str]:
    return [context.extractor.extract_inline(cell) for cell in get_header_cells(table)]


def _is_name_column(context: ParseContext, column: str) -> bool:
    return column in context.vocabulary.get_words("name_columns", "options", "option")


def has_point_column(roles: list[Role]) -> bool:
    return any(role in POINT_ROLES for role in roles)


def find_column_roles(context: ParseContext, table: Block) -> list[Role]:
    """Return the role of each column, or an empty list if the table names no options."""
    vocabulary = context.vocabulary
    columns = _get_columns(context, table)
    roles = [Role.CONTENT] * len(columns)
    # A column called Pros or Cons takes precedence over one called Strength or Downside.
    for index in sorted(range(len(columns)), key=lambda index: columns[index].lower() not in POINT_ROLES):
        role = get_column_role(columns[index], vocabulary) or (
            Role.NAME if _is_name_column(context, columns[index]) else None
        )
        if role and role not in roles:
            roles[index] = role
    if "For" in columns and Role.CONS not in roles:
        roles[columns.index("For")] = Role.CONTENT  # without "Against", it says whom an option is for
    signs = [column.replace("−", "-").replace("–", "-") for column in columns]
    if vocabulary.has_loose_rules and not has_point_column(roles) and {"+", "-"} <= set(signs):
        roles[signs.index("+")], roles[signs.index("-")] = Role.PROS, Role.CONS
    rejection_indexes = [
        index for index, column in enumerate(columns) if column in vocabulary.get_words("rejection")
    ]
    if rejection_indexes and not has_point_column(roles):
        roles[rejection_indexes[0]] = Role.CONS
    content_indexes = [index for index, role in enumerate(roles) if role is Role.CONTENT]
    named_indexes = [
        index
        for index in content_indexes
        if columns[index] not in ("", "#") and columns[index] not in vocabulary.get_words("counter_columns")
    ]
    if Role.NAME not in roles:
        if not content_indexes or not (has_point_column(roles) or has_implicit_name_column(context, table)):
            return []
        is_unnamed_first = (
            vocabulary.has_loose_rules and not columns[0] and not _has_only_counters(context, table, 0)
        )
        roles[0 if is_unnamed_first else (named_indexes or content_indexes)[0]] = Role.NAME
        return roles
    name_index = roles.index(Role.NAME)
    if (
        vocabulary.has_loose_rules
        and name_index + 1 in content_indexes
        and _has_only_counters(context, table, name_index)
        and not _has_only_counters(context, table, name_index + 1)
    ):
        roles[name_index], roles[name_index + 1] = Role.CONTENT, Role.NAME
    # Under a plural header without pros or cons, each row is a question with all its options in one cell.
    is_plural = columns[name_index] in vocabulary.get_words("options") and (
        name_index or not vocabulary.has_loose_rules
    )
    return [] if is_plural and not has_point_column(roles) else roles


def has_implicit_name_column(context: ParseContext, table: Block) -> bool:
    """Return whether the rows are options although no header says so: tools, or lettered or judged rows."""
    first_column, *other_columns = columns = _get_columns(context, table)
    if not context.vocabulary.has_loose_rules or any(_is_name_column(context, column) for column in columns):
        return False
    first_cells = [cell.strip("*") for row in table.text.split("\n")[1:3] for cell in split_row(row)[:1]]
    return (
        first_column in context.vocabulary.get_words("subject_columns")
        or first_cells == ["A", "B"]
        or (other_columns == ["Verdict"] and first_column not in context.vocabulary.get_words("criteria"))
    )


def _has_only_counters(context: ParseContext, table: Block, column_index: int) -> bool:
    cells = [
        cell.strip("*")
        for row in table.text.split("\n")[1:]
        for cell in split_row(row)[column_index : column_index + 1]
    ]
    min_column_count = 3 if column_index == 0 else 4
    return len(get_header_cells(table)) >= min_column_count and all(
        (len(cell) < 2 and cell.isalnum()) or is_counter_only(cell, context.vocabulary) for cell in cells
    )


def extract_rows(context: ParseContext, table: Block, roles: list[Role]) -> Iterator[OptionCandidate]:
    """Add the nodes of the table's header, and yield a candidate for each row that is not blank."""
    header, *rows = table.text.split("\n")
    columns = _get_columns(context, table)
    if not set(columns) >= _STANDARD_COLUMNS:
        message = f"read the table with the columns {format_excerpt(', '.join(columns))} as the options"
        context.report_spec_deviation(
            FindingCode.LOOSE_OPTIONS, message, table.line_index + 1, OPTIONS_POINTER
        )
    for node, role, column in zip(
        context.create_cell_nodes(table.line_index, header), roles, columns, strict=True
    ):
        if column and (role is Role.CONTENT or (role is Role.NAME and not _is_name_column(context, column))):
            node.role, node.name, node.section = Role.CONTENT, ContentKind.COLUMN, Section.OPTIONS
        context.nodes.append(node)
    context.add_node(Role.SYNTAX, Shape.ROW, table.line_index + 1, name=Section.OPTIONS)
    for index, row in enumerate(rows, 1):
        line_index = get_row_line_index(table, index)
        if any(split_row(row)):
            yield _extract_row(context, Block(table.kind, line_index, row), roles, columns)
        else:
            context.add_node(Role.SYNTAX, Shape.ROW, line_index, name=Section.OPTIONS)


def _extract_row(context: ParseContext, row: Block, roles: list[Role], columns: list[str]) -> OptionCandidate:
    candidate = OptionCandidate(Shape.ROW, "", context.create_cell_nodes(row.line_index, row.text), row)
    for index, (node, cell) in enumerate(zip(candidate.nodes, split_row(row.text), strict=True)):
        role = roles[index] if index < len(roles) else Role.CONTENT
        if role is Role.NAME:
            candidate.name = context.extractor.extract_inline(cell)
            node.role, node.text = role, candidate.name
        elif role in POINT_ROLES:
            items = split_cell(cell, context.vocabulary, context.extractor)
            set_node_items(node, role, items)
            if items:
                candidate.points[role] = items
        elif cell:
            node.role, node.section = Role.CONTENT, Section.OPTIONS
            node.text = columns[index] if index < len(columns) else ""
    if len(candidate.nodes) > len(roles):
        message = (
            f"option {format_excerpt(candidate.name)} has more cells than the header; the rest is content"
        )
        hint = "write a pipe inside a cell as \\|"
        context.findings.append(
            create_warning(
                FindingCode.SURPLUS_CELL, message, line=row.line_index + 1, field=OPTIONS_POINTER, hint=hint
            )
        )
    return candidate
