"""Places the content that no node shows, and drops what belonged to a deleted option."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum

from agdr_model.codes import FindingCode
from agdr_model.extension import UnmappedContent
from agdr_model.fields import OPTIONS_POINTER, PREAMBLE_SECTIONS, ContentKind, Section
from agdr_model.findings import create_warning, format_excerpt

from ..grammar.headings import BODY_SECTIONS, NOTE_PREFIX, Confidence, match_heading
from ..layout.masks import iterate_content_ids
from ..layout.nodes import LayoutNode, Role, Shape, iterate_leaves
from ..syntax.escape import format_code_block
from ..vocabulary.matcher import normalize_phrase
from .builder import DocumentBuilder
from .metadata_nodes import ensure_metadata_block

_NOTE_MARKER = "> [!NOTE]"


class ContentPlacement(IntEnum):
    """Where unplaced content goes.

    The later values are fallbacks for content that would be read as a field.
    """

    OWN_SECTION = 0
    UNDER_NOTES = 1
    AS_CODE = 2


def mark_banners(content: Sequence[UnmappedContent]) -> list[UnmappedContent] | None:
    """Return `content` with each blockquote under the title as a note, or None if it has no such blockquote.

    Under valid frontmatter, an unmarked one would be read as the Y-statement.
    """
    marked_content = [
        entry.model_copy(update={"markdown": f"{_NOTE_MARKER}\n{entry.markdown}"})
        if entry.section in PREAMBLE_SECTIONS and re.match(r" {0,3}>(?! ?\[!)", entry.markdown)
        else entry
        for entry in content
    ]
    return None if marked_content == list(content) else marked_content


def place_content(builder: DocumentBuilder, placement: ContentPlacement) -> None:
    if builder.record.decision is not None:
        builder.content = {
            number: entry
            for number, entry in builder.content.items()
            if entry.kind is not ContentKind.PLACEHOLDER
        }
    if not builder.content and not any(node.role is Role.CONTENT for node in iterate_leaves(builder.nodes)):
        return
    _remove_deleted_content(builder)
    shown_ids = {
        number for node in iterate_leaves(builder.nodes) for number in iterate_content_ids(node.mask)
    }
    shown_columns = {
        normalize_phrase(entry.column) for entry in builder.content.values() if entry.id in shown_ids
    }
    entries_by_section: dict[Section, list[UnmappedContent]] = defaultdict(list)
    for entry in builder.content.values():
        is_shown = entry.id in shown_ids or (
            entry.kind is ContentKind.COLUMN and normalize_phrase(entry.markdown) in shown_columns
        )
        if is_shown or not entry.markdown:
            continue
        if entry.option:
            _report_dropped_content(builder, entry)
        else:
            entries_by_section[_choose_section(builder, entry, placement)].append(entry)
    for section, entries in entries_by_section.items():
        if section is Section.FRONTMATTER:
            _place_yaml_comments(builder, entries)
        else:
            _place_in_section(builder, section, entries, placement)


def _report_dropped_content(builder: DocumentBuilder, entry: UnmappedContent) -> None:
    if entry.kind is ContentKind.NAME and any(
        node.role is Role.NAME and not node.checksum for node in iterate_leaves(builder.nodes)
    ):
        description, cause = "the listed name", "whose option is renamed or gone"
    else:
        description, cause = (
            f"the {format_excerpt(entry.column)} cell" if entry.column else "the note",
            "whose option is gone",
        )
    message = f"dropped {description} {format_excerpt(entry.markdown)}, {cause}"
    builder.findings.append(
        create_warning(FindingCode.CONTENT_DROPPED, message, line=entry.line, field=OPTIONS_POINTER)
    )


def _choose_section(builder: DocumentBuilder, entry: UnmappedContent, placement: ContentPlacement) -> Section:
    is_custom_section = entry.kind is ContentKind.SECTION and entry.markdown.startswith(("# ", "## "))
    is_moved = (
        placement is ContentPlacement.UNDER_NOTES
        and entry.kind is not ContentKind.COMMENT
        and not is_custom_section
    )
    if is_moved or placement is ContentPlacement.AS_CODE:
        return Section.NOTES
    if entry.section and (
        entry.section in builder.dialect.section_ranks or entry.section is Section.FRONTMATTER
    ):
        return entry.section
    return Section.OPTIONS if entry.section is Section.DETAILS else Section.NOTES


def _remove_deleted_content(builder: DocumentBuilder) -> None:
    def is_retained(node: LayoutNode) -> bool:
        if node.role is not Role.CONTENT or node.name in (ContentKind.CELL, ContentKind.COLUMN):
            return True
        return any(number in builder.content for number in iterate_content_ids(node.mask))

    builder.nodes = list(filter(is_retained, builder.nodes))
    for node in builder.nodes:
        if node.children:
            node.children = list(filter(is_retained, node.children)) or [
                LayoutNode(Role.SYNTAX, Shape.CONTENT)
            ]


def _place_yaml_comments(builder: DocumentBuilder, entries: Sequence[UnmappedContent]) -> None:
    index = (
        builder.ensure_frontmatter() if builder.dialect.has_frontmatter else ensure_metadata_block(builder)
    )
    while index < len(builder.nodes) and builder.nodes[index].role is not Role.FENCE:
        index += 1
    lines = [line for entry in entries for line in re.split("[\r\n\x85\u2028\u2029]+", entry.markdown)]
    text = "\n".join([line if line.lstrip().startswith("#") else f"# {line}" for line in lines])
    builder.insert_nodes(
        index, [LayoutNode(Role.CONTENT, Shape.YAML, text=text)], builder.nodes[index - 1].section
    )


def _place_in_section(
    builder: DocumentBuilder,
    section: Section,
    entries: Sequence[UnmappedContent],
    placement: ContentPlacement,
) -> None:
    text_nodes: list[LayoutNode] = []
    section_nodes: list[LayoutNode] = []
    if section is Section.DECISION and any(entry.kind is ContentKind.PLACEHOLDER for entry in entries):
        builder.ensure_section(section)
    has_rows = any(node.shape is Shape.ROW and node.children for node in builder.nodes)
    for entry in entries:
        markdown = entry.markdown
        if placement is ContentPlacement.AS_CODE:
            markdown = format_code_block(markdown, "markdown")
        elif entry.kind is ContentKind.HEADING and _append_to_heading(builder, section, markdown):
            continue
        elif entry.kind is ContentKind.COLUMN:
            markdown = f"<!-- column: {markdown} -->"
        elif entry.kind is ContentKind.SECTION:
            markdown = _rename_custom_section(builder, markdown)
        elif section is Section.OPTIONS and not has_rows and builder.vocabulary.has_loose_rules:
            # Beside options that are subsections or items, a heading would be read as one more.
            markdown = (
                re.sub(r"(?m)^#{2,6} +([^*\n]+)$", r"*\1*", markdown) if "```" not in markdown else markdown
            )
        is_section = entry.kind is ContentKind.SECTION and (
            section is not Section.NOTES or placement is ContentPlacement.OWN_SECTION
        )
        (section_nodes if is_section else text_nodes).append(
            LayoutNode(Role.CONTENT, Shape.CONTENT, text=markdown)
        )
    if section is Section.NOTES and text_nodes:
        text_nodes.insert(0, LayoutNode(Role.CONTENT, Shape.CONTENT, text="## Notes"))
    builder.insert_nodes(_find_text_position(builder, section) if text_nodes else 0, text_nodes, section)
    # MADR's consequences are a part of the outcome, so the sections that followed the decision follow them.
    if section is Section.DECISION and builder.dialect.nests_consequences:
        section = Section.CONSEQUENCES
    builder.insert_nodes(builder.find_section_end(section), section_nodes, section)


def _append_to_heading(builder: DocumentBuilder, section: Section, qualifier: str) -> bool:
    """Append `qualifier` to the heading of `section`. Return False if that is absent or has one already."""
    index = builder.find_heading(section)
    if index is None or builder.find_line_end(index) != index + 1:
        return False
    qualifier = qualifier.partition("\n")[0]
    prefix = "" if qualifier.startswith(":") else " "
    match = match_heading(builder.nodes[index].prefix.lstrip("# ") + prefix + qualifier, builder.dialect)
    if not match or match.confidence is not Confidence.EXACT or match.section is not section:
        qualifier = f"({qualifier})"
    builder.insert_nodes(
        index + 1, [LayoutNode(Role.CONTENT, Shape.SPAN, prefix=prefix, text=qualifier)], section
    )
    return True


def _find_text_position(builder: DocumentBuilder, section: Section) -> int:
    """Return the end of `section`.

    Among the options, text precedes the subsections, or it would join the last.
    """
    if section is not Section.OPTIONS:
        return builder.find_section_end(section)
    builder.ensure_section(section)
    indexes = (
        index
        for index, node in enumerate(builder.nodes)
        if node.section is section and node.shape is Shape.SUBSECTION
    )
    return next(indexes, None) or builder.find_section_end(section)


def _rename_custom_section(builder: DocumentBuilder, markdown: str) -> str:
    """Return a custom section under a heading that names no field in this dialect."""
    marker = re.match(r" {0,3}#+[ \t]+", markdown)
    start = marker.end() if marker else 0
    if marker and marker[0].count("#") > 2 and builder.vocabulary.has_loose_rules:
        markdown, start = "## " + markdown[start:], len("## ")  # it would join the section before it
    match = match_heading(markdown[start:].partition("\n")[0], builder.dialect)
    if match and match.section not in (Section.METADATA, Section.EXTENSIONS):
        is_inactive = (
            match.confidence is not Confidence.EXACT
            and match.section in BODY_SECTIONS
            and builder.record.get_field(match.section) is not None
        )
        if not is_inactive and (not builder.extras.unknown_reader or builder.options.is_migration):
            return markdown[:start] + NOTE_PREFIX + markdown[start:]
    return "#" + markdown if markdown.startswith("# ") and builder.dialect.has_frontmatter_title else markdown
