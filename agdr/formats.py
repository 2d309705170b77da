"""The names of the formats, and reading a text in any of them."""

import re
from pathlib import PurePath

from agdr_md import DEFAULT_NAME, Dialect, DialectRegistry
from agdr_model.findings import format_excerpt
from agdr_model.identifiers import MARKDOWN_SUFFIXES
lazy from agdr_json import read_json
lazy from agdr_md import Document, decode_document, parse_document

from .errors import create_usage_error

JSON, JSON_LINES = JSON_FORMATS = ("json", "jsonl")
MARKDOWN = "md"  # AgDR Markdown as a format's name; any dialect as a suffix's format
_JSON_START = r'\ufeff?\s*(?:\{\s*(?:["\'}]|/(?!\*)|\w+:|\Z)|\[\s*\{)'


def resolve_format_name(name: str, registry: DialectRegistry) -> str:
    """Return the canonical name of a format. Raise `AgdrError` if there is no such format."""
    if name == MARKDOWN:
        return DEFAULT_NAME
    names = [*JSON_FORMATS, *registry.names]
    if name not in names:
        raise create_usage_error(
            f"{format_excerpt(name)} is not a format", f"the formats are {', '.join(names)} and md"
        )
    return name


def resolve_dialect(name: str, registry: DialectRegistry) -> Dialect:
    if name in JSON_FORMATS:
        raise create_usage_error(
            f"{name} is not a Markdown dialect", f"the dialects are {', '.join(registry.names)}"
        )
    return registry.get_dialect(resolve_format_name(name, registry))


def get_suffix_format(path: PurePath) -> str | None:
    suffix = path.suffix.lower()
    if suffix in MARKDOWN_SUFFIXES:
        return MARKDOWN
    return suffix[1:] if suffix[1:] in JSON_FORMATS else None


def is_json_text(text: str, path: PurePath | None = None, format_name: str | None = None) -> bool:
    known_format = format_name or (path and get_suffix_format(path))
    return known_format in JSON_FORMATS if known_format else bool(re.match(_JSON_START, text))


def parse_text(
    text: str, path: PurePath | None, format_name: str | None, registry: DialectRegistry, first_line: int = 1
) -> Document:
    """Read one record. Without `format_name` the format is detected."""
    if is_json_text(text, path, format_name):
        return decode_document(*read_json(text, first_line))
    return parse_document(
        text, path, resolve_dialect(format_name, registry) if format_name else None, registry
    )
