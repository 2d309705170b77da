"""A writing command that is killed at any file operation leaves a log that a second run makes consistent."""

import itertools
import os
import shutil
import sys
import threading
from pathlib import Path

import pytest
from samples import (
    collect_errors,
    format_adr,
    list_finding_codes,
    read_text,
    requires_posix,
    snapshot_files,
    write_adr,
    write_file,
)

import agdr
from agdr.io.lock import lock_directory
from agdr.io.writing import write_file as write_atomically

pytestmark = [requires_posix, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
KILLED_STATUS = 9
COMMANDS = {
    "new": lambda: agdr.new("Third", supersedes=1),
    "status": lambda: agdr.set_status(1, "deprecated"),
    "supersede": lambda: agdr.supersede(1, "0002-record"),
    "renumber": lambda: agdr.renumber("doc/adr/0002-duplicate.md"),
    "index": agdr.index,
    "fix": lambda: list(agdr.fix()),
    "update": lambda: list(
        agdr.convert_files("edited.json", "doc/adr/0001-record.md", update=True, partial=True)
    ),
    "init": agdr.init,
    "site": lambda: agdr.site("site", title="Decisions"),
}


def create_log(command_name):
    write_adr(1)
    write_file("doc/adr/0002-record.md", format_adr(2).replace("## Decision", "## DECISION"))
    write_file("edited.json", agdr.convert(format_adr(1, body="Stop."), partial=True).text)
    if command_name == "renumber":
        write_file("doc/adr/0002-duplicate.md", format_adr(2))
        write_file("guide.md", "See [it](doc/adr/0002-duplicate.md).\n")
    if command_name != "index":
        agdr.index()


def run_until_killed(command, operation_index):
    """Run `command` in a child that dies before its file operation `operation_index`.

    Return whether it did.
    """
    counter = itertools.count()

    def count_operation(event, arguments):
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_write or event in ("os.rename", "os.remove", "os.chmod")) and next(counter) == operation_index:
            os._exit(KILLED_STATUS)

    if (process_id := os.fork()) == 0:
        try:
            sys.dont_write_bytecode = True
            sys.addaudithook(count_operation)
            command()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(process_id, 0)[1]) == KILLED_STATUS


@pytest.mark.parametrize("name", COMMANDS)
def test_a_second_run_completes_a_killed_one(name, project, monkeypatch):
    def enter_copy():
        monkeypatch.chdir(project)
        shutil.rmtree("copy", ignore_errors=True)
        Path("copy", ".git").mkdir(parents=True)
        monkeypatch.chdir("copy")
        create_log(name)

    enter_copy()
    COMMANDS[name]()
    expected_files = snapshot_files(".")
    for operation_index in itertools.count():
        enter_copy()
        if not run_until_killed(COMMANDS[name], operation_index):
            break
        COMMANDS[name]()
        assert snapshot_files(".") == expected_files, operation_index
    assert operation_index > 0


def test_validate_reports_a_killed_change():
    create_log("supersede")
    assert run_until_killed(COMMANDS["supersede"], 2)
    assert "interrupted-change" in list_finding_codes()


@pytest.mark.parametrize(
    "name", [".README.md.agdr-pending", ".prepared.agdr-pending", ".committed.agdr-pending"]
)
def test_a_leftover_symbolic_link_is_never_followed(name):
    create_log("status")
    outside = write_file("outside.txt", "Unrelated")
    Path("doc/adr", name).symlink_to(outside.resolve())
    agdr.set_status(1, "deprecated")
    assert read_text(outside) == "Unrelated"


@pytest.mark.parametrize("name", ["status", "fix", "update"])
def test_every_writer_waits_for_the_lock(name):
    create_log(name)
    before = snapshot_files("doc")
    writer = threading.Thread(target=COMMANDS[name])
    with lock_directory(Path("doc/adr")):
        writer.start()
        writer.join(0.3)
        assert snapshot_files("doc") == before
    writer.join()
    assert snapshot_files("doc") != before


def test_a_file_that_changed_since_it_was_read_is_not_overwritten():
    path = write_file("a.md", "Changed")
    assert collect_errors(write_atomically, path, "New", "Old")[0].code == "record-changed"
    assert read_text(path) == "Changed"


def test_a_file_that_is_edited_after_an_interruption_is_preserved_and_reported(monkeypatch):
    path = write_adr(1)
    with monkeypatch.context() as patch:
        patch.setattr("agdr.io.journal._apply_journal", lambda *_: [])
        patch.setattr("agdr.io.journal._discard_journal", lambda *_: None)
        agdr.set_status(1, "deprecated")
    write_adr(1, body="Edited by hand.")
    (finding,) = collect_errors(agdr.index)
    assert (finding.code, finding.path) == ("interrupted-change", str(path))
    agdr.set_status(1, "deprecated")
    assert read_text(path) == format_adr(1, "Deprecated", "Edited by hand.")
