"""Syntax that a field holds as typed. It stays unescaped in an edited string if it was so in the source."""

import re
from collections.abc import Callable

# The letters are stored in the extension.
_PATTERN_BY_LETTER = {
    "s": r"~~(?=\S)|(?<=\S)~~",
    "i": r"\[!\[[^\[\]\n|<]*\]\([^\s()|<]+\)\]\((?:https?:|[^\s():]*\))[^\s()|<]*\)?"
    r"|!\[[^\[\]\n|<]*\]\((?:<[^<>\n|]*>|[^\s()|<]+)(?: \"[^\"\n|<]*\")?\)",
    "c": r"(?<![^\n])\[[ xX]\](?= )",
    "f": r"\[\^[\w-]+\]|\[![A-Z]+\]",
    "h": r"</?(?:kbd|sub|sup|del|ins|mark|details|summary|code|strong|em|[bisu])>",
    "m": r"<img(?: (?:src|alt|title|width|height|align)=\"[^\"<>|\n]*\")+ ?/?>",
}
INFERRED_LETTERS = "sicf"  # assumed for version 1 of the extension, which does not store them
_POSSIBLE_MARK = re.compile(r"~~|\[[ xX^!]|!\[|</|<img")
_PLACEHOLDER = "\uf8ff"


def find_live_marks(text: str, source: str) -> str:
    """Return the letter of each kind of mark that `text` has and that `source` does not escape."""
    if not _POSSIBLE_MARK.search(text):
        return ""
    source = re.sub(r"(`+)[^`]*\1", "", source)
    letters = ""
    for letter, pattern in _PATTERN_BY_LETTER.items():
        match = re.search(pattern, text)
        if match and re.search(rf"(?<!\\){re.escape(match[0][:2])}(?!\\)", source):
            letters += letter
    return letters


def escape_around_marks(text: str, letters: str, escape: Callable[[str], str]) -> str:
    """Return `escape(text)`, with the kinds of marks in `letters` left as typed."""
    pattern = "|".join(pattern for letter, pattern in _PATTERN_BY_LETTER.items() if letter in letters)
    if not pattern or _PLACEHOLDER in text:
        return escape(text)
    marks = iter(re.findall(pattern, text))
    return re.sub(_PLACEHOLDER, lambda _: next(marks), escape(re.sub(pattern, _PLACEHOLDER, text)))
