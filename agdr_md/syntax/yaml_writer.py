"""JSON values as YAML that every parser reads the same way."""

import json
import re
from typing import Any

from agdr_model.validators import parse_rfc3339

_PLAIN_STRING = r"[^\W\d_](?:[\w./@+()';,-]| (?=[\w(]))*"
_TYPED_WORD = r"(?i:y|n|yes|no|on|off|true|false|null)"
_TYPED_SCALAR = r"[0-9][\w-]*(?:, [\w-]+)*|true|false"
_BLOCK_SCALAR = r"\S(?:[^\n]|\n(?!\n*\Z))*+(?<=\S)\n?"
_UNPRINTABLE = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
_MAX_FLOW_WIDTH = 80


def format_yaml_string(text: str, *, allow_typed: bool = False) -> str:
    """Return `text`, quoted unless it is plain. With `allow_typed`, numbers and dates are not quoted."""
    if re.fullmatch(_PLAIN_STRING, text) and not re.fullmatch(_TYPED_WORD, text):
        return text
    if allow_typed and (re.fullmatch(_TYPED_SCALAR, text) or parse_rfc3339(text)):
        return text
    return re.sub(_UNPRINTABLE, lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def format_yaml_value(value: Any, *, allow_typed: bool = True) -> str:
    """Return `value` as it is written after a top-level key's colon."""
    if isinstance(value, str):
        if not _is_block_scalar(value):
            return format_yaml_string(value, allow_typed=allow_typed)
        header = "|" if value.endswith("\n") else "|-"
        return header + re.sub(r"(?:^|\n)(?=.)", "\n  ", value.removesuffix("\n"))
    text = _format_flow_value(value)
    if isinstance(value, list) and len(text) > _MAX_FLOW_WIDTH:
        return "".join([f"\n  - {_format_flow_value(item) or 'null'}" for item in value])
    return text


def _is_block_scalar(text: str) -> bool:
    if "\n" not in text or "```" in text:
        return False
    return bool(re.fullmatch(_BLOCK_SCALAR, text)) and text.replace("\n", "").isprintable()


def _format_flow_value(value: Any) -> str:
    match value:
        case list():
            return f"[{', '.join(map(_format_flow_item, value))}]"
        case dict():
            members = (f"{_format_flow_item(key)}: {_format_flow_item(item)}" for key, item in value.items())
            return f"{{{', '.join(members)}}}"
        case str():
            return format_yaml_string(value, allow_typed=True)
        case None:
            return ""
    return json.dumps(value)


def _format_flow_item(value: Any) -> str:
    text = _format_flow_value(value) or "null"
    return f'"{text}"' if isinstance(value, str) and "," in text and text[0] != '"' else text
