"""Finds typed links, such as "Supersedes ADR-4", in plain text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agdr_model.fields import Section
from agdr_model.identifiers import is_record_id, parse_file_name
from agdr_model.relations import PARTIAL_PREFIX, RELATED, SUPERSEDED_BY, SUPERSEDES, SUPERSESSIONS, Link

from ..syntax.source import skip_pattern
from ..vocabulary.matcher import PhraseMatch
from ..vocabulary.vocabulary import ENGLISH, Vocabulary
from .keys import get_label
from .link_targets import match_reference
from .status import starts_with_subdivision

AMBIGUOUS_SUPERSESSION = "superseded"  # the relation of "Superseded X", which lacks its direction
_LIST_SEPARATOR = r"[\s,;&、]*"
_PHRASE_SEPARATOR = r" ?[:：] *| +|(?<=[^\x00-\x7f])"
_NUMBER_IN_PROSE = r"(?<!\d{3})(?: (?!and )|[/.])\w"  # "ADR-4, 12 March" names one record
_QUANTITY = r"[1-9][0-9]? (?=[a-z])"  # "Replaces 2 of our queues" names no record
_PARENTHESIS = r" ?[(（](?:[^()（）]|\([^()]*\))*[)）]"
_REMARK_PREFIX = r"[ ,(（—–-]*"
_ANY_PHRASE = r"([A-Za-z]+(?: [a-z]+){0,3}):? +(?=\[|ADR)"
_REFERENCE_START = r"\[|(?<![A-Za-z0-9-])[A-Z][\w-]*?[-_ ]?[0-9]"
_MAX_REMARK_LENGTH = 200
_MAX_SUCCESSOR_DISTANCE = 32
_MAX_PARTIAL_WORD_DISTANCE = 6  # before a reference, as in "部分被 ADR-2 取代"
_MAX_PREPOSITION_WORD_COUNT = 2  # as in "por el"
_MAX_SUBJECT_WORD_COUNT = 3


class LinkPhrase(NamedTuple):
    """The links that `text[start:end]` states. `has_remark` is set if that span has other words too."""

    links: list[Link]
    start: int
    end: int
    has_remark: bool = False


def parse_link_list(relation: str, text: str, start: int, vocabulary: Vocabulary) -> LinkPhrase:
    """Return the links to the records listed from `start` on. A qualified supersession is a partial one."""
    links: list[Link] = []
    position = end = start
    has_remark = has_skipped_remark = False
    while reference := match_reference(text, position, vocabulary):
        target, reference_end = reference
        if (
            links
            and text[position:reference_end].isdigit()
            and re.compile(_NUMBER_IN_PROSE).match(text, reference_end)
        ):
            break
        end = position = reference_end
        has_remark |= has_skipped_remark
        is_partial = relation in SUPERSESSIONS and _has_partial_remark(relation, text, end, vocabulary)
        links.append(Link(PARTIAL_PREFIX + relation if is_partial else relation, target))
        if vocabulary.has_loose_rules:
            position = skip_pattern(_PARENTHESIS, text, end)
            has_skipped_remark = position > end
        position = skip_pattern(_LIST_SEPARATOR, text, position)
        if conjunction := vocabulary.get_words("conjunctions").match(text, position):
            position = skip_pattern(" ", text, conjunction.end)
    return LinkPhrase(links, start, end, has_remark)


def _has_partial_remark(relation: str, text: str, position: int, vocabulary: Vocabulary) -> bool:
    """Return whether the words after a reference limit its supersession to a part of the record."""
    partial_words = vocabulary.get_words("partial")
    remark_start = skip_pattern(_REMARK_PREFIX, text, position)
    if text.startswith("§", remark_start):
        return True
    if not vocabulary.has_loose_rules:
        word = partial_words.match(text, remark_start)
        return bool(
            word and ("part" in word.term.phrase.lower() or re.compile(r' [\d"]').match(text, word.end))
        )
    if re.compile(r"['’]s\b").match(text, position) or vocabulary.get_words("possessives").match(
        text, remark_start
    ):
        return True
    remark = text[position : position + _MAX_REMARK_LENGTH]
    if vocabulary.get_words("scopes").match(text, remark_start):
        return not any(vocabulary.get_words("reasons").find_all(remark.partition(".")[0]))
    # After "superseded by", a numbered point is one of the successor, and limits nothing.
    if relation == SUPERSEDES and starts_with_subdivision(
        remark.lstrip(" ,(").removeprefix("its "), vocabulary
    ):
        return True
    parenthesis = re.match(_PARENTHESIS, remark)
    # A colon introduces the other record's title, whose words say nothing about the supersession.
    remark = parenthesis[0] if parenthesis else re.split(rf"[.;。] |[:\n]|{_REFERENCE_START}", remark)[0]
    words = (word for word in partial_words.find_all(remark) if remark[word.start - 1 : word.start] != "-")
    return "§" in remark or any(words)


def find_link_phrases(
    text: str, vocabulary: Vocabulary, *, allow_any_phrase: bool = False
) -> Iterator[LinkPhrase]:
    """Yield each typed link in `text`. With `allow_any_phrase`, any leading words name a relation."""
    if not re.search(r"[0-9\[]", text):
        return
    relations = vocabulary.get_table("relations")
    if allow_any_phrase and not relations.match(text) and (words := re.match(_ANY_PHRASE, text)):
        is_negated = vocabulary.get_words("negation").match(text)
        phrase = parse_link_list(get_label(words[1], vocabulary), text, words.end(), vocabulary)
        if phrase.links and not is_negated:
            yield phrase._replace(start=0)
        return
    previous_end = 0
    for match in relations.find_all(text):
        if match.start >= previous_end and (leading_phrase := _parse_leading_phrase(text, match, vocabulary)):
            previous_end = leading_phrase.end
            yield leading_phrase
    if not previous_end and vocabulary.has_loose_rules:
        yield from _find_trailing_phrases(text, vocabulary)


def _parse_leading_phrase(text: str, match: PhraseMatch, vocabulary: Vocabulary) -> LinkPhrase | None:
    separator = re.compile(_PHRASE_SEPARATOR).match(text, match.end)
    if not separator:
        return None
    preceding_text = text[max(0, match.start - _MAX_REMARK_LENGTH) : match.start]
    relation, start = match.key, match.start
    if vocabulary.get_words("negation").match_end(preceding_text):
        return None
    if vocabulary.has_loose_rules:
        if _has_other_subject(preceding_text, vocabulary) or _may_follow_object(
            match, preceding_text, vocabulary
        ):
            return None
        if relation == AMBIGUOUS_SUPERSESSION:
            relation = SUPERSEDES if re.search(r"[^\W\d]", preceding_text) else SUPERSEDED_BY
        if relation in SUPERSESSIONS and vocabulary.get_words("partial").match_end(preceding_text):
            relation = PARTIAL_PREFIX + relation
    # A noun may precede the reference, as in "superseded by decision: [X](0002-x.md)".
    noun = vocabulary.get_words("record_nouns").match(text, separator.end())
    noun_separator = noun and re.compile(r":? (?=\[|0)").match(text, noun.end)
    position = (noun_separator or separator).end()
    quantity = (
        relation == SUPERSEDES and vocabulary.has_loose_rules and re.compile(_QUANTITY).match(text, position)
    )
    if quantity and not vocabulary.get_words("conjunctions").match(text, quantity.end()):
        return None
    phrase = parse_link_list(relation, text, position, vocabulary)
    return phrase._replace(start=start) if phrase.links else None


def _has_other_subject(preceding_text: str, vocabulary: Vocabulary) -> bool:
    """Return whether a phrase is about another record, as in "ADR-9, which was superseded by ADR-11"."""
    if vocabulary.get_words("relative_clauses").match_end(preceding_text):
        return True
    copula = vocabulary.get_words("copulas").match_end(preceding_text)
    return bool(copula and re.search(r"(?:DR[- ]?\d+|\.md\)|\]\]) $", preceding_text[: copula.start]))


def _may_follow_object(verb: PhraseMatch, preceding_text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `preceding_text` may end with the object of `verb`. In English it cannot."""
    if verb.key != SUPERSEDES or verb.term.language == ENGLISH:
        return False
    clause = re.split(r"[.;,:(·|—–。]| - ", re.sub(_PARENTHESIS, "", preceding_text))[-1]
    mentions_record = "DR" in clause or any(
        vocabulary.get_table("headings", Section.DECISION).find_all(clause)
    )
    if mentions_record or vocabulary.get_words("conjunctions").match_end(clause):
        return False
    return len(clause.split()) > _MAX_SUBJECT_WORD_COUNT


