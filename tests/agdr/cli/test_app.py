import os
import re
import subprocess
import sys

import pytest
from samples import AGDR_COMMAND, requires_posix, write_adr

from agdr.cli.app import COMMANDS

REPORT_IMPORTS = """
import atexit, sys
from agdr.__main__ import main
atexit.register(lambda: print("pydantic" in sys.modules, file=sys.stderr))
main()
"""


@pytest.mark.parametrize(
    "arguments",
    ["--version", "--help", "convert --help", "list", "graph", "show 1", "search need", "index", "explain"],
)
def test_commands_that_need_only_summaries_do_not_import_pydantic(arguments):
    write_adr(1)
    process = subprocess.run(
        [sys.executable, "-c", REPORT_IMPORTS, *arguments.split()], capture_output=True, text=True
    )
    assert (process.returncode, process.stderr) == (0, "False\n")


def test_completion_does_not_import_pydantic():
    environment = os.environ | {
        "_AGDR_COMPLETE": "complete_bash",
        "COMP_WORDS": "agdr val",
        "COMP_CWORD": "1",
    }
    process = subprocess.run(
        [sys.executable, "-c", REPORT_IMPORTS], capture_output=True, text=True, env=environment
    )
    assert (process.stdout, process.stderr) == ("validate\n", "False\n")


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_and_no_python_types(cli, name):
    output = cli(name, "--help").out
    assert f"  agdr {name}" in output
    assert not re.search(r"<(?:str|int|bool|list)|\[\[|\b(?:TEXT|INTEGER|None)\b", output)


def run_in_terminal(*arguments):
    import pty

    controller, terminal = pty.openpty()
    environment = os.environ | {"COLUMNS": "60", "TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([*AGDR_COMMAND, *arguments], stdout=terminal, env=environment, check=True)
    os.close(terminal)
    with os.fdopen(controller, "rb", buffering=0) as stream:
        return stream.read(1 << 16).decode()


@requires_posix
def test_on_a_terminal_rows_have_a_header_and_colours_and_fit_the_width():
    write_adr(1, title="A [bold]long[/bold] title " * 10)
    output = run_in_terminal("list")
    header, row = re.sub(r"\x1b\[[\d;]*m", "", output).splitlines()
    assert header.split() == ["ID", "Status", "Title"]
    assert ("\x1b[32m" in output, "[bold]long" in row, len(row) <= 60) == (True, True, True)


@requires_posix
def test_on_a_terminal_a_record_is_rendered_without_its_control_characters():
    write_adr(1, body="Use **Redis**.&#27;[2J\x1b[2J")
    output = run_in_terminal("show", "1")
    assert "\x1b[1mRedis" in output
    assert "\x1b[2J" not in output
