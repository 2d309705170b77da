"""Reads UTF-8 text, never more than a record may hold."""

import sys
from pathlib import Path

from agdr_model import limits
from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, attach_path, create_exception

from ..errors import report_read_failure

READ_LIMIT = limits.JSON_BYTES + 1
_CHUNK_SIZE = 1 << 16


def decode_text(data: bytes, path: object) -> str:
    if len(data) > limits.JSON_BYTES:
        error = limits.create_limit_error(
            "the record is larger than the limits of 1 MiB for Markdown and 8 MiB for JSON"
        )
        raise AgdrError(attach_path(error.findings, path))
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        message = f"the text is not UTF-8: byte 0x{data[error.start]:02x} is not valid there"
        line = data.count(b"\n", 0, error.start) + 1
        raise create_exception(
            FindingCode.INVALID_ENCODING,
            message,
            path,
            line=line,
            hint="save the file with the encoding UTF-8",
        ) from None


def read_bytes(path: Path, offset: int = 0, size: int = READ_LIMIT) -> bytes:
    with report_read_failure(path), path.open("rb") as file:
        if offset:
            file.seek(offset)
        data = file.read(min(size, _CHUNK_SIZE))  # a larger request would allocate its whole size
        return data + file.read(size - len(data)) if len(data) == _CHUNK_SIZE else data


def read_text(path: Path) -> str:
    """Return the text of `path`, with its own line ends."""
    return decode_text(read_bytes(path), path)


def read_stdin() -> str:
    return decode_text(sys.stdin.buffer.read(READ_LIMIT), "<stdin>")
