"""Parses and formats references to other records."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple
lazy from urllib.parse import quote, unquote

from agdr_model.identifiers import (
    MARKDOWN_SUFFIXES,
    get_digits,
    get_number_text,
    get_record_name,
    get_stem,
    is_record_id,
    parse_file_name,
)
from agdr_model.json_values import iterate_scalars

from ..syntax.link_rewriter import INLINE_LINK, format_link_path
from ..vocabulary.vocabulary import Vocabulary

_SLUG = r"(?:-[\w.-]*\w)?"
_REFERENCE = rf"{INLINE_LINK}|(?P<name>(?:(?i:ag?dr)[-_ ]?#?)?[0-9]+{_SLUG})(?![A-Za-z0-9_])"
_LOOSE_REFERENCE = (
    r"\[\[(?:[^\[\]|#]*/)?(?P<wiki>[^\[\]|#/]+)[^\[\]]*\]\]"
    rf"|\[?(?P<name>(?:[A-Z]+-){{0,2}}(?i:[a-z]{{0,2}}dr|dec)[-_ ‑]?[0-9]+{_SLUG})\]?"
)
_MAX_ID_LENGTH = 20


class LinkTarget(NamedTuple):
    """Another record of the log: its path relative to the linking record, and its title."""

    file: str
    title: str


def match_reference(text: str, position: int, vocabulary: Vocabulary) -> tuple[str, int] | None:
    """Return the id or file stem that the reference at `position` names, and the reference's end."""
    if match := re.compile(_REFERENCE).match(text, position):
        target = _get_named_target(match["name"]) if match["name"] else _get_linked_target(match, vocabulary)
    elif vocabulary.has_loose_rules and (match := re.compile(_LOOSE_REFERENCE).match(text, position)):
        name = match["wiki"] or match["name"].replace("‑", "-")
        target = parse_file_name(name).id or (name if parse_file_name(name).date else None)
    else:
        return None
    return (target, match.end()) if target else None


def _get_named_target(name: str) -> str | None:
    file_name = parse_file_name(name.replace("#", ""))
    return file_name.id or (get_stem(name) if file_name.slug else None)


def _get_linked_target(match: re.Match[str], vocabulary: Vocabulary) -> str | None:
    path = PurePosixPath(unquote(match["url"].partition("#")[0].partition(' "')[0].strip("<>")))
    labelled_id = parse_file_name(match["label"]).id if match["label"][:1] in "Aa" else None
    is_external = "://" in match["url"]
    if not vocabulary.has_loose_rules:
        if path.suffix != ".md":
            return labelled_id
        file_name = parse_file_name(path.name)
        return (not file_name.series and file_name.id) or labelled_id or (None if is_external else path.stem)
    if path.suffix not in MARKDOWN_SUFFIXES:
        return labelled_id or (None if is_external or path.suffix else parse_file_name(path.name).id)
    name = get_record_name(path)
    return parse_file_name(name).id or labelled_id or (None if is_external else name)


def find_link_urls(values: Iterable[object], vocabulary: Vocabulary) -> dict[str, str]:
    """Return, by target, the URL of each link in the metadata `values` that has a directory or a host."""
    urls: dict[str, str] = {}
    for text in (text for value in values for text in iterate_scalars(value) if "](" in text):
        for match in re.finditer(INLINE_LINK, text):
            url = unquote(match["url"].partition("#")[0].strip("<>")).removeprefix("./")
            if (
                "/" in url
                and url.endswith(MARKDOWN_SUFFIXES)
                and (target := _get_linked_target(match, vocabulary))
            ):
                urls.setdefault(target, url)
    return urls


def remove_link_targets(markdown: str) -> str:
    return re.sub(r"\]\([^()]*\)", "]", markdown)


def can_format_link(target: str) -> bool:
    if is_record_id(target):
        return len(target) < _MAX_ID_LENGTH
    return bool(re.fullmatch(r"[a-z0-9.-]+", target) and parse_file_name(target).date)


def format_link(target: str, link_format: str, link_targets: Mapping[str, LinkTarget], date: str = "") -> str:
    """Return a reference in `link_format`, or a bare number if that needs an unknown file or title."""
    if not is_record_id(target):
        return f"[{target}]({quote(target)}.md)"
    if target not in link_targets and re.search(r"\{(?:file|stem|title)\}", link_format):
        link_format = "ADR-{digits}"
    file, title = link_targets.get(target, LinkTarget("", ""))
    # A link gives the number by its file's name, or else by its label.
    if file and parse_file_name(get_record_name(PurePosixPath(file))).id != target:
        link_format = (
            "[ADR-{digits}]({file})"
            if "{file}" in link_format
            else link_format.replace("{stem}", "ADR-{digits}")
        )
    if "[" in link_format:
        title = title.replace("[", "(").replace("]", ")")
    return link_format.format(
        digits=get_digits(target),
        number=get_number_text(target),
        file=format_link_path(file),
        stem=get_record_name(PurePosixPath(file)),
        title=title,
        date=date,
    ).removesuffix(" ()")
