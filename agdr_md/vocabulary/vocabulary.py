"""Loads the language files into phrase tables."""

import tomllib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from agdr_model.findings import shorten_text

from .matcher import PhraseTable, Term

# Raise it whenever the reader's rules change. A change of words alone changes `Vocabulary.reader_id`.
READER_REVISION = 2
FIRST_REVISION = 1
ENGLISH = "en"
PROJECT_LANGUAGE = "project"
_DIRECTORY = Path(__file__).parent

# By table, then by key. Hashable, so that equal settings share one vocabulary.
type ProjectWords = frozendict[str, frozendict[str, tuple[str, ...]]]


def freeze_project_words(words: Mapping[str, Mapping[str, Sequence[str]]]) -> ProjectWords:
    tables = {
        table: frozendict({key: tuple(phrases) for key, phrases in lists.items() if phrases})
        for table, lists in words.items()
    }
    return frozendict({table: lists for table, lists in tables.items() if lists})


def read_language_files(revision: int) -> dict[str, str]:
    """Return the text of each language file, English first."""
    if revision == FIRST_REVISION:
        return {ENGLISH: (_DIRECTORY / "revision-1.toml").read_text(encoding="utf-8")}
    paths = sorted((_DIRECTORY / "data").glob("*.toml"), key=lambda path: (path.stem != ENGLISH, path.stem))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


class Vocabulary:
    """The words of one reader revision, with a project's own. Tables are built on first use."""

    def __init__(self, revision: int, project_words: ProjectWords) -> None:
        self.revision = revision
        self.project_words = project_words
        # False only for JSON of extension version 1, which is verified by the rules that it was read with.
        self.has_loose_rules = revision > FIRST_REVISION
        self.get_table = cache(self._build_table)
        self.get_words = cache(self._build_word_table)

    def __reduce__(self) -> tuple[Any, ...]:
        return get_vocabulary, (self.revision, self.project_words)

    @cached_property
    def _texts(self) -> dict[str, str]:
        return read_language_files(self.revision)

    @cached_property
    def _languages(self) -> dict[str, dict[str, dict[str, str]]]:
        return {language: tomllib.loads(text) for language, text in self._texts.items()}

    @cached_property
    def reader_id(self) -> str:
        """The revision, and a checksum of the built-in words."""
        if self.revision == FIRST_REVISION:
            return str(FIRST_REVISION)
        return f"{self.revision}-{zlib.crc32(''.join(self._texts.values()).encode()):08x}"

    def _build_table(self, table: str, *keys: str) -> PhraseTable:
        """Return the phrases of `keys` in `table`, or of all its keys, in all languages."""
        return PhraseTable(self._iterate_terms(table, keys))

    def _build_word_table(self, *keys: str) -> PhraseTable:
        return self.get_table("words", *keys)

    def _iterate_terms(self, table: str, keys: tuple[str, ...]) -> Iterator[Term]:
        for key, phrases in self.project_words.get(table, frozendict()).items():
            if not keys or key in keys:
                yield from (Term(phrase, key, PROJECT_LANGUAGE) for phrase in phrases)
        for language, tables in self._languages.items():
            for key, phrase_list in tables.get(table, {}).items():
                if not keys or key in keys:
                    yield from (Term(phrase.strip(), key, language) for phrase in phrase_list.split("|"))

    @cached_property
    def month_numbers(self) -> dict[str, int]:
        numbers: dict[str, int] = {}
        for _, terms in groupby(self.get_words("months").terms, key=lambda term: term.language):
            for number, term in enumerate(terms, 1):
                for name in term.phrase.lower().split(", "):
                    numbers.setdefault(name.rstrip("."), number)
        return numbers


@cache
def get_vocabulary(revision: int = READER_REVISION, project_words: ProjectWords = frozendict()) -> Vocabulary:
    return Vocabulary(revision, project_words)


def format_status_mapping_hint(status_label: str) -> str:
    """Return the hint that shows how to add `status_label` to a project's vocabulary."""
    setting = f'statuses = {{ executed = ["{shorten_text(status_label, 30)}"] }}'
    return f"to map it, add {setting} under [vocabulary] in agdr.toml"
