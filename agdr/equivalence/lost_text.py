"""Finds the words of a source that a round trip lost.

Comparing two models cannot show what reading dropped.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from agdr_md import Dialect, Document, MetadataItem, get_metadata_values, is_redundant_item, match_heading
from agdr_model.codes import FindingCode
from agdr_model.fields import ContentKind
from agdr_model.findings import Finding, create_error, format_excerpt
from agdr_model.relations import get_links

# Words that are syntax: a code block's language, a link's label, and the prefix of an id.
_SYNTAX = (
    r"(?mi)^[ \t>]*(?:```|~~~).*|<br ?/?>|\]\[[^\]]*\]|^ {0,3}\[[^\]]+\]:|\b(?:ag?dr(?=[- ]?\d)"
    r"|options?(?: \w\b)?)\b"
)
_GENERIC_TABLE_HEADER = r"(?:\|[ *]*\w+[ *]*){2}\|\s*"  # such as `| Field | Value |`
_LEADING_LABEL = r"[\s>*_#|-]*([^\W\d][\w ,-]{0,40}?)[*_]*(?:[:：.]| *\||\s*$)"


def _split_words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"[`*\\]", "", html.unescape(re.sub(_SYNTAX, " ", text))).lower())


def _collect_label_words(line: str, dialects: Sequence[Dialect]) -> list[str]:
    """Return the words in `line` that only label a value, and that another dialect writes differently."""
    vocabulary = dialects[0].vocabulary
    phrases = [
        match.term.phrase
        for match in vocabulary.get_words(
            "pros",
            "cons",
            "good",
            "bad",
            "rationale",
            "name_columns",
            "option",
            "options",
            "rejection",
            "title_prefixes",
        ).find_all(line.replace("*", ""))
    ]
    label = re.match(_LEADING_LABEL, line)
    aliases = {
        "title",
        *(
            key.lower()
            for dialect in dialects
            for spec in dialect.metadata
            if spec.alias
            for key in (spec.key, spec.alias)
        ),
    }
    if label and (
        label[1].lower() in aliases
        or label[1] in vocabulary.get_table("labels")
        or label[1] in vocabulary.get_table("relations")
        or match_heading(label[1], dialects[0])
    ):
        phrases.append(label[1])
    return _split_words(" ".join(phrases))


def find_lost_lines(start: Document, via: Dialect | None, returned_text: str) -> Iterator[Finding]:
    """Yield an error for each line of the Markdown `start` with words that `returned_text` lacks."""
    dialects = [start.dialect, via or start.dialect]
    values, links, metadata = (
        get_metadata_values(start.record),
        get_links(start.record),
        start.extras.metadata,
    )
    redundant_lines = {
        line
        for key, line in start.key_lines.items()
        if key not in metadata
        or any(
            is_redundant_item(MetadataItem(key, metadata[key]), values, links, dialect)
            for dialect in dialects
        )
    }
    header_lines = {line - 2 for line in start.key_lines.values()}  # if the key is a table's first row
    lines = {
        number: line
        for number, line in enumerate(re.split(r"\r\n?|\n", start.source or ""), 1)
        if number not in redundant_lines
        and not (number in header_lines and re.fullmatch(_GENERIC_TABLE_HEADER, line))
    }
    words_by_line = {}
    for number, line in lines.items():
        heading = None if line[:1].islower() else match_heading(line.lstrip("# ")[:200], start.dialect)
        words_by_line[number] = _split_words(line.lstrip("# ")[heading.name_end :] if heading else line)
    if start.record.title and (title_line := start.source_map.get_line("/title")) in words_by_line:
        words_by_line[title_line] = _split_words(start.record.title)
    returned_words = _split_words(returned_text)
    returned_counts, returned_sequence = Counter(returned_words), " ".join(returned_words)
    # Several tables of options may return as one, with one header.
    for number in {
        entry.line for entry in start.extras.content if entry.kind is ContentKind.COLUMN and entry.line
    }:
        words_by_line[number] = [word for word in words_by_line[number] if word not in returned_counts]
    lost_counts = Counter(word for words in words_by_line.values() for word in words) - returned_counts
    label_counts = {
        number: Counter(_collect_label_words(lines[number], dialects))
        for number, words in words_by_line.items()
        if not lost_counts.keys().isdisjoint(words)
    }
    lost_counts -= sum(label_counts.values(), Counter())
    for number, counts in label_counts.items():
        lost_words = [
            word for word in (Counter(words_by_line[number]) - counts).elements() if word in lost_counts
        ]
        if lost_words and " ".join(words_by_line[number]) not in returned_sequence:
            yield create_error(
                FindingCode.TEXT_LOST,
                f"these words of the line did not come back: {format_excerpt(' '.join(lost_words))}",
                line=number,
            )


def find_lost_parts(start: Document, end: Document) -> Iterator[Finding]:
    """Yield an error for each unmapped part of the JSON `start` with words that `end` lacks."""
    returned_words = set(_split_words(" ".join(part.identity for part in end.iterate_unmapped_parts())))
    for part in start.iterate_unmapped_parts():
        if not set(_split_words(part.identity)) <= returned_words:
            yield create_error(
                FindingCode.TEXT_LOST,
                f"{part.description} did not come back",
                line=start.source_map.get_line(part.pointer or ""),
                field=part.pointer,
            )
