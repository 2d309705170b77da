"""Full-text search, on a temporary index of SQLite's FTS5."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import date

from agdr_md import remove_frontmatter
from agdr_model.fields import BODY_FIELDS
from agdr_model.findings import AgdrError
from agdr_model.json_values import iterate_scalars, iterate_strings
lazy from agdr_model.record import dump_fields

from ..io.paths import StrPath, convert_to_strings
from ..runner import SERIAL_RUNNER, Runner
from .catalog import LogEntry
from .decision_log import read_log
from .filters import Conditions, Filters
from .queries import Row, WarningHandler, create_row, report_warnings

# FTS5 splits at spaces, which these scripts do not have. Each character becomes a token, and a word a phrase.
_UNSPACED_CHARACTER = r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]"
_TOKEN_SEPARATOR = "\u200b"
_MARKUP = r"(?m)<!--.*?-->|<br ?/?>|\]\([^()\n]*\)|^[ \t]*(?:#+|>|[-*+] |[|: -]+$|```.*)|[*`\[\]|]"
_MAX_TERM_COUNT = 100
_EXCERPT_TOKEN_COUNT = 18
_SCHEMA = (
    "CREATE VIRTUAL TABLE records USING fts5(title, metadata, body, tokenize = 'porter unicode61 "
    "remove_diacritics 2')"
)
_QUERY = """
    SELECT rowid, rowid IN (SELECT rowid FROM records WHERE title MATCH :query) AS is_in_title
    FROM records WHERE records MATCH :query ORDER BY is_in_title DESC, bm25(records, 20, 2, 1), rowid
"""
_EXCERPT_QUERY = (
    f"SELECT snippet(records, 2, '', '', '…', {_EXCERPT_TOKEN_COUNT}) FROM records WHERE records MATCH "
    ":query AND rowid = :index"
)


def _separate_tokens(text: str) -> str:
    if text.isascii():
        return text
    return re.sub(
        _UNSPACED_CHARACTER,
        rf"{_TOKEN_SEPARATOR}\g<0>{_TOKEN_SEPARATOR}",
        unicodedata.normalize("NFKC", text),
    )


def read_body(entry: LogEntry) -> str:
    """Return the Markdown of a record's body, or all the strings of its JSON."""
    with suppress(AgdrError):
        if not entry.is_json:
            return remove_frontmatter(entry.source.read_text())
        document = entry.source.parse_document()
        texts = [
            text
            for pointer, text in iterate_strings(dump_fields(document.record))
            if pointer.split("/")[1] in BODY_FIELDS
        ]
        return "\n\n".join([*texts, *(content.markdown for content in document.extras.content)])
    return ""


def _build_query(words: list[str]) -> str:
    """Return an FTS5 query that requires each word and each quoted phrase.

    No character of `words` is syntax.
    """
    text = " ".join(words).encode(errors="replace").decode()
    terms = [phrase or word for phrase, word in re.findall(r'["“]([^"“”]*)["”]|([^\s"“”]+)', text)]
    tokens = (
        re.findall(r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])*", _separate_tokens(term))
        for term in terms[:_MAX_TERM_COUNT]
    )
    return " ".join(f'"{" ".join(phrase)}"' for phrase in tokens if phrase)


def search(
    words: str | Iterable[str],
    *,
    status: str | None = None,
    in_force: bool = False,
    since: str | date | None = None,
    where: Conditions = None,
    limit: int | None = None,
    dir: StrPath | None = None,
    on_warning: WarningHandler = None,
    runner: Runner = SERIAL_RUNNER,
) -> list[Row]:
    """Return the rows of the records that have all `words`, the most relevant first.

    Each row also has an `excerpt`, and `replacedBy`, the name of the record in force that supersedes it.
    """
    filters = Filters(status=status, in_force=in_force, since=since, where=where, limit=limit)
    log = read_log(dir, runner)
    entries = filters.select_entries(log)
    query = _build_query(convert_to_strings(words))
    if not query:
        return []
    # An empty name gives a private database that is in memory until it grows large.
    with closing(sqlite3.connect("")) as database:
        database.execute(_SCHEMA)
        database.executemany(
            "INSERT INTO records(rowid, title, metadata, body) VALUES (?, ?, ?, ?)",
            map(_create_document, range(len(entries)), entries, strict=True),
        )
        indexes = [index for index, _ in database.execute(_QUERY, {"query": query})][:limit]
        excerpts = [
            database.execute(_EXCERPT_QUERY, {"query": query, "index": index}).fetchone()[0]
            for index in indexes
        ]
    report_warnings(log, [entries[index] for index in indexes] if in_force else (), on_warning)
    rows = []
    for index, excerpt in zip(indexes, excerpts, strict=True):
        current = log.catalog.find_current_entry(entries[index])
        rows.append(
            create_row(log, entries[index])
            | {
                "excerpt": _remove_markup(excerpt),
                "replacedBy": current.name if current else None,
            }
        )
    return rows


def _remove_markup(excerpt: str) -> str:
    """Return the Markdown of `excerpt` as one line of text. A heading ends in a colon."""
    text = re.sub(r"(?m)^(#+ .*\w)[ \t]*$(?=\n)", r"\1:", excerpt.replace(_TOKEN_SEPARATOR, ""))
    text = " ".join(re.sub(_MARKUP, " ", text).split())
    return re.sub(r" (?=[.,:;)])|(?<=\() ", "", text)


def _create_document(index: int, entry: LogEntry) -> tuple[int, str, str, str]:
    metadata = " ".join(
        [entry.name, *(text for value in entry.summary.metadata.values() for text in iterate_scalars(value))]
    )
    body = re.sub(r"(?m)\A\s*# .*", "", read_body(entry)) if entry.title else read_body(entry)
    return (
        index,
        _separate_tokens(entry.title or entry.stem),
        _separate_tokens(metadata),
        _separate_tokens(body),
    )
