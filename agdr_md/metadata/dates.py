"""Parses dates and times as people write them."""

import re

from agdr_model.validators import parse_rfc3339

from ..vocabulary.vocabulary import Vocabulary

MIDNIGHT = "T00:00:00Z"
_ISO_DATE = r"(?a)(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?=T\d|(?![\w:]|[-/.]\d))"
_NUMERIC_DATE = r"(?a)(?P<day>\d\d?)(?P<separator>[./-])(?P<month>\d\d?)(?P=separator)(?P<year>\d{4})\b"
_WORDED_DATES = (
    r"(?i)(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?[ -](?P<month>[a-z]{3,9}),?[ -](?P<year>[0-9]{4})\b",
    r"(?i)(?P<month>[a-z]{3,9})\.? (?P<day>[0-9]{1,2})(?:st|nd|rd|th)?,?[ -](?P<year>[0-9]{4})\b",
)
_LOOSE_DATES = (
    # 2024年1月2日, 2024년 1월 2일, 2024. 1. 2, and dashes other than the hyphen
    r"(?P<year>[0-9]{4}) ?[年년.‑–] ?(?P<month>[0-9]{1,2}) ?[月월.‑–] ?"
    r"(?P<day>[0-9]{1,2})(?![0-9])(?: ?[日일])?",
    r"(?P<year>20[0-9]{2})(?P<month>[01][0-9])(?P<day>[0-3][0-9])\b",
    r"(?P<year>[0-9]{4})[- ](?P<month>[^\W\d]{3,12})[- ](?P<day>[0-9]{1,2})\b",
    r"(?a)(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?=:\s|:$)",
    # 1er mars 2024, 3. März 2024, 3 de marzo de 2024
    r"(?P<day>[0-9]{1,2})(?:[^\W\d]{1,2}|\.)?[ /-](?:\w\w )?(?P<month>[^\W\d]{3,12})\.?,?[ /-](?:\w{2,3} )?"
    r"(?P<year>[0-9]{4})(?![0-9])(?: ?[гr]\.)?",
)
# 15/12/22, but not 05/12/22, whose order is unknown
_SHORT_YEAR_DATE = r"(?a)((?:1[3-9]|[23]\d)([./])\d\d\2)([0-3]\d)\b(?![./]\d)"
_TIME = (
    r"(?a)(?:T|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d+)?)?"
    r"(?i: ?(?P<meridiem>[ap])\.?m\b\.?)?(?P<utc> ?(?:Z|UTC|GMT))?"
    r"(?: ?(?P<sign>[+-])(?P<offset_hours>\d\d?)(?::?(?P<offset_minutes>\d\d))?)?"
)
# CST, IST, BST and others name several zones each, and are not read.
_OFFSET_BY_ZONE = {
    "PST": "-08:00", "PDT": "-07:00", "MST": "-07:00", "MDT": "-06:00", "CDT": "-05:00", "EST": "-05:00",
    "EDT": "-04:00", "BRT": "-03:00", "CET": "+01:00", "CEST": "+02:00", "MEZ": "+01:00", "MESZ": "+02:00",
    "EET": "+02:00", "EEST": "+03:00", "MSK": "+03:00", "SGT": "+08:00", "HKT": "+08:00", "JST": "+09:00",
    "KST": "+09:00", "AEST": "+10:00", "AEDT": "+11:00", "NZST": "+12:00", "NZDT": "+13:00",
}  # fmt: skip
_MAX_SEARCH_OFFSET = 100


def parse_date(text: str, vocabulary: Vocabulary, *, day_first: bool = False) -> tuple[str | None, int]:
    """Return the timestamp that `text` starts with, and its end. Without a zone it is UTC.

    A date such as 01/02/2024 is ambiguous, and is read only with `day_first`.
    """
    if len(text) > len(MIDNIGHT) + 9 and parse_rfc3339(text):
        return text, len(text)
    if vocabulary.has_loose_rules and (short := re.match(_SHORT_YEAR_DATE, text)):
        return parse_date(f"{short[1]}20{short[3]}", vocabulary)[0], short.end()
    patterns = (
        _ISO_DATE,
        _NUMERIC_DATE,
        *_WORDED_DATES,
        *(_LOOSE_DATES if vocabulary.has_loose_rules else ()),
    )
    match = next((match for pattern in patterns if (match := re.match(pattern, text))), None)
    if not match:
        return None, 0
    day = int(match["day"])
    month = (
        int(match["month"])
        if match["month"].isdecimal()
        else vocabulary.month_numbers.get(match["month"].lower(), 0)
    )
    if match.re.pattern == _NUMERIC_DATE:
        if month > 12:
            month, day = day, month
        elif match["separator"] != "." and day != month and day <= 12 and not day_first:
            return None, 0
    time, end = _parse_time(text, match.end(), vocabulary)
    timestamp = f"{match['year']}-{month:02}-{day:02}{time}"
    return (timestamp, end) if parse_rfc3339(timestamp) else (None, 0)


def _parse_time(text: str, position: int, vocabulary: Vocabulary) -> tuple[str, int]:
    """Return the time at `position` and its end: midnight if there is none, empty if it is unreadable."""
    match = position < len(text) and re.compile(_TIME).match(text, position)
    if not match:
        return "" if text.startswith("T", position) else MIDNIGHT, position
    rest = text[match.end() :]
    hour = int(match["hour"])
    zone, end = "Z", match.end()
    if match["sign"]:
        zone = f"{match['sign']}{match['offset_hours']:0>2}:{match['offset_minutes'] or '00'}"
    elif not match["utc"] and (zone_name := re.match(r" ?\(?([A-Z]{2,5})\b(?<!UTC)\)?", rest)):
        zone = _OFFSET_BY_ZONE.get(zone_name[1], "") if vocabulary.has_loose_rules else ""
        end += zone_name.end()
    if not zone or re.match(r"[\w:]|[-/.]\d", rest) or (match["meridiem"] and not 0 < hour <= 12):
        return "", position
    if match["meridiem"]:
        hour = hour % 12 + (12 if match["meridiem"] in "pP" else 0)
    return f"T{hour:02}:{match['minute']}{match['second'] or ':00'}{zone}", end


def find_date(text: str, vocabulary: Vocabulary, *, day_first: bool = False) -> str | None:
    """Return the first timestamp that starts within the first 100 characters of `text`."""
    has_short_date = vocabulary.has_loose_rules and re.fullmatch(_SHORT_YEAR_DATE, text.strip())
    if not has_short_date and not re.search(r"[0-9]{4}", text[: 2 * _MAX_SEARCH_OFFSET]):
        return None
    for word in re.finditer(r"(?<![A-Za-z0-9_/.#-])(?<!\]\()\w", text[:_MAX_SEARCH_OFFSET]):
        timestamp, _ = parse_date(text[word.start() : word.start() + 60], vocabulary, day_first=day_first)
        if timestamp:
            return timestamp
    return None
