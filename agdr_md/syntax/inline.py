"""Inline Markdown to plain text, on mistune's inline parser. Syntax that carries meaning stays as typed."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, ClassVar

from mistune import InlineParser, InlineState

from agdr_model import limits

from .block_parser import Token, parse_blocks
from .blocks import COMMENT, Block, BlockKind, split_row
from .emphasis import create_delimiter_token, has_pending_opener, remove_emphasis
from .entities import BREAK_TAG, ENTITY, decode_entity

# Plain text, and whether it is atomic: from code, a link, an escape or an entity.
type Segment = tuple[str, bool]

# An underscore inside a word is never a delimiter, so most prose never reaches the parser.
_SYNTAX_CHARACTER = re.compile(r"[\\`*_\[\]<&\n](?<![^\W_]_(?=[^\W_]))")
_MAX_CACHED_LENGTH = 1_000
_INDENT = re.compile(r"\n[ \t]+")
_DUNDER = r"__([a-z][a-z0-9]*(?:_[a-z0-9]+)*)__(\.\w|[(/])?"
_DUNDER_NAMES = frozenset(
    {"init", "main", "name", "file", "dict", "str", "repr", "tests", "pycache", "proto"}
)


def _is_literal_run(state: InlineState, start: int, end: int) -> bool:
    """Return whether a run of `*` or `_` is part of a product, a glob or a URL, and so is no emphasis."""
    source = state.src
    previous = source[start - 1 : start]
    following = source[end : end + 1]
    if source[start] == "_":
        word = source[max(0, start - 500) : start].rpartition(" ")[2]
        return "://" in word and ")" not in word and (following.isalnum() or following == "/")
    if end - start > 1:
        is_glob = previous == "/" and source[end : end + 2] == "/*"
        is_operator = previous.isdigit() and following.isdigit()
    else:
        is_glob = previous in ("/", ",") and following in (".", "/") and source[end + 1 : end + 2].isalnum()
        is_operator = previous.isalnum() and following.isalnum() and (previous + following).isascii()
    return is_glob or (is_operator and not has_pending_opener(state.tokens, source[start:end]))


def _append_atomic(state: InlineState, text: str, end: int) -> int:
    state.tokens.append({"type": "atomic", "raw": text})
    return end


class _PlainTextParser(InlineParser):
    SPECIFICATION: ClassVar[dict[str, str]] = InlineParser.SPECIFICATION | {
        "emphasis": r"\*+|_+",
        "link_close": r"\]",
        "entity": ENTITY,
        "tag_break": BREAK_TAG,
        "linebreak": r"\\?\n",
    }
    DEFAULT_RULES = ("tag_break", *InlineParser.DEFAULT_RULES, "entity")  # type: ignore[assignment]

    def parse(self, state: InlineState) -> list[Token]:
        source = state.src
        rules = self.compile_sc()
        position = delimiter_count = mark_count = 0
        while trigger := _SYNTAX_CHARACTER.search(source, position):
            start = trigger.start()
            if start > position and source[start - 1 : start + 1] == "![":
                start -= 1
            if start > position:
                state.tokens.append({"type": "text", "raw": source[position:start]})
            mark_count += 1
            if source[start] in "*_[!":
                delimiter_count += 1
                limits.check_count(
                    delimiter_count, limits.PARAGRAPH_MARKS, "emphasis marks and brackets in a paragraph"
                )
            elif mark_count > limits.RECORD_MARKS:
                break
            match = rules.match(source, start)
            position = (match and self.parse_method(match, state)) or 0
            if not position:
                state.tokens.append({"type": "text", "raw": source[start]})
                position = start + 1
        state.env["count_marks"](mark_count)
        state.tokens.append({"type": "text", "raw": source[position:]})
        return self.finalize_tokens(state.tokens, 0) if delimiter_count else state.tokens

    def finalize_tokens(self, tokens: list[Token], depth: int) -> list[Token]:
        remove_emphasis(tokens)
        return tokens

    def parse_escape(self, m: re.Match[str], state: InlineState) -> int:
        return _append_atomic(state, m[0][1::2], m.end())

    def parse_entity(self, m: re.Match[str], state: InlineState) -> int | None:
        text = decode_entity(m[0])
        return None if text == m[0] else _append_atomic(state, text, m.end())

    def parse_auto_link(self, m: re.Match[str], state: InlineState) -> int:
        return _append_atomic(state, m[0][1:-1], m.end())

    parse_auto_email = parse_auto_link

    def parse_tag_break(self, m: re.Match[str], state: InlineState) -> int:
        state.tokens.append({"type": "tag_break"})
        return m.end()

    def parse_linebreak(self, m: re.Match[str], state: InlineState) -> int:
        is_hard = m[0] != "\n" or state.src.endswith("  ", 0, m.start())
        if m[0] == "\n" and state.tokens and state.tokens[-1]["type"] == "text":
            state.tokens[-1]["raw"] = state.tokens[-1]["raw"].rstrip(" \t")
        state.tokens.append({"type": "linebreak"} if is_hard else {"type": "text", "raw": " "})
        return m.end()

    def parse_emphasis(self, m: re.Match[str], state: InlineState) -> int:
        source, start = state.src, m.start()
        if m[0] == "__" and (dunder := re.compile(_DUNDER).match(source, start)):
            name, suffix = dunder.groups()
            if suffix or name in _DUNDER_NAMES or source[start - 1 : start] in (".", "/"):
                return _append_atomic(state, f"__{name}__", dunder.end(1) + 2)
        if _is_literal_run(state, start, m.end()):
            return _append_atomic(state, m[0], m.end())
        state.tokens.append(create_delimiter_token(source, start, m.end()))
        return m.end()

    def parse_link_close(self, m: re.Match[str], state: InlineState) -> int:
        end = super().parse_link_close(m, state)
        token = state.tokens[-1]
        if "children" in token and "target" not in token:
            if "ref" in token:
                state.env["used_labels"].add(token["ref"])
                token["target"] = f"({state.env['ref_links'][token['ref']]['url']})"
            else:
                token["target"] = state.src[m.end() : end].replace("\n", " ")
        return end


_get_parser = cache(_PlainTextParser)


def _format_link(token: Token) -> str:
    segments: list[Segment] = []
    _append_segments(token["children"], segments)
    label = "".join([text for text, _ in segments])
    if label.count("[") != label.count("]"):
        label = re.sub(r"[\[\]]", r"\\\g<0>", label)  # an unescaped bracket would end or restart the label
    marker = "!" if token["type"] == "image" else ""
    return f"{marker}[{label}]{token['target']}"


def _append_segments(tokens: list[Token], segments: list[Segment]) -> None:
    strips_leading_spaces = False
    for token in tokens:
        token_type = token["type"]
        if token_type == "text":
            if not token["raw"]:
                continue
            segments.append((token["raw"].lstrip(" ") if strips_leading_spaces else token["raw"], False))
        elif "target" in token:
            segments.append((_format_link(token), True))
        elif "children" in token:
            _append_segments(token["children"], segments)
        elif token_type == "linebreak":
            segments.append(("\n", False))
        elif "raw" in token and token_type != "inline_html":
            segments.append((token["raw"], True))
        elif "raw" in token and not token["raw"].startswith("<!--"):
            segments.append((token["raw"].replace("\n", " "), True))
        else:
            # A comment or <br> absorbs the spaces before it.
            if segments:
                text, is_atomic = segments[-1]
                segments[-1] = (text if is_atomic else text.rstrip(" "), is_atomic)
            if token_type == "tag_break":
                segments.append(("\n", False))
            strips_leading_spaces = token_type == "tag_break" or not segments
            continue
        strips_leading_spaces = False


class TextExtractor:
    """Extracts the plain text of one record, whose link definitions are `link_targets`."""

    def __init__(self, link_targets: Mapping[str, str] = frozendict()) -> None:
        self.link_targets = link_targets
        self.used_labels: set[str] = set()
        self.current_source = ""  # locates a limit error
        self.mark_count = 0
        self._links = {label: {"url": target} for label, target in link_targets.items()}

    def count_marks(self, count: int) -> None:
        self.mark_count += count
        limits.check_count(self.mark_count, limits.RECORD_MARKS, "inline marks and separators")

    def extract_segments(self, source: str) -> list[Segment]:
        self.current_source = source = source.strip(" \t\n")
        if "\n" in source:
            source = _INDENT.sub("\n", source)
            if " \n" not in source and "\\\n" not in source:
                source = source.replace("\n", " ")
        if not _SYNTAX_CHARACTER.search(source):
            return [(source, False)]
        if (self.link_targets and "]" in source) or len(source) > _MAX_CACHED_LENGTH:
            return self.parse_segments(source)
        segments, mark_count = _parse_cached(source)
        self.count_marks(mark_count)
        return segments

    def parse_segments(self, source: str) -> list[Segment]:
        environment: dict[str, Any] = {
            "ref_links": self._links,
            "used_labels": self.used_labels,
            "count_marks": self.count_marks,
        }
        segments: list[Segment] = []
        _append_segments(_get_parser()(source, environment), segments)
        return segments

    def extract_inline(self, source: str) -> str:
        return "".join([text for text, _ in self.extract_segments(source)])

    def extract_block(self, block: Block) -> str:
        """Return the plain text of `block`, with each nested block on a further line."""
        match block.kind:
            case BlockKind.PARAGRAPH | BlockKind.HEADING:
                return self.extract_inline(block.text[block.label_length :])
            case BlockKind.CODE:
                return block.text.removesuffix("\n")
            case BlockKind.TABLE:
                return "\n".join([self.extract_row(row) for row in block.text.split("\n")])
            case BlockKind.HTML:
                return COMMENT.sub("", block.text).strip()
        return "\n".join([text for child in block.children if (text := self.extract_block(child))])

    def extract_row(self, row: str) -> str:
        return "\t".join([self.extract_inline(cell).replace("\n", " ") for cell in split_row(row)])


@lru_cache(maxsize=512)
def _parse_cached(source: str) -> tuple[list[Segment], int]:
    """Return the segments and the mark count. A string is parsed on reading, writing and verifying."""
    extractor = TextExtractor()
    return extractor.parse_segments(source), extractor.mark_count


def extract_plain_text(markdown: str) -> str:
    """Return the text of the blocks in `markdown`, separated by blank lines."""
    blocks, link_targets = parse_blocks(markdown)
    return "\n\n".join(map(TextExtractor(link_targets).extract_block, blocks))
