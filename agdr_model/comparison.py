"""Field-by-field comparison of two records."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple
lazy from difflib import SequenceMatcher

from .fields import EXTENSION_KEY, MEDIA_TYPE, SPEC_VERSION
from .json_values import append_pointer_token
from .record import PartialRecord, dump_fields
from .validators import parse_rfc3339

ABSENT = sentinel("ABSENT")
_CONTEXT_WORD_COUNT = 5
_EXACT_MATCH_LIMIT = 2000  # without its junk heuristic, SequenceMatcher is quadratic on repetitive input


class Difference(NamedTuple):
    """A differing value at the JSON pointer `field`. A list item's index on the right is in `right_field`."""

    field: str
    right_field: str
    left: Any
    right: Any

    @property
    def top_field(self) -> str:
        return self.field.split("/")[1]

    @property
    def diff(self) -> str:
        """The change word by word, as `[-removed-]{+added+}`."""
        left, right = _format_value(self.left), _format_value(self.right)
        if left == right:
            left, right = json.dumps(self.left), json.dumps(self.right)
        return format_word_diff(left, right)

    def __str__(self) -> str:
        return f"{self.field}: {self.diff}"


def format_word_diff(old_text: str, new_text: str) -> str:
    old_words, new_words = (re.findall(r"\S+\s*|\s+", text) for text in (old_text, new_text))
    parts = []
    for tag, old_start, old_end, new_start, new_end in _get_opcodes(old_words, new_words):
        words = old_words[old_start:old_end]
        if tag != "equal":
            parts.append(_format_change("".join(words), "".join(new_words[new_start:new_end])))
            continue
        if len(words) > 2 * _CONTEXT_WORD_COUNT + 1:
            words[_CONTEXT_WORD_COUNT:-_CONTEXT_WORD_COUNT] = ["… "]
        parts += words
    return "".join(parts)


def _format_change(removed: str, added: str) -> str:
    has_common_space = all(text.endswith(" ") for text in (removed, added) if text)
    space = " " if has_common_space and removed + added != " " else ""
    change = ""
    if removed:
        change += f"[-{removed.removesuffix(space)}-]"
    if added:
        change += f"{{+{added.removesuffix(space)}+}}"
    return change + space


def compare(
    left: PartialRecord | Mapping[str, Any], right: PartialRecord | Mapping[str, Any], *, exact: bool = True
) -> list[Difference]:
    """Return the differences in every field except the `agdr.markdown` extension.

    With `exact=False`, these are equal: one instant at two offsets, composed and decomposed accents,
    and an absent list and an empty one.
    """
    left_fields, right_fields = _get_comparable_fields(left), _get_comparable_fields(right)
    if not exact:
        left_fields, right_fields = (
            {name: normalize_nfc(value) for name, value in fields.items() if value not in ([], {})}
            for fields in (left_fields, right_fields)
        )
        left_instant = parse_rfc3339(left_fields.get("timestamp", ""))
        if left_instant and left_instant == parse_rfc3339(right_fields.get("timestamp", "")):
            right_fields["timestamp"] = left_fields["timestamp"]
    # True == 1 in Python but not in JSON; only extensions can hold either.
    if left_fields == right_fields and "extensions" not in left_fields:
        return []
    return list(_find_differences(left_fields, right_fields, "", ""))


def _get_comparable_fields(record: PartialRecord | Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(record, PartialRecord):
        fields = dump_fields(record)
    else:
        fields = {"mediaType": MEDIA_TYPE, "specVersion": SPEC_VERSION, **record}
    if (extensions := remove_markdown_extension(fields.pop("extensions", None))) is not None:
        fields["extensions"] = extensions
    return fields


def remove_markdown_extension(extensions: dict[str, Any] | None) -> dict[str, Any] | None:
    """Return `extensions` without `agdr.markdown`, or None if that was the only one."""
    if not extensions:
        return extensions
    return {key: value for key, value in extensions.items() if key != EXTENSION_KEY} or None


def normalize_nfc(value: Any) -> Any:
    """Return the JSON `value` with every string in Unicode normalisation form C."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if isinstance(value, list):
        return [normalize_nfc(item) for item in value]
    if isinstance(value, dict):
        return {key: normalize_nfc(item) for key, item in value.items()}
    return value


def _find_differences(left: Any, right: Any, left_pointer: str, right_pointer: str) -> Iterator[Difference]:
    if isinstance(left, dict) and isinstance(right, dict):
        for key in left | right:
            yield from _find_differences(
                left.get(key, ABSENT),
                right.get(key, ABSENT),
                append_pointer_token(left_pointer, key),
                append_pointer_token(right_pointer, key),
            )
    elif isinstance(left, list) and isinstance(right, list):
        yield from _find_list_differences(left, right, left_pointer, right_pointer)
    elif left != right or isinstance(left, bool) != isinstance(right, bool):
        yield Difference(left_pointer, right_pointer, left, right)


def _find_list_differences(
    left: list[Any], right: list[Any], left_pointer: str, right_pointer: str
) -> Iterator[Difference]:
    left_keys, right_keys = ([json.dumps(item, sort_keys=True) for item in items] for items in (left, right))
    for tag, left_start, left_end, right_start, right_end in _get_opcodes(left_keys, right_keys):
        if tag == "equal":
            continue
        pairs = zip_longest(left[left_start:left_end], right[right_start:right_end], fillvalue=ABSENT)
        for offset, (left_item, right_item) in enumerate(pairs):
            start = right_start if left_item is ABSENT else left_start
            yield from _find_differences(
                left_item,
                right_item,
                append_pointer_token(left_pointer, start + offset),
                append_pointer_token(right_pointer, min(right_start + offset, right_end)),
            )


def _get_opcodes(old: Sequence[str], new: Sequence[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(None, old, new, autojunk=len(old) > _EXACT_MATCH_LIMIT).get_opcodes()


def _format_value(value: Any) -> str:
    if value is ABSENT:
        return ""
    if isinstance(value, str) and value:
        return value
    return json.dumps(value, ensure_ascii=False)
