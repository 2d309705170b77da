"""Splits a Markdown file, JSON Lines or standard input into one source for each record."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import BinaryIO

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, create_exception, create_note, format_excerpt
lazy from agdr_md import EmbeddedRecord, SourceText, split_records

from ..formats import (
    JSON,
    JSON_LINES,
    is_json_text,
)
from .paths import STDIN_PATH
from .reading import READ_LIMIT, decode_text
from .sources import InputSource

_HEADING_OR_LABEL = (
    r"(?m)^(?:#{1,5} +(.{2,80})|(?:[-*] +)?\*\*([^*\n]{2,40})\*\*|(?:[-*] +)?([^\W\d]{2,20})[:：])"
)
_MAX_STDIN_BYTES = 256 << 20


def find_embedded_records(source: InputSource) -> list[EmbeddedRecord]:
    """Return the records of a Markdown file that has several, or else an empty list."""
    if source.is_json or source.file_name.id or source.file_name.date:
        return []
    with suppress(AgdrError):  # reported when the file is processed
        text = source.read_text()
        names = ["".join(groups).lower() for groups in re.findall(_HEADING_OR_LABEL, text)]
        if len(set(names)) < len(names):
            return split_records(text, source.registry.get_dialect())
    return []


def create_record_sources(source: InputSource, records: Sequence[EmbeddedRecord]) -> list[InputSource]:
    return [source._replace(line=record.first_line, text=record.text) for record in records]


def split_file(source: InputSource) -> list[InputSource]:
    """Return a source for each record of a Markdown file that has several, or else an empty list."""
    return create_record_sources(source, find_embedded_records(source))


def report_unsplit_text(source: InputSource, records: Sequence[EmbeddedRecord]) -> Iterator[Finding]:
    """Yield a note for each passage of `source` that belongs to none of its `records`."""
    lines = SourceText(source.read_text()).lines
    starts = [0, *(record.last_line for record in records)]
    ends = [*(record.first_line - 1 for record in records), len(lines)]
    for start, end in zip(starts, ends, strict=True):
        indexes = [index for index in range(start, end) if re.search(r"\w", lines[index])]
        is_only_title = start == 0 and len(indexes) == 1 and lines[indexes[0]].startswith("#")
        if indexes and not is_only_title:
            message = (
                f"the text from {format_excerpt(lines[indexes[0]])} to line {indexes[-1] + 1} belongs to no "
                "record"
            )
            yield create_note(FindingCode.MULTIPLE_RECORDS, message, line=indexes[0] + 1, path=source.path)


def refuse_multiple_records(source: InputSource) -> None:
    """Raise `AgdrError` if `source` has several records, in a call that takes one."""
    if records := split_file(source):
        raise create_multiple_records_error(records[1], f"the text has {len(records)} records")


def create_multiple_records_error(
    source: InputSource, cause: str = "this record shares its file with others"
) -> AgdrError:
    hint = f"`agdr convert {source.path} -o DIR --to adr-tools --partial` splits the file"
    return create_exception(
        FindingCode.MULTIPLE_RECORDS,
        cause,
        None if source.path == STDIN_PATH else source.path,
        line=source.line,
        hint=hint,
    )


def split_json_lines(source: InputSource) -> list[InputSource]:
    with source.path.open("rb") as file:
        return [
            source._replace(line=line, offset=offset, size=len(data), format_name=JSON)
            for line, offset, data in _iterate_lines(file)
        ]


def _iterate_lines(file: BinaryIO) -> Iterator[tuple[int, int, bytes]]:
    """Yield the number, offset and bytes of each line that is not blank. An overlong line is truncated."""
    offset = 0
    for line, data in enumerate(iter(partial(file.readline, READ_LIMIT), b""), 1):
        if data.strip():
            yield line, offset, data
        offset += len(data)
        chunk = data
        while len(chunk) == READ_LIMIT and not chunk.endswith(b"\n"):
            chunk = file.readline(READ_LIMIT)
            offset += len(chunk)


def read_stdin_sources(source: InputSource) -> list[InputSource]:
    stream = sys.stdin.buffer
    first_line = stream.readline(READ_LIMIT)
    opening = decode_text(first_line, STDIN_PATH)
    is_whole_object = source.format_name is None and is_json_text(opening) and opening.rstrip().endswith("}")
    if source.format_name != JSON_LINES and not is_whole_object:
        source = source._replace(
            text=decode_text(first_line + stream.read(READ_LIMIT - len(first_line)), STDIN_PATH)
        )
        return split_file(source) or [source]
    sources, total_size = [], 0
    for line, data in enumerate(chain([first_line], iter(partial(stream.readline, READ_LIMIT), b"")), 1):
        total_size += len(data) + 256  # a source's own size, so that short lines are bounded too
        if total_size > _MAX_STDIN_BYTES:
            raise create_exception(
                FindingCode.LIMIT_EXCEEDED,
                f"standard input is larger than the limit of {_MAX_STDIN_BYTES >> 20} MiB",
                STDIN_PATH,
                hint="name a .jsonl file",
            )
        if data.strip():
            sources.append(source._replace(line=line, text=decode_text(data, STDIN_PATH), format_name=JSON))
    return [sources[0]._replace(line=None)] if len(sources) == 1 and is_whole_object else sources
