"""Which file names are those of records, and which of templates or indexes."""

import re
from pathlib import Path

from agdr_md import DialectRegistry
from agdr_model.identifiers import get_number, get_record_name, parse_file_name

from ..formats import (
    JSON,
    get_suffix_format,
)
from .paths import has_own_directory


def is_template_name(name: str, registry: DialectRegistry) -> bool:
    """Return whether the file stem `name` is a template's. "0007-email-template" is a record's."""
    file_name = parse_file_name(name)
    words = re.findall(r"[^\W_]+", file_name.slug.lower())
    is_zero = file_name.id is not None and get_number(file_name.id) == 0
    if (
        (file_name.id or file_name.date)
        and not is_zero
        and len(words) > 1
        and not {"adr", "madr", "agdr"} & set(words)
    ):
        return False
    text = " ".join(word for word in words if not re.fullmatch(r"x+|n+|y+|mm|dd|[a-z]{0,2}drs?|v?\d+", word))
    is_placeholder_name = bool(re.match(r"(?i)(?:[a-z]+-|0+-)?(?:xxx+|nnn+|yyyy)", name))
    if not text:
        return is_placeholder_name
    if is_placeholder_name:  # "xxxx-use-redis" is a draft that has no number yet
        subject_words = registry.vocabulary.get_words("template", "template_qualifiers", "placeholder_slugs")
        return any(subject_words.find_all(text))
    has_template_word = any(registry.vocabulary.get_words("template").find_all(text))
    return has_template_word and (
        (is_zero and len(words) < 3)
        or registry.vocabulary.get_words("template", "template_qualifiers").covers_text(text)
    )


def is_record_name(path: Path, registry: DialectRegistry) -> bool:
    """Return whether the Markdown at `path` may be a record: it is no template, index or RFC."""
    name = get_record_name(path)
    file_name = parse_file_name(name)
    if re.match(r"(?i)rfc-\d", name) or is_template_name(name, registry):
        return False
    is_numbered = file_name.date or (file_name.id and get_number(file_name.id))
    return bool(
        is_numbered or has_own_directory(path) or file_name.slug not in registry.vocabulary.get_words("index")
    )


def is_json_record_name(path: Path) -> bool:
    """Return whether the name of `path` alone shows that it is a record's JSON."""
    is_numbered_json = get_suffix_format(path) == JSON and parse_file_name(get_record_name(path)).id
    return bool(is_numbered_json) or path.name.endswith(".agdr.json")
