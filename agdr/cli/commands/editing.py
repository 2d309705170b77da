"""The commands that change a decision log."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import agdr

from ...errors import attach_path_on_error
from ...io.paths import STDIN_PATH
from ...io.reading import read_stdin, read_text
from .. import options
from ..printer import FindingPrinter
from ..terminal import escape_control_characters, write_output

# The project's fills are for old records. A new one has its own id, time and status.
_NOT_FILLED_KEYS = ("id", "status", "timestamp", "date")


def _print_change(printer: FindingPrinter, change: agdr.Change) -> None:
    """Print each file that changed, the command's own first."""
    printer.add_findings(change.findings)
    for path in sorted(change.changed, key=lambda path: path != change.path):
        write_output(f"{escape_control_characters(str(path))}\n")


def run_init(
    *,
    dialect: options.Dialect = None,
    skill: Annotated[
        bool, Option("--skill", help="Also write .agents/skills/agdr/SKILL.md, for coding agents.")
    ] = False,
    dir: options.Directory = None,
    no_cache: options.NoCache = False,
) -> None:
    """Find the project's log and write the settings and a baseline, or start a log. Nothing is overwritten.

    \b
    Examples:
      agdr init
      agdr init --dialect madr --skill
    """
    with FindingPrinter() as printer:
        change = agdr.init(
            dir=dir, dialect=dialect, skill=skill, runner=printer.create_runner(no_cache=no_cache)
        )
        printer.add_findings(change.findings)
        first_message, *other_messages = change.messages
        for line in (first_message, *(f"Wrote {path}" for path in change.changed), *other_messages):
            write_output(escape_control_characters(line) + "\n")


def run_new(
    title: Annotated[str | None, Argument(metavar="[TITLE]", help="The decision, in a few words.")] = None,
    *,
    from_json: Annotated[
        str | None, Option(metavar="FILE|-", help="Read a whole record as JSON, without an id.")
    ] = None,
    dialect: options.Dialect = None,
    status: Annotated[
        str | None, Option("--status", metavar="STATUS", help="Its status. By default it is a proposal.")
    ] = None,
    supersedes: Annotated[
        list[str] | None, Option(metavar="ID", help="A record that it replaces. It can be repeated.")
    ] = None,
    rfc: Annotated[
        str | None, Option(metavar="SLUG", help="The RFC that it decides, in an owned log.")
    ] = None,
    fill: options.Fill = None,
    dir: options.Directory = None,
    format: options.FindingFormat = "text",
    no_cache: options.NoCache = False,
) -> None:
    """Add a record with the next number, and print its path.

    \b
    Examples:
      agdr new "Use Postgres for orders" --supersedes 3
      agdr new --from-json - < record.json
    """
    with FindingPrinter(format) as printer:
        project_fills = {
            key: value
            for key, value in printer.load_settings(dir).fill.items()
            if key not in _NOT_FILLED_KEYS
        }
        json_path, text = None, None
        if from_json:
            json_path, text = (
                (STDIN_PATH, read_stdin())
                if from_json == "-"
                else (Path(from_json), read_text(Path(from_json)))
            )
        with attach_path_on_error(json_path or "agdr"):
            change = agdr.new(
                title,
                from_json=text,
                dialect=dialect,
                status=status,
                supersedes=supersedes or (),
                rfc=rfc,
                fill=project_fills | options.parse_fill_pairs(fill),
                dir=dir,
                runner=printer.create_runner(no_cache=no_cache),
            )
        printer.add_findings(change.findings)
        write_output(f"{escape_control_characters(str(change.path))}\n")
        if format == "text":
            sys.stdout.flush()
            lines = [*(f"updated {path}" for path in change.changed if path != change.path), *change.messages]
            sys.stderr.writelines(escape_control_characters(line) + "\n" for line in lines)


def run_status(
    record: options.RecordId,
    status: Annotated[str, Argument(metavar="STATUS", help="One of the dialect's statuses.")],
    *,
    approved_by: Annotated[str | None, Option(metavar="NAME", help="The person who approved it.")] = None,
    dir: options.Directory = None,
    format: options.FindingFormat = "text",
    no_cache: options.NoCache = False,
) -> None:
    """Change a record's status, if its dialect allows the transition.

    \b
    Examples:
      agdr status 7 executed
      agdr status ADR-0007 Accepted --approved-by NAME
    """
    with FindingPrinter(format) as printer:
        _print_change(
            printer,
            agdr.set_status(
                record,
                status,
                approved_by=approved_by,
                dir=dir,
                runner=printer.create_runner(no_cache=no_cache),
            ),
        )


def run_supersede(
    old: Annotated[str, Argument(metavar="OLD", help="The record that is replaced.")],
    new: Annotated[str, Argument(metavar="NEW", help="The record that replaces it.")],
    *,
    dir: options.Directory = None,
    format: options.FindingFormat = "text",
    no_cache: options.NoCache = False,
) -> None:
    """Let one record supersede another. Both change, or neither.

    \b
    Example:
      agdr supersede 3 7
    """
    with FindingPrinter(format) as printer:
        _print_change(
            printer, agdr.supersede(old, new, dir=dir, runner=printer.create_runner(no_cache=no_cache))
        )


def run_renumber(
    file: Annotated[str, Argument(metavar="FILE", help="The record that gives up its number.")],
    *,
    dir: options.Directory = None,
    format: options.FindingFormat = "text",
    no_cache: options.NoCache = False,
) -> None:
    """Give a record whose number is taken the next free one, and update the links to it.

    \b
    Example:
      agdr renumber docs/agdr/AgDR-0005-use-redis.md
    """
    with FindingPrinter(format) as printer:
        _print_change(printer, agdr.renumber(file, dir=dir, runner=printer.create_runner(no_cache=no_cache)))


def run_index(
    *,
    check: Annotated[
        bool, Option("--check", help="Write nothing, and exit with 1 if the index is out of date.")
    ] = False,
    dir: options.Directory = None,
    format: options.FindingFormat = "text",
    strict: options.Strict = False,
    no_cache: options.NoCache = False,
) -> None:
    """Rebuild the log's index.

    \b
    Example:
      agdr index --check
    """
    with FindingPrinter(format, strict=strict, is_check=check) as printer:
        _print_change(
            printer, agdr.index(dir=dir, check=check, runner=printer.create_runner(no_cache=no_cache))
        )
