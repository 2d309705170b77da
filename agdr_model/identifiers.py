"""Record ids, the numbers in file names and titles, and slugs."""

import re
import unicodedata
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

ID_PREFIX = "AgDR-"
MAX_SLUG_LENGTH = 50
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
DIRECTORY_RECORD_STEMS = ("readme", "index", "_index")  # a record with such a name takes its directory's

_SUFFIX = re.compile(r"(?i)(?:\.agdr)?\.(?:md|markdown|mdx|json|jsonl)$")
_DATED_NAME = re.compile(
    r"(?a)(?i:adr[-_ ]?(?=....-..-|\d{8}))?((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?([0-2]\d|3[01])(?!\d)[-_. ]*"
)
_NUMBERED_NAME = re.compile(r"(?a)(?i:ag?dr[-_ ]?)?(\d{1,18})(?:[-_. ]+|$)")
# ACME-ADR-0001, ODH-ADR-Operator-0001, MADR-001, DEC-001, decision-001
_SERIES = r"(?:[A-Za-z][A-Za-z\d]*[-_]){0,3}?(?i:[a-z]{0,2}dr|dec|decision)(?:[-_][A-Za-z]+){0,2}[-_ ]?"
_PREFIXED_NAME = rf"(?a)({_SERIES})(?!(?:19|20)\d\d\b)(\d{{2,6}})(?:[-_. ]+|$)"
_TITLE_NUMBER = (
    r"(?a)(?:\[?(?i:ag?dr)[- ]?#?(\d+)\]?(?: ?[:.] *| ?[—–] ?| - | )|(\d+)\. +|(0\d+)(?::| [—–-])? +)(?=\S)"
)
_LOOSE_TITLE_NUMBER = (
    r"(?a)(?:[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f? ?)?"
    rf"(?:\[?(?:{_SERIES}(?=\d\d)|D-(?=0)|(?i:ag?dr)[-_‑– ]{{0,3}}[#\[]?)(\d{{1,6}})\]?"
    rf"|\[?(0\d{{1,5}})\]?"
    r"|(\d{1,4})\)(?= )"
    r"|(?:N[or]\.|[№#]|N[°º]) ?(\d{1,6})(?= ?[:.—–-] ))"
    r"(?![-.]?\d)(?:\s*[:：.—–|｜·-]+\s*|[\s_　]+)(?=\S)"
)


class FileName(NamedTuple):
    """The parts of a record's file name. `series` is a prefix other than ADR, with numbers of its own."""

    id: str | None
    date: str | None
    slug: str
    series: str = ""


@lru_cache(maxsize=64)
def get_stem(file_name: str) -> str:
    return _SUFFIX.sub("", file_name)


def get_record_name(path: PurePath) -> str:
    """Return the stem that names the record at `path`: its directory's name for `README.md` or `index.md`."""
    stem = get_stem(path.name)
    if stem.lower() in DIRECTORY_RECORD_STEMS and path.parent.name:
        return path.parent.name
    return stem


@lru_cache(maxsize=1024)
def parse_file_name(file_name: str) -> FileName:
    stem = get_stem(file_name)
    if match := _DATED_NAME.match(stem):
        return FileName(None, "-".join(match.groups()), stem[match.end() :])
    if match := _NUMBERED_NAME.match(stem):
        return FileName(format_id(match[1]), None, stem[match.end() :])
    if match := re.match(_PREFIXED_NAME, stem):
        return FileName(format_id(match[2]), None, stem[match.end() :], match[1].lower().rstrip("-_ "))
    return FileName(None, None, stem)


def parse_title_number(title: str, *, loose: bool = False) -> tuple[str | None, int]:
    """Return the id that `title` starts with, and the offset of the rest. `loose` accepts more forms."""
    match = re.match(_TITLE_NUMBER, title)
    if loose:
        match = re.match(_LOOSE_TITLE_NUMBER, title) or match
    if not match:
        return None, 0
    return format_id(match[match.lastindex or 1]), match.end()


def remove_own_id(title: str, record_id: str | None) -> str:
    """Return `title` without a leading `record_id`, for output that shows the id beside it."""
    if not record_id or get_number_text(record_id) not in title[:40]:
        return title
    title_id, end = parse_title_number(title, loose=True)
    return title[end:] if title_id == record_id else title


def format_id(number: str | int) -> str:
    return ID_PREFIX + str(number).zfill(4)


def is_record_id(text: str) -> bool:
    digits = get_digits(text)
    return text.startswith(ID_PREFIX) and len(digits) >= 4 and digits.isascii() and digits.isdigit()


def get_digits(record_id: str) -> str:
    return record_id.removeprefix(ID_PREFIX)


def get_number(record_id: str) -> int:
    """Return the number to compare ids by. Only the last 18 digits count, since an id has no length limit."""
    return int(get_digits(record_id)[-18:])


def get_number_text(record_id: str) -> str:
    """Return the digits of `record_id` without the zeros that `format_id` adds."""
    digits = get_digits(record_id)
    if len(digits) > 4:
        return digits
    return digits.lstrip("0") or "0"


def replace_number(text: str, record_id: str) -> str:
    """Return `text` with its first number replaced by that of `record_id`, padded to the same width."""
    number_text = get_number_text(record_id)
    return re.sub(
        "(?<![A-Za-z0-9])[0-9]+|(?<=[Dd][Rr])[0-9]+",
        lambda old: number_text.zfill(len(old[0])),
        text,
        count=1,
    )


def create_slug(title: str, max_length: int = MAX_SLUG_LENGTH, max_words: int | None = None) -> str:
    """Return the lowercase words of `title`, in any script, joined by hyphens. Latin letters lose accents."""
    text = re.sub(r"(?<=[a-z])[\u0300-\u036f]+|['’]", "", unicodedata.normalize("NFKD", title).lower())
    spaced_text = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text)
    slug = "-".join(unicodedata.normalize("NFC", spaced_text).split()[:max_words])
    if len(slug) > max_length:
        slug = slug[: max_length + 1].rpartition("-")[0] or slug[:max_length]
    return slug or "decision"
