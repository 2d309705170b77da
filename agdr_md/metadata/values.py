"""Parses metadata values, and resolves a record's items into fields and links."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from agdr_model.fields import DEPRECATED, EXECUTED, SUPERSEDED, TRIGGERS, FieldName
from agdr_model.identifiers import format_id
from agdr_model.relations import PARTIAL_PREFIX, SUPERSEDED_BY, Link

from ..dialects.schema import Dialect
from ..vocabulary.matcher import normalize_phrase
from .dates import parse_date
from .keys import (
    FIELD_BY_LABEL,
    LINK_LABEL,
    STATUS_LABEL,
    MetadataValues,
    get_canonical_value,
    get_label,
    get_relation,
    is_mapped_key,
    normalize_key,
)
from .link_phrases import LinkPhrase, find_link_phrases, find_nearby_successor, parse_link_list
from .link_targets import LinkTarget
from .status import get_status_label, is_status_legend, match_status_word, refers_to_record

_RANK_BY_LABEL = {label: rank for rank, label in enumerate(FIELD_BY_LABEL)}
_ID = r"(?ai)(?:ag?dr[-_ ]?)?#?(\d{1,18})|(?-i:AgDR-)(\d+)"
_WORD_CHARACTER = re.compile(r"[^\W_]")
_MAX_OPENING_LENGTH = 3  # before the successor in a status such as "已被 ADR-2 取代"
_LETTERS = r"[^\W\d_]+"


class MetadataItem(NamedTuple):
    """`key` is its key in the extension's `frontmatter`. `value` is a string, or any JSON value in YAML."""

    key: str
    value: Any


class ParsedValue(NamedTuple):
    """`status_span` is that of the status word, including the successor that it names."""

    value: str | None = None
    links: tuple[Link, ...] = ()
    has_extra_text: bool = False
    status_span: tuple[int, int] = (0, 0)


class ResolvedMetadata(NamedTuple):
    """The fields that some items give, each with the index of the item that decided it."""

    values: dict[str, str]
    source_indexes: dict[str, int]
    links: list[Link]
    parsed_values: list[ParsedValue]


def _has_words(text: str) -> bool:
    return bool(_WORD_CHARACTER.search(text))


def parse_metadata_value(item: MetadataItem, dialect: Dialect) -> ParsedValue:
    label = get_label(item.key, dialect.vocabulary)
    field = FIELD_BY_LABEL.get(label)
    if not is_mapped_key(label, dialect):
        return ParsedValue()
    if not field and isinstance(item.value, list):
        elements = [parse_metadata_value(MetadataItem(label, element), dialect) for element in item.value]
        links = tuple(link for element in elements for link in element.links)
        return ParsedValue(None, links, any(element.has_extra_text for element in elements))
    if not isinstance(item.value, str):
        return ParsedValue(has_extra_text=bool(item.value))
    if field:
        return _parse_field_value(field, item.value, dialect)
    text = item.value.strip()
    if label == LINK_LABEL:
        return _add_links(
            ParsedValue(), text, find_link_phrases(text, dialect.vocabulary, allow_any_phrase=True)
        )
    if not _has_words(text) or text in dialect.vocabulary.get_words("nothing"):
        return ParsedValue()
    phrase = parse_link_list(get_relation(label, dialect) or label, text, 0, dialect.vocabulary)
    return _add_links(ParsedValue(), text, [phrase])


def _parse_field_value(field: FieldName, typed_text: str, dialect: Dialect) -> ParsedValue:
    text = typed_text.strip()
    match field:
        case FieldName.STATUS:
            return _parse_status(text, dialect)
        case FieldName.TIMESTAMP:
            if dialect.vocabulary.has_loose_rules:
                text = text.lstrip("{[(<\"' ")
            timestamp, end = parse_date(text, dialect.vocabulary)
            return ParsedValue(timestamp, has_extra_text=_has_words(text[end:]))
        case FieldName.ID:
            match = re.fullmatch(_ID, text)
            return (
                ParsedValue(format_id(match[1] or match[2]))
                if match
                else ParsedValue(has_extra_text=bool(text))
            )
        case FieldName.TRIGGER:
            trigger = normalize_key(text)
            return ParsedValue(trigger) if trigger in TRIGGERS else ParsedValue(has_extra_text=bool(text))
    return ParsedValue(typed_text if typed_text or field is FieldName.SESSION else None)


