"""Splits a file such as `DECISIONS.md` into its records."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from mistune.util import unikey

from agdr_model.fields import Section
from agdr_model.identifiers import parse_title_number

from ..dialects.schema import Dialect
from ..grammar.headings import Confidence, match_heading
from ..metadata.labels import LABEL
from ..syntax.block_parser import parse_blocks
from ..syntax.blocks import Block, BlockKind, iterate_leaf_blocks
from ..syntax.link_rewriter import REFERENCE_LABEL
from ..syntax.source import SourceText

_RECORD_SECTIONS = (Section.STATUS, Section.CONTEXT, Section.DECISION, Section.CONSEQUENCES)


class EmbeddedRecord(NamedTuple):
    """`text` has the record's headings at the levels of a file of its own, and the
    link definitions it uses.
    """

    first_line: int
    last_line: int
    text: str


def split_records(text: str, dialect: Dialect) -> list[EmbeddedRecord]:
    """Return the records in `text`, or an empty list unless it has at least two."""
    source = SourceText(text)
    blocks, link_targets = parse_blocks("\n".join(source.lines))
    for level in (1, 2, 3):
        starts = [
            index
            for index, block in enumerate(blocks)
            if 0 < block.level <= level and not _match_section_heading(block.text, dialect)
        ]
        spans = [
            (start, end)
            for start, end in pairwise([*starts, len(blocks)])
            if blocks[start].level == level and _is_record(blocks[start:end], dialect)
        ]
        # A record that answers several questions has sections of its own outside them.
        outer_blocks = blocks[: spans[0][0]] + blocks[spans[-1][1] :] if spans else []
        has_own_sections = _find_sections(outer_blocks, dialect) - {Section.STATUS} or any(
            0 < block.level < level and _match_section_heading(block.text, dialect) is Section.OPTIONS
            for block in blocks
        )
        if len(spans) > 1 and not has_own_sections:
            line_indexes = [*(block.line_index for block in blocks), len(source.lines)]
            records = [
                _extract_record(source.lines[line_indexes[start] : line_indexes[end]], blocks[start:end])
                for start, end in spans
            ]
            return [_add_definitions(record, link_targets) for record in records]
    return []


def _extract_record(lines: list[str], blocks: list[Block]) -> EmbeddedRecord:
    title = blocks[0]
    for block in blocks:
        if block.level:
            index = block.line_index - title.line_index
            extra_marks = min(title.level, block.level) - 1
            lines[index] = re.sub(rf"^( *)#{{{extra_marks}}}(?=#)", r"\1", lines[index])
    return EmbeddedRecord(
        title.line_index + 1, title.line_index + len(lines), _trim_separator("\n".join(lines))
    )


def _add_definitions(record: EmbeddedRecord, link_targets: Mapping[str, str]) -> EmbeddedRecord:
    """Append the link definitions that `record` uses and that are elsewhere in its file."""
    labels = {unikey(label): label for label in re.findall(REFERENCE_LABEL, record.text)}
    definitions = [
        f"[{label}]: {link_targets[key]}\n"
        for key, label in labels.items()
        if key in link_targets and f"[{label}]:".lower() not in record.text.lower()
    ]
    return record._replace(text=f"{record.text}\n{''.join(definitions)}") if definitions else record


def _trim_separator(text: str) -> str:
    return re.sub(r"\n\n[-*_]{3,}\Z", "", text.rstrip()).rstrip() + "\n"


def _match_section_heading(heading_text: str, dialect: Dialect) -> Section | None:
    match = match_heading(heading_text, dialect)
    is_numbered = parse_title_number(heading_text, loose=True)[0] and not heading_text[0].isdigit()
    return (
        match.section
        if match
        and match.confidence is Confidence.EXACT
        and not is_numbered
        and not re.search(r"\d\W+\w", heading_text[match.name_end :])
        else None
    )


def _find_sections(blocks: list[Block], dialect: Dialect) -> set[Section]:
    """Return the sections that headings or labelled lines in `blocks` name."""
    names = [block.text for block in blocks if block.level > 1]
    for leaf in (
        leaf for block in blocks for leaf in iterate_leaf_blocks(block) if leaf.kind is BlockKind.PARAGRAPH
    ):
        names += [
            label[1]
            for line in leaf.text.split("\n")
            if (label := LABEL.match(line) or re.match(r"\*\*([^*]+)\*\*", line))
        ]
    return {
        section
        for name in names
        if (section := _match_section_heading(name, dialect)) in _RECORD_SECTIONS and section
    }


def _is_record(blocks: list[Block], dialect: Dialect) -> bool:
    heading, *body = blocks
    if any(
        block.level
        and parse_title_number(block.text, loose=True)[0]
        and not _match_section_heading(block.text, dialect)
        and not block.text[0].isdigit()
        for block in body
    ):
        return False  # it contains records
    has_id = parse_title_number(heading.text, loose=True)[0] and not heading.text[0].isdigit()
    return len(_find_sections(body, dialect)) >= (1 if has_id else 2)
