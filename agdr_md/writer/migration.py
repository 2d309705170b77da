"""Carries extras to another dialect: the inline marks and the content stay, and the layout goes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from agdr_model.extension import UnmappedContent
from agdr_model.fields import PREAMBLE_SECTIONS, Section
from agdr_model.record import PartialRecord
from agdr_model.relations import get_links

from ..dialects.schema import Dialect
from ..grammar.headings import format_heading, match_heading, split_heading
from ..layout.alignment import match_strings
from ..layout.checksums import ITEM_SEPARATOR
from ..layout.extras import MarkdownExtras, get_metadata_values
from ..layout.fingerprints import get_points, match_options
from ..layout.masks import apply_mask
from ..layout.nodes import POINT_ROLES, SECTION_BY_ROLE, TEXT_ROLES, LayoutNode, Role, Shape, iterate_leaves
from ..metadata.keys import STATUS_LABEL, get_label
from ..metadata.status import get_status_label
from ..metadata.values import MetadataItem, is_redundant_item, parse_metadata_value
from ..syntax.block_parser import parse_blocks
from ..syntax.blocks import ITEM_MARKER, BlockKind
from ..syntax.inline import TextExtractor
from .write_options import WriteOptions

_ORIGINAL_STATUS = "original-status"
_MAX_HEADING_LEVEL = 6


def migrate_extras(
    record: PartialRecord, extras: MarkdownExtras, dialect: Dialect, options: WriteOptions
) -> tuple[MarkdownExtras, WriteOptions]:
    values, links = get_metadata_values(record), get_links(record)
    empty_keys = {
        spec.key
        for spec in extras.dialect.metadata
        if spec.empty_value is not None and not extras.metadata.get(spec.key)
    }
    metadata = {
        key: value
        for key, value in extras.metadata.items()
        if key not in empty_keys
        and not is_redundant_item(
            MetadataItem(key, value), values, links, extras.dialect, options.link_targets
        )
    }
    status_label = options.status_label or _pop_status_label(metadata, record, dialect)
    for key in [
        key for key in metadata if get_label(key, dialect.vocabulary) == STATUS_LABEL and record.status
    ]:
        value, new_key = metadata.pop(key), _ORIGINAL_STATUS
        while metadata.get(new_key, value) != value:
            new_key += "-2"
        metadata[new_key] = value
    preamble = Section.TITLE if Section.Y_STATEMENT in dialect.headings else Section.Y_STATEMENT
    content = [
        entry.model_copy(update={"section": preamble}) if entry.section in PREAMBLE_SECTIONS else entry
        for entry in extras.content
    ]
    content[-1:] = map(_close_open_block, content[-1:])
    migrated = MarkdownExtras(
        dialect,
        metadata,
        content,
        _migrate_nodes(record, extras, dialect),
        extras.newline,
        unknown_reader=extras.unknown_reader,
    )
    return migrated, replace(options, is_migration=True, status_label=status_label)


def _pop_status_label(metadata: dict[str, Any], record: PartialRecord, dialect: Dialect) -> str:
    """Return the stored status word if `dialect` has it too. Remove it from `metadata` if it says no more."""
    labels = {label.lower(): label for label in dialect.transitions}
    for key in (STATUS_LABEL, _ORIGINAL_STATUS):
        text = metadata.get(key)
        label = get_status_label(text, dialect.vocabulary).lower() if isinstance(text, str) else ""
        if label in labels and dialect.get_status(label) == record.status:
            parsed = parse_metadata_value(MetadataItem(STATUS_LABEL, text), dialect)
            if not parsed.has_extra_text and not parsed.links:
                del metadata[key]
            return labels[label]
    return ""


def _close_open_block(entry: UnmappedContent) -> UnmappedContent:
    """Close a code fence or comment that ran to the end of the record, since text will follow it."""
    markdown = entry.markdown
    closers = list(dict.fromkeys(re.findall("`{3,}|~{3,}", markdown)))
    if "<!--" in markdown:
        closers.append("-->")
    if not closers:
        return entry
    for candidate in [markdown, *(f"{markdown}\n{closer}" for closer in closers[-4:])]:
        blocks, _ = parse_blocks(f"{candidate}\n\n#")
        if blocks[-1].kind is BlockKind.HEADING:
            return entry.model_copy(update={"markdown": candidate})
    return entry


def _migrate_nodes(record: PartialRecord, extras: MarkdownExtras, dialect: Dialect) -> list[LayoutNode]:
    """Return the nodes of the running text under the headings of `dialect`, and the link definitions."""
    nodes: list[LayoutNode] = []
    for role in sorted(TEXT_ROLES, key=lambda role: dialect.section_ranks[SECTION_BY_ROLE[role]]):
        field_nodes = [node.copy() for node in extras.nodes if node.role is role]
        if field_nodes and record.get_field(role) is not None:
            nodes += _migrate_section(record, role, field_nodes, dialect)
    nodes += [
        replace(node, trailing_whitespace="\n")
        for node in iterate_leaves(extras.nodes)
        if node.role is Role.DEFINITION
    ]
    if nodes:
        nodes[-1].trailing_whitespace = "\n"
    return nodes


def _migrate_section(
    record: PartialRecord, role: Role, nodes: list[LayoutNode], dialect: Dialect
) -> list[LayoutNode]:
    section = SECTION_BY_ROLE[role]
    heading = format_heading(section, dialect, has_decision=record.decision is not None)
    level, _ = split_heading(heading)
    levels = [node.prefix.count("#") for node in nodes if node.shape is Shape.HEADING and node.prefix]
    level_shift = max(0, level + 1 - min(levels, default=_MAX_HEADING_LEVEL))
    values = (record.decision or "").split("\n") if role is Role.DECISION else record.get_field(role)
    texts = (
        {run.old_index: "\n".join(run.values) for run in match_strings(nodes, values)}
        if any(node.shape is Shape.HEADING for node in nodes)
        else {}
    )
    for index, node in enumerate(nodes):
        node.name = ""
        if node.shape is Shape.LINE:
            node.shape, node.prefix = Shape.ITEM, dialect.bullet
        elif node.shape is Shape.PARAGRAPH:
            node.prefix = ""  # a label that named the field
        elif node.shape is Shape.ITEM and (marker := re.match(ITEM_MARKER, node.prefix)):
            node.prefix = marker[0]
        elif node.shape is Shape.HEADING:
            new_level = min(_MAX_HEADING_LEVEL, max(level + 1, node.prefix.count("#") + level_shift))
            node.mask = node.mask if node.prefix else ""  # a setext underline
            node.prefix = "#" * (_get_part_level(texts.get(index, ""), section, dialect) or new_level) + " "
        if index and not (nodes[index - 1].shape is node.shape and node.shape in (Shape.ITEM, Shape.ROW)):
            nodes[index - 1].trailing_whitespace = "\n\n"
    nodes[-1].trailing_whitespace = "\n\n"
    if nodes[0].shape is Shape.HEADING and nodes[0].prefix.count("#") <= level:
        return nodes
    return [LayoutNode(Role.SECTION, Shape.HEADING, section, heading, trailing_whitespace="\n\n"), *nodes]


def _get_part_level(text: str, section: Section, dialect: Dialect) -> int:
    """Return the level of the heading `text` if `dialect` has it as a part of `section`, or else 0."""
    match = match_heading(text, dialect)
    if not match or not match.is_part or match.section is not section:
        return 0
    headings = (split_heading(part.heading) for part in dialect.parts)
    return next((level for level, name in headings if text.startswith(name)), 0)


def collect_marked_texts(record: PartialRecord, extras: MarkdownExtras) -> dict[str, str]:
    """Return one line of Markdown for each title, Y-statement, option name, pro and con that has marks."""
    extractor = TextExtractor()
    marked_texts = {}
    for node, text in _iterate_shown_texts(record, extras):
        if not (node.mask or node.live_marks) or node.shape is Shape.YAML:
            continue
        source = apply_mask(node.mask.replace("^", "\0^") if node.count > 1 else node.mask, text)
        source = re.sub(r"\s*\n[\s>]*", " ", source.replace("\\|", "|"))
        for item, item_source in zip(text.split(ITEM_SEPARATOR), source.split("\0"), strict=False):
            markdown = re.sub(r"(?:[,;]|<br ?/?>)\Z", "", item_source.strip())
            if (
                (markdown != item or node.live_marks)
                and "<br" not in markdown
                and extractor.extract_inline(markdown) == item
            ):
                marked_texts[item] = markdown
    return marked_texts


def _iterate_shown_texts(record: PartialRecord, extras: MarkdownExtras) -> Iterator[tuple[LayoutNode, str]]:
    for node in extras.nodes:
        if node.role in (Role.TITLE, Role.Y_STATEMENT) and (text := record.get_field(node.role)):
            yield node, text
    groups = [node for node in extras.nodes if node.children]
    options = record.options_considered or []
    indexes = match_options([group.checksum for group in groups], options)
    for group in groups:
        if group.checksum not in indexes:
            continue
        option = options[indexes[group.checksum]]
        yield from ((node, option.name or "") for node in group.children if node.role is Role.NAME)
        for role in POINT_ROLES:
            nodes = [node for node in group.children if node.role is role]
            if any(node.mask or node.live_marks for node in nodes):
                runs = match_strings(nodes, get_points(option, role), ITEM_SEPARATOR)
                yield from (
                    (nodes[run.old_index], ITEM_SEPARATOR.join(run.values))
                    for run in runs
                    if run.old_index is not None
                )
