"""The commands that read a decision log."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option

import agdr

from .. import options
from ..printer import FindingPrinter
from ..rows import print_record, print_rows
from ..terminal import escape_control_characters, write_output
lazy from ..diff_reports import format_diff


def run_list(
    *,
    status: options.StatusFilter = None,
    in_force: options.InForce = False,
    since: options.Since = None,
    where: options.Where = None,
    path: Annotated[
        str | None,
        Option("--path", metavar="FILE", help="Keep the records that name this file or that it cites."),
    ] = None,
    text: Annotated[
        str | None, Option("--text", metavar="WORDS", help="Keep the records that contain these words.")
    ] = None,
    due: Annotated[bool, Option("--due", help="Keep the records that are due for review.")] = False,
    limit: options.Limit = None,
    dir: options.Directory = None,
    format: options.RowFormat = "table",
    no_cache: options.NoCache = False,
) -> None:
    """Print a line for each record.

    \b
    Examples:
      agdr list --in-force --where tags=api
      agdr list --path src/jobs.py
    """
    with FindingPrinter() as printer:
        rows = agdr.list_records(
            status=status,
            in_force=in_force,
            since=since,
            where=where,
            path=path,
            text=text,
            due=due,
            limit=limit,
            dir=dir,
            on_warning=printer.add_finding,
            runner=printer.create_runner(no_cache=no_cache),
        )
        print_rows(rows, format)
        if not rows and format == "table":
            print("No record matches.", file=sys.stderr)


def run_search(
    words: Annotated[
        list[str],
        Argument(metavar="WORDS...", help="Words in any order. Double quotes inside them make a phrase."),
    ],
    *,
    status: options.StatusFilter = None,
    in_force: options.InForce = False,
    since: options.Since = None,
    where: options.Where = None,
    limit: options.Limit = None,
    dir: options.Directory = None,
    format: options.RowFormat = "table",
    no_cache: options.NoCache = False,
) -> None:
    """Search the records, and print the most relevant first.

    \b
    Examples:
      agdr search job queue --in-force
      agdr search '"merge gate"' --limit 5
    """
    with FindingPrinter() as printer:
        rows = agdr.search(
            words,
            status=status,
            in_force=in_force,
            since=since,
            where=where,
            limit=limit,
            dir=dir,
            on_warning=printer.add_finding,
            runner=printer.create_runner(no_cache=no_cache),
        )
        print_rows(rows, format)
        if not rows:
            print(escape_control_characters(f"No record matches: {' '.join(words)}"), file=sys.stderr)


def run_show(
    record: options.RecordId,
    *,
    brief: Annotated[bool, Option("--brief", help="Print a summary of at most ten lines.")] = False,
    dir: options.Directory = None,
    no_cache: options.NoCache = False,
) -> None:
    """Print one record.

    \b
    Example:
      agdr show 7 --brief
    """
    with FindingPrinter() as printer:
        print_record(
            agdr.show(record, brief=brief, dir=dir, runner=printer.create_runner(no_cache=no_cache)),
            is_brief=brief,
        )


def run_diff(
    ref: Annotated[
        str, Argument(metavar="REF", help="The branch, tag or commit that this work will be merged into.")
    ],
    *,
    dir: options.Directory = None,
    format: Annotated[
        Literal["text", "markdown", "json"],
        Option("--format", metavar="text|markdown|json", help="Markdown suits a pull request's summary."),
    ] = "text",
    no_cache: options.NoCache = False,
) -> None:
    """Show what changed in the decisions since the merge base with REF.

    It also names the decisions that bear on the changed files. It exits with 1 only if a new record's
    number is taken on REF.

    \b
    Example:
      agdr diff origin/main --format markdown
    """
    with FindingPrinter() as printer:
        result = agdr.diff(ref, dir=dir, runner=printer.create_runner(no_cache=no_cache))
        write_output(format_diff(result, format))
        printer.exit_status = 0 if result.ok else 1


def run_graph(
    record: Annotated[
        str | None, Argument(metavar="[ID]", help="Draw only what is linked to this record.")
    ] = None,
    *,
    format: Annotated[
        Literal["mermaid", "dot"],
        Option("--format", metavar="mermaid|dot", help="GitHub draws Mermaid, and Graphviz draws DOT."),
    ] = "mermaid",
    dir: options.Directory = None,
    no_cache: options.NoCache = False,
) -> None:
    """Draw the supersessions and relations.

    \b
    Examples:
      agdr graph 7
      agdr graph --format dot | dot -Tsvg -o log.svg
    """
    with FindingPrinter() as printer:
        write_output(
            agdr.graph(
                format,
                record=record,
                dir=dir,
                on_warning=printer.add_finding,
                runner=printer.create_runner(no_cache=no_cache),
            )
        )


def run_site(
    *,
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The directory to write to.")],
    title: Annotated[
        str | None,
        Option("--title", metavar="TITLE", help="The site's title. By default it names the project."),
    ] = None,
    dir: options.Directory = None,
    no_cache: options.NoCache = False,
) -> None:
    """Write the log as static HTML with search, and print the path of its overview.

    \b
    Example:
      agdr site -o build/site
    """
    with FindingPrinter() as printer:
        change = agdr.site(output, title=title, dir=dir, runner=printer.create_runner(no_cache=no_cache))
        printer.add_findings(change.findings)
        write_output(f"{escape_control_characters(str(change.path))}\n")
