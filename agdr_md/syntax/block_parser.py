"""mistune's block parser with line numbers and tables. It follows GitHub where stock mistune differs."""

import re
from functools import cache
from typing import Any, ClassVar

from mistune import BlockParser, BlockState
from mistune.util import unikey

from agdr_model import limits

from .blocks import Block, BlockKind, find_cell_spans
from .lists import can_interrupt_paragraph, iterate_items

type Token = dict[str, Any]  # mistune's

_DELIMITER_ROW = r"^ {0,3}(?=[^\n|]*+\|)\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*$"
_TEXT_LINES = re.compile(r"(?:(?:\*\*)?[^\W\d_].*\n)++")  # no rule starts with a letter, plain or bold
_BLANK_LINE: Token = {"type": "blank_line"}
_INTERRUPTING_RULES = [
    "blank_line",
    "atx_heading",
    "fenced_code",
    "thematic_break",
    "block_quote",
    "list",
    "block_html",
]
_KIND_BY_TOKEN_TYPE = {kind.value: kind for kind in BlockKind} | {
    "block_code": BlockKind.CODE,
    "block_quote": BlockKind.QUOTE,
    "block_html": BlockKind.HTML,
    "thematic_break": BlockKind.RULE,
}


class _PositionState(BlockState):
    def __init__(self, parent: Any = None) -> None:
        super().__init__(parent)
        self.level: int = parent.level + 1 if parent else 0
        self.last_offset = 0
        self.last_line_index = 0
        self.quote_start: int | None = None  # set while a quote collects its lines

    def get_line_index(self, offset: int) -> int:
        if offset >= self.last_offset:
            self.last_line_index += self.src.count("\n", self.last_offset, offset)
        else:
            self.last_line_index -= self.src.count("\n", offset, self.last_offset)
        self.last_offset = offset
        return self.last_line_index

    def count_block(self, line_index: int) -> None:
        self.env["block_count"] += 1
        limits.check_count(self.env["block_count"], limits.BLOCKS, "blocks and list items", line_index + 1)

    def create_child(self, text: str, line_index: int) -> _PositionState:
        limits.check_count(self.level + 1, limits.MARKDOWN_DEPTH, "levels of nesting", line_index + 1)
        child = _PositionState(self)
        child.process(text)
        child.last_line_index = line_index
        return child

    def child_state(self, src: str, lazy_line_starts: set[int] | None = None) -> _PositionState:
        child = self.create_child(src, self.get_line_index(self.quote_start or 0))
        child.lazy_line_starts = lazy_line_starts or child.lazy_line_starts
        return child

    def append_token(self, token: Token) -> None:
        if token["type"] != "blank_line":
            token["line"] = self.get_line_index(self.cursor if self.quote_start is None else self.quote_start)
            self.quote_start = None
            self.count_block(token["line"])
        self.tokens.append(token)

    def prepend_token(self, token: Token) -> None:
        self.append_token(token)

    def add_paragraph(self, text: str) -> None:
        if self.tokens and self.tokens[-1]["type"] == "paragraph":
            # With a single reference, CPython extends the string without copying it.
            paragraph_text = self.tokens[-1].pop("text")
            paragraph_text += text
            self.tokens[-1]["text"] = paragraph_text
        else:
            self.append_token({"type": "paragraph", "text": text})

    def append_paragraph(self) -> int | None:
        if not self.tokens or self.tokens[-1]["type"] != "paragraph":
            return None
        end = self.find_line_end()
        self.add_paragraph(self.get_text(end))
        return end


