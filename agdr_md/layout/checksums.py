"""Checksums that help to find a string again after edits. They hold 8 bits of it, and its length."""

import json
import zlib
from collections.abc import Iterable, Mapping

from agdr_model.fields import FieldName
from agdr_model.relations import Link

ITEM_SEPARATOR = "\x1f"  # between the items of a cell, or the scalars of a YAML value
LINKS_KEY = "links"
# The metadata whose reading depends on words or heuristics.
CHECKED_KEYS = (FieldName.TIMESTAMP.value, FieldName.STATUS.value, LINKS_KEY)


def compute_checksum(text: str) -> str:
    """Return two hexadecimal digits and the length of `text`.

    The digits of a text with several lines or items are a function of those of its parts, so a checksum
    of the whole reveals nothing more than the checksums of the parts do.
    """
    if "\n" not in text and ITEM_SEPARATOR not in text:
        return f"{zlib.crc32(text.encode()) >> 24:02x}{len(text)}"
    part_digests = bytes(
        [zlib.crc32(part.encode()) >> 24 for part in text.replace(ITEM_SEPARATOR, "\n").split("\n")]
    )
    return f"{zlib.crc32(part_digests) >> 24:02x}{len(text)}"


def format_length(text: str) -> str:
    """Return the checksum of a text that is part of a string which has a checksum already."""
    return f"--{len(text)}"


def format_value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def matches_value(checksum: str, value: object) -> bool:
    text = format_value(value)
    return checksum == (format_length(text) if checksum.startswith("--") else compute_checksum(text))


def compute_field_checksums(values: Mapping[str, str], links: Iterable[Link]) -> dict[str, str]:
    """Return a checksum for each of `CHECKED_KEYS`."""
    texts = {**values, LINKS_KEY: "\n".join(sorted(" ".join(link) for link in links))}
    return {key: compute_checksum(texts.get(key, "")) for key in CHECKED_KEYS}
