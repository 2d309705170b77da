"""The commands that validate and repair records."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

import agdr

from .. import options
from ..printer import FindingPrinter
from ..terminal import write_output


def run_validate(
    paths: options.LogPaths = None,
    *,
    statistics: Annotated[
        bool, Option("--statistics", help="Count the findings by code instead of printing them.")
    ] = False,
    write_baseline: Annotated[
        bool, Option("--write-baseline", help="Record the current findings as known, in agdr-baseline.json.")
    ] = False,
    prune_baseline: Annotated[
        bool, Option("--prune-baseline", help="Remove from the baseline what has been fixed.")
    ] = False,
    no_baseline: Annotated[bool, Option("--no-baseline", help="Print the known findings too.")] = False,
    format: options.FindingFormat = "text",
    strict: options.Strict = False,
    ignore: options.Ignore = None,
    verbose: options.Verbose = False,
    no_cache: options.NoCache = False,
) -> None:
    """Check records against their dialect's rules, and against the rest of their log.

    \b
    Examples:
      agdr validate
      agdr validate docs/agdr --strict --ignore slug-length
      agdr validate --no-baseline --statistics
    """
    with FindingPrinter(format, ignore, strict=strict, verbose=verbose, is_check=True) as printer:
        printer.shows_statistics, printer.suggests_next_step = statistics, True
        report = agdr.validate(
            paths,
            ignore=ignore or (),
            baseline=not no_baseline,
            write_baseline=write_baseline,
            prune_baseline=prune_baseline,
            settings=printer.load_settings(paths),
            runner=printer.create_runner(no_cache=no_cache),
        )
        printer.summary.known_count = report.known_count
        printer.add_outcomes(report.outcomes)


def run_fix(
    paths: options.LogPaths = None,
    *,
    fill: options.Fill = None,
    diff: Annotated[bool, Option("--diff", help="Print the changes, and write nothing.")] = False,
    unsafe_fixes: Annotated[
        bool, Option("--unsafe-fixes", help="Also rename misnamed files, with the links to them.")
    ] = False,
    format: options.FindingFormat = "text",
    strict: options.Strict = False,
    ignore: options.Ignore = None,
    verbose: options.Verbose = False,
) -> None:
    """Repair what needs no new words, and list what remains for a person.

    \b
    Examples:
      agdr fix docs/agdr --diff
      agdr fix docs/agdr --fill agent=claude-code --fill timestamp=git
    """
    with FindingPrinter(format, ignore, strict=strict, verbose=verbose) as printer:
        settings = printer.load_settings(paths)
        settings = replace(settings, ignore=tuple(printer.ignored_codes))
        printer.add_outcomes(
            agdr.fix(
                paths,
                fill=options.combine_fills(fill, settings),
                diff=diff,
                unsafe_fixes=unsafe_fixes,
                settings=settings,
                runner=printer.create_runner(),
            )
        )


def run_explain(
    code: Annotated[
        str | None, Argument(metavar="[CODE]", help="A finding code. Without one, all are listed.")
    ] = None,
) -> None:
    """Print the reason for a finding code, an example and the remedy.

    \b
    Example:
      agdr explain missing-because
    """
    write_output(agdr.explain(code))
