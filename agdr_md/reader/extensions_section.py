"""Reads the AgDR Extensions section: one JSON block with the fields that have no Markdown form."""

from collections.abc import Sequence
from typing import Any

from agdr_model.codes import FindingCode
from agdr_model.fields import EXTENSION_KEY, Section
from agdr_model.findings import AgdrError, Finding, create_error
from agdr_model.json_values import find_invalid_values, find_pointer_lines, parse_json
from agdr_model.source_map import SourceMap
lazy from agdr_model.record import PartialRecord, validate_record

from ..grammar.extensions_block import BLOCK_FIELDS, format_block
from ..layout.nodes import Role, Shape
from ..syntax.blocks import Block, BlockKind
from .context import ParseContext


def read_extensions_section(context: ParseContext, blocks: Sequence[Block]) -> bool:
    """Return False if the section has no JSON block, or an invalid one, which is reported as an error."""
    if not blocks or blocks[0].kind is not BlockKind.CODE or context.block_values:
        return False
    block = blocks[0]
    first_line = block.line_index + 2
    if not context.source.lines[block.line_index].rstrip().endswith("json"):
        return False
    try:
        values = parse_json(block.text)
        errors = list(find_invalid_values(values)) or _validate_block(values, first_line)
    except AgdrError as error:
        errors = [finding._replace(line=first_line + (finding.line or 1) - 1) for finding in error.findings]
        if errors[0].code == FindingCode.LIMIT_EXCEEDED:
            raise AgdrError(errors) from None
        context.findings += errors
        return False
    lines = find_pointer_lines(block.text, first_line)
    if errors:
        context.findings += SourceMap(lines.copy).locate_findings(errors)
        return False
    context.block_values = values
    context.lines.update({pointer: line for pointer, line in lines.items() if pointer})
    node = context.add_node(
        Role.EXTENSIONS, Shape.CODE, block.line_index, format_block(values), ",".join(values)
    )
    node.count = len(values.get("related", ()))
    for other_block in blocks[1:]:
        context.add_unmapped_block(other_block, Section.EXTENSIONS)
    return True


def _validate_block(values: Any, line: int) -> list[Finding]:
    if not isinstance(values, dict) or not values or not set(values) <= set(BLOCK_FIELDS):
        return [
            create_error(
                FindingCode.INVALID_JSON,
                f"the block must be an object with only {', '.join(BLOCK_FIELDS)}",
                line=line,
            )
        ]
    try:
        validate_record(PartialRecord, values)
    except AgdrError as error:
        return error.findings
    if EXTENSION_KEY in values.get("extensions", ()):
        return [
            create_error(
                FindingCode.INVALID_JSON, f"{EXTENSION_KEY} belongs in JSON files, not in Markdown", line=line
            )
        ]
    return []