def _parse_status(text: str, dialect: Dialect) -> ParsedValue:
    vocabulary = dialect.vocabulary
    word = match_status_word(text, vocabulary)
    if not word and vocabulary.has_loose_rules and is_status_legend(text, vocabulary):
        return ParsedValue(has_extra_text=True)  # its "superseded by ADR-0123" is an example
    phrases = list(find_link_phrases(text, vocabulary))
    if word and word.key == SUPERSEDED and not phrases and vocabulary.has_loose_rules:
        phrases = list(filter(None, [find_nearby_successor(text, word, vocabulary)]))
    parsed = (
        ParsedValue(dialect.get_status(word.term.phrase), status_span=(word.start, word.end))
        if word
        else ParsedValue()
    )
    parsed = _add_links(parsed, text, phrases)
    if word and _has_words(re.sub(r"(?i)\[x\]", "", text[: word.start])):
        parsed = parsed._replace(has_extra_text=True)
    successor = next((phrase for phrase in phrases if phrase.links[0].relation == SUPERSEDED_BY), None)
    if not successor:
        is_partial = any(link.relation == PARTIAL_PREFIX + SUPERSEDED_BY for link in parsed.links)
        if is_partial and parsed.value in (SUPERSEDED, None):
            return parsed._replace(value=EXECUTED if vocabulary.has_loose_rules else None)
        starts_with_link = word and phrases and phrases[0].start == word.start
        # In some languages one word means both "superseded" and "supersedes".
        return (
            parsed._replace(value=None)
            if starts_with_link and vocabulary.has_loose_rules and parsed.value == SUPERSEDED
            else parsed
        )
    is_current = parsed.value not in (SUPERSEDED, DEPRECATED)
    if word and is_current and not refers_to_record(text[word.end : successor.start], vocabulary):
        return parsed._replace(links=tuple(link for link in parsed.links if link.relation != SUPERSEDED_BY))
    if not word and successor.start <= _MAX_OPENING_LENGTH and vocabulary.has_loose_rules:
        start = 0 if _has_words(text[: successor.start]) else successor.start
        return parsed._replace(value=SUPERSEDED, status_span=(start, successor.end))
    return parsed._replace(value=SUPERSEDED) if word or not parsed.has_extra_text else parsed


def _add_links(parsed: ParsedValue, text: str, phrases: Iterable[LinkPhrase]) -> ParsedValue:
    """Return `parsed` with the links of `phrases`, and with whether `text` has words outside them."""
    links: list[Link] = []
    status_start, position = parsed.status_span
    has_extra_text = False
    for phrase in phrases:
        links += phrase.links
        has_extra_text |= phrase.has_remark or _has_words(text[position : phrase.start])
        position = max(position, phrase.end)
        if parsed.value and phrase.start == status_start:
            parsed = parsed._replace(status_span=(phrase.start, phrase.end))
    return parsed._replace(links=tuple(links), has_extra_text=has_extra_text or _has_words(text[position:]))


def resolve_metadata(
    items: Iterable[MetadataItem], dialect: Dialect, mentioned_links: Iterable[Link] = ()
) -> ResolvedMetadata:
    """Return the fields and links that `items` state.

    Of several items for a field, the first of the best label counts.
    """
    resolved = ResolvedMetadata({}, {}, [], [])
    ranks: dict[str, int] = {}
    for index, item in enumerate(items):
        label = get_label(item.key, dialect.vocabulary)
        parsed = parse_metadata_value(item, dialect)
        resolved.parsed_values.append(parsed)
        resolved.links.extend(parsed.links)
        field = FIELD_BY_LABEL.get(label)
        # An unknown status decides too: a later one does not replace it.
        is_unknown_status = field is FieldName.STATUS and parsed.has_extra_text
        if not field or (parsed.value is None and not is_unknown_status):
            continue
        is_later_supersession = field is FieldName.STATUS and parsed.value == SUPERSEDED and parsed.links
        if (is_later_supersession and field in resolved.values) or _RANK_BY_LABEL[label] < ranks.get(
            field, len(_RANK_BY_LABEL)
        ):
            ranks[field] = _RANK_BY_LABEL[label]
            resolved.source_indexes[field] = index
            if parsed.value is not None:
                resolved.values[field] = parsed.value
    has_successor = any(link.relation == SUPERSEDED_BY for link in resolved.links)
    if has_successor and resolved.values.get(FieldName.STATUS) == DEPRECATED:
        resolved.values[FieldName.STATUS] = SUPERSEDED
    resolved.links[:] = dict.fromkeys([*resolved.links, *mentioned_links])
    return resolved


def is_redundant_item(
    item: MetadataItem,
    values: MetadataValues,
    links: Iterable[Link],
    dialect: Dialect,
    link_targets: Mapping[str, LinkTarget] | None = None,
) -> bool:
    """Return whether `item` says only what the record's `values` and `links` say.

    With `link_targets`, the words in a link must also be those of the record that it refers to.
    """
    if not is_mapped_key(item.key, dialect):
        return False
    parsed = parse_metadata_value(item, dialect)
    label = get_label(item.key, dialect.vocabulary)
    if label == STATUS_LABEL and parsed.value:
        default_label = next(text for status, text in dialect.status_labels.items() if status == parsed.value)
        if get_status_label(item.value, dialect.vocabulary).lower() != default_label.lower():
            return False
    if parsed.links and link_targets is not None and _has_own_words(item, parsed, dialect, link_targets):
        return False
    has_same_value = parsed.value in (None, values.get(FIELD_BY_LABEL.get(label, "")))
    is_canonical = has_same_value or item.value == get_canonical_value(label, values)
    return is_canonical and not parsed.has_extra_text and set(parsed.links) <= set(links)


def _has_own_words(
    item: MetadataItem, parsed: ParsedValue, dialect: Dialect, link_targets: Mapping[str, LinkTarget]
) -> bool:
    known_texts = [
        item.key,
        "adr agdr md",
        *(f"{link} {link_targets.get(link.target)}" for link in parsed.links),
    ]
    known_texts += [term.phrase for term in dialect.vocabulary.get_words("conjunctions").terms]
    for table in ("statuses", "relations"):
        known_texts += [
            word.term.phrase for word in dialect.vocabulary.get_table(table).find_all(str(item.value))
        ]
    known_words = re.findall(_LETTERS, normalize_phrase(" ".join(known_texts)))
    return not set(re.findall(_LETTERS, normalize_phrase(str(item.value)))) <= set(known_words)