class _PositionParser(BlockParser):
    SPECIFICATION: ClassVar[dict[str, str]] = BlockParser.SPECIFICATION | {
        "list": BlockParser.SPECIFICATION["list"].replace(r"\d", "[0-9]")
    }

    def __init__(self) -> None:
        super().__init__(max_nested_level=limits.MARKDOWN_DEPTH + 2)
        self.register("table", _DELIMITER_ROW, _parse_table, before="setex_heading")
        # In an item, `[TODO]: later` is text far more often than a link definition.
        self.list_rules = self.block_quote_rules = [rule for rule in self.rules if rule != "ref_link"]

    def compile_sc(self, rules: list[str] | None = None) -> re.Pattern[str]:
        if rules and rules[-1] == "block_html" and "atx_heading" not in rules:
            rules = ["atx_heading", *rules]  # stock mistune does not let a heading end a quote
        return super().compile_sc(rules)

    def parse(self, state: Any, rules: list[str] | None = None) -> None:
        """Replace the stock loop with one that tries the rules only on lines that one can match."""
        source, block_start = state.src, self.compile_sc(rules or self.rules)
        while (start := state.cursor) < state.cursor_max:
            if source[start] == "\n":
                state.tokens.append(_BLANK_LINE)
                end = start + 1
            elif text_lines := _TEXT_LINES.match(source, start):
                state.add_paragraph(text_lines[0])
                end = text_lines.end()
            else:
                end = source[start] in " \t" and self._parse_indent_code_fast(state)
                end = end or ((match := block_start.match(source, start)) and self.parse_method(match, state))
                if not end:
                    end = state.find_line_end()
                    state.add_paragraph(source[start:end])
            state.cursor = end

    def parse_method(self, m: re.Match[str], state: Any) -> int | None:
        if state.quote_start is not None:
            # This block ends a quote. The main loop parses it afterwards, which keeps the blocks in order.
            return None if _is_code_span(m) else int(state.cursor)
        return super().parse_method(m, state)

    def parse_block_quote(self, m: re.Match[str], state: Any) -> int:
        state.quote_start = state.cursor
        return super().parse_block_quote(m, state)

    def parse_raw_html(self, m: re.Match[str], state: Any) -> int | None:
        token_count = len(state.tokens)
        line_index = state.get_line_index(state.cursor)
        end = super().parse_raw_html(m, state)
        for token in state.tokens[token_count:]:
            token["line"] = line_index  # mistune has moved the cursor to the block's last line
        return end

    def parse_list(self, m: re.Match[str], state: Any) -> int:
        """Replace the stock rule, which has no positions and compiles patterns for each item."""
        if not can_interrupt_paragraph(m["list_2"], m["list_3"]) and (end := state.append_paragraph()):
            return int(end)
        items: list[Token] = []
        state.append_token({"type": "list", "children": items})
        for start, text, end in iterate_items(
            state.src, m.start(), lambda at: self.starts_block(state.src, at)
        ):
            line_index = state.get_line_index(start)
            state.count_block(line_index)
            if _TEXT_LINES.fullmatch(text) and state.level < limits.MARKDOWN_DEPTH:
                tokens = [{"type": "paragraph", "text": text, "line": line_index}]
            else:
                child = state.create_child(text, line_index)
                self.parse(child, self.list_rules)
                tokens = child.tokens
            items.append({"type": "item", "line": line_index, "children": tokens})
            state.cursor = end
        return int(state.cursor)

    def starts_block(self, source: str, position: int) -> bool:
        match = self.compile_sc(_INTERRUPTING_RULES).match(source, position)
        return bool(match and not _is_code_span(match))

    def parse_atx_heading(self, m: re.Match[str], state: BlockState) -> int:
        """Replace the stock rule, whose trimming is quadratic in the number of spaces."""
        text = m["atx_2"].strip(" \t")
        unclosed_text = text.rstrip("#")
        if not unclosed_text or unclosed_text[-1] in " \t":
            text = unclosed_text.rstrip(" \t")
        state.append_token({"type": "heading", "text": text, "attrs": {"level": len(m["atx_1"])}})
        return m.end() + (2 if state.src.startswith("\n", m.end() + 1) else 1)

    def parse_ref_link(self, m: re.Match[str], state: BlockState) -> int | None:
        if end := state.append_paragraph():
            return end
        label = m["reflink_1"]
        if label.startswith("^") or "\n" in label or not (end := super().parse_ref_link(m, state)):
            return None
        state.env["link_targets"].setdefault(unikey(label), " ".join(state.src[m.end() : end].split()))
        state.append_token({"type": "definition", "text": label})
        return end


def _is_code_span(match: re.Match[str]) -> bool:
    return match.lastgroup == "fenced_code" and match["fenced_2"][0] == "`" and "`" in match["fenced_3"]


def _parse_table(parser: Any, delimiter_row: re.Match[str], state: Any) -> int | None:
    """At a delimiter row, take the last line of the preceding paragraph as the header, as GitHub does."""
    paragraph = state.last_token()
    if not paragraph or paragraph["type"] != "paragraph":
        return None
    preceding_text, _, header = paragraph["text"].removesuffix("\n").rpartition("\n")
    if len(find_cell_spans(header)) != len(find_cell_spans(delimiter_row[0])):
        return None
    if preceding_text:
        paragraph["text"] = preceding_text
    else:
        state.tokens.pop()
    line_index = state.get_line_index(delimiter_row.start()) - 1
    rows = [header]
    position = delimiter_row.end() + 1
    while position < state.cursor_max and not parser.starts_block(state.src, position):
        row = state.get_line(position)
        rows.append(row.removesuffix("\n"))
        position += len(row)
    text = "\n".join(rows)
    state.env["cell_count"] += text.count("|") + len(rows) - text.count("|\n") - text.count("\n|")
    limits.check_count(state.env["cell_count"], limits.TABLE_CELLS, "table cells", line_index + 1)
    state.tokens.append({"type": "table", "text": text, "line": line_index})
    return position


_get_parser = cache(_PositionParser)


def _convert_tokens(tokens: list[Token]) -> list[Block]:
    blocks = []
    for token in tokens:
        if token["type"] == "blank_line":
            continue
        block = Block(
            _KIND_BY_TOKEN_TYPE[token["type"]], token["line"], token.get("text") or token.get("raw", "")
        )
        if "children" in token:
            block.children = _convert_tokens(token["children"])
        elif token["type"] == "heading":
            block.level = token["attrs"]["level"]
        blocks.append(block)
    return blocks


def parse_blocks(text: str, first_line_index: int = 0) -> tuple[list[Block], dict[str, str]]:
    """Return the top-level blocks of `text`, which has LF line ends, and each link definition's target."""
    state = _PositionState()
    state.last_line_index = first_line_index
    state.env.update(link_targets={}, cell_count=0, block_count=0)
    state.process(text if text.endswith("\n") else text + "\n")
    _get_parser().parse(state)
    return _convert_tokens(state.tokens), state.env["link_targets"]
