"""Reads the Status section: a status or a history of them, typed links and labelled lines."""

import re
from collections.abc import Sequence

from agdr_model.fields import Section

from ..layout.nodes import Role, Shape
from ..metadata.dates import find_date
from ..metadata.keys import LINK_LABEL, STATUS_LABEL, get_label
from ..metadata.labels import LABEL, has_unclosed_bold, match_label
from ..metadata.link_phrases import find_link_phrases
from ..metadata.status import is_status_legend
from ..metadata.values import MetadataItem, ParsedValue, parse_metadata_value
from ..syntax.blocks import Block, BlockKind, iterate_leaf_blocks, split_paragraph
from .context import ParseContext
from .metadata_lines import is_known_key, read_labelled_line, read_metadata_table

_ENTRY_START = re.compile(
    rf"{LABEL.pattern}|[A-Z][a-z]+(?: [a-z]+)? (?:\[|Ag?DR)|[A-Z][a-z]+(?:ed|ft)(?: on)?\W+\d"
)
_MAX_HISTORY_LENGTH = 100


def read_status_heading(context: ParseContext, heading: Block) -> bool:
    """Read a heading such as `## Status: Accepted`. Return whether `heading` has a value."""
    label = match_label(heading.text, context.vocabulary)
    if not label and context.vocabulary.has_loose_rules:
        label = re.match(r"[^\W\d_]+ [—–-]+ ", heading.text)
    if not label or label.end() == len(heading.text) or has_unclosed_bold(label[0]):
        return False
    text = context.extractor.extract_inline(heading.text[label.end() :])
    node = context.create_node(Role.METADATA, Shape.HEADING, heading.line_index, text)
    node.prefix += label[0]
    context.add_metadata_item(STATUS_LABEL, text, node)
    return True


def read_status_section(context: ParseContext, blocks: Sequence[Block], *, has_status: bool) -> None:
    """The first entry is the status, unless the entries are a dated or ticked history."""
    entries = [
        (block, entry)
        for block in blocks
        for leaf in iterate_leaf_blocks(block)
        for entry in split_paragraph(leaf, _ENTRY_START.match)
    ]
    texts = [
        context.extractor.extract_inline(entry.text) if entry.kind is BlockKind.PARAGRAPH else ""
        for _, entry in entries
    ]
    past_indexes = _find_past_indexes(context, texts)
    for index, ((block, entry), text) in enumerate(zip(entries, texts, strict=True)):
        if block.kind is BlockKind.TABLE and read_metadata_table(context, block):
            continue
        key = None
        is_unticked = text.startswith("[ ]") and "[x]" not in text.lower()
        if entry.kind is BlockKind.PARAGRAPH and not is_unticked:
            label = match_label(entry.text, context.vocabulary)
            if (
                label
                and is_known_key(context, label[1])
                and (
                    get_label(label[1], context.vocabulary) == STATUS_LABEL
                    or not _parse_status(context, label[1]).value
                )
            ):
                read_labelled_line(context, entry)
                has_status |= get_label(label[1], context.vocabulary) == STATUS_LABEL
                continue
            if index not in past_indexes:
                key = _choose_key(context, text, has_status=has_status)
            elif any(find_link_phrases(text, context.vocabulary)):
                key = LINK_LABEL
        if key:
            shape = Shape.ITEM if block.kind is BlockKind.LIST else Shape.PARAGRAPH
            context.add_metadata_item(
                key, text, context.create_node(Role.METADATA, shape, entry.line_index, text)
            )
            has_status |= key == STATUS_LABEL
        else:
            context.add_unmapped_block(entry, Section.STATUS)


def _parse_status(context: ParseContext, text: str) -> ParsedValue:
    return parse_metadata_value(MetadataItem(STATUS_LABEL, text), context.dialect)


def _find_past_indexes(context: ParseContext, texts: Sequence[str]) -> set[int]:
    """Return the indexes of the entries that are a legend, or a status that a later one replaced."""
    if len(texts) < 2:
        return set()
    vocabulary = context.vocabulary
    indexes = [
        index for index, text in enumerate(texts[:_MAX_HISTORY_LENGTH]) if _parse_status(context, text).value
    ]
    ticked_indexes = [index for index in indexes if texts[index].lower().startswith("[x]")]
    dated_indexes = sorted(
        (date, index) for index in indexes if (date := find_date(texts[index], vocabulary))
    )
    past_indexes = set(ticked_indexes[:-1])
    if not past_indexes and dated_indexes and min(index for _, index in dated_indexes) == indexes[0]:
        past_indexes = {index for _, index in dated_indexes[:-1]}
    if vocabulary.has_loose_rules and indexes:
        # Text before the first status word, such as a legend or a struck status, is not the status.
        past_indexes |= {
            index
            for index in range(indexes[0])
            if is_status_legend(texts[index], vocabulary)
            or texts[index].startswith("~~")
            or find_date(texts[index], vocabulary)
        }
    return past_indexes


def _choose_key(context: ParseContext, text: str, *, has_status: bool) -> str | None:
    parsed = _parse_status(context, text)
    is_amendment = parsed.links and context.vocabulary.get_words("amendments").match(text)
    if parsed.value and (
        not has_status or (not is_amendment and (parsed.links or not parsed.has_extra_text))
    ):
        return STATUS_LABEL
    if any(
        phrase.start == 0 for phrase in find_link_phrases(text, context.vocabulary, allow_any_phrase=True)
    ):
        return LINK_LABEL
    if has_status and context.vocabulary.has_loose_rules:
        phrase = next(find_link_phrases(text, context.vocabulary), None)
        # "This decision supersedes ADR-4"
        return (
            LINK_LABEL
            if phrase and context.vocabulary.get_words("fillers").covers_text(text[: phrase.start])
            else None
        )
    return None if has_status else STATUS_LABEL
