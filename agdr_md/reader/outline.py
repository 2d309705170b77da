"""Finds the title, and splits the body at each heading that starts a section."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from agdr_model.fields import Section
from agdr_model.identifiers import parse_title_number

from ..dialects.schema import Dialect
from ..grammar.headings import Confidence, HeadingMatch, match_heading
from ..grammar.option_labels import get_column_role, match_verdict
from ..grammar.y_statement import is_banner, starts_y_statement
from ..metadata.labels import LABEL
from ..syntax.blocks import Block, BlockKind
from ..syntax.source import SourceText
from ..vocabulary.vocabulary import Vocabulary
from .context import Part

_MAX_LEVEL = 6
_MAX_TITLE_LENGTH = 200
_MDX_STATEMENT = r"(?s)(?:import .*?['\"];?|export (?:const|default|function) .*|\{/\*.*\*/\})\s*\Z"
_MDX_COMPONENT = r"(?:\s*</?[A-Z][a-z][\w.]*(?:\s[^<>]*)?/?>)+\s*\Z"


def mark_mdx_blocks(blocks: Sequence[Block]) -> None:
    for block in blocks:
        is_statement = (
            block.kind is BlockKind.PARAGRAPH
            and block.text[0] in "ie{"
            and re.match(_MDX_STATEMENT, block.text)
        )
        if is_statement or (block.kind is BlockKind.HTML and re.match(_MDX_COMPONENT, block.text)):
            block.kind = BlockKind.MDX


def merge_title_section(blocks: list[Block], source: SourceText, dialect: Dialect) -> None:
    """Make one heading of a "Title" heading and the line under it, unless a real title precedes them."""
    vocabulary = dialect.vocabulary
    indexes = [index for index, block in enumerate(blocks[:-1]) if block.level][:2]
    for index in indexes:
        heading, paragraph = blocks[index : index + 2]
        if heading.text in vocabulary.get_table("headings", Section.TITLE):
            break
        if not _is_title_label(heading.text, vocabulary):
            return
    else:
        return
    text = paragraph.text.strip()
    if paragraph.kind is not BlockKind.PARAGRAPH or "\n" in text or len(text) > _MAX_TITLE_LENGTH:
        return
    if LABEL.match(text) and not parse_title_number(text, loose=True)[0]:
        return
    label_start = source.get_offset(heading.line_index, heading.text, 0)
    label = source.text[label_start : source.get_offset(paragraph.line_index, paragraph.text, 0)]
    if index != indexes[0]:
        blocks[indexes[0]].kind, blocks[indexes[0]].level = BlockKind.HTML, 0  # it becomes content
    blocks[index : index + 2] = [replace(heading, text=label + text, label_length=len(label))]


def split_title_blockquote(blocks: list[Block], dialect: Dialect) -> None:
    """Split a leading blockquote at its level-one heading, if the record has no other title."""
    first_heading = next((block for block in blocks if block.level), None)
    if not first_heading or first_heading.level == 1 or not match_heading(first_heading.text, dialect):
        return
    for index, quote in enumerate(blocks[: blocks.index(first_heading)]):
        for position, child in enumerate(quote.children if quote.kind is BlockKind.QUOTE else ()):
            earlier, later = quote.children[:position], quote.children[position + 1 :]
            # A heading above other text is that of a notice.
            is_notice = later and not starts_y_statement(later[0].text, dialect.vocabulary)
            if child.level != 1 or is_notice or is_banner(child.text, dialect.vocabulary):
                continue
            blocks[index : index + 1] = [
                *([replace(quote, children=earlier)] if earlier else []),
                child,
                *([Block(BlockKind.QUOTE, later[0].line_index, children=later)] if later else []),
            ]
            return


def _is_title_label(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text`, such as "ADR 7" or "Architecture Decision Record", names no subject."""
    return vocabulary.get_words("title_prefixes").covers_text(re.sub(r"\d", " ", text))


