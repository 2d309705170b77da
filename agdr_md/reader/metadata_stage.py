"""The first stage: the outline, the title, the metadata and the links. It does not import Pydantic."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from agdr_model import limits
from agdr_model.fields import (
    BODY_FIELDS,
    METADATA_FIELDS,
    REQUIRED_FIELDS,
    STATUSES,
    ContentKind,
    FieldName,
    Section,
)
from agdr_model.findings import AgdrError, Finding, has_errors, select_errors
from agdr_model.relations import Link
from agdr_model.summary import RecordSummary, compute_evidence

from ..dialects.detection import detect_dialect_name
from ..dialects.registry import BUILT_IN_REGISTRY, DialectRegistry
from ..dialects.schema import Dialect
from ..grammar.headings import BODY_SECTIONS, HeadingMatch
from ..layout.nodes import LayoutNode, Role, Shape
from ..metadata.keys import get_label, is_title_key
from ..metadata.link_targets import find_link_urls
from ..syntax.block_parser import parse_blocks
from ..syntax.blocks import Block
from ..syntax.frontmatter import Fences, FrontmatterEntry, find_fences
from ..syntax.inline import TextExtractor
from ..syntax.source import SourceText
from ..vocabulary.vocabulary import Vocabulary
from .context import ParseContext, Part
from .frontmatter import read_frontmatter
from .heading_reports import report_section_heading
from .loose_sections import find_loose_sections
from .metadata_lines import read_metadata_section
from .outline import mark_mdx_blocks, merge_title_section, split_into_parts, split_title_blockquote
from .preamble import read_preamble, read_title, read_y_statement_section
from .resolution import resolve_fields
from .status_section import read_status_heading, read_status_section
from .text_sections import read_links_section
lazy from ..syntax.toml_frontmatter import read_toml_entries
lazy from ..syntax.yaml_reader import read_yaml_entries
lazy from .extensions_section import read_extensions_section

_REQUIRED_KEYS = {field.value for field in METADATA_FIELDS if field in REQUIRED_FIELDS}


def parse_metadata(
    text: str,
    path: PurePath | None = None,
    dialect: Dialect | None = None,
    registry: DialectRegistry = BUILT_IN_REGISTRY,
) -> ParseContext:
    """Run the first stage.

    `path` is a hint for the dialect and the id. Raise `AgdrError` only past a limit.
    """
    limits.check_size(text, limits.MARKDOWN_BYTES, "Markdown")
    source = SourceText(text)
    vocabulary = (dialect or registry).vocabulary
    fences, entries, findings = _read_entries(source, vocabulary)
    first_line_index = fences.closing + 1 if fences else 0
    blocks, link_targets = parse_blocks("\n".join(source.lines[first_line_index:]), first_line_index)
    dialect = dialect or registry.get_specialised_dialect(
        detect_dialect_name(source, entries, blocks, path, has_loose_rules=vocabulary.has_loose_rules)
    )
    context = ParseContext(source, dialect, TextExtractor(link_targets), blocks, findings)
    values = {entry.key: entry.value for entry in entries if entry.value}
    context.has_valid_frontmatter = (
        dialect.follows_specification
        and values.keys() >= _REQUIRED_KEYS
        and values["status"] in STATUSES
        and not has_errors(findings)
    )
    with locate_limit_errors(context):
        has_title_key = any(key and is_title_key(key, vocabulary) for key in values)
        if vocabulary.has_loose_rules:
            mark_mdx_blocks(blocks)
            if not has_title_key:
                split_title_blockquote(blocks, dialect)
            if not context.has_valid_frontmatter:
                merge_title_section(blocks, source, dialect)
        context.parts = split_into_parts(blocks, dialect, has_title_key=has_title_key)
        if vocabulary.has_loose_rules:
            context.parts = find_loose_sections(context.parts, dialect)
        has_title = any(part.is_preamble and part.heading for part in context.parts)
        if fences:
            read_frontmatter(context, fences, entries, reads_title=not has_title)
        _read_parts(context, has_title=has_title)
        resolve_fields(context, path)
    return context


def _read_entries(
    source: SourceText, vocabulary: Vocabulary
) -> tuple[Fences | None, list[FrontmatterEntry], list[Finding]]:
    findings: list[Finding] = []
    fences = find_fences(source, findings)
    if not fences or (fences.is_toml and not vocabulary.has_loose_rules):
        return None, [], findings
    start, end = source.line_offsets[fences.opening + 1], source.line_offsets[fences.closing]
    if fences.is_toml:
        return fences, read_toml_entries(source.text, start, end), []
    return fences, *read_yaml_entries(source.text, start, end, keeps_brackets=vocabulary.has_loose_rules)


@contextmanager
def locate_limit_errors(context: ParseContext) -> Iterator[None]:
    """Give a limit error without a line that of the inline text which was being parsed."""
    try:
        yield
    except AgdrError as error:
        offset = context.source.text.find(context.extractor.current_source[:80].partition("\n")[0])
        line = context.source.get_line_number(max(0, offset))
        raise AgdrError(finding._replace(line=finding.line or line) for finding in error.findings) from None


def _read_parts(context: ParseContext, *, has_title: bool) -> None:
    """Read every part but the body sections, which the second stage reads."""
    section = Section.START
    seen_sections: set[Section] = set()
    for part in context.parts:
        if part.is_preamble:
            if part.heading:
                read_title(context, part.heading)
                section = Section.TITLE
            section = read_preamble(
                context, part.blocks, section, is_under_title=bool(part.heading) or not has_title
            )
        elif part.match and _read_section(context, part, part.match):
            section = part.match.section
            if part.heading and not part.match.is_part:
                report_section_heading(
                    context, part.heading, part.match, is_repeated=section in seen_sections
                )
                seen_sections.add(section)
        else:
            first_block = part.heading or part.blocks[0]
            kind = ContentKind.SECTION if first_block.level else ContentKind.TEXT
            context.nodes.append(context.create_unmapped_node(first_block, section, kind))
            if first_block.is_non_text:
                context.nodes[-1] = LayoutNode(
                    Role.CONTENT, Shape.CONTENT, kind, start=context.nodes[-1].start, section=section
                )


def _read_section(context: ParseContext, part: Part, match: HeadingMatch) -> bool:
    """Read `part` unless it is a body section. Return False if it does not hold what its heading names."""
    has_heading_node = False
    match match.section:
        case Section.STATUS:
            has_heading_node = bool(part.heading and read_status_heading(context, part.heading))
            read_status_section(context, part.blocks, has_status=has_heading_node or not part.heading)
        case Section.Y_STATEMENT if not context.y_statement:
            read_y_statement_section(context, part.blocks)
        case Section.LINKS:
            read_links_section(context, part.blocks)
        case Section.METADATA:
            if not read_metadata_section(context, part.blocks):
                return False
        case Section.EXTENSIONS:
            if not read_extensions_section(context, part.blocks):
                return False
        case _:
            return match.section is not Section.Y_STATEMENT
    if part.heading and not has_heading_node:
        add_section_heading(context, part.heading, match)
    return True


def add_section_heading(context: ParseContext, heading: Block, match: HeadingMatch) -> None:
    """Add the node of a section's heading. Words after the section's name are content."""
    context.add_node(Role.SECTION, Shape.HEADING, heading.line_index, name=match.section)
    if match.section.value in BODY_FIELDS:
        context.lines.setdefault(f"/{match.section}", heading.line_index + 1)
    qualifier = heading.text[match.name_end :]
    if re.search(r"[^\W_]", qualifier):
        name_start = context.source.lines[heading.line_index].find(
            heading.text[: match.name_end or None].partition("\n")[0]
        )
        start = context.source.line_offsets[heading.line_index] + name_start + match.name_end
        kind = ContentKind.COMMENT if qualifier.lstrip().startswith("<!--") else ContentKind.HEADING
        padding = qualifier[: len(qualifier) - len(qualifier.lstrip(" "))]
        if name_start >= 0 and start > context.source.line_offsets[heading.line_index]:
            context.nodes.append(
                LayoutNode(Role.CONTENT, Shape.SPAN, kind, padding, start=start, section=match.section)
            )


def summarize_record(context: ParseContext) -> RecordSummary:
    links = dict(context.links)
    for index, item in enumerate(context.block_values.get("related", ())):
        link = Link(item["rel"], item["id"])
        if link.target_type == item["type"] and "href" not in item:
            links.setdefault(link, context.lines[f"/related/{index}"])
    status = next((status for status in STATUSES if status == context.values.get("status")), None)
    sections = {
        part.section for part in context.parts if part.match and (part.match.confidence or status)
    } & set(BODY_SECTIONS)
    values = {
        FieldName.ID: context.values.get("id"),
        FieldName.STATUS: context.status_label,
        FieldName.Y_STATEMENT: context.y_statement,
    }
    present_fields = [*filter(None, sections), *(field for field, value in values.items() if value)]
    return RecordSummary(
        dialect_name=context.dialect.name,
        id=context.values.get("id"),
        title=context.title,
        status=status,
        status_label=context.status_label,
        is_rejected=context.dialect.is_rejection(context.status_label),
        date=context.values.get("timestamp", "")[:10] or None,
        links=links,
        metadata={get_label(key, context.vocabulary): value for key, value in reversed(context.items)},
        id_line=context.lines.get("/id", 1),
        status_line=context.lines.get("/status", 1),
        errors=tuple(select_errors(context.findings)),
        evidence=compute_evidence(present_fields),
        link_urls=find_link_urls((value for _, value in context.items), context.vocabulary) if links else {},
    )
