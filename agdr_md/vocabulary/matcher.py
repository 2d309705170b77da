"""Phrase lookup in any script, ignoring case."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

_NON_WORD = re.compile(r"[\W_]+")
_FIRST_UNSPACED_CHARACTER = "\u2e80"  # from here on, scripts do not separate words with spaces


_WORD_START = re.compile(r"(?<![^\W_])[^\W_]|[^\x00-\u2e7f]")


class Term(NamedTuple):
    """A vocabulary phrase. `key` is the key that lists it."""

    phrase: str
    key: str
    language: str


class PhraseMatch(NamedTuple):
    term: Term
    start: int
    end: int

    @property
    def key(self) -> str:
        return self.term.key


@lru_cache(maxsize=1024)
def normalize_phrase(text: str) -> str:
    """Return the lowercase words of `text`, separated by single spaces."""
    return _NON_WORD.sub(" ", unicodedata.normalize("NFC", text).lower()).strip()


@lru_cache(maxsize=64)
def _fold_text(text: str) -> str:
    """Return `text` in lower case with hyphens and underscores as spaces, at the same offsets."""
    return text.replace("İ", "I").lower().replace("-", " ").replace("_", " ")


def _is_word_boundary(text: str, index: int) -> bool:
    pair = text[index - 1 : index + 1] if index else ""
    return len(pair) < 2 or not pair.isalnum() or max(pair) >= _FIRST_UNSPACED_CHARACTER


class PhraseTable:
    """Maps phrases to terms. Of two terms with one phrase, the first counts."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = list(terms)

    @cached_property
    def _term_by_phrase(self) -> dict[str, Term]:
        return {normalize_phrase.__wrapped__(term.phrase): term for term in reversed(self.terms)}

    @cached_property
    def _candidates_by_initial(self) -> dict[str, list[tuple[str, Term]]]:
        """The phrases that can start with one or two given characters, the longest first."""
        candidates: dict[str, list[tuple[str, Term]]] = {}
        pairs = zip(self._folded_phrases, self.terms, strict=True)
        for phrase, term in sorted(pairs, key=lambda pair: -len(pair[1].phrase)):
            candidates.setdefault(phrase[:2], []).append((phrase, term))
        for initial, phrases in candidates.items():
            if len(initial) == 2:
                phrases.extend(candidates.get(initial[0], ()))
        return candidates

    @cached_property
    def _folded_phrases(self) -> tuple[str, ...]:
        return tuple(_fold_text.__wrapped__(term.phrase) for term in self.terms)

    def __contains__(self, text: str) -> bool:
        return self.get(text) is not None

    def get(self, text: str) -> Term | None:
        """Return the term whose phrase is the whole of `text`, ignoring punctuation."""
        return self._term_by_phrase.get(normalize_phrase(text)) if len(text) < 200 else None

    def match(self, text: str, position: int = 0) -> PhraseMatch | None:
        """Return the longest phrase that starts at `position` and ends at a word boundary."""
        return self._match_folded(text, _fold_text(text), position)

    def _match_folded(self, text: str, folded_text: str, position: int) -> PhraseMatch | None:
        candidates = self._candidates_by_initial
        initial = folded_text[position : position + 2]
        for phrase, term in candidates.get(initial) or candidates.get(initial[:1]) or ():
            end = position + len(phrase)
            if folded_text.startswith(phrase, position) and _is_word_boundary(text, end):
                return PhraseMatch(term, position, end)
        return None

    def find_all(self, text: str, position: int = 0) -> Iterator[PhraseMatch]:
        """Yield the phrases in `text` from `position` on, without overlaps."""
        folded_text = _fold_text(text)
        for start in map(re.Match.start, _WORD_START.finditer(text)):
            if start >= position and (match := self._match_folded(text, folded_text, start)):
                position = match.end
                yield match

    def match_end(self, text: str) -> PhraseMatch | None:
        """Return the phrase that `text` ends with, ignoring trailing whitespace."""
        text = text.rstrip()
        folded_text = _fold_text(text)
        if not folded_text.endswith(self._folded_phrases):
            return None
        for start in range(max(0, len(text) - 30), len(text)):
            match = _is_word_boundary(text, start) and self._match_folded(text, folded_text, start)
            if match and match.end == len(text):
                return match
        return None

    def covers_text(self, text: str) -> bool:
        """Return whether every letter of `text` is part of a phrase."""
        letter_count = sum(map(str.isalpha, text))
        return letter_count == sum(sum(map(str.isalpha, match.term.phrase)) for match in self.find_all(text))

    def get_phrase(self, key: str, language: str) -> str | None:
        """Return the first phrase of `key` in `language`."""
        return next(
            (term.phrase for term in self.terms if (term.key, term.language) == (key, language)), None
        )
