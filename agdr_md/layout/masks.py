"""Stand-off markup: a mask turns plain text into its Markdown source, without holding that text.

A number copies that many characters, `^` skips one and `{-n}` skips n, `{n}` inserts content entry n,
and `%` quotes the next character. Everything else is literal. The rest of the text is copied.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ..syntax.blocks import COMMENT
from ..syntax.entities import BREAK_TAG, ENTITY, decode_entity
from .checksums import ITEM_SEPARATOR

# Takes the offset and the text of source that the plain text lacks, and returns its content id.
type StoreContent = Callable[[int, str], int]

_MARKS = r"*_`\\<>&|\[\]"
_SYNTAX = rf"\\u[0-9a-fA-F]{{4}}|<!--|{BREAK_TAG}|{ENTITY}|(?<![^\n ])(?:```|~~~)[^\n`]*(?=\n)|\s+"
_TEXT_RUN = rf"(?s)[^\s{_MARKS}~](?:[^\n{_MARKS}]*[^\s{_MARKS}])?|{_SYNTAX}|."
_ITEM_RUN = rf"(?s)[^\s{_MARKS}~,;.](?:[^\n{_MARKS},;.]*[^\s{_MARKS},;.])?|{_SYNTAX}|."
_WORD = rf"(?s)[^\W_]+|{_SYNTAX}|."
_LINK_TARGET = r"\((?:[^()]|\([^()]*\))*\)"
_REFERENCE_LABEL = r"(?:\[(?:[^\]\\]|\\.)*\])?"
_STEP = r"(?s)([0-9]{1,8})|\{(-?[0-9]{1,8})\}|%(.)|(\^)|([^0-9^{%]+|.)"
_MAX_CARET_COUNT = 3
_QUOTED_CHARACTERS = str.maketrans({character: f"%{character}" for character in "0123456789^{%"})

_compile: Callable[[str], re.Pattern[str]] = cache(re.compile)


class ContentSpan(NamedTuple):
    start: int
    end: int
    content_id: int


def format_content_step(content_id: int | None) -> str:
    return f"{{{content_id}}}"


def _quote_literal(text: str) -> str:
    return text.translate(_QUOTED_CHARACTERS)


def _get_match_length(pattern: str, text: str, position: int) -> int:
    match = _compile(pattern).match(text, position)
    return match.end() - position if match else 0


class _MaskBuilder:
    def __init__(self, source: str, text: str, store_content: StoreContent | None) -> None:
        self.source, self.text, self.store_content = source, text, store_content
        self.steps: list[str] = []
        self.matched_length = 0  # of `text`
        self.emitted_length = 0

    def add_step(self, step: str, skip_count: int = 0) -> None:
        if not step and not skip_count:
            return  # two counts in a row would read as one number
        if self.matched_length > self.emitted_length:
            self.steps.append(str(self.matched_length - self.emitted_length))
        self.steps.append(
            step + ("^" * skip_count if skip_count <= _MAX_CARET_COUNT else f"{{-{skip_count}}}")
        )
        self.matched_length += skip_count
        self.emitted_length = self.matched_length

    def align_span(self, position: int, end: int, token_pattern: str) -> None:
        source, text = self.source, self.text
        match_token = _compile(token_pattern).match
        while position < end and (match := match_token(source, position, end)):
            token, start, position = match[0], position, match.end()
            if not text.startswith(token, self.matched_length):
                is_at_space = text[self.matched_length : self.matched_length + 1].isspace()
                space_count = _get_match_length(r"\s*", text, self.matched_length) if is_at_space else 0
                if not space_count or not text.startswith(token, self.matched_length + space_count):
                    position = self._add_mismatch(token, start, space_count, token_pattern)
                    continue
                self.add_step("", space_count)
            self.matched_length += len(token)
            if token == "]" and text.startswith("(", self.matched_length):
                position += self._add_reference(position)

    def _add_reference(self, position: int) -> int:
        """Skip the target of a reference link, which only the text has. Return the length of its label."""
        target_length = _get_match_length(_LINK_TARGET, self.text, self.matched_length)
        if self.source.startswith("(", position):
            # In `[RFC](section 4)` the parenthesis is prose, and follows the target in the text.
            target_end = self.matched_length + target_length
            opening = self.source[position : position + 4]
            if self.text.startswith(opening, self.matched_length) or not self.text.startswith(
                opening[:2], target_end
            ):
                return 0
        elif self.source.startswith("\\(", position):
            return 0
        label = self.source[position : position + _get_match_length(_REFERENCE_LABEL, self.source, position)]
        self.add_step(_quote_literal(label), target_length)
        return len(label)

    def _add_mismatch(self, token: str, start: int, space_count: int, token_pattern: str) -> int:
        """Add the steps for a source `token` that the text does not have. Return the next source position."""
        if token == "<!--" and self.store_content:
            token = self.source[
                start : start + _get_match_length(f"(?s){COMMENT.pattern}", self.source, start)
            ]
            self.add_step(format_content_step(self.store_content(start, token)))
        elif token[0] in "&\\" and len(token) > 1:
            decoded = decode_entity(token) if token[0] == "&" else json.loads(f'"{token}"')  # a YAML escape
            if decoded == token:  # not an entity, so its semicolon separates two items
                self.align_span(start, start + len(token) - 1, _WORD)
                return start + len(token) - 1
            offsets = [
                offset
                for offset in (0, space_count)
                if self.text.startswith(decoded, self.matched_length + offset)
            ]
            self.add_step(_quote_literal(token), offsets[0] + len(decoded) if offsets else 0)
        elif len(token) > 1 and token_pattern != _WORD and not token.isspace() and token[0] not in "<`~":
            self.align_span(start, start + len(token), _WORD)
        elif self.store_content and token.isalpha():
            # Formatting may be dropped without a finding, so it must not hold a word.
            self.add_step(format_content_step(self.store_content(start, token)))
        else:
            self.add_step(_quote_literal(token))
        return start + len(token)


def compute_mask(
    source: str,
    text: str,
    store_content: StoreContent | None = None,
    content_spans: Sequence[ContentSpan] = (),
) -> str:
    """Return the mask that turns `text` into `source`.

    `content_spans` are parts of `source` already stored.
    """
    if source == text:
        return ""
    builder = _MaskBuilder(source, text, store_content)
    token_pattern = _ITEM_RUN if ITEM_SEPARATOR in text else _TEXT_RUN
    position = 0
    for span in content_spans:
        builder.align_span(position, span.start, token_pattern)
        builder.add_step(format_content_step(span.content_id))
        position = span.end
    builder.align_span(position, len(source), token_pattern)
    if builder.matched_length < len(text):
        builder.add_step("", len(text) - builder.matched_length)
    return "".join(builder.steps)


def apply_mask(
    mask: str,
    text: str,
    get_content: Callable[[int], str] | None = None,
    on_skip: Callable[[list[str], str], None] | None = None,
) -> str:
    """Return the source for `text`. `on_skip` takes the output so far and the text that a step skips."""
    if not mask:
        return text
    output = []
    position = 0
    for copy_count, braced_number, quoted, caret, literal in _compile(_STEP).findall(mask):
        if copy_count:
            output.append(text[position : position + int(copy_count)])
            position += int(copy_count)
        elif caret or braced_number.startswith("-"):
            skip_count = 1 if caret else -int(braced_number)
            if on_skip:
                on_skip(output, text[position:])
            position += skip_count
        elif not braced_number:
            output.append(quoted or literal)
        elif get_content:
            output.append(get_content(int(braced_number)))
    return "".join(output) + text[position:]


def find_references(mask: str, text: str) -> dict[str, str]:
    """Return the target of each reference link in the masked `text`, by label."""
    references = {}

    def add_reference(output: list[str], remaining_text: str) -> None:
        target = _compile(_LINK_TARGET).match(remaining_text)
        label = target and re.search(r"\[((?:[^\[\]\\]|\\.)+)\](?:\[\])?\Z", "".join(output[-200:])[-1000:])
        if target and label:
            references[" ".join(label[1].split())] = target[0][1:-1]

    if "](" in text:
        apply_mask(mask, text, on_skip=add_reference)
    return references


def iterate_content_ids(mask: str) -> Iterator[int]:
    if "{" in mask:
        yield from (int(number) for _, number, *_ in _compile(_STEP).findall(mask) if number.isdigit())


def get_padding_before(mask: str, content_id: int) -> str:
    preceding_steps = mask.partition(format_content_step(content_id))[0]
    return preceding_steps[len(preceding_steps.rstrip(" \t")) :]
