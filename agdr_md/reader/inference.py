"""Infers a status, a date and links from banners, titles, footers and changelogs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agdr_model.codes import FindingCode
from agdr_model.fields import DEPRECATED, PREAMBLE_SECTIONS, SUPERSEDED, FieldName, Section
from agdr_model.findings import create_note
from agdr_model.relations import SUPERSEDES, SUPERSESSIONS, Link

from ..grammar.headings import get_heading_name
from ..metadata.dates import find_date, parse_date
from ..metadata.keys import DATE_LABELS, STATUS_LABEL, get_label
from ..metadata.labels import LABEL
from ..metadata.link_phrases import find_link_phrases
from ..metadata.link_targets import remove_link_targets
from ..metadata.status import get_status_label
from ..metadata.values import MetadataItem, parse_metadata_value
from ..syntax.blocks import Block, BlockKind, iterate_leaf_blocks
from ..syntax.entities import has_keyword_escape
from ..vocabulary.vocabulary import ENGLISH
from .context import ParseContext

_TITLE_REMARK = r"[(\[（]([^()\[\]（）]+)[)\]）]"
_VALUE_SEPARATOR = r"(?: ?\([^()]{1,20}\))? ?[:：]| [–—-] | (?=\d|[A-Z][a-z]+ \d)"
_STATUS_BADGE = r"(?i)https://(?:img\.shields\.io|badgen\.net)/badge/(?:adr|status|decision)[-/]([a-z]+)"
_TEXT_SECTIONS = (Section.CONTEXT, Section.DECISION, Section.CONSEQUENCES)
_FOOTER_BLOCK_COUNT = 3
_MAX_LINE_LENGTH = 100
_MAX_CANDIDATE_COUNT = 20
_UPDATED = "updated"


class _Candidate(NamedTuple):
    text: str
    line: int
    origin: str
    is_quoted: bool = False


def infer_metadata(context: ParseContext) -> None:
    for candidate in _iterate_banners(context):
        _read_banner(context, candidate)
    _read_supersession_sentences(context)
    if FieldName.STATUS not in context.source_keys and FieldName.STATUS not in context.values:
        for candidate in _iterate_footer_values(context, (STATUS_LABEL,)):
            _read_banner(context, candidate._replace(is_quoted=True), accepts_any_status=True)
    if FieldName.STATUS not in context.values:
        _read_status_badge(context)
    if FieldName.TIMESTAMP not in context.values:
        # Outside English, a date such as 01/02/2024 starts with the day.
        day_first = any(part.match and part.match.language != ENGLISH for part in context.parts)
        for candidate in _iterate_date_candidates(context):
            if timestamp := find_date(candidate.text, context.vocabulary, day_first=day_first):
                _set_value(context, FieldName.TIMESTAMP, timestamp, candidate)
                break


def _read_status_badge(context: ParseContext) -> None:
    """Read the status from the URL of a badge under the title or in the Status section."""
    # A status in words decides, even if it is unknown.
    items = [item for item in _iterate_items(context, (STATUS_LABEL,)) if item.text]
    for candidate in items[:1] or _iterate_unmapped(context, PREAMBLE_SECTIONS, "a badge"):
        badge = re.search(_STATUS_BADGE, candidate.text)
        if badge and (status := context.dialect.get_status(badge[1])):
            _set_value(context, FieldName.STATUS, status, candidate._replace(origin="a badge"))
            context.status_label = badge[1]
            return


def _read_supersession_sentences(context: ParseContext) -> None:
    """Read sentences such as "This supersedes ADR-4." in the context, the decision and the consequences."""
    vocabulary = context.vocabulary
    verbs = vocabulary.get_words("supersession_verbs").terms
    if not any(verb.phrase in context.source.text for verb in verbs):
        return
    blocks = (block for part in context.parts if part.section in _TEXT_SECTIONS for block in part.blocks)
    for leaf in (
        leaf for block in blocks if block.kind is not BlockKind.QUOTE for leaf in iterate_leaf_blocks(block)
    ):
        if not any(verb.phrase in leaf.text for verb in verbs):
            continue
        for candidate in _iterate_paragraphs(context, leaf, "the text"):
            for sentence in re.split(r"(?<=[a-z)]\.) (?=[A-Z])", candidate.text):
                phrase = next(find_link_phrases(sentence, vocabulary), None)
                subject = sentence[: phrase.start] if phrase else ""
                if (
                    phrase
                    and subject
                    and not re.search(r"\d", subject)
                    and vocabulary.get_words("fillers").covers_text(subject)
                ):
                    context.links.update(
                        (link, candidate.line)
                        for link in phrase.links
                        if link.relation == SUPERSEDES and link not in context.links
                    )


def _set_value(context: ParseContext, field: FieldName, value: str, candidate: _Candidate) -> None:
    context.values[field] = value
    context.source_keys.pop(field, None)
    context.lines[f"/{field}"] = candidate.line
    message = f"took the {field} {value} from {candidate.origin}"
    context.findings.append(
        create_note(FindingCode.DERIVED_VALUE, message, line=candidate.line, field=f"/{field}")
    )


def _iterate_paragraphs(context: ParseContext, block: Block, origin: str) -> Iterator[_Candidate]:
    """Yield the plain text of each paragraph in `block`.

    The writer escapes text that must not be read here.
    """
    for leaf in iterate_leaf_blocks(block):
        if leaf.kind is BlockKind.PARAGRAPH and not has_keyword_escape(leaf.text):
            text = re.sub(r"^\[![A-Za-z]+\]\s*", "", context.extractor.extract_inline(leaf.text[:1000]))
            yield _Candidate(text, leaf.line_index + 1, origin, is_quoted=block.kind is BlockKind.QUOTE)


def _iterate_unmapped(
    context: ParseContext, sections: tuple[Section, ...], origin: str
) -> Iterator[_Candidate]:
    blocks = [block for section, block in context.unmapped_blocks if section in sections]
    for block in blocks[:_MAX_CANDIDATE_COUNT]:
        yield from _iterate_paragraphs(context, block, origin)


def _iterate_banners(context: ParseContext) -> Iterator[_Candidate]:
    yield from _iterate_unmapped(context, PREAMBLE_SECTIONS, "the text under the title")
    title_line = context.lines.get("/title")
    if context.title and title_line and not has_keyword_escape(context.source.lines[title_line - 1]):
        for remark in re.findall(_TITLE_REMARK, context.title):
            if len(remark.split()) > 1 or context.dialect.get_status(remark) in (SUPERSEDED, DEPRECATED):
                yield _Candidate(remark, title_line, "the title")


def _read_banner(context: ParseContext, candidate: _Candidate, *, accepts_any_status: bool = False) -> None:
    """Read a text that starts with a status or a supersession."""
    text = candidate.text
    label = LABEL.match(re.sub(r"^\W+", "", text))
    if label and label[1] in context.vocabulary.get_table("y_statement", "labels"):
        text = text.partition(":")[2].lstrip()
    parsed = parse_metadata_value(MetadataItem(STATUS_LABEL, text), context.dialect)
    phrase = next(find_link_phrases(text, context.vocabulary), None)
    links: list[Link] = []
    _, date_end = parse_date(text[:_MAX_LINE_LENGTH], context.vocabulary)
    if phrase and (
        parsed.value == SUPERSEDED
        or context.vocabulary.get_words("fillers").covers_text(text[date_end : phrase.start])
    ):
        links = [link for link in phrase.links if link.relation.endswith(SUPERSESSIONS)]
    for link in links:
        context.links.setdefault(link, candidate.line)
    if not parsed.value:
        return
    # "Deprecated APIs cost us time" starts with a status word too.
    stands_alone = not parsed.has_extra_text or re.compile(r"\s*[^\w\s,]|\W*\d").match(
        text, parsed.status_span[1]
    )
    is_retirement = parsed.value in (SUPERSEDED, DEPRECATED) and candidate.is_quoted
    is_status = accepts_any_status or (stands_alone and (is_retirement or len(text) < _MAX_LINE_LENGTH))
    has_status = FieldName.STATUS in context.values or FieldName.STATUS in context.source_keys
    is_overridden = (
        parsed.value == SUPERSEDED and links and context.values.get(FieldName.STATUS) != SUPERSEDED
    )
    if is_overridden or (is_status and not has_status):
        _set_value(context, FieldName.STATUS, parsed.value, candidate)
        context.status_label = get_status_label(text, context.vocabulary)[:_MAX_LINE_LENGTH]


def _iterate_labelled_lines(
    context: ParseContext, block: Block, labels: tuple[str, ...], origin: str
) -> Iterator[_Candidate]:
    """Yield the rest of each line in `block` that starts with one of `labels`, with a colon or without."""
    table = context.vocabulary.get_table("labels", *labels)
    for leaf in iterate_leaf_blocks(block):
        for index, line in enumerate(leaf.text.split("\n") if leaf.kind is BlockKind.PARAGRAPH else ()):
            text = re.sub(r"</?\w+>|^\W+|[*_]", "", line[: 2 * _MAX_LINE_LENGTH])
            label = table.match(text)
            if (
                label
                and (separator := re.compile(_VALUE_SEPARATOR).match(text, label.end))
                and not has_keyword_escape(line)
            ):
                yield _Candidate(
                    text[separator.end() :].lstrip(" :：–—-"), leaf.line_index + index + 1, origin
                )


def _iterate_footer_values(context: ParseContext, labels: tuple[str, ...]) -> Iterator[_Candidate]:
    """Yield labelled values under the title and at the end, except in the options."""
    for section, block in context.unmapped_blocks[:_MAX_CANDIDATE_COUNT]:
        if section in (*PREAMBLE_SECTIONS, Section.STATUS):
            yield from _iterate_labelled_lines(context, block, labels, "the text under the title")
    last_part = context.parts[-1]
    if last_part.section not in (Section.OPTIONS, Section.DETAILS):
        for block in last_part.blocks[-_FOOTER_BLOCK_COUNT:]:
            yield from _iterate_labelled_lines(context, block, labels, "the footer")


def _iterate_items(context: ParseContext, labels: tuple[str, ...]) -> Iterator[_Candidate]:
    for key, value in context.items:
        if isinstance(value, str) and get_label(key, context.vocabulary) in labels:
            yield _Candidate(value, context.get_line(context.item_nodes[key]), f"the {key}")


def _iterate_sections(context: ParseContext, table: str, key: str) -> Iterator[_Candidate]:
    """Yield the lines of the custom sections whose heading the vocabulary's `table` lists under `key`."""
    names = context.vocabulary.get_table(table, key)
    for part in context.parts:
        if part.heading and not part.match and get_heading_name(part.heading.text) in names:
            yield _Candidate(part.heading.text, part.heading.line_index + 1, "a heading")
            leaves = [
                leaf for block in part.blocks for leaf in iterate_leaf_blocks(block) if not leaf.is_non_text
            ]
            for leaf in leaves[:_MAX_CANDIDATE_COUNT]:
                yield from (
                    _Candidate(line, leaf.line_index + 1, f"the {key} section")
                    for line in leaf.text.split("\n")
                )


