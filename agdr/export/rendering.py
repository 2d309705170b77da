"""Renders a record's body as sanitised HTML."""

import base64
import html
import re
import zlib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

import mistune
import nh3

from agdr_md import WriteOptions, normalize_phrase, remove_frontmatter, write_markdown
from agdr_model import limits
from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError

from ..io.paths import IMAGE_SUFFIXES, get_record_key, get_relative_path, is_inside
from ..log.catalog import LogEntry

IMAGE_DIRECTORY = "images"
_MAX_IMAGE_BYTES = 20 << 20
_ATTRIBUTES = {
    "a": {"href", "title"}, "img": {"src", "alt", "title", "width", "height"}, "ol": {"start"},
    "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}, "details": {"open"},
    "li": {"id"}, "sup": {"id"},
}  # fmt: skip
_TAGS = nh3.ALLOWED_TAGS - {"area", "map", "header", "footer", "nav", "aside", "article"}
# Tags that are markup, even though the sanitiser removes some of them.
_KNOWN_TAGS = nh3.ALLOWED_TAGS | {"picture", "source", "section", "font", "input", "tfoot"}
_WIKI_SCHEME = "wikilink/"
_WIKILINK = r"(`+)[^`]*\1|\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\\?\|([^\[\]\n]+))?\]\]"
_HEADING = r"<h([1-6])>(.*?)</h\1>"
_INLINE_TAG = r"</?(?:a|code|del|em|strong)\b[^<>]*>"


class Heading(NamedTuple):
    anchor: str
    text: str


@dataclass
class RenderedBody:
    """A large log's bodies are all in memory until the backlinks are known, so the HTML is compressed."""

    compressed_html: bytes = zlib.compress(b"")
    headings: list[Heading] = field(default_factory=list)
    linked_pages: set[str] = field(default_factory=set)
    images: dict[str, Path] = field(
        default_factory=dict
    )  # the source of each copied image, by its path in the site

    @property
    def html(self) -> str:
        return zlib.decompress(self.compressed_html).decode()


def extract_search_text(safe_html: str) -> str:
    text = re.sub(r"<[^<>]*>", " ", re.sub(_INLINE_TAG, "", safe_html))
    return " ".join(html.unescape(text).split())


@cache
def _get_markdown_renderer() -> mistune.Markdown:
    return mistune.create_markdown(
        escape=False, plugins=["table", "strikethrough", "url", "footnotes", "speedup"]
    )


