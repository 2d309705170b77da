"""Findings about headings."""

import re

from agdr_model.codes import FindingCode
from agdr_model.fields import BODY_FIELDS
from agdr_model.findings import create_note, create_warning, format_excerpt, shorten_text

from ..grammar.headings import HeadingMatch
from ..syntax.blocks import Block, BlockKind
from .context import ParseContext

_NEAR_HEADING = r"(?P<colour_code>\x1b\[[\d;]*m)+#|#{1,6}(?P<space>[^\S \t\n])|#{1,6}[A-Z][a-z]"
_MAX_LISTED_HEADINGS = 8


def report_section_heading(
    context: ParseContext, heading: Block, match: HeadingMatch, *, is_repeated: bool
) -> None:
    pointer = f"/{match.section}" if match.section.value in BODY_FIELDS else None
    expected = context.dialect.headings.get(match.section)
    line = heading.line_index + 1
    if is_repeated:
        message = (
            f"{format_excerpt(heading.text)} starts a section for the second time; both are read, in order"
        )
        context.findings.append(
            create_warning(FindingCode.DUPLICATE_SECTION, message, line=line, field=pointer)
        )
    elif expected and pointer and context.source.lines[heading.line_index].strip() != expected:
        message = f"read the heading {format_excerpt(heading.text)} as {expected}"
        context.report_spec_deviation(
            FindingCode.HEADING_VARIANT, message, line, pointer, f"write {expected}"
        )


def report_unknown_headings(context: ParseContext) -> None:
    """Without a decision, the headings that were not recognised are the likely cause."""
    headings = [
        part.heading for part in context.parts if part.heading and not part.match and not part.is_preamble
    ]
    if not headings or context.decision_blocks:
        return
    names = [format_excerpt(heading.text, 30) for heading in headings[:_MAX_LISTED_HEADINGS]]
    if len(headings) > _MAX_LISTED_HEADINGS:
        names.append("…")
    message = (
        f"these headings were not recognised, and their sections are kept as content: {', '.join(names)}"
    )
    example = shorten_text(headings[0].text, 40)
    hint = f'to map one, add headings = {{ decision = ["{example}"] }} under [vocabulary] in agdr.toml'
    create_finding = create_note if context.list_roles else create_warning
    context.findings.append(
        create_finding(FindingCode.UNKNOWN_HEADING, message, line=headings[0].line_index + 1, hint=hint)
    )


def report_near_headings(context: ParseContext) -> None:
    """Name the cause where a line only looks like a heading."""
    if not context.source.text.strip():
        context.findings.append(create_warning(FindingCode.NO_RECORDS, "the file is empty", line=1))
    for block in context.blocks:
        match = (
            block.kind is BlockKind.PARAGRAPH
            and block.text[0] in "#\x1b"
            and re.match(_NEAR_HEADING, block.text)
        )
        if not match:
            continue
        if match["colour_code"]:
            cause = "a terminal colour code precedes the #"
        elif match["space"]:
            cause = f"the space after the # is the character U+{ord(match['space']):04X}"
        else:
            cause = "no space follows the #"
        context.findings.append(
            create_warning(
                FindingCode.NOT_A_HEADING, f"this line is not a heading: {cause}", line=block.line_index + 1
            )
        )
