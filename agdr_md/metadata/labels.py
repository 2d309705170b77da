"""The syntax of a labelled line, such as `**Status:** Accepted`."""

import re

from ..syntax.blocks import Block, BlockKind, split_paragraph
from ..vocabulary.vocabulary import Vocabulary

LABEL_PATTERN = (
    r"[*_]{0,2}([^\W\d_][\w-]*(?: [\w-]+){0,2})[*_]{0,2} ?"
    r"(?::(?:[*_]{1,2}(?=\s|$))?(?:[ \t]+|$)|：(?:[*_]{1,2})?[ \t]*)"
)
LABEL = re.compile(LABEL_PATTERN, re.MULTILINE)
_LABEL_WITHOUT_COLON = re.compile(r"\*\*([^*\n]{2,30}?)(?:\.\*\*|\*\* [—–-]) +(?=\S)")
# What introduces the labelled lines in the quickref dialect and in similar records.
OPENING_LINE = re.compile(r"(?i)\W*(?:quick reference\W*?(?= \| |$)|metadata\*\*(?= — \w+: ))", re.MULTILINE)


def match_label(text: str, vocabulary: Vocabulary) -> re.Match[str] | None:
    """Return the label that `text` starts with. Group 1 is its name."""
    match = LABEL.match(text)
    if not vocabulary.has_loose_rules:
        return match if match and "：" not in match[0] else None
    return match or _match_label_without_colon(text, vocabulary)


def _match_label_without_colon(text: str, vocabulary: Vocabulary) -> re.Match[str] | None:
    """Return a known label in a form such as `**Status.** Accepted`."""
    match = _LABEL_WITHOUT_COLON.match(text) if vocabulary.has_loose_rules else None
    return match if match and match[1] in vocabulary.get_table("labels") else None


def split_labelled_lines(paragraph: Block, vocabulary: Vocabulary) -> list[Block]:
    return split_paragraph(
        paragraph, lambda line: LABEL.match(line) or _match_label_without_colon(line, vocabulary)
    )


def is_labelled(block: Block) -> bool:
    return block.kind is BlockKind.PARAGRAPH and bool(
        LABEL.match(block.text.lstrip()) or OPENING_LINE.match(block.text)
    )


def has_unclosed_bold(markdown: str) -> bool:
    """Return whether bold text continues after `markdown`, as after the label in `**Status: Accepted**`."""
    return markdown.count("**") == 1
