"""Builds and runs the typer application. Only the command that is invoked is imported."""

import io
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup

from agdr_model.findings import AgdrError

from .. import __version__
lazy from .printer import FindingPrinter


class CommandInfo(NamedTuple):
    group: str
    module: str  # in `commands`, where the function is `run_NAME`
    summary: str


_CONVERT, _CHECK, _FIND, _KEEP = "Convert records", "Check records", "Find decisions", "Keep a log"
COMMANDS = {
    "init": CommandInfo(_KEEP, "editing", "Adopt the project's log, or start one."),
    "new": CommandInfo(_KEEP, "editing", "Add a record with the next number."),
    "status": CommandInfo(_KEEP, "editing", "Change a record's status."),
    "supersede": CommandInfo(_KEEP, "editing", "Let one record supersede another."),
    "renumber": CommandInfo(_KEEP, "editing", "Give a record whose number is taken the next free one."),
    "index": CommandInfo(_KEEP, "editing", "Rebuild the log's index."),
    "search": CommandInfo(_FIND, "querying", "Search the records by relevance."),
    "list": CommandInfo(_FIND, "querying", "Print a line for each record."),
    "show": CommandInfo(_FIND, "querying", "Print one record."),
    "diff": CommandInfo(_FIND, "querying", "Show what a branch changes in the decisions."),
    "graph": CommandInfo(_FIND, "querying", "Draw the supersessions and relations."),
    "site": CommandInfo(_FIND, "querying", "Write the log as a static site."),
    "validate": CommandInfo(_CHECK, "checking", "Check records against their rules and their log."),
    "fix": CommandInfo(_CHECK, "checking", "Repair what needs no new words."),
    "explain": CommandInfo(_CHECK, "checking", "Explain a finding code."),
    "convert": CommandInfo(_CONVERT, "converting", "Convert between Markdown, JSON and the ADR dialects."),
    "check": CommandInfo(_CONVERT, "converting", "Check that two forms of a record say the same."),
    "roundtrip": CommandInfo(
        _CONVERT, "converting", "Convert there and back in memory, and report any loss."
    ),
    "schema": CommandInfo(_CONVERT, "converting", "Print the JSON Schema of a record."),
}
_HELP = """Convert, check, search and keep decision records, losing nothing silently.

\b
Examples:
  agdr init
  agdr new "Use Postgres for orders"
  agdr search job queue --in-force
  agdr convert docs/adr --to jsonl --partial

The exit status is 0 for success, 1 for errors or differences, and 2 for a wrong call or an unreadable
path."""


class _PlainCoercer:
    """Converts an argument. typer's own converter imports Pydantic, which is slower than most commands."""

    def coerce(self, value: Any, *, param: Any, ctx: Any) -> Any:
        descriptor = param.type_descriptor
        if value is None or ctx.resilient_parsing:
            return value
        if descriptor.is_choice and value not in descriptor.choices:
            raise typer.BadParameter(f"{value!r} is not one of {', '.join(descriptor.choices)}.", ctx, param)
        if descriptor.annotation is int and not str(value).isdecimal():
            raise typer.BadParameter(f"{value!r} is not a whole number.", ctx, param)
        return int(value) if descriptor.annotation is int else value


def _use_plain_coercers(parameters: Iterable[Any]) -> None:
    for parameter in parameters:
        parameter.get_runtime_param = _PlainCoercer


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _use_plain_coercers(self.get_params(ctx))
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Return the arguments as their metavars have them. typer would add braces and Python types."""
        return ["[OPTIONS]", *(argument.metavar for argument in self._list_arguments())]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = self._list_arguments()
        options = (parameter for parameter in self.get_params(ctx) if parameter not in arguments)
        for title, rows in (
            ("Arguments", [(argument.metavar.strip("[]."), argument.help) for argument in arguments]),
            ("Options", [row for option in options if (row := option.get_help_record(ctx))]),
        ):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _list_arguments(self) -> list[Any]:
        return [parameter for parameter in self.params if parameter.param_type_name == "argument"]


class _Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _use_plain_coercers(self.get_params(ctx))
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for group in dict.fromkeys(info.group for info in COMMANDS.values()):
            with formatter.section(group):
                formatter.write_dl(
                    [(name.ljust(10), info.summary) for name, info in COMMANDS.items() if info.group == group]
                )


def _print_version(is_requested: bool) -> None:  # noqa: FBT001 (typer's callback signature)
    if is_requested:
        print(f"agdr {__version__}")
        raise typer.Exit


def _accept_global_options(
    *,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Declare `--version`, which its callback handles."""


def create_app(command_names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        cls=_Group,
        help=_HELP,
        no_args_is_help=True,
        rich_markup_mode=None,  # rich would take [text] for markup
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_accept_global_options)
    for name in command_names:
        module = import_module(f"{__package__}.commands.{COMMANDS[name].module}")
        app.command(name, cls=_Command, short_help=COMMANDS[name].summary)(getattr(module, f"run_{name}"))
    return app


def _select_command_names(arguments: list[str]) -> Iterable[str]:
    if "_AGDR_COMPLETE" in os.environ:
        return COMMANDS
    if arguments and arguments[0] in COMMANDS:
        return arguments[:1]
    return () if set(arguments) <= {"--version", "--help", "-h"} else COMMANDS


def run_app() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Records are UTF-8 with their own line ends, whatever the locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        try:
            create_app(_select_command_names(sys.argv[1:]))(prog_name="agdr")
        finally:
            sys.stdout.flush()
    except AgdrError as error:
        with FindingPrinter() as printer:
            printer.add_findings(error.findings)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        # Python flushes standard output again at exit, and would print this error a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(
                f"agdr: error[write-failed] {error.filename or 'standard output'}: {error.strerror}",
                file=sys.stderr,
            )
        sys.exit(1)