def _find_title(
    headings: Sequence[Block], matches: Mapping[int, HeadingMatch], dialect: Dialect, *, has_title_key: bool
) -> Block | None:
    if headings and headings[0].label_length:
        return headings[0]
    for heading in headings:
        if heading.level == 1 and (heading is headings[0] or heading.line_index not in matches):
            is_section = (
                has_title_key and heading.line_index in matches and dialect.vocabulary.has_loose_rules
            )
            if not is_section:
                return heading
    if not headings or headings[0].line_index in matches:
        return None
    first = headings[0]
    is_loose = dialect.vocabulary.has_loose_rules
    if parse_title_number(first.text, loose=is_loose)[0] and not (
        is_loose and match_heading(first.text, dialect) and first.text[0] != "0" and first.text[0].isdigit()
    ):
        return first
    return (
        first
        if is_loose and not has_title_key and first.level <= 3 and not match_heading(first.text, dialect)
        else None
    )


def split_into_parts(blocks: Sequence[Block], dialect: Dialect, *, has_title_key: bool) -> list[Part]:
    """Return the parts of the body. The title is the heading of a preamble part."""
    headings = [block for block in blocks if block.kind is BlockKind.HEADING]
    matches = {
        heading.line_index: match
        for heading in headings
        if (match := match_heading(heading.text, dialect)) and match.confidence is Confidence.EXACT
    }
    title = _find_title(headings, matches, dialect, has_title_key=has_title_key)
    section_headings = [
        heading for heading in headings if heading.line_index in matches and heading is not title
    ]
    levels = [heading.level for heading in section_headings]
    section_level = max(2, min(levels, default=2))
    # One section may be a level too high, and the only decision or a leading status a level too low.
    min_level = 1 if 2 * levels.count(1) >= len(levels) else 2
    decisions = [
        heading
        for heading in section_headings
        if matches[heading.line_index].section is Section.DECISION and not matches[heading.line_index].is_part
    ]
    parts = [Part(None, None, [], is_preamble=True)]
    level = _MAX_LEVEL
    outer_section: Section | None = None
    for index, block in enumerate(blocks):
        if block.kind is not BlockKind.HEADING:
            parts[-1].blocks.append(block)
            continue
        match = matches.get(block.line_index)
        is_leading_status = (
            match
            and match.section is Section.STATUS
            and section_headings[:1] == [block]
            and dialect.vocabulary.has_loose_rules
        )
        max_level = section_level + 1 if is_leading_status or decisions == [block] else section_level
        if block is title:
            parts.append(Part(block, None, [], is_preamble=True))
            level, outer_section = _MAX_LEVEL, None
        elif (
            outer_section is Section.DETAILS
            and not match
            and block.level == level
            and _has_verdicts(blocks, index + 1, dialect)
        ):
            block.level += 1  # an option whose heading is a level too high
            parts[-1].blocks.append(block)
        elif not match and _continues_consequences(parts[-1], block, dialect):
            parts.append(Part(block, HeadingMatch(Section.CONSEQUENCES, 0, is_part=True), []))
        elif block.level <= level or (match and block.level <= max_level):
            parts.append(Part(block, match, []))
            level = max(block.level, min_level) if match else block.level
            outer_section = parts[-1].section
        elif dialect.nests_consequences and outer_section is Section.DECISION and block.level == level + 1:
            # MADR nests the consequences in the outcome. Any other subsection continues the outcome.
            is_consequences = match and match.section is Section.CONSEQUENCES
            parts.append(
                Part(block, match if is_consequences else HeadingMatch(Section.DECISION, 0, is_part=True), [])
            )
        else:
            parts[-1].blocks.append(block)
    return parts


def _continues_consequences(part: Part, heading: Block, dialect: Dialect) -> bool:
    """Return whether `heading`, such as "Advantages", is a subsection of `part` at the level of `part`."""
    return bool(
        part.section is Section.CONSEQUENCES
        and part.heading
        and part.heading.level == heading.level
        and dialect.vocabulary.has_loose_rules
        and (not part.blocks or get_column_role(part.heading.text, dialect.vocabulary))
        and get_column_role(heading.text, dialect.vocabulary)
    )


def _has_verdicts(blocks: Sequence[Block], start: int, dialect: Dialect) -> bool:
    """Return whether a list from `blocks[start]` to the next heading has a "Good,
    because" or "Bad, because".
    """
    for index in range(start, len(blocks)):
        block = blocks[index]
        if block.kind is BlockKind.HEADING:
            break
        if block.kind is BlockKind.LIST and any(
            match_verdict(item.first_paragraph_text, dialect.vocabulary) for item in block.children
        ):
            return True
    return False
