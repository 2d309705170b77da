"""Extracts an option from a list item, or from a paragraph that starts with its name."""

from collections.abc import Sequence

from agdr_model.fields import Section

from ...grammar.option_labels import (
    find_labels,
    find_name_end,
    get_column_role,
    is_counter_only,
    match_option_counter,
    match_verdict,
    starts_with_label,
)
from ...layout.nodes import Role, Shape
from ...syntax.blocks import Block, BlockKind, iterate_leaf_blocks
from ..context import ParseContext
from .candidate import OptionCandidate
from .pros_cons import ProsConsReader


def extract_item(context: ParseContext, item: Block) -> OptionCandidate:
    has_paragraph = bool(item.first_paragraph_text)
    paragraph = item.children[0] if has_paragraph else Block(BlockKind.PARAGRAPH, item.line_index)
    body = item.children[1:] if has_paragraph else item.children
    nested_name = _find_nested_name(context, paragraph, body)
    if nested_name:
        first_item, *other_items = body[0].children
        paragraph = nested_name
        body = [
            *first_item.children[1:],
            Block(BlockKind.LIST, paragraph.line_index, children=other_items),
            *body[1:],
        ]
    candidate = extract_named_text(context, item, paragraph, body, Shape.ITEM)
    if nested_name:
        context.extend_prefix(candidate.nodes[0], nested_name, 0)
    if len(candidate.nodes) > 1 and candidate.nodes[1].start <= candidate.nodes[0].start:
        return OptionCandidate(Shape.ITEM, "", [context.create_unmapped_node(item, Section.OPTIONS)], item)
    return candidate


def _find_nested_name(context: ParseContext, paragraph: Block, body: Sequence[Block]) -> Block | None:
    """Return the first nested paragraph of an item that says only "Option 1:", unless it is a pro or con."""
    vocabulary = context.vocabulary
    if (
        not vocabulary.has_loose_rules
        or not body
        or body[0].kind is not BlockKind.LIST
        or not is_counter_only(paragraph.text.strip(), vocabulary)
    ):
        return None
    text = body[0].children[0].first_paragraph_text
    is_point = (
        starts_with_label(text, vocabulary)
        or match_verdict(text, vocabulary)
        or get_column_role(text, vocabulary)
    )
    return body[0].children[0].children[0] if text and not is_point else None


def extract_named_text(
    context: ParseContext, block: Block, paragraph: Block, body: Sequence[Block], shape: Shape
) -> OptionCandidate:
    """Return the option whose name starts `paragraph`. The rest of it, and `body`, describe the option."""
    vocabulary = context.vocabulary
    text = paragraph.text
    label = next(find_labels(text, vocabulary, 1), None)
    name_end = label.start if label else len(text)
    reader = ProsConsReader(context)
    is_split = (
        vocabulary.has_loose_rules
        or label
        or any(
            starts_with_label(leaf.text, vocabulary) for child in body for leaf in iterate_leaf_blocks(child)
        )
    )
    described_end = find_name_end(text[:name_end], vocabulary) if is_split else None
    if is_split:
        name_end = described_end or name_end
        reader.read_labelled_text(paragraph, name_end)
    reader.read_blocks(body)
    name = context.extractor.extract_inline(text[:name_end])
    if (
        vocabulary.has_loose_rules
        and described_end
        and text[:name_end].endswith((".**", ":**", "：**", "。**"))
        and text[name_end:].strip()
    ):
        name = name[:-1]
    name_node = context.create_node(Role.NAME, shape, block.line_index, name)
    has_counter = shape is not Shape.ITEM and bool(match_option_counter(text.lstrip("*"), vocabulary))
    return OptionCandidate(shape, name, [name_node, *reader.nodes], block, reader.points, has_counter)
