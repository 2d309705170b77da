"""Finds an option again after an edit, without storing its text."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from agdr_model.record import PartialOption

from .checksums import ITEM_SEPARATOR, compute_checksum
from .nodes import Role

EMPTY_CHECKSUM = compute_checksum("")
_MATCH_ORDER = (("name", "pros", "cons"), ("name",), ("pros", "cons"), ("pros",), ("cons",))


class Fingerprint(NamedTuple):
    """An option's position, and the checksums of its parts."""

    position: int
    option_count: int
    name: str
    pros: str
    cons: str

    def __str__(self) -> str:
        return ".".join(map(str, self))


def parse_fingerprint(text: str) -> Fingerprint:
    """Return the fingerprint in `text`, or one that matches no option if `text` is damaged."""
    with suppress(ValueError):
        position, option_count, name, pros, cons = text.split(".")
        return Fingerprint(int(position), int(option_count), name, pros, cons)
    return Fingerprint(-1, 0, "?", "?", "?")


def get_points(option: PartialOption, role: Role) -> list[str]:
    return (option.pros if role is Role.PROS else option.cons) or []


def compute_fingerprints(options: Sequence[PartialOption]) -> list[Fingerprint]:
    return [
        Fingerprint(
            position,
            len(options),
            compute_checksum(option.name or ""),
            compute_checksum(ITEM_SEPARATOR.join(option.pros or ())),
            compute_checksum(ITEM_SEPARATOR.join(option.cons or ())),
        )
        for position, option in enumerate(options)
    ]


def match_options(stored_fingerprints: Iterable[str], options: Sequence[PartialOption]) -> dict[str, int]:
    """Return the index among `options` of each stored fingerprint whose option still exists.

    An option is the same if its name is, or else its pros or its cons. One that had only a name is
    the same if an unknown option is in its position.
    """
    stored = {text: parse_fingerprint(text) for text in stored_fingerprints}
    unmatched = dict(enumerate(compute_fingerprints(options)))
    matches: dict[str, int] = {}
    for text, fingerprint in stored.items():
        if unmatched.get(fingerprint.position) == fingerprint:
            matches[text] = unmatched.pop(fingerprint.position).position
    for attributes in _MATCH_ORDER:
        if len(matches) == len(stored):
            return matches
        candidates: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for index, fingerprint in unmatched.items():
            key = tuple(getattr(fingerprint, attribute) for attribute in attributes)
            if "name" in attributes or set(key) != {EMPTY_CHECKSUM}:
                candidates[key].append(index)
        for text, fingerprint in stored.items():
            indexes = candidates.get(tuple(getattr(fingerprint, attribute) for attribute in attributes))
            if text not in matches and indexes:
                matches[text] = unmatched.pop(indexes.popleft()).position
    return matches | _match_renamed(stored, matches, set(unmatched), len(options))


def _match_renamed(
    stored: dict[str, Fingerprint], matches: dict[str, int], unmatched_indexes: set[int], option_count: int
) -> dict[str, int]:
    renamed: dict[str, int] = {}
    shift = 0  # how far the preceding option has moved
    for text, fingerprint in sorted(stored.items(), key=lambda item: item[1].position):
        if text in matches:
            shift = matches[text] - fingerprint.position
            continue
        # With options that are neither stored nor counted, a deletion would look like a rename.
        is_position_reliable = fingerprint.option_count in (len(stored), option_count)
        if (
            fingerprint.pros != EMPTY_CHECKSUM
            or fingerprint.cons != EMPTY_CHECKSUM
            or not is_position_reliable
        ):
            continue
        for index in (fingerprint.position + shift, fingerprint.position):
            if index in unmatched_indexes and text not in renamed:
                renamed[text] = index
                unmatched_indexes.remove(index)
    # If one name has gone and one is new, it is a rename even at another position.
    remaining = [text for text in stored if text not in matches and text not in renamed]
    if len(remaining) == len(unmatched_indexes) == 1:
        fingerprint = stored[remaining[0]]
        if (
            fingerprint.pros == fingerprint.cons == EMPTY_CHECKSUM
            and fingerprint.option_count == option_count
        ):
            renamed[remaining[0]] = unmatched_indexes.pop()
    return renamed
