"""Lossless JSON parsing, and JSON pointers."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
lazy from decimal import Decimal

from . import limits
from .codes import FindingCode
from .findings import Finding, create_error, create_exception, format_excerpt

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = _STRING + r'|[\[\]{},]|[^\s"\[\]{},:]+'
_MAX_INTEGER_DIGITS = 4000
_DEPTH_MESSAGE = f"JSON nests deeper than the limit of {limits.DATA_DEPTH}"


class _InvalidValue(NamedTuple):
    """Replaces a rejected value during parsing, so that `find_invalid_values` can report its pointer."""

    reason: str


def append_pointer_token(pointer: str, key: object) -> str:
    return f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}"


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        result[key] = _InvalidValue("the key occurs twice") if key in result else value
    return result


def _parse_float(text: str) -> float | _InvalidValue:
    value = float(text)
    try:
        is_exact = Decimal(repr(value)) == Decimal(text)
    except ArithmeticError:
        is_exact = False
    if is_exact:
        return value
    return _InvalidValue(f"the number {format_excerpt(text)} would be rounded; write it as a string")


def _parse_integer(text: str) -> int | _InvalidValue:
    if len(text) > _MAX_INTEGER_DIGITS:
        return _InvalidValue(f"the number has more than {_MAX_INTEGER_DIGITS} digits")
    return int(text)


def check_value_count(text: str) -> None:
    """Raise `AgdrError` if the JSON `text` has more values than the limit."""
    if len(text) > limits.JSON_VALUES:
        structure = re.sub(_STRING + "?", "", text)
        limits.check_count(sum(map(structure.count, ",[{")), limits.JSON_VALUES, "JSON values")


def parse_json(text: str) -> Any:
    """Parse `text`, or raise `AgdrError`. The result must then pass `find_invalid_values`."""
    check_value_count(text)
    decoder = json.JSONDecoder(
        object_pairs_hook=_build_object, parse_float=_parse_float, parse_int=_parse_integer
    )
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        message = f"not JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        hint = "JSON has double quotes, no comments and no trailing commas; name JSON Lines files .jsonl"
        raise create_exception(FindingCode.INVALID_JSON, message, line=error.lineno, hint=hint) from None
    except RecursionError:
        raise limits.create_limit_error(_DEPTH_MESSAGE) from None


def find_invalid_values(value: Any, pointer: str = "", depth: int = 1) -> Iterator[Finding]:
    """Yield an error for each part of `value` that JSON cannot hold unchanged."""
    if reason := _get_invalid_reason(value):
        yield create_error(FindingCode.INVALID_JSON, f"{pointer or 'the document'}: {reason}", field=pointer)
    elif isinstance(value, dict | list):
        if depth > limits.DATA_DEPTH:
            raise limits.create_limit_error(_DEPTH_MESSAGE, field=pointer)
        for key, item in _get_members(value):
            if not _is_valid_string(item):
                yield from find_invalid_values(item, append_pointer_token(pointer, key), depth + 1)


def _get_invalid_reason(value: Any) -> str | None:
    match value:
        case _InvalidValue(reason):
            return reason
        case dict() if not all(map(_is_valid_string, value)):
            return "a key is not a string, or holds a lone surrogate"
        case str() if not _is_valid_string(value):
            return "the string holds a lone surrogate"
        case float() if not math.isfinite(value):
            return "NaN and Infinity are not JSON"
        case dict() | list() | str() | float() | int() | None:
            return None
    return f"a {type(value).__name__} is not a JSON value"


def _is_valid_string(value: object) -> bool:
    return isinstance(value, str) and (value.isascii() or not re.search("[\ud800-\udfff]", value))


def _get_members(container: dict[str, Any] | list[Any]) -> Iterable[tuple[str | int, Any]]:
    return container.items() if isinstance(container, dict) else enumerate(container)


def iterate_strings(value: Any, pointer: str = "") -> Iterator[tuple[str, str]]:
    """Yield the pointer and the text of each string in `value`."""
    if isinstance(value, str):
        yield pointer, value
    elif isinstance(value, dict | list):
        for key, item in _get_members(value):
            yield from iterate_strings(item, append_pointer_token(pointer, key))


def iterate_scalars(value: Any) -> Iterator[str]:
    """Yield the keys and scalars of `value` as text, in order, without nulls."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        for item in value:
            yield from iterate_scalars(item)
    elif isinstance(value, str):
        yield value
    elif value is not None:
        yield json.dumps(value)


def find_pointer_lines(text: str, first_line: int = 1) -> dict[str, int]:
    """Return the line on which each value of the well-formed JSON `text` starts, by pointer."""
    lines: dict[str, int] = {}
    containers: list[tuple[str, int | None]] = []  # each open container's pointer and, in an array, its index
    pointer: str | None = ""  # None while an object's next key is expected
    line, position = first_line, 0
    for match in re.finditer(_TOKEN, text):
        token = match[0]
        line += text.count("\n", position, match.start())
        position = match.start()
        if token in "]}":
            containers.pop()
        elif token == ",":
            parent, index = containers[-1]
            pointer = None
            if index is not None:
                containers[-1] = parent, index + 1
                pointer = append_pointer_token(parent, index + 1)
        elif pointer is None:
            parent, _ = containers[-1]
            pointer = append_pointer_token(parent, json.loads(token))
        else:
            lines[pointer] = line
            if token == "[":
                containers.append((pointer, 0))
                pointer = append_pointer_token(pointer, 0)
            elif token == "{":
                containers.append((pointer, None))
                pointer = None
    return lines
