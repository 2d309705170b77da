"""The form of a Y-statement."""

import re

from ..vocabulary.matcher import PhraseMatch
from ..vocabulary.vocabulary import Vocabulary

# The specification fixes these words, so they are not part of the vocabulary.
CLAUSES = ("In the context of", "facing", "I decided", "to achieve", "accepting")
_PREFIX = re.compile(r"(?i)\W*(?:y-statement\W+)?")


def _match_start(markdown: str, key: str, vocabulary: Vocabulary) -> PhraseMatch | None:
    prefix = _PREFIX.match(markdown)
    return vocabulary.get_table("y_statement", key).match(markdown[:200], prefix.end() if prefix else 0)


def starts_y_statement(markdown: str, vocabulary: Vocabulary) -> bool:
    return bool(_match_start(markdown, "opening", vocabulary))


def starts_later_clause(markdown: str, vocabulary: Vocabulary) -> bool:
    return bool(_match_start(markdown, "later_clauses", vocabulary))


def count_later_clauses(text: str, vocabulary: Vocabulary) -> int:
    return len({match.term for match in vocabulary.get_table("y_statement", "later_clauses").find_all(text)})


def is_banner(markdown: str, vocabulary: Vocabulary) -> bool:
    """Return whether a blockquote's text starts like a notice, such as "Superseded" or "Note:"."""
    if _match_start(markdown, "banners", vocabulary):
        return True
    label = _match_start(markdown, "labels", vocabulary)
    return bool(label and re.compile(r"[^\n]{0,25}?[:—\]]").match(markdown, label.end))


def split_clauses(statement: str) -> dict[str, str]:
    """Return the text after each of `CLAUSES` that `statement` has in the right order."""
    matches = {}
    position = 0
    for clause in CLAUSES:
        if match := re.compile(rf"{clause}(?<![\w-]{clause})\b").search(statement, position):
            matches[clause] = match
            position = match.end()
    ends = [*(match.start() for match in matches.values()), len(statement)][1:]
    return {
        clause: statement[match.end() : end]
        for (clause, match), end in zip(matches.items(), ends, strict=True)
    }


def find_missing_clauses(statement: str) -> list[str]:
    clauses = split_clauses(statement)
    return [clause for clause in CLAUSES if not clauses.get(clause, "").strip(" ,.;:…*")]
