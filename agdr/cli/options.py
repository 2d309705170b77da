"""The options that several commands share."""

from collections.abc import Sequence
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import create_usage_error
lazy from ..conversion.fills import Fills, parse_fills
lazy from ..settings import Settings

FORMAT_NAMES = "json, jsonl, agdr (or md), quickref, owned, lifecycle, nygard, adr-tools or madr"

Paths = Annotated[list[str], Argument(metavar="PATH...", help="Files or directories. A - is standard input.")]
LogPaths = Annotated[
    list[str] | None,
    Argument(metavar="[PATH]...", help="Files or directories. The default is the project's log."),
]
RecordId = Annotated[str, Argument(metavar="ID", help="The record: 7, 0007, AgDR-0007, or its file's name.")]
Directory = Annotated[
    str | None, Option("--dir", metavar="DIR", help="The log's directory. By default it is found.")
]
Keep = Annotated[
    Literal["all", "content", "none"],
    Option(
        metavar="all|content|none",
        help="What to keep beside the fields: formatting and content, content alone, or nothing.",
    ),
]
Fill = Annotated[
    list[str] | None,
    Option(metavar="KEY=VALUE", help="Supply a missing value; timestamp=git asks git. It can be repeated."),
]
Partial = Annotated[bool, Option("--partial", help="Accept incomplete records.")]
FindingFormat = Annotated[
    Literal["text", "json", "github", "sarif"],
    Option("--format", metavar="text|json|github|sarif", help="How to print the findings."),
]
Strict = Annotated[bool, Option("--strict", help="Treat warnings as errors.")]
Ignore = Annotated[
    list[str] | None, Option(metavar="CODE", help="Omit the findings with this code. It can be repeated.")
]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Print every finding, and name the skipped files.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")]
Dialect = Annotated[str | None, Option(metavar="NAME", help="The dialect of a new log. The default is agdr.")]
RowFormat = Annotated[
    Literal["table", "json"],
    Option("--format", metavar="table|json", help="Print lines of text, or JSON with the metadata."),
]
StatusFilter = Annotated[
    str | None, Option("--status", metavar="STATUS", help="Keep the records with this status.")
]
InForce = Annotated[bool, Option("--in-force", help="Keep the decisions that hold now.")]
Since = Annotated[str | None, Option(metavar="DATE", help="Keep the records of this date or later.")]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="KEY=VALUE", help="Keep the records with this metadata, such as tags=api. It can be repeated."
    ),
]
Limit = Annotated[int | None, Option(metavar="N", help="Print at most this many records.")]


def parse_fill_pairs(pairs: Sequence[str] | None) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise create_usage_error(f"--fill takes KEY=VALUE, not {pair}")
    return {key: value for key, _, value in (pair.partition("=") for pair in pairs or ())}


def combine_fills(pairs: Sequence[str] | None, settings: Settings) -> Fills:
    """Return the fills of the settings under those of the command line."""
    return parse_fills(settings.fill, settings.registry).override_with(
        parse_fills(parse_fill_pairs(pairs), settings.registry)
    )
