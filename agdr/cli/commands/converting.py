"""The commands that convert records and compare their forms."""

import json
from typing import Annotated

from typer import Argument, Option

import agdr

from .. import options
from ..printer import FindingPrinter
from ..terminal import write_output


def run_convert(
    paths: options.Paths,
    *,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE|DIR", help="Where to write.")
    ] = None,
    to: Annotated[
        str | None, Option(metavar="FORMAT", help=f"The target format: {options.FORMAT_NAMES}.")
    ] = None,
    source: Annotated[
        str | None, Option("--from", metavar="FORMAT", help="The source format. By default it is detected.")
    ] = None,
    keep: options.Keep = "all",
    fill: options.Fill = None,
    partial: options.Partial = False,
    update: Annotated[
        bool, Option("--update", help="Change existing targets, keeping what only they hold.")
    ] = False,
    format: options.FindingFormat = "text",
    strict: options.Strict = False,
    ignore: options.Ignore = None,
    verbose: options.Verbose = False,
) -> None:
    """Convert records between Markdown, JSON and the ADR dialects.

    \b
    Examples:
      agdr convert AgDR-0001-use-vitest.md
      agdr convert record.agdr.json -o AgDR-0001-use-vitest.md --update
      agdr convert docs/agdr -o build/json --fill timestamp=git
      agdr convert docs/agdr --to jsonl --partial
    """
    with FindingPrinter(format, ignore, strict=strict, verbose=verbose) as printer:
        settings = printer.load_settings(paths)
        outcomes = agdr.convert_files(
            paths,
            output,
            to=to,
            source=source,
            keep=keep,
            fill=options.combine_fills(fill, settings),
            partial=partial,
            update=update,
            strict=strict,
            ignore=printer.ignored_codes,
            settings=settings,
            runner=printer.create_runner(),
        )
        printer.add_outcomes(outcomes, are_errors_fatal=True)


def run_check(
    first: Annotated[str, Argument(metavar="A", help="A record or a directory.")],
    second: Annotated[
        str | None, Argument(metavar="[B]", help="Another one. Without it, the files of A are paired.")
    ] = None,
    *,
    fill: options.Fill = None,
    format: options.FindingFormat = "text",
    strict: options.Strict = False,
    ignore: options.Ignore = None,
    verbose: options.Verbose = False,
) -> None:
    """Check that two records, or two directories of them, say the same.

    \b
    Examples:
      agdr check AgDR-0001-use-vitest.md AgDR-0001-use-vitest.agdr.json
      agdr check docs/agdr build/json --format github
    """
    with FindingPrinter(format, ignore, strict=strict, verbose=verbose, is_check=True) as printer:
        settings = printer.load_settings([first])
        report = agdr.check(
            first,
            second,
            fill=options.combine_fills(fill, settings),
            settings=settings,
            runner=printer.create_runner(),
        )
        printer.add_outcomes(report.outcomes)


def run_roundtrip(
    paths: options.Paths,
    *,
    via: Annotated[
        str | None, Option(metavar="FORMAT", help=f"The format to go through: {options.FORMAT_NAMES}.")
    ] = None,
    keep: options.Keep = "all",
    fill: options.Fill = None,
    partial: options.Partial = False,
    format: options.FindingFormat = "text",
    strict: options.Strict = False,
    ignore: options.Ignore = None,
    verbose: options.Verbose = False,
) -> None:
    """Convert there and back in memory, and report any loss.

    \b
    Examples:
      agdr roundtrip docs/agdr --partial
      agdr roundtrip docs/agdr --via madr
    """
    with FindingPrinter(format, ignore, strict=strict, verbose=verbose, is_check=True) as printer:
        settings = printer.load_settings(paths)
        outcomes = agdr.roundtrip_files(
            paths,
            via,
            keep=keep,
            fill=options.combine_fills(fill, settings),
            partial=partial,
            settings=settings,
            runner=printer.create_runner(),
        )
        printer.add_outcomes(outcomes, are_errors_fatal=True)


def run_schema(
    *,
    input: Annotated[
        bool, Option("--input", help="Print the schema of `new --from-json`, for structured output.")
    ] = False,
) -> None:
    """Print the JSON Schema of a record.

    \b
    Example:
      agdr schema --input
    """
    write_output(json.dumps(agdr.json_schema(input=input), indent=2) + "\n")
