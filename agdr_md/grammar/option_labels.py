"""The labels of options, and of their pros and cons."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..layout.nodes import Role
from ..metadata.labels import LABEL, has_unclosed_bold
from ..syntax.entities import has_keyword_escape
from ..vocabulary.vocabulary import Vocabulary

_SYMBOL = r"(?:[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f? ?)?"
_LABEL = (
    rf"{_SYMBOL}[*_]{{0,2}}{_SYMBOL}(?P<word>[^\W\d_]+(?:[ -][^\W\d_]+){{0,3}}+)"
    r"(?:[*_]{0,2} ?[:：][*_]{0,2}|[*_]{2} [—–-]|\.[*_]{2})[ \t]*"
)
# A label starts a line, or follows a separator or a sentence.
_LABEL_IN_TEXT = re.compile(
    rf"(?m)(?:^[ \t]*|(?: [·|•—–-] |(?<=[.;*)]) +|(?<=[。；]))(?=[*_]*[^\W\da-z_])){_LABEL}"
)
_LOOSE_LABEL_CHARACTER = r"[：\u2600-\u27bf\U0001f300-\U0001faff]"
_BOLD_LABEL = r"\*\*[\w ]+(?::\*\*|\*\*:|\.\*\*)"
_VERDICT = re.compile(
    r"(?:\*\*)?(?:(?P<good>Good)|Bad)(?:\*\*)?"  # "Good" or "**Bad**"
    r"(?:[,:]? +because(?: of(?= ))??:?|[,:])(?:\*\*)?(?:(?=\s*\Z)|\s+)"  # ", because " or ": "
    r"|(?:(?P<plus>`\+`|[✅👍➕])|`-`|[❌👎➖])\s+(?=\S)"  # or only a symbol
)
_SIGN = r"(?:\([+−–-]\)|\[[+-]\]) +(?=\S)"
_BOLD_NAME = r"\*\*[^*]+\*\*(?=[.:]? [—–-] |[.:] |\s*$|(?<=[.:]\*\*) )"
_LOOSE_BOLD_NAME = (
    r"\*\*(?:[^*]|\*(?!\*)){1,300}\*\*"
    r"(?=[.:]? ?[—–→]|[.:]? --? |[.:,;]\s|[：。（]|[.:]?\s*$|(?<=[.:?：。]\*\*)| *\n| \(| [A-Z][a-z])"
)
# A short name, then a separator and a description of several words.
_DESCRIBED_NAME = (
    r"(?:`[^`\n]*`|\[[^\]\n]*\]\([^)\n]*\)|\([^()\n]*\)|[^`\[(\n]){2,90}?"
    r"(?=(?: [—–-] |: |(?<=[a-z`)]{3})\. (?=[A-Z]))(?:\S+\s+){5}|：.{12})"
)
_LINKED_NAME = r"\[[^\]\n]*\]\([^)\n]*\)(?=(?: [—–-]|:)(?: \S+){3})"
_BOLD_LETTER = r"\*\*(?:\(?[A-Za-z0-9][.)]|[A-F]:?)\*\*.*\w"  # a counter, and then the name
_LETTER = re.compile(r"\(?[A-Z][.)] ")
_POSSIBLE_COUNTER = re.compile(r"[0-9一二三四五六七八九①-⑨]|(?:[A-Z](?<![A-Z].)|[IVX])(?![A-Za-z])")
_COUNTER = r" \w{1,2}\b(?: ?[—–:.)-] +)?"
_LOOSE_COUNTER = r" ?#?(?:[0-9]{1,2}[a-z]?|[A-Z][0-9]?|[IVX]{1,3}|[一二三四五六七八九①-⑨])"
_LOOSE_COUNTER += r"(?![A-Za-z0-9'’])(?: ?[—–:.)-] +|[:：\]] *)?"


class Label(NamedTuple):
    role: Role
    start: int
    end: int


@lru_cache(maxsize=1024)
def get_column_role(heading: str, vocabulary: Vocabulary) -> Role | None:
    """Return `PROS` or `CONS` if a column header, heading or paragraph consists of a word for them."""
    name = re.split(r"(?<=[^\W_])[*_]*\s*[(（/]", heading[:200], maxsplit=1)[0]
    if "\n" in heading.strip() or (
        name != heading and re.search(r"[)）].*\w", heading) and len(heading) > 60
    ):
        return None
    if not vocabulary.has_loose_rules and re.search("[：（]", heading):
        return None
    term = vocabulary.get_words("pros", "cons").get(name)
    return Role(term.key) if term else None


def _get_label_role(match: re.Match[str], vocabulary: Vocabulary) -> Role | None:
    """Return `PROS` or `CONS` if `match`, of `_LABEL_IN_TEXT`, is a label for them."""
    if not vocabulary.has_loose_rules and re.search(_LOOSE_LABEL_CHARACTER, match[0]):
        return None
    term = vocabulary.get_words("pros", "cons").get(match["word"])
    return Role(term.key) if term else None


def find_labels(text: str, vocabulary: Vocabulary, position: int = 0) -> Iterator[Label]:
    """Yield each label such as `**Pros:** ` in `text`, from `position` on."""
    if ":" not in text and "**" not in text and "：" not in text and "__" not in text:
        return
    while match := _LABEL_IN_TEXT.search(text, position):
        role = _get_label_role(match, vocabulary)
        position = match.end() if role else match.end("word")
        if role:
            yield Label(role, match.start(), match.end())


def starts_with_label(text: str, vocabulary: Vocabulary) -> bool:
    match = _LABEL_IN_TEXT.match(text)
    return bool(match and _get_label_role(match, vocabulary))


def starts_with_any_label(text: str, vocabulary: Vocabulary) -> bool:
    return starts_with_label(text, vocabulary) or bool(re.match(_BOLD_LABEL, text))


def escape_labels(markdown: str, vocabulary: Vocabulary) -> str:
    """Return `markdown` with a backslash before the colon of each label for pros or cons."""

    def escape_colon(match: re.Match[str]) -> str:
        is_label = vocabulary.get_words("pros", "cons").match_end(
            markdown[max(0, match.start() - 40) : match.start()]
        )
        if not is_label:
            return match[0]
        return "\\:" if match[0] == ":" else "&#65306;"

    return re.sub("[:：]", escape_colon, markdown)


def match_verdict(text: str, vocabulary: Vocabulary) -> Label | None:
    """Return the prefix of an item such as "Good, because it is fast" or "❌ Slow"."""
    if match := _VERDICT.match(text):
        role = Role.PROS if match["good"] or match["plus"] else Role.CONS
        return None if has_unclosed_bold(match[0]) else Label(role, 0, match.end())
    if not vocabulary.has_loose_rules:
        return None
    if match := re.match(_SIGN, text):
        return Label(Role.PROS if "+" in match[0] else Role.CONS, 0, match.end())
    phrase = vocabulary.get_words("good", "bad").match(text[:60])
    if not phrase:
        return None
    end = len(text) - len(text[phrase.end :].lstrip(" :：,，、"))
    return Label(Role.PROS if phrase.key == "good" else Role.CONS, 0, end)


def match_option_counter(text: str, vocabulary: Vocabulary) -> int:
    """Return the length of a leading "Option A: " or "B) " in `text`, or 0."""
    if match := _LETTER.match(text):
        return match.end()
    if vocabulary.has_loose_rules and not _POSSIBLE_COUNTER.search(text, 1, 45):
        return 0
    opening = text[:60]
    word = vocabulary.get_words("option").match(opening)
    if not word and vocabulary.has_loose_rules:  # "[Option 1]", "Design option 1"
        qualifier = vocabulary.get_words("qualifiers").match(opening)
        if qualifier or opening.startswith("["):
            word = vocabulary.get_words("option").match(opening, qualifier.end + 1 if qualifier else 1)
    counter = word and re.compile(_LOOSE_COUNTER if vocabulary.has_loose_rules else _COUNTER).match(
        text, word.end
    )
    return counter.end() if counter else 0


def is_counter_only(text: str, vocabulary: Vocabulary) -> bool:
    """Return whether `text` is only a label such as "**Option A (chosen):**"."""
    text = re.sub(r"^\W+(?!\w\))| \(\w+\)", "", text[:200])
    length = match_option_counter(text, vocabulary)
    return bool(length) and not re.search(r"[^\W_]", text[length:])


def match_choice_label(text: str, vocabulary: Vocabulary) -> int:
    """Return the length of a leading "Chosen: " or "**Rejected**: " in `text`, or 0."""
    label = LABEL.match(text)
    if not label:
        return 0
    is_choice = label[1] in vocabulary.get_words("choice_labels")
    return label.end() if is_choice or label[1] in vocabulary.get_table("statuses", "rejected") else 0


def find_name_end(text: str, vocabulary: Vocabulary) -> int | None:
    """Return where the option's name ends in an item or paragraph that goes on to describe it."""
    if not vocabulary.has_loose_rules:
        bold = re.match(_BOLD_NAME, text)
        return bold.end() if bold and not is_counter_only(bold[0], vocabulary) else None
    bold = re.match(_LOOSE_BOLD_NAME, text)
    label_length = match_choice_label(text, vocabulary)
    if bold and not (label_length or re.match(_BOLD_LETTER, text) or is_counter_only(bold[0], vocabulary)):
        return bold.end()
    if has_keyword_escape(text):
        return None
    if link := re.match(_LINKED_NAME, text):
        return link.end()
    start = label_length or (bold.end() + 2 if bold else match_option_counter(text, vocabulary))
    name = re.compile(_DESCRIBED_NAME).match(text, start)
    if not name or name[0].count("*") % 2 or has_unclosed_bold(name[0]):
        return None
    return name.end()
