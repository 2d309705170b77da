"""Decides which runs of `*` and `_` are emphasis, by CommonMark's rules."""

import string
import unicodedata
from collections.abc import Iterable

from .block_parser import Token


def _is_punctuation(character: str) -> bool:
    return (
        character in string.punctuation if character.isascii() else unicodedata.category(character)[0] == "P"
    )


def create_delimiter_token(source: str, start: int, end: int) -> Token:
    """Return a text token for `source[start:end]` that says whether the run can open and close emphasis."""
    previous = source[start - 1 : start] or " "
    following = source[end : end + 1] or " "
    follows_boundary = previous.isspace() or _is_punctuation(previous)
    precedes_boundary = following.isspace() or _is_punctuation(following)
    can_open = not following.isspace() and (follows_boundary or not precedes_boundary)
    can_close = not previous.isspace() and (precedes_boundary or not follows_boundary)
    if source[start] == "_":
        can_open &= follows_boundary
        can_close &= precedes_boundary
    return {
        "type": "text",
        "raw": source[start:end],
        "can_open": can_open,
        "can_close": can_close,
        "size": end - start,
    }


def has_pending_opener(tokens: Iterable[Token], run: str) -> bool:
    """Return whether `tokens` has a delimiter run equal to `run` that is not closed yet."""
    is_open = False
    for token in tokens:
        if "size" in token and token["raw"] == run:
            is_open = not token["can_close"] if is_open else token["can_open"]
    return is_open


def _can_pair(opener: Token, closer: Token) -> bool:
    is_intraword = opener["can_close"] or closer["can_open"]
    is_multiple_of_three = (opener["size"] + closer["size"]) % 3 == 0 and closer["size"] % 3
    return bool(opener["raw"][0] == closer["raw"][0] and not (is_intraword and is_multiple_of_three))


def remove_emphasis(tokens: Iterable[Token]) -> None:
    """Remove the delimiters that pair up from their tokens."""
    openers: list[Token] = []
    lower_bounds: dict[tuple[str, bool, int], int] = {}  # by kind of closer: no opener below pairs with it
    for run in tokens:
        if "size" not in run:
            continue
        kind = (run["raw"][0], run["can_open"], run["size"] % 3)
        index = len(openers) - 1
        while run["can_close"] and run["raw"] and index >= lower_bounds.get(kind, 0):
            opener = openers[index]
            if _can_pair(opener, run):
                paired_count = min(len(opener["raw"]), len(run["raw"]))
                opener["raw"] = opener["raw"][paired_count:]
                run["raw"] = run["raw"][paired_count:]
                del openers[index + 1 if opener["raw"] else index :]
                lower_bounds = {key: min(bound, len(openers)) for key, bound in lower_bounds.items()}
            index -= 1
        if run["can_close"] and run["raw"]:
            lower_bounds[kind] = len(openers)
        if run["can_open"] and run["raw"]:
            openers.append(run)
