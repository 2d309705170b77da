"""Reads the sections with running text: Context, Decision, Consequences, Artifacts and Links."""

import re
from collections.abc import Iterator, Sequence

from agdr_model.codes import FindingCode
from agdr_model.fields import ContentKind, Section
from agdr_model.findings import create_note

from ..layout.nodes import LayoutNode, Role, Shape
from ..metadata.keys import LINK_LABEL
from ..metadata.link_phrases import find_mentioned_links
from ..metadata.values import MetadataItem, parse_metadata_value
from ..syntax.blocks import Block, BlockKind, get_row_line_index, split_paragraph
from ..syntax.entities import has_keyword_escape
from .context import SHAPE_BY_BLOCK_KIND, ParseContext

_BOLD_LABEL = re.compile(r"\*\*[\w ]+(?::\*\*|\*\*:)")
_FENCE = r" {0,3}(?:```|~~~)"
_PLACEHOLDER = r"\{[^{}]*\}+|<[^<>]* [^<>]*>|\[[^\[\]]*\](?![(\[])"
_MAX_PLACEHOLDER_LENGTH = 600


def _create_nodes(context: ParseContext, role: Role, block: Block, section: Section) -> Iterator[LayoutNode]:
    """Yield a node for each string, or each line of the decision, that `block` gives."""
    if block.kind is BlockKind.TABLE and role is Role.DECISION:
        for index, row in enumerate(block.text.split("\n")):
            yield context.create_node(
                role, Shape.ROW, get_row_line_index(block, index), context.extractor.extract_row(row)
            )
        return
    has_labelled_lines = (
        role is Role.CONSEQUENCES
        and context.dialect.workflow.consequence_labels
        and _BOLD_LABEL.match(block.text)
        and not block.label_length
    )
    units = block.children if block.kind is BlockKind.LIST else [block]
    for unit in split_paragraph(block, _BOLD_LABEL.match) if has_labelled_lines else units:
        text = "" if unit.is_non_text else context.extractor.extract_block(unit)
        is_empty_item = unit.kind is BlockKind.ITEM and not unit.children and role is not Role.DECISION
        if not text and not is_empty_item:
            context.add_unmapped_block(unit, section)
            continue
        node = context.create_node(
            role, Shape.LINE if has_labelled_lines else SHAPE_BY_BLOCK_KIND[unit.kind], unit.line_index, text
        )
        first = unit.children[0] if unit.children else unit
        if first.label_length:
            context.extend_prefix(node, first, first.label_length)
        elif unit.kind is BlockKind.CODE and re.match(_FENCE, context.source.lines[unit.line_index]):
            node.prefix = context.source.text[node.start : context.source.line_offsets[unit.line_index + 1]]
        yield node


def read_list_section(context: ParseContext, section: Section, blocks: Sequence[Block]) -> None:
    """Add a node for each top-level item or block."""
    role = Role(section.value)
    context.list_roles.add(role)
    for block in blocks:
        context.nodes += list(_create_nodes(context, role, block, section))
    if context.dialect.follows_specification:
        prose = next(
            (block for block in blocks if block.kind is not BlockKind.LIST and not block.is_non_text), None
        )
        if prose:
            message = f"{section} is not only a bullet list; each block is read as one string"
            context.findings.append(
                create_note(
                    FindingCode.PROSE_SECTION, message, line=prose.line_index + 1, field=f"/{section}"
                )
            )


def read_links_section(context: ParseContext, blocks: Sequence[Block]) -> None:
    """An item that is only a typed link is metadata. Any other is an artifact, and may state a link too."""
    for block in blocks:
        for node in _create_nodes(context, Role.ARTIFACTS, block, Section.LINKS):
            links = find_mentioned_links(node.text, context.vocabulary)
            parsed = (
                links
                and node.shape is Shape.ITEM
                and parse_metadata_value(MetadataItem(LINK_LABEL, node.text), context.dialect)
            )
            if parsed and parsed.links and not parsed.has_extra_text:
                node.role = Role.METADATA
                context.add_metadata_item(LINK_LABEL, node.text, node)
            else:
                node.name = Section.LINKS
                context.mentioned_links.update(dict.fromkeys(links, context.get_line(node)))
                context.nodes.append(node)


def read_decision(context: ParseContext, blocks: Sequence[Block]) -> None:
    """Add the text of each block, with a line for each item or row."""
    for block in blocks:
        nodes = list(_create_nodes(context, Role.DECISION, block, Section.DECISION))
        if not nodes:
            continue
        if not context.decision_blocks:
            context.lines["/decision"] = block.line_index + 1
        for node in nodes:
            node.count = node.text.count("\n") + 1
        context.nodes += nodes
        context.decision_blocks.append("\n".join([node.text for node in nodes]))


def demote_placeholder_decision(context: ParseContext) -> None:
    """Turn a decision that is only a template's unfilled text into content."""
    if not context.decision_blocks or sum(map(len, context.decision_blocks)) > _MAX_PLACEHOLDER_LENGTH:
        return
    nodes = [node for node in context.nodes if node.role is Role.DECISION]
    text = "\n".join(node.text for node in nodes if node.shape is not Shape.HEADING)
    remaining_text = re.sub(_PLACEHOLDER, "", text)
    is_unfilled = (
        (remaining_text != text and re.search(r"\w\w", text.replace("_", "")))
        or text.rstrip().endswith(":")
        or text in context.vocabulary.get_words("unfilled")
    )
    is_escaped = any(has_keyword_escape(context.source.lines[context.get_line(node) - 1]) for node in nodes)
    is_code = any(node.shape is Shape.CODE for node in nodes)
    if (
        is_unfilled
        and not is_escaped
        and not is_code
        and context.vocabulary.get_words("decision_template", "unfilled").covers_text(remaining_text)
    ):
        for node in nodes:
            node.role, node.name, node.section = Role.CONTENT, ContentKind.PLACEHOLDER, Section.DECISION
            node.prefix, node.count = "", 1
        context.decision_blocks.clear()
