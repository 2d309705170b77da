"""Which section a heading starts."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from agdr_model.fields import Section

from ..dialects.schema import Dialect
from ..vocabulary.matcher import Term, normalize_phrase
from ..vocabulary.vocabulary import ENGLISH, Vocabulary
from .option_labels import match_option_counter

EXTENSIONS_HEADING = "## AgDR Extensions"
_DEFAULT_HEADINGS = {Section.EXTENSIONS: EXTENSIONS_HEADING, Section.Y_STATEMENT: "## Y-Statement"}
NOTE_PREFIX = "Note: "  # keeps a custom section's heading from being recognised
BODY_SECTIONS = (Section.CONTEXT, Section.OPTIONS, Section.DECISION, Section.CONSEQUENCES)
# A name, and perhaps a qualifier: "(v2)", "— what broke", "A: storage". "Decision Drivers" is another name.
_NAME = re.compile(
    r"[\W_\d]*+"  # numbering, symbols and emphasis
    r"([^\W\d_](?:[^\W\d_]|[ '’\u0300-\u036f-]){0,50}?)"  # the name
    r"[*_:： \t]*+(?:$|(?="
    r"[(（—–]|<!--|\{#"  # a remark, a comment or an anchor
    r"|(?<=[: ])[^\w&/+]"  # a symbol that joins no second name
    r"|(?<=: )|(?<=：)|(?<=: \*\*)"  # any text after a colon
    r"|(?<= )(?:[A-Z]|\d+)(?:$|[.:]| [—–-])"  # a counter, as in "Decision A: storage"
    r"))"
)
_REVISION_1_NAME = (
    r"[\W_\d]*+([A-Za-z][A-Za-z -]{0,40}?)[*_: \t]*+"
    r"(?:$|(?=[(—–]|<!--|(?<=[: ])[^\w&/+]|(?<=: )|(?<=: \*\*)|(?<= )(?:[A-Z]|\d+)(?:$|[.:]| [—–-])))"
)
_BOLD_LABEL = r"\*\*([^*\n]{2,40}):\*\* "  # as in `### **Status:** Accepted`
_NUMBERING = r"(?:[IVX]+[.)] |[一二三四五六七八九十]+[、.]|:[a-z_]+: ?)"
_SEPARATOR = r"[/&+,:()（）|：・、／—–]| - "
_CONSIDERED_OPTIONS = r"(?i) (?:considered (?:options|alternatives)|(?:options|alternatives) considered)\Z"
_MAX_LENGTH = 200
_SECTION_BY_KEY = {section.value: section for section in Section}


class Confidence(IntEnum):
    FALLBACK = 0  # such as "Background"
    COMPOUND = 1  # a known name among other words, such as "Decision & Scope"
    EXACT = 2


class HeadingMatch(NamedTuple):
    """`name_end` is the end of the section's name in the heading. A part keeps its heading as field text."""

    section: Section
    name_end: int
    is_part: bool = False
    confidence: Confidence = Confidence.EXACT
    language: str = ENGLISH


def split_heading(heading: str) -> tuple[int, str]:
    """Return the level and the text of a dialect's heading."""
    marker, _, text = heading.partition(" ")
    return len(marker), text


def get_heading_name(text: str) -> str:
    """Return a heading's text without numbering, emphasis and qualifier."""
    match = _NAME.match(text[:_MAX_LENGTH]) or re.match(_BOLD_LABEL, text)
    return match[1] if match else ""


@lru_cache(maxsize=4096)
def match_heading(text: str, dialect: Dialect) -> HeadingMatch | None:
    """Return the section that a heading with `text` starts, with any confidence."""
    text = text[:_MAX_LENGTH]
    vocabulary = dialect.vocabulary
    numbering = vocabulary.has_loose_rules and re.match(_NUMBERING, text)
    pattern = _NAME if vocabulary.has_loose_rules else re.compile(_REVISION_1_NAME)
    name = pattern.match(text, numbering.end() if numbering else 0)
    if name and (match := _match_name(name[1], name.end(1), dialect)):
        # In a language without plurals, "Option 1" starts with the name of the options section.
        may_be_option = vocabulary.has_loose_rules and match.section is Section.OPTIONS
        return None if may_be_option and match_option_counter(text[name.start(1) :], vocabulary) else match
    if not vocabulary.has_loose_rules or text.startswith(NOTE_PREFIX):
        return None
    if match := _match_name(text, len(text), dialect):
        return match
    if (label := re.match(_BOLD_LABEL, text)) and (match := _match_name(label[1], label.end(1), dialect)):
        return match
    # "Positive consequences" in any language
    if (term := vocabulary.get_words("pros", "cons").get(name[1] if name else text)) and any(
        any(vocabulary.get_table(table, Section.CONSEQUENCES).find_all(text))
        for table in ("headings", "fallback_headings")
    ):
        return HeadingMatch(
            Section.CONSEQUENCES,
            len(text),
            is_part=True,
            confidence=Confidence.COMPOUND,
            language=term.language,
        )
    for table, confidence in (("headings", Confidence.COMPOUND), ("fallback_headings", Confidence.FALLBACK)):
        terms = _iterate_known_names(text[numbering.end() if numbering else 0 :], table, vocabulary)
        # The list under "Consequences / Alternatives" is not one of options.
        if term := min(terms, key=lambda term: term.key == Section.OPTIONS, default=None):
            name_end = (
                len(text)
                if normalize_phrase(text).lstrip("0123456789 ") == normalize_phrase(term.phrase)
                else 0
            )
            return HeadingMatch(Section(term.key), name_end, confidence=confidence, language=term.language)
    return _match_name_after_subject(text, vocabulary)