def _iterate_date_candidates(context: ParseContext) -> Iterator[_Candidate]:
    """Yield the texts that may have the decision's date, the most reliable first."""
    yield from _iterate_items(context, DATE_LABELS)
    yield from _iterate_sections(context, "headings", "date")
    for label in DATE_LABELS:
        # "Data" is the Polish for a date, and also an English heading, so the line must be only a date.
        for candidate in _iterate_sections(context, "labels", label):
            text = candidate.text.strip(" *_.")
            if parse_date(text, context.vocabulary, day_first=True)[1] == len(text):
                yield candidate
    for candidate in [
        *_iterate_items(context, (STATUS_LABEL,)),
        *_iterate_unmapped(context, (Section.STATUS,), "the status"),
        *_iterate_footer_values(context, (STATUS_LABEL,)),
    ]:
        # A retired status is dated by its retirement, but may quote the earlier one.
        text = candidate.text.rpartition("(was: ")[2]
        parsed = parse_metadata_value(MetadataItem(STATUS_LABEL, text), context.dialect)
        is_date_line = parse_date(text[:_MAX_LINE_LENGTH], context.vocabulary)[0]
        if parsed.value in (SUPERSEDED, DEPRECATED) or context.vocabulary.get_words("amendments").match(text):
            continue
        first_sentence, *later_sentences = re.split(r"[.;] (?=[A-Z])", remove_link_targets(text))
        if parsed.value or is_date_line:
            yield candidate._replace(text=first_sentence)
        for sentence in later_sentences:
            if context.vocabulary.get_table("labels", *DATE_LABELS).match(sentence):
                yield candidate._replace(text=sentence)
    yield from _iterate_footer_values(context, DATE_LABELS)
    for candidate in _iterate_unmapped(context, PREAMBLE_SECTIONS, "the text under the title"):
        parsed = parse_metadata_value(MetadataItem(STATUS_LABEL, candidate.text), context.dialect)
        is_date_line = parse_date(candidate.text[:_MAX_LINE_LENGTH], context.vocabulary)[0]
        if len(candidate.text) < _MAX_LINE_LENGTH and (
            is_date_line or parsed.value not in (None, SUPERSEDED, DEPRECATED)
        ):
            yield candidate
    history = [
        (find_date(candidate.text, context.vocabulary), candidate)
        for candidate in _iterate_sections(context, "headings", "history")
    ]
    yield from (
        candidate for _, candidate in sorted((date, candidate) for date, candidate in history if date)
    )
    yield from _iterate_items(context, (_UPDATED,))
    yield from _iterate_footer_values(context, (_UPDATED,))
