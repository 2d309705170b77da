"""Writes users' text so that it cannot control a terminal."""

import os
import re
import sys
from typing import TextIO

_CONTROL_CHARACTER = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"


def escape_control_characters(text: str) -> str:
    """Return `text` as one line, with control characters as escape sequences."""
    return (
        text if text.isprintable() else re.sub(_CONTROL_CHARACTER, lambda match: repr(match[0])[1:-1], text)
    )


def escape_lines(text: str) -> str:
    return "\n".join(map(escape_control_characters, text.replace("\r\n", "\n").split("\n")))


def write_output(text: str) -> None:
    sys.stdout.write(escape_lines(text) if sys.stdout.isatty() else text)


def supports_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")