def _match_name_after_subject(text: str, vocabulary: Vocabulary) -> HeadingMatch | None:
    """Match "Framework Decision" and "CI Platform Considered Options", but not "Related Decision"."""
    if re.search(_CONSIDERED_OPTIONS, text) and not any(vocabulary.get_words("prepositions").find_all(text)):
        return HeadingMatch(Section.OPTIONS, 0, confidence=Confidence.FALLBACK)
    subject, _, name = text.partition(" ")
    sections = (Section.CONTEXT, Section.DECISION)
    section = next((section for section in sections if name.lower() == section), None)
    if section and subject.isalpha() and subject not in vocabulary.get_words("other_decisions", "negation"):
        return HeadingMatch(section, 0, confidence=Confidence.FALLBACK)
    return None


def _match_name(name: str, name_end: int, dialect: Dialect) -> HeadingMatch | None:
    vocabulary = dialect.vocabulary
    for part in dialect.parts:
        if normalize_phrase(name) == normalize_phrase(part.heading):
            return HeadingMatch(part.section, name_end, is_part=True)
    if vocabulary.get_words("details_prefixes").match(name) and vocabulary.get_words("options").match_end(
        name
    ):
        return HeadingMatch(Section.DETAILS, name_end)
    term = vocabulary.get_table("headings").get(name)
    if not term and vocabulary.has_loose_rules and _is_option_details_name(name, vocabulary):
        return HeadingMatch(Section.DETAILS, name_end)
    section = _SECTION_BY_KEY.get(term.key) if term else None
    if not term or not section or section is Section.TITLE:
        return None
    if section is Section.LINKS and section not in dialect.headings:
        return None
    return HeadingMatch(section, name_end, language=term.language)


def _is_option_details_name(name: str, vocabulary: Vocabulary) -> bool:
    """Return whether `name` is a variant of "Pros and Cons of the Options", in any mix of languages."""
    return bool(
        name.count(" ") > 3
        and vocabulary.get_words("pros").match(name)
        and vocabulary.get_words("options", "option").match_end(name)
        and any(vocabulary.get_words("cons").find_all(name))
    )


def _iterate_known_names(text: str, table: str, vocabulary: Vocabulary) -> Iterator[Term]:
    """Yield each name of a body section among the conjuncts of `text`, ignoring qualifiers."""
    names = vocabulary.get_table(table, *BODY_SECTIONS)
    for raw_segment in re.split(_SEPARATOR, text):
        segment = normalize_phrase(raw_segment).lstrip("0123456789 ")
        for name in names.find_all(segment):
            prefix, suffix = segment[: name.start], segment[name.end :].strip()
            conjunctions = vocabulary.get_words("conjunctions")
            qualifiers = vocabulary.get_words("qualifiers")
            starts_conjunct = conjunctions.match_end(prefix) or qualifiers.covers_text(prefix)
            ends_conjunct = conjunctions.match(suffix) or qualifiers.covers_text(suffix)
            qualifier = qualifiers.match(suffix)
            complement = suffix[qualifier.end :].lstrip() if qualifier else suffix
            has_complement = table == "headings" and vocabulary.get_words("prepositions").match(complement)
            is_bilingual = prefix.strip() in names or suffix in names
            if is_bilingual or (starts_conjunct and (ends_conjunct or has_complement)):
                yield name.term


def format_heading(
    section: Section, dialect: Dialect, *, has_decision: bool = True, language: str = ENGLISH
) -> str:
    """Return the heading line to write. A subsection of the decision stands alone if there is no decision."""
    default = _DEFAULT_HEADINGS.get(section, f"## {section.capitalize()}")
    level, text = split_heading(dialect.headings.get(section, default))
    if language != ENGLISH:
        text = dialect.vocabulary.get_table("headings").get_phrase(section, language) or text
    return f"{'#' * (level if has_decision else 2)} {text}"
