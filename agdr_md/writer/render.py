"""One attempt at writing a record."""

from typing import Any

from agdr_model.fields import SPEC_VERSION, FieldName, Section
from agdr_model.record import Related
from agdr_model.relations import Link, get_links, split_links

from ..grammar.extensions_block import format_block, get_block_values, select_shown_values
from ..layout.checksums import LINKS_KEY, compute_checksum
from ..layout.nodes import TEXT_ROLES, LayoutNode, Role, Shape, find_node
from ..syntax.escape import format_code_block
from .builder import DocumentBuilder
from .content import ContentPlacement, place_content
from .definitions import write_definitions
from .header import write_title, write_y_statement
from .metadata_nodes import write_metadata
from .metadata_sync import sync_metadata
from .options import write_options
from .text import write_text_field


def render_document(
    builder: DocumentBuilder, placement: ContentPlacement = ContentPlacement.OWN_SECTION
) -> str:
    write_title(builder)
    write_y_statement(builder)
    for role in TEXT_ROLES:
        write_text_field(builder, role)
    write_options(builder)
    block_node = find_node(builder.nodes, Role.EXTENSIONS)
    shown_values = select_shown_values(builder.record, block_node) if block_node else {}
    if block_node and compute_checksum(format_block(shown_values)) != block_node.checksum:
        shown_values = {}
    block_links = [
        Link(item["rel"], item["id"])
        for item in shown_values.get(FieldName.RELATED, ())
        if "href" not in item
    ]
    editor = sync_metadata(builder, block_links)
    write_metadata(builder, editor.entries)
    if LINKS_KEY in editor.trusted_keys:
        stated_links = [link for link in get_links(builder.record) if link not in block_links]
    else:
        stated_links = editor.resolve_entries().links if editor.links else []
    values = _select_block_values(
        builder, shown_values, [link.to_related() for link in split_links(stated_links)[1]]
    )
    _write_extensions_block(builder, block_node, shown_values, values)
    place_content(builder, placement)
    write_definitions(builder)
    return builder.join_nodes()


def _select_block_values(
    builder: DocumentBuilder, shown_values: dict[str, Any], stated_items: list[Related]
) -> dict[str, Any]:
    """Return what the block must hold, given that the metadata states `stated_items` of `related`."""
    record = builder.record
    if record.spec_version == SPEC_VERSION and record.related is None and record.extensions is None:
        return {}
    values = get_block_values(record)
    if record.spec_version == SPEC_VERSION:
        del values[FieldName.SPEC_VERSION]
    if not stated_items or not record.related:
        return values
    # The reader takes the block's items first, and then those that the metadata states.
    unstated_items = [item for item in record.related if item not in stated_items]
    for block_items in (record.related[: len(shown_values.get(FieldName.RELATED, ()))], unstated_items):
        read_items = block_items + [item for item in stated_items if item not in block_items]
        if read_items == record.related or (builder.options.is_edit and block_items is unstated_items):
            builder.record = record.model_copy(update={"related": read_items})
            values[FieldName.RELATED] = [item.model_dump() for item in block_items]
            break
    return {key: value for key, value in values.items() if value or key != FieldName.RELATED}


def _write_extensions_block(
    builder: DocumentBuilder, node: LayoutNode | None, shown_values: dict[str, Any], values: dict[str, Any]
) -> None:
    if (
        node
        and shown_values
        and all(key in shown_values and shown_values[key] == value for key, value in values.items())
    ):
        node.text = format_block(shown_values)
    elif values:
        if not node:
            node = LayoutNode(Role.EXTENSIONS, Shape.CODE)
            builder.insert_nodes(builder.ensure_section(Section.EXTENSIONS), [node], Section.EXTENSIONS)
        node.mask, node.text = "", format_code_block(format_block(values), "json")
    elif node:
        builder.remove_nodes([node])
        builder.remove_section(Section.EXTENSIONS)
