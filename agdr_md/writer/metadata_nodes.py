"""Writes each metadata entry in its location: frontmatter, a labelled line or a section."""

import re
from collections.abc import Sequence

from agdr_model.fields import METADATA_FIELDS, FieldName, Section
from agdr_model.json_values import iterate_scalars

from ..dialects.schema import MetadataLocation
from ..layout.checksums import ITEM_SEPARATOR
from ..layout.nodes import (
    CLOSING_FENCE,
    METADATA_FENCE,
    METADATA_ROLES,
    OPENING_LINE,
    TOML_FENCE,
    LayoutNode,
    Role,
    Shape,
)
from ..metadata.keys import FIELD_BY_LABEL, STATUS_LABEL
from ..metadata.labels import has_unclosed_bold
from ..syntax.escape import escape_block_start
from ..syntax.yaml_writer import format_yaml_string, format_yaml_value
from ..vocabulary.vocabulary import ENGLISH
from .builder import DocumentBuilder
from .metadata_editor import MetadataEntry
lazy from ..syntax.toml_frontmatter import format_toml_value

_LINE_VALUE = r"\w(?:[\w.,:/@+()\[\]-]| (?! |$))*"
_LABEL_NAME = r"[^\W\d_][\w -]*"


def write_metadata(builder: DocumentBuilder, entries: Sequence[MetadataEntry]) -> None:
    used_nodes = {entry.node for entry in entries}
    builder.remove_nodes(
        node for node in builder.nodes if node.role in METADATA_ROLES and node not in used_nodes
    )
    if builder.dialect.opening_line and builder.is_new:
        _ensure_opening_line(builder)
    previous_nodes: dict[MetadataLocation, LayoutNode] = {}
    for entry in entries:
        if entry.node is None:
            if entry.spec.location is MetadataLocation.LINE and not _fits_line(entry):
                location = (
                    MetadataLocation.FRONTMATTER
                    if builder.dialect.has_frontmatter
                    else MetadataLocation.METADATA_SECTION
                )
                entry.spec = entry.spec._replace(key=entry.label, location=location)
            entry.node = _add_node(builder, entry, previous_nodes.get(entry.spec.location))
        if entry.is_changed:
            _write_value(builder, entry, entry.node)
        else:
            entry.node.text = (
                entry.value
                if isinstance(entry.value, str)
                else ITEM_SEPARATOR.join(iterate_scalars(entry.value))
            )
        previous_nodes[entry.spec.location] = entry.node


def _fits_line(entry: MetadataEntry) -> bool:
    if entry.label == STATUS_LABEL:
        return True
    return isinstance(entry.value, str) and (
        entry.label not in FIELD_BY_LABEL or bool(re.fullmatch(_LINE_VALUE, entry.value))
    )


def _write_value(builder: DocumentBuilder, entry: MetadataEntry, node: LayoutNode) -> None:
    value, key = entry.value, entry.spec.key
    if (
        node.shape is Shape.YAML
        and node.section is Section.START
        and builder.find_fence(TOML_FENCE) is not None
    ):
        node.prefix = (
            node.prefix or f"{key if re.fullmatch(r'(?a)[\w-]+', key) else format_toml_value(key)} = "
        )
        markdown = format_toml_value(value)
    elif node.shape is Shape.YAML:
        is_string_field = key in METADATA_FIELDS and key not in (FieldName.TIMESTAMP, FieldName.SUPERSEDES)
        markdown = (
            (entry.spec.empty_value or "")
            if value is None
            else format_yaml_value(value, allow_typed=not is_string_field)
        )
        prefix = node.prefix if node.role is Role.METADATA and node.prefix else f"{format_yaml_string(key)}:"
        node.prefix = prefix.rstrip()
        if markdown[:1] not in "\n":
            node.prefix = prefix if prefix != node.prefix else prefix + " "
    else:
        text = value if isinstance(value, str) else ", ".join(iterate_scalars(value))
        markdown = builder.escape_inline(text, node, in_cell=True)
        if has_unclosed_bold(node.prefix):
            node.prefix = node.prefix.rstrip() + "** "
        elif node.prefix[-1:] not in " \t：":
            node.prefix += " "
        elif not node.prefix.strip(" -*"):
            markdown = escape_block_start(markdown)
        if node.mask.endswith("\\"):
            markdown += "\\"  # the hard break before the next labelled line
    builder.rewrite_node(node, markdown)


