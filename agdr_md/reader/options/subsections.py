"""Extracts an option from a subsection, which starts with a heading or with a bold or counted paragraph."""

import re
from collections.abc import Sequence

from ...grammar.headings import get_heading_name
from ...grammar.option_labels import find_name_end, get_column_role, match_option_counter, starts_with_label
from ...layout.nodes import Role, Shape
from ...syntax.blocks import Block, BlockKind, get_header_cells
from ...vocabulary.vocabulary import Vocabulary
from ..context import SHAPE_BY_BLOCK_KIND, ParseContext
from .candidate import OptionCandidate
from .items import extract_named_text
from .pros_cons import ProsConsReader

COUNTED_PARAGRAPH_LEVEL = 7
BOLD_PARAGRAPH_LEVEL = 8


def is_non_option_name(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether a heading or bold label, such as "Comparison", names something other than an option."""
    names = vocabulary.get_words("non_options", "rejection", "options")
    is_listed = text in names or get_heading_name(text) in names or text in vocabulary.get_table("headings")
    if vocabulary.has_loose_rules and not is_listed:
        name = text.strip("*_ \n")
        is_question = name.endswith(("?", "？")) and not vocabulary.get_words("rejection").match(name)
        is_listed = is_question or bool(name.isascii() and vocabulary.get_words("options").match(name))
    return is_listed and not match_option_counter(text.lstrip("*"), vocabulary)


def get_name_level(block: Block, vocabulary: Vocabulary) -> int:
    """Return the outline level of `block` as an option's name, or 0 if it cannot be one."""
    if block.kind is BlockKind.HEADING:
        return 0 if get_column_role(block.text, vocabulary) else block.level
    text = block.text.strip() if block.kind is BlockKind.PARAGRAPH else ""
    is_bold = text.startswith("**")
    if not vocabulary.has_loose_rules:
        is_bold_line = is_bold and text.endswith("**") and "\n" not in text
        return COUNTED_PARAGRAPH_LEVEL if is_bold_line and match_option_counter(text[2:], vocabulary) else 0
    counter_length = match_option_counter(text.removeprefix("**"), vocabulary)
    if counter_length and (is_bold or re.search(r"[:：—–)-]", text[:counter_length])):
        return COUNTED_PARAGRAPH_LEVEL
    name_end = is_bold and not starts_with_label(text, vocabulary) and find_name_end(text, vocabulary)
    if (
        not name_end
        or get_column_role(text[:name_end], vocabulary)
        or is_non_option_name(text[:name_end], vocabulary)
    ):
        return 0
    return BOLD_PARAGRAPH_LEVEL


def has_own_options(block: Block, vocabulary: Vocabulary, *, has_points: bool) -> bool:
    """Return whether `block` names options, so that the heading above it is a question and no option."""
    if get_name_level(block, vocabulary):
        return bool(match_option_counter(block.text.lstrip("*"), vocabulary))
    if has_points:
        return False
    if block.kind is BlockKind.TABLE:
        return get_header_cells(block)[0] in vocabulary.get_words("option")
    texts = [item.first_paragraph_text.lstrip("*") for item in block.children]
    return len(texts) > 1 and all(
        vocabulary.get_words("option").match(text[:40]) and match_option_counter(text, vocabulary)
        for text in texts
    )


def extract_subsection(
    context: ParseContext, heading: Block, body: Sequence[Block], shape: Shape
) -> OptionCandidate:
    if heading.kind is BlockKind.PARAGRAPH and context.vocabulary.has_loose_rules:
        candidate = extract_named_text(context, heading, heading, body, Shape.PARAGRAPH)
        candidate.shape = shape
        return candidate
    reader = ProsConsReader(context)
    reader.read_blocks(body)
    counter_length = match_option_counter(heading.text.lstrip("*"), context.vocabulary)
    # A dialect that letters its options has the letter in the heading's prefix, not in the name.
    has_lettered_prefix = "{letter}" in context.dialect.option_heading and heading.text[:1] != "*"
    name_start = counter_length if has_lettered_prefix and counter_length < len(heading.text) else 0
    name = context.extractor.extract_inline(heading.text[name_start:])
    node = context.create_node(Role.NAME, SHAPE_BY_BLOCK_KIND[heading.kind], heading.line_index, name)
    node.prefix += heading.text[:name_start]
    return OptionCandidate(shape, name, [node, *reader.nodes], heading, reader.points, bool(counter_length))
