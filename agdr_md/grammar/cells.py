"""Splits a pros or cons cell into items, and joins items into a cell.

A wrong split changes the meaning and a missed one does not, so a doubtful cell is not split.
"""

import re
from collections.abc import Callable, Sequence

from ..syntax.inline import TextExtractor
from ..vocabulary.vocabulary import FIRST_REVISION, Vocabulary, get_vocabulary

type Span = tuple[int, int]

BREAK = "<br>"
_ENCLOSED = re.compile(
    r"""\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|（[^（）]*）|<\w[^<>]*>|"[^"]*"|“[^“”]*”|‘[^‘’]*’|(?<!\w)'[^']*'(?!\w)"""
)
_SEPARATOR_CHARACTER = re.compile(r"[.!?;,] |[。！？；]")
_SENTENCE_END = re.compile(r"[.!?。！？]((?<=[.!?])(?<!\.\.) +(?=[^\sa-z])|(?<=[。！？]) *)")
_MAX_BRACKET_DEPTH = 4


def split_cell(
    source: str, vocabulary: Vocabulary, extractor: TextExtractor | None = None, *, breaks_only: bool = False
) -> list[str]:
    """Split a cell at the first kind of separator that it has: `<br>`, sentence ends, `;` or `,`."""
    extractor = extractor or TextExtractor()
    segments = extractor.extract_segments(source)
    text = "".join([segment for segment, _ in segments])
    masked_text = "".join(["X" * len(segment) if is_atomic else segment for segment, is_atomic in segments])
    separators: list[Span] = []
    if "\n" in masked_text:
        separators = [match.span() for match in re.finditer("\n", masked_text)]
    elif not breaks_only and _SEPARATOR_CHARACTER.search(masked_text):
        separators = _find_separators(masked_text, vocabulary)
    extractor.count_marks(len(separators))
    items = []
    start = 0
    for end, next_start in [*separators, (len(text), len(text))]:
        masked_item = masked_text[start:end]
        item_start = end - len(masked_item.lstrip(" \t"))
        item_end = start + len(masked_item.rstrip(" \t"))
        if item_start < item_end:
            items.append(text[item_start:item_end])
        start = next_start
    return items


def _find_separators(text: str, vocabulary: Vocabulary) -> list[Span]:
    for _ in range(_MAX_BRACKET_DEPTH):
        text, replaced_count = _ENCLOSED.subn(lambda match: "X" * len(match[0]), text)
        if not replaced_count:
            break
    sentence_ends = [
        match.span(1)
        for match in _SENTENCE_END.finditer(text)
        if match.end() < len(text)
        and not _is_abbreviation(text[max(0, match.start(1) - 8) : match.start(1)], vocabulary)
    ]
    if separators := sentence_ends or [match.span() for match in re.finditer(r"; +|； *", text)]:
        return separators
    commas = [match.span() for match in re.finditer(r", +", text)]
    if not commas or text.endswith((".", "。")) or ":" in text[: text.rfind(",")]:
        return []
    if any(_continues_clause(text[end : end + 60], vocabulary) for _, end in commas):
        return []
    return [(start, end) for start, end in commas if not _is_inside_number(text, start, end)]


def _is_abbreviation(text: str, vocabulary: Vocabulary) -> bool:
    match = re.search(r"\b(?:\w\.\w|(?P<word>\w+))\.$", text)
    if not match or not match["word"] or (match["word"].isdigit() and not match.start()):
        return bool(match)
    return any(term.phrase == match["word"] for term in vocabulary.get_words("abbreviations").terms)


def _continues_clause(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether the `text` after a comma depends on what precedes it: "but
    slow", "spoiling the rinds".
    """
    opener = vocabulary.get_words("clause_openers").match(text)
    if opener and text[opener.end : opener.end + 1] not in ("-", "_"):
        return True
    word, _, rest = text.partition(",")[0].partition(" ")
    suffixes = tuple(term.phrase for term in vocabulary.get_words("participle_suffixes").terms)
    return word.islower() and word.endswith(suffixes) and " " in rest


def _is_inside_number(text: str, start: int, end: int) -> bool:
    return bool(
        re.search(r"(?:^| )\d+$", text[max(0, start - 12) : start])
        and re.match(r"\d+(?:$|[,.]? )", text[end : end + 12])
    )


def get_item_separators(items: Sequence[str]) -> tuple[str, ...]:
    """Return what a person would put between `items`, the likelier first."""
    return (" ",) if all(item.endswith((".", "!", "?")) for item in items[:-1]) else ("; ", " ")


def join_cell(items: list[str], escape: Callable[..., str], *, breaks_only: bool = False) -> str:
    """Return a cell that `split_cell` reads as `items`. `escape(text, escape_all=)` escapes one string.

    The default output is a stored format, so this decides by revision 1, which splits at more commas.
    """
    vocabulary = get_vocabulary(FIRST_REVISION)
    if not breaks_only or len(items) == 1:
        for separator in get_item_separators(items):
            cell = escape(separator.join(items))
            if split_cell(cell.replace("\\|", "|"), vocabulary) == items:
                return cell
    if len(items) == 1:
        return escape(items[0]) + BREAK
    return BREAK.join([escape(item, escape_all=True) for item in items])