def _add_node(builder: DocumentBuilder, entry: MetadataEntry, previous: LayoutNode | None) -> LayoutNode:
    """Insert an empty node for `entry` after `previous`, the last one in the same location."""
    node = LayoutNode(Role.METADATA, Shape.YAML)
    section = previous.section if previous else Section.TITLE
    index = builder.find_line_end(builder.nodes.index(previous)) if previous else None
    match entry.spec.location:
        case MetadataLocation.FRONTMATTER:
            section = Section.START
            index = index or builder.ensure_frontmatter()
            if not previous and builder.nodes[index].role is Role.TITLE:
                index += 1
        case MetadataLocation.METADATA_SECTION:
            section = Section.METADATA
            index = index or ensure_metadata_block(builder)
        case MetadataLocation.STATUS_SECTION | MetadataLocation.LINKS_SECTION:
            section = Section(entry.spec.location.value)
            index = index or builder.ensure_section(section)
            node.shape, node.prefix = (
                (Shape.PARAGRAPH, "") if section is Section.STATUS else (Shape.ITEM, builder.dialect.bullet)
            )
            if previous and previous.shape is Shape.ITEM:
                node.shape, node.prefix = Shape.ITEM, previous.prefix.partition(" ")[0] + " "
        case MetadataLocation.SPAN:
            node.shape, node.prefix = Shape.SPAN, f" | {entry.spec.key}: "
            index = index or _ensure_opening_line(builder)
        case MetadataLocation.LINE:
            _format_labelled_line(builder, node, entry, previous)
            if not index or (previous and previous.shape is Shape.ROW and node.shape is not Shape.ROW):
                index = (
                    _ensure_opening_line(builder)
                    if builder.dialect.opening_line
                    else builder.find_title_end()
                )
    builder.insert_nodes(index, [node], section)
    return node


def _format_labelled_line(
    builder: DocumentBuilder, node: LayoutNode, entry: MetadataEntry, previous: LayoutNode | None
) -> None:
    """Give `node` a label in the language of the record and in the form of the `previous` line."""
    name = entry.spec.key
    if not builder.is_new and builder.language != ENGLISH:
        table = builder.vocabulary.get_table("labels" if entry.label in FIELD_BY_LABEL else "relations")
        name = table.get_phrase(entry.label, builder.language) or name
    node.shape = Shape.PARAGRAPH if builder.dialect.separates_lines else Shape.LINE
    node.prefix = builder.dialect.line_format.format(key=name)
    is_labelled_row = previous and previous.shape is Shape.ROW and previous.prefix.count("|") == 2
    if (
        previous
        and (previous.shape is Shape.LINE or is_labelled_row)
        and not has_unclosed_bold(previous.prefix)
    ):
        node.prefix = re.sub(
            _LABEL_NAME, lambda label: name + label[0][len(label[0].rstrip()) :], previous.prefix, count=1
        )
        if is_labelled_row:
            node.shape, node.suffix = Shape.ROW, " |"
        elif re.match(r"[-*+] ", previous.prefix):
            node.shape = Shape.LINE


def ensure_metadata_block(builder: DocumentBuilder) -> int:
    """Return the index after the opening fence of the Metadata section. Add the section if there is none."""
    index = builder.find_fence(METADATA_FENCE)
    if index is None:
        index = builder.ensure_section(Section.METADATA)
        fences = [
            LayoutNode(Role.FENCE, Shape.YAML, METADATA_FENCE, "```yaml"),
            LayoutNode(Role.FENCE, Shape.YAML, CLOSING_FENCE, "```"),
        ]
        builder.insert_nodes(index, fences, Section.METADATA)
    return index + 1


def _ensure_opening_line(builder: DocumentBuilder) -> int:
    """Return the index after the line that introduces the labelled lines. Add it if there is none."""
    for index, node in enumerate(builder.nodes):
        if node.role is Role.SYNTAX and node.name == OPENING_LINE:
            return builder.find_line_end(index)
    nodes = [
        LayoutNode(Role.SYNTAX, Shape.LINE, OPENING_LINE, builder.dialect.opening_line),
        LayoutNode(Role.SYNTAX, Shape.RULE, prefix="---"),
    ]
    index = builder.find_title_end()
    builder.insert_nodes(index, nodes, Section.TITLE)
    return index + 1
