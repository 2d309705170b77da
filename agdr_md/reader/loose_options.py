"""Finds options that lie outside a section for them."""

from dataclasses import replace

from agdr_model.fields import Section

from ..dialects.schema import Dialect
from ..grammar.headings import Confidence, HeadingMatch
from ..grammar.lead_ins import announces_options
from ..grammar.option_labels import get_column_role, match_option_counter
from ..syntax.blocks import Block, BlockKind, get_header_cells
from ..vocabulary.matcher import normalize_phrase
from ..vocabulary.vocabulary import Vocabulary
from .context import Part

_OPTIONS_MATCH = HeadingMatch(Section.OPTIONS, 0, is_part=True, confidence=Confidence.FALLBACK)
_DETAILS_MATCH = _OPTIONS_MATCH._replace(section=Section.DETAILS)
_HOST_SECTIONS = (Section.CONTEXT, None, Section.DECISION)


def is_counted_option(block: Block | None, vocabulary: Vocabulary) -> bool:
    """Return whether `block` starts with a word and a counter, such as "Option B"."""
    text = block.text.lstrip("*_ 0123456789.") if block else ""
    counter = text[: match_option_counter(text, vocabulary)]
    return len(counter) > len("(A) ") or not counter.isascii()


def _lift_nested_options(blocks: list[Block], vocabulary: Vocabulary) -> tuple[list[Block], int] | None:
    """Return `blocks` with the list under an item such as "Alternatives:" as a block, and its index."""
    for index, block in enumerate(blocks):
        for position, item in enumerate(block.children if block.kind is BlockKind.LIST else ()):
            if len(item.children) != 2:
                continue
            label, nested = item.children
            if nested.kind is BlockKind.LIST and len(nested.children) > 1 and _is_lead_in(label, vocabulary):
                earlier = replace(
                    block, children=[*block.children[:position], replace(item, children=[label])]
                )
                later_items = block.children[position + 1 :]
                later = (
                    [Block(BlockKind.LIST, later_items[0].line_index, children=later_items)]
                    if later_items
                    else []
                )
                return [*blocks[:index], earlier, nested, *later, *blocks[index + 1 :]], index + 1
    return None


def _is_lead_in(block: Block, vocabulary: Vocabulary) -> bool:
    return block.kind is BlockKind.PARAGRAPH and announces_options(block.text, vocabulary)


def _is_options_table(block: Block, vocabulary: Vocabulary) -> bool:
    if block.kind is not BlockKind.TABLE or block.text.count("\n") < 2:
        return False
    first_cell, *other_cells = get_header_cells(block)
    roles = {get_column_role(cell, vocabulary) for cell in other_cells} - {None}
    return len(roles) == 2 or (bool(roles) and first_cell in vocabulary.get_words("option"))


def _find_option_span(blocks: list[Block], vocabulary: Vocabulary) -> tuple[int, int] | None:
    """Return the start and the end of the blocks that enumerate options."""
    previous: Block | None = None
    for index, block in enumerate(blocks):
        if block.is_non_text:
            continue
        can_follow_lead_in = block.kind in (BlockKind.LIST, BlockKind.HEADING)
        has_lead_in = previous and can_follow_lead_in and _is_lead_in(previous, vocabulary)
        previous = block
        if block.kind is BlockKind.LIST and len(block.children) > 1:
            if has_lead_in or all(
                item.children and is_counted_option(item.children[0], vocabulary) for item in block.children
            ):
                return index, index + 1
        elif _is_options_table(block, vocabulary):
            return index, index + 1
        elif block.kind in (BlockKind.HEADING, BlockKind.PARAGRAPH):
            is_counted = is_counted_option(block, vocabulary) and (block.level or block.text.startswith("**"))
            if (is_counted or (has_lead_in and block.level)) and (
                end := _find_sibling_end(blocks, index, vocabulary)
            ):
                return index, end
    return None


def _find_sibling_end(blocks: list[Block], start: int, vocabulary: Vocabulary) -> int | None:
    """Return the end of the subsections that are like `blocks[start]`, or None if there is only one."""
    first = blocks[start]
    needs_counter = is_counted_option(first, vocabulary)
    sibling_count = 0
    for index in range(start, len(blocks)):
        block = blocks[index]
        is_sibling = block.kind is first.kind and block.level == first.level
        if is_sibling and (not needs_counter or is_counted_option(block, vocabulary)):
            sibling_count += 1
        elif block.kind is BlockKind.HEADING and (not first.level or block.level <= first.level):
            return index if sibling_count > 1 else None
    return len(blocks) if sibling_count > 1 else None


def find_embedded_options(parts: list[Part], missing_sections: set[Section], dialect: Dialect) -> list[Part]:
    """Extract the first enumeration of options from the context, a custom section or the decision."""
    vocabulary = dialect.vocabulary
    if (
        Section.OPTIONS not in missing_sections
        or sum(is_counted_option(part.heading, vocabulary) for part in parts) > 1
    ):
        return parts
    for section in _HOST_SECTIONS:
        for index, part in enumerate(parts):
            if part.section is not section:
                continue
            span = _find_option_span(part.blocks, vocabulary)
            if not span and (lifted := _lift_nested_options(part.blocks, vocabulary)):
                part.blocks, start = lifted
                span = start, start + 1
            # The decision keeps a text of its own.
            if not span or (section is Section.DECISION and span == (0, len(part.blocks))):
                continue
            start, end = span
            new_parts = [
                Part(part.heading, part.match, part.blocks[:start], part.is_preamble),
                Part(None, _OPTIONS_MATCH, part.blocks[start:end]),
            ]
            if end < len(part.blocks):
                new_parts.append(
                    Part(
                        None,
                        part.match and part.match._replace(is_part=True),
                        part.blocks[end:],
                        part.is_preamble,
                    )
                )
            return parts[:index] + new_parts + parts[index + 1 :]
    return parts


def attach_option_sections(parts: list[Part], dialect: Dialect) -> list[Part]:
    """Read a custom section as an option if its heading is "Option A" or one of the listed names."""
    custom_parts = [part for part in parts if part.heading and not part.match and not part.is_preamble]
    if not custom_parts:
        return parts
    listed_names = {
        normalize_phrase(item.first_paragraph_text)
        for part in parts
        if part.section is Section.OPTIONS
        for block in part.blocks
        if block.kind is BlockKind.LIST
        for item in block.children
    }
    has_options = any(part.section in (Section.OPTIONS, Section.DETAILS) for part in parts)
    counted_parts = [part for part in custom_parts if is_counted_option(part.heading, dialect.vocabulary)]
    for part in custom_parts:
        is_counted = is_counted_option(part.heading, dialect.vocabulary) and (
            has_options or len(counted_parts) > 1
        )
        if part.heading and (is_counted or normalize_phrase(part.heading.text) in listed_names - {""}):
            part.blocks.insert(0, part.heading)
            part.heading, part.match = None, _DETAILS_MATCH if listed_names else _OPTIONS_MATCH
    return parts
