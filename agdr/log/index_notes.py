"""Carries what people wrote in the index's rows over to the rebuilt rows."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from agdr_md import IndexTable, Vocabulary, find_cell_spans
from agdr_model.identifiers import parse_file_name

from .index_rows import EMPTY_TABLE_TEXT, format_row

_LOCAL_LINK = r"\]\((?:\./)?(?!\.\./)((?:[^():]|\([^()]*\))+?\.(?:md|mdx|markdown|json))(?:#[^()]*)?\)"
_LINK = r"\[(?:[^\[\]\\]|\\.|\[[^\[\]]*\])*\]\((?:[^()]|\([^()]*\))*\)"
_DATE = r"\d{4}-\d\d-\d\d"


def split_cells(row: str) -> list[str]:
    """Return the cells of `row` as they are typed."""
    return [row[start:end].strip() for start, end in find_cell_spans(row)]


def _list_row_keys(cells: Sequence[str]) -> list[str]:
    """Return the linked file and the number by which a row names its record."""
    link = next((match for cell in cells[:2] if (match := re.search(_LOCAL_LINK, cell))), None)
    number = parse_file_name(re.sub(r"^\[|\].*", "", cells[0])).id if cells else None
    return [key for key in (link and unquote(link[1]), number) if key]


def merge_rows(
    table: IndexTable,
    old_lines: Sequence[str],
    new_rows: list[list[str]],
    known_ids: set[str | None],
    vocabulary: Vocabulary,
) -> list[str]:
    """Return `new_rows` with the notes of `old_lines`, followed by the old rows of unknown records."""
    generated_lines = list(map(format_row, new_rows))
    indexes = {line: index for index, line in enumerate(generated_lines)}
    changed_lines = [line for line in old_lines if line not in indexes]
    if not changed_lines:
        return generated_lines
    indexes_by_key = {
        key: index for index, cells in reversed(list(enumerate(new_rows))) for key in _list_row_keys(cells)
    }
    manual_lines = []
    for line in changed_lines:
        cells = split_cells(line)
        keys = _list_row_keys(cells)
        index = next((indexes_by_key[key] for key in keys if key in indexes_by_key), None)
        if index is not None:
            merged_cells = [
                _merge_cell(column, old, new, vocabulary)
                for column, old, new in zip(
                    table.columns.values(),
                    [*cells, *[""] * len(table.columns)],
                    new_rows[index],
                    strict=False,
                )
            ]
            merged_cells += cells[len(table.columns) :]
            generated_lines[index] = line if merged_cells == cells else format_row(merged_cells)
        elif not (
            re.search(_LOCAL_LINK, line) or known_ids.intersection(keys) or cells[:1] == [EMPTY_TABLE_TEXT]
        ):
            manual_lines.append(line)
    return generated_lines + manual_lines


def _merge_cell(column: str, old: str, new: str, vocabulary: Vocabulary) -> str:
    """Return `old` with the generated text `new` in place of its generated part."""
    if old == new:
        return new
    before, after = _split_notes(column, old, new, vocabulary)
    return before + new + after


def _split_notes(column: str, old: str, new: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """Return what `old` has before and after its generated part. `new` is the current generated text."""
    if "status" in column:
        word = next(vocabulary.get_table("statuses").find_all(old), None)
        if not word or (word.start and new in old and not vocabulary.get_table("statuses").match(new)):
            before, separator, after = old.partition(new or "\0")  # an unknown status, or none
            return (before, after) if separator else ("", "")
        if re.search(r"\w $", old[: word.start]):  # the word is part of a phrase, such as "not approved yet"
            return "", f" (was: {old})"
        return old[: word.start], re.sub(rf"^ by {_LINK}(?:, {_LINK})*", "", old[word.end :])
    if "](" in column or column == "{date}":
        generated = re.search(_LINK if "](" in column else _DATE, old)
        return (old[: generated.start()], old[generated.end() :]) if generated else ("", "")
    if not new:
        return "", "" if "title" in column or column == "{successor}" else old
    # More words after a title may be its old wording, so a note there needs a separator.
    separator = r" \(| [—–-] |[,;:] " if "title" in column else r"[ ,;:]"
    value = new.removesuffix(" (proposed)")
    rest = old.removeprefix(value)
    return "", rest.removeprefix(" (proposed)") if rest != old and re.match(separator, rest) else ""


def collect_notes(
    table: IndexTable, old_lines: Sequence[str], leaving_rows: list[list[str]], vocabulary: Vocabulary
) -> dict[str, str]:
    """Return, by row key, the notes in each of `old_lines` whose record now belongs in another table."""
    rows_by_key = {key: row for row in leaving_rows for key in _list_row_keys(row)}
    notes = {}
    for cells in map(split_cells, old_lines):
        keys = [key for key in _list_row_keys(cells) if key in rows_by_key]
        if not keys:
            continue
        parts = [
            part
            for column, old, new in zip(table.columns.values(), cells, rows_by_key[keys[0]], strict=False)
            for part in _split_notes(column, old, new, vocabulary)
        ]
        texts = [
            part.strip(" ,;:—–-()")
            for part in (*parts, *cells[len(table.columns) :])
            if re.search(r"\w", part)
        ]
        if texts:
            notes[keys[0]] = "; ".join(texts)
    return notes


def append_notes(table: IndexTable, rows: list[list[str]], notes: Mapping[str, str]) -> list[list[str]]:
    """Return `rows` with each note of `collect_notes` after its record's title."""
    title_index = next((index for index, column in enumerate(table.columns.values()) if "title" in column), 0)
    if not notes:
        return rows
    for row in rows:
        if note := next((notes[key] for key in _list_row_keys(row) if key in notes), None):
            row[title_index] += f" ({note})"
    return rows
