"""The record number and other prefixes that may precede a title."""

import re

from agdr_model.identifiers import ID_PREFIX, format_id, parse_title_number

from ..dialects.schema import Dialect

_PREFIX_SEPARATOR = r"(?: \(ADR\))?(?: ?[:：—–-] *| (?=#?\d))(?=\S)"
_NUMBER_AFTER_PREFIX = r"#?([0-9]{1,6}) ?[:.—–-] +(?=\S)"

_ANCHOR = r" \{#(?![a-z]+\})[\w-]{1,80}\}\Z"  # a single word, as in `{#each}`, may be a template's syntax


def find_title_anchor(text: str, dialect: Dialect) -> str:
    """Return the anchor, such as ` {#adr-7}`, that ends a heading's `text`, or an empty string."""
    anchor = dialect.vocabulary.has_loose_rules and text.endswith("}") and re.search(_ANCHOR, text)
    return anchor[0] if anchor else ""


def parse_title_prefix(text: str, dialect: Dialect) -> tuple[str | None, int]:
    """Return the id that a heading's prefix gives, and the offset of the title itself."""
    is_migrated_agdr = not dialect.title_prefix and text.startswith(ID_PREFIX[:-1])
    if not dialect.has_numbered_titles or is_migrated_agdr:
        return None, 0
    if not dialect.vocabulary.has_loose_rules:
        return parse_title_number(text)
    record_id, start = _parse_dialect_prefix(text, dialect) or parse_title_number(text, loose=True)
    phrase = dialect.vocabulary.get_words("title_prefixes").match(text, start)
    separator = phrase and re.compile(_PREFIX_SEPARATOR).match(text, phrase.end)
    if not phrase or not separator or (record_id and " " not in phrase.term.phrase):
        return record_id, start
    start = separator.end()
    if number := re.compile(_NUMBER_AFTER_PREFIX).match(text, start):
        return record_id or format_id(number[1]), number.end()
    later_id, length = parse_title_number(text[start:], loose=True)
    return record_id or later_id, start + length


def _parse_dialect_prefix(text: str, dialect: Dialect) -> tuple[str, int] | None:
    """Return the id in, and the end of, the title prefix that a project's dialect defines."""
    if dialect.name == dialect.base_name or "{" not in dialect.title_prefix:
        return None
    literals = re.split(r"\{\w+\}", dialect.title_prefix)
    match = re.match("([0-9]{1,18})".join(map(re.escape, literals)) + r"(?=\S)", text)
    return (format_id(match[1]), match.end()) if match else None


def find_id_in_title(title: str) -> str | None:
    """Return the id in a title that keeps its number. Only "AgDR-12" or "ADR-12" counts there."""
    record_id, _ = parse_title_number(title)
    return record_id if title[:1] in "Aa[" else None