def _find_trailing_phrases(text: str, vocabulary: Vocabulary) -> Iterator[LinkPhrase]:
    """Yield the first link whose relation follows its reference, as in "ADR-4 is superseded by this ADR"."""
    for match in vocabulary.get_table("trailing_relations").find_all(text[: 2 * _MAX_REMARK_LENGTH]):
        for start in re.finditer(_REFERENCE_START, text[: match.start]):
            phrase = parse_link_list(match.key, text, start.start(), vocabulary)
            gap = re.sub(_PARENTHESIS, "", text[phrase.end : match.start])
            is_partial = any(link.relation != match.key for link in phrase.links)
            if phrase.links and (is_partial or not re.search(r"[^\W\d_]{3}", gap)):
                # A passive particle may lie between the word for "partly" and the reference.
                opening = text[max(0, phrase.start - _MAX_PARTIAL_WORD_DISTANCE) : phrase.start]
                has_partial_opening = any(vocabulary.get_words("partial").find_all(opening))
                if has_partial_opening or _has_partial_remark(match.key, text, match.end, vocabulary):
                    phrase.links[:] = [Link(PARTIAL_PREFIX + match.key, link.target) for link in phrase.links]
                yield LinkPhrase(phrase.links, phrase.start, match.end, has_remark=True)
                return


