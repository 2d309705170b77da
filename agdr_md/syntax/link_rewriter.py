"""Finds and rewrites the relative links of a Markdown text, outside code."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
lazy from urllib.parse import quote

from agdr_model.identifiers import MARKDOWN_SUFFIXES

INLINE_LINK = r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\])*+)\]\((?P<url>(?:[^()]|\([^()]*\))*+)\)"
REFERENCE_LABEL = r"\[((?:[^\[\]\\]|\\.){1,999})\]"
_CODE = (
    r"^[ \t>]*+(?P<fence>```++|~~~++)(?s:.*?)(?:^[ \t>]*+(?P=fence)|\Z)"
    r"|(?P<ticks>`++)[^\n]{1,999}?(?P=ticks)(?!`)"
)
_LINK = (
    r"(?m)(?=[`\[\]]|^|src|href|poster)"  # rejects most positions at once
    rf"(?:{_CODE}"
    r"|\[\[(?P<wiki>[^\[\]\n|#\\]++)(?=[^\[\]\n]*\]\](?!\())"  # [[path]]
    r"|srcset=\"(?P<srcset>[^\"\n]*)\""
    r"|(?:\[(?P<label>[^\[\]\n]*)\]\(|\]\("  # [label](path)
    r"|^ {0,3}\[(?!\^)[^\]\n]+\]:[ \t]*"  # [label]: path
    r"|(?P<quote>(?:href|src|poster)=[\"'])|(?:href|src)=)"  # href="path", src=path
    # The path, which is neither absolute nor a URL.
    r"(?P<bracket><)?(?P<path>(?!/)(?(bracket)[^\n<>#?:]++|(?(quote)[^\n<>#?:\"']++|[^\s()<>#?:\"]++)))(?!:))"
)
_POSSIBLE_LINK = r"\]\((?!https?:|#)|\]:|=[\"']|src=|href=|\[\["


class FileLink(NamedTuple):
    """`path` is as typed. A wikilink's path has no suffix and is not relative to a directory."""

    path: str
    label: str = ""
    is_wikilink: bool = False


def remove_code(markdown: str) -> str:
    """Return `markdown` with code and comments replaced by a backtick, on the same lines."""
    pattern = rf"(?m){_CODE}|<!--(?s:.*?)(?:-->|\Z)"
    return re.sub(pattern, lambda match: "`" + "\n" * match[0].count("\n"), markdown)


def find_record_links(markdown: str) -> Iterator[tuple[str, int]]:
    """Yield the path and the offset of each relative link to a Markdown file."""
    if any(suffix in markdown for suffix in MARKDOWN_SUFFIXES):
        for match in re.finditer(_LINK, markdown):
            if (match["path"] or "").endswith(MARKDOWN_SUFFIXES):
                yield match["path"], match.start()


def rewrite_links(markdown: str, rewrite: Callable[[FileLink], FileLink]) -> str:
    """Return `markdown` with each relative link replaced by the result of `rewrite`."""

    def replace_match(match: re.Match[str]) -> str:
        if match["wiki"]:
            return "[[" + rewrite(FileLink(match["wiki"], is_wikilink=True)).path
        if match["srcset"]:
            pattern = r"(?:^|(?<=,))(\s*+)(?!/|\w+:)([^\s,]+)"
            paths = re.sub(pattern, lambda item: item[1] + rewrite(FileLink(item[2])).path, match["srcset"])
            return f'srcset="{paths}"'
        if not match["path"]:
            return match[0]
        link = rewrite(FileLink(match["path"], match["label"] or ""))
        prefix = match[0][: match.start("path") - match.start()]
        if match["label"]:
            prefix = prefix.replace(match["label"], link.label, 1)
        return prefix + link.path

    return re.sub(_LINK, replace_match, markdown) if re.search(_POSSIBLE_LINK, markdown) else markdown


def format_link_path(path: str) -> str:
    """Return `path` as a link destination, percent-encoded only where Markdown requires it."""
    return re.sub(r"[\s()%#<>|\\\[\]]", lambda match: quote(match[0]), path)
