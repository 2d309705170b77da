"""Reads the title and what precedes the first section: metadata, banners and the Y-statement."""

import re
from collections.abc import Sequence

from agdr_model.codes import FindingCode
from agdr_model.fields import Section
from agdr_model.findings import create_warning

from ..grammar.titles import find_title_anchor, parse_title_prefix
from ..grammar.y_statement import (
    count_later_clauses,
    find_missing_clauses,
    is_banner,
    starts_later_clause,
    starts_y_statement,
)
from ..layout.nodes import Role, Shape
from ..metadata.labels import is_labelled
from ..syntax.blocks import Block, BlockKind
from .context import ParseContext
from .metadata_lines import has_metadata, read_metadata_block

_SENTENCE_END = r"[.!?。][\"'”)*_`]*\s*$"
_MIN_CLAUSE_COUNT = 2  # that identify a Y-statement outside its usual position or form
_POINTER = "/yStatement"


def read_title(context: ParseContext, heading: Block) -> None:
    record_id, prefix_length = parse_title_prefix(heading.text[heading.label_length :], context.dialect)
    start = heading.label_length + prefix_length
    # An anchor is the node's suffix, so nothing may follow it: no closing marks, and no underline.
    line = context.source.lines[heading.line_index].rstrip(" \t")
    ends_line = line.startswith("#") and line.endswith(heading.text)
    anchor = find_title_anchor(heading.text[start:], context.dialect) if ends_line else ""
    title = context.extractor.extract_inline(heading.text[start:].removesuffix(anchor))
    if not title:
        context.add_unmapped_block(heading, Section.START)
        return
    node = context.add_node(Role.TITLE, Shape.HEADING, heading.line_index, title, record_id or "")
    node.prefix += heading.text[:start]
    node.suffix = anchor
    context.title = title
    context.lines["/title"] = heading.line_index + 1


def read_preamble(
    context: ParseContext, blocks: Sequence[Block], section: Section, *, is_under_title: bool
) -> Section:
    """Read `blocks`, which lie in `section`. Return the section of what follows them."""
    container, start = (
        (None, 0)
        if context.y_statement
        else _find_y_statement(context, blocks, is_under_title=is_under_title)
    )
    for block in blocks:
        children = (block.children or [block]) if block is container else [block]
        end = 0
        if block is container:
            end = (
                _find_end(context, children, start)
                if _starts_y_statement(context, children[start])
                else len(children)
            )
        for index, child in enumerate(children):
            if block is container and index == start:
                section = _add_y_statement(context, children[start:end], block)
            elif not start < index < end and not read_metadata_block(context, child, section):
                context.add_unmapped_block(child, section)
    return section


def read_y_statement_section(context: ParseContext, blocks: Sequence[Block]) -> None:
    first = next((block for block in blocks if not block.is_non_text), None)
    for block in blocks:
        if (
            block is first
            and block.kind in (BlockKind.QUOTE, BlockKind.PARAGRAPH)
            and context.extractor.extract_block(block)
        ):
            _add_y_statement(context, block.children or [block], block)
        else:
            context.add_unmapped_block(block, Section.Y_STATEMENT)


def _starts_y_statement(context: ParseContext, block: Block) -> bool:
    return block.kind is BlockKind.PARAGRAPH and starts_y_statement(block.text, context.vocabulary)


def _has_clauses(context: ParseContext, block: Block) -> bool:
    return count_later_clauses(block.first_paragraph_text, context.vocabulary) >= _MIN_CLAUSE_COUNT


def _find_y_statement(
    context: ParseContext, blocks: Sequence[Block], *, is_under_title: bool
) -> tuple[Block | None, int]:
    """Return the block that has the Y-statement, and the index of its first paragraph in that block."""
    quotes = [block for block in blocks if block.kind is BlockKind.QUOTE]
    for quote in quotes:
        for index, child in enumerate(quote.children):
            if _starts_y_statement(context, child):
                return quote, index
    is_agdr = context.dialect.follows_specification
    for block in blocks:
        if _starts_y_statement(context, block) and (
            is_agdr or (context.infers_values and _has_clauses(context, block))
        ):
            return block, 0
    if not is_agdr or not is_under_title:
        return None, 0
    candidates = [
        quote
        for quote in quotes
        if quote.first_paragraph_text
        and not is_banner(quote.first_paragraph_text, context.vocabulary)
        and not has_metadata(context, quote)
        and (not context.infers_values or _has_clauses(context, quote))
    ]
    if len(candidates) > 1:
        message = (
            f"{len(candidates)} blockquotes are under the title and none starts a Y-statement; none is read"
        )
        hint = 'start the Y-statement with "In the context of"'
        context.findings.append(
            create_warning(
                FindingCode.AMBIGUOUS, message, line=candidates[0].line_index + 1, field=_POINTER, hint=hint
            )
        )
    return (candidates[0], 0) if len(candidates) == 1 else (None, 0)


def _find_end(context: ParseContext, blocks: Sequence[Block], start: int) -> int:
    """Return the end of the statement, which continues until a paragraph ends its last sentence."""
    for end in range(start + 1, len(blocks)):
        previous = blocks[end - 1]
        is_complete = previous.kind is BlockKind.PARAGRAPH and re.search(_SENTENCE_END, previous.text[-20:])
        if (is_complete or is_labelled(blocks[end])) and not starts_later_clause(
            blocks[end].text, context.vocabulary
        ):
            return end
    return len(blocks)


def _add_y_statement(context: ParseContext, blocks: Sequence[Block], container: Block) -> Section:
    first_text, *later_texts = map(context.extractor.extract_block, blocks)
    text = " ".join([first_text, *filter(None, later_texts)])
    if not text:
        context.add_unmapped_block(container, Section.TITLE)
        return Section.TITLE
    is_quote = container.kind is BlockKind.QUOTE
    line_index = (
        container.line_index if blocks[0] is (container.children or [container])[0] else blocks[0].line_index
    )
    context.add_node(Role.Y_STATEMENT, Shape.QUOTE if is_quote else Shape.PARAGRAPH, line_index, text)
    context.y_statement = text
    context.lines[_POINTER] = line_index + 1
    deviations = (
        [f'lacks "{clause}"' for clause in find_missing_clauses(text)]
        if context.dialect.follows_specification
        else []
    )
    if later_texts or "\n" in blocks[0].text.strip():
        deviations.append("spans several lines")
    if not is_quote:
        deviations.append("is not a blockquote")
    if deviations:
        context.report_spec_deviation(
            FindingCode.LOOSE_Y_STATEMENT,
            f"the Y-statement {', '.join(deviations)}",
            line_index + 1,
            _POINTER,
        )
    return Section.Y_STATEMENT
