"""Plain text to Markdown that parses back to it, escaped only where it would be misread."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial

from .entities import ENTITY, decode_entity, encode_entities

_INVISIBLE = r"\x01-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ufeff"
_URL_CHARACTER = rf"(?:[\w.~:/?#@!$'+,;=%-]|(?!{ENTITY})&)"
_SPECIAL = (
    rf"(?<!!)\[(?P<label>(?!\^)[^\[\]\n]+)\]"
    r"\((?P<target>(?!(?i:javascript|vbscript|data|file):)"
    rf"(?:{_URL_CHARACTER}|\({_URL_CHARACTER}*+\))++(?: \"[\w .,:-]*\")?)\)"
    rf"|(?P<url>(?<![A-Za-z])(?i:https?|ftp)://{_URL_CHARACTER}++)"
    r"|(?<![^\W_])www\."
    rf"|{ENTITY}|\*+|_+|~+|[`\[|{_INVISIBLE}]|\\(?![A-Za-z0-9])|\\(?=[A-Za-z]{{3,5}}://)"
    r"|<(?=[A-Za-z/!?]|[^\s<]{1,200}@)"
)
_POSSIBLY_SPECIAL = rf"[\\`*_~\[<&|{_INVISIBLE}]"
_BLOCK_START = (
    r"(?m)^(?:(\d{1,9})(?=[.)](?:[ \t]|\\?$))"
    r"|(?=#{1,6}(?:[ \t]|$)|>|[-+*](?:[ \t]|$)|[-=_*|:][-=_*|: \t]*$|~~~))"
)
_OUTER_WHITESPACE = r"^\s+|(?<!\s)\s+\Z"
_POSSIBLE_LINK = r"(?m)\][(\[:]|\[[\^!]|^\[[ xX]\]"
_POSSIBLE_STRIKETHROUGH = r"~[^~]*+(?<! )~"
# Whitespace beside a line break stays an entity, and so does a break at either end.
_INNER_NEWLINE = r"(?<=[^\s;])&#10;(?=[^\s&])|(?<=;)(?<!&#10;)&#10;(?=[^\s&])"

_compile: Callable[[str], re.Pattern[str]] = cache(re.compile)


def escape_first_character(markdown: str) -> str:
    """Return `markdown` with its first letter or digit as an entity, so that no keyword rule matches it."""
    pattern = rf"({ENTITY})|(\\?)([^\W_])"
    return re.sub(
        pattern, lambda match: match[1] or match[2] * 2 + encode_entities(match[3]), markdown, count=1
    )


def escape_inline(text: str, *, in_cell: bool = False, escape_all: bool = False) -> str:
    """Return `text` as one line of Markdown. `escape_all` escapes every `*`, `_`, `~` and `[`."""
    has_outer_whitespace = text[:1].isspace() or text[-1:].isspace()
    if has_outer_whitespace or _compile(_POSSIBLY_SPECIAL).search(text):
        text = _compile(_SPECIAL).sub(partial(_escape_match, in_cell=in_cell, escape_all=escape_all), text)
    if has_outer_whitespace:
        text = re.sub(_OUTER_WHITESPACE, lambda whitespace: encode_entities(whitespace[0]), text)
    return text


def _escape_match(match: re.Match[str], *, in_cell: bool, escape_all: bool) -> str:
    text, token = match.string, match[0]
    if label := match["label"]:
        label = escape_inline(label, in_cell=in_cell, escape_all=True)
        return f"[{label}]({match['target']})"
    if match["url"]:
        needs_brackets = _is_url_continued(text, match.end()) or re.search(r"[\W_]_|_[\W_]|_$|~~", token)
        return f"<{token}>" if needs_brackets else token
    if token == "www.":
        return "www\\." if _is_url_continued(text, match.end()) else token
    if token[0] == "&":
        return token if decode_entity(token) == token else "\\" + token
    if token[0] in "*_" and _is_inert_delimiter(match):
        return token
    if token[0] in "*_~[":
        is_active = escape_all or _has_active_delimiter(text, token[0])
        return "".join(["\\" + character for character in token]) if is_active else token
    if token == "|":
        return "\\|" if in_cell else token
    return "\\" + token if token in "`\\<" else encode_entities(token)


def _is_inert_delimiter(match: re.Match[str]) -> bool:
    text, start, end = match.string, match.start(), match.end()
    previous, following = text[start - 1 : start], text[end : end + 1]
    if previous == following == " ":
        return len(text) - len(text.lstrip()) < start and end < len(text.rstrip())
    return text[start] == "_" and previous.isalnum() and following.isalnum()


@lru_cache(maxsize=8)
def _has_active_delimiter(text: str, character: str) -> bool:
    if character in "*_":
        return text.count(character) > 1
    return bool(re.search(_POSSIBLE_STRIKETHROUGH if character == "~" else _POSSIBLE_LINK, text))


def _is_url_continued(text: str, position: int) -> bool:
    """Return whether GitHub's autolink, which ends at a space, would include an escape after `position`."""
    word = text[position : position + 500].partition(" ")[0]
    text_end = len(text.rstrip())
    return bool(_compile(_POSSIBLY_SPECIAL).search(word)) or position + len(word) >= text_end < len(text)


def escape_block(text: str, indent: str = "", *, escape_all: bool = False) -> str:
    """Return `text` as a paragraph or item. A newline becomes a hard break followed by `indent`."""
    markdown = escape_inline(text, escape_all=escape_all)
    if "\n" in text:
        markdown = re.sub(_INNER_NEWLINE, _replace_with_hard_break, markdown)
    return escape_block_start(markdown).replace("\n", "\n" + indent)


def _replace_with_hard_break(match: re.Match[str]) -> str:
    preceding_text = match.string[max(0, match.start() - 64) : match.start()]
    is_escaped = (len(preceding_text) - len(preceding_text.rstrip("\\"))) % 2
    return match[0] if is_escaped else "\\\n"


def escape_block_start(markdown: str) -> str:
    """Return `markdown` such that no line starts a heading, a list, a quote or a table."""
    return _compile(_BLOCK_START).sub(r"\1\\", markdown)


def escape_heading(text: str, *, escape_all: bool = False) -> str:
    markdown = escape_inline(text, escape_all=escape_all)
    unclosed = markdown.rstrip("#")
    if unclosed != markdown and (not unclosed or unclosed[-1] in " \t"):
        return f"{unclosed}\\{markdown[len(unclosed) :]}"
    return markdown


def escape_label(text: str) -> str:
    """Return `text` for a link's label in a table cell, where nothing may become a link."""
    parts = re.split(r"([\[\]])", text)
    escaped_parts = []
    for part in parts:
        if part in ("[", "]"):
            escaped_parts.append("\\" + part)
        else:
            escaped = escape_inline(part, in_cell=True, escape_all=len(parts) > 1)
            escaped_parts.append(re.sub(r"^&#32;|&#32;$", " ", escaped))
    return "".join(escaped_parts)


def format_code_block(code: str, info: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{fence}{info}\n{code}\n{fence}"
