"""Whatever goes wrong, each file stays whole and no traceback is printed."""

import errno
import os
import subprocess
from pathlib import Path

import pytest
from samples import (
    AGDR_COMMAND,
    PLAIN,
    PLAIN_FILE,
    create_json,
    read_text,
    replace_once,
    requires_posix,
    snapshot_files,
    write_file,
)

UPDATE = ("convert", "a.json", "-o", "a.md", "--update")


@pytest.fixture
def target():
    write_file("a.json", create_json(title="New"))
    return write_file("a.md", PLAIN.replace("\n", "\r\n"))


@requires_posix
def test_an_update_keeps_the_mode_the_line_ends_and_a_symbolic_link(cli, target):
    real = target.rename("real.md")
    target.symlink_to(real)
    real.chmod(0o640)
    assert cli(*UPDATE).status == 0
    assert read_text(real) == replace_once(PLAIN, "Queue exports in Postgres", "New").replace("\n", "\r\n")
    assert (real.stat().st_mode & 0o777, target.is_symlink()) == (0o640, True)


def test_a_read_only_target_is_refused(cli, target, monkeypatch):
    target.chmod(0o444)
    if os.access(target, os.W_OK):  # root may write anything
        monkeypatch.setattr(os, "access", lambda *_: False)
    before = snapshot_files(".")
    assert cli(*UPDATE) == (1, "", "a.md: error[write-failed] cannot write it: Permission denied\n")
    assert snapshot_files(".") == before


@pytest.mark.parametrize(("error", "status"), [(OSError(errno.ENOSPC, ""), 1), (KeyboardInterrupt(), 130)])
def test_a_full_disk_or_ctrl_c_leaves_the_files_as_they_were(cli, target, monkeypatch, error, status):
    def raise_error(_):
        raise error

    before = snapshot_files(".")
    monkeypatch.setattr(os, "fsync", raise_error)
    assert cli(*UPDATE).status == status
    assert snapshot_files(".") == before


@requires_posix
def test_a_closed_pipe_prints_nothing():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*AGDR_COMMAND, "convert", PLAIN_FILE], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_one_line():
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run([*AGDR_COMMAND, "convert", PLAIN_FILE], stdout=full, stderr=subprocess.PIPE)
    assert run.stderr == b"agdr: error[write-failed] standard output: No space left on device\n"


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_the_locale_changes_nothing(encoding):
    text = replace_once(PLAIN, "Queue", "“Queue” → 魚")
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": encoding}
    options = {"env": os.environ | locale, "capture_output": True, "check": True}
    json_text = subprocess.run([*AGDR_COMMAND, "convert", write_file("a.md", text)], **options).stdout
    assert subprocess.run([*AGDR_COMMAND, "convert", "-"], input=json_text, **options).stdout == text.encode()
