"""The sizes past which a record is refused. Below them, time and memory grow linearly."""

from .codes import FindingCode
from .findings import AgdrError, create_error, create_exception

MARKDOWN_BYTES = 1 << 20
JSON_BYTES = 8 << 20
MARKDOWN_DEPTH = 20
DATA_DEPTH = 64
PARAGRAPH_MARKS = 1_000
RECORD_MARKS = 80_000
TABLE_CELLS = 45_000
BLOCKS = 40_000
METADATA_KEYS = 1_000
YAML_VALUES = 10_000
JSON_VALUES = 200_000


def create_limit_error(message: str, line: int | None = None, field: str | None = None) -> AgdrError:
    hint = "split or simplify the record"
    return AgdrError([create_error(FindingCode.LIMIT_EXCEEDED, message, line=line, field=field, hint=hint)])


def check_count(count: int, limit: int, description: str, line: int | None = None) -> None:
    """Raise `AgdrError` if `count` exceeds `limit`. `description` names what was counted."""
    if count > limit:
        raise create_limit_error(f"the record has more {description} than the limit of {limit:,}", line)


def create_size_error(limit: int, format_name: str) -> AgdrError:
    return create_limit_error(f"the record is larger than the limit of {limit >> 20} MiB for {format_name}")


def check_size(text: str, limit: int, format_name: str) -> None:
    """Raise `AgdrError` if `text` exceeds `limit` bytes or cannot be encoded as UTF-8."""
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        message = "a lone surrogate cannot be encoded as UTF-8"
        raise create_exception(FindingCode.INVALID_ENCODING, message, line=line) from None
    if size > limit:
        raise create_size_error(limit, format_name)
