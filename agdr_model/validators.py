"""Checks for the schema's `date-time` and `uri` formats. Pydantic's own types would rewrite the text."""

import re
lazy from datetime import date
lazy from decimal import Decimal
lazy from ipaddress import IPv6Address

_MINUTES_PER_DAY = 1440
_DATE_TIME = (
    r"(?a)(\d{4})-(\d\d)-(\d\d)[Tt]([01]\d|2[0-3]):([0-5]\d):(?P<second>(?:[0-5]\d|60)(?:\.\d+)?)"
    r"(?:[Zz]|(?P<sign>[+-])(?P<offset_hours>[01]\d|2[0-3]):(?P<offset_minutes>[0-5]\d))"
)
_URI_CHAR = r"[\w.~!$&'()*+,;=%-]"
_URI = (
    r"(?a)[A-Za-z][A-Za-z\d+.-]*:"
    rf"(?://(?:(?:{_URI_CHAR}|:)*+@)?"
    rf"(?:\[(?:(?P<ipv6>[\dA-Fa-f:.]+)|[vV][\dA-Fa-f]+\.[\w.~!$&'()*+,;=:-]+)\]|{_URI_CHAR}*+)"
    r"(?::\d*)?(?![^/?#])|(?!//))"
    rf"(?:{_URI_CHAR}|[:@/?])*+(?:#(?:{_URI_CHAR}|[:@/?])*+)?"
)


def parse_rfc3339(text: str) -> tuple[int, Decimal] | None:
    """Return the UTC minute and the second of an RFC 3339 timestamp, or None if `text` is invalid."""
    match = re.fullmatch(_DATE_TIME, text)
    if not match:
        return None
    year, month, day, hour, minute = map(int, match.groups()[:5])
    try:
        day_number = date(year, month, day).toordinal()
    except ValueError:
        return None
    utc_minute = day_number * _MINUTES_PER_DAY + hour * 60 + minute
    if match["sign"]:
        offset = int(match["offset_hours"]) * 60 + int(match["offset_minutes"])
        utc_minute += -offset if match["sign"] == "+" else offset
    second = Decimal(match["second"])
    # A leap second is valid only in the last minute of a UTC day.
    if second >= 60 and (utc_minute + 1) % _MINUTES_PER_DAY:
        return None
    return utc_minute, second


def is_uri(text: str) -> bool:
    """Return whether `text` is an absolute RFC 3986 URI."""
    match = re.fullmatch(_URI, text)
    if not match or re.search(r"%(?![0-9A-Fa-f]{2})", text):
        return False
    try:
        IPv6Address(match["ipv6"] or "::")
    except ValueError:
        return False
    return True
