"""TOML frontmatter, read key by key so that each entry has its offsets and keeps its typed text."""

import json
import re
import tomllib
from itertools import pairwise
from typing import Any

from agdr_model import limits

from .frontmatter import FrontmatterEntry

_ENTRY_START = r"(?m)^(?:(?P<key>[\w-]+)[ \t]*=[ \t]*|\[+[\w.]+\]+[ \t]*$|#)"
_TRAILING_COMMENT = r"(?<=\s)#[^\"'\n]*\Z"


def read_toml_entries(text: str, start: int, end: int) -> list[FrontmatterEntry]:
    """Return the entries in `text[start:end]`.

    Keys in tables count as top-level; invalid ones are omitted.
    """
    matches = list(re.compile(_ENTRY_START).finditer(text, start, end))
    limits.check_count(len(matches), limits.METADATA_KEYS, "metadata keys and lines")
    entries = []
    for match, following in pairwise([*matches, None]):
        if not match or not match["key"]:
            continue
        typed_value = text[match.end() : following.start() if following else end].rstrip()
        if typed_value.count("[") + typed_value.count("{") > limits.DATA_DEPTH:
            continue
        try:
            (value,) = tomllib.loads(f"value = {typed_value}", parse_float=str).values()
        except ValueError:
            continue
        entry = FrontmatterEntry(
            match["key"], _convert_value(value), match.start(), match.end(), match.end() + len(typed_value)
        )
        if comment := re.search(_TRAILING_COMMENT, typed_value):
            entry.comment_spans.append((match.end() + comment.start(), entry.end))
            typed_value = typed_value[: comment.start()].rstrip()
        if not isinstance(value, str | list | dict):
            entry.value = typed_value
        entries.append(entry)
    return entries


def _convert_value(value: Any) -> Any:
    """Return `value` with every scalar as a string."""
    if isinstance(value, list):
        return [_convert_value(item) for item in value]
    if isinstance(value, dict):
        return {key: _convert_value(item) for key, item in value.items()}
    return str(value).lower() if isinstance(value, bool) else str(value)


def format_toml_value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(format_toml_value, value))}]"
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key)} = {format_toml_value(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    return json.dumps("" if value is None else value, ensure_ascii=False)
