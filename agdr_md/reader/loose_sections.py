"""Finds the body sections that have no heading of their usual name and level.

Each step runs only for fields that are still missing, from the most to the least certain.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from agdr_model.fields import Section

from ..dialects.schema import Dialect
from ..grammar.headings import BODY_SECTIONS, Confidence, HeadingMatch, match_heading
from ..grammar.option_labels import get_column_role, match_option_counter
from ..grammar.y_statement import find_missing_clauses, starts_y_statement
from ..metadata.keys import normalize_key
from ..metadata.labels import LABEL, has_unclosed_bold
from ..syntax.blocks import Block, BlockKind, split_paragraph
from .context import Part
from .loose_options import attach_option_sections, find_embedded_options, is_counted_option

_BOLD_LINE = r"\*\*([^*\n]{2,60})\*\*[:：]?\s*\Z|([^\W\d_][\w ]{1,40})[:：]\s*\Z"
_BOLD_LABEL = r"\*\*([^*\n]{2,40})(?:\.\*\* |\*\* *\n)"  # without a colon
_LONG_BOLD_LABEL = r"\*\*([^*\n]{2,120})[:：]\*\*"
_BOLD_LEVEL = 7
_NESTED_SECTIONS = (*BODY_SECTIONS, Section.DETAILS)
_SPLITTABLE_SECTIONS = (None, Section.STATUS, Section.CONTEXT, Section.DECISION, Section.CONSEQUENCES)


def find_loose_sections(parts: list[Part], dialect: Dialect) -> list[Part]:
    steps: tuple[Callable[[list[Part], set[Section], Dialect], list[Part]], ...] = (
        _accept_compound_headings,
        _extract_nested_sections,
        _accept_fallback_headings,
        _extract_labelled_fields,
        _extract_nested_fallback_sections,
        find_embedded_options,
    )
    for step in steps:
        if missing_sections := _find_missing_sections(parts):
            parts = step(parts, missing_sections, dialect)
    return attach_option_sections(_extract_late_y_statement(parts, dialect), dialect)


def _extract_late_y_statement(parts: list[Part], dialect: Dialect) -> list[Part]:
    """Extract a Y-statement from a custom section that precedes the body, such as a revision history."""
    for index, part in enumerate(parts):
        if part.section in (*BODY_SECTIONS, Section.Y_STATEMENT):
            break
        for position, block in enumerate(part.blocks):
            text = block.first_paragraph_text if block.kind is not BlockKind.LIST else ""
            if not starts_y_statement(text, dialect.vocabulary):
                continue
            if part.is_preamble or part.match or find_missing_clauses(text):
                return parts
            statement = Part(None, HeadingMatch(Section.Y_STATEMENT, 0), [block])
            rest = [Part(None, None, blocks)] if (blocks := part.blocks[position + 1 :]) else []
            del part.blocks[position:]
            return [*parts[: index + 1], statement, *rest, *parts[index + 1 :]]
    return parts


def _find_missing_sections(parts: list[Part]) -> set[Section]:
    present = {
        part.match.section
        for part in parts
        if part.match and not (part.match.is_part and part.section is not Section.CONSEQUENCES)
    }
    if Section.DETAILS in present:
        present.add(Section.OPTIONS)
    return set(BODY_SECTIONS) - present


def _accept_headings(
    parts: list[Part], sections: set[Section], dialect: Dialect, confidence: Confidence
) -> list[Part]:
    accepted_sections = set()
    has_decision = False
    for part in parts:
        has_decision |= (
            part.section is Section.DECISION
            and part.match is not None
            and part.match.confidence > Confidence.FALLBACK
        )
        match = (
            part.heading
            and not part.match
            and not part.is_preamble
            and match_heading(part.heading.text, dialect)
        )
        if not match or match.confidence is not confidence or match.section not in sections:
            continue
        # After the decision, "Why" gives its reasons and "Background" is an appendix.
        if confidence is Confidence.FALLBACK and match.section is Section.CONTEXT and has_decision:
            continue
        if part.heading and match_option_counter(part.heading.text, dialect.vocabulary):
            continue
        part.match = match._replace(
            is_part=match.is_part
            or (match.section in accepted_sections and match.section is not Section.OPTIONS)
        )
        accepted_sections.add(match.section)
    return parts


def _accept_compound_headings(parts: list[Part], sections: set[Section], dialect: Dialect) -> list[Part]:
    return _accept_headings(parts, sections, dialect, Confidence.COMPOUND)


def _accept_fallback_headings(parts: list[Part], sections: set[Section], dialect: Dialect) -> list[Part]:
    return _accept_headings(parts, sections, dialect, Confidence.FALLBACK)


def _match_nested_heading(block: Block, dialect: Dialect) -> HeadingMatch | None:
    """Return the match of a subheading, or of a bold or labelled line that stands for a heading."""
    if block.kind is BlockKind.HEADING:
        match = None if is_counted_option(block, dialect.vocabulary) else match_heading(block.text, dialect)
    elif (
        block.kind is BlockKind.PARAGRAPH
        and len(block.text) < 70
        and (line := re.match(_BOLD_LINE, block.text))
    ):
        match = match_heading(line[1] or line[2], dialect)
        match = match and match._replace(name_end=len(block.text))
        if (
            match
            and match.confidence is not Confidence.EXACT
            and not (match.is_part or match.section is Section.OPTIONS)
        ):
            return None
    else:
        return None
    return (
        match
        if match and match.confidence is not Confidence.FALLBACK and match.section in _NESTED_SECTIONS
        else None
    )


def _ends_nested_section(block: Block, nested: Part, dialect: Dialect) -> bool:
    level = nested.heading.level if nested.heading and nested.heading.level else _BOLD_LEVEL
    if block.kind is BlockKind.HEADING:
        return block.level <= level
    if level < _BOLD_LEVEL or block.kind is not BlockKind.PARAGRAPH or not block.text.startswith("**"):
        return False
    label = LABEL.match(block.text)
    if nested.section in (Section.OPTIONS, Section.DETAILS):
        # Among options, a bold label is a name, unless a table or a list has named them all.
        are_named = len(nested.blocks) == 1 and nested.blocks[0].kind in (BlockKind.TABLE, BlockKind.LIST)
        if not are_named or is_counted_option(block, dialect.vocabulary):
            return False
        label = label or re.match(_LONG_BOLD_LABEL, block.text)
        if label and any(label[1] in item.first_paragraph_text for item in nested.blocks[0].children):
            return False
    return bool(label and not get_column_role(label[1], dialect.vocabulary))


def _continue_part(part: Part) -> Part:
    """Return an empty part for the blocks of `part` that follow an extracted section."""
    return Part(None, part.match and part.match._replace(is_part=True), [], part.is_preamble)


def _extract_sections(
    parts: list[Part], start_section: Callable[[Block, Part], Part | None], dialect: Dialect
) -> list[Part]:
    """Split each part at the blocks for which `start_section` returns a new part."""
    result = []
    for part in parts:
        if part.section not in _SPLITTABLE_SECTIONS:
            result.append(part)
            continue
        current = Part(part.heading, part.match, [], part.is_preamble)
        result.append(current)
        is_nested = False
        for block in part.blocks:
            if nested := start_section(block, part):
                current, is_nested = nested, True
                result.append(current)
                continue
            if is_nested and _ends_nested_section(block, current, dialect):
                current, is_nested = _continue_part(part), False
                result.append(current)
            current.blocks.append(block)
    return result


def _extract_nested_sections(parts: list[Part], sections: set[Section], dialect: Dialect) -> list[Part]:
    if Section.OPTIONS in sections:
        sections = sections | {Section.DETAILS}

    def start_section(block: Block, part: Part) -> Part | None:
        match = _match_nested_heading(block, dialect)
        is_in_option = part.heading and match_option_counter(part.heading.text, dialect.vocabulary)
        return Part(block, match, []) if match and match.section in sections and not is_in_option else None

    # MADR reads each subsection of the outcome as a part of the decision.
    for part in parts:
        match = (
            part.heading
            and part.match
            and part.match.is_part
            and _match_nested_heading(part.heading, dialect)
        )
        if match and match.section in sections:
            part.match = match
    return _extract_sections(parts, start_section, dialect)


def _extract_nested_fallback_sections(
    parts: list[Part], sections: set[Section], dialect: Dialect
) -> list[Part]:
    """Extract subsections such as "Issue" and "Implications" from sections that are no field."""

    def start_section(block: Block, part: Part) -> Part | None:
        is_in_option = is_counted_option(part.heading, dialect.vocabulary)
        match = block.level and not part.match and not is_in_option and match_heading(block.text, dialect)
        if match and match.name_end and match.section in sections & {Section.CONTEXT, Section.CONSEQUENCES}:
            sections.remove(match.section)
            return Part(block, match, [])
        return None

    return _extract_sections(parts, start_section, dialect)


def _match_field_label(
    sections: set[Section], dialect: Dialect, text: str, *, needs_bold: bool
) -> tuple[HeadingMatch, int] | None:
    """Return the section among `sections` that the label at the start of `text` names, and its length."""
    label = LABEL.match(text) or re.match(_BOLD_LABEL, text)
    if not label or has_unclosed_bold(label[0]) or (needs_bold and text[0] != "*"):
        return None
    match = match_heading(label[1], dialect)
    if not match or match.section not in sections or match.section is Section.OPTIONS:
        return None
    if needs_bold and match.confidence is not Confidence.EXACT:
        return None
    is_metadata = any(normalize_key(spec.key) == normalize_key(label[1]) for spec in dialect.metadata)
    return None if is_metadata else (match, label.end())


def _extract_labelled_fields(parts: list[Part], sections: set[Section], dialect: Dialect) -> list[Part]:
    """Extract paragraphs and items such as `**Decision:** Use Redis`."""
    match_field_label = partial(_match_field_label, sections, dialect)
    # In a record with sections, a labelled item is more often a step of a process than a field.
    has_sections = any(part.section in BODY_SECTIONS for part in parts)

    def start_section(block: Block, part: Part) -> Part | None:
        if block.kind is BlockKind.LIST and has_sections and not part.is_preamble:
            return None
        first = block.children[0] if block.kind is BlockKind.LIST else block
        label = first.kind is not BlockKind.QUOTE and match_field_label(
            first.first_paragraph_text, needs_bold=not part.is_preamble
        )
        if not label:
            return None
        paragraph = first.children[0] if first.children else first
        match, paragraph.label_length = label
        return Part(None, match, [block])

    def split_blocks(part: Part) -> Iterator[Block]:
        def is_field(text: str) -> object:
            return match_field_label(text, needs_bold=not part.is_preamble)

        for block in part.blocks:
            if block.kind is BlockKind.PARAGRAPH and any(map(is_field, block.text.split("\n")[1:])):
                yield from _split_at_fields(block, is_field)
            elif block.kind is BlockKind.LIST and (part.is_preamble or not has_sections):
                yield from _split_list(block, is_field)
            else:
                yield block

    for part in parts:
        if part.section in _SPLITTABLE_SECTIONS:
            part.blocks = list(split_blocks(part))
    return _extract_sections(parts, start_section, dialect)


def _split_at_fields(paragraph: Block, is_field: Callable[[str], object]) -> list[Block]:
    return split_paragraph(
        paragraph, lambda line: is_field(line) or (line.startswith("**") and LABEL.match(line))
    )


def _split_list(block: Block, is_field: Callable[[str], object]) -> Iterator[Block]:
    """Yield a list for each item that is a field, and one for each run of other items."""
    current: Block | None = None
    for item in block.children:
        is_field_item = is_field(item.first_paragraph_text)
        if current is None or is_field_item:
            if current:
                yield current
            current = Block(BlockKind.LIST, item.line_index)
        current.children.append(item)
        if is_field_item:
            yield current
            current = None
    if current:
        yield current