@dataclass(frozen=True)
class BodyRenderer:
    """`pages` has each record's page by `get_record_key`, and `pages_by_stem` by its file's stem."""

    project_root: Path
    pages: Mapping[str, str]
    pages_by_stem: Mapping[str, str]

    def render_body(self, entry: LogEntry) -> RenderedBody:
        body = RenderedBody()
        try:
            markdown = _read_markdown(entry)
            unsafe_html = str(
                _get_markdown_renderer()(
                    re.sub(_WIKILINK, self._replace_wikilink, markdown) if "[[" in markdown else markdown
                )
            )
        except AgdrError as error:
            unsafe_html = f"<p>This record cannot be read: {html.escape(error.findings[0].message)}</p>"
        except RecursionError:
            unsafe_html = f"<pre>{html.escape(markdown)}</pre>"

        def filter_attribute(tag: str, attribute: str, value: str) -> str | None:
            if attribute == "id":
                return value if re.fullmatch(r"fn(?:ref)?-\d+", value) else None  # of a footnote
            if attribute == "href":
                return self._resolve_link(entry, value, body)
            return self._resolve_image(entry, value, body) if attribute == "src" else value

        # A remote image would tell its host about every reader, so it becomes a link.
        unsafe_html = re.sub(
            r'<img src="(https?://[^"]*)" alt="([^"]*)"[^<>]*>',
            lambda match: f'<a href="{match[1]}">{match[2] or "image"}</a>',
            unsafe_html,
        )
        # `List<String>` is text. The sanitiser would remove it as an unknown tag.
        unsafe_html = re.sub(
            r"<(?=/?([A-Za-z][\w-]*))",
            lambda match: "<" if match[1].lower() in _KNOWN_TAGS else "&lt;",
            unsafe_html,
        )
        unsafe_html = re.sub(
            r"(<li>(?:<p>)?)\[([ xX])\] ",
            lambda match: match[1] + ("☐ " if match[2] == " " else "☑ "),
            unsafe_html,
        )
        safe_html = nh3.clean(
            unsafe_html,
            tags=_TAGS,
            attributes=_ATTRIBUTES,
            attribute_filter=filter_attribute,
            url_schemes={"http", "https", "mailto"},
            link_rel="noopener noreferrer",
        )
        safe_html = re.sub(_HEADING, partial(_add_anchor, body, Counter()), safe_html)
        body.compressed_html = zlib.compress(safe_html.encode(errors="replace"), level=1)
        return body

    def _replace_wikilink(self, match: re.Match[str]) -> str:
        stem = (match[2] or "").rpartition("/")[2]
        return (
            f"[{match[3] or stem}]({_WIKI_SCHEME}{quote(stem)})" if stem in self.pages_by_stem else match[0]
        )

    def _resolve_link(self, entry: LogEntry, url: str, body: RenderedBody) -> str | None:
        """Return the URL of a link in the site, or None if it leads to a file that the site does not have."""
        if re.match(r"(?i)#|https?://|mailto:", url):
            return url
        path, separator, fragment = url.partition("#")
        key = get_record_key(entry.path.parent / unquote(path))
        page = (
            self.pages_by_stem.get(unquote(path.removeprefix(_WIKI_SCHEME)))
            if path.startswith(_WIKI_SCHEME)
            else None
        )
        page = (
            page or self.pages.get(key) or self.pages.get(f"{key}/README") or self.pages.get(f"{key}/index")
        )
        if not page:
            return None
        body.linked_pages.add(page)
        return quote(page) + separator + fragment

    def _resolve_image(self, entry: LogEntry, url: str, body: RenderedBody) -> str | None:
        """Return the URL of an image of the project, or None for any other."""
        with suppress(OSError, ValueError):
            name = unquote(re.split("[?#]", url)[0])
            path = (
                self.project_root / name.lstrip("/") if name.startswith("/") else entry.path.parent / name
            ).resolve()
            is_image = (
                path.suffix.lower() in IMAGE_SUFFIXES
                and path.is_file()
                and path.stat().st_size <= _MAX_IMAGE_BYTES
            )
            if not is_image or not is_inside(path, self.project_root):
                return None
            if (
                path.suffix.lower() == ".svg"
            ):  # as a file of its own, an SVG could be opened and run its scripts
                return "data:image/svg+xml;base64," + base64.b64encode(path.read_bytes()).decode()
            site_path = f"{IMAGE_DIRECTORY}/{get_relative_path(path, self.project_root.resolve())}".replace(
                "/.", "/_"
            )
            body.images[site_path] = path
            return "../" + quote(site_path)
        return None


def _read_markdown(entry: LogEntry) -> str:
    """Return the record's Markdown without its frontmatter and its title, which the page shows apart."""
    if entry.is_json:
        document = entry.source.parse_document()
        text = write_markdown(
            document.record, document.extras, document.dialect, WriteOptions(partial=True)
        ).text
    else:
        text = entry.source.read_text()
    limits.check_size(text, limits.MARKDOWN_BYTES, "Markdown")
    if any(error.code == FindingCode.LIMIT_EXCEEDED for error in entry.summary.errors):
        raise AgdrError(entry.summary.errors)
    markdown = remove_frontmatter(text)
    heading = re.search(r"(?m)^#{1,3} +(.*)$", markdown)
    is_title = (
        heading and entry.title and normalize_phrase(heading[1]).endswith(normalize_phrase(entry.title)[-20:])
    )
    return markdown[: heading.start()] + markdown[heading.end() :] if heading and is_title else markdown


def _add_anchor(body: RenderedBody, anchor_counts: Counter[str], match: re.Match[str]) -> str:
    """Return the heading with GitHub's anchor. Its level is at least 2: the title is the only `h1`."""
    text = html.unescape(re.sub(r"<[^<>]*>", "", match[2]))
    anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
    anchor_counts[anchor] += 1
    if anchor_counts[anchor] > 1:
        anchor += f"-{anchor_counts[anchor] - 1}"
    level = max(2, int(match[1]))
    if level == 2:
        body.headings.append(Heading(anchor, text))
    return f'<h{level} id="{anchor}">{match[2]}</h{level}>'
