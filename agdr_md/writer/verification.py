"""Reads the writer's output back, and compares it with the record."""

import re
from collections.abc import Sequence

from agdr_model.codes import FindingCode
from agdr_model.comparison import Difference, compare
from agdr_model.fields import FieldName
from agdr_model.findings import has_errors
from agdr_model.validation import find_missing_values

from ..dialects.registry import DialectRegistry, replace_vocabulary
from ..dialects.schema import Dialect
from ..grammar.headings import BODY_SECTIONS, match_heading
from ..layout.masks import apply_mask
from ..layout.nodes import SECTION_BY_ROLE, TEXT_ROLES, LayoutNode, Role, Shape, find_node, iterate_leaves
from ..reader.body_stage import parse_body
from ..reader.metadata_stage import parse_metadata
from ..syntax.block_parser import parse_blocks
from ..syntax.blocks import ITEM_MARKER
from ..syntax.inline import TextExtractor
from ..vocabulary.vocabulary import FIRST_REVISION, get_vocabulary
from .builder import DocumentBuilder

INVALID_FRONTMATTER = Difference("/frontmatter", "/frontmatter", None, None)
_TEXT_NODE_ROLES = (*SECTION_BY_ROLE, Role.NAME, Role.PROS, Role.CONS)


def find_differences(text: str, builder: DocumentBuilder, dialect: Dialect | None = None) -> list[Difference]:
    """Return how the record that `text` reads as differs from the one that was written."""
    if text == builder.options.verified_text:
        return []
    parsed = parse_body(parse_metadata(text, None, dialect or builder.dialect))
    record = builder.record
    # The id may come from the file name, or from a title that has one.
    has_implied_id = parsed.record.id is None and (
        find_node(builder.nodes, Role.IMPLIED_ID) or builder.options.file_name
    )
    ignored_pointer = f"/{FieldName.ID}" if record.id is None or has_implied_id else None
    differences = [
        difference for difference in compare(record, parsed.record) if difference.field != ignored_pointer
    ]
    is_source_error = builder.options.partial and not builder.is_new
    if any(finding.code == FindingCode.DUPLICATE_KEY for finding in parsed.findings):
        is_source_error &= find_node(builder.extras.nodes, Role.INVALID_METADATA) is not None
    if has_errors(parsed.findings) and not is_source_error:
        differences.append(INVALID_FRONTMATTER)
    return differences


def is_reader_difference(text: str, builder: DocumentBuilder, differences: Sequence[Difference]) -> bool:
    """Return whether `differences` are due to a reader other than the one that made the JSON."""
    extras = builder.extras
    if INVALID_FRONTMATTER in differences:
        return False
    if extras.unknown_reader:
        return _has_valid_syntax(text, builder)
    if not builder.vocabulary.has_loose_rules:
        # Revision 1 is reproduced exactly, except for corrections of the inline syntax.
        return not builder.is_new and all(
            _has_same_letters(difference.left, difference.right) for difference in differences
        )
    # Incomplete JSON without an extension does not name its reader, and its default output is frozen.
    is_bare = (
        builder.is_new
        and not builder.options.is_migration
        and not extras.content
        and not extras.metadata
        and not extras.status_labels
    )
    if not is_bare or not builder.dialect.follows_specification or not find_missing_values(builder.record):
        return False
    return not find_differences(
        text, builder, replace_vocabulary(builder.dialect, get_vocabulary(FIRST_REVISION))
    )


def _get_letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _has_same_letters(left: object, right: object) -> bool:
    return isinstance(left, str) and isinstance(right, str) and _get_letters(left) == _get_letters(right)


def _has_valid_syntax(text: str, builder: DocumentBuilder) -> bool:
    """Return whether each replayed node has the words of its string, and no content starts a body section."""
    extractor = TextExtractor(parse_blocks(text.replace("\r\n", "\n"))[1])
    replayed_nodes = (
        node
        for node in iterate_leaves(builder.nodes)
        if node.role in _TEXT_NODE_ROLES and node.checksum and node.mask and node.shape is not Shape.YAML
    )
    if not all(_has_same_letters(_extract_node_text(node, extractor), node.text) for node in replayed_nodes):
        return False
    first_dialect = DialectRegistry(revision=FIRST_REVISION).get_dialect()
    content = (entry.markdown for entry in builder.content.values() if "## " in entry.markdown)
    headings = (block.text for markdown in content for block in parse_blocks(markdown)[0] if block.level == 2)
    return not any(
        (match := match_heading(heading, first_dialect)) and match.section in BODY_SECTIONS
        for heading in headings
    )


def _extract_node_text(node: LayoutNode, extractor: TextExtractor) -> str:
    source = apply_mask(node.mask, node.text)
    if node.shape is Shape.ITEM:
        marker = re.match(ITEM_MARKER, node.prefix)
        source = (marker[0].lstrip() if marker else "- ") + source
    elif (node.role in TEXT_ROLES and node.shape is Shape.CODE) or node.shape is Shape.QUOTE:
        source = node.prefix + source
    elif node.shape not in (Shape.TABLE, Shape.HTML):
        return extractor.extract_inline(source)
    return "\n".join(map(extractor.extract_block, parse_blocks(source.replace("\r\n", "\n"))[0]))
