"""Finds the status word in a status value."""

import re
from itertools import pairwise

from agdr_model.fields import EXECUTED, PROPOSED
from agdr_model.relations import SUPERSEDES

from ..syntax.source import skip_pattern
from ..vocabulary.matcher import PhraseMatch
from ..vocabulary.vocabulary import Vocabulary
from .dates import parse_date

# Earlier statuses: struck out, or boxes that a later ticked box overrides.
_EARLIER_STATUS = r"(?i)~~[^~]+~~|\W{0,4}?\[[ x]\][\w ,-]*+(?=.{0,200}\[x\])"
_ARROW = r"(?: \([^()]*\)|[\d ./-]*?) ?(?:→|[-=]+>)"
_PREFIX = r"(?i)(?:\W{0,4}?\[x\]|\d{4}-\d\d-\d\d)?(?:(?!\[ \])[\W_])*"
_EMOJI_CODE = r"\W*:[a-z_]+:"
_ALTERNATIVE = r" *[|/] *(?=[^\W\d_])"
_SUBDIVISION_NUMBER = r"\.? [1-9][0-9]?\b(?![-/]|\.\d+\.|\.? [A-Z][a-z]+ \d)"  # not the day of a date
_MAX_FILLER_COUNT = 5
_MIN_LEGEND_SIZE = 3
_RANK_BY_KEY = {PROPOSED: 0, EXECUTED: 1}  # retired statuses rank above both


def match_status_word(text: str, vocabulary: Vocabulary) -> PhraseMatch | None:
    """Return the word for the current status that `text` starts with, after any earlier statuses."""
    statuses = vocabulary.get_table("statuses")
    word = statuses.match(text)
    if word and word.end == len(text):
        return word
    start = _skip_earlier_statuses(text, vocabulary)
    position = skip_pattern(_PREFIX, text, start)
    word = statuses.match(text, position)
    if vocabulary.has_loose_rules:
        word = word or _match_after_fillers(text, start, vocabulary)
        return (
            word and not _starts_legend(text, word, vocabulary) and _find_latest(text, word, vocabulary)
        ) or None
    if word and re.compile(rf"(?i)_|-(?!by\b)|{_ALTERNATIVE}").match(text, word.end):
        return None
    return word


def _skip_earlier_statuses(text: str, vocabulary: Vocabulary) -> int:
    position = 0
    while True:
        end = skip_pattern(_EARLIER_STATUS, text, position)
        if end == position:
            word = vocabulary.get_table("statuses").match(text, skip_pattern(r"\W{0,4}", text, position))
            arrow = word and re.compile(_ARROW).match(text, word.end)
            if not arrow:
                return position
            end = arrow.end()
        position = end


def _match_after_fillers(text: str, start: int, vocabulary: Vocabulary) -> PhraseMatch | None:
    """Return the status word after an emoji code, a date, or words such as "This decision is"."""
    position = skip_pattern(_PREFIX, text, skip_pattern(_EMOJI_CODE, text, start))
    position += parse_date(text[position : position + 60], vocabulary)[1]
    for _ in range(_MAX_FILLER_COUNT):
        position = skip_pattern(_PREFIX, text, position)
        if word := vocabulary.get_table("statuses").match(text, position):
            return word
        filler = vocabulary.get_words("fillers").match(text, position)
        if not filler:
            break
        position = filler.end
    return None


def _starts_legend(text: str, word: PhraseMatch, vocabulary: Vocabulary) -> bool:
    """Return whether `word` is the first of several alternatives, as in "Proposed | Accepted"."""
    separator = re.compile(_ALTERNATIVE).match(text, word.end)
    alternative = separator and vocabulary.get_table("statuses").match(text, separator.end())
    return bool(alternative and alternative.key != word.key) or is_status_legend(text, vocabulary)


def is_status_legend(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text` lists the possible statuses, and so states none."""
    if len(re.findall(r"[|/,、]", text[:300])) < _MIN_LEGEND_SIZE - 1 or re.search(
        r"(?i)\[x\]|→|->|\b(?:19|20)\d\d", text
    ):
        return False
    words = list(vocabulary.get_table("statuses").find_all(text[:300]))
    is_list = all(
        re.search(r"[|/,、]", text[word.end : following.start]) for word, following in pairwise(words[:3])
    )
    return (
        is_list
        and len({word.key for word in words[:4]}) >= _MIN_LEGEND_SIZE
        and words[1].start - words[0].end < 6
    )


def _find_latest(text: str, word: PhraseMatch, vocabulary: Vocabulary) -> PhraseMatch:
    """Return the last status of a history such as "Accepted, then reverted in March"."""
    for later_word in vocabulary.get_table("statuses").find_all(text[:300], word.end):
        connective = text[word.end : later_word.start]
        # In some languages one word means both "superseded" and "supersedes".
        relation = vocabulary.get_table("relations").match(text, later_word.start)
        is_link = relation and relation.key == SUPERSEDES and text[relation.end :].strip(" .")
        is_inactive = is_link or connective.rstrip().endswith(("[ ]", "☐", "~~"))
        is_reinstatement = later_word.term.phrase in vocabulary.get_words("reinstatements")
        is_advance = _RANK_BY_KEY.get(later_word.key, 2) > _RANK_BY_KEY.get(word.key, 2)
        if is_inactive or not (is_advance or is_reinstatement):
            continue
        has_sequence_word = any(vocabulary.get_words("sequence").find_all(connective))
        is_final = re.compile(r"\W*$|\W+(?:\w\w )?\d").match(text, later_word.end)
        if (has_sequence_word or is_final) and refers_to_record(connective, vocabulary):
            word = later_word
    return word


def refers_to_record(connective: str, vocabulary: Vocabulary) -> bool:
    """Return whether the words after `connective` are about the record itself, and about the present.

    "Accepted, now superseded" is. "Accepted; its third rule is superseded" is not.
    """
    separator = r"[.;,)] +"
    if vocabulary.has_loose_rules:
        connective = re.sub(r"\([^()]*\)", "", connective)
        separator = r"[.;,] +(?=\S)|[.;] +|[。；，、]"
    subject = re.split(separator, connective)[-1]
    is_subdivision = starts_with_subdivision(subject, vocabulary)
    return not is_subdivision and vocabulary.get_words("fillers").covers_text(subject)


def starts_with_subdivision(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text` starts with a numbered part of a record, such as "point 6"."""
    word = vocabulary.get_words("subdivisions").match(text)
    return bool(word and re.compile(_SUBDIVISION_NUMBER).match(text, word.end))


def get_status_label(text: str, vocabulary: Vocabulary) -> str:
    """Return the status word of `text` as it is typed, or `text` if it has none."""
    word = match_status_word(text, vocabulary)
    return text[word.start : word.end].replace("uperced", "upersed") if word else text