def find_nearby_successor(text: str, status_word: PhraseMatch, vocabulary: Vocabulary) -> LinkPhrase | None:
    """Return the reference that closely follows the word "Superseded", as in "Superseded, see ADR-4"."""
    reference = re.compile(_REFERENCE_START).search(
        text, status_word.end, status_word.end + _MAX_SUCCESSOR_DISTANCE
    )
    if not reference:
        return None
    # "Superseded (partially) by" has only a preposition after the word, unlike "Superseded only later on by".
    gap = text[status_word.end : reference.start()].lstrip(" (")
    word = vocabulary.get_words("partial").match(gap)
    is_partial = bool(word and len(re.findall(r"\w+", gap[word.end :])) <= _MAX_PREPOSITION_WORD_COUNT)
    relation = PARTIAL_PREFIX + SUPERSEDED_BY if is_partial else SUPERSEDED_BY
    phrase = parse_link_list(relation, text, reference.start(), vocabulary)
    if not phrase.links:
        return None
    return phrase._replace(start=status_word.start, has_remark=is_partial or phrase.has_remark)


def find_mentioned_links(text: str, vocabulary: Vocabulary) -> list[Link]:
    """Return the links in an item of a Links section: "Refines X", or "X: why it matters"."""
    phrases = find_link_phrases(text, vocabulary, allow_any_phrase=True)
    if links := [link for phrase in phrases if not phrase.start for link in phrase.links]:
        return [link for link in links if is_record_id(link.target) or parse_file_name(link.target).date]
    if text[:1] not in "[A":
        return []
    phrase = parse_link_list(RELATED, text, 0, vocabulary)
    remark = text[phrase.end :].lstrip(" :—–-")
    match = vocabulary.get_table("relations").match(remark)
    relation = match.key if match else RELATED
    if match and vocabulary.has_loose_rules:
        # Followed by more words, the phrase has an object of its own.
        has_object = re.match(r" [\w\[]", remark[match.end :])
        if has_object or relation == AMBIGUOUS_SUPERSESSION:
            relation = RELATED
    elif match and not re.match(r":?(?: |$)", remark[match.end :]):
        relation = RELATED
    return [Link(relation, link.target) for link in phrase.links if is_record_id(link.target)]
